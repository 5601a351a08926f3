//! Each operation is tried until the hub answers, so that an outage only delays a job.

use super::Store;
use super::lane::Load;
use futures_util::future::OptionFuture;
use std::fmt::Display;
use std::time::{Duration, Instant};

/// A request that was on its way when the hub went is never answered, so the first wait is short.
const FIRST_PATIENCE: Duration = Duration::from_secs(1);
pub const LONGEST_PATIENCE: Duration = Duration::from_secs(60);
const RETRY_DELAY: Duration = Duration::from_millis(100);

/// An election among the hub's servers is over sooner than this, and is not worth a warning.
const NOTABLE_TROUBLE: Duration = Duration::from_secs(15);

impl Store {
    pub async fn persist<T, E: Display, F>(&self, attempt: impl Fn() -> F) -> T
    where
        F: Future<Output = Result<T, E>>,
    {
        self.carry(None, attempt).await
    }

    pub(super) async fn carry<T, E: Display, F>(
        &self,
        load: Option<Load<'_>>,
        attempt: impl Fn() -> F,
    ) -> T
    where
        F: Future<Output = Result<T, E>>,
    {
        // Sending a load again only slows a slow link, and one that needs over a lease has lost its node.
        let first = load.map_or(FIRST_PATIENCE, |_| LONGEST_PATIENCE.min(self.link.lease()));
        let (start, mut patience) = (Instant::now(), first);
        loop {
            let turn = OptionFuture::from(load.map(Load::turn)).await;
            let outcome = tokio::time::timeout(patience, attempt()).await;
            drop(turn);
            match outcome {
                Ok(Ok(answer)) => return answer,
                Ok(Err(error)) if start.elapsed() > NOTABLE_TROUBLE => {
                    self.warn(format_args!("the hub refuses a request: {error}; trying again"));
                }
                Ok(Err(_)) => {}
                Err(_) => {
                    patience = LONGEST_PATIENCE.min(patience * 2);
                    if start.elapsed() > NOTABLE_TROUBLE && self.is_connected() {
                        self.warn("the hub does not answer a request; trying again");
                    }
                }
            }
            tokio::time::sleep(RETRY_DELAY).await;
            while !self.is_connected() {
                patience = first;
                tokio::time::sleep(RETRY_DELAY).await;
            }
        }
    }

    pub fn is_connected(&self) -> bool {
        self.link.client.connection_state() == async_nats::connection::State::Connected
    }
}
