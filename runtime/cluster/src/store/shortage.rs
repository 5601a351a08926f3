//! How everyone learns that the hub is short of room. That cannot be a record, so whoever knows it
//! repeats it in plain messages for as long as it holds.

use crate::Connection;
use async_nats::{SubscribeError, Subscriber};
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::sync::Notify;
use tokio_util::task::AbortOnDropHandle;
use xvm_cluster_core::protocol::{decode, encode};
use xvm_machine::lock;

const SUBJECT: &str = "xvm.room";
/// Only those who know of a shortage listen here, so the server says at once when there is none.
const QUESTION: &str = "xvm.room.ask";
const REPEAT: Duration = Duration::from_millis(200);
/// How long a shortage holds after it was last seen, or heard of.
const VALID: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shortage {
    /// Jobs that store much wait, so that the others can go on.
    Low,
    /// The server refuses records.
    Full,
    /// The server has not said for a long time whether it has stored a record.
    Unanswered,
}

pub struct Shortages {
    link: Connection,
    state: Arc<ShortageState>,
    _tasks: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct ShortageState {
    seen: Latest,
    heard: Latest,
    was_seen: Notify,
}

#[derive(Default)]
struct Latest(Mutex<Option<(Shortage, Instant)>>);

impl Shortages {
    pub async fn listen(link: &Connection) -> Result<Shortages, SubscribeError> {
        let (state, news) =
            (Arc::<ShortageState>::default(), link.client.subscribe(SUBJECT).await?);
        let (shared, connection) = (state.clone(), link.clone());
        let tasks = tokio::spawn(async move {
            tokio::join!(shared.hear(news), shared.repeat(&connection));
        });
        Ok(Shortages { link: link.clone(), state, _tasks: AbortOnDropHandle::new(tasks) })
    }

    /// Tells everyone. It must be repeated for as long as it holds.
    pub fn report(&self, shortage: Shortage) {
        self.state.seen.set(shortage);
        self.state.was_seen.notify_one();
    }

    pub fn current(&self) -> Option<Shortage> {
        self.state.heard.get()
    }

    /// As [`Shortages::current`], for a process that has only just connected.
    pub async fn ask(&self) -> Option<Shortage> {
        _ = tokio::time::timeout(2 * REPEAT, self.link.request(QUESTION)).await;
        self.current()
    }
}

impl ShortageState {
    async fn hear(&self, mut news: Subscriber) {
        while let Some(message) = news.next().await {
            decode(&message.payload).into_iter().for_each(|shortage| self.heard.set(shortage));
        }
    }

    async fn repeat(&self, link: &Connection) {
        loop {
            self.was_seen.notified().await;
            let _questions = link.client.subscribe(QUESTION).await;
            while let Some(shortage) = self.seen.get() {
                // The next one makes up for one that is lost.
                _ = link.client.publish(SUBJECT, encode(&shortage)).await;
                tokio::time::sleep(REPEAT).await;
            }
        }
    }
}

impl Latest {
    fn set(&self, shortage: Shortage) {
        *lock(&self.0) = Some((shortage, Instant::now()));
    }

    fn get(&self) -> Option<Shortage> {
        lock(&self.0).filter(|(_, time)| time.elapsed() < VALID).map(|(shortage, _)| shortage)
    }
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const ADVICE: &str = "`xvm remove JOB` makes room, and so does freeing its disk";
        match self {
            Shortage::Low => {
                write!(f, "the hub is short of room, and has no room for large jobs; {ADVICE}")
            }
            Shortage::Full => write!(f, "the hub has no room left; {ADVICE}"),
            Shortage::Unanswered => f.write_str(
                "the hub stores nothing: its disk may have no room left, or its servers no leader",
            ),
        }
    }
}
