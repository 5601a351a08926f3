//! Why a task stopped running.

use crate::Fault;
use xvm_memory::Values;

/// Why a task stopped running.
#[derive(Debug)]
pub enum Event {
    /// The host asked for the thread. The task can go on at its `pc`.
    Paused,
    /// The instruction at `pc` waits for a fork's outcome to be [delivered](crate::Task::deliver).
    Joining,
    /// The `TAKE` at `pc` waits for the segment that [`crate::Host::take`] did not have.
    Taking,
    /// The task ended, with these values if it returned any.
    Done(Option<Box<Values>>),
    Failed(Fault),
}

impl<T: Into<Fault>> From<T> for Event {
    fn from(fault: T) -> Event {
        Event::Failed(fault.into())
    }
}
