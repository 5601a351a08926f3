//! Each mistake gives one error, which names its cause.

use crate::{assert_refused, compile, document};
use snapbox::{assert_data_eq, file};

#[test]
fn all_errors_of_a_file_are_shown_in_order() {
    let errors = compile(include_str!("../snapshots/mistakes.xml")).unwrap_err();
    assert_data_eq!(errors.to_string(), file!["../snapshots/mistakes.txt"].raw());
}

#[test]
fn a_mistake_in_an_instruction_is_named() {
    let cases = [
        (r##"<ADD first="1"/>"##, "ADD needs the attribute `second`"),
        (r##"<ADD first="1" second=" "/>"##, "ADD needs the attribute `second`"),
        (r##"<ADD first="1" second="2" FIRST="1"/>"##, "`FIRST` is repeated"),
        (r##"<ADD first="#1" second="2" tagret="1"/>"##, "did you mean `target`?"),
        (r##"<ADD first="1" second="-1"/>"##, "write `#-1`"),
        (r##"<ADD first="1" second="m3"/>"##, "LOAD the cell"),
        (r##"<ADD first="1" second="#−1"/>"##, "typographic dash"),
        (r##"<ADD first="1" second="#1,5"/>"##, "decimal comma"),
        (r##"<ADD first="1" second="2”/>"##, "curly quote"),
        ("<ADD first='1'\u{A0}second='2'/>", "no-break space"),
        (r##"<DIV first="1" second="2" result="3" target="3"/>"##, "exclude each other"),
        (r##"<MOD first="1" second="2" wrap="true"/>"##, "MOD has no attribute `wrap`"),
        (r##"<OPER op1="1" op3="2" command="+"/>"##, "needs `op1` to `op2`"),
        (r##"<OPER op1="1" op1="1" op2="2" command="+"/>"##, "once each"),
        (r##"<OPER op1="1" op2="2" command="%"/>"##, "`%` is not operators"),
        (r##"<MOVE target="#1" source="1"/>"##, "expected a register"),
        (r##"<MOVE target="1" source="#0x10000000000000000"/>"##, "at most 16"),
        (r##"<MOVE target="1" source="#"/>"##, "is not a number"),
        (r##"<LOAD register="1"/>"##, "`index` or `pointer`"),
        (r##"<LOAD register="1" index="r1"/>"##, "expected a cell"),
        (r##"<STORE to="1" topointed="1" from="1"/>"##, "exclude each other"),
        (r##"<STORE to="1" from="1">5</STORE>"##, "`from` and a literal"),
        (r##"<STORE to="1">5</STORE>"##, "needs the attribute `type`"),
        (r##"<STORE to="1" type="int"/>"##, "expected `from`, or a literal"),
        (r##"<STORE to="1" type="int">2.5</STORE>"##, "`2.5` is not an int"),
        (r##"<STORE to="1" type="int">1<!-- --> 2</STORE>"##, "`1 2` is not an int"),
        (r##"<STORE to="1" type="index">5</STORE>"##, "is not an index"),
        (r##"<STORE to="1" type="dubble">5</STORE>"##, "did you mean `double`?"),
        (r##"<COPY to="#1" from="r1"/>"##, "cannot be written"),
        (r##"<SHOW from="5"/>"##, "bare number"),
        (r##"<SHOW from="m1[5]"/>"##, "bare number"),
        (r##"<SHOW from="#2,5"/>"##, "decimal comma"),
        (r##"<SHOW from="m1,"/>"##, "comma too many"),
        (r##"<SHOW from="m1-r2"/>"##, "is not a range"),
        (r##"<SHOW from="r3-r2"/>"##, "descends"),
        (r##"<SHOW from="m1 m2"/>"##, "expected ranges"),
        (r##"<FILL to="m1, m2" value="#1"/>"##, "expected one range"),
        (r##"<FILL to="m1" value="1"/>"##, "ambiguous"),
        (r##"<RANDOM to="m1" mul="2,5"/>"##, "decimal comma"),
        (r##"<RANDOM to="m1" type="index"/>"##, "not `int` or `double`"),
        (r##"<FORK to="r1"/>"##, "one range of cells"),
        (r##"<FORK count="r1"/>"##, "one cell"),
        (r##"<CALL count="m1-m2"/>"##, "one cell or register"),
        (r##"<CALL clone="r1"/>"##, "ranges of cells"),
        (r##"<MIGRATE id="a" ip="b"/>"##, "exclude each other"),
        (r##"<MIGRATE requires="Cpus = 1"/>"##, "equality is `==`"),
        (r##"<MIGRATE requires="a && b"/>"##, "write `&amp;`"),
        (r##"<MIGRATE requires="a < b"/>"##, "write `&lt;`"),
        (r##"<PUT key="k" at="1" from="r1"/>"##, "ambiguous"),
        (r##"<PUT key="k" from="r1" takes="2"/>"##, "ambiguous"),
        (r##"<OUTPUT name="o" from="r1" columns="2"/>"##, "ambiguous"),
        (r##"<INPUT name="a" type="int" at="#m0"/>"##, "needs the attribute `count`"),
        (r##"<INPUT name="a" type="int" at="#m0" count="1" columns="2"/>"##, "expected a register"),
        (r##"<INPUT name="a" type="int" to="r1" default="1.5"/>"##, "not an int"),
        (r##"<SHOW register="1"/><REGISTERS names="n"/>"##, "ambiguous"),
        (r##"<REGISTERS names="R3"/>"##, "looks like a register"),
        (r##"<REGISTERS names="2a"/>"##, "not a register name"),
        (r##"<REGISTERS names="a, b"/><SHOW register="a"/>"##, "not commas"),
        (r##"<REGISTERS names="a b"/><SHOW from="a-b"/>"##, "is not a range"),
        (r##"<LABEL name="a"/><LABEL name=" a "/>"##, "label `a` is repeated"),
        (r##"<LABEL name="a"/><JMP to="A"/>"##, "did you mean `a`?"),
        ("<START/>", "only one START"),
        ("<STRUCT/><STRUCT/>", "only one STRUCT"),
        ("<PARAM from='1'/>", "PARAM belongs in"),
        ("<QUIT>", "end its tag with `/>`"),
        ("<QUIT><QUIT/></QUIT>", "cannot hold `<QUIT>`"),
        ("<QUIT></quit>", "letter case"),
        ("<QUIT>now</QUIT>", "stray text"),
        ("<FROK><PARAM type='int'>1</PARAM></FROK>", "did you mean `FORK`?"),
    ];
    for (body, part) in cases {
        assert_refused(compile(&document(body)), part);
    }
}

#[test]
fn a_mistake_in_the_document_is_named() {
    let cases = [
        ("", "the document is empty"),
        ("<html/>", "expected the root element"),
        ("<XMLVM><QUIT/></XMLVM>", "has no `<START/>`"),
        ("<XMLVM><START/><JMP to='later'/>", "ends before `</XMLVM>`"),
        ("<XMLVM><START/></XMLVM><XMLVM/>", "only comments may follow"),
        ("\n<?xml version='1.0'?><XMLVM><START/></XMLVM>", "must open the file"),
        ("<?xml version=“1.0”?><XMLVM><START/></XMLVM>", "curly quote"),
    ];
    for (text, part) in cases {
        assert_refused(compile(text), part);
    }
}

#[test]
fn the_column_is_right_on_a_line_too_long_to_show() {
    let errors = compile(&document(&format!("{}<NOPE/>", "<QUIT/>".repeat(1000)))).unwrap_err();
    let shown = errors.to_string();
    assert!(shown.contains("test.xml:1:7016") && shown.len() < 1000, "{shown}");
}
