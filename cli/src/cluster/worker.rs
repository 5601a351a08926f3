//! `xvm worker` and `xvm drain`.

use super::attributes::NodeOptions;
use super::{ClusterOption, Failure, stop_signal};
use crate::allocator;
use crate::engine::EngineOptions;
use crate::execution::parse_size;
use crate::status::{self, say};
use clap::Args;
use std::process::ExitCode;
use std::time::Duration;
use xvm_cluster::worker::{self, WorkerOptions};

#[derive(Args)]
pub struct WorkerCommand {
    #[command(flatten)]
    cluster: ClusterOption,
    /// What programs call this node in `id` [default: the host's name and the process's number]
    #[arg(long, value_parser = parse_name)]
    name: Option<String>,
    /// How many threads run tasks [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// The most memory for all jobs together, such as 500M or 2G; past it a job moves or pauses
    /// [default: half of what the process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
    /// The most memory for pages that are kept for later tasks and jobs, beside --max-memory
    /// [default: 256M, or a sixteenth of what the process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_cache_size)]
    cache_size: Option<u64>,
    /// Send a job to other nodes once it has been at work on this one for so long [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, alias = "timeout")]
    max_time: Option<Duration>,
    #[command(flatten)]
    engine: EngineOptions,
    #[command(flatten)]
    node: NodeOptions,
}

#[derive(Args)]
pub struct DrainCommand {
    #[command(flatten)]
    cluster: ClusterOption,
    /// The node's name, as `xvm nodes` shows it
    node: String,
}

impl WorkerCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        allocator::fit_address_space();
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        crate::allocator::keep_giving_back();
        let options = WorkerOptions {
            name: self.name.unwrap_or_else(worker::default_name),
            threads: self.threads.map_or_else(cores, u32::from),
            max_memory: self.max_memory,
            cache_size: self.cache_size,
            max_time: self.max_time,
            engine: self.engine.kind(),
            tuning: self.engine.tuning(),
            profile: self.node.profile(),
            log: |line| say(line),
        };
        let (file, first_signal) = (self.cluster.load()?, stop_signal()?);
        let second_signal = async {
            stop_signal()?.await;
            let second = stop_signal()?;
            say("moving the tasks away; a second signal stops at once");
            second.await;
            Ok(status::INTERRUPTED.into())
        };
        tokio::select! {
            biased;
            stopped = second_signal => stopped,
            worked = worker::run(&file, options, first_signal) => Ok(worked.map(|()| ExitCode::SUCCESS)?),
        }
    }
}

impl DrainCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        self.cluster.client("drain").await?.drain(&self.node).await?;
        Ok(ExitCode::SUCCESS)
    }
}

fn parse_cache_size(text: &str) -> Result<u64, String> {
    let too_small = || "the cache needs 16M at least, to read ahead".into();
    Some(parse_size(text)?).filter(|&bytes| bytes >= worker::SMALLEST_CACHE).ok_or_else(too_small)
}

fn parse_name(name: &str) -> Result<String, &'static str> {
    match name {
        "N00" => Err("N00 means any node"),
        _ if name.is_empty() || name.len() > 100 => Err("a name has 1 to 100 bytes"),
        _ if name.trim() != name || name.contains(char::is_control) => {
            Err("a name has no control characters, and no space at either end")
        }
        _ => Ok(name.to_owned()),
    }
}
