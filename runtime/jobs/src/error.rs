//! The ways in which a job does not succeed.

use crate::{CheckpointError, InputError, Report};
use std::{fmt, io};

/// Shown, it is a whole message that opens with `error`.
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
    /// [`crate::Options::interrupt`] was set.
    Interrupted,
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
