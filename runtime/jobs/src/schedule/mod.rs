//! The scheduler's decisions: which task runs next, which waits for what, and who is to blame when
//! none can run. Nothing here starts a thread, reads a clock or does I/O.

mod census;
mod fiber;
mod pace;
mod queue;
mod segments;
mod snapshot;

pub use census::Census;
pub use fiber::{Fiber, Mailbox};
pub use pace::Pace;
pub use queue::{RunQueue, turn_length};
pub use segments::Segments;
pub use snapshot::{SavedTask, Snapshot, Tasks};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A thread that panics ends the job, so what it left half done does not matter.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
