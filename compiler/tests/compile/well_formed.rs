//! Ill-formed XML is always refused. roxmltree, a strict parser, says what is ill-formed.

use crate::{assert_refused, compile};

const SAMPLE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE XMLVM [
  <!ELEMENT XMLVM (START, (SHOW | STORE)*)>
  <!ATTLIST SHOW text CDATA #IMPLIED>
  <!ENTITY e "x&#65;">
]>
<!-- a -->
<XMLVM xmlns="u" xmlns:a="v">
  <START/><?p q?>
  <SHOW text="&e;&lt;" from='m1'></SHOW>
  <STORE to="1" type="string">a<![CDATA[<]]>&#x42;&e;</STORE>
</XMLVM>
"#;

#[test]
fn no_single_edit_that_breaks_the_xml_compiles() {
    compile(SAMPLE).unwrap();
    let pieces =
        ["", " ", "<", ">", "&", ";", "\"", "'", "/", "=", "--", "?", "]]>", "\u{1}", "é", "<a>"];
    let mut refused = 0;
    for at in 0..SAMPLE.len() {
        for (piece, removed) in pieces.into_iter().flat_map(|piece| [(piece, 0), (piece, 1)]) {
            let text = format!("{}{piece}{}", &SAMPLE[..at], &SAMPLE[at + removed..]);
            let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
            let outcome = compile(&text).map_err(|errors| errors.to_string());
            // Prefixes belong to a later standard than XML 1.0, and `xmlns*` attributes are ignored.
            if let Err(error) = roxmltree::Document::parse_with_options(&text, options)
                && !matches!(error, roxmltree::Error::UnknownNamespace(..))
            {
                assert!(outcome.is_err(), "{error}, but it compiled:\n{text}");
                refused += 1;
            }
        }
    }
    assert!(refused > 1000);
}

#[test]
fn the_doctype_is_held_to_its_grammar() {
    let with = |subset| compile(&format!("<!DOCTYPE XMLVM [{subset}]><XMLVM><START/></XMLVM>"));
    for subset in [
        "<!ELEMENT a (#PCDATA)><!ELEMENT b ( #PCDATA | a )*><!ELEMENT c ((a,b)+|c?)>",
        "<!ATTLIST a b (x | 1) #REQUIRED c NOTATION (n) #IMPLIED d IDREFS #IMPLIED>",
        "<!NOTATION n PUBLIC 'p'><!ENTITY e PUBLIC 'p' 's' NDATA n><?p q?>",
    ] {
        with(subset).unwrap();
    }
    for subset in [
        "<!ELEMENT a (b,c|d)>",
        "<!ELEMENT a (#PCDATA|b)>",
        "<!ELEMENT a ()>",
        "<!ATTLIST a b CDATA>",
        "<!ENTITY e PUBLIC 'p'>",
    ] {
        assert_refused(with(subset), "in the DOCTYPE");
    }
}
