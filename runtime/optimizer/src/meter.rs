//! Counts what compiling one region takes, and stops it at a limit.

use std::cell::Cell;

/// The work and memory that compiling one region has taken, and their limits.
/// Work is in *steps*: the time that the stepper takes over one simple instruction. Memory is that
/// of the region and of the tables that can outgrow it. Both are counted, so they are the same in
/// every run.
///
/// Each method gives `None` once any limit has been met.
pub struct Meter {
    max_work: u64,
    max_bytes: usize,
    work: Cell<u64>,
    bytes: Cell<usize>,
    shortage: Cell<Option<Shortage>>,
}

/// The limit that a meter has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    /// The region takes at least this much.
    Work(u64),
    Memory,
}

/// How much new memory is filled in one step.
const BYTES_PER_STEP: usize = 4;

impl Meter {
    pub fn new(max_work: u64, max_bytes: usize) -> Meter {
        Meter { max_work, max_bytes, work: 0.into(), bytes: 0.into(), shortage: None.into() }
    }

    /// Checks that this much more would be allowed, so as not to start what cannot be finished.
    pub fn foresee(&self, steps: usize) -> Option<()> {
        let total = self.work().saturating_add(steps as u64);
        self.require(total <= self.max_work, Shortage::Work(total))
    }

    pub fn spend(&self, steps: usize) -> Option<()> {
        self.foresee(steps).map(|()| self.work.set(self.work() + steps as u64))
    }

    pub fn allocate(&self, bytes: usize) -> Option<()> {
        self.bytes.set(self.bytes().saturating_add(bytes));
        self.require(self.bytes() <= self.max_bytes, Shortage::Memory)?;
        self.spend(bytes / BYTES_PER_STEP)
    }

    pub fn check(&self) -> Option<()> {
        self.shortage().is_none().then_some(())
    }

    fn require(&self, is_enough: bool, shortage: Shortage) -> Option<()> {
        self.check()?;
        self.shortage.set((!is_enough).then_some(shortage));
        self.check()
    }

    pub fn work(&self) -> u64 {
        self.work.get()
    }

    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    pub fn shortage(&self) -> Option<Shortage> {
        self.shortage.get()
    }
}
