//! Matches one job's tasks against the nodes, and remembers the answers.

use super::NodeRecord;
use super::attribute::{DEFAULT, ORGANIZATION, REQUIREMENTS, RESOURCE_RANK, group};
use super::{Fit, Matchmaker, answers_to};
use super::{History, Pool};
use crate::protocol::{Constraint, NodeId};
use foldhash::HashMap;
use std::collections::BTreeMap;
use xvm_classad::{Ad, Expr, Name, parse};

pub struct Matcher {
    pub(super) job: Ad,
    pub(super) pool: Pool,
    /// Forks that share their expressions share one entry.
    constraints: HashMap<Constraint, Verdicts>,
    policy: Name,
}

struct Verdicts {
    requires: Expr,
    rank: Expr,
    /// Each holds until the node's advertisement changes.
    by_node: HashMap<NodeId, Option<Fit>>,
}

impl Matcher {
    /// `attributes` are the job's, as the text of expressions.
    pub fn new(attributes: &BTreeMap<String, String>, pool: Pool) -> Matcher {
        let mut job = Ad::from_iter([(ORGANIZATION, DEFAULT.into())]);
        job.extend(
            attributes.iter().map(|(name, text)| (&**name, parse(text).unwrap_or(Expr::Error))),
        );
        let mut matcher =
            Matcher { job, pool, constraints: HashMap::default(), policy: REQUIREMENTS.into() };
        matcher.adopt_ranks();
        matcher
    }

    /// Takes a node's latest advertisement. True if the node is new, so that ranks may have moved.
    pub fn advertise(&mut self, record: NodeRecord) -> bool {
        self.constraints
            .values_mut()
            .for_each(|verdicts| _ = verdicts.by_node.remove(&NodeId(record.id)));
        self.pool.insert(record)
    }

    /// Works the ranks out again, from a later history if there is one.
    pub fn rerank(&mut self, history: Option<History>) {
        self.pool.rerank(history);
        self.adopt_ranks();
    }

    pub fn organization(&self) -> &str {
        group(&self.job, ORGANIZATION)
    }

    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    fn adopt_ranks(&mut self) {
        self.job.set(RESOURCE_RANK, self.pool.organization_rank(self.organization()));
        self.constraints.clear();
    }
}

impl Matchmaker for Matcher {
    /// `None` unless both sides agree. A node whose advertisement has not arrived has not agreed.
    fn fit(&mut self, constraint: &Constraint, node: NodeId) -> Option<Fit> {
        let verdicts = match self.constraints.get_mut(constraint) {
            Some(verdicts) => verdicts,
            None => self.constraints.entry(constraint.clone()).or_insert(Verdicts {
                requires: expression(&constraint.requires),
                rank: expression(&constraint.rank),
                by_node: HashMap::default(),
            }),
        };
        *verdicts.by_node.entry(node).or_insert_with(|| {
            let (member, job) = (self.pool.member(node.0)?, &self.job);
            let ad = &member.record.ad;
            let agree = verdicts.requires.evaluate(job, ad).is_true()
                && ad.get(&self.policy).is_none_or(|policy| policy.evaluate(ad, job).is_true());
            agree.then(|| Fit {
                rank: constraint
                    .rank
                    .as_ref()
                    .map_or(0.0, |_| verdicts.rank.evaluate(job, ad).rank()),
                reliability: member.reliability,
                resource_rank: member.resource_rank,
            })
        })
    }

    fn node_count(&self) -> usize {
        self.pool.nodes().len()
    }

    fn advertises(&self, name: &str) -> bool {
        self.pool.nodes().any(|node| answers_to(name, &node.name, &node.addresses))
    }
}

/// A missing expression holds. One that does not parse was not compiled by `xvmc`, and never holds.
pub(super) fn expression(text: &Option<String>) -> Expr {
    text.as_deref().map_or(Expr::Bool(true), |text| parse(text).unwrap_or(Expr::Error))
}
