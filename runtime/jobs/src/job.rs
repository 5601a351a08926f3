//! One run of a program: what its threads share, how they start, and how it ends.

use crate::checkpoint::Saver;
use crate::exchange::Exchange;
use crate::fibers::{Fiber, StoppedTasks, Tasks, encode_job};
use crate::limits::{Alarm, Limits};
use crate::output::Output;
use crate::worker::{Leftovers, Worker};
use crate::{Options, RunError, memory};
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Instant;
use xvm_bytecode::Program;
use xvm_machine::budget::Budget;
use xvm_machine::{Engine, Fault, Lines, Outcome};
use xvm_scheduler::{RunQueue, Segments, describe_bytes, lock};

pub struct Job<'a> {
    pub program: &'a Arc<Program>,
    pub options: &'a Options,
    pub budget: Arc<Budget>,
    pub alarm: Alarm,
    pub output: Output<'a>,
    pub exchange: Exchange<Box<Fiber>>,
    pub segments: Mutex<Segments<Box<Fiber>>>,
    /// `None` if checkpoints are off.
    pub saver: Option<Saver>,
    /// The ending that waits for a last checkpoint.
    pub postponed: Mutex<Option<Ending>>,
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

impl<'a> Job<'a> {
    pub fn new(
        program: &'a Arc<Program>,
        options: &'a Options,
        Limits { budget, alarm }: Limits,
        saver: Option<Saver>,
        out: &'a mut (dyn Write + Send),
    ) -> Job<'a> {
        Job {
            program,
            options,
            budget,
            alarm,
            output: Output::new(out),
            exchange: Exchange::new(),
            segments: Mutex::default(),
            saver,
            postponed: Mutex::new(None),
            ending: Mutex::new(None),
        }
    }

    /// The calling thread has entered the job's budget.
    pub fn run(
        self,
        engine: &dyn Engine,
        most_threads: usize,
        tasks: Tasks,
    ) -> Result<(), RunError> {
        *lock(&self.segments) = tasks.segments;
        let mut leftovers = self.work(engine, most_threads, tasks.runnable);
        let written = self.output.flush();

        // A limit is blamed on the task that was running on the thread that noticed it.
        leftovers.sort_by_key(|leftovers| !leftovers.ended_the_job);
        let runnable = leftovers.into_iter().flat_map(|leftovers| leftovers.queue.into_tasks());
        let segments = std::mem::take(&mut *lock(&self.segments));
        let mut stopped =
            StoppedTasks::new(runnable.chain(self.exchange.take_unclaimed()), segments);
        let ending = lock(&self.ending).take().expect("the workers have stopped");
        self.conclude(ending, &mut stopped)?;

        // The job may have come to its end before it could stop for the lines that it lost.
        let postponed = lock(&self.postponed).take();
        let lost = postponed.filter(|ending| matches!(ending, Ending::CannotWrite(_)));
        let lost = lost.or(written.err().map(|error| self.alarm.explain(error)));
        lost.map_or(Ok(()), |ending| self.conclude(ending, &mut stopped))
    }

    #[inline]
    pub fn is_checkpoint_due(&self) -> bool {
        self.saver.as_ref().is_some_and(Saver::is_due)
    }

    /// Waits, between two tasks, until one of the threads has taken the checkpoint that is due.
    /// That thread is given the ending that was waiting for it.
    pub fn stop_for_checkpoint(&self, queue: &mut RunQueue<Box<Fiber>>) -> Option<Ending> {
        let (saver, since) = (self.saver.as_ref()?, Instant::now());
        self.exchange.stop(queue, |own, others| {
            let runnable = others.iter_mut().chain([own]).flat_map(RunQueue::iter_mut);
            let state = encode_job(runnable, &mut lock(&self.segments));
            saver.save(state, since.elapsed());
            lock(&self.postponed).take()
        })?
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
    fn work(
        &self,
        engine: &dyn Engine,
        most_threads: usize,
        runnable: impl IntoIterator<Item = Box<Fiber>>,
    ) -> Vec<Leftovers> {
        let mut first = Worker::new(self, engine);
        first.start(runnable);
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

    fn conclude(&self, ending: Ending, stopped: &mut StoppedTasks) -> Result<(), RunError> {
        let mut limit = |message: String| {
            let fault = stopped.blame_first(Fault::fatal(message));
            Outcome::new(Lines::default(), Err(fault))
        };
        // The program's own ending is final. After any other, its last checkpoint can go on.
        let finished = |lines, result| {
            let outcome = Outcome::new(lines, result);
            self.saver.iter().for_each(|saver| saver.save_end(&outcome));
            outcome
        };
        let outcome = match ending {
            Ending::Interrupted => return Err(RunError::Interrupted),
            Ending::CannotWrite(error) => return Err(RunError::Output(error)),
            Ending::Done => finished(Lines::default(), Ok(None)),
            Ending::Failed(fault) => finished(Lines::default(), Err(fault)),
            Ending::Stuck => {
                let (fault, lines) = stopped.explain_deadlock(self.program);
                finished(lines, Err(fault))
            }
            Ending::OutOfMemory => limit(format!(
                "the job needs more than its {} of memory; --max-memory sets that limit",
                describe_bytes(self.budget.limit())
            )),
            Ending::OutOfTime => limit(format!(
                "the job ran for longer than its --timeout of {:?}",
                self.options.timeout.unwrap_or_default()
            )),
        };
        RunError::check(outcome, self.program)
    }
}

/// Releases the other threads even if this one panics, so that the panic is not turned into a hang.
struct Closer<'a>(&'a Exchange<Box<Fiber>>);

impl Drop for Closer<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}
