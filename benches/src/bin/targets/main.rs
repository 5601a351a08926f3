//! Measures the product against each of its targets other than the speed of the kernels.

mod baselines;
mod checkpoints;
mod measures;

use anyhow::Result;
use checkpoints::{CELLS_IN_100_MB, Clock};
use clap::Parser;
use measures::{Bench, Measurement};
use std::path::PathBuf;
use xvm_benches::synthetic::Shape;
use xvm_benches::{Target, build_xvm};

/// Prints each figure beside its target, at a hundredth of the size that the target names, at that
/// size and at ten times it. The largest sizes need about 12 GB of memory.
#[derive(Parser)]
struct Arguments {
    /// Measure only the rows whose name contains this
    #[arg(default_value = "")]
    only: String,
    /// Divide every size by this, for a quick look
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    shrink: u32,
    /// How often to time each side; the fastest run counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Measure this binary, instead of building one
    #[arg(long)]
    xvm: Option<PathBuf>,
}

struct Row {
    name: &'static str,
    /// `None` if the row has no size.
    size: Option<usize>,
    target: Target,
    measure: Measure,
}

type Measure = fn(&Bench, usize) -> Result<Measurement>;

const fn row(name: &'static str, size: Option<usize>, target: Target, measure: Measure) -> Row {
    Row { name, size, target, measure }
}

const MILLION: Option<usize> = Some(1_000_000);
const CELLS: Option<usize> = Some(100_000_000);

/// Memory comes first: a child's peak is never reported as less than this process's at the time.
const ROWS: [Row; 25] = {
    use Target::{AtLeast, AtMost};
    use baselines as rust;
    [
        row("bytes for each open fork", MILLION, AtMost(500.0), |b, n| {
            b.bytes_each("forks-flat", n)
        }),
        row("bytes for a double", CELLS, AtMost(8.1), |b, n| b.bytes_each("doubles", n)),
        row("bytes for a 32-bit int", CELLS, AtMost(4.1), |b, n| b.bytes_each("ints", n)),
        row("bytes for a declared byte", CELLS, AtMost(1.1), |b, n| b.bytes_each("bytes", n)),
        row("compile routines / quick-xml", MILLION, AtMost(6.0), |b, n| {
            b.compile(Shape::ManyRoutines, n)
        }),
        row("compile labels / quick-xml", MILLION, AtMost(6.0), |b, n| {
            b.compile(Shape::ManyLabels, n)
        }),
        row("start small .xvb / luajit", None, AtMost(2.0), |b, _| b.start_small()),
        row("start XML / its .xvb", MILLION, AtLeast(10.0), Bench::start_large),
        row("forks, then join / rayon", MILLION, AtMost(5.0), |b, n| {
            b.events("forks-flat", n, rust::spawn_flat)
        }),
        row("fork and join / rayon", MILLION, AtMost(5.0), |b, n| {
            b.events("forks-paired", n, rust::spawn_paired)
        }),
        row("fork tree / rayon", Some(500_000), AtMost(5.0), |b, n| {
            b.events("forks-tree", n, rust::spawn_tree)
        }),
        row("FILL / slices", MILLION, AtMost(2.0), |b, n| b.ranges("fill", n, rust::fill)),
        row("COPY / slices", MILLION, AtMost(2.0), |b, n| b.ranges("copy", n, rust::copy)),
        row("RANDOM / slices", MILLION, AtMost(2.0), |b, n| b.ranges("random", n, rust::random)),
        row("clone / slices", MILLION, AtMost(2.0), |b, n| b.ranges("clone", n, rust::clone)),
        row("returned range / slices", MILLION, AtMost(2.0), |b, n| {
            b.ranges("returned", n, rust::returned)
        }),
        row("SHOW / buffered Rust", MILLION, AtMost(2.0), |b, n| b.events("show", n, rust::show)),
        row("integral, 1 thread / 2", Some(200_000_000), AtLeast(1.8), |b, n| {
            b.speed_up("corpus/integral.xml", n)
        }),
        row("quicksort, 1 thread / 2", Some(2_000_000), AtLeast(1.8), |b, n| {
            b.speed_up("corpus/quicksort.xml", n)
        }),
        row("chains, 1 thread / 2", Some(20_000_000), AtLeast(1.8), |b, n| {
            b.speed_up("benches/programs/chains.xml", n)
        }),
        row("checkpoints, % more time", None, AtMost(1.0), |b, _| b.overhead(Clock::Wall)),
        row("checkpoints, % more CPU", None, AtMost(1.0), |b, _| b.overhead(Clock::Processor)),
        row("checkpoint's pause, ms", Some(CELLS_IN_100_MB), AtMost(20.0), Bench::pause),
        row("checkpoint resumed / read", Some(CELLS_IN_100_MB), AtMost(3.0), Bench::resume),
        row("checkpoints off, asked / not", None, AtMost(1.02), |b, _| b.switched_off()),
    ]
};

fn main() -> Result<()> {
    let Arguments { only, shrink, runs, xvm } = Arguments::parse();
    let shrink = shrink as usize;
    let bench = Bench { xvm: xvm.map_or_else(build_xvm, Ok)?, runs, shrink };
    println!("{:30}{:>11}{:>10}  {:15}from", "what", "size", "measured", "target");
    for Row { name, size, target, measure } in ROWS.iter().filter(|row| row.name.contains(&only)) {
        let sizes =
            size.map_or(vec![1], |size| [size / 100, size, size * 10].map(|n| n / shrink).into());
        for size in sizes {
            let Measurement { figure, from } = measure(&bench, size)?;
            let verdict = format!("{target} {}", target.verdict(figure));
            println!("{name:30}{size:>11}{figure:>10.2}  {verdict:15}{from}");
        }
    }
    Ok(())
}
