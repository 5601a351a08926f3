//! What passes between a node and whatever drives it.

use crate::group::{Command, Event};
use crate::matchmaking::Matchmaker;
use crate::protocol::{
    Address, End, Ending, Envelope, GroupId, JobId, JobSpec, Key, Progress, Retention, Revision,
    SegmentKey,
};
use bytes::Bytes;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use xvm_bytecode::Program;

/// What happens to a node.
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
    Event(Attempt, Event),
    Written(Ticket, Written),
    Read(Ticket, Option<(Revision, Bytes)>),
    /// The record of a watched segment.
    Segment(SegmentKey, Bytes),
    /// What an audit has proved.
    Deadlock(Ending),
    /// The worker has dropped the job's groups, for this reason, and can take them again later.
    Evicted(String),
    /// The job must leave the node for good, for this reason.
    Dismissed(String),
}

/// What a node needs to become a job's coordinator.
pub struct Appointment {
    pub spec: JobSpec,
    pub program: Arc<Program>,
    /// How long ago the job was submitted.
    pub age: Duration,
    /// Whether a node has been given its main task before.
    pub has_started: bool,
    pub matchmaker: Box<dyn Matchmaker>,
}

/// What a node has decided that its worker must do.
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
    /// Drops the job's groups. Unless it `is_over`, the node merely has nothing to do for it.
    Close {
        is_over: bool,
    },
    Command(Attempt, Command),
    Request(Request),
    /// Asks for [`crate::group::find_deadlock`].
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
    Discard(Retention),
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

/// One try at running a group on one node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Attempt {
    pub group: GroupId,
    pub(super) number: u64,
}

/// Comes back with the answer.
#[derive(Clone, Copy, Debug)]
pub struct Ticket(pub(super) Requester);

#[derive(Clone, Copy, Debug)]
pub(super) enum Requester {
    /// With the position of a segment among those that are being written.
    Assignment(Attempt, usize),
    /// With the number of the request.
    Supervisor(SupervisionId, u64),
}

/// A group, and on whose behalf this node supervises it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SupervisionId {
    pub group: GroupId,
    pub owner: Owner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    Coordinator,
    /// The group was held here, and is on its way to another node.
    Departure,
    /// It is a remote child of this group.
    Group(GroupId),
}

impl SupervisionId {
    pub const MAIN: SupervisionId =
        SupervisionId { group: GroupId::MAIN, owner: Owner::Coordinator };

    pub fn departure(group: GroupId) -> SupervisionId {
        SupervisionId { group, owner: Owner::Departure }
    }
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
