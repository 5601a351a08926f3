//! Folders in which a file is altered, cut short or missing.

use super::Folder;
use std::fs;

/// A job that has been stopped twice, and all that it will show.
fn stopped_twice() -> (Folder, String) {
    let folder = Folder::with_program(&format!(
        "<SHOW text='started'/>{}<QUIT/>",
        r#"<RANDOM to="m0-m199999"/><RANDOM to="m7-m199999"/><SHOW from="m0, m199999"/>"#.repeat(2)
    ));
    for command in ["run prog.xml --checkpoint job", "resume job"] {
        folder.ran(&format!("{command} --timeout 0s")).assert_fails(1, &["xvm resume job"]);
    }
    let whole = folder.run("prog.xml").stdout;
    (folder, whole)
}

const DAMAGES: [fn(&mut Vec<u8>); 6] = [
    |bytes| bytes[0] ^= 1,
    |bytes| bytes[40] ^= 2,
    |bytes| {
        let middle = bytes.len() / 2;
        bytes[middle] ^= 0x10;
    },
    |bytes| *bytes.last_mut().unwrap() ^= 0x80,
    |bytes| bytes.truncate(bytes.len() / 2),
    Vec::clear,
];

#[test]
fn damage_to_the_newest_checkpoint_falls_back_to_the_one_before_and_says_so() {
    let (original, whole) = stopped_twice();
    for name in ["job/checkpoint-000002", "job/pack-000001"] {
        for damage in DAMAGES {
            let folder = original.moved();
            let mut bytes = fs::read(folder.path(name)).unwrap();
            damage(&mut bytes);
            folder.write(name, bytes);
            assert!(folder.ran("inspect job").stdout.contains("checkpoint  1,"));
            let ran = folder.ran("resume job");
            ran.assert_shows(&whole);
            ran.assert_fails(0, &["warning: job: checkpoint 2 is damaged", "the one before\n"]);
            assert_eq!(folder.inspect()["status"], "finished");
        }
    }
}

#[test]
fn without_its_packs_a_job_starts_again_and_with_no_whole_checkpoint_it_is_refused() {
    let (folder, whole) = stopped_twice();
    for pack in folder.files().iter().filter(|name| name.starts_with("pack")) {
        fs::remove_file(folder.path("job").join(pack)).unwrap();
    }
    let ran = folder.moved().ran("resume job");
    ran.assert_shows(&whole);
    ran.assert_fails(0, &["pack-000001 is missing", "which is the job's start"]);

    folder.write("job/checkpoint-000000", "something else");
    let (files, ran) = (folder.files(), folder.ran("resume job"));
    ran.assert_fails(2, &["error: job: every checkpoint in this folder is damaged"]);
    assert_eq!((ran.stdout.as_str(), folder.files()), ("", files));
}

#[test]
fn what_a_kill_leaves_half_written_is_removed_and_other_files_are_not() {
    let (folder, whole) = stopped_twice();
    for name in [".checkpoint-000003.aB3xyz", "pack-000002", "notes.txt"] {
        folder.write(&format!("job/{name}"), "half");
    }
    folder.ran("resume job").assert_shows(&whole);
    let files = folder.files();
    let expected = ["checkpoint-000000", "checkpoint-000002", "checkpoint-000003", "notes.txt"];
    assert_eq!(files, [&expected[..], &["pack-000001", "xvm.lock"]].concat());
}
