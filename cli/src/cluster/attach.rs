//! `xvm attach` and `xvm cancel`, and showing a job as it runs.

use super::progress::ProgressLine;
use super::submit::CANCEL_PATIENCE;
use super::{ClusterOption, Failure, interrupt_signal};
use crate::status::{self, say};
use crate::stdout::Stdout;
use atomic_write_file::AtomicWriteFile;
use clap::Args;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use xvm_cluster::client::{Client, End, Ending, JobId, Progress, Stats, Unplaced, Update};
use xvm_runtime::RunError;

#[derive(Args)]
pub struct AttachCommand {
    #[command(flatten)]
    cluster: ClusterOption,
    /// As `xvm submit` or `xvm jobs` printed it
    job: JobId,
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
pub struct StatsOption {
    /// Write to this file, as JSON, how many tasks ran where, the retries and the bytes moved
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
}

/// What Ctrl-C, or a reader that has gone, does to the job.
#[derive(Clone, Copy, PartialEq)]
pub enum Interruption {
    Cancels,
    Detaches,
}

impl AttachCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        let (stats, client) = (self.stats.open()?, self.cluster.client("attach").await?);
        follow(&client, self.job, stats, Interruption::Detaches, interrupt_signal()?).await
    }
}

impl CancelCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        let job = self.job;
        let cancelled = self.cluster.client("cancel").await?.cancel(job).await?;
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

impl StatsOption {
    pub fn is_given(&self) -> bool {
        self.stats.is_some()
    }

    /// Before the job starts, so that a wrong path costs no run.
    pub fn open(&self) -> Result<Option<AtomicWriteFile>, Failure> {
        let open = |path: &PathBuf| {
            let file = if path.is_dir() {
                Err(io::ErrorKind::IsADirectory.into())
            } else {
                AtomicWriteFile::open(path)
            };
            file.map_err(|error| Failure(format!("{}: {error}", path.display())))
        };
        self.stats.as_ref().map(open).transpose()
    }
}

/// Shows the job's output from its first line, and gives its status.
pub async fn follow(
    client: &Client,
    job: JobId,
    stats_file: Option<AtomicWriteFile>,
    interruption: Interruption,
    interrupt: impl Future<Output = ()>,
) -> Result<ExitCode, Failure> {
    let shown = tokio::select! {
        shown = show(client, job) => shown?,
        () = interrupt => Err(RunError::Interrupted),
    };
    let End { ending, stats } = match shown {
        Ok(end) => end,
        Err(error) => {
            let cancel = tokio::time::timeout(CANCEL_PATIENCE, client.cancel(job));
            if interruption == Interruption::Cancels && cancel.await.is_err() {
                say(format_args!(
                    "the hub does not answer; stop the job later with `xvm cancel {job}`"
                ));
            }
            return Ok(status::of(error).into());
        }
    };
    let status = match ending {
        Ending::Succeeded => 0,
        Ending::Failed(report) => {
            say(report);
            status::RUN_TIME_ERROR
        }
        Ending::Cancelled => {
            say(format_args!("error: job {job} was cancelled"));
            status::RUN_TIME_ERROR
        }
    };
    let written = stats_file.map_or(Ok(()), |file| write_stats(file, &stats));
    written.map_err(|error| Failure(format!("cannot write the --stats file: {error}")))?;
    Ok(status.into())
}

async fn show(client: &Client, job: JobId) -> Result<Result<End, RunError>, Failure> {
    let mut follower = client.follow(job).await?;
    let (mut out, mut waits_told) = (Stdout::default(), HashSet::new());
    let line = Arc::new(ProgressLine::new());
    loop {
        let output = match follower.next().await? {
            Update::End(end) => return Ok(Ok(end)),
            Update::Output(bytes) => bytes,
            Update::Unattended => {
                let advice = "`xvm worker` starts one";
                line.suspend(|| {
                    say(format_args!("waiting for a worker to take job {job}; {advice}"))
                });
                continue;
            }
            Update::Progress(Progress { done, running, waiting, nodes, unplaced }) => {
                line.show(done, running, waiting, nodes);
                for Unplaced { placement, .. } in unplaced {
                    if waits_told.insert(placement.clone()) {
                        line.suspend(|| say(format_args!("waiting for a node {placement}")));
                    }
                }
                // Flushing notices a reader that has gone.
                Default::default()
            }
        };
        // A reader that does not read must not keep Ctrl-C or the hub's pings from being heard.
        let line = line.clone();
        let write = move || {
            line.suspend(|| out.write_all(&output).and_then(|()| out.flush())).map(|()| out)
        };
        match tokio::task::spawn_blocking(write).await? {
            Ok(same) => out = same,
            Err(error) => return Ok(Err(RunError::Output(error))),
        }
    }
}

fn write_stats(mut file: AtomicWriteFile, stats: &Stats) -> io::Result<()> {
    file.write_all((serde_json::to_string_pretty(stats)? + "\n").as_bytes())?;
    file.commit()
}
