//! `xvm attach`, `xvm cancel` and `xvm remove`, and showing a job as it runs.

use super::{ClusterOption, Failure};
use crate::observe::StatsOption;
use crate::present::{Presentation, Presenter};
use crate::status::{self, JobFailure, say};
use crate::stdout::InterruptibleStdout;
use crate::{Attachment, Ended, JobId, Stats, signals};
use clap::Args;
use signal_hook::consts::SIGINT;
use std::process::ExitCode;

#[derive(Args)]
pub struct AttachCommand {
    #[command(flatten)]
    cluster: ClusterOption,
    /// As `xvm submit` or `xvm jobs` printed it
    job: JobId,
    #[command(flatten)]
    presentation: Presentation,
    #[command(flatten)]
    stats: StatsOption,
}

#[derive(Args)]
pub struct CancelCommand {
    #[command(flatten)]
    cluster: ClusterOption,
    /// As `xvm submit` or `xvm jobs` printed it
    job: JobId,
    /// Print as a JSON object whether the job was still going
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct RemoveCommand {
    #[command(flatten)]
    cluster: ClusterOption,
    /// As `xvm submit` or `xvm jobs` printed it
    job: JobId,
    /// Print the job's id as a JSON object
    #[arg(long)]
    json: bool,
}

impl AttachCommand {
    pub fn execute(self) -> Result<ExitCode, Failure> {
        let mut presenter =
            Presenter::new(&self.presentation, InterruptibleStdout::new(None), None);
        let checked = presenter.check(None).and_then(|()| self.stats.check());
        Ok(match checked.and_then(|()| Ok(self.cluster.open("attach")?)) {
            Ok(cluster) => {
                let attachment =
                    cluster.attach(self.job).cancel_with(&signals::cancel_on(&[SIGINT]));
                show(attachment, presenter, |stats| self.stats.write(stats))
            }
            Err(failure) => presenter.finish(Err(failure)).into(),
        })
    }
}

impl CancelCommand {
    pub fn execute(self) -> Result<ExitCode, Failure> {
        let job = self.job;
        let cancelled = self.cluster.open("cancel")?.cancel(job)?;
        if self.json {
            return Ok(status::print(|out| {
                writeln!(out, r#"{{"id": "{job}", "cancelled": {cancelled}}}"#)
            }));
        }
        if !cancelled {
            say(format_args!("job {job} had ended already"));
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl RemoveCommand {
    pub fn execute(self) -> Result<ExitCode, Failure> {
        let job = self.job;
        self.cluster.open("remove")?.remove(job)?;
        Ok(match self.json {
            true => status::print(|out| writeln!(out, r#"{{"id": "{job}"}}"#)),
            false => ExitCode::SUCCESS,
        })
    }
}

/// Shows a job's output, its progress and its end. If it gets there, `record` writes how it ran.
pub fn show(
    attachment: Attachment,
    mut presenter: Presenter,
    record: impl FnOnce(&Stats) -> Result<(), JobFailure>,
) -> ExitCode {
    let line = presenter.line.clone();
    let attachment = attachment.on_progress(line.updater());
    let attachment = attachment.on_notice(move |notice| line.suspend(|| say(notice)));
    let Ended { result, stats } = match attachment.wait_into(&mut presenter) {
        Ok(ended) => ended,
        Err(error) => return presenter.finish(Err(error.into())).into(),
    };
    let status = presenter
        .finish(result.map_err(|error| JobFailure { status: status::RUN_TIME_ERROR, error }));
    let unrecorded = record(&stats).err().map(JobFailure::report);
    unrecorded.filter(|_| status == 0).unwrap_or(status).into()
}
