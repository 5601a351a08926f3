//! JetStream as a store of records: one message a subject, replaced by compare-and-set.

mod lane;
mod retry;

use crate::Connection;
use crate::node::{Traffic, Written};
use crate::protocol::{
    Address, End, Ending, Envelope, JobId, Key, Message, Revision, Stats, Stream, encode,
};
use async_nats::jetstream::context::{CreateStreamError, PublishError, PublishErrorKind};
use async_nats::jetstream::message::{PublishMessage, StreamMessage};
use async_nats::jetstream::stream::{
    self, DirectGetErrorKind, LastRawMessageErrorKind, RetentionPolicy,
};
use async_nats::jetstream::{self, ErrorCode};
use bytes::Bytes;
use lane::Lane;
use retry::{FIRST_PATIENCE, LONGEST_PATIENCE};
use std::fmt::Display;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};
use tokio_util::sync::CancellationToken;
use xvm_runtime::scheduling::lock;

const LONGEST_WAIT_FOR_ROOM: Duration = Duration::from_secs(20);

/// What a request for a record sends besides the subject.
const REQUEST_BYTES: usize = 40;

#[derive(Clone)]
pub struct Store {
    pub link: Connection,
    streams: Arc<[stream::Stream<()>]>,
    up: Arc<Lane>,
    down: Arc<Lane>,
    traffic: Arc<Traffic>,
    has_no_room: CancellationToken,
    warnings: Arc<Warnings>,
}

struct Warnings {
    tell: fn(&str),
    last: Mutex<String>,
}

pub struct Record {
    pub subject: String,
    pub revision: Revision,
    pub bytes: Bytes,
    /// By the hub's clock.
    pub time: SystemTime,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot set up the stream {name} in the hub: {source}")]
pub struct SetupError {
    name: &'static str,
    source: CreateStreamError,
}

impl Store {
    /// Makes the streams that are missing. `warn` hears of trouble that lasts.
    pub async fn open(mut link: Connection, warn: fn(&str)) -> Result<Store, SetupError> {
        let mut streams = Vec::new();
        let created = futures_util::future::join_all(Stream::ALL.map(|it| create(&link, it))).await;
        link.jetstream.set_timeout(LONGEST_PATIENCE);
        for (stream, created) in Stream::ALL.into_iter().zip(created) {
            created?;
            let handle = link.jetstream.get_stream_no_info(stream.name()).await;
            streams.push(handle.expect("the name is valid"));
        }
        let warnings = Arc::new(Warnings { tell: warn, last: Mutex::default() });
        let (up, down, traffic, has_no_room) = Default::default();
        Ok(Store { link, streams: streams.into(), up, down, traffic, has_no_room, warnings })
    }

    /// For a hub that has come back with its data gone.
    pub async fn create_streams(&self) -> Result<(), SetupError> {
        futures_util::future::try_join_all(Stream::ALL.map(|it| create(&self.link, it))).await?;
        Ok(())
    }

    /// The same store, with what passes through it counted in `traffic`.
    pub fn counting(&self, traffic: Arc<Traffic>) -> Store {
        Store { traffic, has_no_room: CancellationToken::new(), ..self.clone() }
    }

    pub fn traffic(&self) -> &Traffic {
        &self.traffic
    }

    pub fn stream(&self, stream: Stream) -> &stream::Stream<()> {
        &self.streams[stream as usize]
    }

    /// Says nothing if it said the same last time.
    pub fn warn(&self, warning: impl Display) {
        let (warning, mut last) = (warning.to_string(), lock(&self.warnings.last));
        if *last != warning {
            (self.warnings.tell)(&warning);
            *last = warning;
        }
    }

    /// Gives the size of the payload.
    pub async fn send(&self, to: Address, envelope: &Envelope) -> usize {
        let bytes = encode(envelope);
        let len = bytes.len();
        self.count_sent(len);
        if let Err(error) = self.link.client.publish(to.subject(), bytes).await {
            self.warn(format_args!("cannot send a message: {error}"));
        }
        len
    }

    /// Stores `bytes` if the record is at the revision `over`.
    pub async fn write(
        &self,
        stream: Stream,
        subject: &str,
        bytes: Bytes,
        over: Revision,
    ) -> Written {
        if let Some(revision) = self.publish(subject, &bytes, Some(over)).await {
            return Written::At(revision);
        }
        match self.read(stream, subject).await {
            // An earlier try got through, and its answer did not.
            Some(record) if record.bytes == bytes => Written::At(record.revision),
            other => Written::Refused(other.map(|record| record.bytes)),
        }
    }

    pub async fn write_key(&self, job: JobId, key: Key, bytes: Bytes, over: Revision) -> Written {
        self.write(key.stream(), &key.subject(job), bytes, over).await
    }

    pub async fn overwrite(&self, subject: &str, bytes: Bytes) {
        self.publish(subject, &bytes, None).await;
    }

    async fn publish(
        &self,
        subject: &str,
        bytes: &Bytes,
        over: Option<Revision>,
    ) -> Option<Revision> {
        let start = Instant::now();
        self.carry(self.up.load(bytes.len()), || async {
            let mut message = PublishMessage::build().payload(bytes.clone());
            if let Some(revision) = over {
                message = message.expected_last_subject_sequence(revision);
            }
            self.count_sent(bytes.len());
            match self.link.jetstream.send_publish(subject.to_owned(), message).await?.await {
                Ok(ack) => Ok(Some(ack.sequence)),
                Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => Ok(None),
                Err(error) => {
                    if says_hub_is_full(&error) && start.elapsed() > self.time_to_wait_for_room() {
                        self.has_no_room.cancel();
                    }
                    Err(error)
                }
            }
        })
        .await
    }

    /// Whoever has sent most gives up first, which makes room for the others.
    fn time_to_wait_for_room(&self) -> Duration {
        let megabytes = self.traffic.sent.load(Relaxed) as f64 / 1e6;
        LONGEST_WAIT_FOR_ROOM.div_f64(1.0 + megabytes)
    }

    /// Completes once this has waited too long for room in the hub.
    pub async fn out_of_room(&self) {
        self.has_no_room.cancelled().await;
    }

    /// Ends a job that the hub has no room for. Its output goes too, if that is what takes the room.
    pub async fn evict(&self, job: JobId) {
        self.dismiss(job).await;
        let ending = Ending::limit("the hub has no room for the job's data and output");
        let end = encode(&End { ending, stats: Stats::default() });
        let mut write = std::pin::pin!(self.write_key(job, Key::End, end, 0));
        if tokio::time::timeout(FIRST_PATIENCE, &mut write).await.is_err() {
            self.purge(Stream::Jobs, &Key::all_output(job)).await;
            write.await;
        }
    }

    /// Stops a job on every node, and removes its working data.
    pub async fn dismiss(&self, job: JobId) {
        self.send(Address::Everyone, &Envelope { from: None, message: Message::Over(job) }).await;
        self.purge_job(Stream::Work, job).await;
    }

    /// Asks the stream's leader, so the answer is never stale.
    pub async fn read(&self, stream: Stream, subject: &str) -> Option<Record> {
        self.persist(|| async {
            self.count_sent(subject.len() + REQUEST_BYTES);
            match self.stream(stream).get_last_raw_message_by_subject(subject).await {
                Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => Ok(None),
                answer => answer.map(|message| Some(self.received(message))),
            }
        })
        .await
    }

    pub async fn read_key(&self, job: JobId, key: Key) -> Option<Record> {
        self.read(key.stream(), &key.subject(job)).await
    }

    /// From the end of its submission until its output is removed.
    pub async fn is_queued(&self, job: JobId) -> bool {
        self.read(Stream::Queue, &job.ticket()).await.is_some()
    }

    /// Quicker than [`Store::read`], but the server that answers may be behind.
    pub async fn peek(&self, stream: Stream, subject: &str) -> Option<Record> {
        self.get_directly(|| self.stream(stream).direct_get_last_for_subject(subject)).await
    }

    pub async fn peek_key(&self, job: JobId, key: Key) -> Option<Record> {
        self.peek(key.stream(), &key.subject(job)).await
    }

    /// For a record that never changes, and is likely to exist.
    pub async fn fetch(&self, stream: Stream, subject: &str) -> Option<Record> {
        match self.peek(stream, subject).await {
            None => self.read(stream, subject).await,
            found => found,
        }
    }

    /// For a piece or a part of a program. At a site, it crosses the uplink once for all nodes.
    pub async fn fetch_shared(&self, subject: &str, likely_bytes: usize) -> Option<Bytes> {
        let fetch = || self.link.fetch_shared(Stream::Work.name(), subject);
        let bytes = self.carry(self.down.load(likely_bytes), fetch).await?;
        self.traffic.fetched.fetch_add(bytes.len() as u64, Relaxed);
        Some(bytes)
    }

    /// The first record after a revision whose subject matches `filter`.
    pub async fn next(&self, stream: Stream, filter: &str, after: Revision) -> Option<Record> {
        self.get_directly(|| {
            self.count_sent(filter.len() + REQUEST_BYTES);
            self.stream(stream).direct_get_next_for_subject(filter, Some(after.saturating_add(1)))
        })
        .await
    }

    pub async fn list(&self, stream: Stream, filter: &str, mut after: Revision) -> Vec<Record> {
        let mut records = Vec::new();
        while let Some(record) = self.next(stream, filter, after).await {
            after = record.revision;
            records.push(record);
        }
        records
    }

    async fn get_directly<F>(&self, get: impl Fn() -> F) -> Option<Record>
    where
        F: Future<Output = Result<StreamMessage, stream::DirectGetError>>,
    {
        self.persist(|| async {
            match get().await {
                Err(error) if error.kind() == DirectGetErrorKind::NotFound => Ok(None),
                answer => answer.map(|message| Some(self.received(message))),
            }
        })
        .await
    }

    pub async fn purge(&self, stream: Stream, filter: &str) {
        self.count_sent(filter.len() + REQUEST_BYTES);
        self.persist(|| self.stream(stream).purge().filter(filter).into_future()).await;
    }

    /// Removes all that a job has in `stream`.
    pub async fn purge_job(&self, stream: Stream, job: JobId) {
        self.purge(stream, &stream.subject(job, ">")).await;
    }

    /// Removes all that a job has besides its ticket.
    pub async fn purge_all(&self, job: JobId) {
        self.purge_job(Stream::Jobs, job).await;
        self.purge_job(Stream::Work, job).await;
    }

    fn received(&self, message: StreamMessage) -> Record {
        let StreamMessage { subject, sequence, payload, time, .. } = message;
        self.traffic.fetched.fetch_add(payload.len() as u64, Relaxed);
        Record {
            subject: subject.to_string(),
            revision: sequence,
            bytes: payload,
            time: time.into(),
        }
    }

    fn count_sent(&self, bytes: usize) {
        self.traffic.sent.fetch_add(bytes as u64, Relaxed);
    }
}

fn says_hub_is_full(error: &PublishError) -> bool {
    const FULL: [ErrorCode; 2] =
        [ErrorCode::INSUFFICIENT_RESOURCES, ErrorCode::ACCOUNT_RESOURCES_EXCEEDED];
    let refusal =
        std::error::Error::source(error).and_then(|it| it.downcast_ref::<jetstream::Error>());
    refusal.is_some_and(|refusal| FULL.contains(&refusal.error_code()))
}

async fn create(link: &Connection, stream: Stream) -> Result<(), SetupError> {
    let config = stream::Config {
        name: stream.name().into(),
        subjects: vec![stream.subject("*", ">")],
        retention: match stream {
            Stream::Queue => RetentionPolicy::WorkQueue,
            Stream::Jobs | Stream::Work => RetentionPolicy::Limits,
        },
        max_messages_per_subject: 1,
        allow_direct: true,
        ..stream::Config::default()
    };
    link.stream(config).await.map(drop).map_err(|source| SetupError { name: stream.name(), source })
}
