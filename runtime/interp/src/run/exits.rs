//! Giving a task its source-level state back: its variables, and a frame for every open call.

use super::visit::{Answer, Visit};
use crate::Activity;
use crate::lower::Origin;
use smallvec::SmallVec;
use std::ops::ControlFlow::Break;
use xvm_bytecode::{Flag, Instr, Place, Value};
use xvm_handlers::Frame;
use xvm_machine::Event;
use xvm_optimizer::ir::*;

/// A function's frame on the machine's stack, and the state that it is in.
#[derive(Clone, Copy)]
struct Stopped {
    function: FunctionId,
    frame: Frame,
    state: StateId,
    is_calling: bool,
}

impl Visit<'_> {
    pub fn exit(&mut self, function: FunctionId, exit: Exit) -> Answer {
        match exit.cause {
            // A retired unit may have exited for what retired it, which the next will not meet.
            _ if self.compiled.is_retired() => {}
            Cause::Leaves => {}
            Cause::Surprise => {
                self.shop.tally.note(Activity::Surprise);
                self.compiled.note_surprise();
            }
            Cause::Speculation(pc) => {
                self.shop.tally.note(Activity::FailedSpeculation);
                self.engine.cache().hints.cautious.insert(pc);
                self.compiled.note_surprise();
            }
        }
        self.restore(function, exit.state);
        self.finish()
    }

    /// A call that has its arguments in place but no fuel or stack to go on with.
    pub fn exit_into_call(
        &mut self,
        function: FunctionId,
        call: NodeId,
        callee: FunctionId,
    ) -> Answer {
        self.shop.tally.note(Activity::ExitIntoCall);
        let caller = self.calling(function, call, self.shop.disk_side.machine.frame());
        let frame = caller.frame.above(self.compiled.lowered.allocations[function].frame);
        let state = self.compiled.unit.functions[callee].blocks[ENTRY]
            .state
            .expect("an entry keeps its state");
        self.write_callers();
        self.write(caller);
        self.write(Stopped { function: callee, frame, state, is_calling: false });
        self.finish()
    }

    /// Writes all but the borrowed cells.
    pub fn restore(&mut self, function: FunctionId, state: StateId) {
        self.write_callers();
        self.write(Stopped {
            function,
            frame: self.shop.disk_side.machine.frame(),
            state,
            is_calling: false,
        });
    }

    fn finish(&mut self) -> Answer {
        self.return_cells();
        if self.is_pausing {
            self.shop.tally.note(Activity::Pause);
            self.shop.disk_side.machine.refuel(self.engine.tuning.fuel);
        }
        Break(if self.is_pausing { Err(Event::Paused) } else { Ok(()) })
    }

    fn calling(&self, function: FunctionId, call: NodeId, frame: Frame) -> Stopped {
        let exit = self.compiled.unit.functions[function][call].exit.expect("a call has a state");
        Stopped { function, frame, state: exit.state, is_calling: true }
    }

    fn write_callers(&mut self) {
        let machine = &self.shop.disk_side.machine;
        let calls = std::iter::successors(machine.caller(machine.frame()), |&(frame, _)| {
            machine.caller(frame)
        });
        let callers: Vec<Stopped> = calls
            .map(|(frame, call)| match self.compiled.lowered.items[call as usize].origin {
                Origin::Node(function, call) => self.calling(function, call, frame),
                _ => unreachable!("a frame is opened by a call"),
            })
            .collect();
        if !callers.is_empty() {
            self.shop.tally.note(Activity::ExitFromCalls);
        }
        callers.into_iter().rev().for_each(|caller| self.write(caller));
    }

    /// Writes one function's frame, which is one source-level frame and one for each inlined call.
    fn write(&mut self, stopped: Stopped) {
        let unit = &self.compiled.unit;
        let states: SmallVec<[&State; 4]> =
            unit.functions[stopped.function].frames(stopped.state).collect();
        for (inner_frames, state) in states.into_iter().enumerate().rev() {
            for binding in &state.bindings {
                let value = Value { tag: binding.tag, bits: self.bits(stopped, binding.node) };
                match unit.vars[binding.var] {
                    Var::Flag => self.task.flag = Flag::ALL[value.bits as usize],
                    Var::Reg(reg) => self.task.set_register(reg, value),
                    Var::Cell(_) => self.shop.cells[binding.var] = value,
                }
            }
            self.task.pc = state.pc;
            if inner_frames > 0 || stopped.is_calling {
                self.open_call();
            }
        }
    }

    fn open_call(&mut self) {
        let Instr::LocalCall(call) = &self.engine.program.code[self.task.pc as usize] else {
            unreachable!("a caller stands at its call");
        };
        let saved = call.params.iter().filter_map(|param| {
            let &(var, address) =
                self.compiled.cells.iter().find(|cell| Place::Cell(cell.1) == param.to)?;
            Some((address, self.shop.cells[var]))
        });
        self.task.open_call(self.task.pc, [], saved);
    }

    fn bits(&self, stopped: Stopped, id: NodeId) -> u64 {
        let (node, allocation) = (
            &self.compiled.unit.functions[stopped.function][id],
            &self.compiled.lowered.allocations[stopped.function],
        );
        match allocation.parked[id].filter(|_| stopped.is_calling).or(allocation.locs[id]) {
            Some(loc) => self.shop.disk_side.machine.get(stopped.frame, node.bank, loc),
            None => {
                let args: SmallVec<[u64; 3]> =
                    node.args.iter().map(|&arg| self.bits(stopped, arg)).collect();
                node.op
                    .unchecked(node.bank)
                    .evaluate(node.bank, &args)
                    .expect("a node without an exit cannot fail")
            }
        }
    }
}
