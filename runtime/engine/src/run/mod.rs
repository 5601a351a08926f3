//! One thread's side of the engine: steps cold code, counts what gets hot, and enters regions.

mod activation;
mod batches;
mod callouts;
mod context;
mod exits;
mod hot_counter;
#[cfg(feature = "jit")]
mod machine_code;
mod sampler;
mod threaded;

pub use batches::NestRecord;
pub use hot_counter::HotCounters;

use crate::Interpreter;
use crate::cache::Cache;
use context::ThreadContext;
use hot_counter::HotCounter;
use sampler::{GOLDEN, Sampler};
use xvm_bytecode::{Instr, Pc, Program};
use xvm_machine::{Event, Hop, Host, Ordinal, PlaceInLoop, Runner, Task, Tier, Work};
use xvm_optimizer::{Root, Target};

/// One thread's runner, which steps cold code and enters compiled regions for hot code.
pub struct TieredRunner<'e> {
    engine: &'e Interpreter,
    hot_counters: HotCounters,
    /// Made when the first region is entered. Without the address space for it, all code is stepped.
    context: Option<ThreadContext>,
    steps_left: u32,
    /// The calls that were stepped since the fuel last ran out.
    calls: u32,
    sampler: Sampler,
    last_work: Work,
    /// Where the latest region was entered, and inside how many calls.
    last_entry: (Pc, u32),
    /// Spreads the profiler's samples over a loop's instructions.
    samples: u32,
}

impl<'e> TieredRunner<'e> {
    pub fn new(engine: &'e Interpreter) -> TieredRunner<'e> {
        TieredRunner {
            engine,
            hot_counters: std::mem::take(&mut engine.totals().hot_counters),
            context: None,
            steps_left: engine.tuning.fuel,
            calls: 0,
            sampler: Sampler::default(),
            last_work: Work::default(),
            last_entry: (0, 0),
            samples: 0,
        }
    }

    /// Steps until the fuel runs out.
    #[inline(never)]
    fn step(&mut self, task: &mut Task, host: &mut dyn Host) -> Result<(), Event> {
        let (Interpreter { program, profile, .. }, is_skipping) =
            (self.engine, self.sampler.is_skipping);
        let program: &Program = program;
        while self.steps_left > 0 {
            self.steps_left -= 1;
            let pc = task.pc;
            if !is_skipping {
                profile.observe_cell(program, task);
            }
            if let Err(event) = task.step(program, host) {
                self.last_work.behind = Some(pc);
                return Err(event);
            }
            if is_skipping {
                continue;
            }
            profile.observe(program, pc, task);
            match program.code[pc as usize] {
                Instr::Jump { .. } if task.pc <= pc => {
                    self.arrive(Root::Loop, Some(pc), task, host)?
                }
                Instr::LocalCall(_) => self.arrive(Root::Routine, Some(pc), task, host)?,
                // Otherwise a nest's first iteration would be in no batch.
                _ if self.hot_counters.is_loop_with_region(task.pc) => {
                    self.arrive(Root::Loop, None, task, host)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The task has come from the instruction at `from`, or with `None` is starting a loop.
    #[inline(never)]
    fn arrive(
        &mut self,
        root: Root,
        from: Option<Pc>,
        task: &mut Task,
        host: &mut dyn Host,
    ) -> Result<(), Event> {
        let (engine, place) = (self.engine, (task.pc, root));
        self.calls += u32::from(root == Root::Routine);
        let counter = self.hot_counters.at(place, &engine.tuning);
        if let (Root::Loop, Some(from), Some(context)) = (root, from, &self.context) {
            let ((pc, depth), own_depth) = (self.last_entry, task.call_depth());
            counter.note_iteration(
                context.jumps,
                depth > own_depth || depth == own_depth && task.pc < pc && pc <= from,
            );
        }
        let chosen = match from {
            Some(_) => counter.choose(engine, root, task, host),
            // A first iteration often has other types than the rest, so it asks for no new region.
            None => counter.find(task, host),
        };
        let Some(position) = chosen else { return Ok(()) };
        if self.context.is_none() {
            self.context = ThreadContext::take(engine).ok();
        }
        match &mut self.context {
            Some(context) => {
                self.last_entry = (task.pc, task.call_depth());
                let (outcome, saved_steps) =
                    context.activate(engine, &mut counter.regions[position], task, host);
                counter.settle(saved_steps);
                self.hot_counters.note_region(place);
                self.sampler.saved_steps += saved_steps;
                outcome.inspect_err(|_| self.last_work = context.last_work)
            }
            None => {
                *counter = HotCounter::never();
                Ok(())
            }
        }
    }

    /// The scheduler has stepped the instruction that a task has waited at. A loop that waits in each
    /// iteration is entered after that, or all of it would be stepped.
    #[inline]
    fn resume(&mut self, task: &mut Task, host: &mut dyn Host) -> Result<(), Event> {
        let Interpreter { program, profile, .. } = self.engine;
        let Some(behind) = task.pc.checked_sub(1) else { return Ok(()) };
        match &program.code[behind as usize] {
            Instr::Fork(fork) if !fork.waits => Ok(()),
            Instr::Fork(_) | Instr::Join(_) | Instr::Take(_) if !self.sampler.is_skipping => {
                profile.observe(program, behind, task);
                self.arrive(Root::Resumption, Some(behind), task, host)
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn resume_batch(&mut self, task: &mut Task, host: &mut dyn Host) -> Result<(), Event> {
        if self.context.is_none() {
            self.context = ThreadContext::take(self.engine).ok();
        }
        let Some(context) = &mut self.context else {
            task.suspended = None;
            return Ok(());
        };
        context
            .resume_batch(self.engine, task, host)
            .inspect_err(|_| self.last_work = context.last_work)?;
        self.arrive(Root::Loop, Some(task.pc), task, host)
    }

    fn run_to_event(
        &mut self,
        task: &mut Task,
        host: &mut dyn Host,
    ) -> Result<std::convert::Infallible, Event> {
        if task.suspended.is_some() {
            self.resume_batch(task, host)?
        } else {
            self.resume(task, host)?
        }
        loop {
            self.step(task, host)?;
            self.steps_left = self.engine.tuning.fuel;
            self.engine.budget.earn_by_steps(self.steps_left, std::mem::take(&mut self.calls));
            self.sampler.advance(self.steps_left);
            self.release_evicted();
            // This also keeps the disk's list of what is stale short.
            self.context.iter_mut().for_each(|context| _ = context.machine.cells(&mut task.disk));
            if !host.keep_running() {
                return Err(Event::Paused);
            }
        }
    }

    fn release_evicted(&mut self) {
        let evictions = Cache::try_lock(&self.engine.cache).map(|cache| cache.evictions);
        evictions.into_iter().for_each(|it| self.hot_counters.release(it, &self.engine.tuning));
    }
}

impl Runner for TieredRunner<'_> {
    fn run(&mut self, task: &mut Task, host: &mut dyn Host) -> Event {
        self.last_work = Work::default();
        self.context.iter_mut().for_each(|context| context.paused_in = None);
        let Err(event) = self.run_to_event(task, host);
        self.context.iter_mut().for_each(|context| context.machine.detach(&mut task.disk));
        event
    }

    fn last_work(&self) -> Work {
        self.last_work
    }

    fn place_in_loop(&mut self, task: &Task) -> Option<PlaceInLoop> {
        let (compiled, in_loop) = self.context.as_mut()?.paused_in.take()?;
        let compiled = compiled.upgrade()?;
        let target = if compiled.tier() == Tier::MachineCode {
            Target::MachineCode
        } else {
            Target::Handlers
        };
        self.samples = self.samples.wrapping_add(GOLDEN);
        let (pc, calls) = compiled.region.instruction_at(
            in_loop,
            self.samples as f32 / u32::MAX as f32,
            target,
        )?;
        let is_inlined =
            |hop: &Hop| matches!(*hop, Hop::Call(site) if compiled.region.inlines(site));
        let open = task.calls_around(Ordinal::MAX).take(compiled.region.inline_depth as usize);
        Some(PlaceInLoop { pc, calls, replaced: open.take_while(is_inlined).count() })
    }
}

impl Drop for TieredRunner<'_> {
    fn drop(&mut self) {
        // A run may end before its fuel does, and short runs must also earn time for compiling.
        if !self.hot_counters.is_empty() {
            self.engine.budget.earn_by_steps(self.engine.tuning.fuel - self.steps_left, self.calls);
            self.engine.totals().hot_counters = std::mem::take(&mut self.hot_counters);
        }
        if let Some(context) = self.context.take() {
            context.give_back(self.engine);
        }
    }
}
