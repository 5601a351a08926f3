//! `xvm resume`.

use crate::execution::{Execution, beside_results, checkpointing, presenter, supervise};
use crate::present::Presentation;
use clap::Args;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use xvm_jobs::Options;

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
        let checkpointing = Some(checkpointing(self.folder, self.checkpoint_every, None));
        // The checkpoint may ask for `--json` or `--output`.
        let options = beside_results(Options { checkpointing, ..self.execution.options() });
        let mut presenter = presenter(&self.presentation, &options);
        presenter.heed_note();
        if let Err(failure) = presenter.check(None) {
            return presenter.finish(Err(failure)).into();
        }
        supervise(&options, presenter, |out| xvm_jobs::resume(&options, out), || Ok(()))
    }
}
