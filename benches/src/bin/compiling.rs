//! Shows that optimising and compiling neither dominate a run nor swell its process.

use anyhow::{Result, ensure};
use clap::Parser;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use wait4::Wait4;
use xvm_benches::shapes::{SHAPES, Shape};
use xvm_benches::{Target, build_xvm, compile, fastest_in_turns, timed};

/// Runs generated programs on `reference` and on another engine. For each length of run it prints
/// the ratio of their times, and then the most memory that the engine took beyond `reference`.
#[derive(Parser)]
struct Arguments {
    /// Measure only the shapes whose name contains this
    #[arg(default_value = "")]
    only: String,
    /// The programs' sizes, in instructions
    #[arg(long, value_delimiter = ',', default_value = "300,1000,5000,20000,100000")]
    sizes: Vec<usize>,
    /// The runs' lengths, in millions of instructions
    #[arg(long, value_delimiter = ',', default_value = "1,10,100")]
    lengths: Vec<usize>,
    #[arg(long, default_value = "auto")]
    engine: String,
    /// How often to time each; the fastest run counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Count the processor time of all threads, which other work on the machine disturbs less
    #[arg(long)]
    processor_time: bool,
    /// Measure this binary, instead of building one
    #[arg(long)]
    xvm: Option<PathBuf>,
}

const TIME: Target = Target::AtMost(2.0);
const EXTRA_MIB: Target = Target::AtMost(160.0);

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let xvm = arguments.xvm.clone().map_or_else(build_xvm, Ok)?;
    let lengths = arguments.lengths.iter().map(|millions| format!("{:>8}", format!("{millions}M")));
    println!("{:30}{:>8}{}{:>8}", "", "size", String::from_iter(lengths), "MiB");
    let (mut worst_ratio, mut most_extra) = (0.0f64, 0.0f64);
    for shape in SHAPES.iter().filter(|shape| shape.name.contains(&arguments.only)) {
        for &size in &arguments.sizes {
            let (mut ratios, mut row_extra) = (String::new(), 0.0f64);
            for millions in &arguments.lengths {
                let (ratio, extra) = measure(&xvm, &arguments, shape, size, millions * 1_000_000)?;
                ratios += &format!("{ratio:8.2}");
                (worst_ratio, row_extra) = (worst_ratio.max(ratio), row_extra.max(extra));
            }
            most_extra = most_extra.max(row_extra);
            println!("{:30}{size:>8}{ratios}{row_extra:8.0}", shape.name);
        }
    }
    println!("time: at worst {worst_ratio:.2}, target {TIME}: {}", TIME.verdict(worst_ratio));
    println!("MiB: at most {most_extra:.0}, target {EXTRA_MIB}: {}", EXTRA_MIB.verdict(most_extra));
    Ok(())
}

/// The ratio of the times, and the difference of the peaks in MiB.
fn measure(
    xvm: &Path,
    arguments: &Arguments,
    shape: &Shape,
    size: usize,
    steps: usize,
) -> Result<(f64, f64)> {
    let folder = tempfile::tempdir()?;
    let [source, program, output] =
        ["in.xml", "in.xvb", "out"].map(|name| folder.path().join(name));
    fs::write(&source, shape.document(size, steps))?;
    // Reading XML would add the same time to both sides.
    fs::write(&program, compile(&source)?.to_bytes())?;
    // A child's peak is never reported as less than this process's, so that is forgotten.
    fs::write("/proc/self/clear_refs", "5")?;
    let (mut peaks, mut expected) = ([0; 2], None);
    let seconds = fastest_in_turns(2, arguments.runs, |side| {
        let engine = ["reference", &arguments.engine][side];
        let mut command = Command::new(xvm);
        command.args(["run", "--max-memory", "16M", "--engine", engine]).arg(&program);
        command.stdout(File::create(&output)?);
        let (seconds, usage) = timed(|| Ok(command.spawn()?.wait4()?))?;
        ensure!(usage.status.success(), "{} on {engine} ended with {}", shape.name, usage.status);
        let shown = fs::read(&output)?;
        ensure!(*expected.get_or_insert(shown.clone()) == shown, "{} differs", shape.name);
        peaks[side] = usage.rusage.maxrss.max(peaks[side]);
        let processor = usage.rusage.utime + usage.rusage.stime;
        Ok(if arguments.processor_time { processor.as_secs_f64() } else { seconds })
    })?;
    Ok((seconds[1] / seconds[0], peaks[1].saturating_sub(peaks[0]) as f64 / f64::from(1 << 20)))
}
