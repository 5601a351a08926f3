//! A region that is ready to run, until it is invalidated.

use crate::lower::{Lowered, lower};
use crate::memory::Kept;
use crate::run::NestRecord;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use xvm_machine::{Host, Task, Tier, lock};
use xvm_optimizer::ir::{Expect, RegionIr, Type, Var, VarId};
use xvm_optimizer::{Draft, Hints, Meter, Target, optimise};

/// The steps of entering and leaving a region that has no variables.
const ACTIVATION_STEPS: usize = 6;

/// A hot loop or routine with all that it calls, optimised and ready to run.
pub struct CompiledRegion {
    pub region: RegionIr,
    pub code: RegionCode,
    /// The variables that are cells, with their addresses.
    pub cells: Vec<(VarId, u32)>,
    /// Present for threaded code that may yet be replaced by machine code.
    #[cfg(feature = "jit")]
    pub tier_up: Option<TierUpState>,
    /// The steps that an activation saves if it ends at the first branch. Mostly that is a loss.
    pub least_saving: i64,
    /// How much it may lose before it is replaced, as a multiple of what the smallest region may.
    pub worth: u32,
    /// One for each of the region's batch sites.
    pub batches: Vec<SharedRecord>,
    kept: Kept,
    has_deoptimised: AtomicBool,
    /// How many more unforeseen exits it may take.
    exit_budget: AtomicU32,
    is_invalidated: AtomicBool,
}

/// What all threads have learnt of a loop's batches.
#[derive(Default)]
pub struct SharedRecord {
    /// How many random values each iteration is expected to draw.
    pub draws: AtomicU64,
    nest: Mutex<NestRecord>,
}

/// What a threaded region keeps, so that it can be compiled to machine code once it has run enough.
#[cfg(feature = "jit")]
pub struct TierUpState {
    pub place: (xvm_bytecode::Pc, xvm_optimizer::Root),
    pub input: CompileInput,
    pub kept: Kept,
    /// The steps that compiling is expected to take.
    pub price: u64,
    /// The jumps and calls after which it is compiled.
    pub threshold: u64,
    pub jumps: AtomicU64,
    pub is_requested: AtomicBool,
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
/// A region's code, for the interpreter or for the processor.
pub enum RegionCode {
    Threaded(Lowered, Retrial),
    #[cfg(feature = "jit")]
    Machine(xvm_jit::MachineCode),
}

/// All that a region is made from.
#[derive(Clone)]
pub struct CompileInput {
    pub draft: Draft,
    /// [`crate::Tuning::exit_budget`].
    pub exit_budget: u32,
    /// Doubles with each region that its entry point has had.
    pub backoff: u32,
}

impl CompileInput {
    pub fn threaded(self, hints: &Hints, meter: &Meter) -> Option<CompiledRegion> {
        let region = optimise(self.draft, hints, Target::Handlers, meter)?;
        let lowered = lower(&region, meter)?;
        // A larger region costs more to replace, and is worth more exits.
        let worth = self.backoff.isqrt() + lowered.first_plain / 64;
        let retrials = region.obstacles.iter().filter_map(|(pc, _)| hints.retrials.get(pc)).max();
        let retrial =
            Retrial { waited: 0.into(), backoff: 2 << retrials.map_or(0, |&it| it.min(30)) };
        Some(CompiledRegion::new(
            region,
            RegionCode::Threaded(lowered, retrial),
            worth,
            self.exit_budget,
        ))
    }
}

impl CompiledRegion {
    pub fn new(region: RegionIr, code: RegionCode, worth: u32, exit_budget: u32) -> CompiledRegion {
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
            batches: region.batches.iter().map(|_| SharedRecord::default()).collect(),
            has_deoptimised: false.into(),
            least_saving: region.straight_run as i64 - activation as i64,
            kept: Kept::new(size_of::<CompiledRegion>() + region.bytes() + code_bytes),
            region,
            code,
            #[cfg(feature = "jit")]
            tier_up: None,
            worth,
            exit_budget: exit_budget.saturating_mul(worth).into(),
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
    pub fn accepts(&self, task: &Task, host: &dyn Host) -> bool {
        self.region.heeded.is_none_or(|heeded| heeded == host.heeded())
            && self.region.expects.iter().all(|&(var, expect)| {
                match (self.region.vars[var].read(task), expect) {
                    (Some(value), Expect::Type(ty)) => ty.takes(value.tag),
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

    /// Has the next region take ints and doubles alike, where that is all that keeps `task` out.
    pub fn invalidate_if_numbers_vary(&self, task: &Task, hints: &mut Hints) {
        let mut varying = Vec::new();
        for &(var, expect) in &self.region.expects {
            let var = self.region.vars[var];
            match (var.read(task), expect) {
                (Some(value), Expect::Type(ty)) if !ty.takes(value.tag) => {
                    match ty.join(Type::Of(value.tag)) {
                        Some(_) => varying.push((task.pc, var)),
                        None => return,
                    }
                }
                _ => {}
            }
        }
        hints.numbers.extend(varying);
        self.invalidate();
    }

    pub fn nest_record(&self, site: usize) -> MutexGuard<'_, NestRecord> {
        lock(&self.batches[site].nest)
    }

    pub fn has_deoptimised(&self) -> bool {
        self.has_deoptimised.load(Relaxed)
    }

    pub fn note_deoptimisation(&self) {
        self.has_deoptimised.store(true, Relaxed);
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
