//! What `xvm run` and `xvm resume` share: how a job is executed, and how the process ends.

use crate::engine::EngineOptions;
use crate::status::{self, say};
use crate::stdout::{Impatient, Stdout};
use crate::{allocator, watchdog};
use clap::Args;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use xvm_runtime::{Checkpointing, Options, RunError};

/// The options that change no result.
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

pub fn checkpointing(folder: PathBuf, every: Option<Duration>) -> Checkpointing {
    Checkpointing { folder, every, warn: |warning| say(warning) }
}

/// Has `job` write to standard output, lets signals stop it, and reports how it ended.
pub fn supervise(
    options: &Options,
    job: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), RunError>,
) -> ExitCode {
    allocator::fit_address_space();
    let Some(Checkpointing { folder, .. }) = &options.checkpointing else {
        let _watchdog = watchdog::watch(options);
        return job(&mut Stdout::default()).err().map_or(0, status::of).into();
    };
    // No watchdog: a last checkpoint takes as long as it takes.
    let is_terminated = watchdog::catch_signals(options);
    let Err(error) = job(&mut Impatient::new(options)) else { return ExitCode::SUCCESS };
    let can_go_on = match &error {
        RunError::Failed(report) => report.is_from_outside(),
        error => matches!(error, RunError::Interrupted),
    };
    let status = match status::of(error) {
        status::INTERRUPTED if is_terminated.load(Relaxed) => status::TERMINATED,
        status => status,
    };
    if can_go_on {
        say(format_args!("The job has stopped. To go on:\n    xvm resume {}", as_argument(folder)));
    }
    status.into()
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
