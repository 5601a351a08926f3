//! The engine that a job's options ask for, for a scheduler other than the local one.

use crate::{Options, memory};
use std::sync::Arc;
use xvm_bytecode::Program;
use xvm_engine::Interpreter;
use xvm_machine::{Engine, Reference};

/// Lends `work` the engine that `options` ask for, and tells it how many threads can afford one.
pub fn with_engine<T>(
    program: &Arc<Program>,
    options: &Options,
    work: impl FnOnce(&dyn Engine, usize) -> T,
) -> T {
    match memory::affordable_interpreters(options) {
        (0, _) => work(&Reference::new(program), usize::MAX),
        (threads, tuning) => work(&Interpreter::new(program.clone(), tuning), threads),
    }
}
