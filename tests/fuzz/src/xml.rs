//! The input is a document. What compiles is well-formed, and survives being stored.

use std::path::Path;
use xvm_bytecode::Program;
use xvm_tests::case::documents_in;
use xvm_xml::{Options, compile_bytes};

pub fn check(input: &[u8]) -> bool {
    let options = Options { is_confined: true, ..Options::default() };
    let compiled = match compile_bytes(Path::new("fuzz.xml"), input.to_vec(), &options) {
        Ok(compiled) => compiled,
        Err(errors) => {
            assert!(errors.to_string().contains("error"));
            return false;
        }
    };
    std::hint::black_box(compiled.warnings.to_string());
    let bytes = compiled.program.to_bytes();
    assert_eq!(Program::from_bytes(&bytes).expect("a stored program loads").to_bytes(), bytes);
    if let Ok(text) = str::from_utf8(input) {
        assert_well_formed(text);
    }
    true
}

fn assert_well_formed(text: &str) {
    use roxmltree::Error::*;
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    match roxmltree::Document::parse_with_options(text, options) {
        // Namespaces belong to a later standard, and roxmltree follows entities only ten deep.
        Ok(_)
        | Err(UnknownNamespace(..) | InvalidXmlPrefixUri(_) | UnexpectedXmlUri(_))
        | Err(UnexpectedXmlnsUri(_) | EntityReferenceLoop(_)) => {}
        Err(error) => panic!("it compiled, but: {error}"),
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let read = |path| std::fs::read(path).expect("a readable case");
    documents_in("tests/conformance").into_iter().map(read).filter(|it| check(it)).collect()
}
