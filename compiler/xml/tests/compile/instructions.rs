//! What each spelling of an operand compiles to.

use crate::{compile, document, listing};
use xvm_bytecode::RegisterName;

#[test]
fn each_form_compiles_to_its_instruction() {
    let cases = [
        (r##"<ADD first="1" second="R2"/>"##, "add r1 <- r1, r2"),
        (
            r##"<MUL first="1" second="# 007" target="3" wrap="TRUE"/>"##,
            "wrapping_mul r3 <- r1, #7",
        ),
        (r##"<DIV first="1" second="#+2" result="2" rest="3"/>"##, "div_rem r2, r3 <- r1, #2"),
        (r##"<OPER op2="#2" OP1="1" op3="#.5" command="* +"/>"##, "oper r1 <- r1 mul #2 add #0.5"),
        (r##"<MOVE target="0" source="#0xFFFFFFFFFFFFFFFF"/>"##, "move r0 <- #-1"),
        (
            r##"<MOVE target="0" source="#-9223372036854775808"/>"##,
            "move r0 <- #-9223372036854775808",
        ),
        (r##"<MOVE target="0" source="#100000000000000000000.0"/>"##, "move r0 <- #1e20"),
        (r##"<CONV register="2" to="Float"/>"##, "to_double r2 <- r2"),
        (r##"<LOAD regpointed="1" pointer="2" offset="#-1"/>"##, "load [r1] <- [r2 + #-1]"),
        (r##"<STORE to="5" type="double"> 3 </STORE>"##, "store [#m5] <- #3.0"),
        (r##"<STORE to="M5" type="i8" from="1"> </STORE>"##, "store [#m5] <- to_int r1"),
        (r##"<STORE to="5" type="string"> a &amp; b </STORE>"##, r#"store [#m5] <- "a & b""#),
        (r##"<STORE to="5" type="string"/>"##, r#"store [#m5] <- """#),
        (r##"<STORE to="5" type="index">R300</STORE>"##, "store [#m5] <- #r300"),
        (
            r##"<COPY to="m1 - m2, #m9 [ r1 ]" from="#1e-3,m4[m5]"/>"##,
            "copy m1-m2,#m9[r1] <- #0.001,m4[m5]",
        ),
        (r##"<FILL to="m4294967295" value="#NaN"/>"##, "fill m4294967295 <- #NaN"),
        (r##"<FILL to="m0-m4294967296" value="#1"/>"##, "fill #m4294967296[#1] <- #1"),
        (r##"<RANDOM to="m0"/>"##, "random m0 <- double below #1"),
        (r##"<RANDOM to="m0" type="int" mul="10"/>"##, "random m0 <- int below #10"),
        (r##"<RANDOM to="m0" mul="r10"/>"##, "random m0 <- double below r10"),
        (
            r##"<REGISTERS names="inf"/><RANDOM to="m0" mul="inf"/>"##,
            "random m0 <- double below inf",
        ),
        (r##"<FORK id="N00"/>"##, "fork @0()"),
        (r##"<FORK ip="N01"/><STRUCT/>"##, r#"fork @1() node="N01""#),
        (
            r##"<CALL><PARAM from="1"/><PARAM to="2" from="1"/><PARAM type="int">5</PARAM></CALL>"##,
            "call @0(m1 <- r1, r2 <- r1, m2 <- #5)",
        ),
        (r##"<JOIN topointed="m17[m9]"/>"##, "join m17[m9]"),
        (r##"<PUT key=" k " from="#1"/>"##, r#"put "k"() from=#1 takes=#1"#),
        (
            r##"<PUT key="k" at="r1, #2" from="#1" takes="ALL"/>"##,
            r#"put "k"(r1, #2) from=#1 takes=all"#,
        ),
        ("<SHOW text=' a\tb&#9;\n' from=' '/>", r#"show text=" a b\t ""#),
        (
            r##"<INPUT name="x" type="double" to="m3" default="2"/>"##,
            r#"input "x" double to=m3 default=#2.0"#,
        ),
        (r##"<SHOW register="कर्म"/><REGISTERS names="कर्म"/>"##, "show value=कर्म"),
    ];
    for (body, expected) in cases {
        let compiled = compile(&document(body)).unwrap_or_else(|errors| panic!("{errors}"));
        assert_eq!(listing(&compiled.program)[0], expected, "{body}");
    }
}

#[test]
fn only_named_registers_are_kept_and_numbered_ones_come_first() {
    let body = r#"<REGISTERS names="unused n"/><COPY to="n, r200" from="r4-r5"/>"#;
    let program = compile(&document(body)).unwrap().program;
    assert_eq!(program.registers[..3], [4, 5, 200].map(RegisterName::Numbered));
    assert_eq!(program.registers.len(), 4);
    assert_eq!(listing(&program)[0], "copy n,r200 <- r4-r5");
}

#[test]
fn the_main_task_starts_at_start_or_else_at_struct() {
    let start = |text| compile(text).unwrap().program.start;
    assert_eq!(start("<XMLVM><STRUCT/><QUIT/><START/><QUIT/></XMLVM>"), 1);
    assert_eq!(start("<XMLVM><QUIT/><QUIT/><STRUCT/></XMLVM>"), 2);
}

#[test]
fn locations_count_lines_and_characters() {
    let program = compile("<XMLVM>\r\n<START/><!--é--><QUIT\r/>\r\n\t</XMLVM>").unwrap().program;
    let stored = xvm_bytecode::Program::from_bytes(&program.to_bytes()).unwrap();
    for program in [program, stored] {
        let (quit, end) = (program.location(0), program.location(1));
        assert_eq!((quit.file, quit.line, quit.column), ("test.xml", 2, 17));
        assert_eq!((end.line, end.column, &*end.text), (4, 2, "\t</XMLVM>"));
    }
}
