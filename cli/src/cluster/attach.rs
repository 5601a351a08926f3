//! `xvm attach`, `xvm cancel` and `xvm remove`, and showing a job as it runs.

use super::submit::CANCEL_TIMEOUT;
use super::table::printable;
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
use xvm_cluster::client::{Client, End, Ending, JobId, Overdue, Progress, Stats, Unplaced, Update};
use xvm_jobs::watch::Lane;
use xvm_jobs::{Audience, RunError, Splitter};
use xvm_scheduler::lock;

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

/// Takes in what the hub has of a job, from its first line.
pub struct Viewer<A> {
    /// Shared with the thread that writes.
    pub stream: Arc<Mutex<Splitter<A>>>,
    line: Arc<ProgressLine>,
    /// `None` unless a timeline is wanted.
    pub lanes: Option<Vec<Lane>>,
    /// Once the job has ended.
    pub stats: Option<Stats>,
}

/// Who is viewing a job, which says what becomes of it when they stop.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// `xvm attach` never changes the job.
    Watcher,
    /// `xvm run` cancels it at Ctrl-C or a closed pipe, and gives it up if it cannot start.
    Submitter,
    /// `xvm serve` leaves no job behind, since its callers could not find it again.
    Server,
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
            viewer.follow(&client, self.job, Role::Watcher, interrupt).await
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

impl RemoveCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        let job = self.job;
        self.cluster.client("remove").await?.remove(job).await?;
        Ok(match self.json {
            true => status::print(|out| writeln!(out, r#"{{"id": "{job}"}}"#)),
            false => ExitCode::SUCCESS,
        })
    }
}

/// How the viewing of a job ends that waits for a node which has never been there.
async fn stop_waiting(client: &Client, job: JobId, role: Role, overdue: Overdue) -> End {
    let mut ending = overdue.ending();
    if role == Role::Server || role == Role::Submitter && !overdue.has_started {
        client.give_up(job, &overdue).await;
    } else if let Ending::Failed(report) = &mut ending {
        *report += &format!(
            "\nThe job is kept, and goes on when such a node joins: `xvm attach {job}` shows it, \
             and `xvm cancel {job}` ends it."
        );
    }
    End { ending, stats: Stats::default() }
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
        Viewer { stream, line: ProgressLine::start().into(), lanes: None, stats: None }
    }

    pub async fn follow(
        &mut self,
        client: &Client,
        job: JobId,
        role: Role,
        interrupt: impl Future<Output = ()>,
    ) -> Result<(), JobFailure> {
        let shown = tokio::select! {
            shown = self.show(client, job, role) => shown?,
            () = interrupt => Err(RunError::Interrupted),
        };
        if shown.is_err()
            && role != Role::Watcher
            && tokio::time::timeout(CANCEL_TIMEOUT, client.cancel(job)).await.is_err()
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
        role: Role,
    ) -> Result<Result<End, RunError>, Failure> {
        let (mut follower, mut told) = (client.follow(job).await?, HashSet::new());
        let line = self.line.clone();
        let mut tell_once = |news: String| {
            if told.insert(news.clone()) {
                line.suspend(|| say(printable(&news)));
            }
        };
        loop {
            let output = match follower.next().await? {
                Update::End(end) => return Ok(Ok(end)),
                Update::Output(bytes) => bytes,
                Update::Trace(lane) => {
                    if let Some(lanes) = &mut self.lanes {
                        lanes.push(lane);
                    }
                    continue;
                }
                Update::Unattended => {
                    let advice = "`xvm worker` starts one";
                    self.line.suspend(|| {
                        say(format_args!("waiting for a worker to take job {job}; {advice}"))
                    });
                    continue;
                }
                Update::Shortage(shortage) => {
                    self.line.suspend(|| say(format_args!("job {job} is paused: {shortage}")));
                    continue;
                }
                Update::Overdue(overdue) => {
                    return Ok(Ok(stop_waiting(client, job, role, overdue).await));
                }
                Update::Progress(Progress {
                    done,
                    running,
                    waiting,
                    nodes,
                    unplaced,
                    paused,
                    ..
                }) => {
                    self.line.show(done, running, waiting, format_args!("; nodes: {nodes}"));
                    if let Some(reason) = paused {
                        tell_once(format!("tasks of job {job} are paused: {reason}"));
                    }
                    for Unplaced { placement, .. } in unplaced {
                        tell_once(format!("waiting for a node {placement}"));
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
