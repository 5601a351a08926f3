//! A job that is open on this worker: its threads, and its requests to the hub.

use super::Context;
use super::threads::JobThreads;
use crate::pieces;
use crate::store::Store;
use bytes::Bytes;
use futures_util::StreamExt;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::AbortOnDropHandle;
use xvm_cluster_core::group::Command;
use xvm_cluster_core::node::{Attempt, Input, JobInput, Request, Traffic};
use xvm_cluster_core::protocol::{Envelope, JobId, Key, Message, SegmentKey, Stream};

/// A subscription takes a moment to reach the hub's other servers, and misses what comes before.
const FIRST_RECHECK: Duration = Duration::from_millis(20);

/// Removing is never urgent, and must not crowd out what is.
const REMOVALS_AT_A_TIME: usize = 8;

const LEASES_PER_LOOK: u32 = 12;

/// Dropping it stops all that is being done for the job.
pub struct OpenJob {
    context: Arc<Context>,
    id: JobId,
    store: Store,
    threads: JobThreads,
    watches: HashMap<SegmentKey, AbortOnDropHandle<()>>,
    removals: Arc<Semaphore>,
    is_closed: DropGuard,
}

impl OpenJob {
    pub fn new(context: &Arc<Context>, id: JobId, traffic: Arc<Traffic>) -> OpenJob {
        let (store, is_closed) = (context.store.counting(traffic), CancellationToken::new());
        let job = OpenJob {
            context: context.clone(),
            id,
            threads: JobThreads::new(context.clone(), id, store.clone()),
            store,
            watches: HashMap::new(),
            removals: Arc::new(Semaphore::new(REMOVALS_AT_A_TIME)),
            is_closed: is_closed.drop_guard(),
        };
        if let Some(max_time) = context.max_time {
            job.spawn(dismiss_after(max_time, context.clone(), id));
        }
        job
    }

    pub fn traffic(&self) -> &Traffic {
        self.store.traffic()
    }

    pub fn command(&mut self, attempt: Attempt, command: Command) {
        if let Command::Segment(segment, _) = &command {
            self.watches.remove(segment);
        }
        if matches!(command, Command::Start { .. }) && self.threads.is_closed() {
            self.threads = JobThreads::new(self.context.clone(), self.id, self.store.clone());
        }
        self.threads.post(attempt, command);
    }

    pub fn request(&mut self, request: Request) {
        let (job, store, context) = (self.id, self.store.clone(), self.context.clone());
        let answer = move |input| context.tell(Input::Job(job, input));
        let removals = self.removals.clone();
        match request {
            Request::Write { key, bytes, over, ticket } => self.spawn(async move {
                answer(JobInput::Written(ticket, store.write_key(job, key, bytes, over).await));
            }),
            Request::Read(key, ticket) => self.spawn(async move {
                let record = store.read_key(job, key).await;
                answer(JobInput::Read(ticket, record.map(|it| (it.revision, it.bytes))));
            }),
            Request::Free(segment) => self.spawn(async move {
                let _permit = removals.acquire().await;
                store.purge(Stream::Work, &Key::Segment(segment).subject(job)).await;
            }),
            Request::Discard(retention) => self.spawn(async move {
                let _permit = removals.acquire().await;
                pieces::discard(&store, job, retention).await;
            }),
            Request::Watch(segment) => {
                let watch = tokio::spawn(async move {
                    let record = await_record(&store, Key::Segment(segment).subject(job)).await;
                    answer(JobInput::Segment(segment, record));
                });
                self.watches.insert(segment, AbortOnDropHandle::new(watch));
            }
            Request::Unwatch(segment) => drop(self.watches.remove(&segment)),
        }
    }

    /// A node that missed the job's end may have written to the hub since it was cleared.
    pub fn close(self, is_over: bool) {
        let (job, store) = (self.id, self.store.clone());
        self.context.memory.forget(job);
        if !is_over {
            tokio::spawn(async move {
                if store.is_over(job).await {
                    store.purge_job(Stream::Work, job).await;
                }
            });
        }
    }

    fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.is_closed.token().clone().run_until_cancelled_owned(work));
    }
}

/// The node then refuses the job until that is over, which it may not hear of.
async fn dismiss_after(max_time: Duration, context: Arc<Context>, job: JobId) {
    tokio::time::sleep(max_time).await;
    let reason = format!(
        "the job has used up the --max-time of {max_time:?} on {}; it goes on from its checkpoint on \
         another worker",
        context.me.name
    );
    context.store.warn(format_args!("job {job} leaves: {reason}"));
    context.tell(Input::Job(job, JobInput::Dismissed(reason)));
    while !context.store.is_over(job).await {
        tokio::time::sleep(context.store.link.lease() * LEASES_PER_LOOK).await;
    }
    context.tell(Input::Message(Envelope { from: None, message: Message::Over(job) }));
}

/// Sees a record as it is published, and looks it up in case that has happened or is missed.
async fn await_record(store: &Store, subject: String) -> Bytes {
    let subscription = store.link.client.subscribe(subject.clone()).await;
    let published = async {
        let payload = subscription.ok()?.next().await?.payload;
        store.traffic().fetched.fetch_add(payload.len() as u64, Relaxed);
        Some(payload)
    };
    let found = async {
        let mut pause = FIRST_RECHECK;
        loop {
            if let Some(record) = store.peek(Stream::Work, &subject).await {
                return record.bytes;
            }
            tokio::time::sleep(pause).await;
            pause = store.link.lease().min(pause * 4);
        }
    };
    tokio::select! {
        Some(record) = published => record,
        record = found => record,
    }
}
