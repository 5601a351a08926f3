//! The nodes' advertisements, with what the hub's history adds to them.

use super::attribute::{ORGANIZATION, RELIABILITY, RESOURCE_RANK, group};
use super::history::{History, ResourceRanks};
use foldhash::HashMap;
use std::net::IpAddr;
use xvm_classad::Ad;

/// What a node says of itself.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeRecord {
    pub id: u64,
    pub name: String,
    pub addresses: Vec<IpAddr>,
    pub ad: Ad,
}

/// All the nodes that are advertised.
pub struct Pool {
    members: HashMap<u64, Member>,
    history: History,
    ranks: ResourceRanks,
}

pub(super) struct Member {
    pub record: NodeRecord,
    pub reliability: f64,
    pub resource_rank: f64,
}

impl Pool {
    pub fn new(nodes: Vec<NodeRecord>, mut history: History) -> Pool {
        nodes.iter().for_each(|node| node.introduce(&mut history));
        let mut pool =
            Pool { members: HashMap::default(), ranks: history.resource_ranks(), history };
        nodes.into_iter().for_each(|node| _ = pool.insert(node));
        pool
    }

    /// In no particular order.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &NodeRecord> {
        self.members.values().map(|member| &member.record)
    }

    pub(super) fn member(&self, id: u64) -> Option<&Member> {
        self.members.get(&id)
    }

    pub(super) fn organization_rank(&self, name: &str) -> f64 {
        self.ranks.of_organization(name)
    }

    /// True if the node is new. What it claims of its own reliability and rank is overwritten.
    pub(super) fn insert(&mut self, mut record: NodeRecord) -> bool {
        let reliability = self.history.reliability(&record.name);
        let resource_rank = self.ranks.of_node(&record.name);
        record.ad.set(RELIABILITY, reliability);
        record.ad.set(RESOURCE_RANK, resource_rank);
        self.members.insert(record.id, Member { record, reliability, resource_rank }).is_none()
    }

    pub(super) fn rerank(&mut self, history: Option<History>) {
        let nodes = self.members.drain().map(|(_, member)| member.record).collect();
        *self = Pool::new(nodes, history.unwrap_or_else(|| std::mem::take(&mut self.history)));
    }
}

impl NodeRecord {
    /// Has `history` note that the node is there, and whose it is.
    pub fn introduce(&self, history: &mut History) {
        history.meet(&self.name, group(&self.ad, ORGANIZATION));
    }
}
