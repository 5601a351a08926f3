//! What all parts of a node share: who it is, the time, and where their decisions go.

use super::{Action, JobAction, Request};
use crate::protocol::{
    Address, Ending, Envelope, JobId, JobMessage, Malformed, Message, NodeId, Peer, Retention,
};
use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

/// A lease is renewed this often while it lasts.
pub const BEATS_PER_LEASE: u32 = 5;

/// The most items in one message's list.
pub const MAX_LIST: usize = 2048;

/// How many placements, and how many active groups, a status speaks of.
pub const MAX_DEMANDS: usize = 64;

/// How many leases a group, or a job, is kept that nobody asks after.
pub const ORPHAN_LEASES: u32 = 4;

pub struct Outbox {
    pub me: Peer,
    pub threads: u32,
    pub lease: Duration,
    pub now: Instant,
    pub is_draining: bool,
    pub actions: VecDeque<Action>,
    /// What the node tells itself does not go through the hub.
    pub own_messages: VecDeque<Message>,
    /// The jobs that this node is the coordinator of.
    pub coordinated: BTreeSet<JobId>,
    /// Whether the next status must go out at once, changed or not.
    pub status_is_urgent: bool,
    pub serial: u64,
}

impl Outbox {
    pub fn beat(&self) -> Duration {
        self.lease / BEATS_PER_LEASE
    }

    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub fn act(&mut self, job: JobId, action: JobAction) {
        self.actions.push_back(Action::Job(job, action));
    }

    pub fn ask(&mut self, job: JobId, request: Request) {
        self.act(job, JobAction::Request(request));
    }

    /// Has the hub remove the pieces that belong to one checkpoint or segment.
    pub fn discard(&mut self, job: JobId, retention: Retention) {
        if retention != Retention::Job {
            self.ask(job, Request::Discard(retention));
        }
    }

    /// Nothing can be done without a record, so one that cannot be read fails its job.
    pub fn refuse_record(&mut self, job: JobId, of: &str, why: Malformed) {
        let report = format!("error[io]: {} refused the record of a {of}: {why}", self.me.name);
        self.tell_coordinator(job, JobMessage::Conclusion(Ending::failed(report).into()));
    }

    pub fn tell(&mut self, node: NodeId, job: JobId, message: JobMessage) {
        self.send(Address::Node(node), Message::Job(job, message));
    }

    pub fn tell_coordinator(&mut self, job: JobId, message: JobMessage) {
        self.send(Address::Coordinator(job), Message::Job(job, message));
    }

    pub fn send(&mut self, to: Address, message: Message) {
        match to {
            Address::Node(node) if node == self.me.id => {
                return self.own_messages.push_back(message);
            }
            Address::Coordinator(job) if self.coordinated.contains(&job) => {
                return self.own_messages.push_back(message);
            }
            Address::Coordinators if !self.coordinated.is_empty() => {
                self.own_messages.push_back(message.clone());
            }
            _ => {}
        }
        let action = Action::Send(to, Envelope { from: Some(self.me.clone()), message });
        match to {
            // A status must not arrive after the demand that this node's results lead to.
            Address::Coordinators => self.actions.push_front(action),
            _ => self.actions.push_back(action),
        }
    }
}
