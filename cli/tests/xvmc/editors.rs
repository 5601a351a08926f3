//! What editors and shells are given. The schema is checked with uppsala's XSD validator.

use crate::{Folder, document};
use serde_json::{Value, json};
use std::fs;
use std::process::Command;
use uppsala::XsdValidator;

fn schema() -> String {
    Folder::with(&[]).succeeds("xvmc --schema")
}

/// The validator lets any value pass a union, so there is one for each of the unions' two members.
fn validators() -> [XsdValidator; 2] {
    let schema = schema();
    let tree = roxmltree::Document::parse(&schema).unwrap();
    [0, 1].map(|member| {
        let mut text = schema.clone();
        for union in tree.descendants().filter(|node| node.has_tag_name("union")).rev() {
            let member = union.children().filter(|node| node.is_element()).nth(member).unwrap();
            text.replace_range(union.parent().unwrap().range(), &schema[member.range()]);
        }
        XsdValidator::from_schema(&uppsala::parse(&text).unwrap()).unwrap()
    })
}

/// Those of the validator that has the fewest.
fn complaints(validators: &[XsdValidator], text: &str) -> Vec<String> {
    let document = uppsala::parse(text).unwrap();
    let errors = validators.iter().map(|validator| validator.validate(&document));
    errors.min_by_key(Vec::len).unwrap().iter().map(ToString::to_string).collect()
}

#[test]
fn every_corpus_file_fits_the_schema() {
    let (validators, corpus) = (validators(), xvm_tests::case::documents_in("corpus"));
    assert!(!corpus.is_empty());
    for path in corpus {
        let complaints = complaints(&validators, &fs::read_to_string(&path).unwrap());
        assert!(complaints.is_empty(), "{}: {complaints:?}", path.display());
    }
}

#[test]
fn the_schema_and_the_compiler_agree_on_names_and_keywords() {
    let (folder, validators) = (Folder::with(&[]), validators());
    let operands = String::from_iter((1..=12).map(|n| format!(" op{n}='r0'")));
    for (body, is_valid) in [
        ("<CALL name='a'><PARAM type=' Int '>5</PARAM></CALL><LABEL name='a'/>", true),
        (&format!("<OPER command='+++++++++++'{operands}/>"), true),
        ("<ADD first='1' second='2' wrap=''/>", true),
        ("<JLE to='a'/><JGE to='a'/><LABEL name='a'/>", true),
        ("<ADDD first='1' second='2'/>", false),
        ("<ADD first='1'/>", false),
        ("<ADD first='1' second='2' third='3'/>", false),
        ("<RANDOM to='m1' type='string'/>", false),
        ("<PARAM from='1'/>", false),
        ("<SHOW>text</SHOW>", false),
    ] {
        fs::write(folder.path("a.xml"), document(body)).unwrap();
        let complaints = complaints(&validators, &document(body));
        assert_eq!(complaints.is_empty(), is_valid, "{body}: {complaints:?}");
        assert_eq!(folder.execute("xvmc --check a.xml").status.success(), is_valid, "{body}");
    }
}

#[test]
fn every_element_and_attribute_has_hover_text() {
    let schema = schema();
    let schema = roxmltree::Document::parse(&schema).unwrap();
    let is_declaration =
        |node: &roxmltree::Node| matches!(node.tag_name().name(), "element" | "attribute");
    let declarations = Vec::from_iter(schema.descendants().filter(is_declaration));
    let elements = xvm_xml::table::ELEMENTS.iter();
    assert!(
        declarations.len() >= elements.map(|element| 1 + element.attributes.len()).sum::<usize>()
    );
    for declaration in declarations {
        let mut notes = declaration.children().flat_map(|child| child.children());
        let text =
            notes.find(|note| note.has_tag_name("documentation")).and_then(|note| note.text());
        let name = declaration.attribute("name").unwrap();
        assert!(text.is_some_and(|text| text.len() >= 10), "{name}");
    }
}

#[test]
fn json_messages_are_one_object_a_line_and_all_that_is_printed() {
    let folder = Folder::with(&[
        ("bad.xml", "<!--é--><JMP to='nowhere'/>\n<SHOWW/>"),
        ("odd.xml", "<SHOW register='r7'/>"),
        ("many.xml", &"<NO/>".repeat(1003)),
    ]);
    let messages = |arguments: &str, status| -> Vec<Value> {
        let output = folder.execute(&format!("xvmc --message-format json {arguments}"));
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(status), &b""[..]));
        let lines = String::from_utf8(output.stdout).unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let place = |message: &Value| {
        json!(["severity", "file", "line", "column", "end_column"].map(|key| &message[key]))
    };
    let bad = messages("bad.xml", 2);
    assert_eq!((bad.len(), place(&bad[0])), (2, json!(["error", "bad.xml", 2, 18, 25])));
    assert!(bad[1]["help"].as_str().unwrap().contains("SHOW"), "{bad:?}");
    let odd = messages("odd.xml -o absent/odd.xvb", 2);
    assert_eq!(odd[0]["severity"], "warning");
    assert_eq!(place(&odd[1]), json!(["error", null, null, null, null]));
    assert_eq!(messages("odd.xml", 0).len(), 1);
    assert_eq!(messages("many.xml", 2)[1000]["message"], "and 3 more, which are not shown");
}

#[cfg(unix)]
#[test]
fn bash_completes_both_commands() {
    let folder = Folder::with(&[]);
    for (generate, words, completion) in [
        ("xvm completions bash", "xvm run --max-m", "--max-memory\n"),
        ("xvmc --completions bash", "xvmc --message-format j", "json\n"),
    ] {
        let script = folder.succeeds(generate)
            + &format!("COMP_WORDS=({words}); COMP_CWORD=2; set -- {words}\n")
            + r#""_$1" "$1" "$3" "$2"; echo "${COMPREPLY[@]}""#;
        fs::write(folder.path("complete.sh"), script).unwrap();
        let output = Command::new("bash").arg(folder.path("complete.sh")).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), completion);
    }
}
