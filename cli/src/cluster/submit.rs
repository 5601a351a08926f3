//! `xvm submit` and `xvm run --cluster`.

use super::attach::{Role, Viewer};
use super::attributes::JobAttributes;
use super::{ClusterOption, Failure, block_on, interrupt_signal};
use crate::Job;
use crate::observe::Observation;
use crate::present::Presenter;
use crate::run::JobArguments;
use crate::status::{self, JobFailure, say};
use clap::{Args, ValueEnum};
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;
use xvm_cluster::client::{Client, Compression, JobId, JobOptions};
use xvm_jobs::RunError;

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);

/// How long a job's output stays by default, and how long once `xvm run` has delivered all of it.
const KEEP: Duration = Duration::from_hours(30 * 24);
const KEEP_DELIVERED: Duration = Duration::from_hours(24);

/// How long Ctrl-C waits for a hub that does not answer.
pub const CANCEL_TIMEOUT: Duration = Duration::from_secs(5);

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

// What `xvm run` and `xvm serve` have for a cluster.
#[derive(Args)]
#[command(next_help_heading = "On a cluster")]
pub struct RunOnCluster {
    /// Run on the cluster that this file describes
    #[arg(long, value_name = "FILE", env = "XVM_CLUSTER")]
    #[arg(value_parser = clap::builder::OsStringValueParser::new())]
    cluster: Option<std::ffi::OsString>,
    #[command(flatten)]
    terms: Terms,
}

/// A cluster that jobs can be sent to, and on which terms.
pub struct Remote {
    client: Client,
    terms: JobOptions,
    /// Unless the user has said how long outputs stay.
    keep_delivered: Option<Duration>,
}

#[derive(Args)]
struct Terms {
    /// Stop waiting, with a `limit` error, for a node that has never been there; a job that has
    /// started is kept
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    #[arg(default_value = "60s")]
    max_wait: Duration,
    /// How long the hub keeps the job's output after its end [default: 30days, or 24h once `xvm run`
    /// has delivered it]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    keep: Option<Duration>,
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
        let submitted = async {
            let job = self.job.load(self.job.options())?;
            submit(&self.cluster, &self.terms.for_command(&self.job, &job), &job, interrupt).await
        };
        Ok(match submitted.await {
            Ok((_, job)) if self.json => status::print(|out| writeln!(out, r#"{{"id": "{job}"}}"#)),
            Ok((_, job)) => status::print(|out| writeln!(out, "{job}")),
            Err(failure) => failure.report().into(),
        })
    }
}

impl RunOnCluster {
    pub fn is_given(&self) -> bool {
        self.option().is_some()
    }

    fn option(&self) -> Option<ClusterOption> {
        self.cluster
            .as_ref()
            .filter(|path| !path.is_empty())
            .map(|path| ClusterOption { cluster: path.into() })
    }

    pub fn execute(
        &self,
        job: &Job,
        arguments: &JobArguments,
        presenter: Presenter,
        observation: &Observation,
    ) -> ExitCode {
        let (cluster, mut viewer) = (self.option().expect("it is given"), Viewer::of(presenter));
        let terms = JobOptions {
            is_traced: observation.traces(),
            ..self.terms.for_command(arguments, job)
        };
        viewer.lanes = observation.traces().then(Vec::new);
        let finish = |viewer: &Viewer<Presenter>, ended| {
            viewer.finish(ended, |stats| {
                observation
                    .write_timeline(&job.program, viewer.lanes.as_deref().unwrap_or_default())?;
                observation.stats.write(stats)
            })
        };
        let status = block_on(async {
            let mut interrupt = pin!(interrupt_signal()?);
            let (client, id) = match submit(&cluster, &terms, job, interrupt.as_mut()).await {
                Ok(submitted) => submitted,
                Err(failure) => return Ok(finish(&viewer, Err(failure))),
            };
            let ended = viewer.follow(&client, id, Role::Submitter, interrupt).await;
            let status = finish(&viewer, ended);
            if let Some(keep) = self.terms.keep_delivered().filter(|_| status == ExitCode::SUCCESS)
            {
                client.shorten_keep(id, keep).await;
            }
            Ok(status)
        });
        status.unwrap_or_else(|failure| finish(&viewer, Err(failure.into())))
    }

    /// `None` if no cluster is given.
    pub async fn connect(&self, name: &str) -> Result<Option<Remote>, Failure> {
        let Some(cluster) = self.option() else { return Ok(None) };
        Ok(Some(Remote {
            client: cluster.client(name).await?,
            terms: self.terms.for_any(name.into()),
            keep_delivered: self.terms.keep_delivered(),
        }))
    }
}

impl Remote {
    /// As [`Job::run`].
    pub async fn run(&self, job: &Job) -> Result<crate::Results, crate::Error> {
        let mut interrupt = pin!(async {
            while !job.options.interrupt.load(std::sync::atomic::Ordering::Relaxed) {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        });
        let mut viewer = Viewer::new(crate::results::Collector::new(job.options.max_memory));
        let ended = async {
            let inputs = job.inputs.bind(&job.program).map_err(RunError::Input)?;
            let id = upload(&self.client, &self.terms, job, inputs, interrupt.as_mut()).await?;
            let ended = viewer.follow(&self.client, id, Role::Server, interrupt).await;
            if let Some(keep) = self.keep_delivered {
                self.client.shorten_keep(id, keep).await;
            }
            ended
        };
        ended.await.map_err(|failure: JobFailure| failure.error)?;
        Ok(std::mem::take(&mut xvm_scheduler::lock(&viewer.stream).audience).into_results())
    }
}

impl Terms {
    fn for_command(&self, arguments: &JobArguments, job: &Job) -> JobOptions {
        if job.options.threads != 0 {
            say("warning: on a cluster each worker has its own --threads");
        }
        let name = arguments.program.file_name().unwrap_or_default().to_string_lossy();
        let checkpoint_every = arguments.checkpoint_every.unwrap_or(CHECKPOINT_INTERVAL);
        JobOptions { checkpoint_every, ..self.for_any(name.into()) }
    }

    fn keep_delivered(&self) -> Option<Duration> {
        self.keep.is_none().then_some(KEEP_DELIVERED)
    }

    /// Without what a job's own options say.
    fn for_any(&self, name: String) -> JobOptions {
        JobOptions {
            name,
            max_wait: self.max_wait,
            checkpoint_every: CHECKPOINT_INTERVAL,
            compression: match self.compress {
                Compress::Auto => Compression::Auto,
                Compress::Always => Compression::Always,
                Compress::Never => Compression::Never,
            },
            keep: self.keep.unwrap_or(KEEP),
            attributes: self.attributes.texts(),
            ..JobOptions::default()
        }
    }
}

async fn submit(
    cluster: &ClusterOption,
    terms: &JobOptions,
    job: &Job,
    mut interrupt: impl Future<Output = ()> + Unpin,
) -> Result<(Client, JobId), JobFailure> {
    let inputs = job.inputs.bind(&job.program).map_err(RunError::Input)?;
    let client = tokio::select! {
        client = cluster.client("submit") => client?,
        () = &mut interrupt => return Err(RunError::Interrupted.into()),
    };
    let id = upload(&client, terms, job, inputs, interrupt).await?;
    Ok((client, id))
}

async fn upload(
    client: &Client,
    terms: &JobOptions,
    Job { program, options, .. }: &Job,
    inputs: xvm_machine::Console,
    interrupt: impl Future<Output = ()>,
) -> Result<JobId, JobFailure> {
    let xvm_jobs::Options { seed, engine, timeout, max_memory, .. } = *options;
    let options = JobOptions {
        seed,
        engine: xvm_cluster::stored_engine(engine),
        timeout,
        max_memory,
        ..terms.clone()
    };
    let id = JobId::new(getrandom::u64().map_err(|error| Failure(error.to_string()))?);
    tokio::select! {
        submitted = client.submit(id, program, inputs, options) => submitted.map_err(Failure::from)?,
        () = interrupt => {
            let _ = tokio::time::timeout(CANCEL_TIMEOUT, client.withdraw(id)).await;
            return Err(RunError::Interrupted.into());
        }
    }
    Ok(id)
}
