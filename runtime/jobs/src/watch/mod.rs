//! What can be seen of a job from outside: how far it is, where its time goes, and what ran when.

mod observer;
mod profile;
mod progress;
mod trace;

pub(crate) use observer::Observer;
pub use profile::{Profile, Sample};
pub use progress::{Progress, ProgressCallback};
pub use trace::{Span, Stop, ThreadTrace};

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use xvm_machine::lock;

/// Records a job: counts of its tasks, and on request a profile and a trace. The job's threads add
/// to it as they go, and have added all when the job has ended.
#[derive(Debug, Default)]
pub struct Watch {
    /// Not counting the main task, nor those that a resumed job began with.
    pub forked: AtomicU64,
    pub done: AtomicU64,
    /// Threads that have a task.
    pub busy: AtomicU64,
    pub profile: Option<Mutex<Profile>>,
    /// One for each thread.
    pub trace: Option<Mutex<Vec<ThreadTrace>>>,
    reported: Mutex<Option<(f64, f64)>>,
    last_task: AtomicU32,
}

impl Watch {
    pub fn new(profiles: bool, traces: bool) -> Watch {
        Watch {
            profile: profiles.then(Mutex::default),
            trace: traces.then(Mutex::default),
            ..Watch::default()
        }
    }

    pub fn progress(&self) -> Progress {
        let [forked, done, running] =
            [&self.forked, &self.done, &self.busy].map(|count| count.load(Relaxed));
        Progress {
            done,
            running,
            waiting: (1 + forked).saturating_sub(done + running),
            nodes: None,
            reported: *lock(&self.reported),
        }
    }
}
