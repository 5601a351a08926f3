//! Which folders are taken, and how much is written to them and kept.

use super::{Folder, SPINNER, Signal};
use std::fs;

#[test]
fn run_refuses_a_folder_that_holds_anything_and_leaves_it_alone() {
    let folder = Folder::with_program("<QUIT/>");
    fs::create_dir(folder.path("job")).unwrap();
    for name in ["notes.txt", ".hidden", "pack-000001"] {
        folder.write(&format!("job/{name}"), "mine");
        folder.run("prog.xml --checkpoint job").assert_fails(2, &["job: ", "not empty", name]);
        folder.ran("resume job").assert_fails(2, &["no checkpoint"]);
        assert_eq!(folder.files(), [name]);
        fs::remove_file(folder.path("job").join(name)).unwrap();
    }
    folder.run("prog.xml --checkpoint job").assert_shows("");
    folder.run("prog.xml --checkpoint job").assert_fails(2, &["already holds a job", "xvm resume"]);
    folder.run("prog.xml --checkpoint prog.xml").assert_fails(2, &["prog.xml: cannot use it"]);
    folder.ran("inspect nowhere").assert_fails(2, &["nowhere: "]);
}

#[test]
fn a_job_that_does_not_start_makes_no_folder() {
    let folder = Folder::with_program("<QUIT/>");
    folder.run("prog.xml n=1 --checkpoint job").assert_fails(2, &["no input `n`"]);
    folder.run("prog.xml --checkpoint-every 1s").assert_fails(2, &["--checkpoint <DIR>"]);
    assert!(!folder.path("job").exists());
}

#[test]
fn two_processes_cannot_use_one_folder() {
    let folder = Folder::with_program(SPINNER);
    let _job = folder.start("run prog.xml --checkpoint job");
    folder.wait_for_checkpoint(1);
    for command in ["resume job", "run prog.xml --checkpoint job"] {
        folder.ran(command).assert_fails(2, &["another process is using"]);
    }
}

const ARRAY_BYTES: u64 = 8 << 20;

/// Fills an array with random doubles, and then for ever rewrites so many cells, further along it
/// each time, and asks for a checkpoint.
fn rewriter(cells: u64) -> Folder {
    Folder::with_program(&format!(
        r##"<RANDOM to="m0-m1048575"/><MOVE target="0" source="#0"/>
        <LABEL name="a"/><CONV register="0" to="index" target="1"/><RANDOM to="r1[#{cells}]"/>
        <ADD first="0" second="#{cells}"/><MOD first="0" second="#1048576"/><CHECKPOINT/>
        <MOVE target="2" source="#0"/><LABEL name="idle"/><ADD first="2" second="#1"/>
        <CMP first="2" second="#20000"/><JLT to="idle"/><JMP to="a"/>"##
    ))
}

impl Folder {
    fn sizes(&self) -> impl Iterator<Item = u64> {
        self.files()
            .into_iter()
            .map(|name| fs::metadata(self.path("job").join(name)).unwrap().len())
    }
}

#[test]
fn the_folder_keeps_two_checkpoints_of_a_state_that_keeps_changing() {
    for cells in [1 << 10, 1 << 16, 1 << 20] {
        let folder = rewriter(cells);
        let job = folder.start("run prog.xml --checkpoint job --engine reference");
        folder.wait_for_checkpoint(25);
        job.stop(Signal::INT);
        let checkpoints = folder.files().iter().filter(|name| name.starts_with("check")).count();
        let bytes: u64 = folder.sizes().sum();
        assert!(checkpoints == 3 && (ARRAY_BYTES..3 * ARRAY_BYTES).contains(&bytes), "{bytes}");
    }
}

#[test]
fn a_checkpoint_writes_only_the_pages_that_have_changed() {
    let folder = Folder::with_program(
        r#"<RANDOM to="m0-m1048575"/><LABEL name="a"/><RANDOM to="m5000-m5001"/><JMP to="a"/>"#,
    );
    folder.run("prog.xml --checkpoint job --timeout 0s").assert_fails(1, &["xvm resume job"]);
    let before: u64 = folder.sizes().sum();
    folder.ran("resume job --timeout 0s").assert_fails(1, &["xvm resume job"]);
    let added = folder.sizes().sum::<u64>() - before;
    assert!(before > ARRAY_BYTES && (8192..ARRAY_BYTES / 100).contains(&added), "{before} {added}");
}

#[test]
fn small_numbers_are_compressed() {
    let folder = Folder::with_program(&format!(
        r#"<RANDOM to="m0-m1048575" type="int" mul="200"/>{SPINNER}"#
    ));
    folder.run("prog.xml --checkpoint job --timeout 0s").assert_fails(1, &["xvm resume job"]);
    let bytes: u64 = folder.sizes().sum();
    assert!((ARRAY_BYTES / 9..ARRAY_BYTES / 6).contains(&bytes), "{bytes}");
}

#[test]
fn with_no_room_the_job_warns_and_goes_on_and_the_last_good_checkpoint_stays() {
    let folder = Folder::with_program(
        r##"<SHOW text="a"/><CHECKPOINT/><RANDOM to="m0-m99999"/><MOVE target="0" source="#0"/>
        <LABEL name="a"/><SHOW from="m0-m9999"/><CHECKPOINT/>
        <ADD first="0" second="#1"/><CMP first="0" second="#10"/><JLT to="a"/><QUIT/>"##,
    );
    let whole = folder.run("prog.xml");
    let ran = folder.run_under("-f 64", "prog.xml --checkpoint job");
    assert!(ran.status == Some(0) && ran.stdout == whole.stdout, "{}", ran.stderr);
    assert_eq!(ran.stderr.matches("warning: job: cannot write a checkpoint").count(), 1);
    assert_eq!(folder.files(), ["checkpoint-000000", "checkpoint-000001", "xvm.lock"]);
    assert!(folder.ran("resume job") == whole);
}

#[test]
fn a_job_runs_even_with_no_room_for_its_first_checkpoint() {
    let ran =
        Folder::with_program("<RETURN from='#1'/>").run_under("-f 0", "prog.xml --checkpoint job");
    ran.assert_shows("1\n");
    ran.assert_fails(0, &["cannot write a checkpoint"]);
}
