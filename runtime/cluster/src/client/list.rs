//! What state each job is in.

use super::{Client, ClientError};
use crate::Shortage;
use crate::store::Record;
use futures_util::{StreamExt, stream};
use serde::Serialize;
use std::time::{Duration, SystemTime};
use xvm_cluster_core::protocol::{
    End, Ending, JobId, JobSpec, Key, Malformed, Progress, Stream, decode,
};

const JOBS_AT_A_TIME: usize = 64;

/// A thousand years. A time much further off cannot be written.
const FOR_EVER: Duration = Duration::from_hours(1000 * 365 * 24);

#[derive(Debug, Serialize)]
pub struct JobSummary {
    pub id: JobId,
    pub program: String,
    #[serde(with = "humantime_serde")]
    pub submitted: SystemTime,
    /// When a job that has ended is removed.
    #[serde(with = "humantime_serde")]
    pub expires: Option<SystemTime>,
    pub state: JobState,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum JobState {
    Queued,
    Running,
    /// A limit of the cluster's keeps all of its tasks from running.
    Paused,
    Succeeded,
    Failed,
    Cancelled,
}

impl Client {
    /// The oldest first. A job whose records this release cannot read is left out.
    pub async fn jobs(&self) -> Result<Vec<JobSummary>, ClientError> {
        self.permitted(async {
            let specs = Stream::Jobs.subject("*", Key::Spec.name());
            let (specs, shortage) =
                tokio::join!(self.store.list(Stream::Jobs, &specs, 0), self.shortage());
            let summaries = stream::iter(specs).map(|spec| self.summarise(spec, shortage));
            let summaries: Vec<_> = summaries.buffered(JOBS_AT_A_TIME).collect().await;
            Ok(summaries.into_iter().flatten().collect())
        })
        .await
    }

    pub async fn summary(&self, job: JobId) -> Result<JobSummary, ClientError> {
        self.permitted(async {
            let spec = self.store.fetch(Stream::Jobs, &Key::Spec.subject(job)).await;
            let spec = spec.ok_or(ClientError::NoSuchJob(job))?;
            let summary = self.summarise(spec, self.shortage().await).await;
            summary.ok_or(ClientError::Malformed(job, Malformed::Garbled))
        })
        .await
    }

    /// Whether the hub is short of room.
    pub async fn shortage(&self) -> Option<Shortage> {
        self.store.shortages.ask().await
    }

    async fn summarise(&self, spec: Record, shortage: Option<Shortage>) -> Option<JobSummary> {
        let (store, (id, _)) = (&self.store, Key::parse(&spec.subject)?);
        let JobSpec { options, submitted, .. } = decode(&spec.bytes).ok()?;
        // A hub that stores nothing has not recorded a cancellation, or that the job is paused.
        let outage = shortage.filter(|&shortage| shortage != Shortage::Low);
        let is_over = outage.is_some() && store.is_over(id).await;
        let (end, progress) =
            tokio::join!(store.peek_key(id, Key::End), store.peek_key(id, Key::Progress));
        let reported: Option<Progress> = progress.map(|it| decode(&it.bytes)).transpose().ok()?;
        let (has_coordinator, mut progress) = (reported.is_some(), reported.unwrap_or_default());
        let mut expires = None;
        let state = if let Some(end) = end {
            let End { ending, stats } = decode(&end.bytes).ok()?;
            let done = if stats.tasks > 0 { stats.tasks } else { progress.done };
            progress = Progress { done, nodes: stats.nodes.len() as u64, ..Progress::default() };
            let keep = store.keep(id, &spec).await.filter(|&keep| keep < FOR_EVER);
            expires = keep.map(|keep| end.time + keep);
            match ending {
                Ending::Succeeded => JobState::Succeeded,
                Ending::Failed(_) => JobState::Failed,
                Ending::Cancelled => JobState::Cancelled,
            }
        } else if is_over {
            progress = Progress { done: progress.done, ..Progress::default() };
            JobState::Cancelled
        } else if outage.is_some() {
            (progress.running, progress.paused) =
                (0, Some("the hub has no room for its data".into()));
            JobState::Paused
        } else if progress.paused.is_some() && progress.running == 0 {
            JobState::Paused
        } else if has_coordinator || store.has_started(id).await {
            // A job starts before its first report of progress, and its only worker may die between them.
            JobState::Running
        } else {
            JobState::Queued
        };
        Some(JobSummary { id, program: options.name, submitted, expires, state, progress })
    }
}
