//! JetStream as a store of records: one message a subject, replaced by compare-and-set.

mod in_flight;
mod retry;
mod shortage;
mod write;

pub use shortage::Shortage;
pub(crate) use write::says_hub_is_full;

use crate::Connection;
use crate::lookup::StreamInfo;
use crate::streams::{Role, SetupError};
use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::stream::{self, DirectGetErrorKind};
use bytes::Bytes;
use in_flight::InFlightLimit;
use retry::LONGEST_TIMEOUT;
use shortage::Shortages;
use std::fmt::Display;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};
use xvm_cluster_core::node::Traffic;
use xvm_cluster_core::protocol::{
    Address, Envelope, GroupId, JobId, JobSpec, Key, Message, Revision, Stream, decode, encode,
};
use xvm_machine::lock;

/// What a request for a record sends besides the subject.
const REQUEST_BYTES: usize = 40;

#[derive(Clone)]
pub struct Store {
    pub link: Connection,
    streams: Arc<[stream::Stream<()>]>,
    up: Arc<InFlightLimit>,
    down: Arc<InFlightLimit>,
    traffic: Arc<Traffic>,
    /// Whether it carries one job's data, which waits while the hub's room is low.
    is_for_job: bool,
    pub(crate) shortages: Arc<Shortages>,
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

impl Store {
    /// Makes the streams that are missing. `warn` hears of trouble that lasts.
    pub async fn open(link: Connection, warn: fn(&str)) -> Result<Store, SetupError> {
        Store::open_as(Role::User, link, warn).await
    }

    pub(crate) async fn open_as(
        role: Role,
        mut link: Connection,
        warn: fn(&str),
    ) -> Result<Store, SetupError> {
        let shortages =
            Shortages::listen(&link).await.expect("the connection is never closed").into();
        link.set_up_streams(role).await?;
        link.jetstream.set_timeout(LONGEST_TIMEOUT);
        let mut streams = Vec::new();
        for stream in Stream::ALL {
            let handle = link.jetstream.get_stream_no_info(stream.name()).await;
            streams.push(handle.expect("the name is valid"));
        }
        let warnings = Arc::new(Warnings { tell: warn, last: Mutex::default() });
        let (streams, (up, down, traffic)) = (streams.into(), Default::default());
        Ok(Store { link, streams, up, down, traffic, is_for_job: false, shortages, warnings })
    }

    /// The same store for one job's data, with what passes through it counted in `traffic`.
    pub fn counting(&self, traffic: Arc<Traffic>) -> Store {
        Store { traffic, is_for_job: true, ..self.clone() }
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

    /// Stops a job on every node, and removes its working data.
    pub async fn dismiss(&self, job: JobId) {
        self.send(Address::Everyone, &Envelope { from: None, message: Message::Over(job) }).await;
        self.purge_job(Stream::Work, job).await;
    }

    /// Never stale, and `None` only for a record that the hub does not have.
    pub async fn read(&self, stream: Stream, subject: &str) -> Option<Record> {
        let read = || {
            self.count_sent(subject.len() + REQUEST_BYTES);
            self.link.read_last(stream.name(), subject)
        };
        self.persist(read).await.map(|message| self.received(message))
    }

    /// As sure as [`Store::read`], and it works for a record that the hub cannot read.
    pub async fn has(&self, job: JobId, key: Key) -> bool {
        let subject = key.subject(job);
        self.persist(|| self.link.has_subject(key.stream().name(), &subject)).await
    }

    /// Whether the job's main task has been given to a node.
    pub async fn has_started(&self, job: JobId) -> bool {
        self.has(job, Key::Group(GroupId::MAIN)).await
    }

    /// Whether the job has ended or been removed. Its program is among its working data, so a job
    /// with none has been stopped, even if the hub had no room to record that.
    pub async fn is_over(&self, job: JobId) -> bool {
        let (has_end, has_program) =
            tokio::join!(self.has(job, Key::End), self.has(job, Key::Program(0)));
        has_end || !has_program
    }

    /// How long the output of the job with this `spec` stays after its end. `None` if this release
    /// cannot read that.
    pub async fn keep(&self, job: JobId, spec: &Record) -> Option<Duration> {
        match self.peek_key(job, Key::Keep).await {
            Some(keep) => decode(&keep.bytes).ok(),
            None => decode(&spec.bytes).ok().map(|spec: JobSpec| spec.options.keep),
        }
    }

    pub async fn info(&self, stream: Stream) -> StreamInfo {
        self.persist(|| self.link.stream_info(stream.name(), "", 0)).await
    }

    pub async fn read_key(&self, job: JobId, key: Key) -> Option<Record> {
        self.read(key.stream(), &key.subject(job)).await
    }

    /// From the end of its submission until its output is removed.
    pub async fn is_queued(&self, job: JobId) -> bool {
        let ticket = job.ticket();
        self.persist(|| self.link.has_subject(Stream::Queue.name(), &ticket)).await
    }

    /// Quicker than [`Store::read`], but the server that answers may be behind, and `None` proves nothing.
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
        let bytes = self.persist_with(self.down.transfer(likely_bytes), fetch).await?;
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
