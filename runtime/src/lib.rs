//! Runs a verified program as a job: it checks the inputs, schedules the tasks on every core,
//! writes the main task's lines, and reports what went wrong.

#![forbid(unsafe_code)]

mod error;
mod exchange;
mod inputs;
mod job;
mod memory;
mod options;
mod output;
mod report;
mod schedule;
mod worker;

pub use error::RunError;
pub use inputs::{InputError, Inputs};
pub use options::{EngineKind, Options};
pub use report::Report;

use job::Job;
use std::io::Write;
use std::sync::Arc;
use xvm_bytecode::Program;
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
    let job = Job::new(program, options, out);
    match options.engine {
        EngineKind::Auto | EngineKind::Interp | EngineKind::Reference => {
            job.run(&Reference::new(program), inputs)
        }
    }
}
