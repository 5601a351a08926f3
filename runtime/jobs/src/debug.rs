//! A job that runs on one thread, an instruction at a time, as a debugger commands.

use crate::limits::Limits;
use crate::{Checkpoint, InputError, Inputs, Options, Report, SavedState};
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use xvm_bytecode::{Pc, Program};
use xvm_machine::budget::{self, Entered};
use xvm_machine::{
    Child, Console, Event, Fault, Hop, Host, Lines, Ordinal, SegmentId, Takes, Task, Values,
};
use xvm_scheduler::{Entry, JobImage, Segments, TaskKey, TaskTree, Wait};

/// How many instructions a task runs before the next one runs.
const TIME_SLICE: u32 = 10_000;

/// Tasks are numbered as they come, and the main one is 0.
pub type TaskNumber = usize;

/// A job that is being debugged.
pub struct Session {
    pub program: Arc<Program>,
    pub breakpoints: BTreeSet<Pc>,
    /// The task that is stepped and looked at.
    pub current: TaskNumber,
    tree: TaskTree<TaskState>,
    /// Of the tasks that have not ended. Empty once the job has.
    keys: BTreeMap<TaskNumber, TaskKey>,
    host: DebugHost,
    interrupt: Arc<AtomicBool>,
    _entered: Entered,
}

/// What the debugger knows of one task.
struct TaskState {
    number: TaskNumber,
    /// It has been shown at its `pc`, and so passes a breakpoint there.
    has_stopped: bool,
    /// It stands at the instruction, and passes the error on when it is next run.
    fault: Option<Fault>,
}

/// One task, as the debugger shows it.
pub struct TaskView<'a> {
    pub number: TaskNumber,
    pub task: &'a Task,
    pub parent: Option<TaskNumber>,
    pub wait: &'a Wait,
    /// The error that it is about to end with.
    pub fault: Option<&'a Fault>,
}

/// How far the job is to run.
#[derive(Clone, Copy, PartialEq)]
pub enum RunMode {
    /// One instruction of the current task.
    Step,
    /// Until the current task has fewer than this many calls open, after one instruction at least.
    UntilReturn(u32),
    /// Until the current task has left the line of `from`, where it had `depth` calls open.
    Line {
        from: Pc,
        depth: u32,
        enters_calls: bool,
    },
    Continue,
}

impl RunMode {
    /// No run ends in the Python library.
    fn has_arrived(self, program: &Program, task: &Task) -> bool {
        let line = |pc| (program.document_at(pc).code.start, program.location(pc).line);
        !program.document_at(task.pc).is_library()
            && match self {
                RunMode::Step => true,
                RunMode::UntilReturn(depth) => task.call_depth() < depth,
                RunMode::Line { from, depth, enters_calls } => {
                    match task.call_depth().cmp(&depth) {
                        Ordering::Less => true,
                        Ordering::Equal => line(task.pc) != line(from),
                        Ordering::Greater => enters_calls,
                    }
                }
                RunMode::Continue => false,
            }
    }
}

/// Why the job has stopped running.
pub enum Halt {
    Arrived,
    Breakpoint,
    Error(Report),
    Interrupted,
    /// Every task waits.
    Deadlock,
    /// The task that was being stepped.
    TaskEnded(TaskNumber),
    JobEnded {
        has_failed: bool,
    },
}

/// What the tasks share.
struct DebugHost {
    console: Console,
    seed: u64,
    segments: Segments<TaskNumber>,
    /// It may hold tasks that have since ended or begun to wait.
    ready: VecDeque<TaskNumber>,
    next_number: TaskNumber,
    /// What the last instruction has asked for.
    forked: Vec<Child>,
    woken: Vec<TaskNumber>,
    awaited: Option<SegmentId>,
}

impl Session {
    /// It stands before the first instruction.
    pub fn start(
        program: Arc<Program>,
        inputs: &Inputs,
        options: &Options,
    ) -> Result<Session, InputError> {
        let mut session = Session::new(program, options, options.seed);
        session.host.console = inputs.bind(&session.program)?;
        session.add(None, 0, Task::main(&session.program, options.seed).into(), None);
        Ok(session)
    }

    /// The error is how the checkpoint's job has ended.
    pub fn open(checkpoint: Checkpoint, options: &Options) -> Result<Session, Option<Report>> {
        let Checkpoint { program, seed, state, .. } = checkpoint;
        let JobImage { mut tasks, segments, console } = match state {
            SavedState::Unfinished(image) => image,
            SavedState::Finished(outcome) => {
                return Err(outcome.result.err().map(|fault| Report::new(program, fault)));
            }
        };
        let mut session = Session::new(program, options, seed);
        (session.host.console, session.host.segments) = (console, Segments::of(segments));
        let mut keys = BTreeMap::new();
        for saved in tasks.in_program_order() {
            let Entry { task, parent, ordinal, wait, .. } = &mut tasks[saved];
            let (parent, task) = (parent.map(|it| keys[&it]), task.take().expect("it was checked"));
            keys.insert(saved, session.add(parent, *ordinal, task, wait.segment().cloned()));
        }
        Ok(session)
    }

    fn new(program: Arc<Program>, options: &Options, seed: u64) -> Session {
        let (console, segments, ready, forked, woken) = Default::default();
        let unending = Options { max_memory: options.max_memory, ..Options::default() };
        let host = DebugHost {
            console,
            seed,
            segments,
            ready,
            next_number: 0,
            forked,
            woken,
            awaited: None,
        };
        Session {
            program,
            breakpoints: BTreeSet::new(),
            current: 0,
            tree: TaskTree::default(),
            keys: BTreeMap::new(),
            host,
            interrupt: options.interrupt.clone(),
            _entered: Limits::new(&unending).budget.enter(),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.keys.is_empty()
    }

    /// Those that have not ended, by number.
    pub fn tasks(&self) -> impl ExactSizeIterator<Item = TaskView<'_>> {
        self.keys.values().map(|&key| self.view(key))
    }

    /// Only for a job that has not ended.
    pub fn current_task(&self) -> TaskView<'_> {
        self.view(self.keys[&self.current])
    }

    fn view(&self, key: TaskKey) -> TaskView<'_> {
        let Entry { task, parent, wait, data, .. } = &self.tree[key];
        TaskView {
            number: data.number,
            task: task.as_ref().expect("it has not ended"),
            parent: parent.map(|parent| self.tree[parent].data.number),
            wait,
            fault: data.fault.as_ref(),
        }
    }

    /// Makes a task the current one, and says whether there is such a task.
    pub fn select(&mut self, number: TaskNumber) -> bool {
        let Some(&key) = self.keys.get(&number) else { return false };
        let entry = &mut self.tree[key];
        (self.current, entry.data.has_stopped) = (number, true);
        if let Some(Err(exhausted)) = entry.task.as_mut().map(|task| task.unpack()) {
            entry.data.fault = Some(exhausted.into());
        }
        true
    }

    /// The calls and forks that have led to the current task, innermost first, each with its task.
    pub fn chain(&self) -> Vec<(TaskNumber, Hop)> {
        let Some(&key) = self.keys.get(&self.current) else { return Vec::new() };
        let calls = self.view(key).task.calls_around(Ordinal::MAX).map(|hop| (key, hop));
        let hops = calls.chain(self.tree.hops_to(key));
        hops.map(|(key, hop)| (self.tree[key].data.number, hop)).collect()
    }

    /// Runs the current task, and the others while it waits or the job is continued. The main task's
    /// stream goes to `show` as it comes.
    pub fn go(&mut self, mode: RunMode, mut show: impl FnMut(&mut Lines)) -> Halt {
        self.interrupt.store(false, Relaxed);
        let stepped = (mode != RunMode::Continue).then_some(self.current);
        let mut next = Some(self.current);
        let halt = loop {
            let Some(number) = next.filter(|&it| self.can_run(it)).or_else(|| self.next_ready())
            else {
                break Halt::Deadlock;
            };
            let halt = self.run_time_slice(number, Some(mode).filter(|_| stepped == Some(number)));
            show(&mut self.host.console.lines);
            self.host.ready.extend(self.can_run(number).then_some(number));
            if let Some(halt) = halt.or(self.interrupt.load(Relaxed).then_some(Halt::Interrupted)) {
                self.current = number;
                break halt;
            }
            // A task that has waited goes on as soon as it can.
            next = stepped.filter(|&stepped| stepped != number);
        };
        if !self.select(self.current) {
            self.select(0);
        }
        halt
    }

    fn can_run(&self, number: TaskNumber) -> bool {
        let entry = self.keys.get(&number).map(|&key| &self.tree[key]);
        entry.is_some_and(|entry| matches!(entry.wait, Wait::Nothing) || entry.data.fault.is_some())
    }

    fn next_ready(&mut self) -> Option<TaskNumber> {
        loop {
            let number = self.host.ready.pop_front()?;
            if self.can_run(number) {
                return Some(number);
            }
        }
    }

    fn run_time_slice(&mut self, number: TaskNumber, mode: Option<RunMode>) -> Option<Halt> {
        let key = self.keys[&number];
        for _ in 0..TIME_SLICE {
            let Entry { task, data, .. } = &mut self.tree[key];
            let task = task.as_mut().expect("it can run");
            if let Some(fault) = data.fault.take() {
                return self.end(key, Err(fault), mode);
            }
            if !std::mem::take(&mut data.has_stopped) && self.breakpoints.contains(&task.pc) {
                return Some(Halt::Breakpoint);
            }
            let ready = task.unpack().and_then(|()| budget::check()).map_err(Event::from);
            let stepped = ready.and_then(|()| task.step(&self.program, &mut self.host));
            self.add_new_tasks(key);
            let Entry { task, data, .. } = &mut self.tree[key];
            let task = task.as_ref().expect("it has just run");
            match stepped {
                Ok(()) | Err(Event::Paused) => {
                    if mode.is_some_and(|mode| mode.has_arrived(&self.program, task)) {
                        return Some(Halt::Arrived);
                    }
                }
                Err(Event::Joining | Event::Taking) => {
                    data.has_stopped = true;
                    let awaited = self.host.awaited.take();
                    self.wait_or_queue(key, awaited);
                    return None;
                }
                Err(Event::Done(values)) => return self.end(key, Ok(values), mode),
                Err(Event::Failed(fault)) => {
                    let fault = task.blame(fault);
                    data.fault = Some(fault.clone());
                    return Some(Halt::Error(Report::new(self.program.clone(), fault)));
                }
            }
        }
        None
    }

    /// Adds the tasks that an instruction of `parent` has made or woken.
    fn add_new_tasks(&mut self, parent: TaskKey) {
        for child in std::mem::take(&mut self.host.forked) {
            self.add(Some(parent), child.ordinal, child.into_task().into(), None);
        }
        for number in std::mem::take(&mut self.host.woken) {
            self.tree[self.keys[&number]].wait = Wait::Nothing;
            self.host.ready.push_front(number);
        }
    }

    fn add(
        &mut self,
        parent: Option<TaskKey>,
        ordinal: Ordinal,
        task: Box<Task>,
        awaited: Option<SegmentId>,
    ) -> TaskKey {
        let number = self.host.next_number;
        self.host.next_number += 1;
        let notes = TaskState { number, has_stopped: number == 0, fault: None };
        let key = self.tree.add(parent, ordinal, Some(task), notes);
        self.keys.insert(number, key);
        self.wait_or_queue(key, awaited);
        key
    }

    /// Makes a task wait for its fork or segment, unless that is there by now.
    fn wait_or_queue(&mut self, key: TaskKey, awaited: Option<SegmentId>) {
        let Entry { task, wait, data, .. } = &mut self.tree[key];
        let awaited =
            awaited.filter(|id| self.host.segments.wait(id.clone(), data.number).is_none());
        *wait = Wait::of(task.as_ref().expect("it has not ended"), awaited);
        self.host.ready.extend(matches!(wait, Wait::Nothing).then_some(data.number));
    }

    fn end(
        &mut self,
        key: TaskKey,
        result: Result<Option<Box<Values>>, Fault>,
        mode: Option<RunMode>,
    ) -> Option<Halt> {
        let entry = &mut self.tree[key];
        let (mut task, number) = (entry.task.take().expect("it has just run"), entry.data.number);
        self.keys.remove(&number);
        if number == 0 || result.as_ref().is_err_and(Fault::is_fatal) {
            (self.tree, self.keys) = Default::default();
            return Some(Halt::JobEnded { has_failed: result.is_err() });
        }
        if let (Some(parent), fork) = (entry.parent, entry.ordinal)
            && self.tree.deliver(parent, fork, task.outcome(result))
        {
            self.host.ready.push_front(self.tree[parent].data.number);
        }
        self.tree.prune(key);
        mode.map(|_| Halt::TaskEnded(number))
    }
}

impl Host for DebugHost {
    fn keep_running(&mut self) -> bool {
        true
    }

    fn fork(&mut self, child: Child) -> bool {
        self.forked.push(child);
        true
    }

    fn put(&mut self, id: SegmentId, values: Values, takes: Takes) -> Option<bool> {
        self.woken.extend(self.segments.put(id, values, takes)?);
        Some(true)
    }

    fn take(&mut self, id: SegmentId) -> Option<Arc<Values>> {
        let values = self.segments.take(&id);
        self.awaited = values.is_none().then_some(id);
        values
    }

    fn console(&mut self) -> &mut Console {
        &mut self.console
    }

    fn job_seed(&self) -> u64 {
        self.seed
    }
}
