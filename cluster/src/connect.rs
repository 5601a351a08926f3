//! From a cluster file to a connection that mends itself.

use crate::file::ClusterFile;
use crate::matchmaking::attribute;
use crate::protocol::PAYLOAD_BYTES;
use crate::server_version;
use async_nats::jetstream::context::CreateStreamError;
use async_nats::jetstream::stream::{self, Stream};
use async_nats::rustls::crypto::ring;
use async_nats::rustls::pki_types::{CertificateDer, pem::PemObject};
use async_nats::rustls::{self, ClientConfig, RootCertStore};
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Event, ServerError, jetstream};
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fmt, io};

#[derive(Clone)]
pub struct Connection {
    pub client: Client,
    /// The JetStream that holds the jobs. At a site, that is the parent's.
    pub jetstream: jetstream::Context,
    /// How many servers keep a copy of each stream.
    pub replicas: usize,
    /// How long a node may be silent before its tasks go to another.
    pub lease: Duration,
    pub site: String,
    /// The name of the site's cache.
    pub(crate) cache: Option<String>,
}

/// What to do about a hub that does not answer at first. A lost connection is always made again.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    Brief,
    Forever,
}

/// A change in the connection that its user should hear of.
pub enum Notice {
    Waiting(ConnectError),
    Lost,
    Refused,
    Restored,
}

#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error("cannot reach the hub at {servers}: {reason}")]
    Unreachable { servers: String, reason: String },
    #[error("the hub at {servers} refused the credentials in the cluster file")]
    Refused { servers: String },
    #[error(
        "{servers} offers no TLS, and plaintext to another host is refused\n\
         If you trust the network, put `allow_plaintext = true` in the cluster file."
    )]
    Plaintext { servers: String },
    #[error("no TLS connection to {servers}: {reason}")]
    Tls { servers: String, reason: String },
    #[error("the cluster file's `{key}` is unusable: {reason}")]
    Setting { key: &'static str, reason: String },
    #[error("the server is nats-server {0}; xvm needs {oldest} or later", oldest = server_version::OLDEST)]
    TooOld(String),
    #[error("the server has no JetStream; start it with `--jetstream`, or give `domain`")]
    NoJetStream,
    #[error("the server's `max_payload` is {0} bytes; xvm needs NATS's default of 1MB, or more")]
    SmallPayload(usize),
}

/// A server that has vanished without closing the connection is noticed after three of these.
const PING_INTERVAL: Duration = Duration::from_secs(5);
const SHORTEST_REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
const ELECTION_TIME: Duration = Duration::from_secs(15);
const LONGEST_RETRY_DELAY: Duration = Duration::from_millis(250);

/// Connects under `name`, which the server's monitoring shows.
pub async fn connect(
    file: &ClusterFile,
    name: &str,
    patience: Patience,
    notice: impl Fn(Notice) + Send + Sync + 'static,
) -> Result<Connection, ConnectError> {
    let notice = Arc::new(notice);
    let mut told = false;
    let client = loop {
        let options = with_tls(with_credentials(file).await?, file)?
            .name(format!("xvm {name}"))
            .ping_interval(PING_INTERVAL)
            .request_timeout(Some(file.lease().max(SHORTEST_REQUEST_TIMEOUT)))
            .reconnect_delay_callback(retry_delay);
        let attempt =
            with_notices(options, notice.clone()).connect(Vec::from_iter(file.addresses()));
        match attempt.await.map_err(|error| explain(&error, file)) {
            Err(error @ ConnectError::Unreachable { .. }) if patience == Patience::Forever => {
                if !std::mem::replace(&mut told, true) {
                    notice(Notice::Waiting(error));
                }
                tokio::time::sleep(LONGEST_RETRY_DELAY).await;
            }
            outcome => break outcome?,
        }
    };
    let server = client.server_info();
    if !server_version::is_supported(&server.version) {
        return Err(ConnectError::TooOld(server.version.escape_debug().to_string()));
    }
    if server.max_payload < PAYLOAD_BYTES {
        return Err(ConnectError::SmallPayload(server.max_payload));
    }
    let jetstream = match &file.domain {
        Some(domain) => jetstream::with_domain(client.clone(), domain),
        None if server.jetstream => jetstream::new(client.clone()),
        None => return Err(ConnectError::NoJetStream),
    };
    Ok(Connection {
        client,
        jetstream,
        replicas: file.replicas.unwrap_or(1),
        lease: file.lease(),
        cache: file.cache.clone(),
        site: file.site.clone().unwrap_or_else(|| attribute::DEFAULT.into()),
    })
}

impl Connection {
    /// Finds a stream, or makes it with the cluster's number of replicas. Servers that have just
    /// started, or lost their leader, refuse until they have elected one.
    pub async fn stream(&self, config: stream::Config) -> Result<Stream, CreateStreamError> {
        let config = stream::Config { num_replicas: self.replicas, ..config };
        let started = Instant::now();
        loop {
            match self.jetstream.get_or_create_stream(config.clone()).await {
                Err(_) if started.elapsed() < ELECTION_TIME => {
                    tokio::time::sleep(LONGEST_RETRY_DELAY).await
                }
                outcome => return outcome,
            }
        }
    }
}

fn retry_delay(attempt: usize) -> Duration {
    let failures = attempt.saturating_sub(1).try_into().unwrap_or(u32::MAX);
    Duration::from_millis(20).saturating_mul(failures).min(LONGEST_RETRY_DELAY)
}

async fn with_credentials(file: &ClusterFile) -> Result<ConnectOptions, ConnectError> {
    Ok(match file {
        ClusterFile { user: Some(user), password: Some(password), .. } => {
            ConnectOptions::with_user_and_password(user.clone(), password.0.clone())
        }
        ClusterFile { token: Some(token), .. } => ConnectOptions::with_token(token.0.clone()),
        ClusterFile { nkey: Some(seed), .. } => ConnectOptions::with_nkey(seed.0.clone()),
        ClusterFile { credentials_file: Some(path), .. } => {
            let options = ConnectOptions::with_credentials_file(path).await;
            options.map_err(|error| unusable("credentials_file", error))?
        }
        _ => ConnectOptions::new(),
    })
}

/// Each TLS setting also makes the library insist on TLS.
fn with_tls(
    mut options: ConnectOptions,
    file: &ClusterFile,
) -> Result<ConnectOptions, ConnectError> {
    if file.forbids_plaintext() {
        options = options.require_tls(true);
    } else if !file.allows_plaintext() {
        // A server on loopback could otherwise send us on to another host with no TLS.
        options = options.ignore_discovered_servers();
    }
    if let Some(pem) = &file.ca {
        options = options.tls_client_config(trusting(pem).map_err(|error| unusable("ca", error))?);
    }
    if let Some(path) = &file.ca_file {
        options = options.add_root_certificates(path.clone());
    }
    if let (Some(certificate), Some(key)) = (&file.certificate_file, &file.key_file) {
        options = options.add_client_certificate(certificate.clone(), key.clone());
    }
    if let Some(name) = &file.server_name {
        options = options.tls_server_name(name);
    }
    Ok(options)
}

fn trusting(pem: &str) -> Result<ClientConfig, Box<dyn Error>> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_slice_iter(pem.as_bytes()) {
        roots.add(certificate?)?;
    }
    if roots.is_empty() {
        return Err("it holds no PEM certificate".into());
    }
    #[allow(deprecated, reason = "its successor, aws-lc, is a far larger C build")]
    let builder = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()));
    Ok(builder
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth())
}

/// Tells of each outage once, however many attempts it takes.
fn with_notices(
    options: ConnectOptions,
    notice: Arc<impl Fn(Notice) + Send + Sync + 'static>,
) -> ConnectOptions {
    let (lost, refused) = (AtomicBool::new(false), AtomicBool::new(false));
    options.event_callback(move |event| {
        match event {
            Event::Disconnected if !lost.swap(true, Relaxed) => notice(Notice::Lost),
            Event::Connected if lost.swap(false, Relaxed) => {
                refused.store(false, Relaxed);
                notice(Notice::Restored);
            }
            Event::ServerError(ServerError::AuthorizationViolation)
                if lost.load(Relaxed) && !refused.swap(true, Relaxed) =>
            {
                notice(Notice::Refused);
            }
            _ => {}
        }
        async {}
    })
}

fn explain(error: &async_nats::ConnectError, file: &ClusterFile) -> ConnectError {
    let servers = file.servers.join(", ");
    let reason = error.source().map_or_else(|| error.to_string(), ToString::to_string);
    let cause = error.source().and_then(|source| source.downcast_ref::<io::Error>()?.get_ref());
    match error.kind() {
        _ if cause.is_some_and(|cause| cause.is::<rustls::Error>()) => {
            ConnectError::Tls { servers, reason }
        }
        ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
            ConnectError::Refused { servers }
        }
        ConnectErrorKind::Tls if !file.asks_for_tls() && reason.contains("require_tls") => {
            ConnectError::Plaintext { servers }
        }
        ConnectErrorKind::Tls => ConnectError::Tls { servers, reason },
        ConnectErrorKind::Configuration | ConnectErrorKind::ServerParse => {
            unusable("servers", reason)
        }
        _ => ConnectError::Unreachable { servers, reason },
    }
}

fn unusable(key: &'static str, reason: impl ToString) -> ConnectError {
    ConnectError::Setting { key, reason: reason.to_string() }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Notice::Waiting(error) => write!(f, "{error}; waiting for it"),
            Notice::Lost => f.write_str("lost the connection to the hub; trying again"),
            Notice::Refused => f.write_str("the hub now refuses the credentials; trying again"),
            Notice::Restored => f.write_str("connected to the hub again"),
        }
    }
}
