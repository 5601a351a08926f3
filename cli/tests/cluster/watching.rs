//! `xvm jobs`, and the progress line.

use crate::XVM;
use crate::advertisements::query;
use crate::support::submit;
use serde_json::Value;
use xvm_testbed::{Testbed, wait_until};

/// One fork ends, one never does, and the main task waits for it.
const STUCK: &str = r#"<XMLVM><START/><CALL name="end"/><CALL name="spin"/>
    <LABEL name="end"/><QUIT/><LABEL name="spin"/><JMP to="spin"/></XMLVM>"#;

#[test]
fn jobs_lists_each_job_with_its_state() {
    let bed = Testbed::hub(XVM);
    bed.run("jobs --json").assert_shows("[]\n");
    let states = || {
        Value::from_iter(
            query(&bed, "jobs").as_array().unwrap().iter().map(|job| job["state"].clone()),
        )
    };
    bed.write("stuck.xml", STUCK);
    let job = submit(&bed, "stuck.xml");
    assert_eq!(states(), Value::from(["queued"]));
    assert!(bed.run(&format!("explain {job}")).stdout.contains("the cluster has no nodes"));

    let _worker = bed.worker("N01", "--threads 1");
    bed.write("good.xml", "<XMLVM><START/><QUIT/></XMLVM>");
    bed.write("bad\u{1b}.xml", r#"<XMLVM><START/><FAIL message="no"/></XMLVM>"#);
    bed.run("run good.xml").assert_shows("");
    bed.run("run bad\u{1b}.xml").assert_fails(1, &["error[fail]"]);
    wait_until("the first job runs", || {
        states() == Value::from(["running", "succeeded", "failed"])
    });
    bed.run(&format!("cancel {job}")).assert_shows("");
    let listing = bed.run("jobs").stdout;
    let row = Vec::from_iter(listing.lines().nth(1).unwrap().split_whitespace());
    assert_eq!([row[0], row[1], row[7]], [&job, "cancelled", "stuck.xml"]);
    assert!(listing.ends_with("bad\\u{1b}.xml\n"), "{listing}");
}

#[test]
#[cfg(target_os = "linux")]
fn progress_is_shown_on_a_terminal() {
    let bed = Testbed::hub(XVM);
    let _worker = bed.worker("N01", "--threads 1");
    bed.write("prog.xml", STUCK);
    // util-linux's `script` gives the command a terminal, and copies what appears there.
    let mut script = std::process::Command::new("script");
    script.args(["-qfc", r#"stty rows 24 cols 80; exec "$XVM" run "$PROGRAM""#, "/dev/null"]);
    script
        .env("XVM", XVM)
        .env("PROGRAM", bed.path("prog.xml"))
        .env("XVM_CLUSTER", bed.cluster_file());
    script.env("TERM", "xterm").env("SHELL", "/bin/sh");
    let mut run = xvm_testbed::Process::start(script);
    run.wait_for_stdout("tasks: 1 done, 1 running, 1 waiting; nodes: 1");
}
