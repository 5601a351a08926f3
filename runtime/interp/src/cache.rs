//! The units that all threads of a job share, and when they are made and replaced.

use crate::lower::{Lowered, lower};
use crate::{Activity, Insight, Interpreter, insight::Tally};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use xvm_bytecode::{Pc, Program};
use xvm_handlers::Reach;
use xvm_machine::Task;
use xvm_optimizer::ir::{Expect, Unit, Var, VarId};
use xvm_optimizer::{Hints, Root, optimise};

/// How many sets of types one place has units for.
const MAX_VERSIONS: usize = 4;

#[derive(Default)]
pub struct Cache {
    pub hints: Hints,
    /// Whether the program is known to use more than the first page of its disk.
    pub reaches_far: bool,
    pub tally: Tally,
    places: BTreeMap<(Pc, Root), Place>,
}

#[derive(Default)]
struct Place {
    /// Retired ones too. They are few, and reports need them.
    versions: Vec<Arc<Compiled>>,
    /// Each attempt doubles the wait for the next, which bounds the share of time spent compiling.
    attempts: u32,
}

pub struct Compiled {
    pub unit: Unit,
    pub lowered: Lowered,
    /// The variables that are cells, with their addresses.
    pub cells: Vec<(VarId, u32)>,
    /// How many more unforeseen exits it may take.
    patience: AtomicU32,
    is_retired: AtomicBool,
}

/// How many more times to step through a place before asking for a unit again.
pub struct Wait(pub u32);

impl Cache {
    /// A unit that `task` can enter where it stands.
    pub fn unit_for(
        &mut self,
        engine: &Interpreter,
        task: &Task,
        root: Root,
    ) -> Result<Arc<Compiled>, Wait> {
        let place = self.places.entry((task.pc, root)).or_default();
        for compiled in place.versions.iter().filter(|compiled| !compiled.is_retired()) {
            if compiled.accepts(task) {
                return Ok(compiled.clone());
            }
            compiled.retire_if_values_vary(task, &mut self.hints);
        }
        if place.versions.iter().filter(|compiled| !compiled.is_retired()).count() == MAX_VERSIONS {
            return Err(Wait(engine.tuning.hot_after));
        }
        let backoff = 1 << place.attempts.min(31);
        place.attempts += 1;
        let wait = Wait(engine.tuning.hot_after.saturating_mul(backoff));
        let unit = optimise(engine.program, &engine.profile, &mut self.hints, task, root);
        self.reaches_far |= task.disk.page(1).is_some();
        let reach = if self.reaches_far { Reach::Anywhere } else { Reach::FirstPage };
        let lowered = unit.as_ref().and_then(|unit| lower(unit, reach));
        let (unit, lowered) = unit.zip(lowered).ok_or(wait)?;
        // A larger unit costs more to replace, and is worth more exits.
        let patience =
            engine.tuning.patience.saturating_mul(backoff.isqrt() + lowered.first_plain / 64);
        let compiled = Arc::new(Compiled::new(unit, lowered, patience));
        self.tally.note(Activity::Compiled);
        place.versions.push(compiled.clone());
        Ok(compiled)
    }

    pub fn insight(&self, program: &Program) -> Insight {
        let places = self.places.iter().map(|(&(pc, root), place)| (pc, root, &place.versions[..]));
        Insight::new(program, &self.tally, places)
    }
}

impl Compiled {
    fn new(unit: Unit, lowered: Lowered, patience: u32) -> Compiled {
        let cells = unit.vars.iter_enumerated().filter_map(|(id, var)| match *var {
            Var::Cell(address) => Some((id, address)),
            _ => None,
        });
        Compiled {
            cells: cells.collect(),
            unit,
            lowered,
            patience: patience.into(),
            is_retired: false.into(),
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

    fn retire_if_values_vary(&self, task: &Task, hints: &mut Hints) {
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

    /// Tasks that are inside go on; none enters again.
    pub fn retire(&self) {
        self.is_retired.store(true, Relaxed);
    }

    #[inline]
    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Relaxed)
    }
}
