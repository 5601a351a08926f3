//! Programs, inputs and options on the command line.

use crate::{Folder, run};

const INPUTS: &str = r##"
<INPUT name="n" type="int" to="r0" help="how many"/>
<INPUT name="x" type="double" to="r1" default="0.5"/>
<RETURN from="r0-r1"/>"##;

const DRAW: &str = r#"<RANDOM to="r0-r3"/><RETURN from="r0-r3"/>"#;

#[test]
fn numbers_are_literals_of_the_language() {
    run(INPUTS, "n=-007").assert_shows("-7 0.5\n");
    run(INPUTS, "x=3 n=0xFF").assert_shows("255 3.0\n");
}

#[test]
fn a_bad_input_stops_the_job_before_it_starts() {
    let folder = Folder::with_program(&format!("<SHOW text='started'/>{INPUTS}"));
    for (inputs, cause) in [
        ("", "`n` is missing; give it as n=INT (how many)"),
        ("n=1 m=2", "no input `m`; it takes `n`, `x`"),
        ("n=1 n=1", "given twice"),
        ("n", "NAME=VALUE"),
        ("n=", "empty"),
        ("n=1.5", "`1.5` is not an int"),
        ("n=9223372036854775808", "`9223372036854775808`"),
        ("n=1 x=0,5", "decimal"),
    ] {
        let ran = folder.run(&format!("prog.xml {inputs}"));
        ran.assert_fails(2, &[cause]);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn help_after_a_program_lists_its_inputs() {
    let table = r##"<INPUT name="t" type="int" at="#m0" count="r2" help="a&#x9B;b"/>"##;
    let folder = Folder::with_program(&format!("<SHOW text='started'/>{table}{INPUTS}"));
    for arguments in ["prog.xml --help", "-h prog.xml n=1"] {
        folder.run(arguments).assert_shows(
            "Usage: xvm run prog.xml t=FILE n=INT [x=NUMBER] [OPTIONS]

Inputs:
  t=FILE    a b [an array of ints, required]
  n=INT     how many [required]
  x=NUMBER  [default: 0.5]

A FILE is CSV, TSV or .npy, or - for standard input. FILE:COLUMN picks a column.

`xvm run --help` lists the options.
",
        );
    }
    assert!(folder.run("--help").stdout.contains("--max-memory"));
    folder.run("absent.xml --help").assert_fails(2, &["absent.xml"]);
}

#[test]
fn each_commands_help_opens_with_what_the_list_says_of_it() {
    let folder = Folder::with_program("");
    let help = |command: &str| {
        String::from_utf8(folder.xvm(&format!("help {command}")).output().unwrap().stdout).unwrap()
    };
    let list = help("");
    let rows = list.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    for (command, description) in rows.lines().map(|row| row.trim().split_once(' ').unwrap()) {
        assert_eq!(help(command).lines().next(), Some(description.trim()), "{command}");
    }
}

#[test]
fn a_random_seed_is_printed_and_repeats_the_run() {
    let folder = Folder::with_program(DRAW);
    let picked = folder.run("prog.xml --seed random");
    let seed = picked.stderr.strip_prefix("seed: ").unwrap();
    folder.run(&format!("prog.xml --seed {seed}")).assert_shows(&picked.stdout);
    assert_ne!(folder.run("prog.xml").stdout, picked.stdout);
    assert_eq!(folder.run("prog.xml"), folder.run("prog.xml --seed 0"));
    assert_eq!(
        folder.run("prog.xml --seed -1"),
        folder.run("prog.xml --seed 18446744073709551615")
    );
}

#[test]
fn a_bad_option_is_named() {
    let folder = Folder::with_program(DRAW);
    for (option, value) in [
        ("--threads", "0"),
        ("--seed", "x"),
        ("--timeout", "5"),
        ("--max-memory", "x"),
        ("--engine", "x"),
    ] {
        folder.run(&format!("prog.xml {option} {value}")).assert_fails(2, &[option]);
    }
}

#[test]
fn content_tells_xml_from_bytecode() {
    let folder = Folder::with_program(r#"<SHOW text="hello"/><QUIT/>"#);
    let source = folder.0.path().join("prog.xml");
    let bytecode = xvm_xml::compile_file(&source, &Default::default()).unwrap().program.to_bytes();
    folder.write("compiled.xml", &bytecode);
    folder.write("source.xvb", std::fs::read(source).unwrap());
    folder.run("compiled.xml").assert_shows("hello\n");
    folder.run("source.xvb").assert_shows("hello\n");

    folder.write("cut.xvb", &bytecode[..bytecode.len() - 1]);
    folder.run("cut.xvb").assert_fails(2, &["cut.xvb", "truncated"]);
    folder.write("stub.xvb", &bytecode[..3]);
    folder.run("stub.xvb").assert_fails(2, &["stub.xvb", "truncated"]);
    folder.run("absent.xvb").assert_fails(2, &["absent.xvb"]);
}

#[test]
fn library_folders_stand_in_for_urls() {
    let folder = Folder::with_program(r#"<CALL file="http://127.0.0.1/part.xml"/><QUIT/>"#);
    std::fs::create_dir(folder.0.path().join("lib")).unwrap();
    folder.write("lib/part.xml", r#"<XMLVM><STRUCT/><SHOW text="part"/><QUIT/></XMLVM>"#);
    folder.run("prog.xml").assert_fails(2, &["part.xml"]);
    folder.run("prog.xml -L lib").assert_shows("part\n");
}
