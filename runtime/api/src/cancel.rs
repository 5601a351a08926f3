//! Stopping a job from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Stops the jobs that were given it, from any thread. Clones are the same handle.
///
/// It stays cancelled, so a job that is run with it afterwards does not start.
#[derive(Clone, Debug, Default)]
pub struct CancelHandle(pub(crate) Arc<AtomicBool>);

impl CancelHandle {
    pub fn new() -> CancelHandle {
        CancelHandle::default()
    }

    /// Returns at once. Each run then ends with an error of the kind `interrupted`.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Setting the flag cancels. A signal handler can do that.
impl From<Arc<AtomicBool>> for CancelHandle {
    fn from(flag: Arc<AtomicBool>) -> CancelHandle {
        CancelHandle(flag)
    }
}
