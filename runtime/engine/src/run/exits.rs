//! Giving a task its source-level state back: its variables, and a frame for every open call.

use super::activation::Activation;
use crate::Activity;
use smallvec::SmallVec;
use xvm_bytecode::{Flag, Instr, Place, Value};
use xvm_machine::Event;
use xvm_optimizer::ir::*;

/// A function's frame, and the state that it is in.
pub trait Stopped {
    fn function(&self) -> FunctionId;
    fn state(&self) -> StateId;
    fn is_calling(&self) -> bool;
    /// The bits of a node, unless the code left working it out to the exit.
    fn get(&self, activation: &Activation, node: NodeId) -> Option<u64>;
}

impl Activation<'_> {
    pub fn note_exit(&mut self, cause: Cause) {
        match cause {
            // The exit may have the cause that invalidated the region, which its successor will allow for.
            _ if self.compiled.is_invalidated() => {}
            Cause::Leaves => {}
            Cause::Deoptimisation => {
                self.context.counts.note(Activity::Deoptimisation);
                self.compiled.note_deoptimisation();
            }
            Cause::Speculation(pc) => {
                self.context.counts.note(Activity::FailedSpeculation);
                self.engine.cache().hints.cautious.insert(pc);
                self.compiled.note_deoptimisation();
            }
        }
    }

    /// Ends the activation, once the frames have been written.
    pub fn finish(&mut self) -> Result<(), Event> {
        self.return_cells();
        if self.is_pausing {
            self.context.counts.note(Activity::Pause);
            return Err(Event::Paused);
        }
        Ok(())
    }

    /// Writes one function's frame, which is one source-level frame and one for each inlined call.
    /// The outermost comes first. The borrowed cells stay borrowed.
    #[inline]
    pub fn write(&mut self, stopped: &impl Stopped) {
        let region = &self.compiled.region;
        let states: SmallVec<[&State; 4]> =
            region.functions[stopped.function()].frames(stopped.state()).collect();
        for (inner_frames, state) in states.into_iter().enumerate().rev() {
            for binding in &state.bindings {
                let (ty, nodes) = (binding.value.ty(), binding.value.words());
                let value = ty.take_words(&mut nodes.map(|node| self.bits(stopped, node)));
                self.set_var(binding.var, value);
            }
            self.task.pc = state.pc;
            if inner_frames > 0 || stopped.is_calling() {
                self.open_call();
            }
        }
        if stopped.is_calling() {
            self.context.counts.note(Activity::ExitFromCalls);
        }
    }

    #[inline]
    pub fn set_var(&mut self, var: VarId, value: Value) {
        match self.compiled.region.vars[var] {
            Var::Flag => self.task.flag = Flag::ALL[value.bits as usize],
            Var::Reg(reg) => self.task.set_register(reg, value),
            Var::Cell(_) => self.context.cells[var] = value,
        }
    }

    fn open_call(&mut self) {
        let Instr::LocalCall(call) = &self.engine.program.code[self.task.pc as usize] else {
            unreachable!("a caller stands at its call");
        };
        let saved = call.params.iter().filter_map(|param| {
            let &(var, address) =
                self.compiled.cells.iter().find(|cell| Place::Cell(cell.1) == param.to)?;
            Some((address, self.context.cells[var]))
        });
        self.task.open_call(self.task.pc, [], saved);
    }

    fn bits(&self, stopped: &impl Stopped, id: NodeId) -> u64 {
        stopped.get(self, id).unwrap_or_else(|| {
            let node = &self.compiled.region.functions[stopped.function()][id];
            let args: SmallVec<[u64; 3]> =
                node.args.iter().map(|&arg| self.bits(stopped, arg)).collect();
            node.op
                .unchecked(node.bank)
                .evaluate(node.bank, &args)
                .expect("a node without an exit cannot fail")
        })
    }
}
