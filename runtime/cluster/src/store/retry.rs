//! Each operation is tried until the hub answers, so that an outage only delays a job.

use super::Store;
use super::in_flight::Transfer;
use futures_util::future::OptionFuture;
use std::fmt::Display;
use std::time::{Duration, Instant};

/// A request that was on its way when the hub went is never answered, so the first wait is short.
const FIRST_TIMEOUT: Duration = Duration::from_secs(1);
pub const LONGEST_TIMEOUT: Duration = Duration::from_secs(60);
const RETRY_DELAY: Duration = Duration::from_millis(100);

/// An election among the hub's servers is over sooner than this, and is not worth a warning.
const NOTABLE_TROUBLE: Duration = Duration::from_secs(15);

impl Store {
    pub async fn persist<T, E: Display, F>(&self, attempt: impl Fn() -> F) -> T
    where
        F: Future<Output = Result<T, E>>,
    {
        self.persist_with(None, attempt).await
    }

    pub(super) async fn persist_with<T, E: Display, F>(
        &self,
        transfer: Option<Transfer<'_>>,
        attempt: impl Fn() -> F,
    ) -> T
    where
        F: Future<Output = Result<T, E>>,
    {
        // Sending a large record again only slows a slow link, and one that needs over a lease has lost its node.
        let first = transfer.map_or(FIRST_TIMEOUT, |_| LONGEST_TIMEOUT.min(self.link.lease()));
        let (start, mut timeout) = (Instant::now(), first);
        loop {
            let permit = OptionFuture::from(transfer.map(Transfer::permit)).await;
            let outcome = tokio::time::timeout(timeout, attempt()).await;
            drop(permit);
            match outcome {
                Ok(Ok(answer)) => return answer,
                Ok(Err(error)) if start.elapsed() > NOTABLE_TROUBLE => {
                    self.warn(format_args!("the hub refuses a request: {error}; trying again"));
                }
                Ok(Err(_)) => {}
                Err(_) => {
                    timeout = LONGEST_TIMEOUT.min(timeout * 2);
                    if start.elapsed() > NOTABLE_TROUBLE && self.is_connected() {
                        self.warn("the hub does not answer a request; trying again");
                    }
                }
            }
            tokio::time::sleep(RETRY_DELAY).await;
            while !self.is_connected() {
                timeout = first;
                tokio::time::sleep(RETRY_DELAY).await;
            }
        }
    }

    pub fn is_connected(&self) -> bool {
        self.link.client.connection_state() == async_nats::connection::State::Connected
    }
}
