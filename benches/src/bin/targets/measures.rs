//! How each kind of figure is taken.

use crate::baselines::{self, Baseline};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use wait4::Wait4;
use xvm_benches::synthetic::{self, Shape};
use xvm_benches::{compile, fastest_in_turns, in_repository, run, timed};

pub struct Bench {
    pub xvm: PathBuf,
    pub runs: u32,
    pub shrink: usize,
}

pub struct Measurement {
    pub figure: f64,
    /// The readings behind the figure.
    pub from: String,
}

impl Measurement {
    pub fn ratio(seconds: f64, other_seconds: f64) -> Measurement {
        let from = format!("{:.2} ms / {:.2} ms", seconds * 1e3, other_seconds * 1e3);
        Measurement { figure: seconds / other_seconds, from }
    }
}

impl Bench {
    /// How much the process's peak memory grows for each of `n` things.
    pub fn bytes_each(&self, program: &str, n: usize) -> Result<Measurement> {
        let peak = |n| -> Result<f64> {
            let usage = self.program(program, n, 1).spawn()?.wait4()?;
            ensure!(usage.status.success(), "{program} failed with n={n}");
            Ok(usage.rusage.maxrss as f64)
        };
        let (full, bare) = (peak(n)?, peak(1)?);
        let from = format!("{:.1} MB less {:.1} MB", full / 1e6, bare / 1e6);
        Ok(Measurement { figure: (full - bare) / n as f64, from })
    }

    /// From files to the bytes of a `.xvb`, against only reading the files' events.
    pub fn compile(&self, shape: Shape, instructions: usize) -> Result<Measurement> {
        let folder = tempfile::tempdir()?;
        let documents = synthetic::write(folder.path(), shape, instructions)?;
        let seconds = fastest_in_turns(2, self.runs, |side| match side {
            0 => Ok(timed(|| Ok(compile(&documents[0])?.to_bytes()))?.0),
            _ => Ok(timed(|| documents.iter().try_for_each(|path| baselines::read_xml(path)))?.0),
        })?;
        Ok(Measurement::ratio(seconds[0], seconds[1]))
    }

    pub fn start_small(&self) -> Result<Measurement> {
        let folder = tempfile::tempdir()?;
        let (_, compiled) = write_both_forms(folder.path(), 100)?;
        let mut luajit = Command::new("luajit");
        luajit.args(["-e", ""]);
        compare(self.runs * 30, [self.xvm_run(&compiled), luajit])
    }

    pub fn start_large(&self, instructions: usize) -> Result<Measurement> {
        let folder = tempfile::tempdir()?;
        let (source, compiled) = write_both_forms(folder.path(), instructions)?;
        compare(self.runs, [self.xvm_run(&source), self.xvm_run(&compiled)])
    }

    /// A program that does `n` small things a round.
    pub fn events(&self, program: &str, n: usize, baseline: Baseline) -> Result<Measurement> {
        self.against_rust(program, n, 1_000_000 / self.shrink / n, baseline)
    }

    /// A program that works on a range of `n` cells a round.
    pub fn ranges(&self, program: &str, n: usize, baseline: Baseline) -> Result<Measurement> {
        self.against_rust(program, n, 200_000_000 / self.shrink / n, baseline)
    }

    /// Small sizes get more rounds, so that all take long enough to time. Each side's time for no
    /// rounds is taken off, which leaves out starting and setting up.
    fn against_rust(
        &self,
        program: &str,
        n: usize,
        rounds: usize,
        baseline: Baseline,
    ) -> Result<Measurement> {
        let seconds = fastest_in_turns(4, self.runs, |side| {
            let rounds = if side % 2 == 0 { rounds.max(1) } else { 0 };
            match side / 2 {
                0 => Ok(timed(|| run(&mut self.program(program, n, rounds)))?.0),
                _ => Ok(timed(|| baseline(n, rounds))?.0),
            }
        })?;
        Ok(Measurement::ratio(seconds[0] - seconds[1], seconds[2] - seconds[3]))
    }

    /// Beside it stands what the machine gives two processes that share nothing.
    pub fn speed_up(&self, program: &str, n: usize) -> Result<Measurement> {
        let on = |threads| {
            let mut command = self.xvm_run(&in_repository(program));
            run(command.arg(format!("n={n}")).args(["--threads", threads]))
        };
        let two_processes = || {
            std::thread::scope(|scope| {
                let other = scope.spawn(|| on("1"));
                on("1").and(other.join().expect("running a command does not panic"))
            })
        };
        let seconds = fastest_in_turns(3, self.runs, |side| match side {
            0 => Ok(timed(|| on("1"))?.0),
            1 => Ok(timed(|| on("2"))?.0),
            _ => Ok(timed(two_processes)?.0),
        })?;
        let Measurement { figure, from } = Measurement::ratio(seconds[0], seconds[1]);
        let ceiling = 2.0 * seconds[0] / seconds[2];
        Ok(Measurement { figure, from: format!("{from}; two processes reach {ceiling:.2}") })
    }

    fn program(&self, name: &str, n: usize, rounds: usize) -> Command {
        let mut command = self.xvm_run(&in_repository(&format!("benches/programs/{name}.xml")));
        command.args([format!("n={n}"), format!("rounds={rounds}")]);
        command
    }

    fn xvm_run(&self, program: &Path) -> Command {
        let mut command = Command::new(&self.xvm);
        command.args(["run", "--engine", "interp"]).arg(program).stdout(Stdio::null());
        command
    }
}

pub fn compare(runs: u32, mut commands: [Command; 2]) -> Result<Measurement> {
    let seconds = fastest_in_turns(2, runs, |side| Ok(timed(|| run(&mut commands[side]))?.0))?;
    Ok(Measurement::ratio(seconds[0], seconds[1]))
}

/// Gives the paths of one program's XML and of its `.xvb`.
fn write_both_forms(folder: &Path, instructions: usize) -> Result<(PathBuf, PathBuf)> {
    let source = synthetic::write(folder, Shape::ManyRoutines, instructions)?.swap_remove(0);
    let compiled = source.with_extension("xvb");
    std::fs::write(&compiled, compile(&source)?.to_bytes())?;
    Ok((source, compiled))
}
