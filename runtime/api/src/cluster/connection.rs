//! The connection to a hub, and the thread that does its I/O.

use super::ClusterError;
use crate::{CancelHandle, RunError};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::runtime::{Builder, Handle};
use tokio::sync::{OnceCell, oneshot};
use xvm_cluster::client::Client;
use xvm_cluster::{ClusterFile, Retry};

/// How long a caller who has cancelled waits for a hub that does not answer.
pub const CANCEL_TIMEOUT: Duration = Duration::from_secs(5);

/// A client of a hub, made when it is first needed. A thread of its own answers the hub's pings,
/// also while the caller is busy or blocked.
pub struct Connection {
    file: PathBuf,
    pub name: String,
    pub warn: fn(&str),
    client: OnceCell<Client>,
    runtime: Handle,
    /// Dropping it ends the thread.
    _running: oneshot::Sender<()>,
}

impl Connection {
    pub fn new(file: PathBuf) -> Result<Connection, ClusterError> {
        let runtime =
            Builder::new_current_thread().enable_all().build().map_err(ClusterError::hub)?;
        let (handle, (running, dropped)) = (runtime.handle().clone(), oneshot::channel());
        let drive = move || {
            _ = runtime.block_on(dropped);
            // A name look-up that hangs must not keep the thread alive.
            runtime.shutdown_background();
        };
        std::thread::Builder::new()
            .name("xvm-cluster".into())
            .spawn(drive)
            .map_err(ClusterError::hub)?;
        Ok(Connection {
            file,
            name: "library".into(),
            warn: crate::print_warning,
            client: OnceCell::new(),
            runtime: handle,
            _running: running,
        })
    }

    pub fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        self.runtime.block_on(future)
    }

    pub async fn client(&self) -> Result<&Client, ClusterError> {
        self.client.get_or_try_init(|| connect_client(&self.file, &self.name, self.warn)).await
    }
}

/// Drops `work` if `handle` is cancelled before that has ended.
pub async fn unless_cancelled<T>(
    handle: &CancelHandle,
    work: impl Future<Output = T>,
) -> Result<T, RunError> {
    // A signal handler can only set a flag, so the flag is polled.
    const POLL_INTERVAL: Duration = Duration::from_millis(20);
    let cancelled = async {
        while !handle.is_cancelled() {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    };
    tokio::select! {
        biased;
        () = cancelled => Err(RunError::Interrupted),
        done = work => Ok(done),
    }
}

/// Reads a cluster file, and warns if other users can read its credentials.
pub fn load_cluster_file(path: &Path, warn: fn(&str)) -> Result<ClusterFile, ClusterError> {
    let file = ClusterFile::load(path).map_err(ClusterError::hub)?;
    if file.exposes_a_secret() {
        let path = path.display();
        warn(&format!("warning: other users can read the credentials in {path}; `chmod 600` it"));
    }
    Ok(file)
}

/// Connects under `name`, for asynchronous code that needs more than a [`super::Cluster`] offers.
pub async fn connect_client(
    file: &Path,
    name: &str,
    warn: fn(&str),
) -> Result<Client, ClusterError> {
    let file = load_cluster_file(file, warn)?;
    let link =
        xvm_cluster::connect(&file, name, Retry::Briefly, move |notice| warn(&notice.to_string()));
    Client::new(link.await.map_err(ClusterError::hub)?, warn).await.map_err(ClusterError::hub)
}
