//! What the threads of a running job share.

use crate::Options;
use crate::checkpoint::Saver;
use crate::ending::Ending;
use crate::exchange::Exchange;
use crate::fibers::{Fiber, SharedSegments, encode_job};
use crate::limits::{Limits, StopCondition};
use crate::output::Output;
use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use xvm_bytecode::Program;
use xvm_machine::budget::Budget;
use xvm_machine::lock;
use xvm_scheduler::RunQueue;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// One run of a program: the state that all of its threads see.
pub struct RunningJob<'a> {
    pub program: &'a Arc<Program>,
    pub options: &'a Options,
    pub budget: Arc<Budget>,
    pub stop: StopCondition,
    pub output: Output<'a>,
    pub exchange: Exchange<Box<Fiber>>,
    pub segments: SharedSegments,
    /// `None` if checkpoints are off.
    pub saver: Option<Saver>,
    /// The ending that waits for a last checkpoint.
    pub postponed: Mutex<Option<Ending>>,
    ending: Mutex<Option<Ending>>,
    progress_due: Mutex<Option<Instant>>,
}

impl<'a> RunningJob<'a> {
    pub fn new(
        program: &'a Arc<Program>,
        options: &'a Options,
        Limits { budget, stop }: Limits,
        saver: Option<Saver>,
        out: &'a mut (dyn Write + Send),
    ) -> RunningJob<'a> {
        RunningJob {
            program,
            options,
            budget,
            stop,
            output: Output::new(out),
            exchange: Exchange::new(),
            segments: SharedSegments::default(),
            saver,
            postponed: Mutex::new(None),
            ending: Mutex::new(None),
            progress_due: Mutex::new(None),
        }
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
            let state = encode_job(runnable, &mut self.segments.all());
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

    /// The first ending, once the threads have stopped.
    pub fn take_ending(&self) -> Ending {
        lock(&self.ending).take().expect("the workers have stopped")
    }

    /// Calls the progress callback if that is due, and no other thread is in it.
    pub fn report_progress(&self, now: Instant) {
        if let Some(callback) = &self.options.on_progress
            && let Ok(mut due) = self.progress_due.try_lock()
            && now >= *due.get_or_insert(now + PROGRESS_INTERVAL)
        {
            callback.call(self.options.watch.progress());
            *due = Some(Instant::now() + PROGRESS_INTERVAL);
        }
    }
}
