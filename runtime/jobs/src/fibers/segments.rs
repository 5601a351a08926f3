//! A job's segments, which all its threads share.

use super::Fiber;
use std::sync::{Mutex, MutexGuard, OnceLock};
use xvm_machine::{SegmentId, lock};
use xvm_scheduler::Segments;

const SHARDS: usize = 16;

/// So many segments with consecutive numbers lie in one shard. A producer and a consumer then each
/// keep a lock for a while, where one lock for all would pass between their cores at every segment.
const RUN: i64 = 64;

/// A job's segments, in shards that each have a lock. They are made when the first is needed.
#[derive(Default)]
pub struct SharedSegments(OnceLock<Box<[Shard; SHARDS]>>);

#[derive(Default)]
#[repr(align(128))]
struct Shard(Mutex<Segments<Box<Fiber>>>);

impl SharedSegments {
    /// The shard that has this segment, or would have it.
    #[inline]
    pub fn of(&self, id: &SegmentId) -> MutexGuard<'_, Segments<Box<Fiber>>> {
        let runs =
            id.at.iter().fold(id.key as usize, |sum, &at| sum.wrapping_add((at / RUN) as usize));
        lock(&self.0.get_or_init(Box::default)[runs % SHARDS].0)
    }

    pub fn all(&self) -> Vec<MutexGuard<'_, Segments<Box<Fiber>>>> {
        self.0
            .get()
            .into_iter()
            .flat_map(|shards| shards.iter().map(|shard| lock(&shard.0)))
            .collect()
    }
}
