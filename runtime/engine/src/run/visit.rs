//! One stay of a task in a unit: what threaded code and machine code both need.

use super::disk::DiskSide;
use super::spot::Held;
use crate::budget::STEPS_PER_JUMP;
use crate::compiled::{Code, Compiled};
use crate::insight::Tally;
use crate::{Activity, Interpreter, Tuning};
use index_vec::IndexVec;
use std::io;
use std::sync::Arc;
use xvm_batch::Batcher;
use xvm_bytecode::{Pc, Tag, Value};
use xvm_interp::Reach;
use xvm_machine::{Event, Host, MAX_CALL_DEPTH, PAGE_CELLS, RESERVED, Task, Work};
use xvm_optimizer::ir::*;

/// What one thread needs to run units.
pub struct Workshop {
    pub disk_side: DiskSide,
    pub batcher: Batcher,
    pub tally: Tally,
    /// The values of the cells that the running unit has borrowed, as far as they are known outside it.
    pub cells: IndexVec<VarId, Value>,
    /// The arguments of the unit, or of a batch or callout, and then its results.
    pub scratch: Vec<u64>,
    /// Iterations that batches have run since the scheduler was last asked.
    pub batched: usize,
    pub last_work: Work,
    /// Made when the first machine code is entered.
    #[cfg(feature = "jit")]
    pub stack: Option<xvm_jit::Stack>,
}

pub struct Visit<'v> {
    pub engine: &'v Interpreter,
    pub shop: &'v mut Workshop,
    pub compiled: &'v Arc<Compiled>,
    pub scores: &'v mut [i64],
    pub task: &'v mut Task,
    pub host: &'v mut dyn Host,
    /// The scheduler wants the thread, so the next safe point is the last.
    pub is_pausing: bool,
    /// The jumps, calls and batched iterations so far. While code runs, it lacks the fuel in hand.
    pub jumps: i64,
}

impl Workshop {
    pub fn new(tuning: Tuning) -> io::Result<Workshop> {
        let (disk_side, batcher) = (DiskSide::new()?, Batcher::new(tuning.simd));
        Ok(Workshop {
            disk_side,
            batcher,
            tally: Tally::default(),
            cells: IndexVec::new(),
            scratch: Vec::new(),
            batched: 0,
            last_work: Work::default(),
            #[cfg(feature = "jit")]
            stack: None,
        })
    }

    /// Runs `task` in a unit that accepts it, for as long as that goes. Also gives the steps
    /// that this has saved, at the least.
    pub fn visit(
        &mut self,
        engine: &Interpreter,
        held: &mut Held,
        task: &mut Task,
        host: &mut dyn Host,
    ) -> (Result<(), Event>, i64) {
        let Held { compiled, scores } = held;
        self.tally.note(Activity::Entered);
        self.last_work = Work { tier: compiled.tier(), behind: None };
        let mut visit =
            Visit { engine, shop: self, compiled, scores, task, host, is_pausing: false, jumps: 0 };
        let Some(calls) = visit.enter() else { return (Ok(()), compiled.least_saving.min(0)) };
        let outcome = match &compiled.code {
            Code::Threaded(lowered, _) => visit.run_threaded(lowered, calls),
            #[cfg(feature = "jit")]
            Code::Machine(code) => visit.run_machine_code(code, calls),
        };
        (outcome, visit.jumps * STEPS_PER_JUMP as i64 + compiled.least_saving)
    }
}

impl Visit<'_> {
    /// Gathers the unit's arguments and cells, and says how deep its calls may go.
    #[inline]
    fn enter(&mut self) -> Option<usize> {
        let unit = &self.compiled.unit;
        // Near the depth limit the stepper takes over, and counts exactly.
        let calls = (MAX_CALL_DEPTH - self.task.call_depth()) / (unit.inline_depth + 1);
        let calls = calls.checked_sub(4)?;
        self.shop.scratch.clear();
        for &(var, expect) in &unit.expects {
            if matches!(expect, Expect::Tag(tag) if tag != Tag::Empty) {
                self.shop.scratch.push(unit.vars[var].read(self.task)?.bits);
            }
        }
        self.shop.cells.resize(self.shop.cells.len().max(unit.vars.len()), Value::EMPTY);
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
        !self.is_pausing && !self.compiled.is_retired()
    }

    /// Takes the unit's cells off the disk, unless that would pass the memory limit.
    pub fn borrow_cells(&mut self) -> bool {
        let mut pages = self.shop.disk_side.pages(&mut self.task.disk);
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
            assert_ne!(page.tags[cell], RESERVED, "the unit accepts no reserved cell");
            self.shop.cells[var] = page.value(cell);
            page.tags[cell] = RESERVED;
        }
        true
    }

    pub fn return_cells(&mut self) {
        let mut pages = self.shop.disk_side.pages(&mut self.task.disk);
        for &(var, address) in &self.compiled.cells {
            let (page, cell) = (
                pages.page_mut(page_of(address)).expect("it is the task's own"),
                address as usize % PAGE_CELLS,
            );
            (page.tags[cell], page.bits[cell]) =
                (self.shop.cells[var].tag as u8, self.shop.cells[var].bits);
        }
    }

    /// Learns from a load or store that has failed, and says whether the unit can reach its cell.
    pub fn note_access(&mut self, address: u32) -> bool {
        if self.compiled.cells.iter().any(|cell| cell.1 == address) {
            self.share_cell(address);
        }
        let is_far = self.compiled.reach == Reach::FirstPage && page_of(address) != 0;
        if is_far {
            self.shop.tally.note(Activity::FarCell);
            self.engine.cache().reaches_far = true;
            self.compiled.retire();
        }
        !is_far
    }

    /// Something has reached a cell that the unit holds as a variable.
    pub fn share_cell(&mut self, address: u32) {
        self.shop.tally.note(Activity::SharedCell);
        self.engine.cache().hints.shared_cells.insert(address);
        self.compiled.retire();
    }
}

pub fn page_of(address: u32) -> u32 {
    address / PAGE_CELLS as u32
}
