//! What the jobs of a process share: their threads, and what is known of the system's limits.

use crate::memory;
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Mutex, OnceLock};
use xvm_machine::lock;

/// Keeps threads from one job to the next. They end when this is dropped.
///
/// A job occupies its threads until it ends, so each running job has a pool of its own. There are
/// never more pools than jobs have run at once.
#[derive(Debug)]
pub struct Resources {
    /// `ulimit -v` or `ulimit -d`. It is read once, since that takes longer than a small job.
    pub(crate) address_limit: Option<u64>,
    cores: OnceLock<usize>,
    /// Each with the id of the process that started it.
    idle_pools: Mutex<Vec<(u32, ThreadPool)>>,
}

impl Default for Resources {
    fn default() -> Resources {
        let (cores, idle_pools) = Default::default();
        Resources { address_limit: memory::resource_limit(), cores, idle_pools }
    }
}

impl Resources {
    /// The threads that help the calling one, so that there are `wanted` in all, or one for each
    /// core if that is 0. Threads change no result, so if the system refuses them the job does without.
    pub(crate) fn take_pool(&self, wanted: usize, most: usize) -> Option<ThreadPool> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let wanted = if wanted == 0 { *self.cores.get_or_init(cores) } else { wanted };
        let helpers =
            wanted.min(most).min(self.affordable_threads()).checked_sub(1).filter(|&n| n > 0)?;
        self.take_idle_pool(helpers).or_else(|| {
            let pool = ThreadPoolBuilder::new().thread_name(|index| format!("xvm-{}", index + 1));
            pool.num_threads(helpers).build().ok()
        })
    }

    pub(crate) fn return_pool(&self, pool: ThreadPool) {
        lock(&self.idle_pools).push((std::process::id(), pool));
    }

    fn take_idle_pool(&self, threads: usize) -> Option<ThreadPool> {
        let (mut idle, process) = (lock(&self.idle_pools), std::process::id());
        // The child of a `fork` has none of its parent's threads, not even to end them.
        idle.extract_if(.., |(owner, _)| *owner != process).for_each(std::mem::forget);
        let fitting = idle.iter().position(|(_, pool)| pool.current_num_threads() == threads);
        if fitting.is_none() {
            // The new pool replaces one of another size.
            idle.pop();
        }
        fitting.map(|position| idle.swap_remove(position).1)
    }

    /// How many threads fit in a sixteenth of the address space, at Rust's 2 MiB a stack.
    fn affordable_threads(&self) -> usize {
        let threads = self.address_limit.and_then(|bytes| usize::try_from(bytes / (32 << 20)).ok());
        threads.unwrap_or(usize::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_returned_pool_is_used_again_and_a_taken_one_is_not() {
        let resources = Resources::default();
        let take = |threads| resources.take_pool(threads, usize::MAX).unwrap();
        let ids = |pool: &ThreadPool| pool.broadcast(|_| std::thread::current().id());
        let (first, second) = (take(3), take(3));
        let threads = ids(&first);
        assert_eq!(threads.len(), 2);
        assert_ne!(ids(&second), threads);
        resources.return_pool(first);
        let again = take(3);
        assert_eq!(ids(&again), threads);

        resources.return_pool(again);
        assert_eq!(ids(&take(2)).len(), 1);
        assert!(lock(&resources.idle_pools).is_empty());
    }
}
