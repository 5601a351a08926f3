//! The interface of an engine, and the reference engine.

use crate::{Event, Host, Task};
use xvm_bytecode::{Pc, Program};

/// A way to run one program's tasks.
pub trait Engine: Sync {
    /// Each thread makes one, and keeps it for the whole job.
    fn runner(&self) -> Box<dyn Runner + '_>;
}

/// One thread's part of an [`Engine`], which runs one task at a time.
pub trait Runner {
    /// Runs `task` until an event, asking [`Host::keep_running`] every 50 to 100 microseconds.
    /// Afterwards all of the task's state is in `task`: it may be stepped, changed, or run on
    /// another thread before this runner sees it again.
    fn run(&mut self, task: &mut Task, host: &mut dyn Host) -> Event;

    /// What it was doing when it last paused.
    fn last_work(&self) -> Work;

    /// The instruction that a sample of that goes to, if it was in a compiled loop.
    fn place_in_loop(&mut self, _: &Task) -> Option<PlaceInLoop> {
        None
    }
}

/// An instruction of a compiled loop, which may lie in routines that were inlined there.
#[derive(Clone, Debug)]
pub struct PlaceInLoop {
    pub pc: Pc,
    /// The calls of those routines, the outermost first.
    pub calls: Vec<Pc>,
    /// How many of the task's innermost open calls they take the place of.
    pub replaced: usize,
}

/// What a runner was doing when it paused, for the profiler.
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
        Box::new(ReferenceRunner { program: self.program, fuel: STEPS_PER_TICK, behind: None })
    }
}

const STEPS_PER_TICK: u32 = 20_000;

struct ReferenceRunner<'p> {
    program: &'p Program,
    fuel: u32,
    behind: Option<Pc>,
}

impl Runner for ReferenceRunner<'_> {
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
