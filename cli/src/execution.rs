//! What `xvm run` and `xvm resume` share: how a job is executed, and how the process ends.

use crate::engine::EngineOptions;
use crate::present::Presenter;
use crate::status::{JobFailure, say};
use crate::{Engine, Job, RunError, allocator, watchdog};
use clap::Args;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use xvm_jobs::Checkpoint;

// The options that change no result.
#[derive(Args)]
pub struct Execution {
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    pub limits: Limits,
}

// What one job may use.
#[derive(Args, Clone, Copy, Default)]
pub struct Limits {
    /// How many threads run tasks [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// Stop with a `limit` error after this long, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub timeout: Option<Duration>,
    /// Stop with a `limit` error above this much, such as 500M or 2G [default: half of what the
    /// process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_memory: Option<u64>,
}

/// A job that this process runs, with the settings that the watchdog needs too.
pub struct LocalRun {
    pub job: Job,
    pub timeout: Option<Duration>,
    pub checkpoint_folder: Option<PathBuf>,
}

impl Execution {
    pub fn engine(&self) -> Engine {
        self.engine.engine()
    }
}

impl Limits {
    pub fn apply(&self, job: Job) -> Job {
        let job = job.threads(self.threads.map_or(0, usize::from));
        let job = self.timeout.into_iter().fold(job, Job::timeout);
        self.max_memory.into_iter().fold(job, Job::max_memory)
    }
}

/// Runs a job so that signals stop it, shows its progress, and reports its end. `explain` comes
/// before that report, and `record` writes how the job ran after it.
pub fn supervise(
    LocalRun { job, timeout, checkpoint_folder: folder }: LocalRun,
    mut presenter: Presenter,
    explain: impl FnOnce(),
    record: impl FnOnce() -> Result<(), JobFailure>,
) -> ExitCode {
    allocator::fit_address_space();
    let (cancel, watchdog) = watchdog::watch(timeout, folder.clone());
    // The process ends with the job, and freeing a large program would only delay that.
    let job = ManuallyDrop::new(job.cancel_with(&cancel).on_progress(presenter.line.updater()));
    let ended = job.run_into(&mut presenter);
    drop(watchdog);
    presenter.line.clear();
    explain();

    let (has_run, can_go_on) = match &ended {
        Err(RunError::Input(_) | RunError::Checkpoint(_)) => (false, false),
        Err(RunError::Failed(report)) => (true, report.is_from_outside()),
        ended => (true, matches!(ended, Err(RunError::Interrupted))),
    };
    let status = presenter.finish(ended.map_err(JobFailure::from));
    let unrecorded = has_run.then(record).and_then(Result::err).map(JobFailure::report);
    if let Some(folder) = folder.filter(|_| can_go_on) {
        say(how_to_go_on(&folder));
    }
    unrecorded.filter(|_| status == 0).unwrap_or(status).into()
}

/// What the user can do about a job that has stopped before its end.
fn how_to_go_on(folder: &Path) -> String {
    let name = as_argument(folder);
    match Checkpoint::exists(folder) {
        Ok(true) => format!("The job has stopped. To go on:\n    xvm resume {name}"),
        Ok(false) => format!(
            "The job has stopped, and there is no checkpoint in {name}. Run it again from its start."
        ),
        Err(error) => format!("The job has stopped, and {name} cannot be read: {error}"),
    }
}

/// The path as it must be typed in a shell.
fn as_argument(path: &Path) -> String {
    let path = path.to_string_lossy();
    let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
    shlex::try_quote(&path).expect("a path holds no NUL").into()
}

pub fn parse_size(text: &str) -> Result<u64, String> {
    let size = parse_size::Config::new().with_binary().parse_size(text);
    size.map_err(|_| "expected a size such as 500M or 2G".into())
}
