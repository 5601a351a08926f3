//! Each job has threads of its own, but only so many of a worker's threads run at a time.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;

thread_local! {
    static PERMIT: RefCell<Option<OwnedSemaphorePermit>> = const { RefCell::new(None) };
}

/// The threads queue in order.
pub struct ThreadLimit {
    running: Arc<Semaphore>,
    queueing: AtomicUsize,
    runtime: Handle,
}

impl ThreadLimit {
    pub fn new(threads: usize) -> ThreadLimit {
        let running = Arc::new(Semaphore::new(threads));
        ThreadLimit { running, queueing: AtomicUsize::new(0), runtime: Handle::current() }
    }

    /// Blocks until this thread may run, which it then may until [`end_time_slice`]. False if its job is
    /// closed first.
    pub fn begin(&self, is_closed: &CancellationToken) -> bool {
        let permit = self.running.clone().try_acquire_owned().ok().or_else(|| {
            self.queueing.fetch_add(1, Relaxed);
            let permit = is_closed.run_until_cancelled(self.running.clone().acquire_owned());
            let permit = self.runtime.block_on(permit);
            self.queueing.fetch_sub(1, Relaxed);
            permit?.ok()
        });
        let has_begun = permit.is_some();
        PERMIT.set(permit);
        has_begun
    }

    pub fn has_queue(&self) -> bool {
        self.queueing.load(Relaxed) > 0
    }
}

/// Lets the next thread run, if this one was running.
pub fn end_time_slice() {
    PERMIT.take();
}
