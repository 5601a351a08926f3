//! A work queue with stored results, written straight on async-nats: what the hub can do at best.

use anyhow::{Result, anyhow};
use async_nats::jetstream::consumer::pull;
use async_nats::jetstream::stream::{Config, RetentionPolicy};
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use std::time::Instant;
use xvm_cluster::{ClusterFile, Connection, Retry, connect};

const PAYLOAD: Bytes = Bytes::from_static(&[7; 300]);
/// How many tasks each side keeps in flight.
const WINDOW: usize = 200;

/// The seconds that `tasks` tasks take, `at_once` or one after another. The worker has a thread and
/// a connection of its own, and stores each result before it acknowledges the task.
pub fn seconds(file: &ClusterFile, tasks: usize, at_once: bool) -> Result<f64> {
    block_on(async {
        let link = connect(file, "bare", Retry::Briefly, drop).await?;
        for (name, retention) in
            [("tasks", RetentionPolicy::WorkQueue), ("results", RetentionPolicy::Limits)]
        {
            let subjects = vec![format!("{name}.*")];
            link.jetstream
                .get_or_create_stream(Config {
                    name: name.into(),
                    subjects,
                    retention,
                    ..Config::default()
                })
                .await?;
        }
        let file = file.clone();
        let worker = std::thread::spawn(move || block_on(work(&file, tasks + 1)));
        // The first waits for the worker to connect.
        submit(&link, 1, false).await?;
        let started = Instant::now();
        submit(&link, tasks, at_once).await?;
        let seconds = started.elapsed().as_secs_f64();
        worker.join().map_err(|_| anyhow!("the worker panicked"))??;
        for name in ["tasks", "results"] {
            link.jetstream.delete_stream(name).await?;
        }
        Ok(seconds)
    })
}

async fn submit(link: &Connection, tasks: usize, at_once: bool) -> Result<()> {
    let mut results = link.client.subscribe("results.*").await?;
    let publish = |task| async move {
        anyhow::Ok(link.jetstream.publish(format!("tasks.{task}"), PAYLOAD).await?.await?)
    };
    if at_once {
        let published = stream::iter(0..tasks).map(publish).buffer_unordered(WINDOW);
        let (published, _) =
            tokio::join!(published.try_for_each(async |_| Ok(())), results.take(tasks).count());
        return published;
    }
    for task in 0..tasks {
        tokio::join!(publish(task), results.next()).0?;
    }
    Ok(())
}

async fn work(file: &ClusterFile, tasks: usize) -> Result<()> {
    let link = connect(file, "bare worker", Retry::Briefly, drop).await?;
    let config = pull::Config { durable_name: Some("workers".into()), ..pull::Config::default() };
    let consumer = link.jetstream.create_consumer_on_stream(config, "tasks").await?;
    let messages = consumer.messages().await?.take(tasks).map_err(anyhow::Error::from);
    let jetstream = &link.jetstream;
    let finish = |task: async_nats::jetstream::Message| async move {
        jetstream.publish(task.subject.replace("tasks", "results"), PAYLOAD).await?.await?;
        task.ack().await.map_err(|error| anyhow!(error))
    };
    messages.try_for_each_concurrent(WINDOW, finish).await
}

pub fn block_on<T>(future: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(future)
}
