//! What passes between a unit and the node that holds it.

use crate::protocol::{
    Conclusion, Ending, Image, JobSpec, Package, Peer, Place, Results, Revision, SegmentKey,
    SegmentRecord, Shelf, Taken, TaskId, UnitId,
};
use bytes::Bytes;
use std::io;
use std::sync::Arc;
use std::time::Instant;
use xvm_bytecode::{Pc, Program};
use xvm_machine::budget::Budget;
use xvm_machine::state::{DecodeError, Decoder, Encoder};

/// The job, as all of its units on one node see it.
pub struct Setting {
    pub spec: JobSpec,
    pub program: Arc<Program>,
    pub node: Arc<str>,
    /// The thread that works on a unit has entered it.
    pub budget: Arc<Budget>,
    /// What a job can get on the node. The job's own limit may be lower.
    pub node_memory: u64,
    pub has_segments: bool,
}

/// The hub's pieces and records. Each call returns when it is done.
pub trait Archive {
    fn seal(&mut self, encoder: Encoder, shelf: Shelf) -> io::Result<Image>;

    fn open<'p>(&mut self, image: &Image, program: &'p Program)
    -> Result<Decoder<'p>, DecodeError>;

    /// The records after `revision` of the units that were split off `unit`.
    fn split_off(&mut self, unit: UnitId, revision: Revision) -> io::Result<Vec<Bytes>>;
}

/// The thread that works on a unit.
pub trait Surroundings {
    fn archive(&mut self) -> &mut dyn Archive;

    fn now(&mut self) -> Instant;

    fn next_command(&mut self) -> Option<Command>;

    fn has_command(&mut self) -> bool;

    /// Whether another unit should have the thread.
    fn turn_is_over(&mut self, now: Instant) -> bool;

    fn tell(&mut self, event: Event);

    /// In a job that is traced: a task has run from `pc`, since `start`.
    fn saw_run(&mut self, _task: TaskId, _pc: Pc, _start: Instant, _event: &xvm_machine::Event) {}
}

#[derive(Debug)]
pub enum Command {
    /// Always the first. `entropy` makes the ids of the units that this one will split off.
    Start {
        package: Package,
        entropy: u64,
    },
    /// Forks with this place may stay here for now.
    Admit(Place),
    /// Split off spare tasks with this place, for that node.
    Split(Place, Peer),
    Deliver(UnitId, Results),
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

#[derive(Debug)]
pub enum Event {
    Load(Load),
    /// A new unit. The supervision of the units in `with` goes with it.
    Split {
        unit: UnitId,
        package: Package,
        to: Option<Peer>,
        with: Vec<UnitId>,
    },
    /// A unit that an earlier holder of this one split off.
    Inherited(UnitId, Package),
    Watch(SegmentKey),
    Unwatch(SegmentKey),
    Write(Write),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    pub tasks: u64,
    /// Since the unit started here.
    pub done: u64,
    pub is_active: bool,
    /// The place of tasks that are worth giving away, and to how many idle threads.
    pub spare: Option<(Place, u32)>,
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
    /// The unit has stopped here, to go on from `image`.
    Departure {
        image: Image,
        place: Place,
        to: Destination,
    },
    /// The main task has ended.
    Conclusion(Conclusion),
    /// The job cannot go on, unless this is a stale copy of the unit.
    Failure(Ending),
    /// The unit cannot go on here.
    Overflow(Overflow),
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
    pub place: Place,
    pub is_stalled: bool,
    /// The takes that no retry will repeat once this is stored.
    pub released: Vec<Taken>,
}

#[derive(Debug)]
pub enum Destination {
    /// Where the steward finds that its place is.
    ItsPlace,
    Node(Peer),
    /// Wherever its supervisor sends it.
    Elsewhere,
}

/// When a unit wants a thread again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Now,
    /// At its next command, or else at this time.
    Later(Option<Instant>),
    Never,
}
