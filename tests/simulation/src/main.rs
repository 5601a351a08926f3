//! Prints the tables of `docs/cluster.md`: efficiency and the hub's load, by nodes, grain and faults.

use std::time::Duration;
use xvm_simulation::{Faults, Job, Scenario, simulate};

/// How long each job would take if no time were lost, on nodes of speed 1.
const IDEAL: Duration = Duration::from_secs(10);

fn main() {
    println!("| nodes | job | faults | time | efficiency | messages/s | records/s | hub busy |");
    println!("|---|---|---|---|---|---|---|---|");
    let lossy = Faults::of_messages(0.01);
    let dying = Faults { uptime: Some(Duration::from_secs(60)), flaky: 0.2, ..lossy.clone() };
    let faults = [("none", Faults::default()), ("messages", lossy), ("messages and nodes", dying)];
    for nodes in [10, 100, 1000] {
        row(nodes, ("tree", include_str!("../programs/tree.xml")), 100, &faults[0]);
    }
    for faults in &faults[1..] {
        row(1000, ("tree", include_str!("../programs/tree.xml")), 100, faults);
    }
    row(1000, ("flat", include_str!("../programs/flat.xml")), 1000, &faults[0]);
    for millis in [1000, 100] {
        row(1000, ("steps", include_str!("../programs/ring.xml")), millis, &faults[0]);
    }
}

/// Each program has `tasks` that do `rounds` pieces of work.
fn row(nodes: usize, (name, source): (&str, &str), millis: u64, faults: &(&str, Faults)) {
    let grain = Duration::from_millis(millis);
    let per_node = IDEAL.div_duration_f64(grain) as usize;
    let (tasks, rounds) =
        if name == "steps" { (nodes, per_node / 2) } else { (nodes * per_node, 1) };
    let heavy_step = Duration::from_millis(20);
    let inputs = format!(
        "tasks={tasks} rounds={rounds} grain={}",
        grain.div_duration_f64(heavy_step).round()
    );
    let job = Job { heavy_step, ..Job::new(source, &inputs) };
    // Neighbours in lockstep go at the slowest one's pace, whatever the scheduler does.
    let speed_spread = if name == "steps" { 1.0 } else { 8.0 };
    let scenario = Scenario { speed_spread, faults: faults.1.clone(), ..Scenario::new(nodes, 1) };
    let outcome = simulate(&job, &scenario);
    assert_eq!(outcome.end.ending, xvm_cluster_core::protocol::Ending::Succeeded);
    let seconds = outcome.time.as_secs_f64();
    println!(
        "| {nodes} | {name} of {grain:?} | {} | {seconds:.1} s | {:.0}% | {:.0} | {:.0} | {:.0}% |",
        faults.0,
        100.0 * outcome.efficiency(grain * (tasks * rounds) as u32),
        outcome.hub.messages as f64 / seconds,
        outcome.hub.requests as f64 / seconds,
        100.0 * outcome.hub.busy.as_secs_f64() / seconds,
    );
}
