//! Compiles an XML-VM document, and every document that it names, into one verified [`Program`](xvm_bytecode::Program).
//!
//! ```
//! let source = r##"<XMLVM><START/><SHOW register="#42"/><QUIT/></XMLVM>"##;
//! let compiled = xvm_xml::compile_source("answer.xml", source, &Default::default())?;
//! assert_eq!(compiled.program.listing(0).to_string(), "show value=#42");
//! # Ok::<(), xvm_xml::Diagnostics>(())
//! ```
//!
//! Each document is read once: `xml` yields its nodes, `element` holds each tag against the
//! [`table`], and `lower` makes an instruction of it. `link` then joins the documents, `registers`
//! numbers the registers, and `lint` finds the warnings. [`emit`] goes the other way.
#![forbid(unsafe_code)]

mod document;
mod element;
mod emit;
mod entries;
mod escape;
mod fetch;
mod link;
mod lint;
mod literal;
mod locate;
mod lower;
mod operand;
mod pools;
mod problem;
mod registers;
mod schema;
mod sources;
mod suggest;
pub mod table;
mod xml;

pub use emit::emit;
pub use schema::write_schema;
pub use xml::decode_text;
pub use xvm_diagnostics::{Compiled, Diagnostic, Diagnostics, Severity, Site};

use locate::Origin;
use std::path::{Path, PathBuf};

/// Compiles the document at `path`.
pub fn compile_file(path: &Path, options: &Options) -> Result<Compiled, Diagnostics> {
    let bytes = locate::read(path)
        .map_err(|error| Diagnostics::of(format!("cannot read {}: {error}", path.display())))?;
    compile_bytes(path, bytes, options)
}

/// Compiles `bytes`, in any encoding that XML allows, as though they were the file at `path`.
pub fn compile_bytes(
    path: &Path,
    bytes: Vec<u8>,
    options: &Options,
) -> Result<Compiled, Diagnostics> {
    link::link(Origin::main(path), xml::decode(bytes), options)
}

/// Compiles `text` as though it were the file `name`, beside which the files it names are found.
pub fn compile_source(name: &str, text: &str, options: &Options) -> Result<Compiled, Diagnostics> {
    link::link(Origin::main(Path::new(name)), xml::Decoded::new(text.into(), text.len()), options)
}

/// How the documents that a program names are found, and how large they may be.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where a URL's last segment is looked up, after the folder of the document that names it.
    pub library_dirs: Vec<PathBuf>,
    /// Download URLs instead of looking them up.
    pub fetch: bool,
    /// Refuse every `file` attribute, for a document that somebody else has sent.
    pub is_confined: bool,
    /// The most that entities may expand a document to, if that is less than the language allows.
    pub max_bytes: Option<usize>,
}
