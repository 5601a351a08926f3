//! The streams that xvm keeps in the hub, and the settings that they hold for the whole cluster.

use crate::Connection;
use crate::connect::{Denied, Notice};
use async_nats::jetstream::ErrorCode;
use async_nats::jetstream::context::{CreateStreamError, CreateStreamErrorKind};
use async_nats::jetstream::stream::{Config, RetentionPolicy};
use futures_util::future::try_join_all;
use std::time::{Duration, Instant};
use xvm_cluster_core::protocol::{PAYLOAD_BYTES, Stream};

/// Each node's latest advertisement, until it expires.
pub const NODES: &str = "XVM_NODES";
pub const ADVERTISEMENTS: &str = "xvm.ad.*";
/// Well above what `--attr` and the probes may add.
const MAX_ADVERTISEMENT_BYTES: usize = PAYLOAD_BYTES / 2;
/// The age at which advertisements expire is also where the hub stores the lease.
const LEASES_PER_ADVERTISEMENT: u32 = 2;
/// In the metadata of [`NODES`], it says that `xvm hub` has set the lease, and no worker may.
const SET_BY_HUB: &str = "xvm_lease_from_hub";

pub const HISTORY: &str = "XVM_HISTORY";
pub const HISTORY_SUBJECT: &str = "xvm.history";

/// Servers that have just started, or lost their leader, refuse until they have elected one.
const ELECTION_TIME: Duration = Duration::from_secs(15);
/// A leader places no replica on a server until that has reported its room, which can take 30 s.
const PLACEMENT_TIME: Duration = Duration::from_secs(45);
const RETRY_DELAY: Duration = Duration::from_millis(250);

/// Whose cluster file is being applied, which says what it may change.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It sets the lease.
    Hub,
    /// It sets the number of replicas, and on a user's own servers the lease.
    Worker,
    /// It may only add replicas, so that an old copy of the file does no harm.
    User,
}

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("cannot set up the stream {name} in the hub: {source}")]
    Stream { name: String, source: async_nats::Error },
    #[error(transparent)]
    Denied(#[from] Denied),
}

impl Connection {
    /// Makes the streams that are missing, applies the cluster file to the others, and adopts the
    /// cluster's lease.
    pub(crate) async fn set_up_streams(&self, role: Role) -> Result<(), SetupError> {
        let all = self.definitions().map(|wanted| self.set_up(wanted, Some(role)));
        let configs = self.unless_denied(try_join_all(all)).await??;
        let nodes = configs.iter().find(|config| config.name == NODES).expect("it is defined");
        self.adopt_lease(nodes);
        if let Some(stated) = self.stated_lease.filter(|&stated| stated != self.lease()) {
            let (lease, is_from_hub) = (self.lease(), nodes.metadata.contains_key(SET_BY_HUB));
            self.tell(Notice::OtherLease { stated, lease, is_from_hub });
        }
        if let Some(stated) = self.replicas.filter(|&stated| stated != nodes.num_replicas) {
            self.tell(Notice::MoreReplicas { stated, replicas: nodes.num_replicas });
        }
        Ok(())
    }

    /// For a hub that has come back with its data gone.
    pub(crate) async fn create_missing_streams(&self) -> Result<(), SetupError> {
        try_join_all(self.definitions().map(|wanted| self.set_up(wanted, None))).await.map(drop)
    }

    /// Follows a change that the hub or another worker has made.
    pub(crate) async fn refresh_lease(&self) {
        if let Ok(nodes) = self.jetstream.get_stream(NODES).await {
            self.adopt_lease(&nodes.cached_info().config);
        }
    }

    fn adopt_lease(&self, nodes: &Config) {
        let lease = nodes.max_age / LEASES_PER_ADVERTISEMENT;
        if crate::is_lease(lease) {
            self.set_lease(lease);
        }
    }

    fn definitions(&self) -> [Config; 5] {
        let define = |name: &str, subjects: &str| Config {
            name: name.into(),
            subjects: vec![subjects.into()],
            num_replicas: self.replicas.unwrap_or(1),
            max_messages_per_subject: 1,
            allow_direct: true,
            ..Config::default()
        };
        let [queue, jobs, work] = Stream::ALL.map(|it| define(it.name(), &it.subject("*", ">")));
        let nodes = Config {
            max_message_size: MAX_ADVERTISEMENT_BYTES as i32,
            max_age: self.lease() * LEASES_PER_ADVERTISEMENT,
            ..define(NODES, ADVERTISEMENTS)
        };
        let queue = Config { retention: RetentionPolicy::WorkQueue, ..queue };
        [queue, jobs, work, nodes, define(HISTORY, HISTORY_SUBJECT)]
    }

    /// Gives the stream's settings as they then are.
    async fn set_up(&self, wanted: Config, role: Option<Role>) -> Result<Config, SetupError> {
        let attempt = async || -> Result<Config, async_nats::Error> {
            let stream = self.jetstream.get_or_create_stream(wanted.clone()).await?;
            let found = &stream.cached_info().config;
            match role.map(|role| self.revise(found.clone(), &wanted, role)) {
                Some(revised) if revised != *found => {
                    let config = self.jetstream.update_stream(revised).await?.config;
                    self.await_leader(&config.name).await;
                    Ok(config)
                }
                _ => Ok(found.clone()),
            }
        };
        let started = Instant::now();
        loop {
            match attempt().await {
                Ok(config) => return Ok(config),
                Err(error) if started.elapsed() < patience_for(&error) => {
                    tokio::time::sleep(RETRY_DELAY).await
                }
                Err(source) => return Err(SetupError::Stream { name: wanted.name, source }),
            }
        }
    }

    /// A stream whose replicas have changed elects a new one.
    async fn await_leader(&self, stream: &str) {
        let elected = async {
            let ask = || tokio::time::timeout(4 * RETRY_DELAY, self.stream_info(stream, "", 0));
            while !matches!(ask().await, Ok(Ok(_))) {
                tokio::time::sleep(RETRY_DELAY).await;
            }
        };
        _ = tokio::time::timeout(ELECTION_TIME, elected).await;
    }

    fn revise(&self, mut config: Config, wanted: &Config, role: Role) -> Config {
        let may_set = |&stated: &usize| role == Role::Worker || stated > config.num_replicas;
        config.num_replicas = self.replicas.filter(may_set).unwrap_or(config.num_replicas);
        config.allow_direct |= config.name == HISTORY;
        let sets_lease = match role {
            Role::Hub => true,
            Role::Worker => {
                self.stated_lease.is_some() && !config.metadata.contains_key(SET_BY_HUB)
            }
            Role::User => false,
        };
        if config.name == NODES && sets_lease {
            config.max_age = wanted.max_age;
            config.duplicate_window = config.duplicate_window.min(wanted.max_age);
            config.metadata.extend((role == Role::Hub).then(|| (SET_BY_HUB.into(), "true".into())));
        }
        config
    }
}

/// How long a refusal to set up a stream may only mean that the servers are still getting ready.
fn patience_for(error: &async_nats::Error) -> Duration {
    match error.downcast_ref().map(CreateStreamError::kind) {
        Some(CreateStreamErrorKind::JetStream(refusal))
            if refusal.error_code() == ErrorCode::CLUSTER_NO_PEERS =>
        {
            PLACEMENT_TIME
        }
        _ => ELECTION_TIME,
    }
}
