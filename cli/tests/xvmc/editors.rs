//! What editors and shells are given. The schema is checked with `xmllint`, from libxml2.

use crate::{Folder, document};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::process::Command;

/// A folder that holds the schema as `xvm.xsd`.
fn with_schema() -> Folder {
    let folder = Folder::with(&[]);
    fs::write(folder.path("xvm.xsd"), folder.succeeds("xvmc --schema")).unwrap();
    folder
}

/// What `xmllint` printed, or its complaint.
fn xmllint(folder: &Folder, option: [&str; 2], file: &Path) -> Result<String, String> {
    let mut command = Command::new("xmllint");
    command.current_dir(&folder.0).args(["--nonet", "--noout"]).args(option).arg(file);
    let output = command.output().expect("xmllint is installed, as by .ci/run");
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn every_corpus_file_fits_the_schema() {
    let (folder, corpus) = (with_schema(), xvm_tests::case::documents_in("corpus"));
    assert!(!corpus.is_empty());
    for path in corpus {
        xmllint(&folder, ["--schema", "xvm.xsd"], &path).unwrap();
    }
}

#[test]
fn the_schema_and_the_compiler_agree_on_names_and_keywords() {
    let folder = with_schema();
    let operands = String::from_iter((1..=12).map(|n| format!(" op{n}='r0'")));
    for (body, is_valid) in [
        ("<CALL name='a'><PARAM type=' Int '>5</PARAM></CALL><LABEL name='a'/>", true),
        (&format!("<OPER command='+++++++++++'{operands}/>"), true),
        ("<ADD first='1' second='2' wrap=''/>", true),
        ("<ADDD first='1' second='2'/>", false),
        ("<ADD first='1'/>", false),
        ("<ADD first='1' second='2' third='3'/>", false),
        ("<RANDOM to='m1' type='string'/>", false),
        ("<PARAM from='1'/>", false),
        ("<SHOW>text</SHOW>", false),
    ] {
        fs::write(folder.path("a.xml"), document(body)).unwrap();
        let verdict = xmllint(&folder, ["--schema", "xvm.xsd"], Path::new("a.xml"));
        assert_eq!(verdict.is_ok(), is_valid, "{body}: {verdict:?}");
        assert_eq!(folder.execute("xvmc --check a.xml").status.success(), is_valid, "{body}");
    }
}

#[test]
fn every_element_and_attribute_has_hover_text() {
    let folder = with_schema();
    let count = |condition: &str| {
        let declared = "local-name() = 'element' or local-name() = 'attribute'";
        let query = format!("count(//*[{declared}][{condition}])");
        let count = xmllint(&folder, ["--xpath", &query], Path::new("xvm.xsd")).unwrap();
        count.trim().parse::<usize>().unwrap()
    };
    let elements = xvm_compiler::table::ELEMENTS;
    assert!(
        count("@name")
            >= elements.iter().map(|element| 1 + element.attributes.len()).sum::<usize>()
    );
    assert_eq!(count("string-length(*/*[local-name() = 'documentation']) < 10"), 0);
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
