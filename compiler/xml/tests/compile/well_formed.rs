//! Ill-formed XML is always refused. Two strict parsers, roxmltree and uppsala, say what is ill-formed.

use crate::{assert_refused, compile};
use xvm_xml::compile_bytes;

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

/// Whatever may stand in a document, and much that may not.
const FRAGMENTS: &str = r#"< > & ; " ' / = - -- ? ! [ ] ]] ]]> % # : . 1 é × &e; &f; &g; &#0; &#9; &#x26; &#X41;
    &#60; &#+65; &#xD800; &#xFFFE; &amp; %e; <!-- --> <!--a--> <? ?> <?p?> <?xml?> <![CDATA[ <![CDATA[]]>
    <!DOCTYPE <!DOCTYPE~XMLVM> <!ENTITY~f~"&e;"> <!ENTITY~g~"&g;"> <!ENTITY~f~SYSTEM~"s"> <!ENTITY~%~e~"">
    <!ATTLIST~a~b~CDATA~"c"> <!ATTLIST~a~b~CDATA~"&f;"> <!NOTATION~n~SYSTEM~"s"> ~SYSTEM~"s" ~NDATA~n
    ~xmlns="u" ~xmlns:a="v" ~xmlns:b="&f;" ~xsi:c="d" ~xsi:c="&" ~xsi:="d" ~text="t" ~standalone="yes"
    <QUIT/> <QUIT> </QUIT> </XMLVM> <XMLVM/> ~"#;

#[test]
fn a_strict_parser_accepts_every_generated_document_that_compiles() {
    let unprintable = ["\t", "\r", "\0", "\u{c}", "\u{85}", "\u{a0}", "\u{feff}", "\u{ffff}"];
    let fragments: Vec<&str> = FRAGMENTS.split_whitespace().chain(unprintable).collect();
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(0), 0);
    // Namespaces belong to a later standard than XML 1.0.
    let parser = uppsala::Parser::with_namespace_aware(false);
    for _ in 0..100_000 {
        let mut text = SAMPLE.to_owned();
        for _ in 0..rng.u8(1..4) {
            // Most damage is done between words and next to markup.
            let joints: Vec<_> = text.match_indices(['<', '>', ' ', '"', '\n']).collect();
            let start = text.ceil_char_boundary(rng.choice(joints).unwrap().0 + rng.usize(..3));
            let end = text.ceil_char_boundary(start + rng.usize(..8).saturating_sub(5));
            text.replace_range(start..end, &rng.choice(&fragments).unwrap().replace('~', " "));
        }
        if compile_bytes("test.xml".as_ref(), text.clone().into(), &Default::default()).is_ok() {
            match parser.parse(&text) {
                Ok(_) => accepted += 1,
                Err(uppsala::XmlError::Namespace(_)) => {}
                Err(error) => panic!("{error}, but it compiled:\n{text}"),
            }
        }
    }
    assert!(accepted > 2000, "only {accepted} compiled");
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
