//! How a worker divides its memory, and which job leaves when they need too much together.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;
use xvm_cluster_core::protocol::JobId;
use xvm_machine::budget::Budget;
use xvm_machine::lock;

/// What a job takes that its budget does not count: its threads, and output on its way to the hub.
const JOB_BYTES: u64 = 2 << 20;

const LARGEST_DEFAULT_CACHE: u64 = 256 << 20;
pub const SMALLEST_CACHE: u64 = 16 << 20;

/// How long a job that grows waits for the memory of one that is leaving.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// The jobs get half of what the process may use and their programs an eighth, so this fits beside them.
pub fn default_cache_size() -> u64 {
    (xvm_jobs::memory::usable() / 16).clamp(SMALLEST_CACHE, LARGEST_DEFAULT_CACHE)
}

/// The memory that all of a worker's jobs share.
pub struct JobMemory {
    pub limit: u64,
    jobs: Mutex<Jobs>,
}

#[derive(Default)]
struct Jobs {
    users: Vec<User>,
    last_evicted: HashMap<JobId, Instant>,
}

struct User {
    job: JobId,
    budget: Weak<Budget>,
    /// Cancelling it ends the job's threads, which frees its memory.
    is_closed: CancellationToken,
}

impl JobMemory {
    pub fn new(limit: u64) -> JobMemory {
        JobMemory { limit, jobs: Mutex::default() }
    }

    pub fn register(&self, job: JobId, budget: &Arc<Budget>, is_closed: CancellationToken) {
        let mut jobs = lock(&self.jobs);
        jobs.users.retain(|user| user.budget.strong_count() > 0);
        jobs.users.push(User { job, budget: Arc::downgrade(budget), is_closed });
    }

    pub fn forget(&self, job: JobId) {
        lock(&self.jobs).last_evicted.remove(&job);
    }

    /// Closes jobs until the rest fit, tells `evicted` of each, and waits until their memory is free.
    /// The caller's own job, which `is_closed` stands for, may be among them.
    pub fn make_room(&self, is_closed: &CancellationToken, evicted: impl Fn(JobId)) {
        let mut since = None;
        while !is_closed.is_cancelled() && self.is_overfull(&evicted) {
            if since.get_or_insert_with(Instant::now).elapsed() > LONGEST_WAIT {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// A job that is alone may take the whole limit, and its own budget stops it there.
    fn is_overfull(&self, evicted: impl Fn(JobId)) -> bool {
        let excess = |uses: &[(&User, u64)]| {
            uses.len() > 1
                && uses.iter().map(|(_, bytes)| bytes + JOB_BYTES).sum::<u64>() > self.limit
        };
        let Jobs { users, last_evicted } = &mut *lock(&self.jobs);
        let mut uses = Vec::from_iter(
            users.iter().filter_map(|user| Some((user, user.budget.upgrade()?.used()))),
        );
        if !excess(&uses) {
            return false;
        }
        uses.retain(|(user, _)| !user.is_closed.is_cancelled());
        // The largest goes, but first one that has come back to try again, or two would take turns.
        uses.sort_by_key(|&(user, bytes)| (last_evicted.get(&user.job).copied(), bytes));
        while excess(&uses)
            && let Some((user, _)) = uses.pop()
        {
            user.is_closed.cancel();
            last_evicted.insert(user.job, Instant::now());
            evicted(user.job);
        }
        true
    }
}
