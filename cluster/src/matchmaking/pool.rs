//! The nodes' advertisements, with what the hub's history adds to them.

use super::attribute::{ORGANIZATION, RELIABILITY, RESOURCE_RANK, group};
use super::history::{History, ResourceRanks};
use super::ledger::Ledger;
use crate::Connection;
use crate::advertising::board::Board;
use crate::advertising::{BoardError, NodeRecord};

pub struct Pool {
    nodes: Vec<NodeRecord>,
    ranks: ResourceRanks,
}

impl Pool {
    pub async fn read(link: &Connection) -> Result<Pool, BoardError> {
        let nodes = async { Board::open(link).await?.list().await };
        let history = async { Ledger::open(link).await?.read().await };
        let (nodes, history) = tokio::try_join!(nodes, history)?;
        Ok(Pool::new(nodes, history))
    }

    pub fn new(mut nodes: Vec<NodeRecord>, mut history: History) -> Pool {
        nodes.iter().for_each(|node| history.meet(&node.name, group(&node.ad, ORGANIZATION)));
        let ranks = history.resource_ranks();
        for NodeRecord { name, ad, .. } in &mut nodes {
            ad.set(RELIABILITY, history.reliability(name));
            ad.set(RESOURCE_RANK, ranks.of_node(name));
        }
        Pool { nodes, ranks }
    }

    pub fn nodes(&self) -> impl Iterator<Item = &NodeRecord> {
        self.nodes.iter()
    }

    pub fn organization_rank(&self, name: &str) -> f64 {
        self.ranks.of_organization(name)
    }
}
