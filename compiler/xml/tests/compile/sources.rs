//! `SOURCE` and `LINE`, and the XML that is emitted with them.

use crate::{assert_refused, compile, document, listing};
use xvm_bytecode::{Document, Formatted, Instr, Module, Program, Range, Source, Tag, Value};

fn emitted(program: &Program) -> String {
    let mut xml = Vec::new();
    xvm_xml::emit(program, &mut xml).unwrap();
    String::from_utf8(xml).unwrap()
}

const TWO_SOURCES: &str = r##"<XMLVM>
  <REGISTERS names="x"/>

  <SOURCE name="a.py" help="Halves.&#10;Twice."/>
  <START/>
    <LINE number="3" column="5" text='é = f("&lt;")'/>
      <LOCALCALL name="f" to="x">
        <PARAM to="x" from="#'&lt;'"/>
      </LOCALCALL>
  <LABEL name="_1"/>
      <JMP to="_1" column="1"/>

  <SOURCE name="b.py"/>
  <LABEL name="f"/>
    <LINE number="9" column="3" text="  return x"/>
      <RETURN from="x"/>
    <LINE number="2" text="def f(x):"/>
      <QUIT/>
    <LINE number="9" column="11"/>
</XMLVM>
"##;

#[test]
fn instructions_take_the_places_that_the_directives_give() {
    let program = compile(TWO_SOURCES).unwrap().program;
    let places = (0..6).map(|pc| program.location(pc));
    let places =
        Vec::from_iter(places.map(|at| format!("{}:{} {}", at.line_name(), at.column, at.text)));
    let (call, line) = (r#"é = f("<")"#, "  return x");
    let expected = [
        ("a.py:3:5", call),
        ("a.py:3:1", call),
        ("a.py:3:5", call),
        ("b.py:9:3", line),
        ("b.py:2:1", "def f(x):"),
        ("b.py:9:11", line),
    ];
    assert_eq!(places, expected.map(|(place, text)| format!("{place} {text}")));
    assert_eq!(program.documents[0].source().description, "Halves.\nTwice.");
    assert_eq!(program.label_at(3), Some("f"));
}

#[test]
fn emitted_xml_is_laid_out_for_reading() {
    assert_eq!(emitted(&compile(TWO_SOURCES).unwrap().program), TWO_SOURCES);
}

#[test]
fn code_before_the_first_source_is_the_xmls_own_and_so_are_all_warnings() {
    let compiled = compile(&document(
        "<JMP to='a'/>\n<SOURCE name='a.py'/><LABEL name='a'/><SHOW register='r1'/>",
    ))
    .unwrap();
    let names = compiled.program.documents.iter().map(|it| (&*it.name, it.code.clone()));
    assert_eq!(Vec::from_iter(names), [("test.xml", 0..2), ("a.py", 2..5)]);
    assert!(compiled.warnings.to_string().contains("test.xml:2:39"), "{}", compiled.warnings);
}

#[test]
fn a_source_may_have_more_labels_than_instructions() {
    let labels = String::from_iter((0..50).map(|number| format!("<LABEL name='a{number}'/>")));
    let compiled = compile(&document(&format!("<SOURCE name='a.py'/>{labels}<JMP to='a49'/>")));
    assert_eq!(listing(&compiled.unwrap().program)[0], "jump @0");
}

#[test]
fn mistaken_directives_are_refused() {
    assert_refused(compile(&document("<LINE number='1'/>")), "needs a SOURCE");
    assert_refused(compile(&document("<QUIT column='1'/>")), "needs a SOURCE");
    for (lines, message) in [
        ("<LINE number='0'/>", "not a whole number from 1"),
        ("<LINE number='4000000000'/>", "too high"),
        ("<LINE number='60000'/><SOURCE name='b'/><LINE number='60000'/>", "too high"),
        ("<LINE number='1' column='4' text='éé'/>", "line 1 has no column 4"),
        ("<LINE number='1' text='a'/><QUIT column='3'/>", "line 1 has no column 3"),
        ("<LINE number='1' text='a&#10;b'/>", "cannot hold a line end"),
        ("<LINE number='1' text='a'/><LINE number='1' text='b'/>", "another text"),
        ("<LABEL name='a' column='1'/>", "no attribute `column`"),
    ] {
        assert_refused(compile(&document(&format!("<SOURCE name='a'/>{lines}"))), message);
    }
}

/// It shows `format` with `text` as a value, in a document that has `text` as its name and content.
fn showing(format: String, text: &str) -> Program {
    let show = Formatted { format: 1, from: vec![Range::Const(0); 2], ends_line: true };
    let source = Source { text: text.into(), description: text.into(), ..Source::default() };
    let module = Module {
        code: vec![Instr::ShowFormatted(Box::new(show)), Instr::End],
        constants: vec![Value { tag: Tag::Text, bits: 0 }],
        strings: vec![text.into(), format],
        documents: vec![Document::new(text.into(), 0..2, source)],
        ..Module::default()
    };
    Program::verify(module).unwrap()
}

#[test]
fn any_text_survives() {
    let pieces = [
        " ", "\t", "\n", "\r", "\0", "\x1B", "\u{85}", "\u{FFFF}", "\u{FEFF}", "\"", "'", "<", "&",
        "]]>", ",", "[", "#", "\\", "\\u{", "u", "{", "41", "}", "é",
    ];
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..2000 {
        let text =
            String::from_iter((0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]));
        let program = showing(text.replace('{', "{{").replace('}', "}}") + "{}{}", &text);
        let xml = emitted(&program);
        assert!(roxmltree::Document::parse(&xml).is_ok(), "{xml}");
        let again = compile(&xml).unwrap().program;
        assert_eq!((listing(&again), again.location(0)), (listing(&program), program.location(0)));
        assert_eq!(again.documents[0].source().description, text);
    }
}

#[test]
fn a_program_that_xml_cannot_hold_is_refused_with_the_reason() {
    let mut xml = Vec::new();
    let error = xvm_xml::emit(&showing("{}".into(), "a"), &mut xml).unwrap_err().to_string();
    assert!(xml.is_empty() && error.contains("cannot hold this program: the format's"), "{error}");
}
