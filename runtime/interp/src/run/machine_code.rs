//! A visit to machine code: answering its traps.

use super::exits::Stopped;
use super::visit::Visit;
use xvm_jit::{Code, Departure, Frame, Run, Stack, Trap};
use xvm_machine::Event;
use xvm_optimizer::ir::{FunctionId, NodeId, StateId};

impl Visit<'_> {
    #[inline]
    pub fn run_machine_code(&mut self, code: &Code, calls: usize) -> Result<(), Event> {
        let Some(mut stack) = self.shop.stack.take().or_else(|| Stack::new().ok()) else {
            self.engine.cache().lacks_jit = true;
            self.compiled.retire();
            return self.finish();
        };
        let outcome =
            self.answer_traps(&mut Run::new(code, &mut stack, calls, self.engine.tuning.simd));
        self.shop.stack = Some(stack);
        outcome
    }

    #[inline]
    fn answer_traps(&mut self, run: &mut Run) -> Result<(), Event> {
        let mut aftermath = None;
        let departure = loop {
            let pages = self.shop.disk_side.pages(&mut self.task.disk);
            match run.resume(pages, &mut self.shop.scratch) {
                Trap::Fuel { in_loop } => {
                    run.refuel(self.engine.tuning.fuel);
                    if !self.tick(in_loop) {
                        run.leave();
                    }
                }
                Trap::Batch(site) => self.batch(site),
                Trap::Callout(callout) => {
                    aftermath = self.call_out(callout).err();
                    if aftermath.is_some() {
                        run.leave();
                    }
                }
                Trap::Left(departure) => break departure,
                Trap::Refused => return self.finish(),
            }
        };
        run.frames().for_each(|frame| self.write(&frame));
        match departure {
            Departure::Check(cause) => self.note_exit(cause),
            Departure::Access(cause, address) => {
                _ = address.try_into().map(|address| self.note_access(address));
                self.note_exit(cause);
            }
            Departure::AfterCallout(callout) => {
                let aftermath = aftermath.unwrap_or_else(|| self.aftermath(callout, Ok(())));
                return self.finish_callout(*aftermath);
            }
        }
        self.finish()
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
