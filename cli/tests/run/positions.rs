//! The debugger and the profiler on a program whose instructions are not in the order of its text.

use crate::Folder;
use crate::debugger::converse;
use xvm_bytecode::{Document, Module, Program, Source};

const TEXT: &str = "i = 0\nwhile i < n:\n    # count\n    i += 1\nprint(i)\n";

/// The loop's test is made before its body and again after it, and the last line's code comes first.
fn rotated_loop() -> Folder {
    let code = [
        (r##"<INPUT name="n" type="int" to="r1"/>"##, "i = 0"),
        (r##"<MOVE target="r0" source="#0"/>"##, "i = 0"),
        (r##"<JMP to="enter"/>"##, "i = 0"),
        (r##"<LABEL name="done"/><RETURN from="r0"/>"##, "print"),
        (r##"<LABEL name="enter"/><CMP first="r0" second="r1"/>"##, "while"),
        (r##"<JNLT to="done"/>"##, "while"),
        (r##"<LABEL name="body"/><ADD first="r0" second="#1"/>"##, "i += 1"),
        (r##"<CMP first="r0" second="r1"/>"##, "while"),
        (r##"<JLT to="body"/>"##, "while"),
        (r##"<JMP to="done"/>"##, "while"),
    ];
    let xml = format!("<XMLVM><START/>{}</XMLVM>", code.map(|(xml, _)| xml).concat());
    let program = xvm_xml::compile_source("loop.xml", &xml, &Default::default()).unwrap().program;
    let offsets = code.map(|(_, text)| TEXT.find(text).unwrap() as u32).into();
    let source = Source { text: TEXT.into(), offsets, ..Source::default() };
    let documents =
        vec![Document::new("loop.py".into(), program.documents[0].code.clone(), source)];
    let program = Program::verify(Module { documents, ..Module::clone(&program) }).unwrap();
    let folder = Folder::with_program("");
    folder.write("loop.xvb", program.to_bytes());
    folder
}

#[test]
fn a_breakpoint_stops_at_each_part_of_its_line() {
    converse(
        &rotated_loop(),
        "loop.xvb n=5",
        &[
            ("break 3", "breakpoint at loop.py:4:5  i += 1\n"),
            ("delete", "deleted 1 breakpoint"),
            ("break 2", "breakpoint at loop.py:2:1  while i < n:\n"),
            ("continue", "at loop.py:2:1"),
            ("p r0", "r0 = 0"),
            ("continue", "at loop.py:2:1"),
            ("p r0", "r0 = 1"),
        ],
    );
}

#[test]
fn a_profile_gives_the_time_to_the_lines_of_the_loop() {
    let ran = rotated_loop().run("loop.xvb n=3000000 --engine reference --profile");
    ran.assert_shows("3000000\n");
    let hottest = ran.stderr.split("\n\n").nth(1).unwrap().lines().nth(1).unwrap();
    let lines = ["loop.py:2  while i < n:", "loop.py:4  i += 1"];
    assert!(lines.iter().any(|line| hottest.ends_with(line)), "{}", ran.stderr);
}
