//! Reading a job's output and progress, from its first line, while it runs or afterwards. Nothing here
//! changes the job.

use super::{Client, ClientError};
use crate::store::{Record, Shortage};
use bytes::Bytes;
use futures_util::{FutureExt, StreamExt};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Notify;
use tokio_util::task::AbortOnDropHandle;
use xvm_cluster_core::protocol::{
    Constraint, End, Ending, JobId, Key, Progress, Revision, Stream, decode,
};
use xvm_jobs::watch::ThreadTrace;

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
    hints: Arc<Notify>,
    _listener: AbortOnDropHandle<()>,
    revision: Revision,
    output_len: u64,
    /// When the job, if nothing is heard of it, must be without a coordinator.
    unattended_at: Instant,
    has_said_so: bool,
    /// Since when tasks have waited for a node that the job has never had.
    never_met: Option<(Constraint, Instant)>,
    shortage: Option<Shortage>,
}

/// A job has waited for its `--max-wait`, and no node that it needs has ever been there.
pub struct Overdue {
    constraint: Constraint,
    max_wait: Duration,
    pub has_started: bool,
}

impl Overdue {
    pub fn ending(&self) -> Ending {
        Ending::waited_too_long(&self.constraint, self.max_wait)
    }
}

pub enum Update {
    /// The next bytes of standard output.
    Output(Bytes),
    Progress(Progress),
    Trace(ThreadTrace),
    /// No worker is looking after the job.
    Unattended,
    Overdue(Overdue),
    /// The hub has become short of room.
    Shortage(Shortage),
    End(End),
}

impl<'a> Follower<'a> {
    pub(super) async fn new(client: &'a Client, job: JobId, max_wait: Duration) -> Follower<'a> {
        let records = client.store.link.client.subscribe(Stream::Jobs.subject(job, ">")).await;
        let hints = Arc::new(Notify::new());
        let hint = hints.clone();
        // Each carries the output itself, and must not pile up while the reader is slow.
        let listener = tokio::spawn(async move {
            let Ok(mut records) = records else { return };
            while records.next().await.is_some() {
                hint.notify_one();
            }
        });
        let unattended_at = Instant::now() + NOTABLE_WAIT;
        Follower {
            client,
            job,
            max_wait,
            hints,
            _listener: AbortOnDropHandle::new(listener),
            revision: 0,
            output_len: 0,
            unattended_at,
            has_said_so: false,
            never_met: None,
            shortage: None,
        }
    }

    /// Not to be called after [`Update::End`].
    pub async fn next(&mut self) -> Result<Update, ClientError> {
        let client = self.client;
        client.permitted(self.next_update()).await
    }

    async fn next_update(&mut self) -> Result<Update, ClientError> {
        let (store, filter) = (&self.client.store, Stream::Jobs.subject(self.job, ">"));
        let mut pause = LONGEST_PAUSE;
        loop {
            // What is hinted at from here on may not be in the answer.
            if self.hints.notified().now_or_never().is_some() {
                pause = SHORTEST_PAUSE;
            }
            let asked = Instant::now();
            let record = store.next(Stream::Jobs, &filter, self.revision).await;
            // While the hub is away, the workers cannot be heard.
            if asked.elapsed() > NOTABLE_WAIT {
                (self.unattended_at, self.never_met) =
                    (Instant::now() + 2 * store.link.lease(), None);
            }
            let update = match record {
                Some(record) => self.read(record)?,
                None => {
                    if let Some(update) = self.check_waits().await? {
                        return Ok(update);
                    }
                    let is_hinted =
                        tokio::time::timeout(pause, self.hints.notified()).await.is_ok();
                    pause = if is_hinted { SHORTEST_PAUSE } else { LONGEST_PAUSE.min(2 * pause) };
                    None
                }
            };
            if let Some(update) = update {
                return Ok(update);
            }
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
                // A lost coordinator is replaced after one lease.
                self.unattended_at = Instant::now() + 2 * self.client.store.link.lease();
                self.has_said_so = false;
                let progress: Progress = decode(&bytes).map_err(malformed)?;
                if self.never_met.as_ref().map(|(constraint, _)| constraint)
                    != progress.never_met.as_ref()
                {
                    self.never_met =
                        progress.never_met.clone().map(|constraint| (constraint, Instant::now()));
                }
                Some(Update::Progress(progress))
            }
            Some(Key::Trace(_)) => Some(Update::Trace(decode(&bytes).map_err(malformed)?)),
            Some(Key::End) => Some(Update::End(decode(&bytes).map_err(malformed)?)),
            _ => None,
        })
    }

    /// Says why nothing happens, if that is news.
    async fn check_waits(&mut self) -> Result<Option<Update>, ClientError> {
        let (store, job, max_wait) = (&self.client.store, self.job, self.max_wait);
        let shortage = store.shortages.current();
        let is_news = std::mem::replace(&mut self.shortage, shortage) != shortage;
        if let Some(shortage) = shortage.filter(|&shortage| shortage != Shortage::Low) {
            // No worker can be heard meanwhile.
            (self.unattended_at, self.never_met) = (Instant::now() + 2 * store.link.lease(), None);
            self.client.require(job).await?;
            return Ok(is_news.then_some(Update::Shortage(shortage)));
        }
        let Some(waited) = Instant::now().checked_duration_since(self.unattended_at) else {
            // A job that has not started is ended by its coordinator.
            let overdue = self.never_met.take_if(|(_, since)| since.elapsed() >= max_wait);
            let Some((constraint, _)) = overdue else { return Ok(None) };
            let has_started = store.has_started(job).await;
            return Ok(has_started.then_some(Update::Overdue(Overdue {
                constraint,
                max_wait,
                has_started,
            })));
        };
        self.never_met = None;
        self.client.require(job).await?;
        if !std::mem::replace(&mut self.has_said_so, true) {
            return Ok(Some(Update::Unattended));
        }
        // With no worker at all there is no coordinator.
        let is_overdue =
            waited >= max_wait && !store.has_started(job).await && !store.is_over(job).await;
        let overdue = Overdue { constraint: Constraint::default(), max_wait, has_started: false };
        Ok(is_overdue.then_some(Update::Overdue(overdue)))
    }
}
