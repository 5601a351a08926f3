//! What makes a checkpoint, and what comes of resuming one.

use super::{Folder, Running, SPINNER, Signal, wait_until};
use crate::{HOT_FOREVER, Ran};
use std::fs;

#[test]
fn a_job_has_a_checkpoint_from_its_start_and_needs_nothing_but_the_folder() {
    let folder = Folder::busy();
    let whole = folder.run("prog.xml data=data.csv --seed 3");
    let job =
        folder.start("run prog.xml data=data.csv --seed 3 --checkpoint job --engine reference");
    folder.wait_for_checkpoint(0);
    job.stop(Signal::KILL);
    assert_eq!(folder.moved().ran("resume job"), whole);
}

#[test]
fn a_finished_job_gives_its_output_and_status_again() {
    let fails = r#"<SHOW text="a"/><CALL name="f"/><LABEL name="f"/><FAIL message="no"/>"#;
    let is_stuck = r#"<CALL name="f"/><LABEL name="f"/><SHOW text="b"/><TAKE key="k" to="m0"/>"#;
    for (body, status) in
        [("<RETURN from='#5'/>", "finished"), (fails, "failed"), (is_stuck, "failed")]
    {
        let folder = Folder::with_program(body);
        let whole = folder.run("prog.xml");
        assert_eq!(folder.run("prog.xml --checkpoint job"), whole);
        let files = folder.files();
        assert_eq!([folder.ran("resume job"), folder.ran("resume job")].each_ref(), [&whole; 2]);
        assert_eq!((folder.inspect()["status"].as_str(), folder.files()), (Some(status), files));
    }
}

#[test]
fn long_output_comes_again_from_its_first_line() {
    let folder = Folder::with_program(
        r##"<MOVE target="0" source="#0"/><LABEL name="a"/><RANDOM to="m0-m9999"/><SHOW from="m0-m9999"/>
        <CHECKPOINT/><ADD first="0" second="#1"/><CMP first="0" second="#150"/><JLT to="a"/><QUIT/>"##,
    );
    let whole = folder.run("prog.xml");
    let mut job = folder.start("run prog.xml --checkpoint job");
    wait_until(|| fs::metadata(folder.path("out")).unwrap().len() > 20 << 20 || job.has_ended());
    job.stop(Signal::KILL);
    assert!(folder.ran("resume job") == whole && folder.ran("resume job") == whole);
}

#[test]
fn the_instruction_takes_a_checkpoint_where_it_stands_in_hot_code_too() {
    let folder = Folder::with_program(
        r##"<MOVE target="0" source="#0"/><LABEL name="a"/><ADD first="0" second="#1"/>
        <MOD first="0" second="#16" target="1"/><CMP first="1" second="#0"/><JGR to="a"/>
        <CHECKPOINT/><JMP to="a"/>"##,
    );
    let job = folder.start("run prog.xml --checkpoint job --checkpoint-every 1h");
    folder.wait_for_checkpoint(30);
    job.stop(Signal::KILL);

    let folder = Folder::with_program(&SPINNER.replace("<LABEL", "\n<SEED value='#1'/>\n<LABEL"));
    let _job = folder.start("run prog.xml --checkpoint job --checkpoint-every 1h");
    folder.wait_for_checkpoint(1);
    let checkpoint = folder.inspect();
    assert_eq!(
        (&checkpoint["tasks"][0]["line"], &checkpoint["output_bytes"]),
        (&3.into(), &5.into())
    );
}

#[test]
fn a_signal_takes_a_checkpoint_and_prints_the_command_that_resumes() {
    let signals = [Signal::INT, Signal::TERM, Signal::INT];
    for (body, signal) in HOT_FOREVER.into_iter().zip(signals) {
        let folder = Folder::with_program(body);
        for (number, command) in [(1, "run prog.xml --checkpoint job"), (2, "resume job")] {
            let job = folder.start(&format!("{command} --checkpoint-every 1h"));
            wait_until(|| fs::read(folder.path("out")).unwrap() == b"line\n");
            job.stop(signal).assert_fails(-signal.as_raw(), &["\n    xvm resume job\n"]);
            let checkpoint = folder.inspect();
            assert_eq!((folder.newest(), &checkpoint["output_bytes"]), (Some(number), &5.into()));
        }
    }
}

#[test]
fn a_reader_that_has_stalled_does_not_keep_a_job_from_its_last_checkpoint() {
    let folder = Folder::with_program(r#"<LABEL name="a"/><SHOW text="line"/><JMP to="a"/>"#);
    let (mut reader, writer) = std::io::pipe().unwrap();
    let job = Running::spawn(folder.command("prog.xml --checkpoint job").stdout(writer));
    std::io::Read::read_exact(&mut reader, &mut [0]).unwrap();
    job.stop(Signal::TERM).assert_fails(-Signal::TERM.as_raw(), &["xvm resume job"]);
    assert!(folder.inspect()["output_bytes"].as_u64() > Some(0));
}

#[test]
fn the_printed_command_quotes_its_folder() {
    let folder = Folder::with_program(SPINNER);
    let mut command = folder.command("prog.xml --timeout 1ms");
    let ran = Ran::from(command.arg("--checkpoint=-a b").output().unwrap());
    ran.assert_fails(1, &["error[limit]", "xvm resume './-a b'\n"]);
}

#[test]
fn a_job_that_met_a_limit_goes_on_with_more() {
    let folder = Folder::with_program(
        r#"<SHOW text="a"/><RANDOM to="m0-m2000000"/><SHOW from="m2000000"/><QUIT/>"#,
    );
    let whole = folder.run("prog.xml");
    folder.run("prog.xml --checkpoint job --max-memory 4M").assert_fails(1, &["xvm resume job"]);
    folder.ran("resume job --timeout 0s").assert_fails(1, &["--timeout", "xvm resume job"]);
    folder.ran("resume job --max-memory 4M").assert_fails(2, &["needs more memory"]);
    assert_eq!(folder.ran("resume job"), whole);
}

#[test]
fn the_pages_that_a_checkpoint_holds_do_not_take_a_job_past_its_memory() {
    let folder = Folder::with_program(&format!(
        "{}<SHOW text='done'/><QUIT/>",
        r#"<RANDOM to="m0-m1999999"/><CHECKPOINT/>"#.repeat(4)
    ));
    folder.run("prog.xml --checkpoint job --max-memory 21M").assert_shows("done\n");
}

#[test]
fn a_fork_whose_parent_has_failed_goes_on_after_a_resume() {
    let folder = Folder::with_program(
        r##"<FORK name="fails"/><TAKE key="k" to="r0"/><SHOW register="0"/><QUIT/>
        <LABEL name="fails"/><FORK name="orphan"/><FAIL message="early"/>
        <LABEL name="orphan"/><CHECKPOINT/><PUT key="k" from="#7"/><QUIT/>"##,
    );
    let whole = folder.run("prog.xml --checkpoint job --threads 1");
    fs::remove_file(folder.path("job/checkpoint-000002")).unwrap();
    assert_eq!(folder.inspect()["tasks"][1]["parent"], serde_json::Value::Null);
    assert_eq!((whole.stdout.as_str(), &folder.ran("resume job")), ("7\n", &whole));
}

#[test]
fn inspect_says_where_each_task_stands() {
    let folder = Folder::with_program(
        r##"<PUT key="held" from="#1"/><FORK name="takes"/><FORK name="spins"/>
        <JOIN/>
        <LABEL name="takes"/><TAKE key="never" at="#3" to="m0"/>
        <LABEL name="spins"/><LOCALCALL name="a"/><LABEL name="a"/><CHECKPOINT/>
        <LABEL name="spin"/><JMP to="spin"/>"##,
    );
    let _job = folder.start("run prog.xml --checkpoint job --threads 1 --seed 9");
    folder.wait_for_checkpoint(1);
    let listing = folder.ran("inspect job").stdout;
    for part in [
        "program     prog.xml\nseed        9\nstatus      unfinished\ncheckpoint  1,",
        "\nage  ",
        "\nsize  ",
        "segments    1\ntasks       3\n",
        "     0       -        0  prog.xml:3:9, waiting for task 1\n",
        "     1       0        0  prog.xml:4:30, waiting for segment `never` at 3\n",
        "     2       0        1  prog.xml:6:29, ready\n",
    ] {
        assert!(listing.contains(part), "{part:?} in\n{listing}");
    }
}
