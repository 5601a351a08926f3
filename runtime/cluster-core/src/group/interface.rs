//! What passes between a group and the node that holds it.

use crate::protocol::{
    Conclusion, Ending, GroupId, Image, JobSpec, Package, Peer, PlacementKey, Results, Retention,
    Revision, SegmentKey, SegmentRecord, Taken, TaskId,
};
use bytes::Bytes;
use std::io;
use std::sync::Arc;
use std::time::Instant;
use xvm_bytecode::{Instr, Pc, Program};
use xvm_machine::budget::Budget;
use xvm_machine::state::{DecodeError, Decoder, Encoder};

/// The job, as all of its groups on one node see it.
pub struct JobContext {
    pub spec: JobSpec,
    pub program: Arc<Program>,
    pub node: Arc<str>,
    /// The thread that works on a group has entered it.
    pub budget: Arc<Budget>,
    /// What a job can get on the node. The job's own limit may be lower.
    pub node_memory: u64,
    pub has_segments: bool,
}

impl JobContext {
    /// `is_over` is asked whenever the job's memory grows.
    pub fn new(
        spec: JobSpec,
        program: Arc<Program>,
        node: Arc<str>,
        node_memory: u64,
        is_over: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Self {
        let limit = spec.options.max_memory.unwrap_or(u64::MAX).min(node_memory);
        let (budget, has_segments) = (Budget::shared(limit, is_over), has_segments(&program));
        JobContext { has_segments, spec, program, node, budget, node_memory }
    }

    /// A copy of a group's lines is outside the job's memory, and may take a quarter of the node's more.
    pub(super) fn encoder(&self) -> Encoder {
        let room = self.node_memory.saturating_add(self.node_memory / 4);
        Encoder::at_most(room.saturating_sub(self.budget.used()))
    }
}

pub fn has_segments(program: &Program) -> bool {
    program.code.iter().any(|instr| matches!(instr, Instr::Put(_) | Instr::Take(_)))
}

/// The hub's pieces and records. Each call returns when it is done.
pub trait Archive {
    fn seal(&mut self, encoder: Encoder, retention: Retention) -> io::Result<Image>;

    fn open<'p>(&mut self, image: &Image, program: &'p Program)
    -> Result<Decoder<'p>, DecodeError>;

    /// The records after `revision` of the groups that were split off `group`.
    fn split_off(&mut self, group: GroupId, revision: Revision) -> io::Result<Vec<Bytes>>;
}

/// The thread that works on a group.
pub trait Environment {
    fn archive(&mut self) -> &mut dyn Archive;

    fn now(&mut self) -> Instant;

    fn next_command(&mut self) -> Option<Command>;

    fn has_command(&mut self) -> bool;

    /// Whether another group should have the thread.
    fn time_slice_is_over(&mut self, now: Instant) -> bool;

    fn tell(&mut self, event: Event);

    /// In a job that is traced: a task has run from `pc`, since `start`.
    fn saw_run(&mut self, _task: TaskId, _pc: Pc, _start: Instant, _event: &xvm_machine::Event) {}
}

/// What a node tells one of its groups.
#[derive(Debug)]
pub enum Command {
    /// Always the first. `entropy` makes the ids of the groups that this one will split off.
    Start {
        package: Package,
        entropy: u64,
    },
    /// Forks with this place may stay here for now.
    Admit(PlacementKey),
    /// Split off spare tasks with this place, for that node.
    Split(PlacementKey, Peer),
    Deliver(GroupId, Results),
    Segment(SegmentKey, SegmentRecord),
    /// The oldest [`Write`] is done.
    Written,
    /// See [`crate::protocol::Probe::is_committed`].
    Commit,
    /// Take a checkpoint, if no task can run.
    Settle,
    /// Move to that node, or to any other.
    Leave(Option<Peer>),
    Stop,
}

/// What a group tells its node.
#[derive(Debug)]
pub enum Event {
    Load(Load),
    /// A new group. The supervision of the groups in `with` goes with it.
    Split {
        group: GroupId,
        package: Package,
        to: Option<Peer>,
        with: Vec<GroupId>,
    },
    /// A group that an earlier holder of this one split off.
    Inherited(GroupId, Package),
    Watch(SegmentKey),
    Unwatch(SegmentKey),
    Write(Write),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    pub tasks: u64,
    /// Since the group started here.
    pub done: u64,
    pub is_active: bool,
    /// The place of tasks that are worth giving away, and to how many idle threads.
    pub spare: Option<(PlacementKey, u32)>,
}

/// What must reach the hub in order: nothing may count on a line or a segment that could be lost.
#[derive(Debug)]
pub enum Write {
    Output {
        offset: u64,
        bytes: Bytes,
    },
    Segments(Vec<Put>),
    Checkpoint(Checkpoint),
    Results(Results),
    /// The group has stopped here, to go on from `image`.
    Departure {
        image: Image,
        place: PlacementKey,
        to: Destination,
    },
    /// The main task has ended.
    Conclusion(Conclusion),
    /// The job cannot go on, unless this is a stale copy of the group.
    Failure(Ending),
    /// The group cannot go on here.
    Overflow(Overflow),
}

impl Write {
    /// Whether the group does nothing more on this node.
    pub fn is_last(&self) -> bool {
        match self {
            Write::Output { .. } | Write::Segments(_) | Write::Checkpoint(_) => false,
            Write::Results(results) => results.is_final,
            Write::Departure { .. }
            | Write::Conclusion(_)
            | Write::Failure(_)
            | Write::Overflow(_) => true,
        }
    }
}

/// The job needs more memory than the node has for it.
#[derive(Debug)]
pub struct Overflow {
    /// The bytes that were too few.
    pub memory: u64,
    pub reason: String,
}

#[derive(Debug)]
pub struct Put {
    pub segment: SegmentKey,
    /// As a message names it.
    pub name: String,
    pub record: SegmentRecord,
}

#[derive(Debug)]
pub struct Checkpoint {
    pub image: Image,
    pub place: PlacementKey,
    pub is_stalled: bool,
    /// The takes that no retry will repeat once this is stored.
    pub released: Vec<Taken>,
}

#[derive(Debug)]
pub enum Destination {
    /// Where the coordinator finds that its place is.
    ItsPlace,
    Node(Peer),
    /// Wherever its supervisor sends it.
    Elsewhere,
}

/// When a group wants a thread again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Now,
    /// At its next command, or else at this time.
    Later(Option<Instant>),
    Never,
}
