//! Storing records. While the hub has no room for one, the write waits.

use super::{Shortage, Store};
use async_nats::jetstream::context::{PublishError, PublishErrorKind};
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::{self, ErrorCode};
use bytes::Bytes;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use xvm_cluster_core::node::{Traffic, Written};
use xvm_cluster_core::protocol::{JobId, Key, Revision, Stream};

/// While room is low, a job may send this much from each node.
const SMALL_JOB_BYTES: u64 = 1 << 20;

const RETRY_DELAY: Duration = Duration::from_millis(200);

/// An election among the hub's servers is over sooner than this.
const NOTABLE_SILENCE: Duration = Duration::from_secs(15);

enum Answer {
    Stored(Revision),
    OtherRevision,
    NoRoom,
}

/// Counts a write as waiting for room, for as long as it lives.
struct Waiting<'a>(&'a Traffic);

impl Store {
    /// Stores `bytes` if the record is at the revision `over`.
    pub async fn write(
        &self,
        stream: Stream,
        subject: &str,
        bytes: Bytes,
        over: Revision,
    ) -> Written {
        loop {
            if let Some(revision) = self.publish(subject, &bytes, Some(over)).await {
                return Written::At(revision);
            }
            match self.read(stream, subject).await {
                // An earlier try got through, and its answer did not.
                Some(record) if record.bytes == bytes => return Written::At(record.revision),
                // The server refuses in the same words when it cannot read the old record.
                Some(record) if record.revision == over => tokio::time::sleep(RETRY_DELAY).await,
                other => return Written::Refused(other.map(|record| record.bytes)),
            }
        }
    }

    pub async fn write_key(&self, job: JobId, key: Key, bytes: Bytes, over: Revision) -> Written {
        self.write(key.stream(), &key.subject(job), bytes, over).await
    }

    pub async fn overwrite(&self, subject: &str, bytes: Bytes) {
        self.publish(subject, &bytes, None).await;
    }

    /// Completes once writes through this store have waited for room for `timeout` on end.
    pub async fn out_of_room(&self, timeout: Duration) {
        let mut waited = Duration::ZERO;
        while waited <= timeout {
            tokio::time::sleep(RETRY_DELAY).await;
            waited =
                if self.traffic.waits_for_room() { waited + RETRY_DELAY } else { Duration::ZERO };
        }
    }

    /// `None` if the record is not at the revision `over`.
    async fn publish(
        &self,
        subject: &str,
        bytes: &Bytes,
        over: Option<Revision>,
    ) -> Option<Revision> {
        let mut waiting = None;
        loop {
            let tries = self.persist_with(self.up.transfer(bytes.len()), || {
                self.try_publish(subject, bytes, over)
            });
            let answer = tokio::select! {
                biased;
                answer = tries => answer,
                never = self.report_silence() => never,
            };
            match answer {
                Answer::Stored(revision) => return Some(revision),
                Answer::OtherRevision => return None,
                Answer::NoRoom => {
                    waiting.get_or_insert_with(|| Waiting::new(&self.traffic));
                    self.shortages.current().inspect(|shortage| self.warn(shortage));
                    tokio::time::sleep(RETRY_DELAY).await;
                }
            }
        }
    }

    async fn try_publish(
        &self,
        subject: &str,
        bytes: &Bytes,
        over: Option<Revision>,
    ) -> Result<Answer, PublishError> {
        let is_large = self.traffic.sent.load(Relaxed) + bytes.len() as u64 > SMALL_JOB_BYTES;
        if self.is_for_job && is_large && self.shortages.current() == Some(Shortage::Low) {
            return Ok(Answer::NoRoom);
        }
        let mut message = PublishMessage::build().payload(bytes.clone());
        if let Some(revision) = over {
            message = message.expected_last_subject_sequence(revision);
        }
        self.count_sent(bytes.len());
        match self.link.jetstream.send_publish(subject.to_owned(), message).await?.await {
            Ok(ack) => Ok(Answer::Stored(ack.sequence)),
            Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => {
                Ok(Answer::OtherRevision)
            }
            Err(error) if says_hub_is_full(&error) => {
                self.shortages.report(Shortage::Full);
                Ok(Answer::NoRoom)
            }
            Err(error) => Err(error),
        }
    }

    /// Newer servers give no answer at all once their disk has been full. Only a small record is
    /// timed, since a large one may be on a slow link.
    async fn report_silence(&self) -> Answer {
        if self.is_for_job {
            std::future::pending::<()>().await;
        }
        let mut silence = Duration::ZERO;
        loop {
            tokio::time::sleep(RETRY_DELAY).await;
            silence = if self.is_connected() { silence + RETRY_DELAY } else { Duration::ZERO };
            if silence > NOTABLE_SILENCE {
                self.shortages.report(Shortage::Unanswered);
            }
        }
    }
}

impl<'a> Waiting<'a> {
    fn new(traffic: &'a Traffic) -> Waiting<'a> {
        traffic.waiting_for_room.fetch_add(1, Relaxed);
        Waiting(traffic)
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.waiting_for_room.fetch_sub(1, Relaxed);
    }
}

pub fn says_hub_is_full(error: &PublishError) -> bool {
    const FULL: [ErrorCode; 4] = [
        ErrorCode::INSUFFICIENT_RESOURCES,
        ErrorCode::ACCOUNT_RESOURCES_EXCEEDED,
        ErrorCode::STORAGE_RESOURCES_EXCEEDED,
        ErrorCode::STREAM_STORE_FAILED,
    ];
    let refusal =
        std::error::Error::source(error).and_then(|it| it.downcast_ref::<jetstream::Error>());
    refusal.is_some_and(|refusal| FULL.contains(&refusal.error_code()))
}
