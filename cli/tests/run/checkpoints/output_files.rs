//! Where a resumed job's `--output` files go, and which files they replace.

use super::Folder;
use xvm_jobs::{Checkpointing, Inputs, Options};

const OUTPUTS: &str = r##"<RANDOM to="m0-m499999"/><OUTPUT name="x" from="#1, #2"/><QUIT/>"##;
const RESULT: &str = "1\n2\n";
const START: &str = "prog.xml --checkpoint job --output x=x.csv --timeout 0s";

fn stopped() -> Folder {
    let folder = Folder::with_program(OUTPUTS);
    folder.run(START).assert_fails(1, &["xvm resume job"]);
    folder
}

/// With the note that the first release wrote, which does not say where the job started.
fn of_the_first_release() -> Folder {
    let folder = Folder::with_program(OUTPUTS);
    let note = Some(r#"{"outputs":[["x","x.csv"]],"json":false}"#.into());
    let how = Checkpointing { folder: folder.path("job"), every: None, note, warn: |_| () };
    let options = Options { checkpointing: Some(how), ..Options::default() };
    let program = xvm_tests::compile(&folder.read("prog.xml")).unwrap();
    xvm_jobs::run(&program, &Inputs::default(), &options, &mut std::io::sink()).unwrap();
    folder
}

#[test]
fn they_go_where_the_job_was_started_and_replace_what_it_was_told_to() {
    let start = Folder::with_program(OUTPUTS);
    start.write("x.csv", "an earlier result");
    start.run(START).assert_fails(1, &["xvm resume job"]);
    let elsewhere = start.moved();
    elsewhere.write("x.csv", "mine");
    // The second time the job has finished, and finds its own file.
    for _ in 0..2 {
        elsewhere.ran("resume job").assert_shows("");
        assert_eq!([start.read("x.csv"), elsewhere.read("x.csv")], [RESULT, "mine"]);
    }
}

#[test]
fn any_other_file_is_replaced_only_if_the_command_line_names_it() {
    let folders = [stopped(), stopped().moved(), of_the_first_release()];
    for folder in folders {
        for other in ["mine", "", "1\n", "1\n2\n3\n"] {
            folder.write("x.csv", other);
            folder.ran("resume job").assert_fails(1, &["holds other data", "--output x=FILE"]);
            assert_eq!(folder.read("x.csv"), other);
        }
        folder.ran("resume job --output x=x.csv").assert_shows("");
        assert_eq!(folder.read("x.csv"), RESULT);
    }
}

#[test]
fn without_the_folder_of_the_start_they_go_to_the_current_one() {
    let folders = [stopped().moved(), of_the_first_release().moved()];
    for folder in folders {
        for _ in 0..2 {
            folder.ran("resume job").assert_shows("");
            assert_eq!(folder.read("x.csv"), RESULT);
        }
    }
}
