//! Prints the table of `docs/matchmaking.md`: finishing times with and without the default preference.

use xvm_simulation::preference::{Series, run_series};

const NODES: usize = 100;
const JOBS: u32 = 20;

fn main() {
    println!("| tasks a round | time without | time with | retries without | retries with |");
    println!("|---|---|---|---|---|");
    for tasks in [25, 50, 75, 100, 400] {
        let [without, with] = [false, true].map(|learns| run_series(NODES, tasks, JOBS, learns));
        let seconds = |series: &Series| format!("{:.1} s", series.time.as_secs_f64());
        let (before, after) = (seconds(&without), seconds(&with));
        println!("| {tasks} | {before} | {after} | {:.1} | {:.1} |", without.retries, with.retries);
    }
}
