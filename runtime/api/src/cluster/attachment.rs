//! Following a cluster's job: its output from the first line, its progress and its end.

use super::connection::{CANCEL_TIMEOUT, Connection, unless_cancelled};
use super::{ClusterError, printable};
use crate::lines::LineSink;
use crate::{CancelHandle, Collector, Error, Job, Results, RunError};
use std::collections::HashSet;
use std::io::Write;
use std::sync::Arc;
use xvm_cluster::client::{self, Client, End, Ending, JobId, Overdue, Stats, Unplaced, Update};
use xvm_jobs::watch::{Progress, ProgressCallback, Watch};
use xvm_jobs::{OutputSink, Splitter};
use xvm_machine::lock;

/// A way to get the output and the end of one job on a cluster.
#[must_use = "it does nothing until it is waited for"]
pub struct Attachment<'c> {
    connection: &'c Connection,
    id: JobId,
    role: Role,
    cancel: CancelHandle,
    max_memory: Option<u64>,
    on_progress: Option<ProgressCallback>,
    on_notice: Box<dyn Fn(&str) + Send + Sync + 'c>,
    watch: Option<Arc<Watch>>,
}

/// How a job on a cluster has ended.
#[derive(Clone, Debug)]
pub struct Ended {
    /// The job's own error. If somebody has cancelled the job, its kind is `interrupted`.
    pub result: Result<(), Error>,
    /// How many tasks ran where, the retries and the bytes moved.
    pub stats: Stats,
}

/// Who follows a job. That decides what becomes of the job when they stop.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Never changes the job.
    Watcher,
    /// Cancels the job when they stop following it, and ends it if it finds no node to start on.
    Submitter,
    /// As a submitter, but also ends a started job that finds no node, since nobody knows its id.
    Owner,
}

impl<'c> Attachment<'c> {
    pub(super) fn new(
        connection: &'c Connection,
        id: JobId,
        cancel: CancelHandle,
        role: Role,
    ) -> Self {
        let on_notice = Box::new(connection.warn);
        Attachment {
            connection,
            id,
            role,
            cancel,
            max_memory: None,
            on_progress: None,
            on_notice,
            watch: None,
        }
    }

    pub(super) fn of(connection: &'c Connection, id: JobId, job: &Job, role: Role) -> Self {
        Attachment {
            max_memory: job.max_memory,
            on_progress: job.on_progress.clone(),
            watch: job.watch.clone(),
            ..Attachment::new(connection, id, job.cancel.clone(), role)
        }
    }

    pub fn id(&self) -> JobId {
        self.id
    }

    /// Lets `handle` end the wait.
    pub fn cancel_with(self, handle: &CancelHandle) -> Self {
        Attachment { cancel: handle.clone(), ..self }
    }

    /// Has `callback` called, on the waiting thread, whenever the job reports its progress.
    pub fn on_progress(self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Attachment { on_progress: Some(ProgressCallback::new(callback)), ..self }
    }

    /// `tell` is told why the job waits. By default that goes to [`crate::Cluster::on_warning`].
    pub fn on_notice(self, tell: impl Fn(&str) + Send + Sync + 'c) -> Self {
        Attachment { on_notice: Box::new(tell), ..self }
    }

    /// Waits for the job's end, and gives what [`Job::run`] would have.
    pub fn wait(&self) -> Result<Results, Error> {
        let mut collector = Collector::new(self.max_memory);
        self.wait_into(&mut collector)?.result.map(|()| collector.into_results())
    }

    /// Waits for the job's end, and does what [`Job::run_with_lines`] would have.
    pub fn wait_with_lines(&self, on_line: impl FnMut(&str)) -> Result<Results, Error> {
        let mut sink = LineSink::new(on_line, Collector::new(self.max_memory));
        self.wait_into(&mut sink)?.result.map(|()| sink.into_results())
    }

    /// Waits for the job's end, and gives its lines and outputs to `sink` as they come. This thread
    /// writes to the sink, so cancelling takes effect only when a write has returned.
    pub fn wait_into(&self, sink: &mut dyn OutputSink) -> Result<Ended, ClusterError> {
        let (connection, id) = (self.connection, self.id);
        let End { ending, stats } = connection.block_on(async {
            let client = connection.client();
            let follow = async { self.follow(client.await?, Splitter::new(sink)).await };
            let end = unless_cancelled(&self.cancel, follow)
                .await
                .unwrap_or_else(|error| Err(error.into()));
            if matches!(end, Err(ClusterError::Local(_))) && self.role != Role::Watcher {
                self.cancel_job(connection.client().await?).await;
            }
            end
        })?;
        let result = match ending {
            Ending::Succeeded => Ok(()),
            Ending::Failed(report) => Err(Error::from_report(report)),
            Ending::Cancelled => Err(Error::new("interrupted", format!("job {id} was cancelled"))),
        };
        Ok(Ended { result, stats })
    }

    async fn follow(&self, client: &Client, mut stream: impl Write) -> Result<End, ClusterError> {
        let (id, tell) = (self.id, &self.on_notice);
        let (mut follower, mut told) = (client.follow(id).await?, HashSet::new());
        loop {
            let written = match follower.next().await? {
                Update::End(end) => return Ok(end),
                Update::Overdue(overdue) => return Ok(self.stop_waiting(client, overdue).await),
                Update::Output(bytes) => stream.write_all(&bytes).and_then(|()| stream.flush()),
                Update::Progress(progress) => {
                    self.report(progress, &mut told);
                    // Flushing notices a reader that has gone.
                    stream.flush()
                }
                Update::Trace(part) => {
                    if let Some(trace) = self.watch.as_ref().and_then(|watch| watch.trace.as_ref())
                    {
                        lock(trace).push(part);
                    }
                    continue;
                }
                Update::Unattended => {
                    tell(&format!(
                        "waiting for a worker to take job {id}; `xvm worker` starts one"
                    ));
                    continue;
                }
                Update::Shortage(shortage) => {
                    tell(&format!("job {id} is paused: {shortage}"));
                    continue;
                }
            };
            // A sink may fail in order to get out of a write that blocks.
            written.map_err(|error| match self.cancel.is_cancelled() {
                true => RunError::Interrupted,
                false => RunError::Output(error),
            })?;
        }
    }

    /// `told` has the notices that have been given, since each is given once.
    fn report(&self, progress: client::Progress, told: &mut HashSet<String>) {
        let client::Progress { done, running, waiting, nodes, unplaced, paused, .. } = progress;
        if let Some(callback) = &self.on_progress {
            callback.call(Progress { done, running, waiting, nodes: Some(nodes), reported: None });
        }
        let paused = paused.map(|reason| format!("tasks of job {} are paused: {reason}", self.id));
        let unplaced = unplaced
            .iter()
            .map(|Unplaced { placement, .. }| format!("waiting for a node {placement}"));
        for notice in paused.into_iter().chain(unplaced) {
            if told.insert(notice.clone()) {
                (self.on_notice)(&printable(&notice));
            }
        }
    }

    /// Stops following a job that has waited too long for a node which has never been there.
    async fn stop_waiting(&self, client: &Client, overdue: Overdue) -> End {
        let (id, mut ending) = (self.id, overdue.ending());
        if self.role == Role::Owner || self.role == Role::Submitter && !overdue.has_started {
            client.give_up(id, &overdue).await;
        } else if let Ending::Failed(report) = &mut ending {
            *report += &format!(
                "\nThe job is kept, and goes on when such a node joins: `xvm attach {id}` shows it, \
                 and `xvm cancel {id}` ends it."
            );
        }
        End { ending, stats: Stats::default() }
    }

    async fn cancel_job(&self, client: &Client) {
        let id = self.id;
        if tokio::time::timeout(CANCEL_TIMEOUT, client.cancel(id)).await.is_err() {
            (self.on_notice)(&format!(
                "the hub does not answer; stop the job later with `xvm cancel {id}`"
            ));
        }
    }
}
