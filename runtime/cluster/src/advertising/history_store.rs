//! Keeps the [`History`] in the hub, as one record that is replaced by compare-and-set.

use crate::Connection;
use crate::advertising::NodesError;
use crate::advertising::advertisements::failed_to;
use crate::streams::{HISTORY, HISTORY_SUBJECT};
use async_nats::jetstream::context::PublishErrorKind;
use async_nats::jetstream::message::PublishMessage;
use serde::{Deserialize, Serialize};
use xvm_cluster_core::matchmaking::History;

const FORMAT: u32 = 1;
/// It must fit into a message with its headers. That is room for about 7,000 nodes.
const MAX_BYTES: usize = xvm_cluster_core::protocol::PAYLOAD_BYTES - (24 << 10);

pub struct HistoryStore {
    link: Connection,
}

#[derive(Deserialize, Serialize)]
struct Stored<H> {
    format: u32,
    history: H,
}

impl HistoryStore {
    pub fn new(link: &Connection) -> HistoryStore {
        HistoryStore { link: link.clone() }
    }

    pub async fn read(&self) -> Result<History, NodesError> {
        Ok(self.latest().await?.0.unwrap_or_default())
    }

    /// Applies a change, again if another got in first.
    pub async fn update(&self, change: impl Fn(&mut History)) -> Result<(), NodesError> {
        loop {
            // What a later release wrote is left alone.
            let (Some(mut history), revision) = self.latest().await? else { return Ok(()) };
            change(&mut history);
            let message = PublishMessage::build()
                .payload(encode(history).into())
                .expected_last_subject_sequence(revision);
            let stored =
                async { self.link.jetstream.send_publish(HISTORY_SUBJECT, message).await?.await };
            match stored.await {
                Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => {}
                outcome => return outcome.map(drop).map_err(failed_to("store the nodes' history")),
            }
        }
    }

    async fn latest(&self) -> Result<(Option<History>, u64), NodesError> {
        // The leader would send it in base64, which may be larger than a message.
        let read = self.link.read_directly(HISTORY, HISTORY_SUBJECT).await;
        Ok(match read.map_err(failed_to("read the nodes' history"))? {
            Some(message) => (decode(&message.payload), message.sequence),
            None => (Some(History::default()), 0),
        })
    }
}

fn encode(mut history: History) -> Vec<u8> {
    loop {
        let bytes = serde_json::to_vec(&Stored { format: FORMAT, history: &history })
            .expect("plain fields");
        if bytes.len() <= MAX_BYTES {
            return bytes;
        }
        if !history.shrink() {
            history = History::default();
        }
    }
}

/// `None` if a later release wrote it. A garbled record is an empty history, so that it is replaced.
pub fn decode(bytes: &[u8]) -> Option<History> {
    match serde_json::from_slice::<Stored<serde_json::Value>>(bytes) {
        Ok(Stored { format: FORMAT, history }) => {
            Some(serde_json::from_value(history).unwrap_or_default())
        }
        Ok(_) => None,
        Err(_) => Some(History::default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use xvm_cluster_core::protocol::Stats;

    #[test]
    fn a_history_that_outgrows_its_record_forgets_the_nodes_that_have_been_away_longest() {
        let name = |number: u32| format!("worker-{number:05}");
        let kept_of = |count| {
            let mut history = History::default();
            for number in 0..count {
                let losses = [(name(number).into(), 1)].into();
                history.record(&name(number), "", &Stats { losses, ..Stats::default() });
            }
            let bytes = encode(history);
            assert!(bytes.len() <= MAX_BYTES);
            let history = decode(&bytes).unwrap();
            [0, count - 1].map(|number| history.reliability(&name(number)) == 0.0)
        };
        assert_eq!([11_000, 13_000].map(kept_of), [[true, true], [false, true]]);
    }
}
