//! Why a job stops.

use std::io;
use xvm_machine::Fault;

/// The reason for which a job's threads stop.
pub enum Ending {
    Done,
    /// The main task's error.
    Failed(Fault),
    /// Every task is waiting.
    Deadlock,
    OutOfMemory,
    OutOfTime,
    Interrupted,
    CannotWrite(io::Error),
}
