//! Moving an array of random doubles from one node to another, by way of the hub.

use crate::Bench;
use crate::bare::block_on;
use anyhow::Result;
use async_nats::jetstream::stream::Config;
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use std::time::Instant;
use xvm_benches::fastest_in_turns;
use xvm_cluster::{ClusterFile, Retry, connect};

/// The bare publisher's messages, and how many it keeps in flight.
const MESSAGE_BYTES: usize = 512 << 10;
const WINDOW: usize = 16;

#[derive(Clone, Copy)]
pub enum Leg {
    ToHub,
    FromHub,
}

impl Bench {
    /// A leg's time is what it adds to a job that is otherwise the same.
    pub fn moving(&self, cells: usize, leg: Leg) -> Result<(f64, String)> {
        let [without, with] = match leg {
            Leg::ToHub => [(0, 0), (cells, 0)],
            Leg::FromHub => [(cells, 0), (cells, cells)],
        };
        let least =
            fastest_in_turns(3, self.runs, |contender| match [without, with].get(contender) {
                // New numbers each time, which no cache has.
                Some((cloned, read)) => self.on_cluster(
                    "benches/programs/moved.xml",
                    &format!("n={cells} cloned={cloned} read={read} --seed random"),
                ),
                None => publish(&self.file, 8 * cells),
            })?;
        let [ours, bare] =
            [least[1] - least[0], least[2]].map(|seconds| 8e-6 * cells as f64 / seconds);
        Ok((ours / bare, format!("{ours:.0} and {bare:.0} MB/s")))
    }
}

/// The seconds until a stream has stored so many bytes.
fn publish(file: &ClusterFile, bytes: usize) -> Result<f64> {
    block_on(async {
        let link = connect(file, "bare", Retry::Briefly, drop).await?;
        link.jetstream
            .get_or_create_stream(Config { name: "array".into(), ..Config::default() })
            .await?;
        let (array, jetstream) = (Bytes::from(vec![7; bytes]), &link.jetstream);
        let publish = |part: &[u8]| {
            let part = array.slice_ref(part);
            async move { anyhow::Ok(jetstream.publish("array", part).await?.await?) }
        };
        let started = Instant::now();
        let published = stream::iter(array.chunks(MESSAGE_BYTES)).map(publish);
        published.buffer_unordered(WINDOW).try_for_each(async |_| Ok(())).await?;
        let seconds = started.elapsed().as_secs_f64();
        jetstream.delete_stream("array").await?;
        Ok(seconds)
    })
}
