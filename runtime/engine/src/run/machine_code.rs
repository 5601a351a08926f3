//! A visit to machine code: answering its traps.

use super::callouts::Aftermath;
use super::exits::Stopped;
use super::visit::Visit;
use xvm_bytecode::Pc;
use xvm_interp::Attached;
use xvm_jit::{Code, Departure, Frame, Runtime, Stack};
use xvm_machine::{Event, Scale};
use xvm_optimizer::ir::{FunctionId, NodeId, StateId};

struct Answers<'a, 'v> {
    visit: &'a mut Visit<'v>,
    /// Of a callout that has ended the visit.
    aftermath: Option<Box<Aftermath>>,
}

impl Visit<'_> {
    #[inline]
    pub fn run_machine_code(&mut self, code: &Code, calls: usize) -> Result<(), Event> {
        let Some(mut stack) =
            self.shop.stack.take().or_else(|| Stack::new(self.engine.tuning.simd).ok())
        else {
            self.engine.cache().lacks_jit = true;
            self.compiled.retire();
            return self.finish();
        };
        let fuel = i64::from(stack.fuel());
        let mut answers = Answers { visit: self, aftermath: None };
        let departure = stack.run(code, calls, &mut answers);
        let aftermath = answers.aftermath;
        if departure.is_some() {
            stack.exited.frames(code).for_each(|frame| self.write(&frame));
        }
        self.jumps += fuel - i64::from(stack.fuel());
        self.shop.stack = Some(stack);
        match departure {
            None => {}
            Some(Departure::Check(cause)) => self.note_exit(cause),
            Some(Departure::Access(cause, address)) => {
                _ = address.try_into().map(|address| self.note_access(address));
                self.note_exit(cause);
            }
            Some(Departure::AfterCallout(callout)) => {
                let aftermath = aftermath.unwrap_or_else(|| self.aftermath(callout, Ok(())));
                return self.finish_callout(*aftermath);
            }
        }
        self.finish()
    }
}

impl Runtime for Answers<'_, '_> {
    fn pages(&mut self) -> Attached<'_> {
        self.visit.shop.disk_side.pages(&mut self.visit.task.disk)
    }

    fn values(&mut self) -> &mut Vec<u64> {
        &mut self.visit.shop.scratch
    }

    fn tick(&mut self, in_loop: Option<Pc>) -> (u32, bool) {
        (self.visit.engine.tuning.fuel, self.visit.tick(in_loop))
    }

    fn batch(&mut self, site: usize) {
        self.visit.batch(site);
    }

    fn call_out(&mut self, callout: usize) -> bool {
        self.visit.call_out(callout).map_err(|aftermath| self.aftermath = Some(aftermath)).is_ok()
    }

    fn draw(&mut self, scale: Scale) -> u64 {
        self.visit.task.draw(scale)
    }
}

impl Stopped for Frame<'_> {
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
    fn get(&self, _: &Visit, node: NodeId) -> Option<u64> {
        self.get(node)
    }
}
