//! What nodes tell each other. Any message may be lost, repeated or late.

use super::{
    Ending, Image, JobId, Package, Peer, PlacementKey, Retention, Revision, SegmentKey, Tally,
};
use super::{GroupId, NodeId};
use serde::{Deserialize, Serialize};
use std::net::IpAddr;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Envelope {
    /// `None` for a client.
    pub from: Option<Peer>,
    pub message: Message,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Message {
    Job(JobId, JobMessage),
    Status(Status),
    /// Asks for a [`Status`].
    StatusRequest,
    /// The sender is now the job's coordinator. It is a status request too.
    Takeover(JobId),
    /// The job has ended.
    Over(JobId),
    Drain,
    /// The sender has been drained.
    Left,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum JobMessage {
    // From a group's supervisor.
    Dispatch(Dispatch),
    Probe(Vec<Probe>),
    // To it.
    Held(Vec<GroupId>),
    /// The sender does not hold these, so their records say what became of them.
    Gone(Vec<GroupId>),
    Results(GroupId, Results),
    // From the coordinator.
    Grant(Grant),
    /// Nothing runs: stalled groups are to be saved, so that a deadlock can be proved.
    Settle,
    // To it.
    Release(Vec<Taken>),
    Conclusion(Conclusion),
}

/// Run this group, unless you do already.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dispatch {
    pub group: GroupId,
    pub package: Package,
    /// Of the group's record.
    pub revision: Revision,
    pub supervisor: NodeId,
}

/// Renews a group's lease, and makes the sender its supervisor.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Probe {
    pub group: GroupId,
    /// Whether an unbroken chain of checkpoints leads from the main group to this one. Then no other
    /// group will ever compute its tasks.
    pub is_committed: bool,
    /// Of the last results that arrived.
    pub digest: u64,
}

/// The outcomes of those of a group's first tasks that have ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    pub image: Image,
    /// Of which tasks they are.
    pub digest: u64,
    /// Whether nothing is left of the group.
    pub is_final: bool,
}

/// Sent to the coordinators whenever it changes, and once a beat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    /// Rises with each one.
    pub serial: u64,
    pub addresses: Vec<IpAddr>,
    /// 0 while the node is drained.
    pub threads: u32,
    pub jobs: Vec<JobLoad>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JobLoad {
    pub job: JobId,
    /// Tells the counts here from those of an earlier time that the node worked on the job.
    pub epoch: u64,
    /// Groups that can run.
    pub active: u32,
    /// How many dispatches have arrived.
    pub dispatches: u64,
    pub demands: Vec<Demand>,
    pub tasks: u64,
    pub done: u64,
    pub bytes_sent: u64,
    pub bytes_fetched: u64,
    /// Why the node takes no more of the job for now.
    pub refusal: Option<String>,
    /// Whether it has something for the job that the hub has no room for.
    pub waits_for_room: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Demand {
    pub place: PlacementKey,
    pub groups: u32,
    pub tasks: u64,
    /// False for tasks that can as well stay where they are.
    pub is_urgent: bool,
}

/// The answer to a [`Demand`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Grant {
    /// Deal the waiting groups to these nodes, in turn.
    Deal(PlacementKey, Vec<Peer>),
    /// Send them all to this node, and for a beat those that follow.
    Standing(PlacementKey, Peer),
    /// These nodes have a thread to spare.
    Idle(PlacementKey, Vec<Peer>),
}

/// One `TAKE`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Taken {
    pub segment: SegmentKey,
    pub retention: Retention,
    /// The same in every run, so that a retry counts once.
    pub take: u64,
    /// How many takes free the segment.
    pub of: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conclusion {
    pub ending: Ending,
    /// Known only when every task has ended.
    pub tally: Option<Tally>,
}

impl From<Ending> for Conclusion {
    fn from(ending: Ending) -> Conclusion {
        Conclusion { ending, tally: None }
    }
}
