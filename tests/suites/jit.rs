//! What random programs seldom reach in machine code, and when code is compiled.

use xvm_jobs::{Activity, EngineKind, Inputs, Insight, Options, Tuning};
use xvm_tests::{Outcome, compile, options};

/// Runs the instructions with these options, which must give what the reference gives.
#[track_caller]
fn check_with(body: &str, candidate: &Options) -> (Outcome, Insight) {
    let program = compile(&format!("<XMLVM><START/>{body}</XMLVM>")).unwrap();
    let expected = Outcome::of(&program, &Inputs::default(), &options(EngineKind::Reference, 1));
    let (outcome, insight) = Outcome::with_insight(&program, &Inputs::default(), candidate);
    assert_eq!(outcome.difference_from(&expected), None, "{body}");
    (outcome, insight)
}

#[track_caller]
fn check(body: &str) -> (Outcome, Insight) {
    // A loop tries its second version again with each new fuel, so that must come often.
    let tuning = Tuning { jit_in_background: false, fuel: 700, ..Tuning::default() };
    check_with(body, &Options { tuning, ..options(EngineKind::Jit, 1) })
}

/// `r4` keeps the loop out of batches.
#[test]
fn overlapping_loads_and_stores_keep_their_order() {
    for (step, start, test) in
        [(1, 10, "JLT"), (-1, 2900, "JGR"), (2, 10, "JLT"), (-3, 2900, "JGR")]
    {
        for distance in -3..=3 {
            for (factor, end) in [("m1500", 2910 - start), ("m5000", 2911 - start)] {
                let (_, insight) = check(&format!(
                    r##"<RANDOM to="m0-m5000"/><MOVE target="r0" source="#{start}"/>
                    <MOVE target="r3" source="#{factor}"/><MOVE target="r4" source="#1"/>
                    <LABEL name="a"/><LOAD register="r1" index="m5" offset="r0"/>
                    <LOAD register="r2" pointer="r3"/><SUB first="r2" second="r1"/>
                    <STORE to="m{}" offset="r0" from="r2"/><ADD first="r0" second="#{step}"/>
                    <MUL first="r4" second="r4" wrap="true"/><XOR first="r4" second="r0"/>
                    <CMP first="r0" second="#{end}"/><{test} to="a"/><RETURN from="r0-r2, r4, m0-m3000"/>"##,
                    5 + distance
                ));
                assert!(insight.kinds.contains("machine VersionedLoop"), "{:?}", insight.kinds);
            }
        }
    }
}

#[test]
fn a_window_ends_before_a_cell_that_is_held_otherwise() {
    for (spoil, error) in [
        (r##"<STORE to="m2500" from="#7"/>"##, ""),
        (r##"<COPY to="m2500" from="m9000"/>"##, "error[empty]"),
        (r#"<FORK name="child" to="m2500"/>"#, "error[reserved]"),
        (r#"<FORK name="child" to="m6500"/>"#, "error[reserved]"),
        (r#"<COPY to="m4096-m5119" from="m0-m1023"/>"#, ""),
    ] {
        let (outcome, insight) = check(&format!(
            r##"<RANDOM to="m0-m8000"/>{spoil}<MOVE target="r0" source="#0"/>
            <LABEL name="a"/><LOAD register="r1" index="m0" offset="r0"/><ADD first="r1" second="#1.0"/>
            <STORE to="m4000" offset="r0" from="r1"/><ADD first="r0" second="#1"/>
            <CMP first="r0" second="#3000"/><JNEQ to="a"/><RETURN from="m0-m8000"/>
            <LABEL name="child"/><RETURN from="#1"/>"##
        ));
        assert!(
            outcome.report.starts_with(error) && insight.kinds.contains("machine Store"),
            "{spoil}"
        );
    }
}

/// `r0` counts, and `r1` carries a value that keeps the loop out of batches.
fn counting(start: i64, step: i64, end: i64, body: &str) -> String {
    let test = if step > 0 { "JLT" } else { "JGR" };
    format!(
        r##"<RANDOM to="m1000-m9999" type="int" mul="200"/><RANDOM to="m20000-m24999" type="int" mul="200"/>
        <MOVE target="r0" source="#{start}"/><MOVE target="r1" source="#1"/>
        <LABEL name="a"/>{body}<MUL first="r1" second="#3" wrap="true"/><XOR first="r1" second="r2"/>
        <ADD first="r0" second="#{step}"/><CMP first="r0" second="#{end}"/><{test} to="a"/>
        <RETURN from="r0-r2, m1000-m9999, m20000-m24999"/>"##
    )
}

#[test]
fn a_loop_with_no_checks_stops_at_the_end_of_its_shortest_array() {
    let body = r#"<LOAD register="r2" index="m1000" offset="r0"/><LOAD register="r3" index="m20000" offset="r0"/>
        <STORE to="m1000" offset="r0" from="r3"/>"#;
    for step in [1, 2, 3, 5, -1, -3] {
        for end in [4999, 5000, 5001, 5007] {
            let (start, end) = if step > 0 { (0, end) } else { (4999, 4998 - end) };
            let (_, insight) = check(&counting(start, step, end, body));
            assert!(
                insight.kinds.contains("machine VersionedLoop")
                    && insight.kinds.contains("machine SharedCheck")
            );
        }
    }
}

#[test]
fn a_loop_with_no_checks_sees_its_array_widen() {
    for address in [r#"offset="r0""#, r#"offset="r2""#] {
        let body = format!(
            r##"<LOAD register="r2" index="m1000" offset="r0"/><SHR target="r3" first="r0" second="#12"/>
            <MUL first="r3" second="r3"/><MUL first="r3" second="#1000000000"/><AND first="r2" second="#127"/>
            <STORE to="m1001" {address} from="r3"/>"##
        );
        let (_, insight) = check(&counting(0, 1, 8990, &body));
        assert!(insight.kinds.contains("machine VersionedLoop"));
    }
}

#[test]
fn a_loop_with_no_checks_still_overflows() {
    let start = i64::MAX - 9000;
    let body = format!(
        r##"<SUB target="r4" first="r0" second="#{start}"/><LOAD register="r2" index="m1000" offset="r4"/>
        <ADD target="r3" first="r0" second="#5000"/><XOR first="r2" second="r3"/>"##
    );
    let (outcome, insight) = check(&counting(start, 1, i64::MAX, &body));
    assert!(
        outcome.report.starts_with("error[overflow]")
            && insight.kinds.contains("machine VersionedLoop")
    );
}

#[test]
fn an_unrolled_loop_is_left_with_the_values_of_the_copy_that_leaves() {
    let body = r##"<LOAD register="r2" index="m1000" offset="r0"/><ADD first="r2" second="#1"/>
        <STORE to="m1000" offset="r0" from="r2"/><CMP first="r2" second="#251"/><JNEQ to="b"/>
        <SHOW from="r1"/><LABEL name="b"/>"##;
    for rare in 7000..7008 {
        let marked = format!(r##"<STORE to="m{rare}" from="#250"/><LABEL name="a"/>"##);
        let (_, insight) =
            check(&counting(0, 1, 8990, body).replace(r#"<LABEL name="a"/>"#, &marked));
        assert!(insight.kinds.contains("machine UnrolledLoop"), "{:?}", insight.kinds);
    }
}

#[test]
fn a_load_that_stands_still_sees_the_store_that_passes_its_cell() {
    let body = r##"<LOAD register="r2" index="m1000" offset="r5"/><AND target="r3" first="r1" second="#127"/>
        <STORE to="m1000" offset="r0" from="r3"/>"##;
    for (start, step, end) in [(0, 1, 8990), (8990, -1, 0)] {
        let text = counting(start, step, end, body);
        let (_, insight) = check(&format!(r##"<MOVE target="r5" source="#4500"/>{text}"##));
        assert!(insight.kinds.contains("machine HoistedLoad"), "{:?}", insight.kinds);
    }
}

#[test]
fn a_shared_check_holds_only_where_both_arrays_reach() {
    let body = r##"<MUL target="r4" first="r0" second="r0"/><SHR first="r4" second="#12"/>
        <LOAD register="r2" index="m1000" offset="r4"/><LOAD register="r3" index="m20000" offset="r4"/>
        <XOR first="r2" second="r3"/>"##;
    let (outcome, insight) = check(&counting(0, 1, 6000, body));
    assert!(
        outcome.report.starts_with("error[empty]") && insight.kinds.contains("machine SharedCheck")
    );
}

#[test]
fn the_depth_limit_is_exact_whatever_the_size_of_a_frame() {
    for kept in [0, 12] {
        let each = |line: &dyn Fn(u32) -> String| (10..10 + kept).map(line).collect::<String>();
        let before = each(&|reg| format!(r##"<XOR target="r{reg}" first="r0" second="#{reg}"/>"##));
        let after = each(&|reg| format!(r#"<XOR first="r1" second="r{reg}"/>"#));
        for (depth, error) in [(1_000_000, None), (1_000_001, Some("limit".to_owned()))] {
            let (outcome, insight) = check(&format!(
                r##"<MOVE target="r0" source="#1000"/><LOCALCALL name="down" to="r1"/>
                <MOVE target="r0" source="#{depth}"/><LOCALCALL name="down" to="r1"/><RETURN from="r1"/>
                <LABEL name="down"/><SUB first="r0" second="#1"/><CMP first="r0" second="#0"/>
                <JGR to="on"/><RETURN from="r0"/><LABEL name="on"/>{before}
                <LOCALCALL name="down" to="r1"/><ADD first="r1" second="r0"/>{after}<RETURN from="r1"/>"##
            ));
            assert_eq!(outcome.kind.map(|kind| kind.to_string()), error);
            assert!(insight.kinds.contains("machine Call"));
        }
    }
}

#[test]
fn a_range_instruction_may_replace_the_cells_that_a_loop_works_on() {
    let (_, insight) = check(
        r##"<FILL to="r0-r2" value="#0"/>
        <LABEL name="a"/><FILL to="m0-m1023" value="r0"/><PUT key="k" at="r0" from="m0-m1023"/>
        <AND target="r1" first="r0" second="#1023"/><STORE to="m0" offset="r1" from="#-1"/>
        <LOAD register="r1" index="m0" offset="r1"/><ADD first="r2" second="r1"/>
        <ADD first="r0" second="#1"/><CMP first="r0" second="#1000"/><JLT to="a"/>
        <TAKE key="k" at="#900" to="m0-m1023"/><RETURN from="r2, m0-m1023"/>"##,
    );
    assert!(insight.kinds.contains("machine Callout"));
}

#[test]
fn a_guard_that_fails_once_in_a_while_leads_to_code_that_needs_none() {
    let (_, insight) = check(
        r##"<FILL to="r0-r1" value="#0"/>
        <LABEL name="a"/><CMP first="r0" second="#5000"/><JLT to="early"/><MUL first="r1" second="#3" wrap="true"/>
        <LABEL name="early"/><MUL first="r1" second="r1" wrap="true"/><ADD first="r1" second="r0" wrap="true"/>
        <ADD first="r0" second="#1"/><CMP first="r0" second="#1000000"/><JLT to="a"/><RETURN from="r1"/>"##,
    );
    assert_eq!(insight.activities[&Activity::Compiled], 2);
    assert!(insight.activities[&Activity::Deoptimisation] < 1000, "{:?}", insight.activities);
}

#[test]
fn a_guard_that_no_recompiling_removes_leads_to_ever_fewer_compilations() {
    // Machine code leaves the least int's quotients to the stepper.
    let (_, insight) = check(
        r##"<FILL to="r0-r1" value="#2"/>
        <LABEL name="a"/><DIV result="r2" first="#-9223372036854775808" second="r0"/>
        <MUL first="r1" second="r1" wrap="true"/><XOR first="r1" second="r2"/>
        <ADD first="r0" second="#1"/><CMP first="r0" second="#500000"/><JLT to="a"/><RETURN from="r1"/>"##,
    );
    assert!(insight.activities[&Activity::Deoptimisation] > 1000);
    assert!(insight.activities[&Activity::Compiled] < 25, "{:?}", insight.activities);
}

const FORKED_LOOPS: &str = r##"
    <FORK name="f" to="m0"/><FORK name="f" to="m1"/><FORK name="f" to="m2"/><FORK name="f" to="m3"/>
    <JOIN/><RETURN from="m0-m3"/>
    <LABEL name="f"/><FILL to="r0-r1" value="#3"/>
    <LABEL name="a"/><MUL first="r1" second="r1" wrap="true"/><XOR first="r1" second="r0"/>
    <ADD first="r0" second="#1"/><CMP first="r0" second="#200000"/><JLT to="a"/><RETURN from="r1"/>"##;

#[test]
fn tasks_and_threads_share_code() {
    let (_, insight) = check_with(FORKED_LOOPS, &options(EngineKind::Jit, 2));
    assert_eq!(insight.activities[&Activity::Compiled], 1);
}

#[test]
fn auto_compiles_a_running_loop_once_it_passes_the_threshold() {
    for (threshold, promotions) in [(50_000, 1), (10_000_000, 0)] {
        let tuning = Tuning { jit_in_background: false, ..Tuning::with_jit_threshold(threshold) };
        let (_, insight) =
            check_with(FORKED_LOOPS, &Options { tuning, ..options(EngineKind::Auto, 1) });
        assert_eq!(insight.activities[&Activity::Promoted], promotions);
        assert_eq!(insight.listing.contains("machine code"), promotions == 1);
    }
}
