//! `xvm hub`.

use super::{Failure, stop_signal};
use crate::status::say;
use clap::Args;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use xvm_cluster::hub::{Hub, HubOptions};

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
}

impl HubCommand {
    pub async fn execute(self) -> Result<ExitCode, Failure> {
        let HubCommand { dir, listen, advertise, lease } = self;
        let stop = stop_signal()?;
        let options = HubOptions { dir, listen, advertise, lease };
        let hub = Hub::start(&options, |line| say(format_args!("nats-server: {line}"))).await?;
        let (address, file) = (&hub.address, hub.cluster_file.display());
        say(format_args!("hub ready at {address}; add workers with `xvm worker --cluster {file}`"));
        hub.serve_until(stop).await?;
        Ok(ExitCode::SUCCESS)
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
