//! The compiler, through its public interface.

mod errors;
mod instructions;
mod linking;
mod sources;
mod spellings;
mod suggestions;
mod warnings;
mod well_formed;

use xvm_bytecode::Program;
use xvm_xml::{Compiled, Diagnostics, Options, compile_source};

fn compile(text: &str) -> Result<Compiled, Diagnostics> {
    compile_source("test.xml", text, &Options::default())
}

/// A whole document that starts with `body`.
fn document(body: &str) -> String {
    format!("<XMLVM><START/>{body}<QUIT/></XMLVM>")
}

fn listing(program: &Program) -> Vec<String> {
    (0..program.code.len() as u32).map(|pc| program.listing(pc).to_string()).collect()
}

fn messages(diagnostics: &Diagnostics) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic.message.as_str()).collect()
}

/// Asserts that there is exactly one error, and that it says `part`.
#[track_caller]
fn assert_refused(outcome: Result<Compiled, Diagnostics>, part: &str) {
    let Err(errors) = outcome else { panic!("compiled, but expected {part:?}") };
    assert!(
        errors.len() == 1 && errors.to_string().contains(part),
        "expected {part:?} in:\n{errors}"
    );
}
