//! Entering a compiled region, and what threaded code and machine code both need while it runs.

use super::batches::BatchRecord;
use super::context::ThreadContext;
use super::hot_counter::KnownRegion;
use crate::budget::STEPS_PER_JUMP;
use crate::compiled::{CompiledRegion, RegionCode};
use crate::{Activity, Interpreter};
use std::sync::Arc;
use xvm_bytecode::{Instr, Pc, Value};
use xvm_machine::{Event, Generator, Host, MAX_CALL_DEPTH, Task, Work};
use xvm_memory::{PAGE_CELLS, RESERVED};
use xvm_optimizer::ir::*;

/// One run of a task in a compiled region, from entering it to the exit.
pub struct Activation<'v> {
    pub engine: &'v Interpreter,
    pub context: &'v mut ThreadContext,
    pub compiled: &'v Arc<CompiledRegion>,
    pub records: &'v mut [BatchRecord],
    pub task: &'v mut Task,
    pub host: &'v mut dyn Host,
    /// The scheduler wants the thread, so the next safe point is the last.
    pub is_pausing: bool,
    /// So it is if a loop should be entered anew.
    pub wants_to_leave: bool,
    /// The jumps, calls and batched iterations so far. Those since the last refuelling are added at the exit.
    pub jumps: i64,
    /// What its exit has cost beyond the usual, in steps.
    pub lost_steps: i64,
}

impl ThreadContext {
    /// Runs `task` in a region that accepts it, for as long as that goes. Also gives the steps
    /// that this has saved, at the least.
    pub fn activate(
        &mut self,
        engine: &Interpreter,
        known: &mut KnownRegion,
        task: &mut Task,
        host: &mut dyn Host,
    ) -> (Result<(), Event>, i64) {
        let KnownRegion { compiled, records } = known;
        self.counts.note(Activity::Entered);
        self.last_work = Work { tier: compiled.tier(), behind: None };
        let mut activation = Activation::new(engine, self, compiled, records, task, host);
        let Some(calls) = activation.enter() else { return (Ok(()), compiled.least_saving.min(0)) };
        let outcome = match &compiled.code {
            RegionCode::Threaded(lowered, _) => activation.run_threaded(lowered, calls),
            #[cfg(feature = "jit")]
            RegionCode::Machine(code) => activation.run_machine_code(code, calls),
        };
        let Activation { jumps, lost_steps, .. } = activation;
        self.jumps = self.jumps.saturating_add(jumps);
        (outcome, jumps * STEPS_PER_JUMP as i64 + compiled.least_saving - lost_steps)
    }
}

impl<'v> Activation<'v> {
    #[inline]
    pub fn new(
        engine: &'v Interpreter,
        context: &'v mut ThreadContext,
        compiled: &'v Arc<CompiledRegion>,
        records: &'v mut [BatchRecord],
        task: &'v mut Task,
        host: &'v mut dyn Host,
    ) -> Self {
        context.cells.resize(context.cells.len().max(compiled.region.vars.len()), Value::EMPTY);
        Activation {
            engine,
            context,
            compiled,
            records,
            task,
            host,
            is_pausing: false,
            wants_to_leave: false,
            jumps: 0,
            lost_steps: 0,
        }
    }

    /// Gathers the region's arguments and cells, and says how deep its calls may go.
    #[inline]
    fn enter(&mut self) -> Option<usize> {
        let region = &self.compiled.region;
        // Near the depth limit the stepper takes over, and counts exactly.
        let calls = (MAX_CALL_DEPTH - self.task.call_depth()) / (region.inline_depth + 1);
        let calls = calls.checked_sub(4)?;
        self.context.scratch.clear();
        for &(var, expect) in &region.expects {
            if let Expect::Type(ty) = expect {
                ty.push_words(region.vars[var].read(self.task)?, &mut self.context.scratch);
            }
        }
        self.borrow_cells().then_some(calls as usize)
    }

    /// Takes note that the fuel has run out in a loop, or outside any, and says whether to go on.
    pub fn tick(&mut self, in_loop: Option<Pc>) -> bool {
        in_loop.into_iter().for_each(|pc| self.note_scalar_work(pc));
        self.ask_host(in_loop)
    }

    /// As [`Activation::tick`], after as much work of any kind.
    pub fn ask_host(&mut self, in_loop: Option<Pc>) -> bool {
        let is_due = self.engine.tuning.pause_after.is_some_and(|after| self.jumps as u64 >= after);
        if !self.is_pausing && (!self.host.keep_running() || is_due) {
            self.is_pausing = true;
            self.context.paused_in = in_loop.map(|pc| (Arc::downgrade(self.compiled), pc));
        }
        self.jumps += i64::from(self.engine.tuning.fuel);
        self.engine.budget.earn_by_jumps(self.engine.tuning.fuel);
        #[cfg(feature = "jit")]
        crate::jit::note_work(self.engine, self.compiled, self.engine.tuning.fuel.into());
        self.may_stay()
    }

    pub fn seed(&mut self, value: u64) {
        self.task.generator = Generator::reseeded(value as i64, self.host.job_seed());
    }

    pub fn may_stay(&self) -> bool {
        !self.is_pausing && !self.wants_to_leave && !self.compiled.is_invalidated()
    }

    /// Takes the region's cells off the disk, unless one is reserved or that would pass the memory limit.
    #[inline]
    pub fn borrow_cells(&mut self) -> bool {
        if self.compiled.cells.is_empty() {
            return true;
        }
        let mut cells = self.context.machine.cells(&mut self.task.disk);
        let is_free = |&(_, address): &(VarId, u32)| {
            cells
                .page_for(address)
                .is_some_and(|page| page.tags[address as usize % PAGE_CELLS] != RESERVED)
        };
        if !self.compiled.cells.iter().all(is_free) {
            return false;
        }
        for &(var, address) in &self.compiled.cells {
            let (page, at) = (
                cells.page_mut(page_of(address)).expect("it is mapped"),
                address as usize % PAGE_CELLS,
            );
            self.context.cells[var] = page.value(at);
            page.tags[at] = RESERVED;
        }
        true
    }

    #[inline]
    pub fn return_cells(&mut self) {
        for &(var, address) in &self.compiled.cells {
            let mut cells = self.context.machine.cells(&mut self.task.disk);
            let page = cells.page_mut(page_of(address)).expect("it is the task's own");
            let (Value { tag, bits }, at) =
                (self.context.cells[var], address as usize % PAGE_CELLS);
            (page.tags[at], page.bits[at]) = (tag as u8, bits);
        }
    }

    /// Learns from a load or store that has failed, and says whether it can now be made. It was made
    /// from the instruction at `pc`, has this position among the code's sites, and stores `bits`.
    pub fn prepare_access(&mut self, position: usize, pc: Pc, address: u32, bits: u64) -> bool {
        if self.compiled.cells.iter().any(|cell| cell.1 == address) {
            self.alias_cell(pc, address);
            return false;
        }
        let mut cells = self.context.machine.cells(&mut self.task.disk);
        let is_possible =
            cells.prepare(position, address, bits, self.context.jumps.saturating_add(self.jumps));
        let budget = u64::from(self.engine.tuning.miss_budget) * u64::from(self.compiled.worth);
        let lessons = cells.lessons(position, budget as i64);
        if !lessons.is_empty() && !self.compiled.is_invalidated() {
            self.context.counts.note(Activity::Rerouted);
            let mut cache = self.engine.cache();
            lessons.into_iter().for_each(|lesson| cache.hints.learn(lesson));
            self.compiled.invalidate();
        }
        is_possible
    }

    /// The instruction at `pc` has reached a cell that the region holds as a variable.
    fn alias_cell(&mut self, pc: Pc, address: u32) {
        use Instr::*;
        let instr = &self.engine.program.code[pc as usize];
        let can_compare =
            matches!(instr, Load { .. } | Store { .. } | LoadIndexed { .. } | StoreIndexed { .. });
        if !can_compare || !self.engine.is_parameter(address) {
            return self.share_cell(address);
        }
        self.context.counts.note(Activity::AliasedCell);
        self.engine.cache().hints.aliases.entry(pc).or_default().insert(address);
        self.compiled.invalidate();
    }

    /// Something has reached a cell that the region holds as a variable.
    pub fn share_cell(&mut self, address: u32) {
        self.context.counts.note(Activity::SharedCell);
        self.engine.cache().hints.shared_cells.insert(address);
        self.compiled.invalidate();
    }
}

fn page_of(address: u32) -> u32 {
    address / PAGE_CELLS as u32
}
