//! The input is the body of a `.xvb`, which gets a right header. What passes the verifier can be
//! listed and emitted, and does the same on every engine.

use crate::confined;
use std::sync::Arc;
use xvm_bytecode::{Document, ErrorKind, FORMAT_VERSION, MAGIC, Module, Program, Source};
use xvm_jobs::{EngineKind, Inputs};
use xvm_tests::generator::generate_brief;
use xvm_tests::{Outcome, compile};
use xxhash_rust::xxh3::xxh3_64;

fn header(body: &[u8]) -> Vec<u8> {
    let [length, checksum] = [body.len() as u64, xxh3_64(body)].map(u64::to_le_bytes);
    [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &length, &checksum].concat()
}

pub fn check(body: &[u8]) -> bool {
    let Ok(program) = Program::from_bytes(&[&header(body), body].concat()) else { return false };
    let program = Arc::new(program);
    for pc in 0..program.code.len() as u32 {
        std::hint::black_box((program.listing(pc).to_string(), program.entry_name(pc)));
    }
    std::hint::black_box(xvm_xml::emit(&program, &mut std::io::sink()).is_ok());
    let run = |engine| Outcome::of(&program, &Inputs::default(), &confined(engine, body.len()));
    // Where a limit strikes, and what follows the misuse of a segment, is open.
    let is_open = |it: &Outcome| matches!(it.kind, Some(ErrorKind::Limit | ErrorKind::Segment));
    let expected = run(EngineKind::Reference);
    for engine in [EngineKind::Interp, EngineKind::Jit, EngineKind::Auto] {
        let outcome = run(engine);
        if !is_open(&expected) && !is_open(&outcome) {
            assert_eq!(outcome.difference_from(&expected), None, "on {engine:?}");
        }
    }
    true
}

/// The shorter of some random programs.
pub(crate) fn small_programs() -> impl Iterator<Item = Arc<Program>> {
    let programs = (0..).map(|seed| compile(&generate_brief(seed).to_string()).unwrap());
    programs.filter(|program| program.code.len() < 150).map(|program| bare(&program).into())
}

/// With no source, so that nearly every byte is code.
fn bare(module: &Module) -> Program {
    let bare = |it: &Document| Document::new(it.name.clone(), it.code.clone(), Source::default());
    let documents = module.documents.iter().map(bare).collect();
    Program::verify(Module { documents, ..module.clone() }).unwrap()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let cases = crate::xml::seeds().into_iter().flat_map(String::from_utf8);
    let programs = cases.flat_map(|text| compile(&text)).chain(small_programs().take(50));
    programs.map(|it| bare(&it).to_bytes().split_off(header(&[]).len())).collect()
}
