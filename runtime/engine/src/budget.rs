//! The time that a job may spend compiling, which it earns by running.
//!
//! It is counted in the *steps* of a [`xvm_optimizer::Meter`], so no clock is read.

use crate::Tuning;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use xvm_bytecode::Pc;
use xvm_optimizer::Root;

/// The most that one region may take. Nothing interrupts that, so it is also how late `--timeout` and
/// Ctrl-C can be.
pub const MAX_REGION_WORK: u64 = 50_000_000;
/// The stepper earns one step for this many.
const STEPPER_SHARE: u64 = 5;
/// A stepped call and its return take this many more than simple instructions do.
const STEPS_PER_CALL: u64 = 10;
/// A jump or call of optimised code stands for at least this many steps. It has saved most of their
/// time, so it earns them all.
pub const STEPS_PER_JUMP: u64 = 3;

pub struct CompileBudget {
    /// For threaded code, until the job's [`Account`] takes it.
    earned: AtomicU64,
    /// For machine code that its region has not run long enough to pay for. It is never refilled.
    #[cfg(feature = "jit")]
    advance: AtomicU64,
}

impl CompileBudget {
    pub fn new(tuning: &Tuning) -> CompileBudget {
        CompileBudget {
            earned: tuning.allowance.into(),
            #[cfg(feature = "jit")]
            advance: crate::jit::advance(tuning).into(),
        }
    }

    pub fn earn_by_steps(&self, steps: u32, calls: u32) {
        let steps = u64::from(steps) + u64::from(calls) * STEPS_PER_CALL;
        self.earned.fetch_add(steps.div_ceil(STEPPER_SHARE), Relaxed);
    }

    pub fn earn_by_jumps(&self, jumps: u32) {
        self.earned.fetch_add(u64::from(jumps) * STEPS_PER_JUMP, Relaxed);
    }

    /// Takes all of `work` or nothing, and says which.
    #[cfg(feature = "jit")]
    pub fn take_advance(&self, work: u64) -> bool {
        self.advance.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(work)).is_ok()
    }
}

/// What has been earned and not spent.
///
/// Many cheap attempts would use it up as it comes, and a costly region would never be made. So one
/// place at a time, the *saver*, has half of it put by.
#[derive(Default)]
pub struct Account {
    credit: u64,
    savings: u64,
    /// With its price.
    saver: Option<((Pc, Root), u64)>,
}

impl Account {
    /// What a place may spend, if that comes to its price.
    pub fn offer(&mut self, budget: &CompileBudget, place: (Pc, Root), price: u64) -> Option<u64> {
        let earned = budget.earned.swap(0, Relaxed);
        // A saver that lets twice its price lie is hot no longer.
        let lacking = self.saver.map_or(0, |(_, price)| (2 * price).saturating_sub(self.savings));
        let saved = lacking.min(earned / 2);
        (self.savings, self.credit) = (self.savings + saved, self.credit + earned - saved);
        if self.is_saver(place) || saved == lacking && self.credit < price {
            self.saver = Some((place, price));
        }
        let savings = if self.is_saver(place) { self.savings } else { 0 };
        Some(self.credit + savings).filter(|&offer| offer >= price)
    }

    /// `work` is within the place's offer. `next_price` is there if it must try again.
    pub fn spend(&mut self, place: (Pc, Root), work: u64, next_price: Option<u64>) {
        let from_credit = work.min(self.credit);
        self.credit -= from_credit;
        self.savings -= work - from_credit;
        if self.is_saver(place) || self.saver.is_none() {
            self.saver = next_price.map(|price| (place, price));
        }
    }

    fn is_saver(&self, place: (Pc, Root)) -> bool {
        self.saver.is_some_and(|saver| saver.0 == place)
    }
}
