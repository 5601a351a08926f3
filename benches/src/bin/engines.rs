//! Sets `auto` against the better of `interp` and `jit`, from the shortest runs to long ones.

use anyhow::Result;
use clap::Parser;
use std::path::{Path, PathBuf};
use std::process::Command;
use xvm_benches::synthetic::{self, Shape};
use xvm_benches::{build_xvm, compile, fastest_in_turns, in_repository, run, timed};

/// Times whole processes on each engine, with inputs that grow fourfold until a run is long enough.
#[derive(Parser)]
struct Arguments {
    /// Stop growing an input once `auto` takes this many seconds
    #[arg(long, default_value_t = 5.0)]
    longest: f64,
    /// Measure only the programs whose path contains this
    #[arg(default_value = "")]
    only: String,
    /// Measure this binary, instead of building one
    #[arg(long)]
    xvm: Option<PathBuf>,
}

/// Their work grows with `n`: chains of doubles, branchy ints, arrays, calls, and batches.
const PROGRAMS: [&str; 5] = [
    "kernels/more/lorenz",
    "kernels/more/collatz",
    "kernels/classic/nbody",
    "programs/descents",
    "kernels/classic/integral",
];

struct Bench {
    xvm: PathBuf,
    folder: tempfile::TempDir,
    worst: f64,
}

fn main() -> Result<()> {
    let Arguments { longest, only, xvm } = Arguments::parse();
    let xvm = xvm.map_or_else(build_xvm, Ok)?;
    let mut bench = Bench { xvm, folder: tempfile::tempdir()?, worst: 0.0 };
    println!("{:42}{:>10}{:>10}{:>10}{:>8}", "in ms", "interp", "jit", "auto", "ratio");
    for name in PROGRAMS.iter().filter(|name| name.contains(&only)) {
        let program = bench.compiled(&in_repository(&format!("benches/{name}.xml")))?;
        let mut n = 1u64 << 8;
        while bench.row(name, &program, &format!("n={n}"))? < longest {
            n *= 4;
        }
    }
    // A loop that has just got hot shows the cost of compiling it.
    for (instructions, rounds) in [(100_000, 1), (90, 500), (900, 500), (9000, 500)] {
        let name = format!("{instructions} instructions");
        if name.contains(&only) {
            let source = synthetic::write(bench.folder.path(), Shape::OneLoop, instructions)?;
            bench.row(&name, &bench.compiled(&source[0])?, &format!("work={rounds}"))?;
        }
    }
    println!("auto over the better of the other two: at worst {:.2}, target ≤ 1.1", bench.worst);
    Ok(())
}

impl Bench {
    fn compiled(&self, source: &Path) -> Result<PathBuf> {
        let path = self.folder.path().join("program.xvb");
        std::fs::write(&path, compile(source)?.to_bytes())?;
        Ok(path)
    }

    /// Returns the seconds that `auto` takes. Short runs are repeated more, as noise weighs more.
    fn row(&mut self, name: &str, program: &Path, input: &str) -> Result<f64> {
        let time = |engine: usize| {
            let mut command = Command::new(&self.xvm);
            command.args(["run", "--engine", ["interp", "jit", "auto"][engine]]);
            Ok(timed(|| run(command.arg(program).arg(input)))?.0)
        };
        let runs = (0.3 / time(2)?).clamp(2.0, 100.0) as u32;
        let [interp, jit, auto] = fastest_in_turns(3, runs, time)?[..] else { unreachable!() };
        let ratio = auto / interp.min(jit);
        self.worst = self.worst.max(ratio);
        let times = [interp, jit, auto].map(|seconds| format!("{:10.2}", seconds * 1e3)).concat();
        println!("{:42}{times}{ratio:8.2}", format!("{name} {input}"));
        Ok(auto)
    }
}
