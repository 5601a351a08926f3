//! A job that runs on one thread, an instruction at a time, at a debugger's word.

use crate::limits::Limits;
use crate::schedule::{SavedTask, Segments};
use crate::{Checkpoint, InputError, Inputs, Options, Progress, Report};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use xvm_bytecode::{Pc, Program};
use xvm_machine::budget::{self, Entered};
use xvm_machine::{
    Child, Console, Event, Fault, Hop, Host, Lines, Ordinal, SegmentId, Takes, Task, Values,
};

/// How many instructions a task runs before the next has its turn.
const TURN: u32 = 10_000;

/// Tasks are numbered as they come, and the main one is 0.
pub type TaskNumber = usize;

pub struct Session {
    pub program: Arc<Program>,
    pub breakpoints: BTreeSet<Pc>,
    /// Those that have not ended. Empty once the job has.
    pub tasks: BTreeMap<TaskNumber, Member>,
    /// The one that is stepped and looked at.
    pub current: TaskNumber,
    world: World,
    interrupt: Arc<AtomicBool>,
    _entered: Entered,
}

pub struct Member {
    pub task: Task,
    pub parent: Option<(TaskNumber, Ordinal)>,
    pub state: State,
    /// It has been shown at its `pc`, and so passes a breakpoint there.
    has_stopped: bool,
}

pub enum State {
    Ready,
    Joining,
    Taking(SegmentId),
    /// It stands at the instruction, and passes the error on when it is next run.
    Failing(Fault),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// One instruction of the current task.
    Step,
    /// Until the current task has fewer than this many calls open, after one instruction at least.
    Above(u32),
    Freely,
}

pub enum Halt {
    Arrived,
    Breakpoint,
    Error(Report),
    Interrupted,
    /// Every task waits.
    Stuck,
    /// The task that was being stepped.
    TaskEnded(TaskNumber),
    JobEnded {
        has_failed: bool,
    },
}

/// What the tasks share.
struct World {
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
        session.world.console = inputs.bind(&session.program)?;
        session.add(Task::main(&session.program, options.seed), None);
        Ok(session)
    }

    /// The error is how the checkpoint's job has ended.
    pub fn open(checkpoint: Checkpoint, options: &Options) -> Result<Session, Option<Report>> {
        let Checkpoint { program, seed, progress, console, .. } = checkpoint;
        let mut snapshot = match progress {
            Progress::Unfinished(snapshot) => snapshot,
            Progress::Finished(outcome) => {
                return Err(outcome
                    .result
                    .err()
                    .map(|fault| Report::new(program, fault, String::new())));
            }
        };
        let mut session = Session::new(program, options, seed);
        session.world.console = snapshot.take_console(console);
        session.world.segments = snapshot.take_segments();
        let main =
            snapshot.tasks.iter().position(|saved| saved.task.is_main()).expect("it is a tree");
        let number = |at: usize| if at == main { 0 } else { at + usize::from(at < main) };
        for (at, SavedTask { task, parent, awaited }) in snapshot.tasks.drain().enumerate() {
            let parent = parent.map(|(parent, fork)| (number(parent), fork));
            let mut member = Member { task, parent, state: State::Ready, has_stopped: at == main };
            session.world.settle(number(at), &mut member, awaited);
            session.tasks.insert(number(at), member);
        }
        session.world.next_number = session.tasks.len();
        Ok(session)
    }

    fn new(program: Arc<Program>, options: &Options, seed: u64) -> Session {
        let (console, segments, ready, forked, woken) = Default::default();
        let unending = Options { max_memory: options.max_memory, ..Options::default() };
        Session {
            program,
            breakpoints: BTreeSet::new(),
            tasks: BTreeMap::new(),
            current: 0,
            world: World {
                console,
                seed,
                segments,
                ready,
                next_number: 0,
                forked,
                woken,
                awaited: None,
            },
            interrupt: options.interrupt.clone(),
            _entered: Limits::new(&unending).budget.enter(),
        }
    }

    /// Makes a task the current one, and says whether there is such a task.
    pub fn select(&mut self, number: TaskNumber) -> bool {
        let Some(member) = self.tasks.get_mut(&number) else { return false };
        (self.current, member.has_stopped) = (number, true);
        if let Err(exhausted) = member.task.unpack() {
            member.state = State::Failing(exhausted.into());
        }
        true
    }

    /// The calls and forks that have led to the current task, innermost first, each with its task.
    pub fn chain(&self) -> Vec<(TaskNumber, Hop)> {
        let Some(mut member) = self.tasks.get(&self.current) else { return Vec::new() };
        let mut chain =
            Vec::from_iter(member.task.calls_around(Ordinal::MAX).map(|hop| (self.current, hop)));
        while let Some((number, fork)) = member.parent
            && let Some(parent) = self.tasks.get(&number)
        {
            chain.extend(parent.task.hops_to_fork(fork).map(|hop| (number, hop)));
            member = parent;
        }
        chain
    }

    /// Runs the current task, and the others while it waits or its pace is free. The main task's
    /// stream goes to `show` as it comes.
    pub fn go(&mut self, pace: Pace, mut show: impl FnMut(&mut Lines)) -> Halt {
        self.interrupt.store(false, Relaxed);
        let stepped = (pace != Pace::Freely).then_some(self.current);
        let mut next = Some(self.current);
        let halt = loop {
            let can_run = |number: &TaskNumber| self.tasks.get(number).is_some_and(Member::can_run);
            let mut queued = std::iter::from_fn(|| self.world.ready.pop_front());
            let Some(number) = next.take().filter(can_run).or_else(|| queued.find(can_run)) else {
                break Halt::Stuck;
            };
            let halt = self.take_turn(number, Some(pace).filter(|_| stepped == Some(number)));
            show(&mut self.world.console.lines);
            self.world
                .ready
                .extend(self.tasks.get(&number).is_some_and(Member::can_run).then_some(number));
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

    fn take_turn(&mut self, number: TaskNumber, pace: Option<Pace>) -> Option<Halt> {
        for _ in 0..TURN {
            let member = self.tasks.get_mut(&number).expect("it can run");
            if let State::Failing(fault) = std::mem::replace(&mut member.state, State::Ready) {
                return self.end(number, Err(fault), pace);
            }
            if !std::mem::take(&mut member.has_stopped)
                && self.breakpoints.contains(&member.task.pc)
            {
                return Some(Halt::Breakpoint);
            }
            let ready = member.task.unpack().and_then(|()| budget::check()).map_err(Event::from);
            let stepped = ready.and_then(|()| member.task.step(&self.program, &mut self.world));
            self.welcome(number);
            let member = self.tasks.get_mut(&number).expect("it has just run");
            match stepped {
                Ok(()) | Err(Event::Paused) => match pace {
                    Some(Pace::Above(depth)) if member.task.call_depth() >= depth => {}
                    Some(_) => return Some(Halt::Arrived),
                    None => {}
                },
                Err(Event::Joining | Event::Taking) => {
                    let awaited = self.world.awaited.take();
                    member.has_stopped = true;
                    self.world.settle(number, member, awaited);
                    return None;
                }
                Err(Event::Done(values)) => return self.end(number, Ok(values), pace),
                Err(Event::Failed(fault)) => {
                    let fault = member.task.blame(fault);
                    member.state = State::Failing(fault.clone());
                    return Some(Halt::Error(Report::new(
                        self.program.clone(),
                        fault,
                        String::new(),
                    )));
                }
            }
        }
        None
    }

    /// Takes in the tasks that an instruction of `parent` has made or woken.
    fn welcome(&mut self, parent: TaskNumber) {
        for child in std::mem::take(&mut self.world.forked) {
            let fork = child.ordinal;
            self.add(child.into_task(), Some((parent, fork)));
        }
        std::mem::take(&mut self.world.woken).into_iter().for_each(|number| self.wake(number));
    }

    fn add(&mut self, task: Task, parent: Option<(TaskNumber, Ordinal)>) {
        let number = self.world.next_number;
        self.world.next_number += 1;
        self.tasks
            .insert(number, Member { task, parent, state: State::Ready, has_stopped: number == 0 });
        self.world.ready.push_back(number);
    }

    fn wake(&mut self, number: TaskNumber) {
        self.tasks.get_mut(&number).expect("it waits").state = State::Ready;
        self.world.ready.push_front(number);
    }

    fn end(
        &mut self,
        number: TaskNumber,
        result: Result<Option<Box<Values>>, Fault>,
        pace: Option<Pace>,
    ) -> Option<Halt> {
        let mut member = self.tasks.remove(&number).expect("it has just run");
        if number == 0 || result.as_ref().is_err_and(Fault::is_fatal) {
            self.tasks.clear();
            return Some(Halt::JobEnded { has_failed: result.is_err() });
        }
        if let Some((owner, fork)) = member.parent
            && let Some(parent) = self.tasks.get_mut(&owner)
        {
            parent.task.deliver(fork, member.task.outcome(result));
            if matches!(parent.state, State::Joining) && parent.task.awaited_fork().is_none() {
                self.wake(owner);
            }
        }
        pace.map(|_| Halt::TaskEnded(number))
    }
}

impl Member {
    fn can_run(&self) -> bool {
        matches!(self.state, State::Ready | State::Failing(_))
    }
}

impl World {
    /// Has a task wait for what it lacks, if it still lacks it.
    fn settle(&mut self, number: TaskNumber, member: &mut Member, awaited: Option<SegmentId>) {
        member.state = match awaited {
            Some(id) if self.segments.wait(id.clone(), number).is_none() => State::Taking(id),
            _ if member.task.awaited_fork().is_some() => State::Joining,
            _ => State::Ready,
        };
        self.ready.extend(member.can_run().then_some(number));
    }
}

impl Host for World {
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
