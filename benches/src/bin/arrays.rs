//! Loading an array with `xvm run`, against NumPy's `load` and `loadtxt`.

use anyhow::{Result, ensure};
use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::Command;
use xvm_benches::{Target, build_xvm, fastest_in_turns, in_repository, run, timed};

/// The size that the targets are set for.
const LARGE: u64 = 10_000_000;

/// What it is, its file, and how NumPy saves `x`, an array of random doubles, as the file `f`.
const FILES: [(&str, &str, &str); 7] = [
    ("float64", "a.npy", "save(f, x)"),
    ("int32", "a.npy", "save(f, (x * 1000).astype('i4'))"),
    ("big-endian float64", "a.npy", "save(f, x.astype('>f8'))"),
    ("float64, Fortran order", "a.npy", "save(f, asfortranarray(x.reshape(-1, 100)))"),
    ("17 digits, 10 columns", "a.csv", "savetxt(f, x.reshape(-1, 10), '%.17g', ',')"),
    ("3 decimals, 1 column", "a.csv", "x.tofile(f, '\\n', '%.3f')"),
    ("small ints, 100 columns", "a.csv", "savetxt(f, x.reshape(-1, 100) * 256, '%d', ',')"),
];

/// Needs `python3` with NumPy. xvm is timed as a whole process, and NumPy only in its one call.
#[derive(Parser)]
struct Arguments {
    /// How many values, each a multiple of 100
    #[arg(long, value_delimiter = ',', default_values_t = [100_000, LARGE])]
    sizes: Vec<u64>,
    /// The fastest of this many runs counts
    #[arg(long, default_value_t = 5)]
    runs: u32,
    /// Measure this xvm instead of building one
    #[arg(long)]
    xvm: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { sizes, runs, xvm } = Arguments::parse();
    let xvm = xvm.map_or_else(build_xvm, Ok)?;
    let folder = tempfile::tempdir()?;
    println!("| file | values | xvm, ms | NumPy, ms | ratio | target |\n|---|---|---|---|---|---|");
    for (what, name, save) in FILES {
        let file = folder.path().join(name);
        let (load, target) = match name {
            "a.npy" => ("load(f)", Target::AtMost(3.0)),
            _ => ("loadtxt(f, delimiter=',')", Target::AtMost(1.0)),
        };
        for &size in &sizes {
            numpy(&format!("x = random.default_rng(0).random({size}); {save}"), &file)?;
            let (ours, theirs) = race(&xvm, load, &file, runs)?;
            let ratio = ours / theirs;
            let verdict = (size >= LARGE).then(|| format!("{target} {}", target.verdict(ratio)));
            let (ours, theirs, verdict) = (ours * 1e3, theirs * 1e3, verdict.unwrap_or_default());
            println!(
                "| {name}: {what} | {size} | {ours:.1} | {theirs:.1} | {ratio:.2} | {verdict} |"
            );
        }
    }
    Ok(())
}

/// xvm's and NumPy's seconds. They must agree on the array's size and last value.
fn race(xvm: &Path, load: &str, file: &Path, runs: u32) -> Result<(f64, f64)> {
    let script = format!("t = now(); x = {load}; t = now() - t; print(t, x.size, x.flat[-1])");
    let mut ours = Command::new(xvm);
    ours.arg("run").arg(in_repository("benches/programs/array.xml"));
    ours.arg(format!("data={}", file.display()));
    let numbers =
        |text: String| text.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>();
    let mut answers = [Vec::new(), Vec::new()];
    let seconds = fastest_in_turns(2, runs, |contender| {
        if contender == 0 {
            let (seconds, shown) = timed(|| run(&mut ours))?;
            answers[0] = numbers(shown)?;
            return Ok(seconds);
        }
        answers[1] = numbers(numpy(&script, file)?)?;
        Ok(answers[1].remove(0))
    })?;
    ensure!(answers[0] == answers[1], "xvm and NumPy read different arrays: {answers:?}");
    Ok((seconds[0], seconds[1]))
}

fn numpy(script: &str, file: &Path) -> Result<String> {
    let prelude =
        "from numpy import *; from time import perf_counter as now; import sys; f = sys.argv[1]";
    run(Command::new("python3").args(["-c", &format!("{prelude}; {script}")]).arg(file))
}
