//! The options that say where the documents of a program are.

use crate::{Bytecode, CompileOptions, Error, read_bytecode};
use clap::Args;
use std::path::{Path, PathBuf};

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
    pub fn options(&self) -> CompileOptions {
        CompileOptions {
            library_dirs: self.library_dirs.clone(),
            fetch: self.fetch,
            ..CompileOptions::default()
        }
    }
}

pub fn load(path: &Path, linking: &Linking) -> Result<Bytecode, Error> {
    read_bytecode(path, &linking.options())
}
