//! `--stats`, `--profile`, `--timeline` and the progress line.

use crate::{FAST_ENGINES, Folder};
use serde_json::{Value, json};

/// Three forks, each of which spends its time in the loop on line 7.
const WORK: &str = r##"
<FORK name="&lt;/script>&lt;b>;"/><FORK name="&lt;/script>&lt;b>;"/><FORK name="&lt;/script>&lt;b>;"/>
<JOIN/><QUIT/>
<LABEL name="&lt;/script>&lt;b>;"/><LOCALCALL name="grind"/><QUIT/>
<LABEL name="grind"/><FILL to="r0-r1" value="#10000000"/>
<LABEL name="a"/>
<MUL first="r1" second="r1" wrap="true"/><XOR first="r1" second="r0"/><SUB first="r0" second="#1"/><CMP first="r0" second="#0"/><JGR to="a"/>
<RETURN/>"##;

#[test]
fn stats_count_a_local_jobs_tasks() {
    let folder =
        Folder::with_program(r#"<FORK name="a"/><FORK name="a"/><LABEL name="a"/><QUIT/>"#);
    folder.run("prog.xml --stats stats.json").assert_shows("");
    let stats: Value = serde_json::from_str(&folder.read("stats.json")).unwrap();
    assert_eq!(
        [&stats["tasks"], &stats["retries"], &stats["nodes"]],
        [&json!(3), &json!(0), &json!({"local": 3})]
    );
}

#[test]
fn a_profile_finds_the_hot_line_its_routine_and_its_tier() {
    for &engine in FAST_ENGINES {
        let folder = Folder::with_program(WORK);
        let ran = folder.run(&format!("prog.xml --engine {engine} --profile --folded stacks"));
        ran.assert_shows("");
        let first_row =
            |table: usize| ran.stderr.split("\n\n").nth(table).unwrap().lines().nth(1).unwrap();
        assert!(
            first_row(1).contains("prog.xml:7  <MUL") && first_row(2).ends_with(" grind"),
            "{}",
            ran.stderr
        );
        assert!(engine == "auto" || first_row(1).contains(engine), "{}", ran.stderr);
        let stacks = folder.read("stacks");
        let hottest = stacks
            .lines()
            .max_by_key(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap());
        assert!(hottest.unwrap().starts_with("</script><b>,;grind;prog.xml:7 ("), "{stacks}");
    }
}

#[test]
fn a_profile_finds_the_line_of_a_routine_that_is_inlined_in_a_loop() {
    // With the first `MOVE` the iterations are independent, and run in batches.
    for start in [r#"<MOVE target="r1" source="r0"/>"#, ""] {
        let folder = Folder::with_program(&format!(
            r##"<FILL to="r0-r1" value="#1"/>
            <LABEL name="a"/>{start}<LOCALCALL name="wave" to="r1"/><STORE to="m0" offset="r0" from="r1"/>
            <ADD first="r0" second="#1"/><CMP first="r0" second="#2000000"/><JLT to="a"/><QUIT/>
            <LABEL name="wave"/><ADD first="r1" second="r0"/>
            <ELEV first="r1" second="#0.37"/>
            <RETURN from="r1"/>"##
        ));
        for &engine in FAST_ENGINES {
            let said =
                folder.run(&format!("prog.xml --engine {engine} --profile --folded stacks")).stderr;
            let first_row =
                |table: usize| said.split("\n\n").nth(table).unwrap().lines().nth(1).unwrap();
            assert!(
                first_row(1).contains("prog.xml:6  <ELEV") && first_row(2).ends_with(" wave"),
                "{said}"
            );
            assert!(folder.read("stacks").contains("main;wave;prog.xml:6 ("));
        }
    }
}

#[test]
fn a_timeline_has_every_task_and_wait_and_keeps_text_as_text() {
    let folder = Folder::with_program(WORK);
    folder.run("prog.xml --threads 2 --timeline trace.json").assert_shows("");
    let trace: Value = serde_json::from_str(&folder.read("trace.json")).unwrap();
    let count = |is_such: &dyn Fn(&Value) -> bool| {
        trace["traceEvents"].as_array().unwrap().iter().filter(|event| is_such(event)).count()
    };
    assert_eq!(
        count(&|event| event["args"]["stop"] == "Done" && event["name"] == "</script><b>;"),
        3
    );
    assert_eq!(count(&|event| event["args"]["stop"] == "Done" && event["name"] == "main"), 1);
    assert!(count(&|event| event["name"] == "JOIN" && event["ph"] == "b") > 0);

    folder.run("prog.xml --timeline page.html").assert_shows("");
    let page = folder.read("page.html");
    assert!(page.matches("</script>").count() == 2 && page.contains(r"\u003c/script>\u003cb>;"));
    folder.run("prog.xml --timeline page.txt").assert_fails(2, &[".html or a .json"]);
}

#[cfg(target_os = "linux")]
#[test]
fn progress_shows_on_a_terminal_only() {
    let folder = Folder::with_program(r#"<FORK name="a"/><JOIN/><LABEL name="a"/><JMP to="a"/>"#);
    let piped = folder.run("prog.xml --timeout 1500ms");
    assert!(piped.stderr.starts_with("error[limit]"), "{piped:?}");

    let mut script = std::process::Command::new("script");
    script
        .args(["-qec", r#"stty cols 100; "$XVM" run prog.xml --timeout 3s"#, "/dev/null"])
        .current_dir(&folder.0);
    let on_terminal = crate::Ran::from(
        script.env("XVM", env!("CARGO_BIN_EXE_xvm")).env("TERM", "xterm").output().unwrap(),
    );
    assert!(on_terminal.stdout.contains("tasks: 0 done, 1 running, 1 waiting"), "{on_terminal:?}");
}

#[test]
fn stats_on_a_redirected_standard_output_follow_the_lines() {
    let folder = Folder::with_program(r#"<SHOW text="first"/><QUIT/>"#);
    let file = std::fs::File::create(folder.0.path().join("log")).unwrap();
    assert!(
        folder.xvm("run prog.xml --stats /dev/stdout").stdout(file).status().unwrap().success()
    );
    assert!(folder.read("log").starts_with("first\n{"));
}
