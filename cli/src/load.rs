//! Gets a program from a file.

use std::path::Path;
use xvm_bytecode::Program;

/// The error is a whole message.
pub fn load(path: &Path) -> Result<Program, String> {
    Program::load(path).map_err(|error| format!("error: {}: {error}", path.display()))
}
