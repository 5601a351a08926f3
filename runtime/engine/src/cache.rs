//! The units that all threads of a job share, and when they are made and replaced.

use crate::compiled::{Compiled, Recipe};
use crate::{Activity, Insight, Interpreter, insight::Tally};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use xvm_bytecode::{Pc, Program};
use xvm_interp::Reach;
use xvm_machine::Task;
use xvm_optimizer::{Hints, Root, draft};

/// How many sets of types one place has units for.
const MAX_VERSIONS: usize = 4;

#[derive(Default)]
pub struct Cache {
    pub hints: Hints,
    /// Whether the program is known to use more than the first page of its disk.
    pub reaches_far: bool,
    /// Set once the system has refused what machine code needs.
    #[cfg(feature = "jit")]
    pub lacks_jit: bool,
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

/// How many more times to step through a place before asking for a unit again.
#[derive(Clone, Copy)]
pub struct Wait(pub u32);

impl Cache {
    pub fn lock(cache: &Mutex<Cache>) -> MutexGuard<'_, Cache> {
        cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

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
        let draft =
            draft(engine.program, &engine.profile, &mut self.hints, task, root).ok_or(wait)?;
        self.reaches_far |= task.disk.page(1).is_some();
        let reach = if self.reaches_far { Reach::Anywhere } else { Reach::FirstPage };
        let recipe = Recipe { draft, reach, patience: engine.tuning.patience, backoff };
        #[cfg(feature = "jit")]
        let compiled = self.first_tier(recipe, (task.pc, root), &engine.tuning);
        #[cfg(not(feature = "jit"))]
        let compiled = recipe.threaded(&self.hints);
        Ok(self.add((task.pc, root), compiled.ok_or(wait)?))
    }

    pub fn add(&mut self, place: (Pc, Root), compiled: Compiled) -> Arc<Compiled> {
        let compiled = Arc::new(compiled);
        self.tally.note(Activity::Compiled);
        self.places.entry(place).or_default().versions.push(compiled.clone());
        compiled
    }

    pub fn insight(&self, program: &Program) -> Insight {
        let places = self.places.iter().map(|(&(pc, root), place)| (pc, root, &place.versions[..]));
        Insight::new(program, &self.tally, places)
    }
}
