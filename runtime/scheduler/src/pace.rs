//! When a running task makes way for those that it has made or woken.

use super::RunQueue;

/// How many requests to pause a task that has just forked may run past.
const MAX_GRACES: u32 = 3;

/// A task that has put this many segments lets those that take them catch up.
const PUTS_PER_TIME_SLICE: u32 = 256;

/// The most memory that a job takes lightly; an eighth of its limit, if that is less. Waiting tasks
/// are packed once it uses more, and a task that adds this much while its forks wait lets them run.
const SLACK_BYTES: u64 = 16 << 20;

/// Each method that gives a `bool` for a running task says whether it may keep running.
pub struct Pace {
    puts: u32,
    /// How often the running task should have paused.
    graces: u32,
    slack: u64,
    used_before_forks: u64,
}

impl Pace {
    pub fn new(max_memory: Option<u64>) -> Pace {
        let slack = max_memory.map_or(SLACK_BYTES, |limit| SLACK_BYTES.min(limit / 8));
        Pace { puts: 0, graces: 0, slack, used_before_forks: 0 }
    }

    #[inline]
    pub fn start_run(&mut self) {
        self.graces = 0;
    }

    /// A task that has just forked is often about to join. Paused now, it would lie under its forks,
    /// and could not pass on the first one's error until all the others had ended.
    pub fn gives_grace<T>(&mut self, queue: &RunQueue<T>) -> bool {
        self.graces += 1;
        queue.has_fresh() && self.graces <= MAX_GRACES
    }

    #[inline]
    pub fn fork<T>(&mut self, queue: &mut RunQueue<T>, child: T, bytes_used: u64) -> bool {
        if !queue.has_fresh() {
            self.used_before_forks = bytes_used;
        }
        queue.push_fresh(child)
            && (bytes_used < self.used_before_forks + self.slack || self.gives_grace(queue))
    }

    #[inline]
    pub fn put<T>(&mut self, queue: &mut RunQueue<T>, woken: Vec<T>) -> bool {
        self.puts = if woken.is_empty() { self.puts + 1 } else { 0 };
        for task in woken {
            queue.push_fresh(task);
        }
        if self.puts == PUTS_PER_TIME_SLICE {
            self.puts = 0;
            queue.end_time_slice();
        }
        !queue.time_slice_is_over()
    }

    #[inline]
    pub fn wants_packing(&self, bytes_used: u64) -> bool {
        bytes_used > self.slack
    }
}
