//! What nodes and clients tell each other, and what they keep in the hub.
//!
//! The order of the variants and fields here is the format, and a hub's data outlives a release:
//! only append variants, and raise [`VERSION`] for anything else.

mod ids;
mod messages;
mod records;
mod subjects;

pub use ids::{GroupId, JobId, NodeId, Peer, SegmentKey, TaskId, scramble};
pub use messages::{
    Conclusion, Demand, Dispatch, Envelope, Grant, JobLoad, JobMessage, Message, Probe, Results,
    Status, Taken,
};
pub use records::{
    Constraint, End, Ending, Engine, Image, JobOptions, JobSpec, Package, PlacementKey, ProgramRef,
    Progress, Retention, Revision, Saved, SegmentRecord, Stats, Tally, Unplaced,
};
pub use subjects::{Address, Key, Stream};

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The first byte of every message and record.
pub const VERSION: u8 = 1;

/// NATS's default `max_payload`. Every message and record is cut to fit it.
pub const PAYLOAD_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Malformed {
    #[error("it has format version {0}, and this release reads {VERSION}")]
    Version(u8),
    #[error("it is cut short or garbled")]
    Garbled,
}

pub fn encode(value: &impl Serialize) -> Bytes {
    postcard::to_stdvec(&(VERSION, value)).expect("every list knows its length").into()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    match bytes.split_first() {
        Some((&VERSION, body)) => match postcard::take_from_bytes(body) {
            Ok((value, [])) => Ok(value),
            _ => Err(Malformed::Garbled),
        },
        Some((&version, _)) => Err(Malformed::Version(version)),
        None => Err(Malformed::Garbled),
    }
}
