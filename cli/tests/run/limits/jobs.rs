//! A job's memory, time and depth.

use super::capped;
use crate::{FAST_ENGINES, Folder};
use xvm_tests::case::Case;

const GREEDY: [&str; 9] = [
    r##"<STORE to="m0" from="#1"/><CALL name="a" clone="m0-m4294967295"/><QUIT/>
    <LABEL name="a"/><RANDOM to="m0-m4294967295"/>"##,
    r##"<FILL to="m0-m4294967295" value="#1"/><MOVE target="r0" source="#0"/>
    <LABEL name="a"/><STORE to="m0" offset="r0" from="#2"/><ADD first="r0" second="#1000"/><JMP to="a"/>"##,
    r#"<RANDOM to="m0-m4294967295"/>"#,
    r#"<SHOW from="m0-m4294967295"/>"#,
    r#"<LABEL name="a"/><FORK name="a"/><FORK name="a"/><QUIT/>"#,
    r#"<LABEL name="a"/><FORK name="b"/><JMP to="a"/><LABEL name="b"/><QUIT/>"#,
    r#"<CALL name="a"/><LABEL name="a"/><SHOW text="never joined, and so never written"/><JMP to="a"/>"#,
    r#"<LABEL name="a"/><RANDOM to="r0-r99"/><LOCALCALL name="a"/>"#,
    r##"<MOVE target="r0" source="#0"/>
    <LABEL name="a"/><PUT key="k" at="r0" from="r0"/><ADD first="r0" second="#1"/><JMP to="a"/>"##,
];

#[test]
fn every_way_to_fill_memory_meets_the_limit() {
    for body in GREEDY {
        for threads in [1, 3] {
            let arguments = format!("prog.xml --max-memory 4M --threads {threads}");
            let ran = capped(&Folder::with_program(body), &arguments);
            ran.assert_fails(1, &["error[limit]", "4.0 MiB", "--> prog.xml:"]);
            assert_eq!(ran.stdout, "");
        }
    }
}

#[test]
fn with_no_option_every_way_to_fill_memory_stops_short_of_the_address_space() {
    for body in GREEDY {
        let ran = Folder::with_program(body).run_in_address_space(200, "prog.xml");
        ran.assert_fails(1, &["error[limit]", "--> prog.xml:"]);
    }
}

#[test]
fn a_job_may_use_nearly_all_of_its_memory() {
    let filling = |cells: u32| {
        let program = format!("<RANDOM to='m1-m{cells}'/><QUIT/>");
        capped(&Folder::with_program(&program), "prog.xml --max-memory 90M")
    };
    filling(11_700_000).assert_shows("");
    filling(90 << 17).assert_fails(1, &["error[limit]", "90.0 MiB"]);
}

#[test]
fn all_cells_can_be_filled_and_cloned_and_there_are_no_more() {
    let folder = Folder::with_program(
        r##"<FILL to="m0-m4294967295" value="#7"/><CALL name="child" clone="m0-m4294967295"/>
        <MOVE target="r0" source="#m4294967295"/><STORE topointed="r0" offset="#1" from="#1"/>
        <LABEL name="child"/><SHOW from="m0, m4294967295"/><QUIT/>"##,
    );
    let ran = capped(&folder, "prog.xml");
    ran.assert_fails(1, &["error[range]", "prog.xml:3:"]);
    assert_eq!(ran.stdout, "7 7\n");
}

#[test]
fn calls_and_forks_nest_to_their_limits_and_no_further() {
    let folder = Folder::with_program("");
    for name in ["deepest-calls", "one-call-too-deep", "deepest-forks", "one-fork-too-deep"] {
        let path = xvm_tests::in_repository(&format!("tests/conformance/limits/{name}.xml"));
        folder.write("prog.xml", std::fs::read(&path).unwrap());
        let case = Case::read(&path);
        for engine in FAST_ENGINES.iter().chain(&["reference"]) {
            let ran = capped(&folder, &format!("prog.xml --engine {engine}"));
            match case.error {
                Some(_) => ran.assert_fails(1, &["error[limit]", "00000 "]),
                None => ran.assert_shows(&case.output),
            }
        }
    }
}

#[test]
fn the_default_limit_is_half_of_the_address_space_however_many_threads_want_some() {
    let folder = Folder::with_program(
        r##"<FORK name="child"/><FORK name="child"/><FORK name="child"/><FORK name="child"/><QUIT/>
        <LABEL name="child"/><MOVE target="r0" source="#m0"/>
        <LABEL name="a"/><STORE topointed="r0" from="#1"/><ADD first="r0" second="#1024"/><JMP to="a"/>"##,
    );
    for space in [200, 320, 512, 1024] {
        let half = format!("{}.0 MiB", space / 2);
        let ran = folder.run_in_address_space(space, "prog.xml --threads 200");
        ran.assert_fails(1, &["error[limit]", &half]);
    }
}

#[test]
fn hot_code_leaves_a_job_all_of_its_limit_in_a_small_address_space() {
    // The loop gets hot first, and the cells then take 84 MiB.
    let folder = Folder::with_program(
        r##"<MOVE target="r0" source="#0"/>
        <LABEL name="a"/><ADD first="r0" second="#1"/><CMP first="r0" second="#100000"/><JLT to="a"/>
        <RANDOM to="m0-m9500000"/><RETURN from="r0"/>"##,
    );
    folder.run_in_address_space(200, "prog.xml").assert_shows("100000\n");
    let roomy = folder.run_in_address_space(560, "prog.xml --explain-loops");
    roomy.assert_shows("100000\n");
    assert!(roomy.stderr.starts_with("prog.xml:3: "), "{roomy:?}");
}

#[test]
fn a_fork_bomb_meets_the_depth_limit_long_before_it_fills_memory() {
    let bomb = Folder::with_program(r#"<LABEL name="a"/><FORK name="a"/><FORK name="a"/><QUIT/>"#);
    capped(&bomb, "prog.xml --threads 1").assert_fails(1, &["error[limit]", "100000 deep"]);
    // More threads go down other branches meanwhile, so either limit may come first.
    capped(&bomb, "prog.xml --max-memory 64M --threads 3").assert_fails(1, &["error[limit]"]);
}

#[test]
fn sparse_and_repeated_cells_cost_little() {
    let program = r##"
        <STORE to="m4294967295" from="#7"/><FILL to="m0-m9999999" value="#1"/>
        <CALL name="child" clone="m0-m4294967295" to="m0-m4294967295"/><RETURN from="m9999999, m4294967295"/>
        <LABEL name="child"/><RETURN from="m0-m4294967295"/>"##;
    crate::run(program, "--max-memory 4M").assert_shows("1 7\n");
}

#[test]
fn a_timeout_stops_every_kind_of_work_and_keeps_the_lines() {
    for work in
        ["", r#"<CALL name="empty"/>"#, r#"<CALL name="again"/>"#, r#"<RANDOM to="m0-m999999"/>"#]
    {
        let folder = Folder::with_program(&format!(
            r#"<SHOW text="started"/><CALL name="work"/>
            <LABEL name="work"/>{work}<JMP to="work"/>
            <LABEL name="again"/><JMP to="again"/><LABEL name="empty"/><QUIT/>"#
        ));
        let ran = capped(&folder, "prog.xml --timeout 200ms");
        ran.assert_fails(1, &["error[limit]", "--timeout of 200ms"]);
        assert_eq!(ran.stdout, "started\n");
    }
}

#[test]
fn a_program_that_allocates_and_frees_runs_on_in_little_memory() {
    // Together the arrays have more cells than a disk, and are freed in another order than they came.
    let folder = Folder::with_program(
        r##"<MOVE target="r0" source="#0"/><ALLOC pointer="r1" length="#1" type="int"/>
        <LABEL name="next"/><RANDOM to="r2" type="int" mul="3000000"/><ADD first="r2" second="#1"/>
        <ALLOC pointer="r3" length="r2" type="double"/><STORE array="r3[r2]" at="#0" from="#1.5"/>
        <FREE pointer="r1"/><MOVE target="r1" source="r3"/>
        <ADD first="r0" second="#1"/><CMP first="r0" second="#20000"/><JLT to="next"/><RETURN from="r0"/>"##,
    );
    folder.run("prog.xml --max-memory 16M").assert_shows("20000\n");
}

#[test]
fn cells_of_one_type_take_no_more_than_their_width() {
    for (prepare, value, mebibytes) in [
        (r##"<MOVE target="r1" source="#m7"/>"##, "#0.1", 33),
        (r##"<MOVE target="r1" source="#m7"/>"##, "#-2000000000", 17),
        (r##"<ALLOC pointer="r1" length="#4194304" type="uint8"/>"##, "#200", 5),
    ] {
        let folder = Folder::with_program(&format!(
            r##"{prepare}<MOVE target="r0" source="#0"/>
            <LABEL name="next"/><STORE topointed="r1" offset="r0" from="{value}"/>
            <ADD first="r0" second="#1"/><CMP first="r0" second="#4194304"/><JLT to="next"/><QUIT/>"##
        ));
        folder.run(&format!("prog.xml --max-memory {mebibytes}M")).assert_shows("");
    }
}
