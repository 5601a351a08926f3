//! An activation to machine code: answering its traps.

use super::activation::Activation;
use super::callouts::CalloutResult;
use super::exits::Stopped;
use xvm_bytecode::Pc;
use xvm_jit::{Departure, ExitedFrame, MachineCode, NativeStack, Runtime};
use xvm_machine::{Event, Scale};
use xvm_memory::Attached;
use xvm_optimizer::ir::{FunctionId, NodeId, StateId};

struct Answers<'a, 'v> {
    activation: &'a mut Activation<'v>,
    /// Of a callout that has ended the activation.
    result: Option<Box<CalloutResult>>,
}

impl Activation<'_> {
    #[inline]
    pub fn run_machine_code(&mut self, code: &MachineCode, calls: usize) -> Result<(), Event> {
        let Some(mut stack) =
            self.context.stack.take().or_else(|| NativeStack::new(self.engine.tuning.simd).ok())
        else {
            self.engine.cache().lacks_jit = true;
            self.compiled.invalidate();
            return self.finish();
        };
        let fuel = i64::from(stack.fuel());
        let mut answers = Answers { activation: self, result: None };
        let departure = stack.run(code, calls, &mut answers);
        let result = answers.result;
        if departure.is_some() {
            stack.exited.frames(code).for_each(|frame| self.write(&frame));
        }
        self.jumps += fuel - i64::from(stack.fuel());
        self.context.stack = Some(stack);
        match departure {
            None => {}
            Some(Departure::Check(cause)) => self.note_exit(cause),
            Some(Departure::Access(cause, address)) => {
                _ = address.try_into().map(|address| self.note_access(address));
                self.note_exit(cause);
            }
            Some(Departure::AfterCallout(callout)) => {
                let result = result.unwrap_or_else(|| self.callout_result(callout, Ok(())));
                return self.finish_callout(*result);
            }
        }
        self.finish()
    }
}

impl Runtime for Answers<'_, '_> {
    fn pages(&mut self) -> Attached<'_> {
        self.activation.context.machine.pages(&mut self.activation.task.disk)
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
        self.activation.task.draw(scale)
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
