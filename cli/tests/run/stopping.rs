//! Ctrl-C, and output that is closed, stalled or full.

use crate::{Folder, Ran};
use rustix::process::{Pid, Signal, kill_process};
use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Stdio};

const SHOW_THEN_SPIN: &str = r#"
<SHOW text="line"/><FORK name="spin"/><FORK name="spin"/><JOIN/>
<LABEL name="spin"/><JMP to="spin"/>"#;

const SHOW_FOREVER: &str = r#"<LABEL name="again"/><SHOW text="line"/><JMP to="again"/>"#;

/// Starts a job that never ends and reads its first line, which must not wait for the end.
fn start(body: &str, timeout: &str) -> (Child, BufReader<ChildStdout>) {
    let folder = Folder::with_program(body);
    let mut command = folder.command(&format!("prog.xml --timeout {timeout}"));
    let mut job = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut reader, mut line) = (BufReader::new(job.stdout.take().unwrap()), String::new());
    reader.read_line(&mut line).unwrap();
    assert_eq!(line, "line\n");
    (job, reader)
}

fn finish(job: Child) -> Ran {
    job.wait_with_output().unwrap().into()
}

#[test]
fn ctrl_c_stops_a_job_that_is_running_or_blocked() {
    for body in [SHOW_THEN_SPIN, SHOW_FOREVER] {
        let (job, _reader) = start(body, "60s");
        kill_process(Pid::from_child(&job), Signal::INT).unwrap();
        assert_eq!(finish(job).status, Some(130));
    }
}

#[test]
fn a_closed_pipe_stops_a_job_quietly_even_if_it_shows_no_more() {
    for body in [SHOW_THEN_SPIN, SHOW_FOREVER] {
        let (job, reader) = start(body, "60s");
        drop(reader);
        let ran = finish(job);
        assert_eq!((ran.status, ran.stderr.as_str()), (Some(141), ""));
    }
}

#[test]
fn a_timeout_holds_while_the_reader_stalls() {
    let (job, _reader) = start(SHOW_FOREVER, "300ms");
    finish(job).assert_fails(1, &["error[limit]", "--timeout"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for body in [r#"<SHOW text="line"/><QUIT/>"#, SHOW_FOREVER] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let folder = Folder::with_program(body);
        let ran = Ran::from(folder.command("prog.xml").stdout(full).output().unwrap());
        ran.assert_fails(1, &["error[io]: cannot write the output", "No space left"]);
    }
}
