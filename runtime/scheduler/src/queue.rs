//! The order in which one thread runs its tasks, and which of them it gives away.

mod selection;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// A task that has made this many others runnable lets them run first.
const MAX_FRESH: usize = 64;

/// The shortest time for which the newest tasks may keep older ones waiting.
const TIME_SLICE: Duration = Duration::from_millis(10);

/// Each lent time slice may start one more task that goes on to fill memory. So the time slice after it lengthens
/// by a millisecond for each so many bytes in use, until tasks finish faster than they start.
const BYTES_PER_EXTRA_MILLISECOND: u64 = 1 << 20;

/// A task is worth moving to another thread if it has waited about this long.
const BEAT: Duration = Duration::from_micros(40);

/// Tasks count as coarse if no more than this many ran in a beat.
const COARSE_SWITCHES: u32 = 4;

/// A stack, so that a tree of forks is walked depth first, in program order and in little memory.
///
/// Only its own thread touches it, which makes a fork cheap. Another thread gets the oldest tasks,
/// which hold the most work, when a *beat* finds that they have stayed since the last.
///
/// So that every task runs, every other time slice is lent to one from further down, each in its order.
/// What that one leaves runnable goes to the bottom, and the walk goes on where it was.
pub struct RunQueue<T> {
    /// The oldest first.
    tasks: VecDeque<T>,
    /// How many at the top the running task has added.
    fresh: usize,
    /// How many at the bottom have been there since the last beat.
    aged: usize,
    switches: u32,
    is_coarse: bool,
    last_beat: Instant,
    time_slice_end: Instant,
    time_slice_is_over: bool,
    /// While a time slice is lent, how many at the bottom are not the borrower's.
    lent_above: Option<usize>,
    next_borrower: usize,
    /// How many time slices this round has still to lend. Tasks that come later do not prolong it.
    loans_left: usize,
}

impl<T> RunQueue<T> {
    pub fn new(now: Instant) -> Self {
        RunQueue {
            tasks: VecDeque::new(),
            fresh: 0,
            aged: 0,
            switches: 0,
            is_coarse: false,
            last_beat: now,
            time_slice_end: now + TIME_SLICE,
            time_slice_is_over: false,
            lent_above: None,
            next_borrower: 0,
            loans_left: 0,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Adds a task that the running one has made or woken. False if that should now pause.
    #[inline]
    pub fn push_fresh(&mut self, task: T) -> bool {
        self.tasks.push_back(task);
        self.fresh += 1;
        self.fresh < MAX_FRESH
    }

    #[inline]
    pub fn has_fresh(&self) -> bool {
        self.fresh > 0
    }

    /// The running task has stopped. Those it added will run in the order they came, and then it,
    /// if it is `paused`.
    #[inline]
    pub fn switch(&mut self, paused: Option<T>) {
        if let Some(task) = paused {
            self.push_fresh(task);
        }
        let (len, fresh) = (self.tasks.len(), std::mem::take(&mut self.fresh));
        (0..fresh / 2).for_each(|at| self.tasks.swap(len - fresh + at, len - 1 - at));
        self.switches += 1;
    }

    /// Adds the task to run next, between two runs.
    #[inline]
    pub fn push(&mut self, task: T) {
        self.tasks.push_back(task);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        if std::mem::take(&mut self.time_slice_is_over) {
            self.change_time_slice();
        }
        let task = self.tasks.pop_back();
        self.aged = self.aged.min(self.tasks.len());
        self.lent_above.take_if(|&mut height| height > self.tasks.len());
        task
    }

    #[inline]
    pub fn top(&mut self) -> Option<&mut T> {
        self.tasks.back_mut()
    }

    /// Brings the task whose time slice it is to the top.
    #[cold]
    fn change_time_slice(&mut self) {
        if let Some(height) = self.lent_above.take() {
            let left = self.tasks.len() - height;
            self.tasks.rotate_right(left);
            self.next_borrower += left;
            return;
        }
        if self.loans_left == 0 || self.next_borrower + 1 >= self.tasks.len() {
            (self.next_borrower, self.loans_left) = (0, self.tasks.len());
        }
        self.loans_left = self.loans_left.saturating_sub(1);
        let borrower = self.tasks.remove(self.next_borrower);
        self.lent_above = Some(self.tasks.len());
        self.tasks.extend(borrower);
    }

    /// Asks the running task to make way, if another is waiting.
    pub fn end_time_slice(&mut self) {
        self.time_slice_is_over = !self.is_empty();
    }

    #[inline]
    pub fn time_slice_is_over(&self) -> bool {
        self.time_slice_is_over
    }

    /// Notes the time, and says how many tasks are worth giving to an idle thread.
    pub fn tick(&mut self, now: Instant, bytes_used: u64) -> usize {
        if now >= self.time_slice_end || self.is_empty() {
            self.end_time_slice();
            self.time_slice_end =
                now + time_slice_length(self.lent_above.map_or(0, |_| bytes_used));
        }
        if now < self.last_beat + BEAT {
            return 0;
        }
        self.last_beat = now;
        self.is_coarse = std::mem::take(&mut self.switches) <= COARSE_SWITCHES;
        let aged = std::mem::replace(&mut self.aged, self.tasks.len());
        if self.is_coarse { self.tasks.len() } else { aged }.div_ceil(2)
    }

    /// How many tasks are worth giving away without waiting for a beat, because the last ones were
    /// coarse. That is said once for each beat, in case the next are not.
    #[inline]
    pub fn spare_at_once(&mut self) -> usize {
        if self.is_empty() || !std::mem::take(&mut self.is_coarse) {
            return 0;
        }
        self.tasks.len().div_ceil(2)
    }

    /// Removes up to `count` of the oldest tasks.
    pub fn give(&mut self, count: usize) -> Vec<T> {
        // On top of the others, a borrower's tasks would take the walk's place for good.
        let count = count.min(self.lent_above.filter(|&height| height > 0).unwrap_or(count));
        let given = self.tasks.drain(..count).collect();
        self.aged = self.aged.saturating_sub(count);
        self.next_borrower = self.next_borrower.saturating_sub(count);
        self.lent_above = self.lent_above.and_then(|height| height.checked_sub(count));
        self.fresh = self.fresh.min(self.tasks.len());
        given
    }

    /// Starts on what another queue gave.
    pub fn receive(&mut self, tasks: Vec<T>, now: Instant) {
        self.tasks.extend(tasks);
        (self.last_beat, self.time_slice_end) = (now, now + TIME_SLICE);
    }

    /// The oldest first.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.tasks.iter_mut()
    }

    /// The newest first.
    pub fn into_tasks(self) -> impl Iterator<Item = T> {
        self.tasks.into_iter().rev()
    }
}

pub fn time_slice_length(bytes_used: u64) -> Duration {
    TIME_SLICE + Duration::from_millis(bytes_used / BYTES_PER_EXTRA_MILLISECOND)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_fresh(tasks: std::ops::Range<u32>, now: Instant) -> RunQueue<u32> {
        let mut queue = RunQueue::new(now);
        for task in tasks {
            queue.push_fresh(task);
        }
        queue
    }

    #[test]
    fn forks_run_in_order_and_before_their_paused_parent() {
        let mut queue = with_fresh(1..4, Instant::now());
        queue.switch(Some(0));
        assert_eq!(std::iter::from_fn(|| queue.pop()).collect::<Vec<_>>(), [1, 2, 3, 0]);
    }

    #[test]
    fn the_end_of_a_time_slice_does_not_put_a_parent_before_its_fork() {
        let (older, parent, fork) = (0, 1, 2);
        let mut queue = RunQueue::new(Instant::now());
        queue.push(older);
        queue.push_fresh(fork);
        queue.end_time_slice();
        queue.switch(Some(parent));
        assert_eq!(std::iter::from_fn(|| queue.pop()).collect::<Vec<_>>(), [older, fork, parent]);
    }

    #[test]
    fn a_borrowers_forks_are_not_given_away_on_top_of_the_walk() {
        let mut queue = with_fresh(0..2, Instant::now());
        queue.switch(None);
        queue.end_time_slice();
        assert_eq!(queue.pop(), Some(1));
        (2..6).for_each(|fork| _ = queue.push_fresh(fork));
        assert_eq!(queue.give(3), [0]);
    }

    #[test]
    fn a_task_that_keeps_forking_is_asked_to_pause() {
        let mut queue = RunQueue::new(Instant::now());
        assert_eq!((1..).find(|&task| !queue.push_fresh(task)), Some(MAX_FRESH));
    }

    #[test]
    fn tasks_that_never_end_run_time_slices() {
        let mut now = Instant::now();
        let mut queue = with_fresh(1..4, now);
        queue.switch(None);
        let mut running = 0;
        let order = [(); 12].map(|()| {
            now += TIME_SLICE;
            queue.tick(now, 0);
            assert!(queue.time_slice_is_over());
            queue.switch(Some(running));
            running = queue.pop().unwrap();
            running
        });
        assert_eq!(order, [3, 0, 2, 0, 1, 0, 1, 0, 2, 0, 3, 0]);
    }

    #[test]
    fn a_stream_of_short_tasks_does_not_take_every_lent_time_slice() {
        let (endless, forker, short) = (0, 1, 2);
        let mut queue = RunQueue::new(Instant::now());
        queue.push(endless);
        let lent_to_endless = (0..100).filter(|_| {
            while queue.tasks.len() < 5 {
                queue.push(short);
            }
            queue.end_time_slice();
            queue.switch(Some(forker));
            let borrower = queue.pop().unwrap();
            queue.end_time_slice();
            queue.switch((borrower == endless).then_some(endless));
            assert_eq!(queue.pop(), Some(forker));
            borrower == endless
        });
        assert!(lent_to_endless.count() > 10);
    }

    #[test]
    fn a_task_alone_keeps_its_thread() {
        let now = Instant::now();
        let mut queue = with_fresh(0..0, now);
        assert_eq!(queue.tick(now + 10 * TIME_SLICE, 0), 0);
        assert!(!queue.time_slice_is_over());
    }

    #[test]
    fn of_short_tasks_only_those_that_outlast_a_beat_are_given_away() {
        let now = Instant::now();
        let mut queue = with_fresh(0..4, now);
        let mut beat = |count| {
            for task in 10..20 {
                queue.push_fresh(task);
                queue.switch(None);
                queue.pop();
            }
            queue.tick(now + count * BEAT, 0)
        };
        assert_eq!([beat(1), beat(2)], [0, 2]);
    }
}
