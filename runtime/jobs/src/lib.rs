//! Runs a verified program as a job: it checks the inputs, schedules the tasks on every core,
//! writes the main task's lines, and reports what went wrong.

#![forbid(unsafe_code)]

mod checkpoint;
pub mod debug;
mod engines;
mod error;
mod exchange;
mod explanation;
mod fibers;
mod inputs;
mod job;
mod limits;
pub mod memory;
mod options;
mod output;
mod stream;
pub mod watch;
mod worker;

pub use checkpoint::{Checkpoint, CheckpointError, Checkpointing, Progress, Warn};
pub use engines::with_engine;
pub use error::RunError;
pub use explanation::LoopExplanation;
pub use inputs::{Given, InputError, InputHelp, Inputs};
pub use options::{EngineKind, Options};
pub use stream::{Audience, Splitter};
pub use xvm_engine::{Activity, Dump, Insight, LoopFate, Pass, Tuning, jit_obstacle, simd_levels};
pub use xvm_machine::Tier;
pub use xvm_scheduler::{Report, describe_bytes};

use checkpoint::{Resumable, Saver};
use fibers::Tasks;
use job::Job;
use limits::Limits;
use std::sync::Arc;
use xvm_bytecode::Program;
use xvm_engine::Interpreter;
use xvm_machine::{Reference, Task};

/// Runs `program` to its end, on the calling thread and, once it has work for them, on others.
///
/// The main task's lines and outputs go to `out`, which needs no buffer. It is flushed some twenty times a
/// second even if nothing was written, so that it can fail, and end the job, when its reader is gone.
pub fn run(
    program: &Arc<Program>,
    inputs: &Inputs,
    options: &Options,
    out: &mut (dyn Audience + Send),
) -> Result<(), RunError> {
    run_then(program, inputs, options, out, |_| ()).0
}

/// As [`run`], and also tells what the interpreter made of the hot code.
pub fn run_with_insight(
    program: &Arc<Program>,
    inputs: &Inputs,
    options: &Options,
    out: &mut (dyn Audience + Send),
) -> (Result<(), RunError>, Insight) {
    run_then(program, inputs, options, out, |interpreter| interpreter.insight())
}

/// Goes on with the job in the folder that `options.checkpointing` names, and returns as [`run`]
/// would have. `out` gets the job's whole output, from its first line. The seed is the job's own.
///
/// # Panics
/// If `options` name no folder.
pub fn resume(options: &Options, out: &mut (dyn Audience + Send)) -> Result<(), RunError> {
    let checkpointing = options.checkpointing.as_ref().expect("a job is resumed from a folder");
    let limits = Limits::new(options);
    let (_entered, out) = (limits.budget.enter(), &mut Splitter::new(out));
    let Some(Resumable { program, seed, tasks, saver }) =
        Resumable::open(checkpointing, &limits.budget, out)?
    else {
        return Ok(());
    };
    let options = Options { seed, ..options.clone() };
    execute(Job::new(&program, &options, limits, Some(saver), out), tasks, |_| ()).0
}

fn run_then<T: Default>(
    program: &Arc<Program>,
    inputs: &Inputs,
    options: &Options,
    out: &mut (dyn Audience + Send),
    inspect: impl FnOnce(&Interpreter) -> T,
) -> (Result<(), RunError>, T) {
    let limits = Limits::new(options);
    let (_entered, out) = (limits.budget.enter(), &mut Splitter::new(out));
    let begun = inputs.bind(program).map_err(RunError::Input).and_then(|mut console| {
        if let Some(note) = options.checkpointing.as_ref().and_then(|how| how.note.as_deref()) {
            console.lines.note(note);
        }
        let mut tasks = Tasks::first(Task::main(program, options.seed), console);
        let begin = |how| Saver::begin(how, program, options.seed, &mut tasks, &limits.budget);
        let saver = options.checkpointing.as_ref().map(begin).transpose();
        Ok((tasks, saver.map_err(RunError::Checkpoint)?))
    });
    match begun {
        Ok((tasks, saver)) => {
            execute(Job::new(program, options, limits, saver, out), tasks, inspect)
        }
        Err(error) => (Err(error), T::default()),
    }
}

fn execute<T: Default>(
    job: Job,
    tasks: Tasks,
    inspect: impl FnOnce(&Interpreter) -> T,
) -> (Result<(), RunError>, T) {
    let Job { program, options, .. } = job;
    let (interpreters, tuning) = memory::affordable_interpreters(options);
    if interpreters == 0 {
        return (job.run(&Reference::new(program), usize::MAX, tasks), T::default());
    }
    let ignores_requests = options.checkpointing.is_none();
    let interpreter = Interpreter::new(program.clone(), Tuning { ignores_requests, ..tuning });
    (job.run(&interpreter, interpreters, tasks), inspect(&interpreter))
}
