//! What ends a job from outside: its memory, its time, and an interrupt.

use crate::ending::Ending;
use crate::{Options, memory};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;
use xvm_machine::budget::Budget;

/// The limits of one run.
pub struct Limits {
    pub budget: Arc<Budget>,
    pub stop: StopCondition,
}

impl Limits {
    /// The job's time starts now.
    pub fn new(options: &Options) -> Limits {
        let deadline = options.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let stop = StopCondition { interrupt: options.interrupt.clone(), deadline };
        // An instruction that gave up half way would leave no state to take a checkpoint of.
        let watched = options.checkpointing.is_none().then(|| stop.clone());
        let is_over = move || watched.iter().any(|stop| stop.reached(Instant::now()).is_some());
        let budget = memory::budget(options.max_memory, is_over);
        Limits { budget, stop }
    }
}

/// Tells whether a job has been interrupted or is out of time.
#[derive(Clone)]
pub struct StopCondition {
    interrupt: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl StopCondition {
    pub fn reached(&self, now: Instant) -> Option<Ending> {
        if self.interrupt.load(Relaxed) {
            return Some(Ending::Interrupted);
        }
        self.deadline.is_some_and(|deadline| now >= deadline).then_some(Ending::OutOfTime)
    }

    /// Why output could not be written: once the job is to stop, a writer may stop waiting for its reader.
    pub fn explain(&self, error: io::Error) -> Ending {
        self.reached(Instant::now()).unwrap_or(Ending::CannotWrite(error))
    }
}
