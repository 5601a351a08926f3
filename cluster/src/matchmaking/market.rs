//! Keeps a job's [`Matcher`] abreast of the hub, and enters the job in the history when it ends.

use super::ledger::{self, Ledger};
use super::pool::introduce;
use super::{Matcher, Pool, Share};
use crate::Connection;
use crate::advertising::board::{self, Board, failed_to};
use crate::advertising::{BoardError, NodeRecord};
use crate::node::{Fit, Matchmaker};
use crate::protocol::{JobId, NodeId, Stats, Wish};
use async_nats::Subscriber;
use futures_util::StreamExt;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::task::JoinSet;
use xvm_runtime::scheduling::lock;

/// However many nodes come and jobs end, ranks are worked out no more often.
const RERANK_INTERVAL: Duration = Duration::from_secs(1);

/// A worker's way to the advertisements and the history.
pub struct Market {
    link: Connection,
    board: Board,
    ledger: Ledger,
}

/// One job's view of the market. It follows the hub until it is dropped.
pub struct Stall {
    matcher: Arc<Mutex<Matcher>>,
    _follower: JoinSet<()>,
}

impl Market {
    pub async fn open(link: &Connection) -> Result<Market, BoardError> {
        let (board, ledger) = tokio::try_join!(Board::open(link), Ledger::open(link))?;
        Ok(Market { link: link.clone(), board, ledger })
    }

    /// `attributes` are the job's.
    pub async fn enter(&self, attributes: &BTreeMap<String, String>) -> Result<Stall, BoardError> {
        // Subscribing comes first, so that no change is missed.
        let failed = failed_to("send the advertisements");
        let ads = self.link.client.subscribe(board::SUBJECTS).await.map_err(&failed)?;
        let histories = self.link.client.subscribe(ledger::SUBJECT).await.map_err(failed)?;
        let pool = Pool::read_from(&self.board, &self.ledger).await?;
        let matcher = Arc::new(Mutex::new(Matcher::new(attributes, pool)));
        let follower = JoinSet::from_iter([follow(matcher.clone(), ads, histories)]);
        Ok(Stall { matcher, _follower: follower })
    }

    pub async fn record(&self, stall: &Stall, job: JobId, stats: &Stats) -> Result<(), BoardError> {
        let count =
            |counts: &BTreeMap<Arc<str>, u64>, node: &str| counts.get(node).copied().unwrap_or(0);
        let nodes = BTreeSet::from_iter(stats.nodes.keys().chain(stats.losses.keys()));
        let shares = Vec::from_iter(nodes.into_iter().map(|node| Share {
            node,
            finished: count(&stats.nodes, node),
            lost: count(&stats.losses, node),
        }));
        let updated = self.ledger.update(|history| {
            let matcher = lock(&stall.matcher);
            matcher.pool().nodes().for_each(|node| introduce(node, history));
            history.record(&job.to_string(), matcher.organization(), shares.iter().copied());
        });
        updated.await
    }
}

impl Stall {
    pub fn matchmaker(&self) -> Box<dyn Matchmaker> {
        Box::new(self.matcher.clone())
    }
}

impl Matchmaker for Arc<Mutex<Matcher>> {
    fn fit(&mut self, wish: &Wish, node: NodeId) -> Option<Fit> {
        lock(self).fit(wish, node)
    }

    fn node_count(&self) -> usize {
        lock(self).node_count()
    }

    fn advertises(&self, name: &str) -> bool {
        lock(self).advertises(name)
    }
}

async fn follow(matcher: Arc<Mutex<Matcher>>, mut ads: Subscriber, mut histories: Subscriber) {
    let mut turns = tokio::time::interval(RERANK_INTERVAL);
    turns.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let (mut has_newcomer, mut history) = (false, None);
    loop {
        tokio::select! {
            Some(message) = ads.next() => {
                let record = NodeRecord::decode(&message.payload);
                has_newcomer |= record.is_some_and(|record| lock(&matcher).advertise(record));
            }
            Some(message) = histories.next() => history = Some(message.payload),
            _ = turns.tick(), if has_newcomer || history.is_some() => {
                has_newcomer = false;
                lock(&matcher).rerank(history.take().and_then(|bytes| ledger::decode(&bytes)));
            }
            else => return,
        }
    }
}
