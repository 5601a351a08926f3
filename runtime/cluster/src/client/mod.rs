//! What a user does to a cluster: submit, follow, list and cancel jobs, and drain nodes.

mod follow;
mod list;

pub use follow::{Follower, Overdue, Update};
pub use list::{JobState, JobSummary};
pub use xvm_cluster_core::protocol::{
    Constraint, End, Ending, JobId, JobOptions, Progress, Stats, Unplaced,
};
pub use xvm_machine::state::Compression;

use crate::advertising::NodesError;
use crate::pieces::HubArchive;
use crate::{Connection, Denied, SetupError, Store, programs};
use bytes::Bytes;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};
use tokio_util::sync::CancellationToken;
use xvm_bytecode::Program;
use xvm_cluster_core::group::{Archive, first_image};
use xvm_cluster_core::matchmaking::Pool;
use xvm_cluster_core::node::Written;
use xvm_cluster_core::protocol::{
    Address, Envelope, JobSpec, Key, Malformed, Message, NodeId, Retention, Stream, decode, encode,
};
use xvm_machine::Console;

/// How long a submission waits for room. What it has stored is swept up after 12 leases.
const SUBMISSION_TIMEOUT: Duration = Duration::from_secs(10);

/// How long a record that can be done without waits for room.
const BRIEF_TIMEOUT: Duration = Duration::from_millis(500);

pub struct Client {
    store: Store,
}

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("the cluster has no job {0}; a job is removed some time after it has ended")]
    NoSuchJob(JobId),
    #[error("the cluster has no node `{0}`; `xvm nodes` lists them")]
    NoSuchNode(String),
    #[error(transparent)]
    Denied(#[from] Denied),
    #[error(transparent)]
    Advertisements(#[from] NodesError),
    #[error("a record of job {0} cannot be read: {1}")]
    Malformed(JobId, Malformed),
    #[error("the hub has lost a part of the output of job {0}")]
    OutputLost(JobId),
    #[error("the hub has no room for the job, so it was not submitted")]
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
        self.permitted(async {
            tokio::select! {
                uploaded = Client::upload(&store, job, program, inputs, options) => return uploaded,
                () = store.out_of_room(SUBMISSION_TIMEOUT) => {}
            }
            self.withdraw(job).await;
            Err(ClientError::NoRoom)
        })
        .await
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
        let sealing = tokio::task::spawn_blocking(move || archive.seal(main, Retention::Job));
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
        self.permitted(async {
            self.require(job).await?;
            Ok(!self.store.is_over(job).await && self.end(job, Ending::Cancelled).await)
        })
        .await
    }

    /// Stops a job, and deletes all that the hub has of it. That needs no room, and reads no record.
    pub async fn remove(&self, job: JobId) -> Result<(), ClientError> {
        self.permitted(async {
            self.require(job).await?;
            self.store.dismiss(job).await;
            self.store.purge_all(job).await;
            self.store.purge_job(Stream::Queue, job).await;
            Ok(())
        })
        .await
    }

    /// Ends a job that has found no node to start on, which only its submitter may do.
    pub async fn give_up(&self, job: JobId, overdue: &Overdue) {
        self.end(job, overdue.ending()).await;
    }

    /// Has a job's output removed this long after its end, instead of when it was submitted for.
    pub async fn shorten_keep(&self, job: JobId, keep: Duration) {
        let subject = Key::Keep.subject(job);
        // If this fails, the output only stays longer.
        _ = tokio::time::timeout(BRIEF_TIMEOUT, self.store.overwrite(&subject, encode(&keep)))
            .await;
    }

    /// Works with no coordinator too. Removing the job's working data stops it even if the hub has no
    /// room for the record of its end, and often makes that room.
    async fn end(&self, job: JobId, ending: Ending) -> bool {
        let (store, end) = (&self.store, encode(&End { ending, stats: Stats::default() }));
        let write = async || {
            tokio::select! {
                written = store.write_key(job, Key::End, end.clone(), 0) => Some(written),
                () = store.out_of_room(BRIEF_TIMEOUT) => None,
            }
        };
        let written = write().await;
        store.dismiss(job).await;
        if written.is_none() {
            write().await;
        }
        !matches!(written, Some(Written::Refused(_)))
    }

    pub async fn follow(&self, job: JobId) -> Result<Follower<'_>, ClientError> {
        Ok(Follower::new(self, job, self.spec(job).await?.options.max_wait).await)
    }

    /// The nodes' advertisements.
    pub async fn pool(&self) -> Result<Pool, ClientError> {
        self.permitted(async { Ok(crate::advertising::read_pool(&self.store.link).await?) }).await
    }

    /// Drains the nodes of this name, and returns once they have stopped.
    pub async fn drain(&self, name: &str) -> Result<(), ClientError> {
        const PAUSE: Duration = Duration::from_millis(100);
        let named = async || -> Result<Vec<NodeId>, ClientError> {
            let pool = self.pool().await?;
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
            self.store.link.unless_denied(tokio::time::sleep(PAUSE)).await?;
            // One that is started again under the same name is left alone.
            let present = named().await?;
            nodes.retain(|node| present.contains(node));
        }
        Ok(())
    }

    pub async fn spec(&self, job: JobId) -> Result<JobSpec, ClientError> {
        let subject = Key::Spec.subject(job);
        let record =
            self.store.link.unless_denied(self.store.fetch(Stream::Jobs, &subject)).await?;
        decode(&record.ok_or(ClientError::NoSuchJob(job))?.bytes)
            .map_err(|why| ClientError::Malformed(job, why))
    }

    async fn require(&self, job: JobId) -> Result<(), ClientError> {
        self.store.has(job, Key::Spec).await.then_some(()).ok_or(ClientError::NoSuchJob(job))
    }

    async fn permitted<T>(
        &self,
        work: impl Future<Output = Result<T, ClientError>>,
    ) -> Result<T, ClientError> {
        self.store.link.unless_denied(work).await?
    }
}
