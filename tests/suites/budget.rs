//! What compiling may take of a run, in counted work and bytes.

use std::sync::Mutex;
use xvm_benches::shapes::{SHAPES, Shape, named};
use xvm_jobs::{Activity, EngineKind, Inputs, Insight, LoopFate, Options, Tuning};
use xvm_tests::{Outcome, compile, options};

/// Runs the document on `interp`, which must give what the reference gives.
#[track_caller]
fn check(document: &str, tuning: Tuning) -> Insight {
    // A process makes one large region at a time, so another test's would put this one's off.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let program = compile(document).unwrap();
    let expected = Outcome::of(&program, &Inputs::default(), &options(EngineKind::Reference, 1));
    assert_eq!(expected.report, "");
    let candidate = Options { tuning, ..options(EngineKind::Interp, 1) };
    let (outcome, insight) = Outcome::with_insight(&program, &Inputs::default(), &candidate);
    assert_eq!(outcome.difference_from(&expected), None);
    insight
}

fn at_once() -> Tuning {
    Tuning { allowance: 1 << 40, hot_after: 20, ..Tuning::default() }
}

#[test]
fn compiling_takes_less_than_a_short_run_of_any_shape() {
    const STEPS: usize = 2_000_000;
    for shape in SHAPES {
        let insight = check(&shape.document(2000, STEPS), Tuning::default());
        assert!(insight.compiling < STEPS as u64, "{}: {}", shape.name, insight.compiling);
    }
}

#[test]
fn large_regions_of_any_shape_give_the_same_results() {
    let is_stepped = |shape: &Shape| {
        check(&shape.document(1000, 200_000), at_once()).activities[&Activity::Compiled] == 0
    };
    let stepped = SHAPES.into_iter().filter(is_stepped).map(|shape| shape.name);
    assert_eq!(Vec::from_iter(stepped), ["wide-calls"]);
}

#[test]
fn a_state_machine_gets_one_region_for_all_its_states_once_it_has_run_long_enough() {
    let insight =
        |steps| check(&named("states-few-registers").document(1000, steps), Tuning::default());
    let (short, long) = (insight(2_000_000), insight(40_000_000));
    assert!(short.listing.lines().count() < 500, "{}", short.listing);
    assert!(short.loops.values().any(|&fate| fate == LoopFate::OverBudget));
    assert!(long.listing.lines().count() > 500, "{}", long.listing);
    assert!(long.activities[&Activity::Compiled] < 10, "{:?}", long.activities);
}

#[test]
fn checks_share_their_state_where_many_registers_are_live() {
    let document = named("straight-loop-many-registers").document(4000, 200_000);
    let insight = check(&document, at_once());
    assert!(insight.listing.lines().count() > 4000 && insight.code_bytes < 4 << 20);
}

#[test]
fn a_loop_that_is_too_large_for_its_memory_gets_a_region_for_its_likely_paths() {
    let rare = r##"<ADD first="r2" second="r0"/><MOD first="r2" second="#1009"/>"##.repeat(2000);
    let document = format!(
        r##"<XMLVM><START/><FILL to="r0-r2" value="#0"/>
        <LABEL name="a"/><MOD target="r1" first="r0" second="#10000"/><CMP first="r1" second="#0"/>
        <JNEQ to="b"/>{rare}<LABEL name="b"/><ADD first="r0" second="#1"/>
        <CMP first="r0" second="#100000"/><JLT to="a"/><RETURN from="r2"/></XMLVM>"##
    );
    let lines = |tuning| check(&document, tuning).listing.lines().count();
    assert!(lines(at_once()) > 4000);
    assert!((1..50).contains(&lines(Tuning { max_code_bytes: 400_000, ..at_once() })));
}

#[test]
fn old_code_makes_room_for_new() {
    let document = named("small-loops").document(3000, 600_000);
    let insight = check(&document, Tuning { max_code_bytes: 400_000, ..at_once() });
    assert_eq!(insight.activities[&Activity::Compiled], 500);
    assert!((1..=400_000).contains(&insight.code_bytes), "{}", insight.code_bytes);
}

#[test]
fn a_region_that_costs_more_to_enter_than_it_saves_is_seldom_entered() {
    let document = named("rare-wide-branch").document(320, 320_000);
    let entered = check(&document, at_once()).activities[&Activity::Entered];
    // The inner loop is reached 20,000 times.
    assert!((1..200).contains(&entered), "{entered}");
}

#[test]
fn wide_ranges_near_a_hot_loop_cost_it_little() {
    let ranges = "r0-r255, ".repeat(20_000);
    let document = format!(
        r##"<XMLVM><START/><MOVE target="r0" source="#0"/>
        <LABEL name="a"/><ADD first="r0" second="#1"/><CMP first="r0" second="#500000"/><JLT to="a"/>
        <JEQ to="end"/><SHOW from="{ranges} r0"/><LABEL name="end"/><RETURN from="r0"/></XMLVM>"##
    );
    let insight = check(&document, Tuning::default());
    assert_eq!(insight.activities[&Activity::Compiled], 1);
    assert!(insight.compiling < 100_000, "{}", insight.compiling);
}
