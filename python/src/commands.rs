//! The commands `xvm` and `xvmc`, for the wheel's scripts.

use pyo3::prelude::*;
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

/// Gives the exit status. The first argument is the command's own name.
#[pyfunction]
pub fn run_command(py: Python, is_compiler: bool, arguments: Vec<OsString>) -> u8 {
    let main = if is_compiler { xvm::commands::xvmc::main } else { xvm::commands::xvm::main };
    let status = py.detach(|| main(&arguments));
    // Only a Rust program does this by itself at its end.
    _ = std::io::stdout().flush();
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(1)
}
