//! From a cluster file to a connection that mends itself.

use crate::file::ClusterFile;
use crate::server_version;
use async_nats::rustls::crypto::ring;
use async_nats::rustls::pki_types::{CertificateDer, pem::PemObject};
use async_nats::rustls::{self, ClientConfig, RootCertStore};
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Event, ServerError, jetstream};
use async_nats::{Message, Request, RequestError};
use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fmt, io};
use tokio::sync::watch;
use xvm_cluster_core::matchmaking::attribute;
use xvm_cluster_core::protocol::PAYLOAD_BYTES;
use xvm_machine::lock;

#[derive(Clone)]
pub struct Connection {
    pub client: Client,
    /// The JetStream that holds the jobs. At a site, that is the parent's.
    pub jetstream: jetstream::Context,
    /// What the cluster file says, if anything.
    pub(crate) replicas: Option<usize>,
    pub(crate) stated_lease: Option<Duration>,
    pub(crate) shared: Arc<LinkState>,
    /// Whether a leaf link lies between the server and the JetStream.
    pub(crate) is_behind_leaf: bool,
    pub site: String,
    /// The name of the site's cache.
    pub(crate) cache: Option<String>,
}

pub(crate) struct LinkState {
    lease: Mutex<Duration>,
    /// The server's last complaint about permissions.
    denial: watch::Sender<String>,
    notice: Box<dyn Fn(Notice) + Send + Sync>,
}

/// The server's user may not use a subject.
#[derive(Debug, thiserror::Error)]
#[error(
    "the server does not permit something that xvm needs: {0}\nIts user must be allowed to publish to \
     `xvm.>` and `$JS.>`, and to subscribe to `xvm.>` and `_INBOX.>`."
)]
pub struct Denied(String);

/// What to do about a hub that does not answer at first. A lost connection is always made again.
#[derive(Clone, Copy, PartialEq)]
pub enum Retry {
    Briefly,
    Forever,
}

/// A change in the connection that its user should hear of.
pub enum Notice {
    Waiting(ConnectError),
    Lost,
    Refused,
    Restored,
    /// The cluster file states a lease or a number of replicas that the cluster does not have.
    OtherLease {
        stated: Duration,
        lease: Duration,
        is_from_hub: bool,
    },
    MoreReplicas {
        stated: usize,
        replicas: usize,
    },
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
/// A hub whose disk has filled or been freed restarts its server, which takes less than this.
const BRIEF_WAIT: Duration = Duration::from_secs(2);
const LONGEST_RETRY_DELAY: Duration = Duration::from_millis(250);

/// Connects under `name`, which the server's monitoring shows.
pub async fn connect(
    file: &ClusterFile,
    name: &str,
    retry: Retry,
    notice: impl Fn(Notice) + Send + Sync + 'static,
) -> Result<Connection, ConnectError> {
    let (lease, denial) = (Mutex::new(file.lease()), watch::Sender::default());
    let shared = Arc::new(LinkState { lease, denial, notice: Box::new(notice) });
    let (started, mut told) = (Instant::now(), false);
    let client = loop {
        let options = with_tls(with_credentials(file).await?, file)?
            .name(format!("xvm {name}"))
            .ping_interval(PING_INTERVAL)
            .request_timeout(Some(file.lease().max(SHORTEST_REQUEST_TIMEOUT)))
            .reconnect_delay_callback(retry_delay);
        let attempt =
            with_notices(options, shared.clone()).connect(Vec::from_iter(file.addresses()));
        match attempt.await.map_err(|error| explain(&error, file)) {
            Err(error @ ConnectError::Unreachable { .. })
                if retry == Retry::Forever || started.elapsed() < BRIEF_WAIT =>
            {
                if retry == Retry::Forever && !std::mem::replace(&mut told, true) {
                    (shared.notice)(Notice::Waiting(error));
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
        replicas: file.replicas,
        stated_lease: file.lease,
        shared,
        is_behind_leaf: !server.jetstream || file.domain.is_some() && server.domain != file.domain,
        cache: file.cache.clone(),
        site: file.site.clone().unwrap_or_else(|| attribute::DEFAULT.into()),
    })
}

impl Connection {
    /// How long a node may be silent before its tasks go to another.
    pub fn lease(&self) -> Duration {
        *lock(&self.shared.lease)
    }

    pub(crate) fn set_lease(&self, lease: Duration) {
        *lock(&self.shared.lease) = lease;
    }

    pub(crate) fn tell(&self, notice: Notice) {
        (self.shared.notice)(notice);
    }

    /// Gives `work` up if the server denies this connection anything meanwhile.
    pub async fn unless_denied<T>(&self, work: impl Future<Output = T>) -> Result<T, Denied> {
        let mut denial = self.shared.denial.subscribe();
        tokio::select! {
            biased;
            done = work => Ok(done),
            _ = denial.changed() => Err(Denied(self.shared.denial.borrow().clone())),
        }
    }

    /// An empty request to another xvm process, which needs no permission outside `xvm.>` to reply.
    pub(crate) async fn request(&self, subject: &str) -> Result<Message, RequestError> {
        let inbox = self.client.new_inbox().replace("_INBOX", "xvm.reply");
        self.client.send_request(subject.to_owned(), Request::new().inbox(inbox)).await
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
fn with_notices(options: ConnectOptions, shared: Arc<LinkState>) -> ConnectOptions {
    let (lost, refused) = (AtomicBool::new(false), AtomicBool::new(false));
    options.event_callback(move |event| {
        let notice = &shared.notice;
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
            // The server tells of this here alone, and leaves the request unanswered.
            Event::ServerError(ServerError::Other(complaint))
                if complaint.to_ascii_lowercase().contains("permissions violation") =>
            {
                shared.denial.send_replace(xvm_bytecode::printable(complaint.chars()));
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
            Notice::OtherLease { stated, lease, is_from_hub } => write!(
                f,
                "warning: the cluster's lease is {lease:?}, and not the {stated:?} of the cluster file; {}",
                match is_from_hub {
                    true => "`xvm hub --lease` sets it",
                    false => "a worker that starts with this file sets it",
                }
            ),
            Notice::MoreReplicas { stated, replicas } => write!(
                f,
                "warning: the cluster keeps {replicas} replicas, and not the {stated} of the cluster \
                 file; a worker that starts with this file lowers that"
            ),
        }
    }
}
