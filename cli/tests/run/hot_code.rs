//! What `--explain-loops` and `xvm disasm --specialised` tell of hot code.

use crate::{FAST_ENGINES, Folder, Ran};

const TWO_LOOPS: &str = r##"
<INPUT name="n" type="int" to="r1"/><MOVE target="r0" source="#0"/>
<LABEL name="fill"/><STORE to="m0" offset="r0" from="r0"/><ADD first="r0" second="#1"/>
<CMP first="r0" second="r1"/><JLT to="fill"/>
<LABEL name="draw"/><RANDOM to="r2-r3"/><SUB first="r0" second="#1"/>
<CMP first="r0" second="#0"/><JGR to="draw"/>
<RETURN from="m1"/>"##;

#[test]
fn each_hot_loop_is_explained_at_its_line() {
    let ran = Folder::with_program(TWO_LOOPS).run("prog.xml n=100000 --explain-loops");
    ran.assert_shows("1\n");
    let lines: Vec<&str> = ran.stderr.lines().collect();
    let is_explained = matches!(lines[..], [fill, draw]
        if fill.starts_with("prog.xml:3: in batches: ") && draw.starts_with("prog.xml:5: not in batches: it allocates")
            && draw.contains("at prog.xml:5: <LABEL name=\"draw\"/><RANDOM"));
    assert!(is_explained, "{lines:?}");
}

#[test]
fn a_nest_names_the_loop_that_gives_the_lanes_or_the_instruction_that_prevents_it() {
    let explained = |start: &str| {
        let folder = Folder::with_program(&format!(
            r##"<MOVE target="r0" source="#0"/><MOVE target="r1" source="#1.0"/>
            <LABEL name="outer"/><MOVE target="r2" source="#0"/>{start}
            <LABEL name="inner"/><ADD first="r2" second="#1"/>
            <SQRT target="r1" source="r1"/><ADD first="r1" second="r0"/>
            <CMP first="r2" second="#200"/><JLT to="inner"/>
            <STORE to="m0" offset="r0" from="r1"/><ADD first="r0" second="#1"/><CMP first="r0" second="#1000"/><JLT to="outer"/><QUIT/>"##
        ));
        folder.run("prog.xml --engine interp --explain-loops").stderr
    };
    let said = explained(r#"<CONV register="r0" to="double" target="r1"/>"#);
    assert!(said.starts_with("prog.xml:3: in batches: "), "{said}");
    assert!(
        said.contains(
            "prog.xml:4: in the batches of the loop at prog.xml:3, which gives the lanes"
        ),
        "{said}"
    );
    let said = explained("");
    let reason = "prog.xml:3: not in batches: an iteration needs the result of the one before, at prog.xml:5: <SQRT";
    assert!(said.starts_with(reason), "{said}");
}

#[test]
fn a_loop_that_was_too_short_for_batches_gets_them_once_it_has_grown() {
    let folder = Folder::with_program(
        r##"<FILL to="m0-m9999" value="#1"/><STORE to="m20" from="#0"/><MOVE target="r0" source="#0"/>
        <LABEL name="outer"/><MOVE target="r1" source="#0"/>
        <LABEL name="search"/><LOAD register="r2" index="0" offset="r1"/><ADD first="r1" second="#1"/>
        <MOD target="r2" first="r2" second="#7"/><CMP first="r2" second="#0"/><JNEQ to="search"/>
        <ADD first="r0" second="#1"/><CMP first="r0" second="#20000"/><JLT to="outer"/>
        <STORE to="m20" from="#1"/><STORE to="m9999" from="#0"/>
        <CMP first="r0" second="#40000"/><JLT to="outer"/><QUIT/>"##,
    );
    let said = folder.run("prog.xml --engine interp --explain-loops").stderr;
    let (_, batched) = said.split_once("prog.xml:4: in batches: ").expect(&said);
    assert!(batched.split(' ').next().unwrap().parse::<u64>().unwrap() > 10_000_000, "{said}");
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

/// Each instruction has its own way out of optimised code, and some fail in the last iteration.
#[test]
fn hot_bulk_instructions_do_what_the_reference_does() {
    for work in [
        r#"<RANDOM to="r5"/><SHOW register="r5"/>"#,
        r#"<RANDOM to="r5" type="int" mul="r0"/><SHOW text="drew" register="r5"/>"#,
        r#"<RANDOM to="r5" mul="r1"/><RANDOM to="r6" type="int" mul="7"/><SHOW from="r5-r6"/>"#,
        r##"<SHOW register="#2.5"/><SHOW register="r1"/><SHOW/>"##,
        r##"<SUB target="r5" first="r0" second="#1"/><FILL to="#m1000[r5]" value="r0"/>"##,
        r##"<FILL to="m10-m19" value="r0"/><MIN target="r5" first="r0" second="#1"/>
        <COPY to="#m1023[r5]" from="m12"/><SHOW from="m1023"/>"##,
        r#"<RANDOM to="m1-m2"/><LOAD register="r5" index="2"/><SHOW register="r5"/>"#,
    ] {
        let folder = Folder::with_program(&format!(
            r##"<FILL to="r0-r1" value="#3000"/>
            <LABEL name="a"/><SUB first="r0" second="#1"/><LOCALCALL name="work"/>
            <CMP first="r0" second="#0"/><JGR to="a"/><RETURN from="r0-r6, m1000-m1030"/>
            <LABEL name="work"/>{work}<RETURN/>"##
        ));
        let reference = folder.run("prog.xml --engine reference");
        for engine in FAST_ENGINES {
            let ran = folder.run(&format!("prog.xml --engine {engine}"));
            assert!(
                ran == reference && ran.status != Some(2),
                "{work} on {engine}: {}",
                ran.stderr
            );
        }
    }
}
