//! `.xvb` files: old ones run, damaged ones do not.

use crate::Folder;
use std::fs;

const FIRST_FORMAT: &[u8] = include_bytes!("../fixtures/format-1.xvb");

#[test]
fn a_file_of_the_first_format_means_what_its_source_says() {
    let folder = Folder::with(&[]);
    fs::write(folder.path("old.xvb"), FIRST_FORMAT).unwrap();
    fs::write(folder.path("format-1.xml"), include_str!("../fixtures/format-1.xml")).unwrap();
    fs::write(folder.path("table.csv"), "1").unwrap();
    let shown = folder.succeeds("xvm run old.xvb table=table.csv");
    assert_eq!(shown, include_str!("../fixtures/format-1.out"));
    assert_eq!(folder.succeeds("xvm disasm old.xvb"), folder.succeeds("xvm disasm format-1.xml"));
}

#[test]
fn a_damaged_or_newer_file_is_refused_with_the_reason() {
    let changed =
        |at: usize, byte| [&FIRST_FORMAT[..at], &[byte], &FIRST_FORMAT[at + 1..]].concat();
    let folder = Folder::with(&[]);
    for (bytes, reason) in [
        (FIRST_FORMAT[..5].to_vec(), "truncated"),
        (FIRST_FORMAT[..500].to_vec(), "truncated"),
        (changed(500, !FIRST_FORMAT[500]), "altered"),
        (changed(8, 200), "format version 200, newer"),
    ] {
        fs::write(folder.path("bad.xvb"), bytes).unwrap();
        folder.fails("xvm run bad.xvb", 2, reason);
        folder.fails("xvm disasm bad.xvb", 2, reason);
    }
}

#[test]
fn a_compiled_call_of_an_unknown_function_still_runs() {
    let source = crate::document("<MIGRATE requires='size(1)'/><SHOW text='ran'/>");
    let compiled = xvm_xml::compile_source("a.xml", &source, &Default::default()).unwrap();
    let mut module = xvm_bytecode::Module::clone(&compiled.program);
    *module.strings.iter_mut().find(|text| *text == "size(1)").unwrap() = "nosuch(1)".into();
    let folder = Folder::with(&[]);
    fs::write(folder.path("a.xvb"), xvm_bytecode::Program::verify(module).unwrap().to_bytes())
        .unwrap();
    assert_eq!(folder.succeeds("xvm run a.xvb"), "ran\n");
}

#[test]
fn the_listing_shows_labels_and_source() {
    let folder =
        Folder::with(&[("a.xml", "<LABEL name='top'/>\n  <JGR to='top'/> <!-- again -->")]);
    let expected = "\
; a.xml
top:
>    0  jump @0 if greater                       ;    3  <JGR to='top'/> <!-- again -->
     1  quit                                     ;    4  <QUIT/>
     2  end                                      ;    4  </XMLVM>
";
    assert_eq!(folder.succeeds("xvm disasm a.xml"), expected);
}
