//! Whatever happens to nodes and messages, a job gives the bytes of a local run.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;
use xvm_bytecode::Program;
use xvm_cluster_core::protocol::Ending;
use xvm_jobs::{EngineKind, Inputs};
use xvm_memory::Reshaping;
use xvm_simulation::{Faults, Job, Outcome, Scenario, simulate};
use xvm_tests::case::{Case, documents_in};
use xvm_tests::differential::seeds;
use xvm_tests::generator::generate;
use xvm_tests::{compile, options};

const TREE: &str = include_str!("../programs/tree.xml");
const FLAT: &str = include_str!("../programs/flat.xml");
const RING: &str = include_str!("../programs/ring.xml");
const NOMADS: &str = include_str!("../programs/nomads.xml");

/// A few nodes, half of which keep failing, and a network that gets a tenth of all messages wrong.
fn stormy(seed: u64) -> Scenario {
    let faults = Faults {
        uptime: Some(Duration::from_secs(8)),
        flaky: 0.5,
        lateness: Duration::from_millis(if seed.is_multiple_of(4) { 3000 } else { 200 }),
        ..Faults::of_messages(0.03)
    };
    Scenario { lease: Duration::from_secs(1), faults, ..Scenario::new(8, seed) }
}

fn locally(job: &Job) -> xvm_tests::Outcome {
    xvm_tests::Outcome::of(&job.program, &job.inputs, &options(EngineKind::Reference, 1))
}

#[track_caller]
fn agreeing(job: &Job, expected: &xvm_tests::Outcome, scenario: &Scenario, name: &str) -> Outcome {
    let outcome = simulate(job, scenario);
    let report = match &outcome.end.ending {
        Ending::Failed(report) => report.clone(),
        _ => String::new(),
    };
    let got = xvm_tests::Outcome { output: outcome.output.clone(), report, kind: None };
    if let Some(difference) = got.difference_from(expected) {
        panic!("{name}, seed {}: {difference}", scenario.seed);
    }
    outcome
}

#[test]
fn a_thousand_unequal_nodes_give_the_same_output_whatever_becomes_of_messages() {
    let job =
        Job { heavy_step: Duration::from_millis(50), ..Job::new(TREE, "tasks=20000 grain=4") };
    let expected = locally(&job);
    for seed in seeds(0..3) {
        let faults = Faults {
            uptime: Some(Duration::from_secs(60)),
            flaky: 0.2,
            ..Faults::of_messages(0.02)
        };
        let outcome =
            agreeing(&job, &expected, &Scenario { faults, ..Scenario::new(1000, seed) }, "tree");
        assert!(outcome.end.stats.nodes.len() > 900 && outcome.end.stats.retries > 0);
    }
}

#[test]
fn forks_segments_and_migrations_come_through_a_storm() {
    for (name, source, inputs) in [
        ("tree", TREE, "tasks=100 rounds=4 grain=20"),
        ("flat", FLAT, "tasks=100 rounds=4 grain=20"),
        ("ring", RING, "tasks=7 rounds=60 grain=8"),
        ("nomads", NOMADS, "tasks=3 rounds=4 grain=20"),
    ] {
        let job = Job { checkpoint_every: Duration::from_millis(300), ..Job::new(source, inputs) };
        let expected = locally(&job);
        let retries: u64 = seeds(0..20)
            .map(|seed| agreeing(&job, &expected, &stormy(seed), name).end.stats.retries)
            .sum();
        assert!(retries > 0, "{name} never lost a task");
    }
}

#[test]
fn tasks_that_nodes_give_back_for_lack_of_room_or_time_lose_nothing() {
    for (name, source, inputs) in [
        ("tree", TREE, "tasks=100 rounds=4 grain=20"),
        ("ring", RING, "tasks=7 rounds=60 grain=8"),
        ("nomads", NOMADS, "tasks=3 rounds=4 grain=20"),
    ] {
        let job = Job { checkpoint_every: Duration::from_millis(300), ..Job::new(source, inputs) };
        let (expected, mut extra_work) = (locally(&job), Duration::ZERO);
        for seed in seeds(0..20) {
            let calm = Scenario { lease: Duration::from_secs(1), ..Scenario::new(8, seed) };
            let evictions = Some(Duration::from_secs(6));
            let faults = Faults { evictions, flaky: 0.5, ..Faults::default() };
            let outcome = agreeing(&job, &expected, &Scenario { faults, ..calm.clone() }, name);
            assert_eq!(outcome.end.stats.retries, 0, "{name}, seed {seed}");
            extra_work += outcome.work.saturating_sub(simulate(&job, &calm).work);

            let storm = stormy(seed);
            let faults = Faults { evictions, ..storm.faults.clone() };
            agreeing(&job, &expected, &Scenario { faults, ..storm }, name);
        }
        assert!(extra_work > Duration::ZERO, "{name} never gave a task back");
    }
}

/// Slows the instructions until the job lasts some seconds, so that even a small program can be
/// spread over the nodes and meet faults. Gives the number of runs that used a second node.
fn spread_in_storms(program: Arc<Program>, inputs: Inputs, seeds: Range<u64>, name: &str) -> usize {
    let job = Job::of(program, inputs);
    let expected = locally(&job);
    // Once a segment is misused, the outcome is open.
    if expected.report.starts_with("error[segment]") {
        return 0;
    }
    let job = Job { heavy_step: job.step, ..job };
    let steps = simulate(&job, &Scenario::new(8, 0)).work.div_duration_f64(job.step);
    let step = Duration::from_secs(2).div_f64(steps.max(100.0));
    let job = Job { step, heavy_step: step, checkpoint_every: Duration::from_millis(300), ..job };
    let seeds = seeds.take(if steps > 1e5 { 1 } else { usize::MAX });
    seeds
        .filter(|&seed| agreeing(&job, &expected, &stormy(seed), name).end.stats.nodes.len() > 1)
        .count()
}

#[test]
fn the_conformance_cases_of_forks_and_segments_come_through_a_storm() {
    let paths = ["tests/conformance/fork", "tests/conformance/segments"].map(documents_in).concat();
    let (mut cases, mut spread) = (0, 0);
    let is_refused = |case: &Case| case.error.as_ref().is_some_and(|(kind, _)| kind == "compile");
    for case in paths.iter().map(|path| Case::read(path)).filter(|case| !is_refused(case)) {
        let program = xvm_xml::compile_file(&case.path, &Default::default()).unwrap().program;
        let (inputs, name) = (Inputs::parse(case.arguments).unwrap(), case.path.to_string_lossy());
        cases += 1;
        spread += usize::from(spread_in_storms(program.into(), inputs, seeds(0..12), &name) > 0);
    }
    assert!(cases > 50 && spread > cases / 4, "{spread} of {cases} cases used a second node");
}

#[test]
fn random_programs_come_through_a_storm() {
    let spread = seeds(0..150).map(|seed| {
        let program = compile(&generate(seed).to_string()).unwrap();
        spread_in_storms(program, Inputs::default(), seed..seed + 1, "a random program")
    });
    let (spread, programs) = (spread.sum::<usize>(), seeds(0..150).count());
    // Most fork nothing, or only tasks that end before another node could start them.
    assert!(spread >= programs / 10, "{spread} of {programs} programs used a second node");
    // Of the programs in this file, only the random ones send dense arrays.
    let fetched = Reshaping::Fetched.count();
    assert!(fetched.is_none_or(|chunks| chunks >= 10), "{fetched:?} chunks were fetched on use");
}

#[test]
fn a_seed_repeats_a_run_exactly() {
    let job = Job::new(RING, "tasks=7 rounds=60 grain=8");
    let [first, second, other] = [5, 5, 6].map(|seed| simulate(&job, &stormy(seed)));
    assert_eq!((first.time, first.work, first.hub), (second.time, second.work, second.hub));
    assert_ne!(first.time, other.time);
}

#[test]
fn fast_nodes_take_more_and_little_time_is_lost() {
    let job = Job::new(FLAT, "tasks=2000 grain=10");
    let outcome = simulate(&job, &Scenario::new(16, 0));
    let tasks = || outcome.end.stats.nodes.values();
    assert!(*tasks().max().unwrap() > 3 * tasks().min().unwrap(), "{:?}", outcome.end.stats);
    assert!(outcome.efficiency(job.heavy_step * 20_000) > 0.9, "{:?}", outcome.time);
}

#[test]
fn little_is_computed_again_when_the_main_task_and_the_coordinator_are_lost() {
    for (source, inputs) in [(FLAT, "tasks=200 grain=100"), (TREE, "tasks=1 grain=4000")] {
        let job = Job { checkpoint_every: Duration::from_secs(1), ..Job::new(source, inputs) };
        let faults = Faults { beheadings: vec![Duration::from_secs(6)], ..Faults::default() };
        let calm = Scenario { speed_spread: 1.0, ..Scenario::new(8, 0) };
        let needed = simulate(&job, &calm).work;
        let outcome = agreeing(&job, &locally(&job), &Scenario { faults, ..calm }, inputs);
        assert!(outcome.kills > 0 && outcome.end.stats.retries > 0);
        assert!(
            outcome.work < needed + Duration::from_millis(1500),
            "{inputs}: {:?}",
            outcome.work
        );
    }
}

#[test]
fn the_hub_holds_no_more_segments_of_a_long_stream_than_of_a_short_one() {
    let [short, long] = [1000, 8000].map(|rounds| {
        let job = Job::new(RING, &format!("tasks=4 rounds={rounds}"));
        simulate(&job, &Scenario { speed_spread: 1.0, ..Scenario::new(4, 0) }).hub.most_segments
    });
    assert!(short > 0 && long < short * 3 / 2, "{short} and {long}");
}
