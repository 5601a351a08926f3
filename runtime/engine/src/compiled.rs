//! A unit that is ready to run, until it is retired.

use crate::lower::{Lowered, lower};
use crate::memory::Kept;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use xvm_interp::Reach;
use xvm_machine::{Task, Tier};
use xvm_optimizer::ir::{Expect, Unit, Var, VarId};
use xvm_optimizer::{Draft, Hints, Meter, Target, optimise};

/// The steps of entering and leaving a unit that has no variables.
const VISIT_STEPS: usize = 6;

pub struct Compiled {
    pub unit: Unit,
    pub code: Code,
    pub reach: Reach,
    /// The variables that are cells, with their addresses.
    pub cells: Vec<(VarId, u32)>,
    /// Of threaded code that may yet be replaced by machine code.
    #[cfg(feature = "jit")]
    pub prospect: Option<crate::jit::Prospect>,
    /// The steps that a visit saves if it ends at the first branch. Mostly that is a loss.
    pub least_saving: i64,
    kept: Kept,
    /// How many more unforeseen exits it may take.
    patience: AtomicU32,
    is_retired: AtomicBool,
}

/// When threaded code tries again the batches that it has given up, since loops may grow.
pub struct Retrial {
    /// The iterations that those loops have made without.
    pub waited: AtomicU64,
    pub backoff: u32,
}

#[allow(clippy::large_enum_variant, reason = "a box would cost a load each time a unit is entered")]
pub enum Code {
    Threaded(Lowered, Retrial),
    #[cfg(feature = "jit")]
    Machine(xvm_jit::Code),
}

/// All that a unit is made from.
#[derive(Clone)]
pub struct Recipe {
    pub draft: Draft,
    pub reach: Reach,
    /// [`crate::Tuning::patience`].
    pub patience: u32,
    /// Doubles with each unit that its place has had.
    pub backoff: u32,
}

impl Recipe {
    pub fn threaded(self, hints: &Hints, meter: &Meter) -> Option<Compiled> {
        let unit = optimise(self.draft, hints, Target::Handlers, meter)?;
        let lowered = lower(&unit, self.reach, meter)?;
        // A larger unit costs more to replace, and is worth more exits.
        let worth = self.backoff.isqrt() + lowered.first_plain / 64;
        let patience = self.patience.saturating_mul(worth);
        let retrial = Retrial { waited: 0.into(), backoff: self.backoff };
        Some(Compiled::new(unit, Code::Threaded(lowered, retrial), self.reach, patience))
    }
}

impl Compiled {
    pub fn new(unit: Unit, code: Code, reach: Reach, patience: u32) -> Compiled {
        let cells = unit.vars.iter_enumerated().filter_map(|(id, var)| match *var {
            Var::Cell(address) => Some((id, address)),
            _ => None,
        });
        let cells: Vec<(VarId, u32)> = cells.collect();
        let visit = VISIT_STEPS + unit.expects.len() + cells.len() + unit.functions.len() / 4;
        let code_bytes = match &code {
            Code::Threaded(lowered, _) => lowered.bytes(),
            #[cfg(feature = "jit")]
            Code::Machine(code) => code.kept_bytes(),
        };
        Compiled {
            cells,
            least_saving: unit.straight_run as i64 - visit as i64,
            kept: Kept::new(size_of::<Compiled>() + unit.bytes() + code_bytes),
            unit,
            code,
            reach,
            #[cfg(feature = "jit")]
            prospect: None,
            patience: patience.into(),
            is_retired: false.into(),
        }
    }

    pub fn bytes(&self) -> usize {
        #[cfg(feature = "jit")]
        if let Some(prospect) = &self.prospect {
            return self.kept.bytes() + prospect.kept.bytes();
        }
        self.kept.bytes()
    }

    pub fn tier(&self) -> Tier {
        match self.code {
            Code::Threaded(..) => Tier::Interpreter,
            #[cfg(feature = "jit")]
            Code::Machine(_) => Tier::MachineCode,
        }
    }

    #[inline]
    pub fn accepts(&self, task: &Task) -> bool {
        self.unit.expects.iter().all(|&(var, expect)| {
            match (self.unit.vars[var].read(task), expect) {
                (Some(value), Expect::Tag(tag)) => value.tag == tag,
                (Some(value), Expect::Value(expected)) => value == expected,
                (None, _) => false,
            }
        })
    }

    pub fn retire_if_values_vary(&self, task: &Task, hints: &mut Hints) {
        for &(var, expect) in &self.unit.expects {
            let var = self.unit.vars[var];
            match (var, var.read(task), expect) {
                (Var::Cell(address), None, _) => hints.shared_cells.insert(address),
                (_, Some(value), Expect::Value(expected)) if value != expected => {
                    hints.varying.insert((task.pc, var))
                }
                _ => continue,
            };
            self.retire();
        }
    }

    pub fn note_surprise(&self) {
        if self.patience.fetch_sub(1, Relaxed) <= 1 {
            self.retire();
        }
    }

    /// Tasks that are inside leave at a safe point, and none enters again.
    pub fn retire(&self) {
        self.is_retired.store(true, Relaxed);
    }

    #[inline]
    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Relaxed)
    }
}
