//! One thread's side of the engine: steps cold code, counts what gets hot, and enters units.

mod batches;
mod callouts;
mod disk;
mod exits;
#[cfg(feature = "jit")]
mod machine_code;
mod sampler;
mod spot;
mod threaded;
mod visit;

use crate::Interpreter;
use crate::cache::Cache;
use crate::insight::Tally;
use rustc_hash::FxHashMap;
use sampler::Sampler;
use spot::Spot;
use visit::Workshop;
use xvm_bytecode::{Instr, Pc, Program};
use xvm_machine::{Event, Host, Runner, Task, Work};
use xvm_optimizer::Root;

pub struct Tiers<'e> {
    engine: &'e Interpreter,
    spots: FxHashMap<(Pc, Root), Spot>,
    /// Made when the first unit is entered. Without the address space for it, all code is stepped.
    workshop: Option<Workshop>,
    steps_left: u32,
    /// Those seen since the fuel last ran out.
    calls: u32,
    sampler: Sampler,
    /// The cache's count when this thread last let go of evicted units.
    evictions: u64,
    last_work: Work,
}

impl<'e> Tiers<'e> {
    pub fn new(engine: &'e Interpreter) -> Tiers<'e> {
        Tiers {
            engine,
            spots: FxHashMap::default(),
            workshop: None,
            steps_left: engine.tuning.fuel,
            calls: 0,
            sampler: Sampler::default(),
            evictions: 0,
            last_work: Work::default(),
        }
    }

    /// Steps until the fuel runs out.
    #[inline(never)]
    fn step(&mut self, task: &mut Task, host: &mut dyn Host) -> Result<(), Event> {
        let (Interpreter { program, profile, .. }, is_resting) =
            (self.engine, self.sampler.is_resting);
        let program: &Program = program;
        while self.steps_left > 0 {
            self.steps_left -= 1;
            let pc = task.pc;
            if let Err(event) = task.step(program, host) {
                self.last_work.behind = Some(pc);
                return Err(event);
            }
            if is_resting {
                continue;
            }
            profile.observe(program, pc, task);
            match program.code[pc as usize] {
                Instr::Jump { .. } if task.pc <= pc => self.arrive(Root::Loop, task, host)?,
                Instr::LocalCall(_) => self.arrive(Root::Routine, task, host)?,
                _ => {}
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn arrive(&mut self, root: Root, task: &mut Task, host: &mut dyn Host) -> Result<(), Event> {
        let engine = self.engine;
        self.calls += u32::from(root == Root::Routine);
        let spot =
            self.spots.entry((task.pc, root)).or_insert_with(|| Spot::new(engine.tuning.hot_after));
        let Some(position) = spot.choose(engine, root, task) else {
            return Ok(());
        };
        if self.workshop.is_none() {
            self.workshop = Workshop::new(engine.tuning).ok();
        }
        match &mut self.workshop {
            Some(workshop) => {
                let (outcome, saved_steps) =
                    workshop.visit(engine, &mut spot.units[position], task, host);
                spot.settle(saved_steps);
                self.sampler.saved_steps += saved_steps;
                outcome.inspect_err(|_| self.last_work = workshop.last_work)
            }
            None => {
                *spot = Spot::new(u32::MAX);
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
            self.step(task, host)?;
            self.steps_left = self.engine.tuning.fuel;
            self.engine.budget.earn_by_steps(self.steps_left, std::mem::take(&mut self.calls));
            self.sampler.advance(self.steps_left);
            self.release_evicted();
            // This also keeps the disk's list of stale pages short.
            self.workshop
                .iter_mut()
                .for_each(|workshop| workshop.disk_side.catch_up(&mut task.disk));
            if !host.keep_running() {
                return Err(Event::Paused);
            }
        }
    }

    fn release_evicted(&mut self) {
        let evictions = Cache::try_lock(&self.engine.cache).map(|cache| cache.evictions);
        if let Some(evictions) = evictions.filter(|&evictions| evictions != self.evictions) {
            self.evictions = evictions;
            self.spots.values_mut().for_each(|spot| spot.release(self.engine.tuning.hot_after));
        }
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
