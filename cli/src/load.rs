//! Gets a program from a file, whichever form it has.

use crate::Error;
use clap::Args;
use std::path::{Path, PathBuf};
use xvm_bytecode::{LoadError, Program};
use xvm_xml::{Options, compile_file};

#[derive(Args, Default)]
pub struct Linking {
    /// Also look here for the documents that are named by URL; may be repeated
    #[arg(short = 'L', value_name = "DIR")]
    library_dirs: Vec<PathBuf>,
    /// Download the documents that are named by URL, instead of looking them up
    #[arg(long)]
    fetch: bool,
}

impl Linking {
    pub fn options(&self) -> Options {
        Options { library_dirs: self.library_dirs.clone(), fetch: self.fetch, ..Options::default() }
    }
}

/// Warnings are left to `xvmc`, so that the XML and the compiled file run alike.
pub fn load(path: &Path, linking: &Linking) -> Result<Program, Error> {
    let unreadable = |error| Error::new("compile", format!("{}: {error}", path.display()));
    match compiled(path).map_err(unreadable)? {
        Some(program) => Ok(program),
        None => Ok(compile_file(path, &linking.options())?.program),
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
