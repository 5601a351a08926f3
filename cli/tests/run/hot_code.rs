//! What `--explain-loops` and `xvm disasm --specialised` tell of hot code.

use crate::{Folder, Ran};

const TWO_LOOPS: &str = r##"
<INPUT name="n" type="int" to="r1"/><MOVE target="r0" source="#0"/>
<LABEL name="fill"/><STORE to="m0" offset="r0" from="r0"/><ADD first="r0" second="#1"/>
<CMP first="r0" second="r1"/><JLT to="fill"/>
<LABEL name="draw"/><RANDOM to="r2"/><SUB first="r0" second="#1"/>
<CMP first="r0" second="#0"/><JGR to="draw"/>
<RETURN from="m1"/>"##;

#[test]
fn each_hot_loop_is_explained_at_its_line() {
    let ran = Folder::with_program(TWO_LOOPS).run("prog.xml n=100000 --explain-loops");
    ran.assert_shows("1\n");
    let lines: Vec<&str> = ran.stderr.lines().collect();
    let is_explained = matches!(lines[..], [fill, draw]
        if fill.starts_with("prog.xml:3: in batches: ") && draw.starts_with("prog.xml:5: not in batches: it holds"));
    assert!(is_explained, "{lines:?}");
}

#[test]
fn a_run_with_no_optimised_loop_says_so() {
    for arguments in ["n=2", "n=100000 --engine reference"] {
        let ran =
            Folder::with_program(TWO_LOOPS).run(&format!("prog.xml --explain-loops {arguments}"));
        ran.assert_shows("1\n");
        assert_eq!(ran.stderr, "no loop was optimised\n");
    }
}

#[test]
fn the_specialised_listing_comes_from_a_run_with_the_inputs() {
    let folder = Folder::with_program(TWO_LOOPS);
    let list = |inputs: &[&str]| -> Ran {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_xvm"));
        command.current_dir(&folder.0).args(["disasm", "prog.xml", "--specialised"]).args(inputs);
        command.output().unwrap().into()
    };
    let hot = list(&["n=1000"]);
    assert!(hot.status == Some(0) && hot.stdout.contains("step random"), "{hot:?}");
    list(&["n=2"]).assert_shows("no loop or routine got hot\n");
    list(&[]).assert_fails(2, &["`n`"]);
}
