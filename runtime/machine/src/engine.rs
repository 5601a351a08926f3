//! What runs a task, and the plainest thing that does.

use crate::{Fault, Host, Task, Values};
use xvm_bytecode::{Pc, Program};

/// A way to run one program's tasks.
pub trait Engine: Sync {
    /// One for each thread, kept for the whole job.
    fn runner(&self) -> Box<dyn Runner + '_>;
}

pub trait Runner {
    /// Runs `task` until an event, asking [`Host::keep_running`] every 50 to 100 microseconds.
    /// Afterwards all of the task's state is in `task`: it may be stepped, changed, or run on
    /// another thread before this runner sees it again.
    fn run(&mut self, task: &mut Task, host: &mut dyn Host) -> Event;

    /// What it was doing when it last paused.
    fn last_work(&self) -> Work;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub tier: Tier,
    /// The instruction that took the time, if the task has gone past it.
    pub behind: Option<Pc>,
}

/// A way in which code is executed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    #[default]
    Stepper,
    Interpreter,
    Batches,
    MachineCode,
}

/// Why a task stopped running.
#[derive(Debug)]
pub enum Event {
    /// The host asked for the thread. The task can go on at its `pc`.
    Paused,
    /// The instruction at `pc` waits for a fork's outcome to be [delivered](Task::deliver).
    Joining,
    /// The `TAKE` at `pc` waits for the segment that [`Host::take`] did not have.
    Taking,
    /// The task ended, with these values if it returned any.
    Done(Option<Box<Values>>),
    Failed(Fault),
}

impl<T: Into<Fault>> From<T> for Event {
    fn from(fault: T) -> Event {
        Event::Failed(fault.into())
    }
}

/// The engine that walks the unoptimised instructions.
pub struct Reference<'p> {
    program: &'p Program,
}

impl Reference<'_> {
    pub fn new(program: &Program) -> Reference<'_> {
        Reference { program }
    }
}

impl Engine for Reference<'_> {
    fn runner(&self) -> Box<dyn Runner + '_> {
        Box::new(Walker { program: self.program, fuel: STEPS_PER_TICK, behind: None })
    }
}

const STEPS_PER_TICK: u32 = 20_000;

struct Walker<'p> {
    program: &'p Program,
    fuel: u32,
    behind: Option<Pc>,
}

impl Runner for Walker<'_> {
    fn run(&mut self, task: &mut Task, host: &mut dyn Host) -> Event {
        loop {
            while self.fuel > 0 {
                self.fuel -= 1;
                let pc = task.pc;
                if let Err(event) = task.step(self.program, host) {
                    self.behind = Some(pc);
                    return event;
                }
            }
            self.fuel = STEPS_PER_TICK;
            if !host.keep_running() {
                self.behind = None;
                return Event::Paused;
            }
        }
    }

    fn last_work(&self) -> Work {
        Work { tier: Tier::Stepper, behind: self.behind }
    }
}
