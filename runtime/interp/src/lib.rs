//! The `interp` engine. It generates no machine code.
//!
//! A task starts in the plain stepper, which records a profile. A loop or routine that gets hot is
//! optimised into a *unit*, lowered to threaded register code, and entered from the stepper; the
//! unit gives the task back, in exact source-level state, wherever it cannot go on.

mod cache;
mod insight;
mod lower;
mod run;

pub use insight::{Activity, Insight, LoopFate};
pub use xvm_batch::{SimdLevel, simd_levels};

use cache::Cache;
use std::sync::{Mutex, MutexGuard, PoisonError};
use xvm_bytecode::Program;
use xvm_machine::{Engine, Runner};
use xvm_optimizer::Profile;

pub struct Interpreter<'p> {
    program: &'p Program,
    tuning: Tuning,
    profile: Profile,
    cache: Mutex<Cache>,
}

/// The address space that each thread reserves once it runs hot code. Nearly all stays untouched.
pub const RESERVED_BYTES: usize = xvm_handlers::Machine::BYTES;

/// Changes how fast a program runs, and never what it does.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// How often a loop or routine is stepped before it is optimised.
    pub hot_after: u32,
    /// How many exits on unforeseen paths a unit's first version may take before it is replaced.
    pub patience: u32,
    /// How many iterations' time a loop's batches may lose before it goes without them.
    pub batch_patience: u32,
    /// How many jumps and calls run between two questions to the scheduler.
    pub fuel: u32,
    pub simd: SimdLevel,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            hot_after: 400,
            patience: 16,
            batch_patience: 30_000,
            fuel: 20_000,
            simd: SimdLevel::new(),
        }
    }
}

impl<'p> Interpreter<'p> {
    pub fn new(program: &'p Program, tuning: Tuning) -> Interpreter<'p> {
        Interpreter { program, tuning, profile: Profile::new(program), cache: Mutex::default() }
    }

    /// What has been done with the hot code so far, by runners that have been dropped.
    pub fn insight(&self) -> Insight {
        self.cache().insight(self.program)
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Engine for Interpreter<'_> {
    fn runner(&self) -> Box<dyn Runner + '_> {
        Box::new(run::Tiers::new(self))
    }
}
