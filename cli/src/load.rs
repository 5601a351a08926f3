//! Gets a program from a file, whichever form it has.

use clap::Args;
use std::path::{Path, PathBuf};
use xvm_bytecode::{LoadError, Program};
use xvm_compiler::{Options, compile_file};

#[derive(Args)]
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
        Options { library_dirs: self.library_dirs.clone(), fetch: self.fetch, is_confined: false }
    }
}

/// The error is a whole message. Warnings are left to `xvmc`, so that the XML and the compiled file
/// run alike.
pub fn load(path: &Path, linking: &Linking) -> Result<Program, String> {
    match compiled(path).map_err(|error| format!("error: {}: {error}", path.display()))? {
        Some(program) => Ok(program),
        None => {
            Ok(compile_file(path, &linking.options()).map_err(|errors| errors.to_string())?.program)
        }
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
