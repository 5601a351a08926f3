//! Jobs that never end: Ctrl-C, a timeout, and output that is closed, stalled or full.

use crate::{FAST_ENGINES, Folder, HOT_FOREVER, Ran};
use rustix::process::{Pid, Signal, kill_process};
use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Stdio};

/// Only this, and no exit status, makes a shell leave its loop.
const DIED_OF_SIGINT: i32 = -Signal::INT.as_raw();

const SHOW_THEN_SPIN: &str = r#"
<SHOW text="line"/><FORK name="spin"/><FORK name="spin"/><JOIN/>
<LABEL name="spin"/><JMP to="spin"/>"#;

const SHOW_FOREVER: &str = r#"<LABEL name="again"/><SHOW text="line"/><JMP to="again"/>"#;

/// Starts a job that never ends and reads its first line, which must not wait for the end.
pub fn start(body: &str, options: &str) -> (Child, BufReader<ChildStdout>) {
    let folder = Folder::with_program(body);
    let mut command = folder.command(&format!("prog.xml {options}"));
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
        let (job, _reader) = start(body, "--timeout 60s");
        kill_process(Pid::from_child(&job), Signal::INT).unwrap();
        assert_eq!(finish(job).status, Some(DIED_OF_SIGINT));
    }
}

#[test]
fn ctrl_c_stops_a_finished_job_whose_results_are_not_read() {
    let folder = Folder::with_program(
        r#"<RANDOM to="m0-m99999"/><OUTPUT name="x" from="m0-m99999"/><QUIT/>"#,
    );
    std::os::unix::fs::symlink("/dev/stdout", folder.0.path().join("pipe.csv")).unwrap();
    for options in ["--json", "--json --checkpoint job", "--output x=pipe.csv"] {
        let (mut reader, writer) = std::io::pipe().unwrap();
        let mut command = folder.command(&format!("prog.xml {options}"));
        let job = command.stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
        std::io::Read::read_exact(&mut reader, &mut [0]).unwrap();
        kill_process(Pid::from_child(&job), Signal::INT).unwrap();
        assert_eq!(finish(job).status, Some(DIED_OF_SIGINT));
    }
}

#[test]
fn ctrl_c_stops_a_job_that_waits_for_its_input() {
    let folder =
        Folder::with_program(r##"<INPUT name="a" type="int" at="#m0" count="r0"/><QUIT/>"##);
    for options in ["", "--checkpoint job"] {
        let (reader, mut writer) = std::io::pipe().unwrap();
        let mut command = folder.command(&format!("prog.xml a=- {options}"));
        let job = command.stdin(reader).stderr(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds, so the job is reading by the time that it is written.
        std::io::Write::write_all(&mut writer, "1\n".repeat(1 << 20).as_bytes()).unwrap();
        kill_process(Pid::from_child(&job), Signal::INT).unwrap();
        assert_eq!(finish(job).status, Some(DIED_OF_SIGINT));
    }
}

/// Only a job that stops by itself, before the watchdog ends it, explains its loops.
#[test]
fn ctrl_c_stops_hot_code() {
    for (body, loops) in HOT_FOREVER.into_iter().zip([
        ": not in batches",
        ": in batches",
        "no loop",
        "gives the lanes",
    ]) {
        for engine in FAST_ENGINES {
            let (job, _reader) =
                start(body, &format!("--timeout 60s --explain-loops --engine {engine}"));
            kill_process(Pid::from_child(&job), Signal::INT).unwrap();
            finish(job).assert_fails(DIED_OF_SIGINT, &[loops]);
        }
    }
}

/// Likewise, only such a job says where it was.
#[test]
fn a_timeout_stops_hot_code() {
    for body in HOT_FOREVER {
        for engine in FAST_ENGINES {
            let ran = Folder::with_program(body)
                .run(&format!("prog.xml --timeout 300ms --engine {engine}"));
            ran.assert_fails(1, &["error[limit]", "--timeout of 300ms", "--> prog.xml:"]);
        }
    }
}

#[test]
fn a_closed_pipe_stops_a_job_quietly_even_if_it_shows_no_more() {
    for body in [SHOW_THEN_SPIN, SHOW_FOREVER] {
        let (job, reader) = start(body, "--timeout 60s");
        drop(reader);
        let ran = finish(job);
        assert_eq!((ran.status, ran.stderr.as_str()), (Some(141), ""));
    }
}

#[test]
fn a_timeout_holds_while_the_reader_stalls() {
    let (job, _reader) = start(SHOW_FOREVER, "--timeout 300ms");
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
