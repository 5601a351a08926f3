//! The commands that make and use a cluster.

pub mod attributes;
mod hub;
mod nodes;
pub mod progress;
mod table;

use crate::status::{self, say};
use clap::{Args, Subcommand};
use std::path::PathBuf;
use std::process::ExitCode;
use xvm_cluster::{ClusterFile, Connection, Patience};

#[derive(Subcommand)]
pub enum ClusterCommand {
    /// Run the server that a cluster's workers and jobs meet at
    Hub(hub::HubCommand),
    /// List a cluster's nodes, by site
    Nodes(nodes::NodesCommand),
}

impl ClusterCommand {
    pub fn execute(self) -> ExitCode {
        let outcome = match self {
            ClusterCommand::Hub(command) => block_on(command.execute()),
            ClusterCommand::Nodes(command) => block_on(command.execute()),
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
    /// Connects under `name`, and tells of outages on standard error.
    pub async fn connect(&self, name: &str, patience: Patience) -> Result<Connection, Failure> {
        Ok(xvm_cluster::connect(&self.load()?, name, patience, say).await?)
    }

    pub fn load(&self) -> Result<ClusterFile, Failure> {
        let file = ClusterFile::load(&self.cluster)?;
        if file.exposes_a_secret() {
            let path = self.cluster.display();
            say(format_args!(
                "warning: other users can read the credentials in {path}; `chmod 600` it"
            ));
        }
        Ok(file)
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

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure(error.to_string())
    }
}

/// Runs a future on this thread.
pub fn block_on<T>(future: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(future);
    // A name look-up that hangs must not keep the process alive.
    runtime.shutdown_background();
    outcome
}

/// Starts to catch SIGINT and SIGTERM. The future completes at the first.
#[cfg(unix)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
