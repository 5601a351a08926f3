//! One thread's record of a traced job, which it stores in the hub part by part.

use crate::pieces::HubArchive;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};
use xvm_cluster_core::protocol::{JobId, Key, encode};
use xvm_jobs::watch::ThreadTrace;

/// So much of its record is lost with a worker.
const INTERVAL: Duration = Duration::from_millis(100);
/// Well within one message.
const MAX_PART: usize = 8192;

pub struct Tracer {
    job: JobId,
    pub lane: ThreadTrace,
    stored_at: Instant,
}

impl Tracer {
    pub fn new(job: JobId, node: &str) -> Tracer {
        Tracer { job, lane: ThreadTrace::new(node.into(), random()), stored_at: Instant::now() }
    }

    pub fn is_due(&self, now: Instant) -> bool {
        now >= self.stored_at + INTERVAL || self.lane.spans.len() >= MAX_PART
    }

    /// Returns once the hub has it, so that it comes before the job's end.
    pub fn store(&mut self, archive: &HubArchive) {
        if let Some(part) = self.lane.take_part() {
            let subject = Key::Trace(random()).subject(self.job);
            // It fails only once the job is over.
            _ = archive.wait(archive.store().overwrite(&subject, encode(&part)));
        }
        self.stored_at = Instant::now();
    }
}

fn random() -> u64 {
    RandomState::new().hash_one(())
}
