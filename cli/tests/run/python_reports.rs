//! Run-time errors in Python documents, which `SOURCE` makes here, so that each kind can be had.

use crate::{Folder, Ran};

/// `fault` is at the end of five routines of the library, which `f` calls so many calls deep.
fn failing(fault: &str, depth: u32, arguments: &str) -> Ran {
    let nested = (1..5).map(|n| format!("<LABEL name='l{n}'/><LOCALCALL name='l{}'/>", n + 1));
    let xml = format!(
        r##"<XMLVM><SOURCE name="a.py"/><START/>
        <LINE number="7" text="f()"/><MOVE target="r0" source="#{depth}"/><LOCALCALL name="f"/><QUIT/>
        <LABEL name="f"/><LINE number="2" column="5" text="    f()"/>
        <SUB first="r0" second="#1"/><CMP first="r0" second="#0"/><JEQ to="last"/><LOCALCALL name="f"/>
        <LABEL name="last"/><LINE number="3" column="11" text="    print(np.sort(a, 0), b)"/>
        <LOCALCALL name="l1"/>
        <SOURCE name="&lt;library>"/><LINE number="1" text="numpy.sort"/>
        {}<LABEL name="l5"/>{fault}</XMLVM>"##,
        String::from_iter(nested)
    );
    let folder = Folder::with_program("");
    folder.write("prog.xml", xml);
    folder.run(&format!("prog.xml {arguments}"))
}

#[test]
fn a_fault_in_the_library_is_shown_where_the_program_called_it() {
    let ran = failing("<FAIL format='ValueError: axis {}: none' from='#0'/>", 1, "");
    let expected = "\
error[ValueError]: axis 0: none
 --> a.py:3:11
  |
3 |     print(np.sort(a, 0), b)
  |           ^^^^^^^^^^^^^
  |
  = note: called at a.py:7:1
";
    assert_eq!((ran.status, &*ran.stderr), (Some(1), expected));
    let deep = failing("<FAIL message='KeyError'/>", 100, "");
    deep.assert_fails(1, &["--> a.py:3:11", "more ...", "called at a.py:7:1"]);
    assert!(!deep.stderr.contains("library"), "{}", deep.stderr);
}

#[test]
fn each_fault_has_its_python_name() {
    for (fault, kind, message) in [
        ("<FAIL message='AssertionError'/>", "AssertionError", ""),
        ("<FAIL message='input: no name'/>", "fail", "input: no name"),
        (
            "<NEG source='#0x8000000000000000' target='r0'/>",
            "OverflowError",
            "the result does not fit in 64 bits",
        ),
        ("<DIV first='r0' second='#0'/>", "ZeroDivisionError", "division by zero"),
        ("<LOAD register='r0' index='m9'/>", "AttributeError", "this attribute has not been set"),
        (
            "<ALLOC pointer='r0' length='#-1' type='int'/>",
            "MemoryError",
            "an array cannot have -1 cells",
        ),
        ("<LOCALCALL name='l5'/>", "RecursionError", "more than 1000000 calls are open"),
        ("<PUT key='k' from='#1'/><PUT key='k' from='#1'/>", "segment", "`k`"),
    ] {
        let ran = failing(fault, 1, "--json");
        let error = &serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["error"];
        let said = error["message"].as_str().unwrap();
        assert!(said.contains(message) && said.is_empty() == message.is_empty(), "{error}");
        assert_eq!((&error["kind"], &error["line"]), (&kind.into(), &3.into()), "{error}");
        ran.assert_fails(1, &[&format!("error[{kind}]")]);
    }
}

#[test]
fn lines_without_an_end_come_out_byte_for_byte() {
    let part = |text| format!("<SHOW format='{text}' newline='false'/>");
    let [a, b, c] = ["a ", "b&#10;b", "c"].map(part);
    let forks = format!("{a}<FORK name='b'/><FORK name='b'/><JOIN/>{c}");
    crate::run(&format!("{forks}<QUIT/><LABEL name='b'/>{b}<QUIT/>"), "")
        .assert_shows("a b\nbb\nbc");
    let failed = crate::run(&format!("{forks}<QUIT/><LABEL name='b'/>{b}<FAIL message='x'/>"), "");
    assert_eq!((failed.status, &*failed.stdout), (Some(1), "a b\nb"));
}
