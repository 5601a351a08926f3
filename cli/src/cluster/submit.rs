//! `xvm submit` and `xvm run --cluster`.

use super::attach::show;
use super::attributes::JobAttributes;
use super::{ClusterOption, Failure};
use crate::job_arguments::JobArguments;
use crate::present::Presenter;
use crate::status::{self, JobFailure, say};
use crate::{Cluster, ClusterError, Compression, Job, Stats, signals};
use clap::{Args, ValueEnum};
use signal_hook::consts::SIGINT;
use std::process::ExitCode;
use std::time::Duration;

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
    pub fn execute(self) -> Result<ExitCode, Failure> {
        let cancel = signals::cancel_on(&[SIGINT]);
        let submitted = self.job.load().and_then(|(_, job)| {
            warn_of_threads(&self.job);
            Ok(self.terms.apply(self.cluster.open("submit")?).submit(&job.cancel_with(&cancel))?)
        });
        Ok(match submitted {
            Ok(job) if self.json => status::print(|out| writeln!(out, r#"{{"id": "{job}"}}"#)),
            Ok(job) => status::print(|out| writeln!(out, "{job}")),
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

    /// `None` if no cluster is given. `name` is the one that it will connect under.
    pub fn open(&self, name: &str) -> Result<Option<Cluster>, ClusterError> {
        self.option().map(|option| Ok(self.terms.apply(option.open(name)?))).transpose()
    }

    /// Runs a job on the cluster that is given. If it gets to its end, `record` writes how it ran.
    pub fn execute(
        &self,
        job: Job,
        arguments: &JobArguments,
        mut presenter: Presenter,
        record: impl FnOnce(&Stats) -> Result<(), JobFailure>,
    ) -> ExitCode {
        warn_of_threads(arguments);
        let job = job.cancel_with(&signals::cancel_on(&[SIGINT]));
        let mut fail = |error: ClusterError| presenter.finish(Err(error.into())).into();
        let cluster = match self.open("submit") {
            Ok(cluster) => cluster.expect("it is given"),
            Err(error) => return fail(error),
        };
        let (id, attachment) = match cluster.start(&job) {
            Ok(attachment) => (attachment.id(), attachment),
            Err(error) => return fail(error),
        };
        let status = show(attachment, presenter, record);
        if status == ExitCode::SUCCESS {
            cluster.mark_delivered(id);
        }
        status
    }
}

impl Terms {
    fn apply(&self, cluster: Cluster) -> Cluster {
        let compression = match self.compress {
            Compress::Auto => Compression::Auto,
            Compress::Always => Compression::Always,
            Compress::Never => Compression::Never,
        };
        let cluster = cluster
            .max_wait(self.max_wait)
            .compression(compression)
            .attributes(self.attributes.ad());
        self.keep.into_iter().fold(cluster, Cluster::keep)
    }
}

fn warn_of_threads(arguments: &JobArguments) {
    if arguments.execution.limits.threads.is_some() {
        say("warning: on a cluster each worker has its own --threads");
    }
}
