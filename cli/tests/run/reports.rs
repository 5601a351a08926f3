//! What a run-time error says.

use crate::run;

#[test]
fn an_error_shows_its_line_and_the_way_there() {
    let ran = run(
        r##"
<LOCALCALL name="outer"/><QUIT/>
<LABEL name="outer"/><FORK name="child"/><LOCALCALL name="wait"/>
<LABEL name="wait"/><SHOW text="before"/><QUIT/>
<LABEL name="child"/><LOCALCALL name="inner"/>
<LABEL name="inner"/><DIV first="r0" second="#0"/><MOVE target="r0" source="#1"/>"##,
        "",
    );
    assert_eq!(ran.stdout, "before\n");
    ran.assert_fails(
        1,
        &[r##"error[empty]: register `r0` is empty
 --> prog.xml:6:22
  |
6 | <LABEL name="inner"/><DIV first="r0" second="#0"/><MOVE target="r0" source="#1"/>
  |                      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  |
  = note: called at prog.xml:5:22
  = note: forked at prog.xml:3:22
  = note: called at prog.xml:2:1
"##],
    );
}

#[test]
fn a_long_chain_is_elided() {
    let ran = run(r#"<LABEL name="again"/><LOCALCALL name="again"/>"#, "");
    ran.assert_fails(1, &["error[limit]", "... 999988 more ..."]);
    assert_eq!(ran.stderr.matches("called at").count(), 12);
}

#[test]
fn a_deadlock_names_the_first_waiting_take_and_shows_its_lines() {
    let ran = run(
        r##"
<FORK name="middle"/><FORK name="second"/><QUIT/>
<LABEL name="middle"/><CALL name="first"/><QUIT/>
<LABEL name="second"/><SHOW text="unseen"/><TAKE key="b" to="r0"/><QUIT/>
<LABEL name="first"/><SHOW text="so far"/><TAKE key="a" at="#1,#2" to="r0"/><QUIT/>"##,
        "",
    );
    ran.assert_fails(
        1,
        &["error[deadlock]", "`a` at 1, 2", "--> prog.xml:5:", "prog.xml:3:23", "prog.xml:2:1"],
    );
    assert!(ran.stderr.ends_with("\nso far\n") && ran.stdout.is_empty(), "{ran:?}");
}

#[test]
fn an_unjoined_failure_is_reported_instead_of_the_deadlock_it_causes() {
    let ran = run(
        r##"
<FORK name="middle"/><FORK name="later"/><TAKE key="k" to="r0"/><QUIT/>
<LABEL name="middle"/><FORK name="broken"/><TAKE key="k" to="r0"/><QUIT/>
<LABEL name="later"/><FAIL message="not this"/>
<LABEL name="broken"/><SHOW text="so far"/><FAIL message="broken" from="#7"/>"##,
        "",
    );
    ran.assert_fails(
        1,
        &["error[fail]: broken 7", "forked at prog.xml:3:23", "forked at prog.xml:2:1"],
    );
    assert!(ran.stderr.ends_with("\nso far\n"), "{ran:?}");
}
