//! Has the stepper run one instruction without leaving the region.

use super::activation::Activation;
use crate::Activity;
use smallvec::SmallVec;
use xvm_bytecode::{Instr, Operand, Pc, Reg, Src, Tag, Value};
use xvm_machine::{Event, Fault};
use xvm_optimizer::ir::*;

type RegisterValues = SmallVec<[(Reg, Value); 8]>;
type CellValues = SmallVec<[Value; 8]>;

/// Enough for a `COPY` between two ranges that are worked out.
const FEW_INPUTS: usize = 4;

/// What an instruction has done that the region cannot go on from. It is applied once the task has
/// the state from before the instruction.
pub struct CalloutResult {
    outcome: Result<(), Event>,
    outputs: RegisterValues,
    /// The region's cells before and after, if the instruction could reach them.
    cells: [CellValues; 2],
    is_borrowed: bool,
    /// The instruction, if its results have other types than the region assumed.
    deoptimisation: Option<Pc>,
}

impl Activation<'_> {
    /// Turns the arguments in the scratch space into the results.
    #[inline]
    pub fn call_out(&mut self, index: usize) -> Result<(), Box<CalloutResult>> {
        let (program, callout) = (&self.engine.program, &self.compiled.region.callouts[index]);
        self.context.counts.note(Activity::Callout);
        let moves_cells = callout.touches_cells && !self.compiled.cells.is_empty();
        self.task.pc = callout.pc;
        let outcome = match (&program.code[callout.pc as usize], &callout.outputs[..]) {
            (Instr::Show(message), _)
                if let (Some(src), []) = (message.value, &message.from[..])
                    && let value = self.only_operand(src, callout)
                    && value.tag != Tag::Empty =>
            {
                self.task.step_show(program, self.host, message, value)
            }
            (_, []) if !moves_cells && callout.inputs.len() <= FEW_INPUTS => {
                self.step_unseen(callout)
            }
            _ => return self.step_and_check(callout),
        };
        outcome.map_err(|event| self.callout_result(index, Err(event)))
    }

    /// Of a callout that has left the region's cells alone, and its results in the scratch space.
    #[cold]
    pub fn callout_result(&self, callout: usize, outcome: Result<(), Event>) -> Box<CalloutResult> {
        let outputs =
            self.compiled.region.callouts[callout].outputs.iter().zip(&self.context.scratch);
        let outputs = outputs.map(|(&(reg, tag), &bits)| (reg, Value { tag, bits })).collect();
        let cells = Default::default();
        Box::new(CalloutResult { outcome, outputs, cells, is_borrowed: true, deoptimisation: None })
    }

    /// The value of `src`, which is all that the instruction reads.
    #[inline(always)]
    fn only_operand(&self, src: Src, callout: &Callout) -> Value {
        match (src.get(), callout.inputs.first()) {
            (Operand::Const(index), _) => self.engine.program.constants[index as usize],
            (Operand::Reg(reg), None) => self.task.register(reg),
            (Operand::Reg(_), Some(&(_, tag))) => Value { tag, bits: self.context.scratch[0] },
        }
    }

    /// An instruction that can change none of the region's variables.
    #[inline(always)]
    fn step_unseen(&mut self, callout: &Callout) -> Result<(), Event> {
        let inputs = callout.inputs.iter().zip(&self.context.scratch);
        let mut entry_registers = [None; FEW_INPUTS];
        for ((&(var, tag), &bits), entry) in inputs.zip(&mut entry_registers) {
            if let Var::Reg(reg) = self.compiled.region.vars[var] {
                *entry = Some((reg, self.task.swap_register(reg, Value { tag, bits })));
            }
        }
        let outcome = self.task.step_bulk(&self.engine.program, self.host);
        for &(reg, value) in entry_registers[..callout.inputs.len()].iter().flatten() {
            self.task.swap_register(reg, value);
        }
        outcome
    }

    /// Any instruction. The region goes on if it finds its variables as it assumed.
    #[inline(never)]
    fn step_and_check(&mut self, callout: &Callout) -> Result<(), Box<CalloutResult>> {
        // The task must stay as it was on entry, as states list only what has changed since.
        let entry_cells = self.cell_values(callout);
        let mut entry_registers: RegisterValues =
            callout.outputs.iter().map(|&(reg, _)| (reg, self.task.register(reg))).collect();
        // An open call must save these values, not the ones that are swapped in.
        entry_registers.iter().for_each(|&(reg, value)| self.task.set_register(reg, value));
        for (&(var, tag), &bits) in callout.inputs.iter().zip(&self.context.scratch) {
            let value = Value { tag, bits };
            match self.compiled.region.vars[var] {
                Var::Reg(reg) => entry_registers.push((reg, self.task.swap_register(reg, value))),
                _ => self.context.cells[var] = value,
            }
        }
        let cells_before = self.cell_values(callout);
        if callout.touches_cells {
            self.return_cells();
        }
        let outcome = self.task.step_bulk(&self.engine.program, self.host);

        let outputs: RegisterValues =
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
            .for_each(|(&(var, _), value)| self.context.cells[var] = value);

        let tags_hold =
            outputs.iter().zip(&callout.outputs).all(|((_, value), &(_, tag))| value.tag == tag);
        if outcome.is_ok() && tags_hold && is_borrowed && cells_after == cells_before {
            self.context.scratch.clear();
            self.context.scratch.extend(outputs.iter().map(|(_, value)| value.bits));
            return Ok(());
        }
        let is_deoptimisation = !tags_hold && !matches!(outcome, Err(Event::Failed(_)));
        let (cells, deoptimisation) =
            ([cells_before, cells_after], is_deoptimisation.then_some(callout.pc));
        Err(Box::new(CalloutResult { outcome, outputs, cells, is_borrowed, deoptimisation }))
    }

    /// Ends the activation, and takes the task past the instruction unless that failed.
    #[cold]
    pub fn finish_callout(&mut self, result: CalloutResult) -> Result<(), Event> {
        let CalloutResult { outcome, outputs, cells: [before, after], is_borrowed, deoptimisation } =
            result;
        self.context.counts.note(Activity::ExitAfterCallout);
        outputs.into_iter().for_each(|(reg, value)| self.task.set_register(reg, value));
        for ((&(var, address), before), after) in self.compiled.cells.iter().zip(before).zip(after)
        {
            self.context.cells[var] = after;
            if before != after {
                self.share_cell(address);
            }
        }
        if is_borrowed {
            self.return_cells();
        }
        if let Some(pc) = deoptimisation {
            self.engine.profile.observe(&self.engine.program, pc, self.task);
            self.compiled.note_deoptimisation();
        }
        match outcome {
            // It was blamed on the calls that were open outside the region alone.
            Err(Event::Failed(fault)) if !fault.is_fatal() => {
                Err(self.task.blame(Fault::new(fault.kind(), fault.message())).into())
            }
            Err(Event::Failed(_)) => outcome,
            _ => {
                self.context.last_work.behind = Some(self.task.pc);
                self.task.pc += 1;
                outcome
            }
        }
    }

    fn cell_values(&self, callout: &Callout) -> CellValues {
        self.compiled
            .cells
            .iter()
            .filter(|_| callout.touches_cells)
            .map(|&(var, _)| self.context.cells[var])
            .collect()
    }

    fn cells_on_disk(&self) -> CellValues {
        self.compiled
            .cells
            .iter()
            .map(|&(_, address)| self.task.disk.get(address).unwrap_or_default())
            .collect()
    }
}
