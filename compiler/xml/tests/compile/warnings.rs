//! A warning is always about a real fault.

use crate::{compile, document, messages};

#[test]
fn real_faults_are_warned_of_once() {
    let cases = [
        (r##"<SHOW register="1"/><SHOW register="1"/>"##, "`r1` is read but never written"),
        (r##"<REGISTERS names="n"/><ADD first="n" second="#1"/>"##, "`n` is read but never"),
        (r##"<SHOW from="r1[#2]"/>"##, "`r1` is read but never written"),
        (r##"<MOVE target="0" source="#1"/><DIV first="0" second="#0"/>"##, "division by zero"),
        (r##"<LOAD register="0" index="0"/><SHL first="0" second="#64"/>"##, "shift count"),
        (r##"<LOAD register="0" index="0"/><AND first="0" second="#1.0"/>"##, "take a double"),
        (r##"<OPER op1="#1" op2="#1" op3="#0" command="+/" target="0"/>"##, "division by zero"),
        (r##"<CMP first="#m1" second="#1"/>"##, "a cell index and an int"),
        (r##"<STORE to="4294967296" from="#1"/>"##, "address must be"),
        (r##"<STORE to="0" type="index" from="#1.5"/>"##, "cannot take a double"),
        (r##"<COPY to="m0-m2" from="#1, #2"/>"##, "`from` has 2 places, and `to` has 3"),
        (r##"<SHOW from="#m0[#-1]"/>"##, "length must be at least 0"),
        (r##"<RANDOM to="m0" type="int" mul="0"/>"##, "`mul` must be at least 1"),
        (r##"<SEED value="#1.5"/>"##, "must be an int"),
    ];
    for (body, part) in cases {
        let warnings = compile(&document(body)).unwrap().warnings;
        assert!(
            matches!(messages(&warnings)[..], [only] if only.contains(part)),
            "{body}\n{warnings}"
        );
    }
}

#[test]
fn what_may_work_is_left_alone() {
    let cases = [
        // The dividend may be a double.
        r##"<LOAD register="0" index="0"/><DIV first="0" second="#0"/>"##,
        r##"<SHOW from="r1, r2-r9"/><COPY to="m0" from="r1"/>"##,
        r##"<FILL to="r0-r9" value="#1"/><SHOW register="5"/>"##,
        r##"<MOVE target="0" source="#r5"/><LOAD regpointed="0" index="0"/><SHOW register="5"/>"##,
        r##"<CALL name="f"><PARAM to="1" from="#1"/></CALL><LABEL name="f"/><SHOW register="1"/>"##,
        r##"<QUIT/><LABEL name="unused"/><SHOW register="1"/><DIV first="#1" second="#0" target="2"/>"##,
        r##"<MOVE target="0" source="#1"/><JMP to="a"/><MOVE target="0" source="#0"/>
            <LABEL name="a"/><DIV first="#1" second="0" target="1"/>"##,
        r##"<MOVE target="0" source="#0"/><RANDOM to="r0"/><DIV first="#1" second="0" target="1"/>"##,
        r##"<MOVE target="0" source="#0"/><ADD first="0" second="#1"/><DIV first="#1" second="0" target="1"/>"##,
        r##"<SHOW from="#m4294967296[#0]"/><STORE to="4294967296" offset="#-1" from="#1"/>"##,
        r##"<FAIL message="on purpose"/>"##,
    ];
    for body in cases {
        let warnings = compile(&document(body)).unwrap().warnings;
        assert!(warnings.is_empty(), "{body}\n{warnings}");
    }
}
