//! Gets bytecode from XML, from Python or from a `.xvb` file.

use crate::{CompileOptions, Error};
use std::path::Path;
use xvm_bytecode::{LoadError, Program, is_python_name};
use xvm_diagnostics::{Compiled, Diagnostics};

/// Verifies a `.xvb` file, which its content tells from the others, or compiles a source file and
/// those that it names. Warnings are left to `xvmc`, so that source and compiled file run alike.
pub fn read_bytecode(path: &Path, options: &CompileOptions) -> Result<Program, Error> {
    let unreadable = |error| Error::new("compile", format!("{}: {error}", path.display()));
    match compiled(path).map_err(unreadable)? {
        Some(program) => Ok(program),
        None => Ok(compile_file(path, options)?.program),
    }
}

/// Compiles a file whose name ends in `.py` as Python, and any other as XML.
pub fn compile_file(path: &Path, options: &CompileOptions) -> Result<Compiled, Diagnostics> {
    match is_python_name(path.as_os_str().as_encoded_bytes()) {
        true if options.is_confined => {
            let text = std::fs::read_to_string(path).map_err(|error| {
                Diagnostics::of(format!("cannot read {}: {error}", path.display()))
            })?;
            xvm_python::compile_source(
                &path.file_name().unwrap_or_default().to_string_lossy(),
                &text,
            )
        }
        true => xvm_python::compile_file(path),
        false => xvm_xml::compile_file(path, options),
    }
}

/// `None` if the file is to be read as source, as a pipe always is, since it cannot be read twice.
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
