//! `xvm submit` and `xvm run --cluster`.

use super::attach::{Interruption, StatsOption, follow};
use super::attributes::JobAttributes;
use super::{ClusterOption, Failure, block_on, interrupt_signal};
use crate::run::JobArguments;
use crate::status::{self, say};
use clap::{Args, ValueEnum};
use std::path::PathBuf;
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;
use xvm_cluster::client::{Client, Compression, JobId, JobOptions};
use xvm_runtime::RunError;

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);

/// How long Ctrl-C waits for a hub that does not answer.
pub const CANCEL_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct SubmitCommand {
    #[command(flatten)]
    cluster: ClusterOption,
    #[command(flatten)]
    job: JobArguments,
    /// Print the job's id as a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    terms: Terms,
}

/// What `xvm run` has for a cluster.
#[derive(Args)]
#[command(next_help_heading = "On a cluster")]
pub struct RunOnCluster {
    /// Run on the cluster that this file describes
    #[arg(long, value_name = "FILE", env = "XVM_CLUSTER")]
    #[arg(value_parser = clap::builder::OsStringValueParser::new())]
    cluster: Option<std::ffi::OsString>,
    #[command(flatten)]
    stats: StatsOption,
    #[command(flatten)]
    terms: Terms,
}

#[derive(Args)]
struct Terms {
    /// Stop with a `limit` error once a task has waited this long for a node that can take it
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    #[arg(default_value = "60s")]
    max_wait: Duration,
    /// How long the hub keeps the job's output after its end
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    #[arg(default_value = "24h")]
    keep: Duration,
    /// Which of the job's pages are compressed on their way
    #[arg(long, value_name = "WHEN", value_enum, default_value_t = Compress::Auto)]
    compress: Compress,
    #[command(flatten)]
    attributes: JobAttributes,
}

#[derive(Clone, Copy, ValueEnum)]
enum Compress {
    /// Those that shrink by an eighth
    Auto,
    Always,
    Never,
}

impl SubmitCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        let interrupt = pin!(interrupt_signal()?);
        Ok(match submit(&self.cluster, &self.job, &self.terms, interrupt).await? {
            Ok((_, job)) if self.json => status::print(|out| writeln!(out, r#"{{"id": "{job}"}}"#)),
            Ok((_, job)) => status::print(|out| writeln!(out, "{job}")),
            Err(status) => status,
        })
    }
}

impl RunOnCluster {
    /// `None` if the job is to run here. `local_option` is one that was given and only works here.
    pub fn execute(&self, job: &JobArguments, local_option: Option<&str>) -> Option<ExitCode> {
        let cluster = self.cluster.as_ref().filter(|path| !path.is_empty()).map(PathBuf::from);
        let outcome = match (cluster, local_option) {
            (None, _) if self.stats.is_given() => Err(Failure("--stats needs --cluster".into())),
            (None, _) => return None,
            (Some(_), Some(option)) => Err(Failure(format!(
                "{option} is for a local run; leave out --cluster, and unset XVM_CLUSTER"
            ))),
            (Some(cluster), None) => block_on(self.run(&ClusterOption { cluster }, job)),
        };
        Some(outcome.unwrap_or_else(Failure::report))
    }

    async fn run(&self, cluster: &ClusterOption, job: &JobArguments) -> Result<ExitCode, Failure> {
        let stats = self.stats.open()?;
        let mut interrupt = pin!(interrupt_signal()?);
        match submit(cluster, job, &self.terms, interrupt.as_mut()).await? {
            Ok((client, job)) => {
                follow(&client, job, stats, Interruption::Cancels, interrupt).await
            }
            Err(status) => Ok(status),
        }
    }
}

/// The inner error is the status of a job that was refused or interrupted, and has been reported.
async fn submit(
    cluster: &ClusterOption,
    job: &JobArguments,
    terms: &Terms,
    mut interrupt: impl Future<Output = ()> + Unpin,
) -> Result<Result<(Client, JobId), ExitCode>, Failure> {
    let (program, inputs) = match job.load() {
        Ok(loaded) => loaded,
        Err(status) => return Ok(Err(status)),
    };
    let inputs = match inputs.bind(&program) {
        Ok(inputs) => inputs,
        Err(error) => return Ok(Err(status::of(RunError::Input(error)).into())),
    };
    let local = job.options();
    if local.threads != 0 {
        say("warning: on a cluster each worker has its own --threads");
    }
    let options = JobOptions {
        name: job.program.file_name().unwrap_or_default().to_string_lossy().into(),
        seed: local.seed,
        engine: local.engine,
        timeout: local.timeout,
        max_memory: local.max_memory,
        max_wait: terms.max_wait,
        checkpoint_every: job.checkpoint_every.unwrap_or(CHECKPOINT_INTERVAL),
        compression: match terms.compress {
            Compress::Auto => Compression::Auto,
            Compress::Always => Compression::Always,
            Compress::Never => Compression::Never,
        },
        keep: terms.keep,
        attributes: terms.attributes.texts(),
    };
    let client = tokio::select! {
        client = cluster.client("submit") => client?,
        () = &mut interrupt => return Ok(Err(status::INTERRUPTED.into())),
    };
    let id = JobId::new(getrandom::u64().map_err(|error| Failure(error.to_string()))?);
    tokio::select! {
        submitted = client.submit(id, &program, inputs, options) => submitted?,
        () = interrupt => {
            let _ = tokio::time::timeout(CANCEL_PATIENCE, client.withdraw(id)).await;
            return Ok(Err(status::INTERRUPTED.into()));
        }
    }
    Ok(Ok((client, id)))
}
