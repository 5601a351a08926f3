//! Keeps a job's [`Matcher`] abreast of the hub, and enters the job in the history when it ends.

use super::ledger::{self, Ledger};
use super::pool::introduce;
use super::{Matcher, Pool};
use crate::advertising::board::failed_to;
use crate::advertising::{BoardError, NodeRecord};
use crate::node::{Fit, Matchmaker};
use crate::protocol::{JobId, NodeId, Stats, Wish};
use crate::{Connection, streams};
use async_nats::Subscriber;
use futures_util::StreamExt;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::task::JoinSet;
use xvm_jobs::scheduling::lock;

/// However many nodes come and jobs end, ranks are worked out no more often.
const RERANK_INTERVAL: Duration = Duration::from_secs(1);

/// One job's view of the nodes. It follows the hub until it is dropped.
pub struct Market {
    ledger: Ledger,
    matcher: Arc<Mutex<Matcher>>,
    _follower: JoinSet<()>,
}

impl Market {
    /// `attributes` are the job's.
    pub async fn enter(
        link: &Connection,
        attributes: &BTreeMap<String, String>,
    ) -> Result<Market, BoardError> {
        // Subscribing comes first, so that no change is missed.
        let failed = failed_to("send the advertisements");
        let ads = link.client.subscribe(streams::ADVERTISEMENTS).await.map_err(&failed)?;
        let histories = link.client.subscribe(streams::HISTORY_SUBJECT).await.map_err(failed)?;
        let (pool, ledger) = (Pool::read(link).await?, Ledger::new(link));
        let matcher = Arc::new(Mutex::new(Matcher::new(attributes, pool)));
        let follower = JoinSet::from_iter([follow(matcher.clone(), ads, histories)]);
        Ok(Market { ledger, matcher, _follower: follower })
    }

    pub async fn record(&self, job: JobId, stats: &Stats) -> Result<(), BoardError> {
        let updated = self.ledger.update(|history| {
            let matcher = lock(&self.matcher);
            matcher.pool().nodes().for_each(|node| introduce(node, history));
            history.record(&job.to_string(), matcher.organization(), stats);
        });
        updated.await
    }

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
