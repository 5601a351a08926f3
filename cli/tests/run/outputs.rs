//! `--output` and `--json`.

use crate::Folder;
use serde_json::{Value, json};

const TABLES: &str = r##"
<INPUT name="by" type="int" to="r0" default="1"/><SHOW text="grid: 9"/>
<OUTPUT name="grid" from="#1, #2.5" columns="#2"/><OUTPUT name="odd" from="#inf, #NaN"/>
<OUTPUT name="grid" from="#3, #4" columns="#2"/>
<DIV result="r0" first="#1" second="r0"/><QUIT/><OUTPUT name="never" from="#0"/>"##;

fn object(stdout: &str) -> Value {
    serde_json::from_str(stdout).unwrap()
}

#[test]
fn an_output_goes_to_its_file_in_place_of_standard_output() {
    let folder = Folder::with_program(TABLES);
    let ran =
        folder.run("prog.xml --output grid=grid.csv --output never=never.csv --output odd=odd.npy");
    ran.assert_shows("grid: 9\n");
    assert_eq!([folder.read("grid.csv"), folder.read("never.csv")], ["1,2.5\n3,4\n", ""]);
    let npy = std::fs::read(folder.0.path().join("odd.npy")).unwrap();
    assert!(npy.ends_with(&[f64::INFINITY, f64::NAN].map(f64::to_le_bytes).concat()));
}

#[test]
fn a_job_that_fails_leaves_the_file_as_it_was() {
    let folder = Folder::with_program(TABLES);
    folder.write("grid.csv", "old");
    folder.run("prog.xml by=0 --output grid=grid.csv").assert_fails(1, &["error[division]"]);
    assert_eq!(folder.read("grid.csv"), "old");
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn a_wrong_name_or_file_is_refused_before_the_job_starts() {
    for (outputs, cause) in [
        ("gird=a.csv", "no output `gird`; it has `grid`, `never`, `odd`"),
        ("grid=a.txt", ".npy"),
        ("grid=missing/a.csv", "cannot write missing/a.csv"),
        ("grid=a.csv --output odd=./a.csv", "would both go to"),
        ("grid", "NAME=FILE"),
    ] {
        let ran = Folder::with_program(TABLES).run(&format!("prog.xml --output {outputs}"));
        ran.assert_fails(2, &[cause]);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn json_holds_the_lines_the_outputs_and_any_error() {
    let folder = Folder::with_program(TABLES);
    let outputs = json!({"grid": [[1, 2.5], [3, 4]], "odd": ["inf", "NaN"]});
    let whole = json!({"lines": ["grid: 9"], "outputs": outputs, "error": null});
    assert_eq!(object(&folder.run("prog.xml --json").stdout), whole);

    folder.write("bad.xml", "<XMLVM>\n<START/><NOPE/></XMLVM>");
    for (arguments, status, kind, line) in [
        ("prog.xml by=0", 1, "division", json!(5)),
        ("prog.xml by=x", 2, "input", json!(null)),
        ("bad.xml", 2, "compile", json!(2)),
    ] {
        let ran = folder.run(&format!("{arguments} --json"));
        let printed = object(&ran.stdout);
        let error = &printed["error"];
        assert_eq!(
            (ran.status, &error["kind"], &error["line"]),
            (Some(status), &json!(kind), &line)
        );
        assert_eq!(printed["outputs"] == outputs, status == 1);
    }
}

#[test]
fn outputs_that_are_taken_meet_the_memory_limit() {
    let endless = r##"<FILL to="m0-m999" value="#1"/><LABEL name="a"/><OUTPUT name="x" from="m0-m999"/><JMP to="a"/>"##;
    let ran = Folder::with_program(endless).run("prog.xml --output x=x.csv --max-memory 4M");
    ran.assert_fails(1, &["error[limit]", "4.0 MiB"]);
}

#[test]
fn a_resumed_job_writes_what_it_was_started_to_write() {
    let folder = Folder::with_program(
        r##"<OUTPUT name="x" from="#1"/><MOVE target="r0" source="#3000000"/>
        <LABEL name="a"/><SUB first="r0" second="#1"/><CMP first="r0" second="#0"/><JGR to="a"/>
        <OUTPUT name="x" from="#2"/><SHOW text="end"/><QUIT/>"##,
    );
    let stopped =
        folder.run("prog.xml --checkpoint job --output x=x.csv --engine reference --timeout 2ms");
    stopped.assert_fails(1, &["xvm resume job"]);
    assert!(!folder.0.path().join("x.csv").exists());
    for (arguments, file) in [("", "x.csv"), ("--output x=y.csv", "y.csv")] {
        crate::Ran::from(folder.xvm(&format!("resume job {arguments}")).output().unwrap())
            .assert_shows("end\n");
        assert_eq!(folder.read(file), "1\n2\n");
    }
}

#[test]
fn arrays_keep_their_types_and_axes_through_an_npz_file() {
    let folder = Folder::with_program(
        r##"<OUTPUT name="cube" from="#1, #2, #3, #4" shape="#1, #2, #2" type="uint8"/>
        <OUTPUT name="cube" from="#5, #6, #7, #255" shape="#1, #2, #2" type="uint8"/>
        <OUTPUT name="z" from="#0.1, #-2" type="complex64"/><QUIT/>"##,
    );
    let outputs = json!({"cube": [[[1, 2], [3, 4]], [[5, 6], [7, 255]]], "z": [[0.1_f32, -2.0]]});
    assert_eq!(object(&folder.run("prog.xml --json").stdout)["outputs"], outputs);
    folder.run("prog.xml --output cube=both.npz --output z=both.npz").assert_shows("");
    folder.run("prog.xml --output cube=cube.npy --output z=z.csv").assert_shows("");
    assert_eq!(folder.read("z.csv"), "0.10000000149011612,-2.0\n");
    let npy = std::fs::read(folder.0.path().join("cube.npy")).unwrap();
    assert_eq!(npy[128..], [1, 2, 3, 4, 5, 6, 7, 255]);

    folder.write(
        "back.xml",
        r##"<XMLVM><START/><INPUT name="a" type="int" pointer="r0" count="r1" shape="r2-r5" axes="r6"/>
        <RETURN from="r6, r2-r5, r0[r1]"/></XMLVM>"##,
    );
    for file in ["both.npz:cube", "cube.npy"] {
        folder.run(&format!("back.xml a={file}")).assert_shows("3 2 2 2 empty 1 2 3 4 5 6 7 255\n");
    }
    folder.run("back.xml a=both.npz").assert_fails(2, &["`cube`, `z`"]);
    folder.run("back.xml a=both.npz:z").assert_fails(2, &["complex"]);
}
