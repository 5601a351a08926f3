//! `xvm debug`.

use crate::Folder;

const JOB: &str = r##"
<INPUT name="by" type="int" to="r0" default="2"/><STORE to="m1" from="#2.5"/>
<FORK name="child" to="m0"/>
<LOCALCALL name="half" to="r1"/>
<PUT key="go" from="r1"/><JOIN/><SHOW from="m0"/><QUIT/>
<LABEL name="child"/><TAKE key="go" to="r2"/>
<LOCALCALL name="divide" to="r2"/><RETURN from="r2"/>
<LABEL name="half"/><MOVE target="r1" source="#42"/>
<RETURN from="r1"/>
<LABEL name="divide"/><DIV first="r2" second="r0"/>
<RETURN from="r2"/>"##;

/// Each command's answer must hold its text, in this order.
#[track_caller]
pub fn converse(folder: &Folder, arguments: &str, script: &[(&str, &str)]) {
    let commands: String = script.iter().map(|(command, _)| format!("{command}\n")).collect();
    folder.write("commands", commands);
    let typed = std::fs::File::open(folder.0.path().join("commands")).unwrap();
    let ran =
        crate::Ran::from(folder.xvm(&format!("debug {arguments}")).stdin(typed).output().unwrap());
    assert_eq!(ran.status, Some(0), "{ran:?}");
    let mut rest = &*ran.stdout;
    for (command, answer) in script {
        rest = rest
            .split_once(answer)
            .unwrap_or_else(|| panic!("`{command}` gave no `{answer}`:\n{}", ran.stdout))
            .1;
    }
}

#[test]
fn a_long_range_is_cut_after_ten_thousand_cells() {
    let cells = " 1".repeat(10_000);
    converse(
        &Folder::with_program("<FILL to='m1-m20000' value='#1'/><QUIT/>"),
        "prog.xml",
        &[
            ("step", ""),
            ("p m1-m10000", &format!("={cells}\n")),
            ("p m1-m10001", &format!("={cells} ...\n")),
        ],
    );
}

#[test]
fn steps_go_into_or_through_calls() {
    converse(
        &Folder::with_program(JOB),
        "prog.xml",
        &[
            ("step 3", "task 0 at prog.xml:4:1  <LOCALCALL"),
            ("p r0 m0-m2", "r0 = 2\nm0-m2 = reserved 2.5 empty\n"),
            ("s", "task 0 at prog.xml:8:"),
            ("bt", "called at prog.xml:4:1"),
            ("", ""),
            ("finish", "task 0 at prog.xml:5:1"),
            ("registers", "r1 = 42\nflag = unordered"),
            ("task 1", "task 1 at prog.xml:6:"),
            ("next", "task 1 at prog.xml:7:1"),
            ("", "task 1 at prog.xml:7:35  <RETURN"),
            ("list", ">    7  <LOCALCALL"),
            ("c", "21\nthe job has ended"),
            ("p r0", "error: the job has ended"),
        ],
    );
}

#[test]
fn a_breakpoint_stops_whichever_task_comes_to_it() {
    converse(
        &Folder::with_program(JOB),
        "prog.xml",
        &[
            ("break divide", "breakpoint at prog.xml:10:"),
            ("b prog.xml:9", "breakpoint at prog.xml:9:1"),
            ("b nowhere", "error: there is no label `nowhere`"),
            ("jump", "`help` lists the commands"),
            ("continue", "breakpoint\ntask 0 at prog.xml:9:1"),
            ("continue", "breakpoint\ntask 1 at prog.xml:10:"),
            ("where", "called at prog.xml:7:1"),
            ("tasks", "  task 0, waiting in a join, at prog.xml:5:"),
            ("where", "forked by task 0 at prog.xml:3:1"),
            ("delete", "deleted 2 breakpoints"),
            ("continue", "the job has ended"),
        ],
    );
}

#[test]
fn an_error_stops_in_the_task_that_makes_it() {
    converse(
        &Folder::with_program(JOB),
        "prog.xml by=0",
        &[
            ("c", "error[division]"),
            ("p r2 r0", "r2 = 42\nr0 = 0"),
            ("c", "task 0, failing with error[division], at prog.xml:5:"),
            ("c", "the job has failed"),
        ],
    );
    let stuck = Folder::with_program(r#"<TAKE key="never" to="r0"/>"#);
    converse(&stuck, "prog.xml", &[("c", "deadlock"), ("tasks", "waiting for segment `never`")]);
}

#[test]
fn a_checkpoint_is_opened_where_it_was_taken() {
    let folder = Folder::with_program(
        r##"<STORE to="m7" from="#7"/><FORK name="spin"/><JOIN/>
        <LABEL name="spin"/><MOVE target="r0" source="#5"/><LABEL name="a"/><JMP to="a"/>"##,
    );
    folder.run("prog.xml --checkpoint job --timeout 500ms").assert_fails(1, &["xvm resume"]);
    converse(
        &folder,
        "job",
        &[
            ("p m7", "m7 = 7"),
            ("tasks", "* task 0, waiting in a join"),
            ("task 1", "<JMP"),
            ("step 2", "task 1 at prog.xml:3:"),
            ("p r0", "r0 = 5"),
        ],
    );
}
