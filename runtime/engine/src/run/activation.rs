//! One stay of a task in a region: what threaded code and machine code both need.

use super::hot_counter::KnownRegion;
use crate::budget::STEPS_PER_JUMP;
use crate::compiled::{CompiledRegion, RegionCode};
use crate::insight::ActivityCounts;
use crate::{Activity, Interpreter, Tuning};
use index_vec::IndexVec;
use std::io;
use std::sync::Arc;
use xvm_batch::Batcher;
use xvm_bytecode::{Pc, Tag, Value};
use xvm_interp::RegisterMachine;
use xvm_machine::{Event, Host, MAX_CALL_DEPTH, PAGE_CELLS, RESERVED, Task, Work};
use xvm_memory::Reach;
use xvm_optimizer::ir::*;

/// What one thread needs to run regions.
pub struct ThreadContext {
    pub machine: RegisterMachine,
    pub batcher: Batcher,
    pub counts: ActivityCounts,
    /// The values of the cells that the running region has borrowed, as far as they are known outside it.
    pub cells: IndexVec<VarId, Value>,
    /// The arguments of the region, or of a batch or callout, and then its results.
    pub scratch: Vec<u64>,
    /// Iterations that batches have run since the scheduler was last asked.
    pub batched: usize,
    pub last_work: Work,
    /// Made when the first machine code is entered.
    #[cfg(feature = "jit")]
    pub stack: Option<xvm_jit::NativeStack>,
}

pub struct Activation<'v> {
    pub engine: &'v Interpreter,
    pub context: &'v mut ThreadContext,
    pub compiled: &'v Arc<CompiledRegion>,
    pub scores: &'v mut [i64],
    pub task: &'v mut Task,
    pub host: &'v mut dyn Host,
    /// The scheduler wants the thread, so the next safe point is the last.
    pub is_pausing: bool,
    /// The jumps, calls and batched iterations so far. While code runs, it lacks the fuel in hand.
    pub jumps: i64,
}

impl ThreadContext {
    pub fn new(tuning: Tuning) -> io::Result<ThreadContext> {
        let (machine, batcher) = (RegisterMachine::new()?, Batcher::new(tuning.simd));
        Ok(ThreadContext {
            machine,
            batcher,
            counts: ActivityCounts::default(),
            cells: IndexVec::new(),
            scratch: Vec::new(),
            batched: 0,
            last_work: Work::default(),
            #[cfg(feature = "jit")]
            stack: None,
        })
    }

    /// Runs `task` in a region that accepts it, for as long as that goes. Also gives the steps
    /// that this has saved, at the least.
    pub fn activate(
        &mut self,
        engine: &Interpreter,
        known: &mut KnownRegion,
        task: &mut Task,
        host: &mut dyn Host,
    ) -> (Result<(), Event>, i64) {
        let KnownRegion { compiled, scores } = known;
        self.counts.note(Activity::Entered);
        self.last_work = Work { tier: compiled.tier(), behind: None };
        let mut activation = Activation {
            engine,
            context: self,
            compiled,
            scores,
            task,
            host,
            is_pausing: false,
            jumps: 0,
        };
        let Some(calls) = activation.enter() else { return (Ok(()), compiled.least_saving.min(0)) };
        let outcome = match &compiled.code {
            RegionCode::Threaded(lowered, _) => activation.run_threaded(lowered, calls),
            #[cfg(feature = "jit")]
            RegionCode::Machine(code) => activation.run_machine_code(code, calls),
        };
        (outcome, activation.jumps * STEPS_PER_JUMP as i64 + compiled.least_saving)
    }
}

impl Activation<'_> {
    /// Gathers the region's arguments and cells, and says how deep its calls may go.
    #[inline]
    fn enter(&mut self) -> Option<usize> {
        let region = &self.compiled.region;
        // Near the depth limit the stepper takes over, and counts exactly.
        let calls = (MAX_CALL_DEPTH - self.task.call_depth()) / (region.inline_depth + 1);
        let calls = calls.checked_sub(4)?;
        self.context.scratch.clear();
        for &(var, expect) in &region.expects {
            if matches!(expect, Expect::Tag(tag) if tag != Tag::Empty) {
                self.context.scratch.push(region.vars[var].read(self.task)?.bits);
            }
        }
        self.context.cells.resize(self.context.cells.len().max(region.vars.len()), Value::EMPTY);
        self.borrow_cells().then_some(calls as usize)
    }

    /// Takes note that the fuel has run out in a loop, or outside any, and says whether to go on.
    pub fn tick(&mut self, in_loop: Option<Pc>) -> bool {
        self.is_pausing = self.is_pausing || !self.host.keep_running();
        if let Some(pc) = in_loop {
            self.note_scalar_work(pc);
        }
        self.jumps += i64::from(self.engine.tuning.fuel);
        self.engine.budget.earn_by_jumps(self.engine.tuning.fuel);
        #[cfg(feature = "jit")]
        crate::jit::note_work(self.engine, self.compiled, self.engine.tuning.fuel.into());
        self.may_stay()
    }

    pub fn may_stay(&self) -> bool {
        !self.is_pausing && !self.compiled.is_invalidated()
    }

    /// Takes the region's cells off the disk, unless that would pass the memory limit.
    pub fn borrow_cells(&mut self) -> bool {
        let mut pages = self.context.machine.pages(&mut self.task.disk);
        if !self
            .compiled
            .cells
            .iter()
            .all(|&(_, address)| pages.page_mut(page_of(address)).is_some())
        {
            return false;
        }
        for &(var, address) in &self.compiled.cells {
            let (page, cell) = (
                pages.page_mut(page_of(address)).expect("it is mapped"),
                address as usize % PAGE_CELLS,
            );
            assert_ne!(page.tags[cell], RESERVED, "the region accepts no reserved cell");
            self.context.cells[var] = page.value(cell);
            page.tags[cell] = RESERVED;
        }
        true
    }

    pub fn return_cells(&mut self) {
        let mut pages = self.context.machine.pages(&mut self.task.disk);
        for &(var, address) in &self.compiled.cells {
            let (page, cell) = (
                pages.page_mut(page_of(address)).expect("it is the task's own"),
                address as usize % PAGE_CELLS,
            );
            (page.tags[cell], page.bits[cell]) =
                (self.context.cells[var].tag as u8, self.context.cells[var].bits);
        }
    }

    /// Learns from a load or store that has failed, and says whether the region can reach its cell.
    pub fn note_access(&mut self, address: u32) -> bool {
        if self.compiled.cells.iter().any(|cell| cell.1 == address) {
            self.share_cell(address);
        }
        let is_far = self.compiled.reach == Reach::FirstPage && page_of(address) != 0;
        if is_far {
            self.context.counts.note(Activity::FarCell);
            self.engine.cache().reaches_far = true;
            self.compiled.invalidate();
        }
        !is_far
    }

    /// Something has reached a cell that the region holds as a variable.
    pub fn share_cell(&mut self, address: u32) {
        self.context.counts.note(Activity::SharedCell);
        self.engine.cache().hints.shared_cells.insert(address);
        self.compiled.invalidate();
    }
}

pub fn page_of(address: u32) -> u32 {
    address / PAGE_CELLS as u32
}
