//! The stream that holds each node's latest advertisement until it expires.

use crate::Connection;
use crate::Shortage;
use crate::store::{Store, says_hub_is_full};
use crate::streams::{ADVERTISEMENTS, NODES};
use async_nats::jetstream::stream::{LastRawMessageErrorKind, Stream};
use futures_util::{StreamExt, TryStreamExt};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::net::IpAddr;
use xvm_classad::{Ad, parse_definition};
use xvm_cluster_core::matchmaking::NodeRecord;

const FORMAT: u32 = 1;
const PARALLEL_READS: usize = 64;

#[derive(Debug, thiserror::Error)]
#[error("the hub failed to {doing}: {source}")]
pub struct NodesError {
    doing: &'static str,
    source: async_nats::Error,
}

pub(crate) fn failed_to<E: Into<async_nats::Error>>(
    doing: &'static str,
) -> impl Fn(E) -> NodesError {
    move |error| NodesError { doing, source: error.into() }
}

pub struct Advertisements {
    stream: Stream<()>,
}

impl Advertisements {
    pub async fn open(link: &Connection) -> Advertisements {
        Advertisements {
            stream: link.jetstream.get_stream_no_info(NODES).await.expect("the name is valid"),
        }
    }

    /// A hub with no room does not keep it, but those who are listening get it.
    pub async fn post(store: &Store, record: &NodeRecord) -> Result<(), NodesError> {
        let (link, bytes) = (&store.link, encode(record).into());
        match async { link.jetstream.publish(subject(record.id), bytes).await?.await }.await {
            Ok(_) => Ok(()),
            Err(error) if says_hub_is_full(&error) => {
                store.shortages.report(Shortage::Full);
                store.warn(Shortage::Full);
                Ok(())
            }
            Err(error) => {
                // Servers that have lost their data need the stream again, for the next renewal.
                _ = link.create_missing_streams().await;
                Err(failed_to("store the node's advertisement")(error))
            }
        }
    }

    pub async fn withdraw(&self, id: u64) -> Result<(), NodesError> {
        let purged = self.stream.purge().filter(subject(id)).await;
        purged.map(drop).map_err(failed_to("remove the node's advertisement"))
    }

    /// The nodes in order of name. A worker that was started again is listed once.
    pub async fn list(&self) -> Result<Vec<NodeRecord>, NodesError> {
        self.read_all().await.map_err(failed_to("list the nodes"))
    }

    async fn read_all(&self) -> Result<Vec<NodeRecord>, async_nats::Error> {
        let subjects: Vec<(String, usize)> =
            self.stream.info_with_subjects(ADVERTISEMENTS).await?.try_collect().await?;
        let mut reads = futures_util::stream::iter(subjects)
            .map(|(subject, _)| async move {
                self.stream.get_last_raw_message_by_subject(&subject).await
            })
            .buffer_unordered(PARALLEL_READS);
        let mut records = BTreeMap::new();
        while let Some(read) = reads.next().await {
            match read {
                Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => {}
                Err(error) => return Err(error.into()),
                Ok(message) => {
                    records.extend(decode(&message.payload).map(|it| (message.sequence, it)))
                }
            }
        }
        let by_name = BTreeMap::from_iter(records.into_values().map(|it| (it.name.clone(), it)));
        Ok(by_name.into_values().collect())
    }
}

fn subject(id: u64) -> String {
    ADVERTISEMENTS.replace('*', &format!("{id:x}"))
}

/// A record as JSON.
#[derive(Deserialize, Serialize)]
struct Stored {
    format: u32,
    id: u64,
    name: String,
    addresses: Vec<IpAddr>,
    /// Each is `Name = expression`.
    attributes: Vec<String>,
}

fn encode(record: &NodeRecord) -> Vec<u8> {
    let NodeRecord { id, name, addresses, ad } = record.clone();
    let attributes = ad.iter().map(|(name, expr)| format!("{name} = {expr}")).collect();
    serde_json::to_vec(&Stored { format: FORMAT, id, name, addresses, attributes })
        .expect("plain fields")
}

/// `None` for anything but a whole record: one without its owner's policy would accept any job.
pub fn decode(bytes: &[u8]) -> Option<NodeRecord> {
    let Stored { format, id, name, addresses, attributes } = serde_json::from_slice(bytes).ok()?;
    let ad = attributes.iter().map(|text| parse_definition(text).ok()).collect::<Option<Ad>>()?;
    (format == FORMAT).then_some(NodeRecord { id, name, addresses, ad })
}
