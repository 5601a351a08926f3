//! A hub: a nats-server with JetStream, credentials and TLS, all kept in one folder.

mod config;
mod disk;
mod folder;
mod identity;
mod server;
mod site;
mod supervisor;

pub use site::SiteOptions;

use crate::server_version::OLDEST;
use crate::streams::Role;
use crate::{ConnectError, Retry, SetupError, Store, Sweeper, connect};
use config::Config;
use disk::{Disk, Room};
use folder::Folder;
use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;
use supervisor::Supervisor;
use tokio::task::JoinSet;

pub struct Hub<'a> {
    supervisor: Supervisor<'a>,
    /// A site hub has none.
    store: Option<Store>,
    /// A site's cache, or else the sweeper.
    _chores: JoinSet<()>,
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
    /// Where site hubs connect.
    pub leaf_port: Option<u16>,
    pub lease: Option<Duration>,
    /// With `None`, each record is on the disk before it counts as stored.
    pub sync_every: Option<Duration>,
    /// Makes this a site hub, which keeps no jobs of its own.
    pub site: Option<SiteOptions>,
}

const LEASES_PER_SWEEP: u32 = 6;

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
    #[error("this hub did not write {}, and will not replace it; choose another --dir", .0.display())]
    ForeignFile(PathBuf),
    #[error("cannot listen on {address}: {source}")]
    Listen { address: SocketAddr, source: io::Error },
    #[error("cannot make the hub's certificate: {0}")]
    Certificate(#[from] rcgen::Error),
    #[error("the parent's cluster file needs `leaf_port` and `domain` for a site hub to join it")]
    NoParent,
    #[error("the parent refused the credentials in its cluster file")]
    RefusedByParent,
    #[error(
        "the parent's certificate does not fit its cluster file; the address there must be the one \
         that the parent was given with --advertise"
    )]
    UntrustedParent,
    #[error(transparent)]
    Connect(#[from] ConnectError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("nats-server stopped: {0}")]
    Stopped(String),
}

impl<'a> Hub<'a> {
    /// Returns once clients can connect, and a site hub has reached its parent. Only then is the
    /// cluster file written, so scripts can wait for it. `warn` gets the server's warnings and errors.
    ///
    /// The server does not outlive the thread that calls this.
    pub async fn start(options: &'a HubOptions, warn: fn(&str)) -> Result<Hub<'a>, HubError> {
        server::check_version().await?;
        let folder = Folder::lock(&options.dir).await?;
        let disk = Disk::of(folder.server())?;
        if options.site.is_none() && disk.room() == Room::None {
            disk.release_reserve().await;
            disk.wait_for_any_room(warn).await;
        }
        let mut supervisor =
            Supervisor::start(Config::new(options, folder, warn)?, disk, warn).await?;
        let own = supervisor.config.local_cluster_file();
        let (store, chores) = match &options.site {
            None => {
                let link = connect(&own, "hub", Retry::Briefly, drop).await?;
                let store = Store::open_as(Role::Hub, link, warn).await?;
                let interval = store.link.lease() * LEASES_PER_SWEEP;
                let sweeping = Sweeper::new(store.clone()).sweep_every(interval);
                (Some(store), JoinSet::from_iter([sweeping]))
            }
            Some(site) => tokio::select! {
                cache = site.join(&own) => (None, cache?),
                error = supervisor.server.rejection_by_parent() => return Err(error),
            },
        };
        let config = &supervisor.config;
        config.write_cluster_file()?;
        let (address, cluster_file) = (config.address(), config.folder.cluster_file());
        Ok(Hub { supervisor, store, _chores: chores, address, cluster_file })
    }

    /// Serves until `stop` completes, and then lets the server put its data in order.
    pub async fn serve_until(mut self, stop: impl Future<Output = ()>) -> Result<(), HubError> {
        let serve = async {
            match &self.store {
                Some(store) => self.supervisor.keep_room(store).await,
                None => Err(self.supervisor.server.failure().await),
            }
        };
        tokio::select! {
            biased;
            () = stop => {}
            Err(error) = serve => return Err(error),
        }
        self.supervisor.server.stop().await;
        Ok(())
    }
}

/// Whether the text is a host name or an IP address.
pub fn is_host(text: &str) -> bool {
    async_nats::rustls::pki_types::ServerName::try_from(text).is_ok()
}
