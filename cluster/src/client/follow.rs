//! Reading a job's output and progress, from its first line, while it runs or afterwards.

use super::{Client, ClientError};
use crate::protocol::{End, Ending, JobId, Key, Progress, Revision, Stream, Wish, decode};
use crate::store::Record;
use async_nats::Subscriber;
use bytes::Bytes;
use futures_util::{FutureExt, StreamExt};
use std::time::{Duration, Instant};
use xvm_runtime::watch::Lane;

/// A record is seen on its way to the hub a moment before it can be read there.
const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

/// How long a job may lie in the queue before its user is told.
const NOTABLE_WAIT: Duration = Duration::from_secs(2);

pub struct Follower<'a> {
    client: &'a Client,
    job: JobId,
    max_wait: Duration,
    /// Only says when to look. The records themselves are read in order, whatever is lost here.
    hints: Option<Subscriber>,
    revision: Revision,
    output_len: u64,
    /// When the job, if nothing is heard of it, must be without a steward.
    unattended_at: Instant,
    has_said_so: bool,
}

pub enum Update {
    /// The next bytes of standard output.
    Output(Bytes),
    Progress(Progress),
    Trace(Lane),
    /// No worker is looking after the job.
    Unattended,
    End(End),
}

impl<'a> Follower<'a> {
    pub(super) async fn new(client: &'a Client, job: JobId, max_wait: Duration) -> Follower<'a> {
        let hints = client.store.link.client.subscribe(Stream::Jobs.subject(job, ">")).await.ok();
        let unattended_at = Instant::now() + NOTABLE_WAIT;
        Follower {
            client,
            job,
            max_wait,
            hints,
            revision: 0,
            output_len: 0,
            unattended_at,
            has_said_so: false,
        }
    }

    /// Not to be called after [`Update::End`].
    pub async fn next(&mut self) -> Result<Update, ClientError> {
        let (store, filter) = (&self.client.store, Stream::Jobs.subject(self.job, ">"));
        let mut pause = LONGEST_PAUSE;
        loop {
            // What is hinted at from here on may not be in the answer.
            while self.hint().now_or_never().is_some() {
                pause = SHORTEST_PAUSE;
            }
            let asked = Instant::now();
            let record = store.next(Stream::Jobs, &filter, self.revision).await;
            // While the hub is away, the workers cannot be heard.
            if asked.elapsed() > NOTABLE_WAIT {
                self.unattended_at = Instant::now() + 2 * store.link.lease;
            }
            let update = match record {
                Some(record) => self.read(record)?,
                None => {
                    if let Some(update) = self.check_attendance().await? {
                        return Ok(update);
                    }
                    let is_hinted = tokio::time::timeout(pause, self.hint()).await.is_ok();
                    pause = if is_hinted { SHORTEST_PAUSE } else { LONGEST_PAUSE.min(2 * pause) };
                    None
                }
            };
            if let Some(update) = update {
                return Ok(update);
            }
        }
    }

    async fn hint(&mut self) {
        let hint = async { self.hints.as_mut()?.next().await };
        if hint.await.is_none() {
            std::future::pending().await
        }
    }

    fn read(&mut self, record: Record) -> Result<Option<Update>, ClientError> {
        let (job, mut bytes) = (self.job, record.bytes);
        let malformed = |why| ClientError::Malformed(job, why);
        self.revision = record.revision;
        Ok(match Key::parse(&record.subject).map(|(_, key)| key) {
            Some(Key::Output { offset, .. }) => {
                let seen =
                    self.output_len.checked_sub(offset).ok_or(ClientError::OutputLost(job))?;
                let new = bytes.split_off(seen.min(bytes.len() as u64) as usize);
                self.output_len += new.len() as u64;
                (!new.is_empty()).then_some(Update::Output(new))
            }
            Some(Key::Progress) => {
                // A lost steward is replaced after one lease.
                self.unattended_at = Instant::now() + 2 * self.client.store.link.lease;
                self.has_said_so = false;
                Some(Update::Progress(decode(&bytes).map_err(malformed)?))
            }
            Some(Key::Trace(_)) => Some(Update::Trace(decode(&bytes).map_err(malformed)?)),
            Some(Key::End) => Some(Update::End(decode(&bytes).map_err(malformed)?)),
            _ => None,
        })
    }

    /// With no worker at all there is no steward to end the wait, so that is done here.
    async fn check_attendance(&mut self) -> Result<Option<Update>, ClientError> {
        let Some(waited) = Instant::now().checked_duration_since(self.unattended_at) else {
            return Ok(None);
        };
        self.client.spec(self.job).await?;
        if !std::mem::replace(&mut self.has_said_so, true) {
            return Ok(Some(Update::Unattended));
        }
        if waited >= self.max_wait {
            self.client
                .end(self.job, Ending::waited_too_long(&Wish::default(), self.max_wait))
                .await;
        }
        Ok(None)
    }
}
