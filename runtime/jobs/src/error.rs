//! The ways in which a job does not succeed.

use crate::{CheckpointError, InputError, Report};
use std::sync::Arc;
use std::{fmt, io};
use xvm_bytecode::Program;
use xvm_machine::Outcome;

/// Why a job did not succeed. Displayed, it is a whole message that opens with `error`.
#[derive(Debug)]
pub enum RunError {
    /// The job did not start.
    Input(InputError),
    /// The job did not start or resume, because of its checkpoint folder.
    Checkpoint(CheckpointError),
    /// A run-time error of the program, or a limit.
    Failed(Box<Report>),
    /// The main task's lines could not be written.
    Output(io::Error),
    /// The job was cancelled.
    Interrupted,
}

impl RunError {
    /// The result of a job that ended with `outcome`, whose lines are those that were never joined.
    pub(crate) fn check(outcome: Outcome, program: &Arc<Program>) -> Result<(), RunError> {
        let Err(fault) = outcome.result else { return Ok(()) };
        let report = Report::new(program.clone(), fault).with_unjoined(&outcome.lines);
        Err(RunError::Failed(Box::new(report)))
    }
}

impl From<CheckpointError> for RunError {
    fn from(error: CheckpointError) -> RunError {
        RunError::Checkpoint(error)
    }
}

impl From<io::Error> for RunError {
    fn from(error: io::Error) -> RunError {
        RunError::Output(error)
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            RunError::Input(error) => write!(f, "error: {error}"),
            RunError::Checkpoint(error) => write!(f, "error: {error}"),
            RunError::Failed(report) => report.fmt(f),
            RunError::Output(error) => write!(f, "error[io]: cannot write the output: {error}"),
            RunError::Interrupted => f.write_str("error: interrupted"),
        }
    }
}

impl std::error::Error for RunError {}
