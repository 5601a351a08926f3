//! What the test suites share: running a program in process, reading a case's expectations, and
//! comparing an engine with the reference on random programs.
#![forbid(unsafe_code)]

pub mod case;
pub mod differential;
pub mod generator;
mod outcome;
mod round_trip;

pub use outcome::{Outcome, compile, engines, options};
pub use round_trip::check_emitted;

use std::path::{Path, PathBuf};

/// A small `.xvb` whose source unpacks to a little over `bytes`. It fails, so the source is needed.
pub fn source_bomb(bytes: usize) -> Vec<u8> {
    let text = format!("<XMLVM><START/><FAIL message='no'/></XMLVM>\n{}", " ".repeat(bytes));
    let compiled = xvm_xml::compile_source("bomb.xml", &text, &Default::default());
    compiled.expect("a sound program").program.to_bytes()
}

/// A file or folder, given from the top of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}
