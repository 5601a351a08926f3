//! `xvm hub`.

use super::{ClusterOption, Failure, stop_signal};
use crate::execution::parse_size;
use crate::status::say;
use clap::Args;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use xvm_cluster::hub::{Hub, HubOptions, SiteOptions};

#[derive(Args)]
pub struct HubCommand {
    /// Where the hub keeps its data, and writes cluster.toml for workers and users
    #[arg(long)]
    dir: PathBuf,
    /// The address to listen on; 0.0.0.0:4222 lets other machines in, and port 0 picks a free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:4222", value_parser = resolve)]
    listen: SocketAddr,
    /// The name or IP address by which other machines reach this one [default: that of --listen,
    /// or else the host name]
    #[arg(long, value_name = "HOST", value_parser = parse_host)]
    advertise: Option<String>,
    /// How long a node may be silent before its tasks go to another [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = parse_lease)]
    lease: Option<Duration>,
    /// Sync to disk only this often, which is faster; a power failure may then lose or fail jobs
    /// [default: each record is synced]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, conflicts_with = "parent")]
    sync_every: Option<Duration>,
    /// The port that site hubs connect to [default: 3200 above that of --listen, if it is free]
    #[arg(long, value_name = "PORT")]
    leaf_port: Option<u16>,
    /// Be a site hub of the hub with this cluster file, which is only ever connected out to
    #[arg(long, value_name = "FILE", conflicts_with = "lease")]
    parent: Option<PathBuf>,
    /// The name of the site [default: that of --dir]
    #[arg(long, value_name = "NAME", requires = "parent")]
    site: Option<String>,
    /// How much memory a site hub may fill with pages that its workers have fetched
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = parse_size, requires = "parent")]
    cache: u64,
}

impl HubCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        let site = self.site_options()?;
        let HubCommand { dir, listen, advertise, leaf_port, lease, sync_every, .. } = self;
        let options = HubOptions { dir, listen, advertise, leaf_port, lease, sync_every, site };
        let mut stop = std::pin::pin!(stop_signal()?);
        let hub = tokio::select! {
            hub = Hub::start(&options, |line| say(line)) => hub?,
            () = &mut stop => return Ok(ExitCode::SUCCESS),
        };
        let (address, file) = (&hub.address, hub.cluster_file.display());
        say(format_args!("hub ready at {address}; add workers with `xvm worker --cluster {file}`"));
        hub.serve_until(stop).await?;
        Ok(ExitCode::SUCCESS)
    }

    fn site_options(&self) -> Result<Option<SiteOptions>, Failure> {
        let Some(parent) = &self.parent else { return Ok(None) };
        let folder = std::path::absolute(&self.dir)?;
        let name = self
            .site
            .clone()
            .unwrap_or_else(|| folder.file_name().unwrap_or_default().display().to_string());
        let parent = ClusterOption { cluster: parent.clone() }.load()?;
        Ok(Some(SiteOptions { parent, name, cache_bytes: self.cache }))
    }
}

fn resolve(text: &str) -> Result<SocketAddr, String> {
    let mut addresses = text.to_socket_addrs().map_err(|error| error.to_string())?;
    addresses.next().ok_or_else(|| "the name has no address".into())
}

fn parse_host(text: &str) -> Result<String, &'static str> {
    let host = xvm_cluster::hub::is_host(text).then(|| text.to_owned());
    host.ok_or("expected a host name or an IP address, with no port")
}

fn parse_lease(text: &str) -> Result<Duration, &'static str> {
    let lease = humantime::parse_duration(text).ok().filter(|&time| xvm_cluster::is_lease(time));
    lease.ok_or("expected a time from 1s to 1h")
}
