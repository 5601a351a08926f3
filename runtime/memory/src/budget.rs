//! A job's limit on memory, and the interruption of long instructions.
//!
//! As with an allocator, nothing is passed around: a thread [enters](Budget::enter) a budget, and whatever it then
//! makes or drops is booked there. So no page or task holds a handle, and booking is an addition to
//! a thread-local credit, which is settled with the other threads in large steps.

use crate::lock;
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, LazyLock, Mutex};

/// The most that a thread borrows beyond its need.
const MAX_STEP: isize = 256 << 10;

/// Work is counted in cells copied. This much takes some 50 microseconds.
const WORK_PER_TICK: u64 = 1 << 17;

/// How much work one instruction does between two looks at whether the job is over.
const WORK_PER_LOOK: u64 = 1 << 20;

/// The memory that one job may use, and how much of it its threads have taken.
pub struct Budget {
    limit: LazyLock<isize, Box<dyn FnOnce() -> isize + Send>>,
    /// What may be lent without working out the limit.
    floor: isize,
    lent: AtomicIsize,
    is_over: Box<dyn Fn() -> bool + Send + Sync>,
    /// Whether `is_over` is asked at each loan too.
    is_shared: bool,
    /// How many [`Hold`]s there are.
    holds: Mutex<usize>,
    hold_ended: Condvar,
}

/// The job has used up its memory, or is over for another reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

thread_local! {
    static CURRENT: RefCell<Option<Arc<Budget>>> = const { RefCell::new(None) };
    /// Bytes borrowed from the budget and not yet used; negative after an overdraft.
    static CREDIT: Cell<isize> = const { Cell::new(0) };
    static BEFORE_SWITCH: Cell<Option<fn()>> = const { Cell::new(None) };
    static WORK: Cell<u64> = const { Cell::new(0) };
}

impl Budget {
    /// An instruction that runs for long gives up once `is_over` says so.
    pub fn new(bytes: u64, is_over: impl Fn() -> bool + Send + Sync + 'static) -> Arc<Budget> {
        Budget::lazy(bytes, move || bytes, is_over)
    }

    /// A budget for memory that other jobs use too. `is_over` is also asked whenever more of it has
    /// been booked, and so can make room or refuse.
    pub fn shared(bytes: u64, is_over: impl Fn() -> bool + Send + Sync + 'static) -> Arc<Budget> {
        let mut budget = Budget::new(bytes, is_over);
        Arc::get_mut(&mut budget).expect("it is new").is_shared = true;
        budget
    }

    /// A budget of at least `floor` bytes, whose `limit` is worked out only if the job needs more.
    pub fn lazy(
        floor: u64,
        limit: impl FnOnce() -> u64 + Send + 'static,
        is_over: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Arc<Budget> {
        let signed = |bytes| isize::try_from(bytes).unwrap_or(isize::MAX);
        Arc::new(Budget {
            limit: LazyLock::new(Box::new(move || signed(limit().max(floor)))),
            floor: signed(floor),
            lent: AtomicIsize::new(0),
            is_over: Box::new(is_over),
            is_shared: false,
            holds: Mutex::new(0),
            hold_ended: Condvar::new(),
        })
    }

    pub fn limit(&self) -> u64 {
        *self.limit as u64
    }

    /// Books this thread's memory here until the guard is dropped. Outside a budget there is no limit.
    pub fn enter(self: &Arc<Self>) -> Entered {
        Entered { outer: switch_to(Some(self.clone())), on_this_thread: PhantomData }
    }

    /// Bytes in use, give or take a step for each thread.
    #[inline]
    pub fn used(&self) -> u64 {
        self.lent.load(Relaxed).max(0) as u64
    }

    /// Says that a snapshot holds pages which the job may have to copy. Until the guard is dropped,
    /// a thread that meets the limit waits instead of failing, so the holder must not need memory.
    pub fn hold(self: &Arc<Self>) -> Hold {
        *lock(&self.holds) += 1;
        Hold(self.clone())
    }

    fn wait_for_holds(&self) {
        let holds = lock(&self.holds);
        drop(self.hold_ended.wait_while(holds, |holds| *holds > 0));
    }

    /// Small limits are settled in small steps, so that idle credit does not use them up.
    fn step(&self) -> isize {
        (self.floor / 256).min(MAX_STEP)
    }
}

/// The guard that [`Budget::hold`] returns.
pub struct Hold(Arc<Budget>);

impl Drop for Hold {
    fn drop(&mut self) {
        *lock(&self.0.holds) -= 1;
        self.0.hold_ended.notify_all();
    }
}

/// The guard that [`Budget::enter`] returns.
pub struct Entered {
    outer: Option<Arc<Budget>>,
    on_this_thread: PhantomData<*const ()>,
}

impl Drop for Entered {
    fn drop(&mut self) {
        switch_to(self.outer.take());
    }
}

/// Has `release` called once, before this thread next enters or leaves a budget. It frees what the
/// thread keeps for reuse, which is booked in the current one.
pub(crate) fn before_next_switch(release: fn()) {
    BEFORE_SWITCH.set(Some(release));
}

fn switch_to(budget: Option<Arc<Budget>>) -> Option<Arc<Budget>> {
    if let Some(release) = BEFORE_SWITCH.take() {
        release();
    }
    let credit = CREDIT.replace(0);
    CURRENT.replace(budget).inspect(|left| {
        left.lent.fetch_sub(credit, Relaxed);
    })
}

/// Books `bytes` even past the limit, which the next [`check`] then reports.
#[inline]
pub fn charge(bytes: usize) {
    CREDIT.set(CREDIT.get() - bytes as isize);
}

#[inline]
pub fn release(bytes: usize) {
    CREDIT.set(CREDIT.get() + bytes as isize);
    if CREDIT.get() > 2 * MAX_STEP {
        // A surplus is always accepted.
        let _ = settle();
    }
}

/// Fails if more is booked than the limit allows.
#[inline]
pub fn check() -> Result<(), Exhausted> {
    if CREDIT.get() >= 0 { Ok(()) } else { settle() }
}

/// Fails unless `bytes` more could be booked.
#[inline]
pub fn check_room(bytes: usize) -> Result<(), Exhausted> {
    charge(bytes);
    let room = check();
    CREDIT.set(CREDIT.get() + bytes as isize);
    room
}

/// Whether `bytes` more could be booked now. Unlike [`check_room`] it never waits, and never makes
/// another job give way, so it suits memory that would only make this one faster.
pub(crate) fn has_spare(bytes: usize) -> bool {
    let wanted = bytes as isize - CREDIT.get();
    let fits = |budget: &Budget| {
        let sum = budget.lent.load(Relaxed) + wanted;
        sum <= budget.floor || sum <= *budget.limit
    };
    wanted <= 0 || with_current(fits).unwrap_or(true)
}

/// Borrows or repays so that the credit is one step.
#[cold]
fn settle() -> Result<(), Exhausted> {
    with_current(|budget| {
        let loan = budget.step() - CREDIT.get();
        let grant = |lent: isize| {
            Some(lent + loan)
                .filter(|&sum| loan <= 0 || sum <= budget.floor || sum <= *budget.limit)
        };
        let borrow = || budget.lent.fetch_update(Relaxed, Relaxed, grant).map_err(|_| Exhausted);
        borrow().or_else(|_| {
            budget.wait_for_holds();
            borrow()
        })?;
        CREDIT.set(budget.step());
        if loan > 0 && budget.is_shared && (budget.is_over)() { Err(Exhausted) } else { Ok(()) }
    })
    .unwrap_or_else(|| {
        CREDIT.set(MAX_STEP);
        Ok(())
    })
}

fn with_current<T>(action: impl FnOnce(&Budget) -> T) -> Option<T> {
    // Pooled pages are released while a thread's locals are being destroyed.
    CURRENT.try_with(|current| current.borrow().as_deref().map(action)).ok().flatten()
}

/// Counts the work of an instruction whose cost has no bound, and lets it be interrupted.
#[inline]
pub fn work(cells: usize) -> Result<(), Exhausted> {
    let before = WORK.replace(WORK.get() + cells as u64);
    let looks = before / WORK_PER_LOOK != WORK.get() / WORK_PER_LOOK;
    if looks && with_current(|budget| (budget.is_over)()) == Some(true) {
        return Err(Exhausted);
    }
    check()
}

/// Whether enough [`work`] was done since the last tick to ask the host again.
#[inline]
pub fn tick_is_due() -> bool {
    let due = WORK.get() >= WORK_PER_TICK;
    if due {
        WORK.set(0);
    }
    due
}

/// Bytes that stay booked as long as this lives.
#[derive(Debug, Default)]
pub struct Charge(usize);

impl Charge {
    #[inline]
    pub fn new(bytes: usize) -> Charge {
        charge(bytes);
        Charge(bytes)
    }
}

impl Drop for Charge {
    #[inline]
    fn drop(&mut self) {
        release(self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overdraft_is_reported_until_it_is_repaid() {
        let budget = Budget::new(1 << 20, || false);
        let _entered = budget.enter();
        let half = Charge::new(1 << 19);
        assert_eq!(check(), Ok(()));
        assert_eq!(check_room(1 << 20), Err(Exhausted));
        let whole = Charge::new(1 << 20);
        assert_eq!(check(), Err(Exhausted));
        drop((whole, half));
        assert_eq!(check(), Ok(()));
    }

    #[test]
    fn leaving_returns_the_credit() {
        let budget = Budget::new(1 << 30, || false);
        {
            let _entered = budget.enter();
            let _held = Charge::new(1000);
            assert_eq!(check(), Ok(()));
            assert!(budget.used() >= 1000);
        }
        assert_eq!(budget.used(), 0);
    }

    #[test]
    fn long_work_stops_when_the_job_is_over() {
        let _entered = Budget::new(1 << 30, || true).enter();
        assert_eq!((0..2048).try_for_each(|_| work(1024)), Err(Exhausted));
    }
}
