//! `xvm resume`.

use crate::Job;
use crate::execution::{Execution, LocalRun, supervise};
use crate::present::{Presentation, Presenter};
use crate::stdout::InterruptibleStdout;
use clap::Args;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

#[derive(Args)]
pub struct ResumeCommand {
    /// The folder that `xvm run --checkpoint` was given, or a copy of it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    execution: Execution,
    /// The time between checkpoints [default: as before]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    checkpoint_every: Option<Duration>,
    #[command(flatten)]
    presentation: Presentation,
}

impl ResumeCommand {
    pub fn execute(self) -> ExitCode {
        let limits = self.execution.limits;
        let stdout = InterruptibleStdout::new(limits.timeout);
        let mut presenter = Presenter::new(&self.presentation, stdout, limits.max_memory);
        presenter.apply_note();
        if let Err(failure) = presenter.check(None) {
            return presenter.finish(Err(failure)).into();
        }
        let job = limits.apply(Job::resume(&self.execution.engine(), &self.folder));
        let job = self.checkpoint_every.into_iter().fold(job, Job::checkpoint_every);
        let run = LocalRun { job, timeout: limits.timeout, checkpoint_folder: Some(self.folder) };
        supervise(run, presenter, || (), || Ok(()))
    }
}
