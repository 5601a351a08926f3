//! Gets a program from a file, whichever form it has.

use std::path::Path;
use xvm_bytecode::{LoadError, Program};
use xvm_compiler::{Options, compile_file};

/// The error is a whole message.
pub fn load(path: &Path) -> Result<Program, String> {
    load_with(path, &Options::default())
}

/// Warnings are left to `xvmc`, so that the XML and the compiled file run alike.
pub fn load_with(path: &Path, options: &Options) -> Result<Program, String> {
    match compiled(path).map_err(|error| format!("error: {}: {error}", path.display()))? {
        Some(program) => Ok(program),
        None => Ok(compile_file(path, options).map_err(|errors| errors.to_string())?.program),
    }
}

/// `None` if the file is to be read as XML, as a pipe always is, since it cannot be read twice.
fn compiled(path: &Path) -> Result<Option<Program>, LoadError> {
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.len() == 0 {
        return Ok(None);
    }
    match Program::load(path) {
        Err(LoadError::NotBytecode) => Ok(None),
        loaded => loaded.map(Some),
    }
}
