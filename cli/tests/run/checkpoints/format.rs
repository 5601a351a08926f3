//! Checkpoints that earlier releases wrote. Never make these files anew: add others beside them.

use super::Folder;
use std::path::Path;
use xvm_machine::state::PieceId;

fn fixture() -> Folder {
    let folder = Folder::with_program("");
    folder.copy_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/checkpoint-1"));
    folder
}

/// It was taken of `checkpoint-1.xml`, with `data` holding 3, 4 and 5, and the seed 11.
#[test]
fn a_checkpoint_of_format_1_resumes() {
    assert_eq!(fixture().inspect()["tasks"].as_array().unwrap().len(), 5);
    for how in ["--engine reference --threads 1", "--threads 2"] {
        let ran = fixture().ran(&format!("resume job {how}"));
        assert_eq!(ran.stdout, include_str!("../../fixtures/checkpoint-1.out"));
        assert_eq!(ran.stderr, include_str!("../../fixtures/checkpoint-1.err"));
    }
}

#[test]
fn a_newer_format_is_refused_rather_than_taken_for_damage() {
    let (folder, body) = (fixture(), [2, 0, 0, 0]);
    let manifest = [&b"\x89XVC\r\n\x1a\n"[..], &PieceId::of(&body).0, &body].concat();
    folder.write("job/checkpoint-000002", manifest);
    folder.ran("resume job").assert_fails(2, &["newer format", "upgrade xvm"]);
}
