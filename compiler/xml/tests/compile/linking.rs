//! Documents that name each other.

use crate::{assert_refused, document, listing};
use std::fs;
use tempfile::TempDir;
use xvm_xml::{Compiled, Diagnostics, Options, compile_file};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, body) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, document(body)).unwrap();
    }
    folder
}

fn compile_main(folder: &TempDir, library_dirs: &[&str]) -> Result<Compiled, Diagnostics> {
    let library_dirs = library_dirs.iter().map(|dir| folder.path().join(dir)).collect();
    compile_file(&folder.path().join("main.xml"), &Options { library_dirs, ..Options::default() })
}

#[test]
fn documents_that_name_each_other_are_linked_once_and_share_names() {
    let folder = folder(&[
        (
            "main.xml",
            "<REGISTERS names='n'/><FORK file='./lib/a.xml'/><LABEL name='x'/><SHOW from='n'/>",
        ),
        ("lib/a.xml", "<REGISTERS names='n'/><LOCALCALL file='../main.xml' name='x' to='n'/>"),
    ]);
    let program = compile_main(&folder, &[]).unwrap().program;
    let code = ["fork @4()", "show from=n", "quit", "end", "local_call @1() to=n", "quit", "end"];
    assert_eq!(listing(&program), code);
    assert_eq!((program.registers.len(), program.location(4).file), (1, "lib/a.xml"));
}

#[test]
fn a_url_is_looked_up_beside_the_document_and_then_in_each_library() {
    let folder = folder(&[
        ("main.xml", "<FORK file='http://127.0.0.1:1/x/a%20b.xml?v=2'/>"),
        ("one/a b.xml", "<SHOW text='one'/>"),
        ("two/a b.xml", "<SHOW text='two'/>"),
    ]);
    let found = |dirs| compile_main(&folder, dirs).unwrap().program.strings[0].clone();
    assert_refused(compile_main(&folder, &[]), "--fetch");
    assert_eq!(found(&["absent", "two", "one"]), "two");
    fs::write(folder.path().join("a b.xml"), document("<SHOW text='beside'/>")).unwrap();
    assert_eq!(found(&["one"]), "beside");
}

#[test]
fn a_bad_import_is_named() {
    let cases = [
        ("<FORK file='lib/a.xml' name='wrok'/>", "did you mean `work`?"),
        ("<FORK file='lib/bad.xml'/>", "bad.xml:1:16"),
        ("<FORK file='lib/plain.xml'/>", "neither `<STRUCT/>` nor `<START/>`"),
        ("<FORK file='lib'/>", "not a regular file"),
        ("<FORK file='absent.xml'/><FORK file='absent.xml'/>", "cannot read `absent.xml`"),
        ("<FORK file='http://127.0.0.1:1/lib%2Fa.xml'/>", "does not end in a file's name"),
    ];
    for (main, part) in cases {
        let files =
            [("main.xml", main), ("lib/a.xml", "<LABEL name='work'/>"), ("lib/bad.xml", "<NO/>")];
        let folder = folder(&files);
        fs::write(folder.path().join("lib/plain.xml"), "<XMLVM/>").unwrap();
        assert_refused(compile_main(&folder, &[]), part);
    }
}

#[test]
fn a_file_that_is_no_document_is_never_quoted() {
    let folder = folder(&[("main.xml", "<FORK file='other'/><LOCALCALL file='other' name='a'/>")]);
    let utf16 = Vec::from_iter("\u{feff}hunter2".encode_utf16().flat_map(u16::to_le_bytes));
    for content in [
        &b"password=hunter2"[..],
        b"<hunter2/>",
        b"</hunter2>",
        b"<a key='hunter2'><XMLVM/></a>",
        b"hunter2\n<XMLVM/>",
        b"<!-- hunter2",
        b"<!-- hunter2 -- -->",
        b"<?xml version='1.0' encoding='hunter2'?><a/>",
        b"<!DOCTYPE a [<!hunter2>]><a/>",
        b"&hunter2;",
        b"hunter2\x01",
        b"hunter2\xff",
        &utf16,
    ] {
        fs::write(folder.path().join("other"), content).unwrap();
        let errors = compile_main(&folder, &[]).unwrap_err();
        assert!(!format!("{errors:?}").contains("hunter2"), "{errors}");
        assert_refused(Err(errors), "other` is not an XML-VM document");
    }
    fs::write(folder.path().join("other"), b"<!-- a -->\n<XMLVM>\n<SHOW text='\xff'/>").unwrap();
    assert_refused(compile_main(&folder, &[]), "other:3:13");
}
