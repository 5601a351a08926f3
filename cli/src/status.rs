//! Exit statuses, and the message that goes with one.

use crate::{Error, signals};
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind::BrokenPipe, Write};
use std::process::ExitCode;
use xvm_jobs::RunError;

pub const RUN_TIME_ERROR: u8 = 1;
/// A bad program, file, input or command line.
pub const BAD_REQUEST: u8 = 2;
/// SIGINT or SIGTERM has stopped the command, and [`conclude`] will let that signal end the process.
pub const INTERRUPTED: u8 = 130;
/// As a shell reports a command that SIGPIPE ended.
pub const CLOSED_PIPE: u8 = 141;

/// How a job has ended, if not well.
pub struct JobFailure {
    pub status: u8,
    pub error: Error,
}

impl JobFailure {
    pub fn bad_request(message: impl ToString) -> JobFailure {
        Error::new("input", message).into()
    }

    /// Says why, unless the user has brought it about, and gives the exit status.
    pub fn report(self) -> u8 {
        if !matches!(self.status, INTERRUPTED | CLOSED_PIPE) {
            say(self.error);
        }
        self.status
    }
}

impl From<Error> for JobFailure {
    fn from(error: Error) -> JobFailure {
        let status = match &*error.kind {
            "compile" | "input" => BAD_REQUEST,
            "interrupted" => INTERRUPTED,
            _ => RUN_TIME_ERROR,
        };
        JobFailure { status, error }
    }
}

impl From<RunError> for JobFailure {
    fn from(error: RunError) -> JobFailure {
        let failure = JobFailure::from(Error::from(&error));
        match error {
            RunError::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                JobFailure { status: CLOSED_PIPE, ..failure }
            }
            _ => failure,
        }
    }
}

/// A command that a signal has stopped dies of that signal here. A shell takes any exit, even with
/// 130, to mean that the command has dealt with Ctrl-C, and goes on with its loop.
pub fn conclude(status: ExitCode) -> ExitCode {
    match signals::caught() {
        Some(signal) if status == INTERRUPTED.into() => signals::die_of(signal),
        _ => status,
    }
}

/// Has `write` print a command's whole result.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.kind() == BrokenPipe => CLOSED_PIPE.into(),
        Err(error) => {
            say(format_args!("error: cannot write to standard output: {error}"));
            RUN_TIME_ERROR.into()
        }
    }
}

/// Writes a message to standard error. Unlike `eprintln!` it does not panic if that is closed.
pub fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}
