//! The commands that make and use a cluster.

mod attach;
mod attributes;
mod explain;
mod hub;
mod jobs;
mod nodes;
mod submit;
mod table;
mod worker;

pub use submit::RunOnCluster;

use crate::signals::stop_signal;
use crate::status::{self, JobFailure, say};
use crate::{Cluster, ClusterError, connect_client, load_cluster_file};
use clap::{Args, Subcommand};
use std::path::PathBuf;
use std::process::ExitCode;
use xvm_cluster::ClusterFile;
use xvm_cluster::client::Client;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum ClusterCommand {
    /// Run the server that a cluster's workers and jobs meet at
    Hub(hub::HubCommand),
    /// List a cluster's nodes, by site
    Nodes(nodes::NodesCommand),
    /// Lend this machine to a cluster
    Worker(worker::WorkerCommand),
    /// Start a job on a cluster, print its id, and leave it running
    Submit(submit::SubmitCommand),
    /// Show a job's whole output, and wait for its end
    Attach(attach::AttachCommand),
    /// List a cluster's jobs
    Jobs(jobs::JobsCommand),
    /// Show why a job's tasks wait for a node
    Explain(explain::ExplainCommand),
    /// Stop a job on every node
    Cancel(attach::CancelCommand),
    /// Stop a job, and delete its output and all else that the hub has of it
    Remove(attach::RemoveCommand),
    /// Move a node's tasks away, and stop it
    Drain(worker::DrainCommand),
}

impl ClusterCommand {
    pub fn execute(self) -> ExitCode {
        let outcome = match self {
            ClusterCommand::Hub(command) => block_on(command.execute()),
            ClusterCommand::Nodes(command) => block_on(command.execute()),
            ClusterCommand::Worker(command) => block_on(command.execute()),
            ClusterCommand::Submit(command) => command.execute(),
            ClusterCommand::Attach(command) => command.execute(),
            ClusterCommand::Jobs(command) => block_on(command.execute()),
            ClusterCommand::Explain(command) => block_on(command.execute()),
            ClusterCommand::Drain(command) => block_on(command.execute()),
            ClusterCommand::Cancel(command) => command.execute(),
            ClusterCommand::Remove(command) => command.execute(),
        };
        outcome.unwrap_or_else(Failure::report)
    }
}

#[derive(Args)]
pub struct ClusterOption {
    /// The cluster file, as `xvm hub` writes it
    #[arg(long, value_name = "FILE", env = "XVM_CLUSTER")]
    pub cluster: PathBuf,
}

impl ClusterOption {
    /// `name` is the one that it will connect under.
    pub fn open(&self, name: &str) -> Result<Cluster, ClusterError> {
        Ok(Cluster::new(&self.cluster)?.client_name(name))
    }

    /// Connects under `name`, and tells of outages on standard error.
    pub async fn client(&self, name: &str) -> Result<Client, Failure> {
        Ok(connect_client(&self.cluster, name, |warning| say(warning)).await?)
    }

    pub fn load(&self) -> Result<ClusterFile, Failure> {
        Ok(load_cluster_file(&self.cluster, |warning| say(warning))?)
    }
}

/// Why a command could not do what was asked. Any error converts to one.
pub struct Failure(pub String);

impl Failure {
    pub fn report(self) -> ExitCode {
        say(format_args!("error: {}", self.0));
        status::BAD_REQUEST.into()
    }
}

impl From<ClusterError> for JobFailure {
    fn from(error: ClusterError) -> JobFailure {
        match error {
            ClusterError::Local(error) => error.into(),
            error => JobFailure { status: status::BAD_REQUEST, error: error.into() },
        }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure(error.to_string())
    }
}

/// Runs a future on this thread.
fn block_on<T>(future: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(future);
    // A name look-up that hangs must not keep the process alive.
    runtime.shutdown_background();
    outcome
}
