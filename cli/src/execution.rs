//! What `xvm run` and `xvm resume` share: how a job is executed, and how the process ends.

use crate::engine::EngineOptions;
use crate::observe::show_progress;
use crate::present::{Presentation, Presenter};
use crate::status::{JobFailure, say};
use crate::stdout::{Impatient, Stdout};
use crate::{allocator, watchdog};
use clap::Args;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use xvm_jobs::{Checkpoint, Checkpointing, Options, RunError, memory};

// The options that change no result.
#[derive(Args)]
pub struct Execution {
    #[command(flatten)]
    engine: EngineOptions,
    /// How many threads run tasks [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Stop with a `limit` error after this long, such as 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    timeout: Option<Duration>,
    /// Stop with a `limit` error above this much, such as 500M or 2G [default: half of what the
    /// process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
}

impl Execution {
    pub fn options(&self) -> Options {
        Options {
            engine: self.engine.kind(),
            tuning: self.engine.tuning(),
            threads: self.threads.map_or(0, usize::from),
            timeout: self.timeout,
            max_memory: self.max_memory,
            ..Options::default()
        }
    }
}

pub fn checkpointing(
    folder: PathBuf,
    every: Option<Duration>,
    note: Option<String>,
) -> Checkpointing {
    Checkpointing { folder, every, note, warn: |warning| say(warning) }
}

/// For a job whose results are held in memory until its end.
pub fn beside_results(options: Options) -> Options {
    Options { engine_space: memory::engine_space_beside_results(options.max_memory), ..options }
}

/// One that writes to standard output.
pub fn presenter(wishes: &Presentation, options: &Options) -> Presenter {
    match options.checkpointing {
        Some(_) => Presenter::new(wishes, Impatient::new(options.timeout), options.max_memory),
        None => Presenter::new(wishes, Stdout::default(), options.max_memory),
    }
}

/// Lets signals stop `job`, shows its progress, has `record` write how it ran, and reports its end.
pub fn supervise(
    options: &Options,
    mut presenter: Presenter,
    job: impl FnOnce(&mut Presenter) -> Result<(), RunError>,
    record: impl FnOnce() -> Result<(), JobFailure>,
) -> ExitCode {
    allocator::fit_address_space();
    let folder = options.checkpointing.as_ref().map(|how| &how.folder);
    let watchers = (watchdog::watch(options), show_progress(&presenter.line, &options.watch));
    let ended = job(&mut presenter);
    drop(watchers);
    presenter.line.clear();

    let (has_run, can_go_on) = match &ended {
        Err(RunError::Input(_) | RunError::Checkpoint(_)) => (false, false),
        Err(RunError::Failed(report)) => (true, report.is_from_outside()),
        ended => (true, matches!(ended, Err(RunError::Interrupted))),
    };
    let status = presenter.finish(ended.map_err(JobFailure::from));
    let unrecorded = has_run.then(record).and_then(Result::err).map(JobFailure::report);
    if let Some(folder) = folder.filter(|_| can_go_on) {
        say(way_on(folder));
    }
    unrecorded.filter(|_| status == 0).unwrap_or(status).into()
}

/// What the user can do about a job that has stopped before its end.
fn way_on(folder: &Path) -> String {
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
