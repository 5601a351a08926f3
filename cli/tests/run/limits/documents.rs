//! What a program may hold, and programs that would be ruinous at more than linear cost.

use super::{MIB, capped};
use crate::{Folder, Ran};
use xvm_tests::source_bomb;

fn document(body: &str) -> String {
    format!("<XMLVM><START/><QUIT/>{body}<QUIT/></XMLVM>")
}

fn run(content: impl AsRef<[u8]>) -> Ran {
    let folder = Folder::with_program("");
    folder.write("prog.xml", content);
    capped(&folder, "prog.xml")
}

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
        run(expanding(file_size, limit)).assert_shows("");
        run(expanding(file_size, limit + 1)).assert_fails(2, &["entities expand"]);
    }
    run(expanding(3 * MIB, 256 * MIB + 1)).assert_fails(2, &["past 268435456 bytes"]);
}

#[test]
fn an_entity_bomb_is_never_expanded() {
    run(layers("lol", 10, 100)).assert_fails(2, &["entities expand"]);
    run(layers("", 10, 100)).assert_shows("");
}

#[test]
fn entities_may_nest_256_deep() {
    run(layers("x", 1, 256)).assert_shows("");
    for depth in [257, 20_000] {
        run(layers("x", 1, depth)).assert_fails(2, &["nest more than 256"]);
    }
}

#[test]
fn a_file_may_have_256_mebibytes() {
    let mut text = document("").into_bytes();
    text.resize(256 * MIB, b' ');
    run(&text).assert_shows("");
    text.push(b' ');
    run(&text).assert_fails(2, &["at most 256 MiB"]);
}

#[test]
fn a_program_may_have_ten_thousand_register_names() {
    let declaring = |count| {
        let names: String = (0..count).map(|n| format!("n{n} ")).collect();
        run(document(&format!("<REGISTERS names='{names}'/><SHOW from='n9999, r0-r255'/>")))
    };
    declaring(10_000).assert_shows("");
    declaring(10_001).assert_fails(2, &["at most 10000 register names"]);
}

#[test]
fn a_program_may_have_ten_thousand_documents() {
    let folder = Folder::with_program("");
    for n in 0..=10_000 {
        let next = 10_000.min(n + 1);
        folder.write(&format!("{n}.xml"), document(&format!("<FORK file='{next}.xml'/>")));
    }
    capped(&folder, "1.xml").assert_shows("");
    capped(&folder, "0.xml").assert_fails(2, &["at most 10000 documents"]);
}

#[test]
fn all_errors_are_counted_and_a_thousand_shown() {
    for (count, hidden) in [(1000, None), (1001, Some(1)), (100_000, Some(99_000))] {
        let jump = |n| format!("<LABEL name='a{n}'/><JMP to='b{n}'/>");
        let ran = run(document(&String::from_iter((0..count).map(jump))));
        assert_eq!((ran.status, ran.stderr.matches("--> prog.xml:").count()), (Some(2), 1000));
        let last = ran.stderr.lines().last().unwrap();
        let more = last.strip_suffix(" more, which are not shown");
        assert_eq!(more.map(|it| it.rsplit(' ').next().unwrap().parse().unwrap()), hidden);
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    for name in ["CALL", "PARAM", "unknown"] {
        let body = format!("<{name}>").repeat(200_000) + &format!("</{name}>").repeat(200_000);
        run(document(&body)).assert_fails(2, &["--> prog.xml:1:"]);
    }
}

#[test]
fn a_classad_expression_may_have_64_kibibytes_and_nest_100_deep() {
    let requiring = |text: &str| run(document(&format!("<MIGRATE requires='{text}'/>")));
    let nested = |depth| format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
    requiring(&nested(100)).assert_shows("");
    requiring(&nested(101)).assert_fails(2, &["nest"]);
    let longest = "a||".repeat((64 << 10) / 3) + "a";
    requiring(&longest).assert_shows("");
    requiring(&(longest + "a")).assert_fails(2, &["more than 65536 bytes"]);
}

#[test]
fn a_source_that_unpacks_to_more_than_there_is_room_for_is_refused() {
    let folder = Folder::with_program("");
    let bomb = source_bomb(100 * MIB);
    assert!(bomb.len() < MIB);
    folder.write("bomb.xvb", bomb);
    capped(&folder, "bomb.xvb").assert_fails(1, &["error[fail]", "bomb.xml:1:"]);
    let cramped = folder.run_in_address_space(200, "bomb.xvb");
    cramped.assert_fails(2, &["unpacks to 100 MiB", "too little memory"]);
}
