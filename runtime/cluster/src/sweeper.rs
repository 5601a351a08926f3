//! Removes records that belong to no job in the queue. A submitter that is killed leaves some, and a
//! nats-server that is killed brings back some that were purged.

use crate::store::Store;
use std::collections::HashMap;
use std::time::Duration;
use xvm_cluster_core::protocol::{JobId, Key, Stream};

/// A submission writes its ticket last, so only records that have lain still for this many sweeps
/// go. An outage of the hub, however long, delays just one.
const TIMEOUT: u32 = 3;

pub struct Sweeper {
    store: Store,
    /// For each job with no ticket, how many records it has, and how many sweeps have found it so.
    suspects: HashMap<JobId, (usize, u32)>,
}

impl Sweeper {
    pub fn new(store: Store) -> Sweeper {
        Sweeper { store, suspects: HashMap::new() }
    }

    pub async fn sweep_every(mut self, interval: Duration) {
        loop {
            tokio::time::sleep(interval).await;
            self.sweep().await;
        }
    }

    pub async fn sweep(&mut self) {
        let earlier = std::mem::take(&mut self.suspects);
        let records = self.count_records(&[Stream::Work, Stream::Jobs]).await;
        let tickets = self.count_records(&[Stream::Queue]).await;
        for (job, count) in records.into_iter().filter(|(job, _)| !tickets.contains_key(job)) {
            let sweeps = earlier.get(&job).filter(|it| it.0 == count).map_or(1, |it| it.1 + 1);
            if sweeps < TIMEOUT {
                self.suspects.insert(job, (count, sweeps));
            } else if !self.store.is_queued(job).await {
                self.settle(job).await;
            }
        }
    }

    /// A job that is older than the queue has lost its ticket with an earlier queue, and gets a new one.
    async fn settle(&self, job: JobId) {
        let store = &self.store;
        match store.read_key(job, Key::Spec).await {
            Some(spec) if spec.time < store.info(Stream::Queue).await.created => {
                store.write(Stream::Queue, &job.ticket(), Default::default(), 0).await;
            }
            _ => store.purge_all(job).await,
        }
    }

    async fn count_records(&self, streams: &[Stream]) -> HashMap<JobId, usize> {
        let mut counts = HashMap::new();
        for stream in streams {
            let subjects = self.store.persist(|| self.store.link.subjects(stream.name())).await;
            for job in subjects.iter().filter_map(|subject| JobId::in_subject(subject)) {
                *counts.entry(job).or_default() += 1;
            }
        }
        counts
    }
}
