//! One stay of a task in a unit: entering it, and answering its traps.

use super::Held;
use super::disk::DiskSide;
use crate::cache::Compiled;
use crate::insight::Tally;
use crate::lower::Origin;
use crate::{Activity, Interpreter, Tuning};
use index_vec::IndexVec;
use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use xvm_batch::Batcher;
use xvm_bytecode::{Bank, Tag, Value};
use xvm_handlers::{CellAt, Label, Reach};
use xvm_machine::{Event, Host, MAX_CALL_DEPTH, PAGE_CELLS, RESERVED, Task};
use xvm_optimizer::ir::*;

/// What one thread needs to run units.
pub struct Workshop {
    pub disk_side: DiskSide,
    pub batcher: Batcher,
    pub tally: Tally,
    /// The values of the cells that the running unit has borrowed, as far as they are known outside it.
    pub cells: IndexVec<VarId, Value>,
    pub scratch: Vec<u64>,
    /// Iterations that batches have run since the scheduler was last asked.
    pub batched: usize,
}

pub struct Visit<'v> {
    pub engine: &'v Interpreter<'v>,
    pub shop: &'v mut Workshop,
    pub compiled: &'v Compiled,
    pub scores: &'v mut [i64],
    pub task: &'v mut Task,
    pub host: &'v mut dyn Host,
    /// The scheduler wants the thread, so the next safe point is the last.
    pub is_pausing: bool,
}

/// Either where the unit goes on, or how the task does, which has been given its state back.
pub type Answer = ControlFlow<Result<(), Event>, Label>;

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
        })
    }

    /// Runs `task` in a unit that accepts it, for as long as that goes.
    pub fn visit(
        &mut self,
        engine: &Interpreter,
        held: &mut Held,
        task: &mut Task,
        host: &mut dyn Host,
    ) -> Result<(), Event> {
        let Held { compiled, scores } = held;
        let mut visit =
            Visit { engine, shop: self, compiled, scores, task, host, is_pausing: false };
        let Some(mut at) = visit.enter() else { return Ok(()) };
        loop {
            let trapped =
                visit.shop.disk_side.run(&mut visit.task.disk, &compiled.lowered.code, at);
            match visit.answer(trapped) {
                Continue(next) => at = next,
                Break(outcome) => return outcome,
            }
        }
    }
}

impl Visit<'_> {
    fn enter(&mut self) -> Option<Label> {
        let Compiled { unit, lowered, .. } = self.compiled;
        // Near the depth limit the stepper takes over, and counts exactly.
        let calls_left = (MAX_CALL_DEPTH - self.task.call_depth()) / (unit.inline_depth + 1);
        let smallest_frame = lowered.allocations.iter().map(|allocation| allocation.frame).min()?;
        let machine = &mut self.shop.disk_side.machine;
        machine.start(&lowered.code, calls_left.checked_sub(2)? as usize * smallest_frame as usize);

        let passed = unit
            .expects
            .iter()
            .filter(|(_, expect)| matches!(expect, Expect::Tag(tag) if *tag != Tag::Empty));
        for (&(var, _), &param) in passed.zip(&unit.functions[ROOT].blocks[ENTRY].params) {
            let value = unit.vars[var].read(self.task)?;
            machine.set(Bank::of(value.tag), lowered.allocations[ROOT].loc(param), value.bits);
        }
        self.shop.cells.resize(self.shop.cells.len().max(unit.vars.len()), Value::EMPTY);
        self.borrow_cells().then_some(0)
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
            let tag = Tag::from_byte(std::mem::replace(&mut page.tags[cell], RESERVED))
                .expect("the unit accepts no reserved cell");
            self.shop.cells[var] =
                Value { tag, bits: if tag == Tag::Empty { 0 } else { page.bits[cell] } };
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

    fn answer(&mut self, at: Label) -> Answer {
        let item = &self.compiled.lowered.items[at as usize];
        let is_plain = item.plain == at;
        if !self.shop.disk_side.machine.has_fuel() {
            self.is_pausing = self.is_pausing || !self.host.keep_running();
            self.note_scalar_work(item.in_loop);
            // With fuel for one jump at a time, the plain copy gets to a safe point.
            self.shop.disk_side.machine.refuel(if self.is_pausing {
                1
            } else {
                self.engine.tuning.fuel
            });
            return Continue(if self.is_pausing { item.plain } else { at });
        }
        if item.inst.access().is_some_and(|(cell, is_store)| self.mend_access(cell, is_store)) {
            return Continue(at);
        }
        match item.origin {
            Origin::Exit(function, exit) | Origin::SafePoint(function, exit) => {
                self.exit(function, exit)
            }
            Origin::Node(function, node) => {
                let Node { op, exit, .. } = self.compiled.unit.functions[function][node];
                match op {
                    Op::Batch(site) => self.batch(site, function, node, at),
                    Op::Callout(callout) => self.call_out(callout, function, node, at),
                    Op::Call(callee) if is_plain => self.exit_into_call(function, node, callee),
                    Op::Call(_) => Continue(item.plain),
                    _ => self.exit(function, exit.expect("a node that can trap has an exit")),
                }
            }
            Origin::Glue => {
                assert!(!is_plain, "glue traps only for fuel");
                Continue(item.plain)
            }
        }
    }

    /// Whether the access only lacked a page in the table, which it now has.
    fn mend_access(&mut self, at: CellAt, is_store: bool) -> bool {
        let Some(address) = self.shop.disk_side.machine.address(at) else { return false };
        if self.compiled.cells.iter().any(|cell| cell.1 == address) {
            self.share_cell(address);
        }
        if self.compiled.lowered.reach == Reach::FirstPage && page_of(address) != 0 {
            self.shop.tally.note(Activity::FarCell);
            self.engine.cache().reaches_far = true;
            self.compiled.retire();
            return false;
        }
        let (mut pages, number) =
            (self.shop.disk_side.pages(&mut self.task.disk), page_of(address));
        !pages.is_mapped(number, is_store)
            && if is_store {
                pages.page_mut(number).is_some()
            } else {
                pages.page(number).is_some()
            }
    }

    /// Something has reached a cell that the unit holds as a variable.
    pub fn share_cell(&mut self, address: u32) {
        self.shop.tally.note(Activity::SharedCell);
        self.engine.cache().hints.shared_cells.insert(address);
        self.compiled.retire();
    }

    /// The bits of a node that is an operand of the instruction that trapped.
    #[inline]
    pub fn operand(&self, function: FunctionId, node: NodeId) -> u64 {
        let (machine, loc) =
            (&self.shop.disk_side.machine, self.compiled.lowered.allocations[function].loc(node));
        machine.get(machine.frame(), self.compiled.unit.functions[function][node].bank, loc)
    }

    /// Gives the results of a batch or callout to the nodes that wait for them.
    pub fn deliver(&mut self, function: FunctionId, of: NodeId) {
        let (code, allocation) =
            (&self.compiled.unit.functions[function], &self.compiled.lowered.allocations[function]);
        for (id, node) in
            code.nodes[of + 1..].iter().enumerate().map(|(after, node)| (of + 1 + after, node))
        {
            match (node.op, allocation.locs[id]) {
                (Op::Result(position), Some(loc)) => {
                    self.shop.disk_side.machine.set(node.bank, loc, self.shop.scratch[position])
                }
                (Op::Result(_) | Op::Const(_), _) => {}
                _ => break,
            }
        }
    }
}

fn page_of(address: u32) -> u32 {
    address / PAGE_CELLS as u32
}
