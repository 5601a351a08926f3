//! What a worker's jobs share, and the most that they may take of it.

use super::WorkerOptions;
use crate::protocol::JobId;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, SemaphorePermit};
use xvm_machine::budget::Budget;
use xvm_runtime::scheduling::lock;
use xvm_runtime::{describe_bytes, memory};

pub struct Caps {
    pub threads: usize,
    pub max_memory: u64,
    max_time: Duration,
    /// Each job has threads of its own, but only so many of all those run. They queue in order.
    running: Semaphore,
    queueing: AtomicUsize,
    runtime: Handle,
    budgets: Mutex<HashMap<JobId, Weak<Budget>>>,
}

impl Caps {
    pub fn new(options: &WorkerOptions) -> Caps {
        let threads = options.threads as usize;
        Caps {
            threads,
            max_memory: options.max_memory.unwrap_or_else(memory::default_limit),
            max_time: options.max_time,
            running: Semaphore::new(threads),
            queueing: AtomicUsize::new(0),
            runtime: Handle::current(),
            budgets: Mutex::default(),
        }
    }

    /// Blocks until this thread may run.
    pub fn wait_for_turn(&self) -> SemaphorePermit<'_> {
        self.running.try_acquire().unwrap_or_else(|_| {
            self.queueing.fetch_add(1, Relaxed);
            let permit = self.runtime.block_on(self.running.acquire());
            self.queueing.fetch_sub(1, Relaxed);
            permit.expect("the semaphore is never closed")
        })
    }

    pub fn has_queue(&self) -> bool {
        self.queueing.load(Relaxed) > 0
    }

    pub fn register(&self, job: JobId, budget: &Arc<Budget>) {
        let mut budgets = lock(&self.budgets);
        budgets.retain(|_, budget| budget.strong_count() > 0);
        budgets.insert(job, Arc::downgrade(budget));
    }

    /// When the jobs together need too much memory, the largest has to go.
    pub fn broken_by(&self, job: JobId, since: Instant, node: &str) -> Option<String> {
        if since.elapsed() > self.max_time {
            return Some(format!(
                "the job ran on {node} for longer than that worker's --max-time of {:?}",
                self.max_time
            ));
        }
        let budgets = lock(&self.budgets);
        let uses =
            budgets.iter().filter_map(|(&job, budget)| Some((budget.upgrade()?.used(), job)));
        let (largest, sum) =
            uses.fold((None, 0), |(largest, sum), it| (largest.max(Some(it)), sum + it.0));
        (sum > self.max_memory && largest.is_some_and(|(_, largest)| largest == job)).then(|| {
            format!(
                "the jobs on {node} need more than that worker's --max-memory of {}, and this is \
                 the largest",
                describe_bytes(self.max_memory)
            )
        })
    }
}
