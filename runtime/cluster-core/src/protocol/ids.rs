//! The names of jobs, nodes, groups, tasks and segments.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use xvm_machine::{Ordinal, SegmentId};

/// Random. Users see it as twelve hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct JobId(u64);

/// Random for each start of a worker, so a worker that is started again is another node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u64);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Peer {
    pub id: NodeId,
    pub name: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GroupId {
    /// The serial of the group that this one was split off, so that a rerun can find its results.
    pub origin: u64,
    pub serial: u64,
}

/// Follows from the parent's and the fork's ordinal, so it is the same in every run. The default
/// is the parent that the main task would have.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TaskId(u128);

/// A segment's name, hashed to fit into a subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SegmentKey(pub(super) u128);

impl JobId {
    pub fn new(entropy: u64) -> JobId {
        JobId(entropy >> 16)
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:012x}", self.0)
    }
}

impl FromStr for JobId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<JobId, Self::Err> {
        let id = u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 12);
        id.map(JobId).ok_or("a job is named by the twelve digits that `xvm submit` printed")
    }
}

impl Serialize for JobId {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() { to.collect_str(self) } else { to.serialize_u64(self.0) }
    }
}

impl GroupId {
    /// The group of the main task.
    pub const MAIN: GroupId = GroupId { origin: 0, serial: 0 };
}

impl TaskId {
    /// Enough to tell the tasks of a timeline apart.
    pub fn abridged(self) -> u64 {
        self.0 as u64
    }

    #[inline]
    pub fn child(self, fork: Ordinal) -> TaskId {
        TaskId(scramble(self.0 ^ u128::from(fork)))
    }

    /// Names the task's `count`th `PUT` or `TAKE`.
    #[inline]
    pub fn operation(self, count: u64) -> u64 {
        scramble(!self.0 ^ u128::from(count)) as u64
    }
}

impl From<&SegmentId> for SegmentKey {
    fn from(id: &SegmentId) -> SegmentKey {
        let hash = blake3::hash(&super::encode(&(id.key, &id.at[..])));
        SegmentKey(u128::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash is longer")))
    }
}

/// A bijection in which each bit depends on all. Every fork pays for it, so it is no real hash.
#[inline]
pub fn scramble(bits: u128) -> u128 {
    const ODD: u128 = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835;
    let round = |bits: u128| {
        let product = bits.wrapping_add(ODD).wrapping_mul(ODD);
        product ^ (product >> 64)
    };
    round(round(bits))
}
