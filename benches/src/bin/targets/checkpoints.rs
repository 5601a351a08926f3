//! What checkpoints cost. Their folders are made where `TMPDIR` says, which should be a real disk.

use crate::measures::{Bench, Measurement, compare};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::fs;
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use wait4::Wait4;
use xvm_benches::{fastest_in_turns, in_repository, run, timed};

pub const CELLS_IN_100_MB: usize = 12_500_000;

const DEFAULT_INTERVAL_SECONDS: f64 = 30.0;

const REWRITE: &str = "benches/programs/rewrite.xml";

#[derive(Clone, Copy)]
pub enum Clock {
    Wall,
    /// Of all threads, which is what a job pays if it has no core to spare.
    Processor,
}

impl Bench {
    /// One part in a hundred is below a machine's noise. So checkpoints are taken often, and the time
    /// that each adds is set against the default interval.
    pub fn overhead(&self, clock: Clock) -> Result<Measurement> {
        let (cells, mut counts) = (CELLS_IN_100_MB / self.shrink, Vec::new());
        let seconds = fastest_in_turns(2, self.runs, |side| {
            let folder = tempfile::tempdir()?;
            let mut job = self.rewrite(cells, 400);
            if side == 0 {
                job.args(["--checkpoint-every", "200ms", "--checkpoint"]).arg(folder.path());
            }
            let (wall, usage) = timed(|| Ok(job.stdout(Stdio::null()).spawn()?.wait4()?))?;
            ensure!(usage.status.success(), "{job:?} failed");
            if side == 0 {
                // Neither the first nor the last holds the state.
                counts.push(self.inspect(folder.path(), "checkpoint")? - 1.0);
            }
            Ok(match clock {
                Clock::Wall => wall,
                Clock::Processor => (usage.rusage.utime + usage.rusage.stime).as_secs_f64(),
            })
        })?;
        let count = counts.into_iter().fold(f64::INFINITY, f64::min);
        ensure!(count > 0.0, "the job ended before its first checkpoint");
        let each = (seconds[0] - seconds[1]) / count;
        let from = format!("{:.0} ms for each of {count}", each * 1e3);
        Ok(Measurement { figure: 100.0 * each / DEFAULT_INTERVAL_SECONDS, from })
    }

    /// The longest of several, each of a job in the middle of its hot loop.
    pub fn pause(&self, cells: usize) -> Result<Measurement> {
        let mut pauses = Vec::new();
        for _ in 0..self.runs {
            let folder = tempfile::tempdir()?;
            self.stopped_job(cells, folder.path())?;
            pauses.push(self.inspect(folder.path(), "pause_seconds")? * 1e3);
        }
        let figure = pauses.iter().copied().fold(0.0, f64::max);
        Ok(Measurement { figure, from: format!("the longest of {pauses:.2?}") })
    }

    /// From starting `xvm resume` to its first line, which comes once all is loaded and checked, less
    /// the same for a state of one cell. Against it stands reading 8 bytes a cell from a file into
    /// memory. Both come from the system's cache.
    pub fn resume(&self, cells: usize) -> Result<Measurement> {
        let folder = tempfile::tempdir()?;
        let [full, bare, plain] = ["full", "bare", "plain"].map(|name| folder.path().join(name));
        self.stopped_job(cells, &full)?;
        self.stopped_job(1, &bare)?;
        fs::write(&plain, vec![1; cells * 8])?;
        let seconds = fastest_in_turns(3, self.runs, |side| match [&full, &bare].get(side) {
            Some(job) => {
                let (seconds, mut job) =
                    timed(|| first_line(Command::new(&self.xvm).arg("resume").arg(job)))?;
                job.kill()?;
                job.wait()?;
                Ok(seconds)
            }
            None => Ok(timed(|| Ok(fs::read(&plain)?))?.0),
        })?;
        Ok(Measurement::ratio(seconds[0] - seconds[1], seconds[2]))
    }

    /// With no `--checkpoint`: a `CHECKPOINT` in the innermost loop, against none.
    pub fn switched_off(&self) -> Result<Measurement> {
        let folder = tempfile::tempdir()?;
        let (plain, asking) = (in_repository(REWRITE), folder.path().join("asking.xml"));
        fs::write(&asking, fs::read_to_string(&plain)?.replace("<LOAD", "<CHECKPOINT/><LOAD"))?;
        let jobs = [asking, plain].map(|program| self.rounds_of(&program, 10_000, 10_000));
        compare(self.runs * 10, jobs)
    }

    /// Leaves in `folder` a job that has filled its cells, and would rewrite them for ever.
    fn stopped_job(&self, cells: usize, folder: &Path) -> Result<()> {
        let mut job = self.rewrite(cells, usize::MAX / 2);
        let mut job = first_line(job.arg("--checkpoint").arg(folder).stderr(Stdio::null()))?;
        std::thread::sleep(Duration::from_millis(500));
        run(Command::new("sh").args(["-c", &format!("kill {}", job.id())]))?;
        ensure!(job.wait()?.signal() == Some(15), "the job did not stop for SIGTERM");
        Ok(())
    }

    fn rewrite(&self, cells: usize, rounds: usize) -> Command {
        self.rounds_of(&in_repository(REWRITE), cells, rounds)
    }

    fn rounds_of(&self, program: &Path, cells: usize, rounds: usize) -> Command {
        let mut command = Command::new(&self.xvm);
        command.arg("run").arg(program).args([format!("n={cells}"), format!("rounds={rounds}")]);
        command
    }

    fn inspect(&self, folder: &Path, field: &str) -> Result<f64> {
        let json = run(Command::new(&self.xvm).args(["inspect", "--json"]).arg(folder))?;
        serde_json::from_str::<Value>(&json)?[field].as_f64().context("not a number")
    }
}

/// Starts a job, and returns when it has begun its output.
fn first_line(command: &mut Command) -> Result<Child> {
    let mut job = command.stdout(Stdio::piped()).spawn()?;
    job.stdout.as_mut().context("no output")?.read_exact(&mut [0])?;
    Ok(job)
}
