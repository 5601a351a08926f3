//! What another scheduler needs to run tasks just as a local job does.

pub use crate::schedule::{Pace, RunQueue, lock, turn_length};

use crate::{Options, memory};
use xvm_bytecode::Program;
use xvm_engine::Interpreter;
use xvm_machine::{Engine, Event, Host, Reference, Runner, Task};

/// Lends `work` the engine that `options` ask for, and tells it how many threads can afford one.
pub fn with_engine<T>(
    program: &Program,
    options: &Options,
    work: impl FnOnce(&dyn Engine, usize) -> T,
) -> T {
    match memory::affordable_interpreters(options) {
        (0, _) => work(&Reference::new(program), usize::MAX),
        (threads, tuning) => work(&Interpreter::new(program, tuning), threads),
    }
}

/// Runs a task until its next event. It `has_waited` if its last was a join or a `TAKE`.
#[inline]
pub fn advance(
    task: &mut Task,
    has_waited: bool,
    program: &Program,
    runner: &mut dyn Runner,
    host: &mut dyn Host,
) -> Event {
    if let Err(exhausted) = task.unpack() {
        return exhausted.into();
    }
    // A join often waits again at once, which is not worth entering an engine for.
    if has_waited && let Err(event) = task.step(program, host) {
        return event;
    }
    runner.run(task, host)
}
