//! A region that is ready to run, until it is invalidated.

use crate::lower::{Lowered, lower};
use crate::memory::Kept;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use xvm_machine::{Task, Tier};
use xvm_memory::Reach;
use xvm_optimizer::ir::{Expect, RegionIr, Var, VarId};
use xvm_optimizer::{Draft, Hints, Meter, Target, optimise};

/// The steps of entering and leaving a region that has no variables.
const ACTIVATION_STEPS: usize = 6;

pub struct CompiledRegion {
    pub region: RegionIr,
    pub code: RegionCode,
    pub reach: Reach,
    /// The variables that are cells, with their addresses.
    pub cells: Vec<(VarId, u32)>,
    /// Of threaded code that may yet be replaced by machine code.
    #[cfg(feature = "jit")]
    pub tier_up: Option<crate::jit::TierUpState>,
    /// The steps that an activation saves if it ends at the first branch. Mostly that is a loss.
    pub least_saving: i64,
    kept: Kept,
    /// How many more unforeseen exits it may take.
    exit_budget: AtomicU32,
    is_invalidated: AtomicBool,
}

/// When threaded code tries again the batches that it has given up, since loops may grow.
pub struct Retrial {
    /// The iterations that those loops have made without.
    pub waited: AtomicU64,
    pub backoff: u32,
}

#[allow(
    clippy::large_enum_variant,
    reason = "a box would cost a load each time a region is entered"
)]
pub enum RegionCode {
    Threaded(Lowered, Retrial),
    #[cfg(feature = "jit")]
    Machine(xvm_jit::MachineCode),
}

/// All that a region is made from.
#[derive(Clone)]
pub struct CompileInput {
    pub draft: Draft,
    pub reach: Reach,
    /// [`crate::Tuning::exit_budget`].
    pub exit_budget: u32,
    /// Doubles with each region that its place has had.
    pub backoff: u32,
}

impl CompileInput {
    pub fn threaded(self, hints: &Hints, meter: &Meter) -> Option<CompiledRegion> {
        let region = optimise(self.draft, hints, Target::Handlers, meter)?;
        let lowered = lower(&region, self.reach, meter)?;
        // A larger region costs more to replace, and is worth more exits.
        let worth = self.backoff.isqrt() + lowered.first_plain / 64;
        let exit_budget = self.exit_budget.saturating_mul(worth);
        let retrial = Retrial { waited: 0.into(), backoff: self.backoff };
        Some(CompiledRegion::new(
            region,
            RegionCode::Threaded(lowered, retrial),
            self.reach,
            exit_budget,
        ))
    }
}

impl CompiledRegion {
    pub fn new(
        region: RegionIr,
        code: RegionCode,
        reach: Reach,
        exit_budget: u32,
    ) -> CompiledRegion {
        let cells = region.vars.iter_enumerated().filter_map(|(id, var)| match *var {
            Var::Cell(address) => Some((id, address)),
            _ => None,
        });
        let cells: Vec<(VarId, u32)> = cells.collect();
        let activation =
            ACTIVATION_STEPS + region.expects.len() + cells.len() + region.functions.len() / 4;
        let code_bytes = match &code {
            RegionCode::Threaded(lowered, _) => lowered.bytes(),
            #[cfg(feature = "jit")]
            RegionCode::Machine(code) => code.kept_bytes(),
        };
        CompiledRegion {
            cells,
            least_saving: region.straight_run as i64 - activation as i64,
            kept: Kept::new(size_of::<CompiledRegion>() + region.bytes() + code_bytes),
            region,
            code,
            reach,
            #[cfg(feature = "jit")]
            tier_up: None,
            exit_budget: exit_budget.into(),
            is_invalidated: false.into(),
        }
    }

    pub fn bytes(&self) -> usize {
        #[cfg(feature = "jit")]
        if let Some(tier_up) = &self.tier_up {
            return self.kept.bytes() + tier_up.kept.bytes();
        }
        self.kept.bytes()
    }

    pub fn tier(&self) -> Tier {
        match self.code {
            RegionCode::Threaded(..) => Tier::Interpreter,
            #[cfg(feature = "jit")]
            RegionCode::Machine(_) => Tier::MachineCode,
        }
    }

    #[inline]
    pub fn accepts(&self, task: &Task) -> bool {
        self.region.expects.iter().all(|&(var, expect)| {
            match (self.region.vars[var].read(task), expect) {
                (Some(value), Expect::Tag(tag)) => value.tag == tag,
                (Some(value), Expect::Value(expected)) => value == expected,
                (None, _) => false,
            }
        })
    }

    pub fn invalidate_if_values_vary(&self, task: &Task, hints: &mut Hints) {
        for &(var, expect) in &self.region.expects {
            let var = self.region.vars[var];
            match (var, var.read(task), expect) {
                (Var::Cell(address), None, _) => hints.shared_cells.insert(address),
                (_, Some(value), Expect::Value(expected)) if value != expected => {
                    hints.varying.insert((task.pc, var))
                }
                _ => continue,
            };
            self.invalidate();
        }
    }

    pub fn note_deoptimisation(&self) {
        if self.exit_budget.fetch_sub(1, Relaxed) <= 1 {
            self.invalidate();
        }
    }

    /// Tasks that are inside leave at a safe point, and none enters again.
    pub fn invalidate(&self) {
        self.is_invalidated.store(true, Relaxed);
    }

    #[inline]
    pub fn is_invalidated(&self) -> bool {
        self.is_invalidated.load(Relaxed)
    }
}
