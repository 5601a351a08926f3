//! A hub: a nats-server with JetStream, credentials and TLS, all kept in one folder.

mod config;
mod folder;
mod identity;
#[cfg(target_os = "linux")]
mod orphan;
mod server;

use crate::server_version::OLDEST;
use folder::Folder;
use identity::Identity;
use server::Server;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::time::Duration;

pub struct Hub {
    server: Server,
    /// `HOST:PORT`, as the cluster file has it.
    pub address: String,
    pub cluster_file: PathBuf,
}

pub struct HubOptions {
    pub dir: PathBuf,
    /// Port 0 picks a free one.
    pub listen: SocketAddr,
    /// The name or IP address by which other machines reach this one.
    pub advertise: Option<String>,
    pub lease: Option<Duration>,
}

const HOW_TO_INSTALL: &str = "Install it with your package manager (`apt install nats-server` on \
    Debian 13, `brew install nats-server`, `conda install -c conda-forge nats-server`), or put the \
    single binary from https://nats.io/download on PATH.";

#[derive(Debug, thiserror::Error)]
pub enum HubError {
    #[error(
        "cannot run nats-server from PATH: {0}\nA hub needs version {OLDEST} or later. {HOW_TO_INSTALL}"
    )]
    NoServer(io::Error),
    #[error(
        "the nats-server on PATH is too old: it says {0:?}\nA hub needs version {OLDEST} or later. {HOW_TO_INSTALL}"
    )]
    OldServer(String),
    #[error("cannot use {}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("another hub is using {}", .0.display())]
    InUse(PathBuf),
    #[error("cannot listen on {address}: {source}")]
    Listen { address: SocketAddr, source: io::Error },
    #[error("cannot make the hub's certificate: {0}")]
    Certificate(#[from] rcgen::Error),
    #[error("nats-server stopped: {0}")]
    Stopped(String),
}

impl Hub {
    /// Returns once clients can connect. Only then is the cluster file written, so scripts can wait
    /// for it. `warn` gets the server's warnings and errors.
    ///
    /// The server does not outlive the thread that calls this.
    pub async fn start(options: &HubOptions, warn: fn(&str)) -> Result<Hub, HubError> {
        server::check_version().await?;
        let folder = Folder::lock(&options.dir).await?;
        let identity = Identity::load_or_create(&folder)?;
        let listen = free_address(options.listen)?;
        let host = options.advertise.clone().unwrap_or_else(|| own_host(listen));
        let address = if host.contains(':') { format!("[{host}]") } else { host.clone() }
            + &format!(":{}", listen.port());

        config::write_server_files(&folder, &identity, listen, &host)?;
        let server = Server::start(&folder, warn).await?;
        let cluster_file = config::write_cluster_file(&folder, &identity, &address, options.lease)?;
        Ok(Hub { server, address, cluster_file })
    }

    /// Serves until `stop` completes, and then lets the server put its data in order.
    pub async fn serve_until(mut self, stop: impl Future<Output = ()>) -> Result<(), HubError> {
        tokio::select! {
            biased;
            () = stop => {}
            error = self.server.failure() => return Err(error),
        }
        self.server.stop().await;
        Ok(())
    }
}

/// Checks that the address can be listened on, and fills in a port of 0.
fn free_address(address: SocketAddr) -> Result<SocketAddr, HubError> {
    let bound = TcpListener::bind(address).and_then(|listener| listener.local_addr());
    bound.map_err(|source| HubError::Listen { address, source })
}

fn own_host(listen: SocketAddr) -> String {
    if listen.ip().is_unspecified() {
        gethostname::gethostname().to_string_lossy().into_owned()
    } else {
        listen.ip().to_string()
    }
}

/// Whether the text is a host name or an IP address.
pub fn is_host(text: &str) -> bool {
    async_nats::rustls::pki_types::ServerName::try_from(text).is_ok()
}
