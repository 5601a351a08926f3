//! Each limit, just below and just above, and inputs that would be ruinous at more than linear cost.

use crate::{assert_refused, compile, document};
use std::fs;
use xvm_compiler::compile_file;

const MIB: usize = 1 << 20;

/// A file of `file_size` bytes that has `size` once its entities are expanded.
fn expanding(file_size: usize, size: usize) -> String {
    let growth = size - file_size;
    let (large, small) = ("x".repeat(1003), "x".repeat(growth % 1000 + 3));
    let body = document(&format!("<SHOW text='{}&s;'/>", "&l;".repeat(growth / 1000)));
    let text = format!("<!DOCTYPE XMLVM [<!ENTITY l '{large}'><!ENTITY s '{small}'>]>{body}");
    format!("{text}{}", " ".repeat(file_size - text.len()))
}

/// Entities that each hold the one before `width` times.
fn layers(innermost: &str, width: usize, depth: usize) -> String {
    let layer = |n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n - 1).repeat(width));
    let layers: String = (2..=depth).map(layer).collect();
    let body = document(&format!("<SHOW text='&e{depth};'/>"));
    format!("<!DOCTYPE XMLVM [<!ENTITY e1 '{innermost}'>{layers}]>{body}")
}

#[test]
fn entities_may_expand_to_one_mebibyte_or_a_hundredfold() {
    for (file_size, limit) in [(8000, MIB), (20_000, 2_000_000)] {
        compile(&expanding(file_size, limit)).unwrap();
        assert_refused(compile(&expanding(file_size, limit + 1)), "entities expand");
    }
    assert_refused(compile(&expanding(3 * MIB, 256 * MIB + 1)), "past 268435456 bytes");
}

#[test]
fn an_entity_bomb_is_never_expanded() {
    assert_refused(compile(&layers("lol", 10, 100)), "entities expand");
    compile(&layers("", 10, 100)).unwrap();
}

#[test]
fn entities_may_nest_256_deep() {
    compile(&layers("x", 1, 256)).unwrap();
    for depth in [257, 20_000] {
        assert_refused(compile(&layers("x", 1, depth)), "nest more than 256");
    }
}

#[test]
fn a_file_may_have_256_mebibytes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // An unknown encoding is the first error after the size, and spares decoding all of it.
    fs::write(&file, "<?xml version='1.0' encoding='none'?>").unwrap();
    for (size, part) in [(256 * MIB, "unknown encoding"), (256 * MIB + 1, "at most 256 MiB")] {
        file.as_file().set_len(size as u64).unwrap();
        assert_refused(compile_file(file.path(), &Default::default()), part);
    }
}

#[test]
fn a_program_may_have_ten_thousand_register_names() {
    let declaring = |count| {
        let names: String = (0..count).map(|n| format!("n{n} ")).collect();
        compile(&document(&format!("<REGISTERS names='{names}'/><SHOW from='n9999, r0-r255'/>")))
    };
    declaring(10_000).unwrap();
    assert_refused(declaring(10_001), "at most 10000 register names");
}

#[test]
fn a_program_may_have_ten_thousand_documents() {
    let folder = tempfile::tempdir().unwrap();
    let path = |n: usize| folder.path().join(format!("{n}.xml"));
    for n in 0..=10_000 {
        let next = 10_000.min(n + 1);
        fs::write(path(n), document(&format!("<FORK file='{next}.xml'/>"))).unwrap();
    }
    assert_eq!(compile_file(&path(1), &Default::default()).unwrap().files.len(), 10_000);
    assert_refused(compile_file(&path(0), &Default::default()), "at most 10000 documents");
}

#[test]
fn a_hundred_thousand_errors_are_counted_and_a_thousand_shown() {
    let body: String =
        (0..100_000).map(|n| format!("<LABEL name='a{n}'/><JMP to='b{n}'/>")).collect();
    let errors = compile(&document(&body)).unwrap_err();
    assert_eq!((errors.len(), errors.iter().count()), (100_000, 1000));
    assert!(errors.to_string().ends_with("and 99000 more, which are not shown"));
}

#[test]
fn deep_nesting_needs_no_stack() {
    for name in ["CALL", "PARAM", "unknown"] {
        let body = format!("<{name}>").repeat(50_000) + &format!("</{name}>").repeat(50_000);
        compile(&document(&body)).unwrap_err();
    }
}
