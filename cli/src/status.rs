//! Exit statuses, and the message that goes with one.

use std::fmt::Display;
use std::io::{self, Write};

pub const RUN_TIME_ERROR: u8 = 1;
/// A bad program, file, input or command line.
pub const BAD_REQUEST: u8 = 2;
/// As a shell reports a command that SIGINT ended.
pub const INTERRUPTED: u8 = 130;
/// As a shell reports a command that SIGPIPE ended.
pub const CLOSED_PIPE: u8 = 141;

/// Writes a message to standard error. Unlike `eprintln!` it does not panic if that is closed.
pub fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}
