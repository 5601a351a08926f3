//! Running threaded code: answering its traps, and finding its frames.

use super::activation::Activation;
use super::exits::Stopped;
use crate::Activity;
use crate::lower::{Lowered, Origin};
use std::ops::ControlFlow::{self, Break, Continue};
use xvm_bytecode::Bank;
use xvm_interp::{Inst, Label, RegisterMachine, ThreadedFrame};
use xvm_machine::{Event, Scale};
use xvm_optimizer::ir::*;

struct Threaded<'t, 'v> {
    activation: &'t mut Activation<'v>,
    lowered: &'t Lowered,
    /// The next safe point is the last.
    is_leaving: bool,
}

/// The label at which the region goes on or, once it has exited, what the runner returns.
type AfterTrap = ControlFlow<Result<(), Event>, Label>;

struct OpenFrame<'t> {
    lowered: &'t Lowered,
    function: FunctionId,
    frame: ThreadedFrame,
    state: StateId,
    is_calling: bool,
}

impl Activation<'_> {
    #[inline]
    pub fn run_threaded(&mut self, lowered: &Lowered, calls: usize) -> Result<(), Event> {
        let smallest_frame = lowered.allocations.iter().map(|allocation| allocation.frame).min();
        let machine = &mut self.context.machine;
        machine.start(&lowered.code, calls * smallest_frame.unwrap_or(0) as usize);
        let root = &self.compiled.region.functions[ROOT];
        for (&param, &bits) in root.blocks[ENTRY].params.iter().zip(&self.context.scratch) {
            machine.set(root[param].bank, lowered.allocations[ROOT].loc(param), bits);
        }
        let fuel = machine.fuel();
        let (mut threaded, mut at) = (Threaded { activation: self, lowered, is_leaving: false }, 0);
        loop {
            let Activation { context, task, .. } = threaded.activation;
            let trapped = context.machine.run(&mut task.disk, &lowered.code, at);
            match threaded.answer(trapped) {
                Continue(next) => at = next,
                Break(outcome) => {
                    if threaded.is_leaving {
                        threaded.refuel(threaded.activation.engine.tuning.fuel);
                    }
                    threaded.activation.jumps += fuel - threaded.machine().fuel();
                    return outcome;
                }
            }
        }
    }
}

impl<'t> Threaded<'t, '_> {
    #[inline]
    fn answer(&mut self, at: Label) -> AfterTrap {
        let item = &self.lowered.items[at as usize];
        let is_plain = item.plain == at;
        if !self.machine().has_fuel() {
            self.is_leaving = self.is_leaving || !self.activation.tick(item.in_loop);
            // With fuel for one jump at a time, the plain copy gets to a safe point.
            self.refuel(if self.is_leaving { 1 } else { self.activation.engine.tuning.fuel });
            return Continue(if self.is_leaving { item.plain } else { at });
        }
        if self.prepare_access(at, item.inst) {
            return Continue(at);
        }
        match item.origin {
            Origin::Exit(function, exit) | Origin::SafePoint(function, exit) => {
                self.exit(function, exit)
            }
            Origin::Node(function, node) => {
                let Node { op, exit, .. } =
                    self.activation.compiled.region.functions[function][node];
                let exit = || exit.expect("a node that can trap has an exit");
                match op {
                    Op::Batch(site) => {
                        self.collect(function, node);
                        self.activation.batch(site);
                        if self.activation.is_pausing {
                            self.refuel(0);
                        }
                    }
                    Op::Draw => self.draw(function, node),
                    Op::Seed => {
                        self.collect(function, node);
                        self.activation.seed(self.activation.context.scratch[0]);
                    }
                    Op::Callout(callout) => {
                        self.collect(function, node);
                        if let Err(result) = self.activation.call_out(callout) {
                            self.restore(function, exit().state);
                            return Break(self.activation.finish_callout(*result));
                        }
                    }
                    Op::Call(callee) if is_plain => {
                        return self.exit_into_call(function, node, callee);
                    }
                    Op::Call(_) => return Continue(item.plain),
                    _ => return self.exit(function, exit()),
                }
                self.deliver(function, node);
                Continue(at + 1)
            }
            Origin::Glue => {
                assert!(!is_plain, "glue traps only for fuel");
                Continue(item.plain)
            }
        }
    }

    fn machine(&self) -> &RegisterMachine {
        &self.activation.context.machine
    }

    fn refuel(&mut self, fuel: u32) {
        self.activation.context.machine.refuel(fuel);
    }

    /// Whether the instruction is a load or store that has missed, and can now be made.
    #[inline]
    fn prepare_access(&mut self, at: Label, inst: Inst) -> bool {
        let machine = self.machine();
        let Some((cell, Some(address))) = inst.access().map(|cell| (cell, machine.address(cell)))
        else {
            return false;
        };
        let bits = match inst {
            Inst::Store { tag, value, .. } => machine.get(machine.frame(), Bank::of(tag), value),
            _ => 0,
        };
        self.activation.prepare_access(self.lowered.code.site(at), cell.routing.pc, address, bits)
    }

    #[inline]
    fn draw(&mut self, function: FunctionId, node: NodeId) {
        let code = &self.activation.compiled.region.functions[function];
        let (mul, machine) = (code[node].args[0], self.machine());
        let bits = machine.get(
            machine.frame(),
            code[mul].bank,
            self.lowered.allocations[function].loc(mul),
        );
        let scale = Scale::of(code[mul].bank, bits);
        self.activation.context.scratch.clear();
        self.activation.context.scratch.push(self.activation.task.generator.draw(scale));
    }

    /// Gathers the arguments of the batch or callout that trapped.
    #[inline(always)]
    fn collect(&mut self, function: FunctionId, node: NodeId) {
        let (code, allocation) = (
            &self.activation.compiled.region.functions[function],
            &self.lowered.allocations[function],
        );
        let context = &mut *self.activation.context;
        let (machine, frame) = (&context.machine, context.machine.frame());
        context.scratch.clear();
        for &arg in &code[node].args {
            context.scratch.push(machine.get(frame, code[arg].bank, allocation.loc(arg)));
        }
    }

    /// Gives its results to the nodes that wait for them.
    #[inline]
    fn deliver(&mut self, function: FunctionId, of: NodeId) {
        let (code, allocation) = (
            &self.activation.compiled.region.functions[function],
            &self.lowered.allocations[function],
        );
        let context = &mut *self.activation.context;
        for (after, node) in code.nodes[of + 1..].iter().enumerate() {
            match (node.op, allocation.locs[of + 1 + after]) {
                (Op::Result(position), Some(loc)) => {
                    context.machine.set(node.bank, loc, context.scratch[position])
                }
                (Op::Result(_) | Op::Const(_), _) => {}
                _ => break,
            }
        }
    }

    fn exit(&mut self, function: FunctionId, exit: Exit) -> AfterTrap {
        self.activation.note_exit(exit.cause);
        self.restore(function, exit.state);
        Break(self.activation.finish())
    }

    /// A call that has its arguments in place but no fuel or stack to go on with.
    fn exit_into_call(
        &mut self,
        function: FunctionId,
        call: NodeId,
        callee: FunctionId,
    ) -> AfterTrap {
        self.activation.context.counts.note(Activity::ExitIntoCall);
        let caller = self.calling(function, call, self.machine().frame());
        let frame = caller.frame.above(self.lowered.allocations[function].frame);
        let entry = &self.activation.compiled.region.functions[callee].blocks[ENTRY];
        let state = entry.state.expect("an entry keeps its state");
        self.write_callers();
        self.activation.write(&caller);
        self.activation.write(&OpenFrame {
            function: callee,
            frame,
            state,
            is_calling: false,
            ..caller
        });
        Break(self.activation.finish())
    }

    fn restore(&mut self, function: FunctionId, state: StateId) {
        let (lowered, frame) = (self.lowered, self.machine().frame());
        self.write_callers();
        self.activation.write(&OpenFrame { lowered, function, frame, state, is_calling: false });
    }

    fn calling(&self, function: FunctionId, call: NodeId, frame: ThreadedFrame) -> OpenFrame<'t> {
        let exit = self.activation.compiled.region.functions[function][call].exit;
        let state = exit.expect("a call has a state").state;
        OpenFrame { lowered: self.lowered, function, frame, state, is_calling: true }
    }

    fn write_callers(&mut self) {
        let machine = self.machine();
        let calls = std::iter::successors(machine.caller(machine.frame()), |&(frame, _)| {
            machine.caller(frame)
        });
        let callers: Vec<OpenFrame> = calls
            .map(|(frame, call)| match self.lowered.items[call as usize].origin {
                Origin::Node(function, call) => self.calling(function, call, frame),
                _ => unreachable!("a frame is opened by a call"),
            })
            .collect();
        callers.iter().rev().for_each(|caller| self.activation.write(caller));
    }
}

impl Stopped for OpenFrame<'_> {
    fn function(&self) -> FunctionId {
        self.function
    }

    fn state(&self) -> StateId {
        self.state
    }

    fn is_calling(&self) -> bool {
        self.is_calling
    }

    #[inline]
    fn get(&self, activation: &Activation, node: NodeId) -> Option<u64> {
        let allocation = &self.lowered.allocations[self.function];
        let loc = allocation.parked[node].filter(|_| self.is_calling).or(allocation.locs[node])?;
        let bank = activation.compiled.region.functions[self.function][node].bank;
        Some(activation.context.machine.get(self.frame, bank, loc))
    }
}
