//! What ends a job from outside: its memory, its time, and an interrupt.

use crate::job::Ending;
use crate::{Options, memory};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;
use xvm_machine::budget::Budget;

pub struct Limits {
    pub budget: Arc<Budget>,
    pub alarm: Alarm,
}

impl Limits {
    /// The job's time starts now.
    pub fn new(options: &Options) -> Limits {
        let deadline = options.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let alarm = Alarm { interrupt: options.interrupt.clone(), deadline };
        // An instruction that gave up half way would leave no state to take a checkpoint of.
        let watched = options.checkpointing.is_none().then(|| alarm.clone());
        let is_over = move || watched.iter().any(|alarm| alarm.rung(Instant::now()).is_some());
        let budget = match options.max_memory {
            Some(bytes) => Budget::new(bytes, is_over),
            None => Budget::lazy(memory::FLOOR, memory::default_limit, is_over),
        };
        Limits { budget, alarm }
    }
}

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

    /// Why output could not be written: once the alarm has rung, a writer may give up on its reader.
    pub fn explain(&self, error: io::Error) -> Ending {
        self.rung(Instant::now()).unwrap_or(Ending::CannotWrite(error))
    }
}
