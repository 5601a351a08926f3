//! Runs a verified program as a job: it checks the inputs, schedules the tasks on every core,
//! writes the main task's lines, and reports what went wrong.

#![forbid(unsafe_code)]

mod error;
mod exchange;
mod explanation;
mod inputs;
mod job;
mod memory;
mod options;
mod output;
mod report;
mod schedule;
mod worker;

pub use error::RunError;
pub use explanation::LoopExplanation;
pub use inputs::{InputError, Inputs};
pub use options::{EngineKind, Options};
pub use report::Report;
pub use xvm_interp::{Activity, Insight, LoopFate, Tuning, jit_obstacle, simd_levels};

use job::Job;
use std::io::Write;
use std::sync::Arc;
use xvm_bytecode::Program;
use xvm_interp::Interpreter;
use xvm_machine::Reference;

/// Runs `program` to its end, on the calling thread and, once it has work for them, on others.
///
/// The main task's lines go to `out`, which needs no buffer. It is flushed some twenty times a
/// second even if nothing was written, so that it can fail, and end the job, when its reader is gone.
pub fn run(
    program: &Arc<Program>,
    inputs: &Inputs,
    options: &Options,
    out: &mut (dyn Write + Send),
) -> Result<(), RunError> {
    run_then(program, inputs, options, out, |_| ()).0
}

/// As [`run`], and also tells what the interpreter made of the hot code.
pub fn run_with_insight(
    program: &Arc<Program>,
    inputs: &Inputs,
    options: &Options,
    out: &mut (dyn Write + Send),
) -> (Result<(), RunError>, Insight) {
    run_then(program, inputs, options, out, |interpreter| interpreter.insight())
}

fn run_then<T: Default>(
    program: &Arc<Program>,
    inputs: &Inputs,
    options: &Options,
    out: &mut (dyn Write + Send),
    inspect: impl FnOnce(&Interpreter) -> T,
) -> (Result<(), RunError>, T) {
    let job = Job::new(program, options, out);
    let (interpreters, tuning) = memory::affordable_interpreters(options);
    if interpreters == 0 {
        return (job.run(&Reference::new(program), usize::MAX, inputs), T::default());
    }
    let interpreter = Interpreter::new(program, Tuning { ignores_requests: true, ..tuning });
    (job.run(&interpreter, interpreters, inputs), inspect(&interpreter))
}
