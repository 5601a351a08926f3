//! A job that is open on this worker: its threads, and its requests to the hub.

use super::Context;
use super::crew::Crew;
use crate::node::{Input, JobInput, Request, Seat, Traffic};
use crate::pieces::{self, HubArchive};
use crate::protocol::{JobId, Key, SegmentKey, Stream};
use crate::store::Store;
use crate::unit::Command;
use bytes::Bytes;
use futures_util::StreamExt;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::AbortOnDropHandle;

/// A subscription takes a moment to reach the hub's other servers, and misses what comes before.
const FIRST_RECHECK: Duration = Duration::from_millis(20);

/// Removing is never urgent, and must not crowd out what is.
const REMOVALS_AT_A_TIME: usize = 8;

/// Dropping it stops all that is being done for the job.
pub struct OpenJob {
    context: Arc<Context>,
    id: JobId,
    store: Store,
    crew: Crew,
    watches: HashMap<SegmentKey, AbortOnDropHandle<()>>,
    removals: Arc<Semaphore>,
    is_closed: DropGuard,
}

impl OpenJob {
    pub fn new(context: &Arc<Context>, id: JobId, traffic: Arc<Traffic>) -> OpenJob {
        let (store, is_closed) = (context.store.counting(traffic), CancellationToken::new());
        let archive =
            HubArchive::with_cache(store.clone(), id, is_closed.clone(), context.pieces.clone());
        let (watched, closed) = (store.clone(), is_closed.clone());
        tokio::spawn(async move {
            if closed.run_until_cancelled(watched.out_of_room()).await.is_some() {
                watched.evict(id).await;
            }
        });
        OpenJob {
            context: context.clone(),
            id,
            store,
            crew: Crew::new(context.clone(), id, archive, is_closed.clone()),
            watches: HashMap::new(),
            removals: Arc::new(Semaphore::new(REMOVALS_AT_A_TIME)),
            is_closed: is_closed.drop_guard(),
        }
    }

    pub fn traffic(&self) -> &Traffic {
        self.store.traffic()
    }

    pub fn command(&mut self, seat: Seat, command: Command) {
        if let Command::Segment(segment, _) = &command {
            self.watches.remove(segment);
        }
        self.crew.post(seat, command);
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
                let _turn = removals.acquire().await;
                store.purge(Stream::Work, &Key::Segment(segment).subject(job)).await;
            }),
            Request::Discard(shelf) => self.spawn(async move {
                let _turn = removals.acquire().await;
                pieces::discard(&store, job, shelf).await;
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
        if !is_over {
            tokio::spawn(async move {
                let has_ended = store.read_key(job, Key::End).await.is_some();
                if has_ended || store.read_key(job, Key::Spec).await.is_none() {
                    store.purge_job(Stream::Work, job).await;
                }
            });
        }
    }

    fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.is_closed.token().clone().run_until_cancelled_owned(work));
    }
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
            pause = store.link.lease.min(pause * 4);
        }
    };
    tokio::select! {
        Some(record) = published => record,
        record = found => record,
    }
}
