//! Which engine a job gets: the one that its options ask for, as far as the address space allows.

use crate::memory::{self, INTERPRETER_BYTES};
use crate::{EngineKind, Options};
use std::num::NonZero;
use std::sync::Arc;
use std::thread::available_parallelism;
use xvm_bytecode::Program;
use xvm_engine::{Interpreter, Tuning};
use xvm_machine::{Engine, Reference};

/// Lends `work` the engine that `options` ask for, and tells it how many threads can afford one.
/// This is for a scheduler other than the local one.
pub fn with_engine<T>(
    program: &Arc<Program>,
    options: &Options,
    work: impl FnOnce(&dyn Engine, usize) -> T,
) -> T {
    match affordable_interpreters(
        options,
        AddressSpace::of(memory::resource_limit(), options, false),
    ) {
        (0, _) => work(&Reference::new(program), usize::MAX),
        (threads, tuning) => work(&Interpreter::new(program.clone(), tuning), threads),
    }
}

/// The address space of a process under `ulimit -v` or `ulimit -d`.
#[derive(Clone, Copy)]
pub struct AddressSpace {
    limit: u64,
    /// The most that the engine may reserve.
    for_engine: usize,
}

impl AddressSpace {
    /// `None` if there is no `limit`.
    pub fn of(limit: Option<u64>, options: &Options, holds_results: bool) -> Option<AddressSpace> {
        let limit = limit?;
        let for_engine = match options.engine_space {
            Some(bytes) => bytes.try_into().unwrap_or(usize::MAX),
            None if holds_results => memory::spare_space_beside_results(limit, options.max_memory),
            None => usize::MAX,
        };
        Some(AddressSpace { limit, for_engine })
    }
}

/// How many threads can reserve what the interpreter wants, and still leave the job all of its
/// limit; and their tuning, which has the JIT only if that costs no thread.
pub fn affordable_interpreters(options: &Options, space: Option<AddressSpace>) -> (usize, Tuning) {
    let mut tuning = options.engine.tune(options.tuning);
    let spare = match (options.engine, space) {
        (EngineKind::Reference, _) => return (0, tuning),
        (_, None) => return (usize::MAX, tuning),
        (_, Some(AddressSpace { limit, for_engine })) => {
            tuning = memory::fit_code(tuning, limit);
            memory::spare_space(limit, options.max_memory).min(for_engine)
        }
    };
    let with_jit = spare / (INTERPRETER_BYTES + xvm_engine::JIT_RESERVED_BYTES);
    let wanted = NonZero::new(options.threads).or_else(|| available_parallelism().ok());
    if tuning.jit_after.is_some() && wanted.is_some_and(|wanted| wanted.get() <= with_jit) {
        return (with_jit, tuning);
    }
    tuning.jit_after = None;
    (spare / INTERPRETER_BYTES, tuning)
}
