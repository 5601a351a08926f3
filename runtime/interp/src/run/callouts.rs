//! Has the stepper run one instruction without leaving the unit.

use super::visit::{Answer, Visit};
use crate::Activity;
use smallvec::SmallVec;
use std::ops::ControlFlow::{Break, Continue};
use xvm_bytecode::{Reg, Value};
use xvm_handlers::Label;
use xvm_machine::{Event, Fault};
use xvm_optimizer::ir::*;

type Registers = SmallVec<[(Reg, Value); 8]>;
type Cells = SmallVec<[Value; 8]>;

impl Visit<'_> {
    pub fn call_out(
        &mut self,
        callout: usize,
        function: FunctionId,
        node: NodeId,
        at: Label,
    ) -> Answer {
        let unit = &self.compiled.unit;
        let (callout, args) = (&unit.callouts[callout], &unit.functions[function][node].args);
        self.shop.tally.note(Activity::Callout);

        // The task must stay as it was on entry, as states list only what has changed since.
        let entry_cells = self.cell_values(callout);
        let mut entry_registers: Registers =
            callout.outputs.iter().map(|&(reg, _)| (reg, self.task.register(reg))).collect();
        // An open call must save these values, not the ones that are swapped in.
        entry_registers.iter().for_each(|&(reg, value)| self.task.set_register(reg, value));
        for (&(var, tag), &arg) in callout.inputs.iter().zip(args) {
            let value = Value { tag, bits: self.operand(function, arg) };
            match unit.vars[var] {
                Var::Reg(reg) => entry_registers.push((reg, self.task.swap_register(reg, value))),
                _ => self.shop.cells[var] = value,
            }
        }
        let cells_before = self.cell_values(callout);
        if callout.touches_cells {
            self.return_cells();
        }
        self.task.pc = callout.pc;
        let outcome = self.task.step(self.engine.program, self.host);

        let outputs: Registers =
            callout.outputs.iter().map(|&(reg, _)| (reg, self.task.register(reg))).collect();
        entry_registers
            .iter()
            .rev()
            .for_each(|&(reg, value)| _ = self.task.swap_register(reg, value));
        let is_borrowed = !callout.touches_cells || self.borrow_cells();
        let cells_after =
            if is_borrowed { self.cell_values(callout) } else { self.cells_on_disk() };
        self.compiled
            .cells
            .iter()
            .zip(entry_cells)
            .for_each(|(&(var, _), value)| self.shop.cells[var] = value);

        let tags_hold =
            outputs.iter().zip(&callout.outputs).all(|((_, value), &(_, tag))| value.tag == tag);
        if outcome.is_ok() && tags_hold && is_borrowed && cells_after == cells_before {
            self.shop.scratch.clear();
            self.shop.scratch.extend(outputs.iter().map(|(_, value)| value.bits));
            self.deliver(function, node);
            return Continue(at + 1);
        }

        self.shop.tally.note(Activity::ExitAfterCallout);
        self.restore(
            function,
            unit.functions[function][node].exit.expect("a callout has a state").state,
        );
        outputs.into_iter().for_each(|(reg, value)| self.task.set_register(reg, value));
        for ((&(var, address), before), after) in
            self.compiled.cells.iter().zip(cells_before).zip(cells_after)
        {
            self.shop.cells[var] = after;
            if before != after {
                self.share_cell(address);
            }
        }
        if is_borrowed {
            self.return_cells();
        }
        if let Err(Event::Failed(fault)) = &outcome {
            // It was blamed on the calls that were open outside the unit alone.
            let blamed = (!fault.is_fatal())
                .then(|| self.task.blame(Fault::new(fault.kind(), fault.message())));
            return Break(blamed.map_or(outcome, |fault| Err(fault.into())));
        }
        self.task.pc += 1;
        if !tags_hold {
            self.engine.profile.observe(self.engine.program, callout.pc, self.task);
            self.compiled.note_surprise();
        }
        Break(outcome)
    }

    fn cell_values(&self, callout: &Callout) -> Cells {
        self.compiled
            .cells
            .iter()
            .filter(|_| callout.touches_cells)
            .map(|&(var, _)| self.shop.cells[var])
            .collect()
    }

    fn cells_on_disk(&self) -> Cells {
        self.compiled
            .cells
            .iter()
            .map(|&(_, address)| self.task.disk.get(address).unwrap_or_default())
            .collect()
    }
}
