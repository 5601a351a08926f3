//! Programs that could be far slower than a near twin, against that twin and against `reference`.

use anyhow::{Result, ensure};
use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::Command;
use xvm_benches::{Target, build_xvm, fastest_in_turns, in_repository, run, timed};

const OVER_TWIN: Target = Target::AtMost(3.0);
const OVER_REFERENCE: Target = Target::AtMost(1.0);

/// What it tries, its `n`, and what follows `xvm run` for it and for its twin.
#[rustfmt::skip]
const CLIFFS: [(&str, u64, &str, &str); 18] = [
    ("ints and doubles in an array", 2_000, "mixed-array.xml kinds=2", "mixed-array.xml kinds=1"),
    ("ints and doubles as arguments", 10_000_000, "mixed-arguments.xml kinds=2", "mixed-arguments.xml kinds=1"),
    ("arithmetic that keeps them mixed", 4_000_000, "mixed-arithmetic.xml kinds=2", "mixed-arithmetic.xml kinds=1"),
    ("ints and doubles in records", 200, "records.xml step=2", "records.xml step=1"),
    ("a table over a parameter's cell", 20_000_000, "parameter-cell.xml start=0", "parameter-cell.xml start=10"),
    ("`CHECKPOINT` in a hot loop", 100_000_000, "checkpoint.xml --checkpoint", "checkpoint-twin.xml --checkpoint"),
    ("many small `OUTPUT`s", 1_000_000, "outputs.xml", "outputs-twin.xml"),
    ("a producer and a consumer on two threads", 1_000_000, "pipeline.xml --threads 2", "pipeline.xml --threads 1"),
    ("a ping-pong on two threads", 300_000, "ping-pong.xml --threads 2", "ping-pong.xml --threads 1"),
    ("joins over a growing range", 200_000, "joins.xml span=1000000000", "joins.xml span=1"),
    ("a loop that forks", 500_000, "forks.xml", "forks-twin.xml"),
    ("a loop that takes", 500_000, "takes.xml", "takes-twin.xml"),
    ("ever new arrays and sizes", 200_000, "new-arrays.xml every=1", "new-arrays.xml every=1000000000"),
    ("an array for each row", 300, "rows.xml apart=1", "rows.xml apart=0"),
    ("one wide int among narrow ones", 10_000_000, "widening.xml outlier=9000000000", "widening.xml outlier=1000"),
    ("filling downward", 20_000_000, "filling.xml step=-1", "filling.xml step=1"),
    ("forks on slices of a large array", 20_000, "slices.xml length=2000000", "slices.xml length=2000"),
    ("checked `float32` arrays", 2_000, "checked.xml", "checked-twin.xml"),
];

#[derive(Parser)]
struct Arguments {
    /// Measure only the rows whose name contains this
    #[arg(default_value = "")]
    only: String,
    /// Multiply each program's work by this
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// The fastest of this many runs counts
    #[arg(long, default_value_t = 3)]
    runs: u32,
    /// Measure this xvm instead of building one
    #[arg(long)]
    xvm: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { only, scale, runs, xvm } = Arguments::parse();
    let xvm = xvm.map_or_else(build_xvm, Ok)?;
    println!(
        "| what | engine | ms | over its twin, {OVER_TWIN} | over `reference`, {OVER_REFERENCE} |"
    );
    println!("|---|---|--:|---|---|");
    for (what, n, cliff, twin) in CLIFFS.into_iter().filter(|row| row.0.contains(&only)) {
        let sides = [
            (cliff, "reference"),
            (cliff, "auto"),
            (twin, "auto"),
            (cliff, "interp"),
            (twin, "interp"),
        ];
        let (n, mut expected) = ((n as f64 * scale).ceil() as u64, None);
        let seconds = fastest_in_turns(sides.len(), runs, |side| {
            let (arguments, engine) = sides[side];
            let (seconds, shown) = time(&xvm, arguments, engine, n)?;
            let is_right = arguments != cliff || *expected.get_or_insert(shown.clone()) == shown;
            ensure!(is_right, "{cliff} shows something else on {engine}");
            Ok(seconds)
        })?;
        for side in [1, 3] {
            let judged = |target: Target, ratio| format!("{ratio:.2} {}", target.verdict(ratio));
            let over_twin = judged(OVER_TWIN, seconds[side] / seconds[side + 1]);
            let over_reference = judged(OVER_REFERENCE, seconds[side] / seconds[0]);
            let (engine, ms) = (sides[side].1, seconds[side] * 1e3);
            println!("| {what} | {engine} | {ms:.0} | {over_twin} | {over_reference} |");
        }
    }
    Ok(())
}

fn time(xvm: &Path, arguments: &str, engine: &str, n: u64) -> Result<(f64, String)> {
    let (mut command, folder) = (Command::new(xvm), tempfile::tempdir()?);
    command
        .current_dir(in_repository("benches/programs/cliffs"))
        .arg("run")
        .args(arguments.split(' '));
    command.args(arguments.ends_with("--checkpoint").then(|| folder.path().join("job")));
    timed(|| run(command.args([&format!("n={n}"), "--engine", engine])))
}
