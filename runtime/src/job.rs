//! One run of a program: what its threads share, how they start, and how it ends.

use crate::exchange::Exchange;
use crate::output::Output;
use crate::schedule::{Census, Fiber, Segments, lock};
use crate::worker::{Leftovers, Worker};
use crate::{Inputs, Options, Report, RunError, memory};
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;
use xvm_bytecode::{ErrorKind, Program};
use xvm_machine::budget::Budget;
use xvm_machine::{Engine, Fault, Lines, Task};

pub struct Job<'a> {
    pub program: &'a Arc<Program>,
    pub options: &'a Options,
    pub budget: Arc<Budget>,
    pub alarm: Alarm,
    pub output: Output<'a>,
    pub exchange: Exchange<Box<Fiber>>,
    pub segments: Mutex<Segments<Box<Fiber>>>,
    ending: Mutex<Option<Ending>>,
}

pub enum Ending {
    Done,
    /// The main task's error.
    Failed(Fault),
    /// Every task is waiting.
    Stuck,
    OutOfMemory,
    OutOfTime,
    Interrupted,
    CannotWrite(io::Error),
}

/// What ends a job from outside.
#[derive(Clone)]
pub struct Alarm {
    interrupt: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Alarm {
    pub fn rung(&self, now: Instant) -> Option<Ending> {
        if self.interrupt.load(Relaxed) {
            return Some(Ending::Interrupted);
        }
        self.deadline.is_some_and(|deadline| now >= deadline).then_some(Ending::OutOfTime)
    }
}

impl<'a> Job<'a> {
    pub fn new(
        program: &'a Arc<Program>,
        options: &'a Options,
        out: &'a mut (dyn Write + Send),
    ) -> Job<'a> {
        let deadline = options.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let alarm = Alarm { interrupt: options.interrupt.clone(), deadline };
        let watched = alarm.clone();
        let is_over = move || watched.rung(Instant::now()).is_some();
        let budget = match options.max_memory {
            Some(bytes) => Budget::new(bytes, is_over),
            None => Budget::lazy(memory::FLOOR, memory::default_limit, is_over),
        };
        Job {
            program,
            options,
            budget,
            alarm,
            output: Output::new(out),
            exchange: Exchange::new(),
            segments: Mutex::default(),
            ending: Mutex::new(None),
        }
    }

    pub fn run(
        &self,
        engine: &dyn Engine,
        most_threads: usize,
        inputs: &Inputs,
    ) -> Result<(), RunError> {
        let _entered = self.budget.enter();
        let console = inputs.bind(self.program).map_err(RunError::Input)?;
        let main = Fiber::main(Task::main(self.program, self.options.seed), console);
        let mut leftovers = self.work(engine, most_threads, main);
        let written = self.output.flush();

        // A limit is blamed on the task that was running on the thread that noticed it.
        leftovers.sort_by_key(|leftovers| !leftovers.ended_the_job);
        let runnable = leftovers.into_iter().flat_map(|leftovers| leftovers.queue.into_tasks());
        let segments = std::mem::take(&mut *lock(&self.segments));
        let census = Census::new(runnable.chain(self.exchange.take_unclaimed()), segments);
        self.conclude(census)?;
        written.map_err(RunError::Output)
    }

    /// Says whether this is the first ending, which is the one that counts.
    pub fn end(&self, ending: Ending) -> bool {
        let mut first = lock(&self.ending);
        let is_first = first.is_none();
        first.get_or_insert(ending);
        self.exchange.close();
        is_first
    }

    /// Works on the calling thread, and starts the others only once there is something for them.
    fn work(&self, engine: &dyn Engine, most_threads: usize, main: Box<Fiber>) -> Vec<Leftovers> {
        let mut first = Worker::new(self, engine);
        first.start(main);
        if self.options.threads != 1 {
            first.work_until_help_is_wanted();
        }
        let Some(pool) =
            (!self.exchange.is_closed()).then(|| self.start_helpers(most_threads)).flatten()
        else {
            return vec![first.work()];
        };
        self.exchange.add_idle(pool.current_num_threads());
        let leftovers = Mutex::new(Vec::new());
        let leave = |left| lock(&leftovers).push(left);
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| {
                let _entered = self.budget.enter();
                let _closer = Closer(&self.exchange);
                leave(Worker::new(self, engine).help());
            });
            let _closer = Closer(&self.exchange);
            leave(first.work());
        });
        std::mem::take(&mut lock(&leftovers))
    }

    /// Threads change no result, so if the system refuses them the job does without.
    fn start_helpers(&self, most_threads: usize) -> Option<ThreadPool> {
        let threads = match self.options.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        let threads = threads.min(most_threads).min(memory::affordable_threads());
        let helpers = ThreadPoolBuilder::new().thread_name(|index| format!("xvm-{}", index + 1));
        (threads > 1).then(|| helpers.num_threads(threads - 1).build().ok()).flatten()
    }

    fn conclude(&self, mut census: Census) -> Result<(), RunError> {
        let limit = |message: String| {
            (census.blame_first(Fault::new(ErrorKind::Limit, message)), Lines::default())
        };
        let (fault, lines) = match lock(&self.ending).take().expect("the workers have stopped") {
            Ending::Done => return Ok(()),
            Ending::Interrupted => return Err(RunError::Interrupted),
            Ending::CannotWrite(error) => return Err(RunError::Output(error)),
            Ending::Failed(fault) => (fault, Lines::default()),
            Ending::Stuck => census.explain_deadlock(self.program),
            Ending::OutOfMemory => limit(format!(
                "the job needs more than its {} of memory; --max-memory sets that limit",
                memory::describe(self.budget.limit())
            )),
            Ending::OutOfTime => limit(format!(
                "the job ran for longer than its --timeout of {:?}",
                self.options.timeout.unwrap_or_default()
            )),
        };
        drop(census);
        Err(RunError::Failed(Box::new(Report::new(self.program.clone(), fault, lines.to_string()))))
    }
}

/// Releases the other threads even if this one panics, so that the panic is not turned into a hang.
struct Closer<'a>(&'a Exchange<Box<Fiber>>);

impl Drop for Closer<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}
