//! Array inputs: where they come from, and the memory that they may take.

use crate::{Folder, Ran};
use std::io::Write;
use std::process::Stdio;

const TABLE: &str = r##"
<INPUT name="t" type="double" at="#m1022" count="r0" columns="r1"/>
<RETURN from="r1, #m1022[r0]"/>"##;

const TWO_ARRAYS: &str = r##"
<INPUT name="a" type="int" at="#m5" count="r0"/>
<ADD target="r2" first="#m5" second="r0"/>
<INPUT name="b" type="int" at="r2" count="r1"/>
<RETURN from="#m5[r0], r2[r1]"/>"##;

/// Runs with `chunks` on standard input, for as long as it is read.
fn piped<'a>(folder: &Folder, arguments: &str, mut chunks: impl Iterator<Item = &'a [u8]>) -> Ran {
    let mut command = folder.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let _closed = chunks.try_for_each(|chunk| stdin.write_all(chunk));
    drop(stdin);
    child.wait_with_output().unwrap().into()
}

#[test]
fn an_array_comes_from_a_file_or_one_of_its_columns() {
    let folder = Folder::with_program(TABLE);
    folder.write("saved.csv", "\u{feff}x, t:s\r\n1, 2.5\r\n\r\n-3,4e2\r\n");
    folder.run("prog.xml t=saved.csv").assert_shows("2 1.0 2.5 -3.0 400.0\n");
    folder.run("prog.xml t=saved.csv:t:s").assert_shows("1 2.5 400.0\n");
    folder.run("prog.xml t=saved.csv:y").assert_fails(2, &["saved.csv:1:", "`x`, `t:s`"]);
    folder.write("saved.csv:x", "7");
    folder.run("prog.xml t=saved.csv:x").assert_shows("1 7.0\n");
    folder.write("ragged.csv", "1,2\n3\n");
    folder.run("prog.xml t=ragged.csv").assert_fails(2, &["ragged.csv:2:"]);
    folder.write("empty.csv", "");
    folder.run("prog.xml t=empty.csv").assert_fails(2, &["empty.csv: it is empty"]);
    folder.run("prog.xml t=absent.csv").assert_fails(2, &["absent.csv"]);
}

#[test]
fn standard_input_is_text_or_npy() {
    let folder = Folder::with_program(TABLE);
    let npy = xvm_tests::in_repository("runtime/tables/tests/tables/numpy/big-endian-i4.npy");
    for bytes in [b"0\t1\t2\n3\t4\t5".to_vec(), std::fs::read(npy).unwrap()] {
        piped(&folder, "prog.xml t=-", bytes.chunks(3)).assert_shows("3 0.0 1.0 2.0 3.0 4.0 5.0\n");
    }
    piped(&folder, "prog.xml t=-", b"1\n2\nx".chunks(9)).assert_fails(2, &["standard input:3:"]);
}

#[test]
fn two_long_arrays_share_standard_input_and_keep_their_order() {
    let rows = String::from_iter((0..5000).map(|n| format!("{n},{}\n", n + 5000)));
    let chunks = [b"x,y\n", rows.as_bytes()].into_iter();
    let expected = Vec::from_iter((0..10_000).map(|n| n.to_string())).join(" ") + "\n";
    piped(&Folder::with_program(TWO_ARRAYS), "prog.xml a=-:x b=-:y", chunks)
        .assert_shows(&expected);
}

#[test]
fn an_endless_input_meets_the_memory_limit() {
    let rows = "1\n".repeat(4096);
    for (program, inputs) in [(TABLE, "t=-"), (TWO_ARRAYS, "a=- b=-")] {
        let arguments = format!("prog.xml {inputs} --max-memory 2M");
        piped(&Folder::with_program(program), &arguments, std::iter::repeat(rows.as_bytes()))
            .assert_fails(2, &["--max-memory"]);
    }
}

#[test]
fn an_array_is_held_once() {
    let folder = Folder::with_program(&TABLE.replace("r1, #m1022[r0]", "r0"));
    folder.write("long.csv", "0.1234567890123456\n".repeat(300_000));
    folder.run("prog.xml t=long.csv --max-memory 4M").assert_shows("300000\n");
}

#[test]
fn an_overlap_is_found_across_a_checkpoint() {
    let folder = Folder::with_program(
        r##"<INPUT name="a" type="int" at="#m5" count="r0"/><CHECKPOINT/>
        <INPUT name="b" type="int" at="#m6" count="r1"/><QUIT/>"##,
    );
    folder.write("two.csv", "1\n2\n");
    let overlap = ["error[range]", "`b` at m6-m7 overlaps the input `a` at m5-m6"];
    folder.run("prog.xml a=two.csv b=two.csv --checkpoint job").assert_fails(1, &overlap);
    Ran::from(folder.xvm("resume job").output().unwrap()).assert_fails(1, &overlap);
}
