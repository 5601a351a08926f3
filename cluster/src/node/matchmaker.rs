//! Which nodes a task and a job may run on, and which of them is best.

use crate::protocol::{JobSpec, NodeId, Wish};

/// Asked only by a job's steward, and only about nodes that have the name or address wished for.
pub trait Matchmaker {
    /// `None` if the node does not meet the wish, or does not accept the job.
    fn fit(&mut self, job: &JobSpec, wish: &Wish, node: NodeId) -> Option<Fit>;
}

/// Greater is better, in the order of the fields.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fit {
    pub rank: f64,
    pub reliability: f64,
    pub resource_rank: f64,
}

/// Every node fits equally well.
pub struct AnyNode;

impl Matchmaker for AnyNode {
    fn fit(&mut self, _: &JobSpec, _: &Wish, _: NodeId) -> Option<Fit> {
        Some(Fit::default())
    }
}

impl Fit {
    pub(super) fn compare(&self, other: &Fit) -> std::cmp::Ordering {
        (self.rank.total_cmp(&other.rank))
            .then(self.reliability.total_cmp(&other.reliability))
            .then(self.resource_rank.total_cmp(&other.resource_rank))
    }
}
