//! What all parts of a node share: who it is, the time, and where their decisions go.

use super::{Action, JobAction, Request};
use crate::protocol::{Address, Envelope, JobId, JobMessage, Message, NodeId, Peer};
use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

/// A lease is renewed this often while it lasts.
pub const BEATS_PER_LEASE: u32 = 5;

/// The most items in one message's list.
pub const MAX_LIST: usize = 2048;

pub struct Outbox {
    pub me: Peer,
    pub threads: u32,
    pub lease: Duration,
    pub now: Instant,
    pub is_draining: bool,
    pub actions: VecDeque<Action>,
    /// What the node tells itself does not go through the hub.
    pub own_messages: VecDeque<Message>,
    /// The jobs that this node is the steward of.
    pub stewarded: BTreeSet<JobId>,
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

    pub fn tell(&mut self, node: NodeId, job: JobId, message: JobMessage) {
        self.send(Address::Node(node), Message::Job(job, message));
    }

    pub fn tell_steward(&mut self, job: JobId, message: JobMessage) {
        self.send(Address::Steward(job), Message::Job(job, message));
    }

    pub fn send(&mut self, to: Address, message: Message) {
        match to {
            Address::Node(node) if node == self.me.id => {
                return self.own_messages.push_back(message);
            }
            Address::Steward(job) if self.stewarded.contains(&job) => {
                return self.own_messages.push_back(message);
            }
            Address::Stewards if !self.stewarded.is_empty() => {
                self.own_messages.push_back(message.clone());
            }
            _ => {}
        }
        let action = Action::Send(to, Envelope { from: Some(self.me.clone()), message });
        match to {
            // A status must not arrive after the demand that this node's results lead to.
            Address::Stewards => self.actions.push_front(action),
            _ => self.actions.push_back(action),
        }
    }
}
