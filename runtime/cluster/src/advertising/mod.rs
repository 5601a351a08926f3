//! What a worker says about itself, and how that reaches the hub and stays current.

mod advertisements;
mod history_store;
mod machine;
mod probe;
mod probes;
mod watcher;

pub use advertisements::NodesError;
pub(crate) use watcher::{NodeWatcher, read_pool};

use crate::{Connection, Store};
use advertisements::Advertisements;
use machine::Machine;
use probes::Probes;
use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;
use xvm_classad::{Ad, Expr};
use xvm_cluster_core::matchmaking::NodeRecord;
use xvm_cluster_core::matchmaking::attribute::{self, NAME, REQUIREMENTS};

pub struct NodeInfo {
    pub id: u64,
    pub name: String,
    pub addresses: Vec<IpAddr>,
    pub threads: u32,
    /// The bytes that a job can get.
    pub memory: u64,
    pub profile: Profile,
}

/// What a node's owner adds to its advertisement.
#[derive(Clone, Default)]
pub struct Profile {
    pub attributes: Ad,
    /// Which jobs the node accepts.
    pub requires: Option<Expr>,
    /// The folder of probes, and how often each is run.
    pub probes: Option<(PathBuf, Duration)>,
}

pub struct Advertiser {
    store: Store,
    node: NodeInfo,
    site: String,
    machine: Machine,
    probes: Probes,
}

/// How long a worker that starts waits for its probes, so that its first advertisement is whole.
const FIRST_PROBES: Duration = Duration::from_millis(500);

const FIRST_TRIES: u32 = 5;
const FIRST_TIMEOUT: Duration = Duration::from_secs(2);

/// The longest that a renewal is put off without a look at the lease.
const LEASE_LOOK: Duration = Duration::from_secs(5);

impl Advertiser {
    /// Publishes the first advertisement. `warn` hears of probes that fail.
    pub async fn start(store: &Store, node: NodeInfo, warn: fn(&str)) -> Advertiser {
        let mut probes = Probes::new(node.profile.probes.clone(), warn);
        _ = tokio::time::timeout(FIRST_PROBES, probes.first_round()).await;
        let (site, machine) = (store.link.site.clone(), Machine::measure());
        let mut advertiser = Advertiser { store: store.clone(), node, site, machine, probes };
        // A stream that is gaining replicas drops messages for a moment.
        for _ in 0..FIRST_TRIES {
            let record = advertiser.record();
            match tokio::time::timeout(FIRST_TIMEOUT, Advertisements::post(store, &record)).await {
                Ok(Ok(())) => return advertiser,
                Ok(Err(error)) => store.warn(error),
                Err(_) => {}
            }
        }
        store.warn("the hub has not stored the node's advertisement; trying again");
        advertiser
    }

    /// Renews the advertisement until `stop` completes, and then withdraws it.
    pub async fn keep_up(mut self, stop: impl Future<Output = ()>) {
        tokio::select! {
            () = self.renew() => {}
            () = stop => {}
        }
        // If the hub cannot be told, the advertisement expires.
        let advertisements = Advertisements::open(&self.store.link).await;
        _ = tokio::time::timeout(self.renewal(), advertisements.withdraw(self.node.id)).await;
    }

    /// An advertisement lasts two leases, and so survives a few lost renewals.
    fn renewal(&self) -> Duration {
        self.store.link.lease() / 2
    }

    async fn renew(&mut self) {
        let mut renewed = tokio::time::Instant::now();
        loop {
            // The lease may be shortened meanwhile.
            let look = (renewed + self.renewal()).min(tokio::time::Instant::now() + LEASE_LOOK);
            let has_changed = tokio::time::timeout_at(look, self.probes.change()).await.is_ok();
            if !has_changed && renewed.elapsed() < self.renewal() {
                continue;
            }
            renewed = tokio::time::Instant::now();
            let record = self.record();
            // While the hub is away there is nothing to do but try again.
            _ = tokio::time::timeout(self.renewal(), Advertisements::post(&self.store, &record))
                .await;
        }
    }

    fn record(&mut self) -> NodeRecord {
        let NodeInfo { id, name, addresses, threads, memory, profile } = &self.node;
        let mut ad = Ad::default();
        ad.set(NAME, &**name);
        self.machine.describe(*threads, *memory, &mut ad);
        ad.set(attribute::SITE, &*self.site);
        ad.set(attribute::ORGANIZATION, attribute::DEFAULT);
        ad.extend(profile.attributes.clone());
        self.probes.describe(&mut ad);
        ad.set(REQUIREMENTS, profile.requires.clone().unwrap_or(Expr::Bool(true)));
        NodeRecord { id: *id, name: name.clone(), addresses: addresses.clone(), ad }
    }
}

/// What `ip=` may name for this machine: its own addresses, and the one that the hub sees.
pub fn addresses(link: &Connection) -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let own = interfaces.iter().filter(|interface| !interface.is_loopback()).map(|it| it.ip());
    let mut addresses = Vec::from_iter(own.chain(link.client.server_info().client_ip.parse()));
    addresses.sort();
    addresses.dedup();
    addresses
}
