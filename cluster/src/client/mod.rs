//! What a user does to a cluster: submit, follow, list and cancel jobs, and drain nodes.

mod follow;

pub use crate::protocol::{End, Ending, JobId, JobOptions, Progress, Stats, Unplaced, Wish};
pub use follow::{Follower, Update};
pub use xvm_machine::state::Compression;

use crate::advertising::BoardError;
use crate::matchmaking::Pool;
use crate::node::Written;
use crate::pieces::HubArchive;
use crate::protocol::{
    Address, Envelope, JobSpec, Key, Malformed, Message, NodeId, Shelf, Stream, decode, encode,
};
use crate::store::{Record, SetupError, Store};
use crate::unit::{Archive, first_image};
use crate::{Connection, programs};
use bytes::Bytes;
use futures_util::future::join_all;
use serde::Serialize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};
use tokio_util::sync::CancellationToken;
use xvm_bytecode::Program;
use xvm_machine::Console;

pub struct Client {
    store: Store,
}

#[derive(Debug, Serialize)]
pub struct JobSummary {
    pub id: JobId,
    pub program: String,
    #[serde(with = "humantime_serde")]
    pub submitted: SystemTime,
    pub state: JobState,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum JobState {
    Queued,
    Running,
    Succeeded,
    Failed,
    Cancelled,
}

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("the cluster has no job {0}; a job is removed some time after it has ended")]
    NoSuchJob(JobId),
    #[error("the cluster has no node `{0}`; `xvm nodes` lists them")]
    NoSuchNode(String),
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error("a record of job {0} cannot be read: {1}")]
    Malformed(JobId, Malformed),
    #[error("the hub has lost a part of the output of job {0}")]
    OutputLost(JobId),
    #[error("the hub has no room for the job")]
    NoRoom,
    #[error("cannot store the job: {0}")]
    Upload(#[from] std::io::Error),
}

impl Client {
    /// `warn` hears of trouble with the hub that lasts.
    pub async fn new(link: Connection, warn: fn(&str)) -> Result<Client, SetupError> {
        Ok(Client { store: Store::open(link, warn).await? })
    }

    /// Returns once the hub has all of the job. If this is cut off, [`Client::withdraw`] clears up.
    pub async fn submit(
        &self,
        job: JobId,
        program: &Program,
        inputs: Console,
        options: JobOptions,
    ) -> Result<(), ClientError> {
        let store = self.store.counting(Default::default());
        tokio::select! {
            uploaded = Client::upload(&store, job, program, inputs, options) => uploaded,
            () = store.out_of_room() => {
                self.withdraw(job).await;
                Err(ClientError::NoRoom)
            }
        }
    }

    async fn upload(
        store: &Store,
        job: JobId,
        program: &Program,
        inputs: Console,
        options: JobOptions,
    ) -> Result<(), ClientError> {
        let is_cut_off = CancellationToken::new();
        let _cut_off = is_cut_off.drop_guard_ref();
        let mut archive = HubArchive::new(store.clone(), job, is_cut_off.clone());
        archive.compression = options.compression;
        let main = first_image(program, options.seed, inputs);
        let sealing = tokio::task::spawn_blocking(move || archive.seal(main, Shelf::Job));
        let (program, start) = tokio::join!(programs::upload(store, job, program), sealing);
        let spec = JobSpec {
            options,
            submitted: SystemTime::now(),
            program,
            start: start.map_err(std::io::Error::from)??,
            bytes_sent: 0,
        };
        let bytes_sent = store.traffic().sent.load(Relaxed) + encode(&spec).len() as u64;
        store.overwrite(&Key::Spec.subject(job), encode(&JobSpec { bytes_sent, ..spec })).await;
        store.write(Stream::Queue, &job.ticket(), Bytes::new(), 0).await;
        Ok(())
    }

    /// Removes a job whose submission may not have been completed.
    pub async fn withdraw(&self, job: JobId) {
        if self.store.is_queued(job).await {
            self.end(job, Ending::Cancelled).await;
        } else {
            self.store.purge_all(job).await;
        }
    }

    /// False if the job had ended already.
    pub async fn cancel(&self, job: JobId) -> Result<bool, ClientError> {
        self.spec(job).await?;
        Ok(self.store.read_key(job, Key::End).await.is_none()
            && self.end(job, Ending::Cancelled).await)
    }

    /// Works with no steward too.
    async fn end(&self, job: JobId, ending: Ending) -> bool {
        let end = encode(&End { ending, stats: Stats::default() });
        let written = self.store.write_key(job, Key::End, end, 0).await;
        self.store.dismiss(job).await;
        matches!(written, Written::At(_))
    }

    pub async fn follow(&self, job: JobId) -> Result<Follower<'_>, ClientError> {
        Ok(Follower::new(self, job, self.spec(job).await?.options.max_wait).await)
    }

    /// Drains the nodes of this name, and returns once they have stopped.
    pub async fn drain(&self, name: &str) -> Result<(), ClientError> {
        const PAUSE: Duration = Duration::from_millis(100);
        let named = async || -> Result<Vec<NodeId>, BoardError> {
            let pool = Pool::read(&self.store.link).await?;
            Ok(pool.nodes().filter(|node| node.name == name).map(|node| NodeId(node.id)).collect())
        };
        let mut nodes = named().await?;
        if nodes.is_empty() {
            return Err(ClientError::NoSuchNode(name.into()));
        }
        while !nodes.is_empty() {
            for &node in &nodes {
                let drain = Envelope { from: None, message: Message::Drain };
                self.store.send(Address::Node(node), &drain).await;
            }
            tokio::time::sleep(PAUSE).await;
            // One that is started again under the same name is left alone.
            let present = named().await?;
            nodes.retain(|node| present.contains(node));
        }
        Ok(())
    }

    /// The oldest first. A job whose records this release cannot read is left out.
    pub async fn jobs(&self) -> Vec<JobSummary> {
        let specs =
            self.store.list(Stream::Jobs, &Stream::Jobs.subject("*", Key::Spec.name()), 0).await;
        join_all(specs.into_iter().map(|spec| self.summarise(spec)))
            .await
            .into_iter()
            .flatten()
            .collect()
    }

    pub async fn spec(&self, job: JobId) -> Result<JobSpec, ClientError> {
        let record = self.store.fetch(Stream::Jobs, &Key::Spec.subject(job)).await;
        decode(&record.ok_or(ClientError::NoSuchJob(job))?.bytes)
            .map_err(|why| ClientError::Malformed(job, why))
    }

    pub async fn summary(&self, job: JobId) -> Result<JobSummary, ClientError> {
        let spec = self.store.fetch(Stream::Jobs, &Key::Spec.subject(job)).await;
        let summary = self.summarise(spec.ok_or(ClientError::NoSuchJob(job))?).await;
        summary.ok_or(ClientError::Malformed(job, Malformed::Garbled))
    }

    async fn summarise(&self, spec: Record) -> Option<JobSummary> {
        let (id, _) = Key::parse(&spec.subject)?;
        let JobSpec { options, submitted, .. } = decode(&spec.bytes).ok()?;
        let (end, progress) =
            tokio::join!(self.store.peek_key(id, Key::End), self.store.peek_key(id, Key::Progress));
        let progress: Option<Progress> = progress.map(|it| decode(&it.bytes)).transpose().ok()?;
        let (state, progress) = match end.map(|it| decode::<End>(&it.bytes)).transpose().ok()? {
            None => (
                progress.as_ref().map_or(JobState::Queued, |_| JobState::Running),
                progress.unwrap_or_default(),
            ),
            Some(End { ending, stats }) => {
                let state = match ending {
                    Ending::Succeeded => JobState::Succeeded,
                    Ending::Failed(_) => JobState::Failed,
                    Ending::Cancelled => JobState::Cancelled,
                };
                let done =
                    if stats.tasks > 0 { stats.tasks } else { progress.map_or(0, |it| it.done) };
                (state, Progress { done, nodes: stats.nodes.len() as u64, ..Progress::default() })
            }
        };
        Some(JobSummary { id, program: options.name, submitted, state, progress })
    }
}
