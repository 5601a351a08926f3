//! Patterns of forks that must finish, in little memory, on any number of threads.

use crate::run;

/// Runs `body` with `r0` from 0 up to `count`.
fn repeat(label: &str, count: u32, body: &str) -> String {
    format!(
        r##"<MOVE target="r0" source="#0"/><LABEL name="{label}"/>{body}
        <ADD first="r0" second="#1"/><CMP first="r0" second="#{count}"/><JLT to="{label}"/>"##
    )
}

#[test]
fn a_loop_that_outruns_its_forks_does_not_hold_all_their_clones() {
    let forks =
        repeat("loop", 2000, r#"<RANDOM to="m0-m2047"/><FORK name="child" clone="m0-m2047"/>"#);
    let program = format!(r#"{forks}<JOIN/><RETURN from="r0"/><LABEL name="child"/><QUIT/>"#);
    run(&program, "--max-memory 12M").assert_shows("2000\n");
}

#[test]
fn holding_a_parent_back_does_not_starve_forks_that_wait_for_it() {
    let forks = repeat("loop", 20_000, r#"<FORK name="child"/>"#);
    let program = format!(
        r##"{forks}<PUT key="go" from="#1" takes="all"/><JOIN/><RETURN from="r0"/>
        <LABEL name="child"/><STORE to="m5" from="r0"/><TAKE key="go" to="r1"/><LOAD register="r1" index="m5"/><QUIT/>"##
    );
    run(&program, "--max-memory 32M").assert_shows("20000\n");
}

#[test]
fn a_chain_of_waiting_parents_does_not_pin_a_page_each() {
    let program = r##"
        <MOVE target="r0" source="#30000"/>
        <LABEL name="down"/><STORE to="m9" from="r0"/><STORE to="m0" from="#0"/>
        <CMP first="r0" second="#0"/><JEQ to="end"/>
        <SUB first="r0" second="#1"/><FORK name="down" to="m0"/><JOIN/>
        <LABEL name="end"/><COPY to="r1-r2" from="m0, m9"/><ADD first="r1" second="r2"/><RETURN from="r1"/>"##;
    run(program, "--max-memory 64M").assert_shows("450015000\n");
}

#[test]
fn forks_can_be_joined_by_range_in_any_order() {
    let cell = r##"<ADD first="#m0" second="r0" target="r1"/>"##;
    let forks = repeat("fork", 5003, &format!(r##"{cell}<FORK name="child" to="r1[#1]"/>"##));
    let joins = repeat(
        "join",
        5003,
        r##"<MUL first="r0" second="#77" target="r2"/><MOD first="r2" second="#5003"/>
        <ADD first="#m0" second="r2" target="r1"/><JOIN to="r1[#1]"/><LOAD register="r3" pointer="r1"/>
        <CMP first="r2" second="r3"/><JNEQ to="wrong"/>"##,
    );
    let program = format!(
        r#"{forks}{joins}<RETURN from="r0"/><LABEL name="child"/><RETURN from="r0"/>
        <LABEL name="wrong"/><FAIL message="wrong" from="r2-r3"/>"#
    );
    run(&program, "").assert_shows("5003\n");
}

#[test]
fn a_stream_of_segments_is_freed_as_it_is_taken() {
    let puts = repeat("put", 50_000, r#"<PUT key="k" at="r0" from="r0"/>"#);
    let takes = repeat("take", 50_000, r#"<TAKE key="k" at="r0" to="r1"/>"#);
    let program = format!(
        r#"<FORK name="taker" to="m0"/>{puts}<RETURN from="m0"/><LABEL name="taker"/>{takes}<RETURN from="r1"/>"#
    );
    crate::Folder::with_program(&program)
        .run("prog.xml --threads 1 --max-memory 2M")
        .assert_shows("49999\n");
}

#[test]
fn tasks_that_only_fork_and_join_do_not_starve_an_older_one() {
    let program = r#"
        <FORK name="busy"/><FORK name="busy"/><FORK name="busy"/><CALL name="last"/>
        <LABEL name="busy"/><CALL name="empty"/><JMP to="busy"/>
        <LABEL name="empty"/><QUIT/>
        <LABEL name="last"/><FAIL message="reached"/>"#;
    run(program, "").assert_fails(1, &["reached"]);
}
