//! What the benchmarks share: the product's binaries, timing, and programs of any size.
#![forbid(unsafe_code)]

pub mod shapes;
pub mod synthetic;
mod target;

pub use target::Target;

use anyhow::{Context, Result, anyhow, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use xvm_bytecode::Program;

/// A file or folder, given from the top of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// Builds the release `xvm`, so that no stale one is measured, and gives its path.
pub fn build_xvm() -> Result<PathBuf> {
    ensure!(!cfg!(debug_assertions), "run this with --release");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", "xvm"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    ensure!(cargo.status()?.success(), "xvm did not build");
    Ok(std::env::current_exe()?.with_file_name("xvm"))
}

pub fn compile(path: &Path) -> Result<Program> {
    let compiled = xvm_xml::compile_file(path, &Default::default());
    Ok(compiled.map_err(|errors| anyhow!("{errors}"))?.program)
}

/// Runs a command that must succeed, and gives what it printed.
pub fn run(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} ended with {}\n{complaint}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// How many seconds `work` takes, and its result.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    let result = work()?;
    Ok((start.elapsed().as_secs_f64(), result))
}

/// Each contender's least time. They take turns, so that a noisy spell slows them all alike.
pub fn fastest_in_turns(
    contenders: usize,
    runs: u32,
    mut seconds_of: impl FnMut(usize) -> Result<f64>,
) -> Result<Vec<f64>> {
    let mut fastest = vec![f64::INFINITY; contenders];
    for _ in 0..runs {
        for (contender, least) in fastest.iter_mut().enumerate() {
            *least = least.min(seconds_of(contender)?);
        }
    }
    Ok(fastest)
}
