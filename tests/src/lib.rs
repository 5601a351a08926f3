//! What the test suites share: running a program in process, reading a case's expectations, and
//! comparing an engine with the reference on random programs.

pub mod case;
pub mod differential;
pub mod generator;
mod outcome;

pub use outcome::{Outcome, compile, engines, options};

use std::path::{Path, PathBuf};

/// A file or folder, given from the top of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}
