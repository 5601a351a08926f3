//! `xvm attach` and `xvm cancel`, and showing a job as it runs.

use super::submit::CANCEL_PATIENCE;
use super::{ClusterOption, Failure, interrupt_signal};
use crate::Error;
use crate::observe::StatsOption;
use crate::present::{Presentation, Presenter};
use crate::progress::ProgressLine;
use crate::status::{self, JobFailure, say};
use crate::stdout::Stdout;
use clap::Args;
use std::collections::HashSet;
use std::io::Write;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use xvm_cluster::client::{Client, End, Ending, JobId, Progress, Stats, Unplaced, Update};
use xvm_runtime::scheduling::lock;
use xvm_runtime::watch::Lane;
use xvm_runtime::{Audience, RunError, Splitter};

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

/// Takes in what the hub has of a job, from its first line.
pub struct Viewer<A> {
    /// Shared with the thread that writes.
    pub stream: Arc<Mutex<Splitter<A>>>,
    line: Arc<ProgressLine>,
    pub lanes: Vec<Lane>,
    /// Once the job has ended.
    pub stats: Option<Stats>,
}

/// What Ctrl-C, or a reader that has gone, does to the job.
#[derive(Clone, Copy, PartialEq)]
pub enum Interruption {
    Cancels,
    Detaches,
}

impl AttachCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        let mut presenter = Presenter::new(&self.presentation, Stdout::default(), None);
        let checked = presenter.check(None).and_then(|()| self.stats.check());
        let mut viewer = Viewer::of(presenter);
        let ended = async {
            checked?;
            let (client, interrupt) =
                (self.cluster.client("attach").await?, interrupt_signal().map_err(Failure::from)?);
            viewer.follow(&client, self.job, Interruption::Detaches, interrupt).await
        };
        let ended = ended.await;
        Ok(viewer.finish(ended, |stats| self.stats.write(stats)))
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

impl Viewer<Presenter> {
    pub fn of(presenter: Presenter) -> Viewer<Presenter> {
        Viewer { line: presenter.line.clone(), ..Viewer::new(presenter) }
    }

    /// Reports how the job has ended, and has `record` write how it ran if it got to its end.
    pub fn finish(
        &self,
        ended: Result<(), JobFailure>,
        record: impl FnOnce(&Stats) -> Result<(), JobFailure>,
    ) -> ExitCode {
        // After Ctrl-C, a write to a reader that has stalled may still hold the stream.
        let status = match self.stream.try_lock() {
            Ok(mut stream) => stream.audience.finish(ended),
            Err(_) => ended.err().map_or(0, JobFailure::report),
        };
        let unrecorded =
            self.stats.as_ref().map(record).and_then(Result::err).map(JobFailure::report);
        unrecorded.filter(|_| status == 0).unwrap_or(status).into()
    }
}

impl<A: Audience + Send + 'static> Viewer<A> {
    pub fn new(audience: A) -> Viewer<A> {
        let stream = Arc::new(Mutex::new(Splitter::new(audience)));
        Viewer { stream, line: ProgressLine::start().into(), lanes: Vec::new(), stats: None }
    }

    pub async fn follow(
        &mut self,
        client: &Client,
        job: JobId,
        interruption: Interruption,
        interrupt: impl Future<Output = ()>,
    ) -> Result<(), JobFailure> {
        let shown = tokio::select! {
            shown = self.show(client, job) => shown?,
            () = interrupt => Err(RunError::Interrupted),
        };
        if shown.is_err()
            && interruption == Interruption::Cancels
            && tokio::time::timeout(CANCEL_PATIENCE, client.cancel(job)).await.is_err()
        {
            say(format_args!(
                "the hub does not answer; stop the job later with `xvm cancel {job}`"
            ));
        }
        let End { ending, stats } = shown?;
        self.stats = Some(stats);
        let error = match ending {
            Ending::Succeeded => return Ok(()),
            Ending::Failed(report) => Error::from_report(report),
            Ending::Cancelled => Error::new("interrupted", format!("job {job} was cancelled")),
        };
        Err(JobFailure { status: status::RUN_TIME_ERROR, error })
    }

    async fn show(
        &mut self,
        client: &Client,
        job: JobId,
    ) -> Result<Result<End, RunError>, Failure> {
        let (mut follower, mut waits_told) = (client.follow(job).await?, HashSet::new());
        loop {
            let output = match follower.next().await? {
                Update::End(end) => return Ok(Ok(end)),
                Update::Output(bytes) => bytes,
                Update::Trace(lane) => {
                    self.lanes.push(lane);
                    continue;
                }
                Update::Unattended => {
                    let advice = "`xvm worker` starts one";
                    self.line.suspend(|| {
                        say(format_args!("waiting for a worker to take job {job}; {advice}"))
                    });
                    continue;
                }
                Update::Progress(Progress { done, running, waiting, nodes, unplaced }) => {
                    self.line.show(done, running, waiting, format_args!("; nodes: {nodes}"));
                    for Unplaced { placement, .. } in unplaced {
                        if waits_told.insert(placement.clone()) {
                            self.line
                                .suspend(|| say(format_args!("waiting for a node {placement}")));
                        }
                    }
                    // Flushing notices a reader that has gone.
                    Default::default()
                }
            };
            // A reader that does not read must not keep Ctrl-C or the hub's pings from being heard.
            let stream = self.stream.clone();
            let write = move || {
                let mut stream = lock(&stream);
                stream.write_all(&output).and_then(|()| stream.flush())
            };
            if let Err(error) = tokio::task::spawn_blocking(write).await? {
                return Ok(Err(RunError::Output(error)));
            }
        }
    }
}
