//! How far a job is.

use std::fmt;
use std::sync::Arc;

/// How many of a job's tasks have ended, are running and are waiting.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    pub done: u64,
    pub running: u64,
    pub waiting: u64,
    /// On a cluster, how many nodes have run tasks of the job and are still there.
    pub nodes: Option<u64>,
    /// The `done` and `total` of the latest `PROGRESS` of any task. A cluster does not tell them.
    pub reported: Option<(f64, f64)>,
}

/// A function that is told a job's [`Progress`].
#[derive(Clone)]
pub struct ProgressCallback(Arc<dyn Fn(Progress) + Send + Sync>);

impl ProgressCallback {
    pub fn new(callback: impl Fn(Progress) + Send + Sync + 'static) -> ProgressCallback {
        ProgressCallback(Arc::new(callback))
    }

    pub fn call(&self, progress: Progress) {
        (self.0)(progress);
    }
}

impl fmt::Debug for ProgressCallback {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("ProgressCallback")
    }
}
