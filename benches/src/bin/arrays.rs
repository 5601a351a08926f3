//! Loading an array with `xvm run`, against NumPy's `load` and `loadtxt`.

use anyhow::{Result, ensure};
use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::Command;
use xvm_benches::{Target, build_xvm, fastest_in_turns, run, timed};

/// The size that the targets are set for.
const LARGE: u64 = 10_000_000;

/// NumPy's type of a `.npy` file in C order, and the type of the `INPUT` that takes it.
#[rustfmt::skip]
const TYPES: [(&str, &str); 13] = [
    ("bool", "int"), ("uint8", "int"), ("int16", "int"), ("int32", "int"), ("int64", "int"),
    ("uint64", "uint64"), ("float16", "double"), ("float32", "double"), ("float64", "double"),
    (">f8", "double"), ("complex128", "complex128"), ("int32", "double"), ("int64", "double"),
];

/// What it is, its file, how NumPy saves `x`, an array of random doubles, as the file `f`, and the target.
const OTHER_FILES: [(&str, &str, &str, f64); 4] = [
    ("float64, Fortran order", "a.npy", "save(f, asfortranarray(x.reshape(-1, 100)))", 3.0),
    ("17 digits, 10 columns", "a.csv", "savetxt(f, x.reshape(-1, 10), '%.17g', ',')", 1.0),
    ("3 decimals, 1 column", "a.csv", "x.tofile(f, '\\n', '%.3f')", 1.0),
    ("small ints, 100 columns", "a.csv", "savetxt(f, x.reshape(-1, 100) * 256, '%d', ',')", 1.0),
];

/// Needs `python3` with NumPy. NumPy is timed only in its one call, and xvm as a whole process, less its
/// time for a hundred values.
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
    let typed = TYPES.map(|(dtype, input)| {
        (dtype, "a.npy", format!("save(f, (x * 100).astype('{dtype}'))"), input, 1.3)
    });
    let others =
        OTHER_FILES.map(|(what, name, save, most)| (what, name, save.into(), "double", most));
    for (what, name, save, input, most) in typed.into_iter().chain(others) {
        let [file, small, program] = [name, "small", "array.xml"].map(|it| folder.path().join(it));
        std::fs::write(
            &program,
            include_str!("../../programs/array.xml").replace("double", input),
        )?;
        let load = if name == "a.npy" { "load(f)" } else { "loadtxt(f, delimiter=',')" };
        let write =
            |size| numpy(&format!("x = random.default_rng(0).random({size}); {save}"), &file);
        write(100)?;
        std::fs::rename(&file, &small)?;
        let (start, _) = race(&xvm, &program, load, &small, runs)?;
        let (what, target) = (format!("{what} as {input}"), Target::AtMost(most));
        for &size in &sizes {
            write(size)?;
            let (whole, theirs) = race(&xvm, &program, load, &file, runs)?;
            let ours = whole - start;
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
fn race(xvm: &Path, program: &Path, load: &str, file: &Path, runs: u32) -> Result<(f64, f64)> {
    let script = format!(
        "t = now(); x = {load}; t = now() - t; x = x.view(x.real.dtype); print(t, x.size, float(x.flat[-1]))"
    );
    let mut ours = Command::new(xvm);
    ours.arg("run").arg(program);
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
