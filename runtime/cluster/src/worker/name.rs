//! Keeps two live workers from having one name. Advertisements cannot tell, since those of a dead
//! worker last a while, so the worker itself is asked.

use crate::Connection;
use async_nats::{RequestErrorKind, SubscribeError, Subscriber};
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant, SystemTime};
use xvm_cluster_core::protocol::{NodeId, decode, encode};

const ASKING_INTERVAL: Duration = Duration::from_millis(250);

/// A name that this worker has.
pub struct Name {
    link: Connection,
    subject: String,
    messages: Subscriber,
    claim: Claim,
}

/// Of two workers that find each other only later, the one with the lesser claim keeps the name.
#[derive(PartialEq, PartialOrd, Serialize, Deserialize)]
struct Claim {
    since: SystemTime,
    node: NodeId,
}

impl Name {
    /// `None` if a live worker has it. One that has been silent for a lease counts as dead.
    pub async fn take(
        link: &Connection,
        name: &str,
        node: NodeId,
    ) -> Result<Option<Name>, SubscribeError> {
        let subject = format!("xvm.name.{}", &blake3::hash(name.as_bytes()).to_hex()[..32]);
        let deadline = Instant::now() + link.lease();
        let mut timeout = ASKING_INTERVAL;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match tokio::time::timeout(timeout.min(left), link.request(&subject)).await {
                Ok(Ok(_)) => return Ok(None),
                Ok(Err(error)) if error.kind() == RequestErrorKind::NoResponders => break,
                Ok(Err(_)) => tokio::time::sleep(ASKING_INTERVAL).await,
                Err(_) => timeout *= 2,
            }
        }
        let messages = link.client.subscribe(subject.clone()).await?;
        let claim = Claim { since: SystemTime::now(), node };
        Ok(Some(Name { link: link.clone(), subject, messages, claim }))
    }

    /// Answers those who ask. Completes if another worker turns out to have had the name first.
    pub async fn keep(&mut self) {
        let client = &self.link.client;
        let mut next_claim = tokio::time::Instant::now();
        loop {
            // Whoever gets no answer asks again, and claims are repeated.
            match tokio::time::timeout_at(next_claim, self.messages.next()).await {
                Ok(Some(async_nats::Message { reply: Some(asker), .. })) => {
                    _ = client.publish(asker, encode(&self.claim)).await;
                }
                Ok(Some(message)) => {
                    if decode(&message.payload).is_ok_and(|other: Claim| other < self.claim) {
                        return;
                    }
                }
                Ok(None) => std::future::pending().await,
                Err(_) => {
                    next_claim = tokio::time::Instant::now() + self.link.lease() / 2;
                    _ = client.publish(self.subject.clone(), encode(&self.claim)).await;
                }
            }
        }
    }
}
