//! What is held back for a job's end: `--json`, `--output` and an error's report.

use crate::Folder;
use xvm_tests::compile;

const ADDRESS_SPACE: u32 = 240;

#[test]
fn results_and_their_job_together_stop_short_of_the_address_space() {
    for (greed, options) in [
        (r#"<SHOW from="m0-m999"/>"#, "--json"),
        (r#"<OUTPUT name="x" from="m0-m999"/>"#, "--output x=x.npy"),
    ] {
        // The cells of the second take most of the job's half.
        for cells in [0, 11_000_000] {
            let folder = Folder::with_program(&format!(
                r##"<RANDOM to="m0-m{cells}"/><FILL to="m0-m999" value="#1000000000000000"/>
                <LABEL name="a"/>{greed}<JMP to="a"/>"##
            ));
            let ran = folder
                .run_in_address_space(ADDRESS_SPACE, &format!("prog.xml {options} >/dev/null"));
            ran.assert_fails(1, &["error[limit]", "120.0 MiB"]);
        }
    }
}

#[test]
fn json_needs_no_memory_for_each_line() {
    const LINES: usize = 12_000_000;
    let folder = Folder::with_program(&format!(
        r##"<MOVE target="r0" source="#0"/><LABEL name="a"/><SHOW text="x"/>
        <ADD first="r0" second="#1"/><CMP first="r0" second="#{LINES}"/><JLT to="a"/><QUIT/>"##
    ));
    let ran = folder.run_in_address_space(ADDRESS_SPACE, "prog.xml --json");
    assert_eq!((ran.status, ran.stdout.matches(r#""x""#).count()), (Some(0), LINES));
}

#[test]
fn a_report_only_counts_what_is_past_a_mebibyte() {
    let long = "x".repeat(70_000);
    let fill = format!(
        r#"<STORE to="m0" type="string">{long}</STORE><LOAD register="r0" index="m0"/>
        <FILL to="m0-m999" value="r0"/>"#
    );
    let stuck = format!(
        r#"<CALL name="f"/><LABEL name="f"/>{fill}{}<TAKE key="k" to="m0"/>"#,
        r#"<SHOW from="m0-m99"/>"#.repeat(10)
    );
    let fails = |values: u32| format!(r#"{fill}<FAIL message="no" from="m1-m{values}"/>"#);
    for (body, part) in
        [(stuck, " more bytes"), (fails(300), " more bytes"), (fails(999), "error[limit]")]
    {
        let ran = Folder::with_program(&body).run_in_address_space(ADDRESS_SPACE, "prog.xml");
        assert!(ran.status == Some(1) && ran.stderr.contains(part), "{:.500}", ran.stderr);
        assert!(ran.stderr.len() < (1 << 20) + 1000);
    }
}

#[test]
fn a_report_needs_little_memory_for_a_long_line() {
    let (folder, space) = (Folder::with_program(""), " ".repeat(20_000_000));
    let source = format!("<XMLVM><START/>{space}<FAIL message='no'/>{space}</XMLVM>");
    folder.write("prog.xvb", compile(&source).unwrap().to_bytes());
    let ran = folder.run_in_address_space(ADDRESS_SPACE, "prog.xvb");
    ran.assert_fails(1, &[":1:20000016\n", "<FAIL message='no'/>"]);
}
