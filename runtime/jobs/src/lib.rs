//! Runs a verified program as a job: it checks the inputs, schedules the tasks on every core,
//! writes the main task's lines, and reports what went wrong.

#![forbid(unsafe_code)]

pub mod call;
mod checkpoint;
pub mod debug;
mod driver;
mod ending;
mod engines;
mod error;
mod exchange;
mod explanation;
mod fibers;
mod inputs;
mod job;
mod limits;
mod loaded;
pub mod memory;
mod options;
mod output;
mod resources;
mod stream;
pub mod watch;
mod worker;

pub use checkpoint::{Checkpoint, CheckpointError, Checkpointing, SavedState, Warn};
pub use engines::with_engine;
pub use error::RunError;
pub use explanation::LoopExplanation;
pub use inputs::{Borrowed, Given, InputError, InputHelp, Inputs};
pub use loaded::LoadedProgram;
pub use options::{EngineKind, Options};
pub use resources::Resources;
pub use stream::{OutputSink, Splitter};
pub use xvm_engine::{Activity, Dump, Insight, LoopFate, Pass, Tuning, jit_obstacle, simd_levels};
pub use xvm_machine::Tier;
pub use xvm_scheduler::{Report, describe_bytes};

use std::sync::Arc;
use xvm_bytecode::Program;

/// As [`LoadedProgram::run`], for a program that runs once.
pub fn run(
    program: &Arc<Program>,
    inputs: &Inputs,
    options: &Options,
    out: &mut (dyn OutputSink + Send),
) -> Result<(), RunError> {
    LoadedProgram::new(program.clone()).run(&Resources::default(), inputs, options, out)
}

/// As [`run`], and also tells what the interpreter made of the hot code.
pub fn run_with_insight(
    program: &Arc<Program>,
    inputs: &Inputs,
    options: &Options,
    out: &mut (dyn OutputSink + Send),
) -> (Result<(), RunError>, Insight) {
    let loaded = LoadedProgram::new(program.clone());
    let result = loaded.run(&Resources::default(), inputs, options, out);
    (result, loaded.insights().pop().unwrap_or_default())
}

/// As [`Resources::resume`], on threads of its own.
pub fn resume(options: &Options, out: &mut (dyn OutputSink + Send)) -> Result<(), RunError> {
    Resources::default().resume(options, out)
}
