//! One thread's side of the engine: steps cold code, counts what gets hot, and enters units.

mod batches;
mod callouts;
mod disk;
mod exits;
#[cfg(feature = "jit")]
mod machine_code;
mod threaded;
mod visit;

use crate::Interpreter;
use crate::cache::Wait;
use crate::compiled::Compiled;
use crate::insight::Tally;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use visit::Workshop;
use xvm_bytecode::{Instr, Pc};
use xvm_machine::{Event, Host, Runner, Task, Work};
use xvm_optimizer::Root;

pub struct Tiers<'e> {
    engine: &'e Interpreter<'e>,
    spots: FxHashMap<(Pc, Root), Spot>,
    /// Made when the first unit is entered. Without the address space for it, all code is stepped.
    workshop: Option<Workshop>,
    steps_left: u32,
    last_work: Work,
}

/// The start of a loop or routine.
struct Spot {
    /// How many more times it is stepped through.
    wait: u32,
    units: Vec<Held>,
}

/// A unit, and what this thread has learnt of it.
struct Held {
    compiled: Arc<Compiled>,
    /// For each batch site, how much batching has gained or lost.
    scores: Vec<i64>,
}

impl<'e> Tiers<'e> {
    pub fn new(engine: &'e Interpreter<'e>) -> Tiers<'e> {
        Tiers {
            engine,
            spots: FxHashMap::default(),
            workshop: None,
            steps_left: engine.tuning.fuel,
            last_work: Work::default(),
        }
    }

    #[inline(always)]
    fn step(&mut self, task: &mut Task, host: &mut dyn Host) -> Result<(), Event> {
        let (program, pc) = (self.engine.program, task.pc);
        task.step(program, host).inspect_err(|_| self.last_work.behind = Some(pc))?;
        self.engine.profile.observe(program, pc, task);
        match program.code[pc as usize] {
            Instr::Jump { .. } if task.pc <= pc => self.arrive(Root::Loop, task, host),
            Instr::LocalCall(_) => self.arrive(Root::Routine, task, host),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn arrive(&mut self, root: Root, task: &mut Task, host: &mut dyn Host) -> Result<(), Event> {
        let engine = self.engine;
        let spot = self
            .spots
            .entry((task.pc, root))
            .or_insert_with(|| Spot { wait: engine.tuning.hot_after, units: Vec::new() });
        let known = spot
            .units
            .iter()
            .position(|held| !held.compiled.is_retired() && held.compiled.accepts(task));
        let Some(position) = known.or_else(|| spot.fetch(engine, root, task)) else {
            return Ok(());
        };
        if self.workshop.is_none() {
            self.workshop = Workshop::new(engine.tuning).ok();
        }
        match &mut self.workshop {
            Some(workshop) => {
                let outcome = workshop.visit(engine, &mut spot.units[position], task, host);
                outcome.inspect_err(|_| self.last_work = workshop.last_work)
            }
            None => {
                *spot = Spot { wait: u32::MAX, units: Vec::new() };
                Ok(())
            }
        }
    }

    fn run_to_event(
        &mut self,
        task: &mut Task,
        host: &mut dyn Host,
    ) -> Result<std::convert::Infallible, Event> {
        loop {
            while self.steps_left > 0 {
                self.steps_left -= 1;
                self.step(task, host)?;
            }
            self.steps_left = self.engine.tuning.fuel;
            // This also keeps the disk's list of stale pages short.
            self.workshop
                .iter_mut()
                .for_each(|workshop| workshop.disk_side.catch_up(&mut task.disk));
            if !host.keep_running() {
                return Err(Event::Paused);
            }
        }
    }
}

impl Spot {
    /// Asks for a unit once the wait is over, and returns its position.
    #[inline]
    fn fetch(&mut self, engine: &Interpreter, root: Root, task: &Task) -> Option<usize> {
        if self.wait > 0 {
            self.wait -= 1;
            return None;
        }
        self.units.retain(|held| !held.compiled.is_retired());
        let compiled = engine
            .cache()
            .unit_for(engine, task, root)
            .map_err(|Wait(wait)| self.wait = wait)
            .ok()?;
        self.units.push(Held { scores: vec![0; compiled.unit.batches.len()], compiled });
        Some(self.units.len() - 1)
    }
}

impl Runner for Tiers<'_> {
    fn run(&mut self, task: &mut Task, host: &mut dyn Host) -> Event {
        self.last_work = Work::default();
        let Err(event) = self.run_to_event(task, host);
        self.workshop.iter_mut().for_each(|workshop| workshop.disk_side.release(&mut task.disk));
        event
    }

    fn last_work(&self) -> Work {
        self.last_work
    }
}

impl Drop for Tiers<'_> {
    fn drop(&mut self) {
        let tally: Option<&Tally> = self.workshop.as_ref().map(|workshop| &workshop.tally);
        tally.into_iter().for_each(|tally| self.engine.cache().tally.add(tally));
    }
}
