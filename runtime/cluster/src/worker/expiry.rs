//! Removing a finished job when its time is up. That needs no write, so it works in a hub that is full.

use crate::store::{Record, Store};
use async_nats::jetstream::AckKind;
use std::time::Duration;
use xvm_cluster_core::node::BEATS_PER_LEASE;
use xvm_cluster_core::protocol::{JobId, Key, Stream};

/// The submitter may shorten the time meanwhile, once it has the output.
const LONGEST_DELAY: Duration = Duration::from_secs(3600);

/// The queue's own timer brings the job back when its output is due to go.
pub async fn expire(store: &Store, job: JobId, end: Record) -> AckKind {
    // A record that this release cannot read is no reason to remove anything.
    let left = match store.read_key(job, Key::Spec).await {
        None => None,
        Some(spec) => match store.keep(job, &spec).await {
            None => Some(LONGEST_DELAY),
            Some(keep) => keep.checked_sub(age_of(store, &end).await),
        },
    };
    let Some(left) = left else { return remove(store, job).await };
    AckKind::Nak(Some(left.min(LONGEST_DELAY).max(store.link.lease() / BEATS_PER_LEASE)))
}

pub async fn remove(store: &Store, job: JobId) -> AckKind {
    store.purge_all(job).await;
    AckKind::Ack
}

pub async fn age_of(store: &Store, record: &Record) -> Duration {
    store.info(Stream::Jobs).await.now.duration_since(record.time).unwrap_or_default()
}
