//! Which nodes a task and a job may run on, and which of them is best.

use crate::protocol::{Constraint, NodeId};
use std::net::IpAddr;

/// Belongs to one job. It is asked only by the job's coordinator, and only about nodes that have the name or address asked for.
pub trait Matchmaker: Send {
    /// `None` if the node does not meet the constraint, or does not accept the job.
    fn fit(&mut self, constraint: &Constraint, node: NodeId) -> Option<Fit>;

    /// How many nodes are advertised, and so should answer a status request.
    fn node_count(&self) -> usize;

    /// Whether a node with this name or address is advertised, though it may not answer.
    fn advertises(&self, _name: &str) -> bool {
        false
    }
}

/// Greater is better, in the order of the fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fit {
    pub rank: f64,
    pub reliability: f64,
    pub resource_rank: f64,
}

impl Fit {
    pub(crate) fn compare(&self, other: &Fit) -> std::cmp::Ordering {
        (self.rank.total_cmp(&other.rank))
            .then(self.reliability.total_cmp(&other.reliability))
            .then(self.resource_rank.total_cmp(&other.resource_rank))
    }
}

/// Whether a task's `id` or `ip` means the node with this name and these addresses.
pub fn answers_to(wanted: &str, name: &str, addresses: &[IpAddr]) -> bool {
    name == wanted || wanted.parse().is_ok_and(|address| addresses.contains(&address))
}
