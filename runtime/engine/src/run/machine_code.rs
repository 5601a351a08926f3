//! Running machine code: answering its traps.
#![allow(unsafe_code)]

use super::activation::Activation;
use super::callouts::CalloutResult;
use super::exits::Stopped;
use xvm_bytecode::Pc;
use xvm_jit::{Departure, ExitedFrame, MachineCode, Runtime};
use xvm_machine::{Event, Scale};
use xvm_memory::cache::Attached;
use xvm_optimizer::ir::{FunctionId, NodeId, StateId};

struct TrapHandler<'a, 'v> {
    activation: &'a mut Activation<'v>,
    /// The result of a callout that has ended the activation.
    result: Option<Box<CalloutResult>>,
}

impl Activation<'_> {
    #[inline]
    pub fn run_machine_code(&mut self, code: &MachineCode, calls: usize) -> Result<(), Event> {
        let Some(mut stack) = self.context.take_stack(self.engine) else {
            self.engine.cache().lacks_jit = true;
            self.compiled.invalidate();
            return self.finish();
        };
        let fuel = i64::from(stack.fuel());
        let mut handler = TrapHandler { activation: self, result: None };
        // SAFETY: `TrapHandler` gives this thread's cache and the task's disk, runs no other code, and
        // changes the disk only through the cache and in callouts.
        let departure = unsafe { stack.run(code, calls, &mut handler) };
        let result = handler.result;
        stack.exited.frames(code).for_each(|frame| self.write(&frame));
        self.jumps += fuel - i64::from(stack.fuel());
        self.context.stack = Some(stack);
        match departure {
            Departure::Check(cause) => {
                self.note_exit(cause);
                self.finish()
            }
            Departure::AfterCallout => {
                self.finish_callout(*result.expect("the callout has ended the run"))
            }
        }
    }
}

impl Runtime for TrapHandler<'_, '_> {
    fn cells(&mut self) -> Attached<'_> {
        self.activation.context.machine.cells(&mut self.activation.task.disk)
    }

    fn prepare(&mut self, position: usize, pc: Pc, address: u32, bits: u64) -> bool {
        self.activation.prepare_access(position, pc, address, bits)
    }

    fn values(&mut self) -> &mut Vec<u64> {
        &mut self.activation.context.scratch
    }

    fn tick(&mut self, in_loop: Option<Pc>) -> (u32, bool) {
        (self.activation.engine.tuning.fuel, self.activation.tick(in_loop))
    }

    fn batch(&mut self, site: usize) {
        self.activation.batch(site);
    }

    fn call_out(&mut self, callout: usize) -> bool {
        self.activation.call_out(callout).map_err(|result| self.result = Some(result)).is_ok()
    }

    fn draw(&mut self, scale: Scale) -> u64 {
        self.activation.task.generator.draw(scale)
    }

    fn seed(&mut self, value: u64) {
        self.activation.seed(value);
    }
}

impl Stopped for ExitedFrame<'_> {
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
    fn get(&self, _: &Activation, node: NodeId) -> Option<u64> {
        self.get(node)
    }
}
