//! Gets bytecode from XML or from a `.xvb` file.

use crate::{CompileOptions, Error};
use std::path::Path;
use xvm_bytecode::{LoadError, Program};

/// Verifies a `.xvb` file, or compiles an XML file and those that it names. The content tells which
/// it is. Warnings are left to `xvmc`, so that the XML and the compiled file run alike.
pub fn read_bytecode(path: &Path, options: &CompileOptions) -> Result<Program, Error> {
    let unreadable = |error| Error::new("compile", format!("{}: {error}", path.display()));
    match compiled(path).map_err(unreadable)? {
        Some(program) => Ok(program),
        None => Ok(xvm_xml::compile_file(path, options)?.program),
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
