//! Has the stepper run one instruction without leaving the region.

use super::activation::Activation;
use crate::Activity;
use smallvec::{SmallVec, smallvec};
use xvm_bytecode::{Instr, Operand, Range, Reg, Src, Tag, Value};
use xvm_machine::{Event, Fault};
use xvm_optimizer::ir::*;

type RegisterValues = SmallVec<[(Reg, Value); 8]>;
type CellValues = SmallVec<[Value; 8]>;

/// Enough for a `COPY` between two ranges that are worked out.
const FEW_INPUTS: usize = 4;

/// About the time that it takes to leave a region after a callout, in steps.
const STEPS_OF_EXIT: i64 = 20;

/// What an instruction has done that the region cannot go on from. It is applied once the task has
/// the state from before the instruction.
pub struct CalloutResult {
    /// Among the region's.
    callout: usize,
    outcome: Result<(), Event>,
    outputs: RegisterValues,
    /// The region's cells before and after, if the instruction could reach them.
    cells: [CellValues; 2],
    is_borrowed: bool,
    /// Whether its results have other types than the region assumed.
    has_other_types: bool,
}

impl CalloutResult {
    /// Of an instruction that has changed none of the region's variables.
    fn of(callout: usize, outcome: Result<(), Event>) -> CalloutResult {
        let (outputs, cells) = Default::default();
        CalloutResult {
            callout,
            outcome,
            outputs,
            cells,
            is_borrowed: true,
            has_other_types: false,
        }
    }
}

impl Activation<'_> {
    /// Turns the arguments in the scratch space into the results.
    #[inline]
    pub fn call_out(&mut self, index: usize) -> Result<(), Box<CalloutResult>> {
        let (program, callout) = (&self.engine.program, &self.compiled.region.callouts[index]);
        self.context.counts.note(Activity::Callout);
        let moves_cells = callout.touches_cells && !self.compiled.cells.is_empty();
        let is_simple = !moves_cells && callout.inputs.len() <= FEW_INPUTS;
        self.task.pc = callout.pc;
        let outcome = match (&program.code[callout.pc as usize], &callout.outputs[..]) {
            (Instr::Show(message), _)
                if let (Some(src), []) = (message.value, &message.from[..])
                    && let value = self.only_operand(src, callout)
                    && value.tag != Tag::Empty =>
            {
                self.task.step_show(program, self.host, message, value)
            }
            (Instr::Output(output), _)
                if let [Range::Registers { first, last }] = output.from[..]
                    && first == last
                    && matches!(output.columns.get(), Operand::Const(_)) =>
            {
                let value = self.only_operand(Src::reg(first), callout);
                self.task.step_output(program, self.host, output, value)
            }
            (_, []) if is_simple => self.step_unseen(callout, None).0,
            (_, &[(reg, ty)]) if is_simple => return self.step_for_one(index, reg, ty),
            _ => return self.step_and_check(index),
        };
        outcome.map_err(|event| Box::new(CalloutResult::of(index, Err(event))))
    }

    /// The value of `src`, which is all that the instruction reads.
    #[inline(always)]
    fn only_operand(&self, src: Src, callout: &Callout) -> Value {
        match (src.get(), callout.inputs.first()) {
            (Operand::Const(index), _) => self.engine.program.constants[index as usize],
            (Operand::Reg(reg), None) => self.task.register(reg),
            (Operand::Reg(_), Some(&(_, ty))) => {
                ty.take_words(&mut self.context.scratch.iter().copied())
            }
        }
    }

    /// An instruction that writes one register, and can change no other variable of the region.
    #[inline(never)]
    fn step_for_one(&mut self, index: usize, reg: Reg, ty: Type) -> Result<(), Box<CalloutResult>> {
        let entry = self.task.register(reg);
        // An open call must save this value, not one that is swapped in.
        self.task.set_register(reg, entry);
        let (outcome, value) = self.step_unseen(&self.compiled.region.callouts[index], Some(reg));
        self.task.swap_register(reg, entry);
        if outcome.is_ok() && ty.takes(value.tag) {
            self.context.scratch.clear();
            ty.push_words(value, &mut self.context.scratch);
            return Ok(());
        }
        let (outputs, has_other_types) = (smallvec![(reg, value)], !ty.takes(value.tag));
        Err(Box::new(CalloutResult {
            outputs,
            has_other_types,
            ..CalloutResult::of(index, outcome)
        }))
    }

    /// Steps an instruction with few inputs, and gives what it has left in `written`.
    #[inline(always)]
    fn step_unseen(
        &mut self,
        callout: &Callout,
        written: Option<Reg>,
    ) -> (Result<(), Event>, Value) {
        let mut words = self.context.scratch.iter().copied();
        let mut entry_registers = [None; FEW_INPUTS];
        for (&(var, ty), entry) in callout.inputs.iter().zip(&mut entry_registers) {
            let value = ty.take_words(&mut words);
            if let Var::Reg(reg) = self.compiled.region.vars[var] {
                *entry = Some((reg, self.task.swap_register(reg, value)));
            }
        }
        let outcome = self.task.step_bulk(&self.engine.program, self.host);
        let result = written.map_or(Value::EMPTY, |reg| self.task.register(reg));
        for &(reg, value) in entry_registers[..callout.inputs.len()].iter().flatten() {
            self.task.swap_register(reg, value);
        }
        (outcome, result)
    }

    /// Any instruction. The region goes on if it finds its variables as it assumed.
    #[inline(never)]
    fn step_and_check(&mut self, index: usize) -> Result<(), Box<CalloutResult>> {
        let callout = &self.compiled.region.callouts[index];
        // The task must stay as it was on entry, as states list only what has changed since.
        let entry_cells = self.cell_values(callout);
        let mut entry_registers: RegisterValues =
            callout.outputs.iter().map(|&(reg, _)| (reg, self.task.register(reg))).collect();
        // An open call must save these values, not the ones that are swapped in.
        entry_registers.iter().for_each(|&(reg, value)| self.task.set_register(reg, value));
        let mut words = self.context.scratch.iter().copied();
        for &(var, ty) in &callout.inputs {
            let value = ty.take_words(&mut words);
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

        let results =
            || outputs.iter().zip(&callout.outputs).map(|(output, assumed)| (output.1, assumed.1));
        let types_hold = results().all(|(value, ty)| ty.takes(value.tag));
        if outcome.is_ok() && types_hold && is_borrowed && cells_after == cells_before {
            self.context.scratch.clear();
            results().for_each(|(value, ty)| ty.push_words(value, &mut self.context.scratch));
            return Ok(());
        }
        let cells = [cells_before, cells_after];
        Err(Box::new(CalloutResult {
            callout: index,
            outcome,
            outputs,
            cells,
            is_borrowed,
            has_other_types: !types_hold,
        }))
    }

    /// Ends the activation, and takes the task past the instruction unless that has failed or waits.
    #[cold]
    pub fn finish_callout(&mut self, result: CalloutResult) -> Result<(), Event> {
        let CalloutResult {
            callout,
            outcome,
            outputs,
            cells: [before, after],
            is_borrowed,
            has_other_types,
        } = result;
        let &Callout { pc, is_outermost, .. } = &self.compiled.region.callouts[callout];
        let is_complete = matches!(outcome, Ok(()) | Err(Event::Paused));
        self.context.counts.note(Activity::ExitAfterCallout);
        self.lost_steps += STEPS_OF_EXIT;
        if is_complete {
            outputs.into_iter().for_each(|(reg, value)| self.task.set_register(reg, value));
        }
        for ((&(var, address), before), after) in self.compiled.cells.iter().zip(before).zip(after)
        {
            self.context.cells[var] = after;
            // A call is compiled only if its parameters are variables, which is worth an exit each time.
            let is_changed = before != after && !self.engine.is_parameter(address);
            if is_changed || !is_borrowed && self.task.disk.get(address).is_err() {
                self.share_cell(address);
            }
        }
        if is_borrowed {
            self.return_cells();
        }
        if is_complete {
            if has_other_types {
                self.engine.profile.observe(&self.engine.program, pc, self.task);
                self.compiled.note_deoptimisation();
            }
            self.task.pc += 1;
        }
        match outcome {
            // Its trail lacks the calls that were open inside the region.
            Err(Event::Failed(fault)) if !fault.is_fatal() && !is_outermost => {
                Err(self.task.blame(Fault::new(fault.kind(), fault.message())).into())
            }
            Err(Event::Failed(_)) => outcome,
            _ => {
                self.context.last_work.behind = Some(pc);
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
