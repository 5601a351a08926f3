//! Keeps a job's [`Matcher`] up to date with the advertisements, and enters the job in the history when it ends.

use super::advertisements::{self, Advertisements, NodesError, failed_to};
use super::history_store::{self, HistoryStore};
use crate::{Connection, streams};
use async_nats::Subscriber;
use futures_util::StreamExt;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::task::JoinSet;
use xvm_cluster_core::matchmaking::{Fit, Matcher, Matchmaker, Pool};
use xvm_cluster_core::protocol::{Constraint, JobId, NodeId, Stats};
use xvm_machine::lock;

/// However many nodes come and jobs end, ranks are worked out no more often.
const RERANK_INTERVAL: Duration = Duration::from_secs(1);

/// One job's view of the nodes. It follows the hub until it is dropped.
pub struct NodeWatcher {
    history_store: HistoryStore,
    matcher: Arc<Mutex<Matcher>>,
    _follower: JoinSet<()>,
}

impl NodeWatcher {
    /// `attributes` are the job's.
    pub async fn enter(
        link: &Connection,
        attributes: &BTreeMap<String, String>,
    ) -> Result<NodeWatcher, NodesError> {
        // Subscribing comes first, so that no change is missed.
        let failed = failed_to("send the advertisements");
        let ads = link.client.subscribe(streams::ADVERTISEMENTS).await.map_err(&failed)?;
        let histories = link.client.subscribe(streams::HISTORY_SUBJECT).await.map_err(failed)?;
        let (pool, history_store) = (read_pool(link).await?, HistoryStore::new(link));
        let matcher = Arc::new(Mutex::new(Matcher::new(attributes, pool)));
        let follower = JoinSet::from_iter([follow(matcher.clone(), ads, histories)]);
        Ok(NodeWatcher { history_store, matcher, _follower: follower })
    }

    pub async fn record(&self, job: JobId, stats: &Stats) -> Result<(), NodesError> {
        let updated = self.history_store.update(|history| {
            let matcher = lock(&self.matcher);
            matcher.pool().nodes().for_each(|node| node.introduce(history));
            history.record(&job.to_string(), matcher.organization(), stats);
        });
        updated.await
    }

    pub fn matchmaker(&self) -> Box<dyn Matchmaker> {
        Box::new(SharedMatcher(self.matcher.clone()))
    }
}

/// The nodes that are advertised now.
pub async fn read_pool(link: &Connection) -> Result<Pool, NodesError> {
    let (advertisements, history) = (Advertisements::open(link).await, HistoryStore::new(link));
    let (nodes, history) = tokio::try_join!(advertisements.list(), history.read())?;
    Ok(Pool::new(nodes, history))
}

struct SharedMatcher(Arc<Mutex<Matcher>>);

impl Matchmaker for SharedMatcher {
    fn fit(&mut self, constraint: &Constraint, node: NodeId) -> Option<Fit> {
        lock(&self.0).fit(constraint, node)
    }

    fn node_count(&self) -> usize {
        lock(&self.0).node_count()
    }

    fn advertises(&self, name: &str) -> bool {
        lock(&self.0).advertises(name)
    }
}

async fn follow(matcher: Arc<Mutex<Matcher>>, mut ads: Subscriber, mut histories: Subscriber) {
    let mut turns = tokio::time::interval(RERANK_INTERVAL);
    turns.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let (mut has_newcomer, mut history) = (false, None);
    loop {
        tokio::select! {
            Some(message) = ads.next() => {
                let record = advertisements::decode(&message.payload);
                has_newcomer |= record.is_some_and(|record| lock(&matcher).advertise(record));
            }
            Some(message) = histories.next() => history = Some(message.payload),
            _ = turns.tick(), if has_newcomer || history.is_some() => {
                has_newcomer = false;
                lock(&matcher).rerank(history.take().and_then(|bytes| history_store::decode(&bytes)));
            }
            else => return,
        }
    }
}
