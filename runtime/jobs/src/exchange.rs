//! Where busy threads leave tasks for idle ones, and where all stop for a checkpoint.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};
use xvm_machine::lock;
use xvm_scheduler::RunQueue;

/// An idle thread watches for work this long before it sleeps, since waking it takes about as long.
const SPIN: Duration = Duration::from_micros(100);

/// Passes tasks between the threads of one job.
///
/// The atomics change only under the lock, and are hints to those who do not hold it.
pub struct Exchange<T> {
    state: Mutex<ExchangeState<T>>,
    changed: Condvar,
    /// For the threads that have [stopped](Exchange::stop).
    stop_changed: Condvar,
    /// Threads that have no tasks, and no batch waiting for them.
    idle: AtomicUsize,
    has_batch: AtomicBool,
    is_closed: AtomicBool,
}

struct ExchangeState<T> {
    batches: Vec<Vec<T>>,
    threads: usize,
    sleepers: usize,
    /// Whether a thread is waiting for the others to stop.
    is_stopping: bool,
    /// The queues of the others that have stopped.
    stopped: Vec<RunQueue<T>>,
}

impl<T> Exchange<T> {
    /// For one thread, which is busy.
    pub fn new() -> Self {
        Exchange {
            state: Mutex::new(ExchangeState {
                batches: Vec::new(),
                threads: 1,
                sleepers: 0,
                is_stopping: false,
                stopped: Vec::new(),
            }),
            changed: Condvar::new(),
            stop_changed: Condvar::new(),
            idle: AtomicUsize::new(0),
            has_batch: AtomicBool::new(false),
            is_closed: AtomicBool::new(false),
        }
    }

    /// Announces threads that are about to [wait](Exchange::wait).
    pub fn add_idle(&self, threads: usize) {
        let mut state = lock(&self.state);
        state.threads += threads;
        self.idle.fetch_add(threads, Relaxed);
    }

    #[inline]
    pub fn has_idle(&self) -> bool {
        self.idle.load(Relaxed) > 0
    }

    /// Leaves the tasks that `batch` gives, unless no thread is idle.
    pub fn offer(&self, batch: impl FnOnce() -> Vec<T>) {
        let mut state = lock(&self.state);
        if self.has_idle() {
            self.idle.fetch_sub(1, Relaxed);
            state.batches.push(batch());
            self.has_batch.store(true, Relaxed);
            if state.sleepers > 0 {
                self.changed.notify_one();
            }
        }
    }

    /// A busy thread has run out of tasks. False if it was the last: then no task can ever run.
    pub fn become_idle(&self) -> bool {
        let state = lock(&self.state);
        if state.is_stopping {
            self.stop_changed.notify_all();
        }
        self.idle.fetch_add(1, Relaxed) + 1 < state.threads
    }

    /// Every busy thread comes here, between two tasks. When all have, the first of them runs
    /// `inspect` on its own queue and the others', unless the exchange has been closed, and they go on.
    pub fn stop<R>(
        &self,
        queue: &mut RunQueue<T>,
        inspect: impl FnOnce(&mut RunQueue<T>, &mut [RunQueue<T>]) -> R,
    ) -> Option<R> {
        let wait_while = |state, waits: &dyn Fn(&ExchangeState<T>) -> bool| {
            let waited =
                self.stop_changed.wait_while(state, |state| waits(state) && !self.is_closed());
            waited.unwrap_or_else(PoisonError::into_inner)
        };
        let mut state = lock(&self.state);
        if std::mem::replace(&mut state.is_stopping, true) {
            state.stopped.push(std::mem::replace(queue, RunQueue::new(Instant::now())));
            self.stop_changed.notify_all();
            state = wait_while(state, &|state| state.is_stopping);
            // Any queue will do: they are not tied to threads.
            *queue = state.stopped.pop().expect("each thread takes back one queue");
            return None;
        }
        // A batch that is on its way counts as a busy thread, which will bring it here.
        state = wait_while(state, &|state| {
            1 + state.stopped.len() + self.idle.load(Relaxed) < state.threads
        });
        let result = (!self.is_closed()).then(|| inspect(queue, &mut state.stopped));
        state.is_stopping = false;
        self.stop_changed.notify_all();
        result
    }

    /// The next batch for an idle thread. `None` once the exchange is closed, or after `longest`.
    pub fn wait(&self, longest: Duration) -> Option<Vec<T>> {
        let start = Instant::now();
        while !self.has_batch.load(Relaxed) && !self.is_closed() && start.elapsed() < SPIN {
            std::hint::spin_loop();
        }
        let mut state = lock(&self.state);
        state.sleepers += 1;
        let nothing_new =
            |state: &mut ExchangeState<T>| state.batches.is_empty() && !self.is_closed();
        let waited = self.changed.wait_timeout_while(state, longest, nothing_new);
        state = waited.unwrap_or_else(PoisonError::into_inner).0;
        state.sleepers -= 1;
        let batch = state.batches.pop();
        self.has_batch.store(!state.batches.is_empty(), Relaxed);
        batch
    }

    pub fn close(&self) {
        let state = lock(&self.state);
        self.is_closed.store(true, Relaxed);
        // Each is a system call, even if nobody waits.
        if state.threads > 1 {
            self.changed.notify_all();
            self.stop_changed.notify_all();
        }
    }

    #[inline]
    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    /// The tasks that no thread came for.
    pub fn take_unclaimed(&self) -> impl Iterator<Item = T> + use<T> {
        std::mem::take(&mut lock(&self.state).batches).into_iter().flatten()
    }
}
