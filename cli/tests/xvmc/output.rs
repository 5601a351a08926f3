//! What is written, and what never is.

use crate::Folder;
use std::fs;

const HELLO: &str = "<SHOW text='hello'/>";

#[test]
fn a_compiled_program_needs_none_of_its_sources() {
    let folder = Folder::with(&[
        ("src/main.xml", "<SHOW text='hello'/><CALL file='http://127.0.0.1:1/part.xml'/>"),
        ("lib/part.xml", "  <FAIL message='in the part'/>"),
    ]);
    folder.succeeds("xvmc src/main.xml -L lib -o main.xvb");
    assert_eq!(
        folder.succeeds("xvm disasm src/main.xml -L lib"),
        folder.succeeds("xvm disasm main.xvb")
    );
    fs::remove_dir_all(folder.path("src")).unwrap();
    fs::remove_dir_all(folder.path("lib")).unwrap();
    folder.fails("xvm run main.xvb", 1, "part.xml:2:3");
    assert!(folder.succeeds("xvm disasm main.xvb").contains("<FAIL message='in the part'/>"));
}

#[test]
fn the_bytes_do_not_depend_on_where_the_source_is_or_how_it_is_named() {
    let files = [("a/main.xml", "<CALL file='../b/part.xml'/>"), ("b/part.xml", HELLO)];
    let (first, second) = (Folder::with(&files), Folder::with(&files));
    first.succeeds("xvmc a/main.xml");
    for path in ["./b/../a/main.xml".into(), second.path("a/main.xml")] {
        second.succeeds(&format!("xvmc {} -o out.xvb", path.display()));
        assert_eq!(second.read("out.xvb"), first.read("a/main.xvb"));
    }
}

#[test]
fn a_failed_compile_keeps_the_output() {
    let folder = Folder::with(&[("good.xml", HELLO), ("bad.xml", "<SOHW/><NOPE/>")]);
    folder.succeeds("xvmc good.xml -o out.xvb");
    folder.fails("xvmc bad.xml -o out.xvb", 2, "bad.xml was not compiled: 2 errors");
    folder.fails("xvmc absent.xml -o out.xvb", 2, "cannot read absent.xml");
    folder.fails("xvmc good.xml -o absent/out.xvb", 2, "cannot write absent/out.xvb");
    assert_eq!(folder.succeeds("xvm run out.xvb"), "hello\n");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 3);
}

#[test]
fn check_warns_without_colours_and_writes_nothing() {
    let folder = Folder::with(&[("main.xml", "<SHOW register='r1'/>")]);
    folder.fails("xvmc main.xml --check", 0, "warning: register `r1` is read but never written");
    assert!(!folder.path("main.xvb").exists());
}

#[test]
fn a_source_is_never_overwritten() {
    let folder =
        Folder::with(&[("main.xvb", "<CALL file='part'/>"), ("part", HELLO), ("other.xml", HELLO)]);
    for (arguments, source) in
        [("", "main.xvb"), (" -o ./part", "part"), (" -o other.xml", "other.xml")]
    {
        folder.fails(&format!("xvmc main.xvb{arguments}"), 2, "it is a source document");
        assert!(folder.read(source).starts_with(b"<XMLVM>"));
    }
}

#[cfg(unix)]
#[test]
fn links_and_pipes_are_written_through() {
    let folder = Folder::with(&[("main.xml", HELLO), ("real.xvb", "")]);
    std::os::unix::fs::symlink("real.xvb", folder.path("link.xvb")).unwrap();
    folder.succeeds("xvmc main.xml -o link.xvb");
    assert!(folder.path("link.xvb").is_symlink());
    assert_eq!(folder.execute("xvmc main.xml -o /dev/stdout").stdout, folder.read("real.xvb"));
}

#[test]
fn xml_is_emitted_to_standard_output_or_a_file_and_reports_as_its_source_does() {
    let folder = Folder::with(&[
        ("main.xml", "<LABEL name='a'/><CALL file='part.xml' name='a'/>"),
        ("part.xml", "<LABEL name='a'/>  <FAIL message='in the part'/>"),
    ]);
    let printed = folder.succeeds("xvmc main.xml --emit xml");
    for _ in 0..2 {
        assert_eq!(folder.succeeds("xvmc main.xml --emit xml -o out.xml"), "");
    }
    assert_eq!(printed.as_bytes(), folder.read("out.xml"));
    assert_eq!(folder.execute("xvm run out.xml"), folder.execute("xvm run main.xml"));
    folder.fails("xvm run out.xml", 1, "part.xml:2:20");
    folder.fails("xvmc main.xml --emit xml -o part.xml", 2, "it is a source document");
    fs::write(folder.path("other.py"), "print(1)").unwrap();
    folder.fails("xvmc main.xml --emit xml -o other.py", 2, "it is a source document");
    folder.fails("xvmc main.xml -o other.py", 2, "it is a source document");
}
