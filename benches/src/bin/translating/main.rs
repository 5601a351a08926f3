//! How soon a Python program starts, and how the time to compile one grows with its length.

mod programs;

use anyhow::{Result, ensure};
use clap::Parser;
use programs::{ENDLESS, SHAPES};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use xvm_benches::{Target, build_xvm, fastest_in_turns, in_repository, run, timed};

/// Times whole processes, in turns. Needs a Python with NumPy.
#[derive(Parser)]
struct Arguments {
    /// The lengths of the programs that are compiled
    #[arg(long, value_delimiter = ',', default_values_t = [1_250, 2_500, 5_000, 10_000, 20_000])]
    lines: Vec<usize>,
    /// The fastest of this many runs counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The Python to compare with
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// Measure this xvm, and the xvmc beside it, instead of building them
    #[arg(long)]
    xvm: Option<PathBuf>,
}

const SOONER: Target = Target::AtMost(1.0);
/// The time for a line of the longest program over that of the shortest, with room for caches and noise.
const LINEAR: Target = Target::AtMost(1.5);

fn main() -> Result<()> {
    let Arguments { lines, runs, python, xvm } = Arguments::parse();
    let xvm = xvm.map_or_else(build_xvm, Ok)?;
    let (xvmc, folder) = (xvm.with_file_name("xvmc"), tempfile::tempdir()?);
    starting(&xvm, &python, runs)?;
    compiling(&xvmc, folder.path(), &lines, runs)?;
    refusing(&xvmc, folder.path(), runs)
}

fn starting(xvm: &Path, python: &Path, runs: u32) -> Result<()> {
    let program = in_repository("benches/programs/start.py");
    let mut commands = [xvm, python, python].map(Command::new);
    commands[0].arg("run").arg(&program);
    commands[1].args(["-c", "import numpy"]);
    commands[2].arg(&program);
    ensure!(
        run(&mut commands[0])? == run(&mut commands[2])?,
        "xvm and Python print different text"
    );
    let seconds = fastest_in_turns(3, runs, |it| Ok(timed(|| run(&mut commands[it]))?.0))?;
    println!("| command | ms |\n|---|--:|");
    let names = ["xvm run start.py", "python -c \"import numpy\"", "python start.py"];
    for (name, seconds) in names.iter().zip(&seconds) {
        println!("| `{name}` | {:.0} |", seconds * 1e3);
    }
    let ratio = seconds[0] / seconds[1];
    println!("\nThe first over the second: {ratio:.2}, {SOONER} {}\n", SOONER.verdict(ratio));
    Ok(())
}

fn compiling(xvmc: &Path, folder: &Path, lines: &[usize], runs: u32) -> Result<()> {
    let titles = String::from_iter(lines.iter().map(|lines| format!(" {lines} lines, ms |")));
    println!("| program |{titles} growth for a line, {LINEAR} |");
    println!("|---|{}--:|", "--:|".repeat(lines.len()));
    let file = folder.join("long.py");
    for shape in SHAPES {
        let seconds = fastest_in_turns(lines.len(), runs, |size| {
            fs::write(&file, shape.with_lines(lines[size]))?;
            Ok(timed(|| run(Command::new(xvmc).arg(&file)))?.0)
        })?;
        let for_a_line = |size: usize| seconds[size] / lines[size] as f64;
        let growth = for_a_line(lines.len() - 1) / for_a_line(0);
        let times = String::from_iter(seconds.iter().map(|it| format!(" {:.0} |", it * 1e3)));
        println!("| {} |{times} {growth:.2} {} |", shape.name, LINEAR.verdict(growth));
    }
    Ok(())
}

fn refusing(xvmc: &Path, folder: &Path, runs: u32) -> Result<()> {
    println!("\n| endless specialisation | refused after, ms |\n|---|--:|");
    let file = folder.join("endless.py");
    for (name, program) in ENDLESS {
        fs::write(&file, program)?;
        let seconds = fastest_in_turns(1, runs, |_| {
            let (seconds, output) = timed(|| Ok(Command::new(xvmc).arg(&file).output()?))?;
            ensure!(output.status.code() == Some(2), "{name} ended with {}", output.status);
            Ok(seconds)
        })?;
        println!("| {name} | {:.0} |", seconds[0] * 1e3);
    }
    Ok(())
}
