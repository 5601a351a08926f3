//! What passes between a node and whatever drives it.

use super::Matchmaker;
use super::tie::TieId;
use crate::protocol::{
    Address, End, Ending, Envelope, JobId, JobSpec, Key, Progress, Revision, SegmentKey, Shelf,
    UnitId,
};
use crate::unit::{Command, Event};
use bytes::Bytes;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use xvm_bytecode::Program;

pub enum Input {
    Message(Envelope),
    Job(JobId, JobInput),
    /// The work queue has leased a job to this node.
    Appointed(JobId, Appointment),
    /// While the hub cannot be reached, nobody's silence means anything.
    Connected(bool),
    /// The cluster's lease has been changed.
    Lease(Duration),
    Drain,
}

#[derive(Debug)]
pub enum JobInput {
    Event(Seat, Event),
    Written(Ticket, Written),
    Read(Ticket, Option<(Revision, Bytes)>),
    /// The record of a watched segment.
    Segment(SegmentKey, Bytes),
    /// What an audit has proved.
    Deadlock(Ending),
    /// The worker has dropped the job's units, for this reason, and can take them again later.
    Evicted(String),
    /// The job must leave the node for good, for this reason.
    Dismissed(String),
}

pub struct Appointment {
    pub spec: JobSpec,
    pub program: Arc<Program>,
    /// How long ago the job was submitted.
    pub age: Duration,
    /// Whether a node has been given its main task before.
    pub has_started: bool,
    pub matchmaker: Box<dyn Matchmaker>,
}

#[derive(Debug)]
pub enum Action {
    Send(Address, Envelope),
    Job(JobId, JobAction),
    /// The node has been drained.
    Stop,
}

#[derive(Debug)]
pub enum JobAction {
    /// Comes before all others.
    Open(Arc<Traffic>),
    /// Drops the job's units. Unless it `is_over`, the node merely has nothing to do for it.
    Close {
        is_over: bool,
    },
    Command(Seat, Command),
    Request(Request),
    /// Asks for [`crate::unit::find_deadlock`].
    Audit,
    Progress(Progress),
    /// Ends the job.
    End(End),
    /// Gives the job back to the work queue.
    Resign,
    /// Leaves the job's lease to the node that has it now.
    StepDown,
}

/// It is tried until the hub answers, or until the job is closed.
#[derive(Debug)]
pub enum Request {
    /// Stores `bytes` if the record is at the revision `over`.
    Write {
        key: Key,
        bytes: Bytes,
        over: Revision,
        ticket: Ticket,
    },
    Read(Key, Ticket),
    /// Removes a segment's record.
    Free(SegmentKey),
    Discard(Shelf),
    /// Until the segment is there.
    Watch(SegmentKey),
    Unwatch(SegmentKey),
}

#[derive(Clone, Debug)]
pub enum Written {
    At(Revision),
    /// The record was something else: this, if it exists.
    Refused(Option<Bytes>),
}

/// One stay of a unit on a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat {
    pub unit: UnitId,
    pub(super) stay: u64,
}

/// Comes back with the answer.
#[derive(Clone, Copy, Debug)]
pub struct Ticket(pub(super) Asker);

#[derive(Clone, Copy, Debug)]
pub(super) enum Asker {
    /// With the position of a segment among those that are being written.
    Holding(Seat, usize),
    /// With the number of the request.
    Tie(TieId, u64),
}

/// A job's payload bytes on one node.
#[derive(Debug, Default)]
pub struct Traffic {
    pub sent: AtomicU64,
    pub fetched: AtomicU64,
    /// How many writes wait until the hub has room.
    pub waiting_for_room: AtomicU64,
}

impl Traffic {
    pub fn waits_for_room(&self) -> bool {
        self.waiting_for_room.load(Relaxed) > 0
    }
}
