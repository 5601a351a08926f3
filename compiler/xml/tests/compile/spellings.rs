//! Every well-formed spelling of a document means the same.

use crate::{assert_refused, compile, listing};
use std::path::Path;
use xvm_xml::{Compiled, Diagnostics, compile_bytes};

const PLAIN: &str = "<XMLVM>\n<START/>\n<STORE to='0' type='string'>è\n1</STORE>\n</XMLVM>";

fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Compiled, Diagnostics> {
    compile_bytes(Path::new("test.xml"), bytes.into(), &Default::default())
}

fn declared(encoding: &str) -> String {
    format!("<?xml version='1.0' encoding='{encoding}'?>{PLAIN}")
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

fn utf_16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn with_doctype(subset: &str, body: &str) -> String {
    format!("<!DOCTYPE XMLVM [{subset}]><XMLVM><START/>{body}</XMLVM>")
}

#[test]
fn encodings_line_ends_and_markup_change_nothing() {
    let marked = format!("\u{FEFF}{PLAIN}");
    let spellings = [
        utf_16(&marked, u16::to_le_bytes),
        utf_16(&marked, u16::to_be_bytes),
        utf_16(&declared("UTF-16BE"), u16::to_be_bytes),
        latin_1(&declared("iso-8859-1")),
        marked.into(),
        declared("utf-16").into(),
        PLAIN.replace('\n', "\r\n").into(),
        PLAIN.replace('\n', "\r").into(),
        PLAIN.replace("è\n", "&#xE8;<!-- a --><![CDATA[\n]]><?b c?>").into(),
        PLAIN.replace("XMLVM", "xmlVM").replace("<START/>", "<start xmlns='a' ></start\n>").into(),
        format!("<!DOCTYPE XMLVM SYSTEM 'absent.dtd'>{PLAIN}<!-- end -->").into(),
        with_doctype(
            "<!ENTITY a '&b;&#10;1'><!ENTITY b 'è'><!ENTITY b 'second'><!ENTITY zero '&#38;#48;'>
             <!ENTITY unused SYSTEM 'absent'><!ENTITY markup '<QUIT/>'><!-- ]> -->
             <!ATTLIST STORE to CDATA '9' xmlns CDATA #FIXED 'a'>",
            "<STORE to='&zero;' type='string'>&a;</STORE>",
        )
        .into(),
    ];
    let expected = listing(&compile(PLAIN).unwrap().program);
    for bytes in spellings {
        let compiled = from_bytes(bytes).unwrap_or_else(|errors| panic!("{errors}"));
        assert_eq!(listing(&compiled.program), expected);
    }
}

#[test]
fn a_wrong_encoding_is_named() {
    assert_refused(from_bytes(latin_1(PLAIN)), "not valid UTF-8\n --> test.xml:3:29");
    assert_refused(from_bytes(declared("klingon")), "unknown encoding `klingon`");
    assert_refused(from_bytes(compile(PLAIN).unwrap().program.to_bytes()), "a compiled program");
}

#[test]
fn what_is_not_supported_says_so() {
    let cases = [
        ("<!ENTITY e SYSTEM 'absent'>", "<SHOW text='&e;'/>", "is external"),
        ("<!ENTITY e '<QUIT/>'>", "&e;", "holds markup"),
        ("<!ENTITY e '&#60;QUIT/>'>", "&e;", "holds markup"),
        ("<!ENTITY e '&f;'><!ENTITY f '&e;'>", "&e;", "refers to itself"),
        ("<!ENTITY % e 'x'>", "&e;", "is not declared"),
        ("<!ENTITY % e SYSTEM 'absent'>%e;", "", "parameter entity"),
        ("<!ATTLIST SHOW text CDATA 'hi'>", "<SHOW/><SHOW/>", "DTD attribute default"),
    ];
    for (subset, body, part) in cases {
        assert_refused(compile(&with_doctype(subset, body)), part);
    }
}
