//! The settings that a hub makes at each start: the server's, and the cluster file for its clients.

use super::folder::{Folder, write_private};
use super::identity::{Identity, SERVER_NAME};
use super::{HubError, HubOptions};
use crate::ClusterFile;
use serde_json::{Value, json};
use std::net::{IpAddr, SocketAddr, TcpListener};

pub const SERVER_CONFIG: &str = "nats.conf";
/// The server's default of two turns clients away when the machine is busy.
pub const HANDSHAKE_SECONDS: u32 = 10;
const CERTIFICATE: &str = "certificate.pem";
const USER: &str = "xvm";
/// A site reaches JetStream only under a domain's name.
const DOMAIN: &str = "xvm";
/// From NATS's usual port for clients, 4222, to its usual one for leaf nodes.
const LEAF_PORT_OFFSET: u16 = 3200;

pub struct Config<'a> {
    options: &'a HubOptions,
    pub folder: Folder,
    identity: Identity,
    listen: SocketAddr,
    leaf_port: u16,
    host: String,
}

impl<'a> Config<'a> {
    pub fn new(options: &'a HubOptions, folder: Folder, warn: fn(&str)) -> Result<Self, HubError> {
        // Held until the second port is chosen, so that the two differ.
        let (_listener, listen) = bind(options.listen)?;
        let is_free =
            |port| bind(SocketAddr::new(listen.ip(), port)).map(|(_, bound)| bound.port());
        let earlier =
            ClusterFile::load(&folder.cluster_file()).ok().and_then(|file| file.leaf_port);
        let usual = earlier.or(listen.port().checked_add(LEAF_PORT_OFFSET)).unwrap_or(0);
        let leaf_port = match options.leaf_port {
            Some(port) => is_free(port)?,
            None => is_free(usual).or_else(|_| is_free(0))?,
        };
        if let Some(earlier) = earlier.filter(|&earlier| earlier != leaf_port) {
            warn(&format!(
                "the port for site hubs is now {leaf_port}, not {earlier}; they need the new cluster file"
            ));
        }
        let host = options.advertise.clone().unwrap_or_else(|| own_host(listen.ip()));
        let identity = Identity::load_or_create(&folder)?;
        Ok(Config { options, folder, identity, listen, leaf_port, host })
    }

    pub fn is_site(&self) -> bool {
        self.options.site.is_some()
    }

    /// `HOST:PORT`, for clients.
    pub fn address(&self) -> String {
        match self.host.parse() {
            Ok(ip) => SocketAddr::new(ip, self.listen.port()).to_string(),
            Err(_) => format!("{}:{}", self.host, self.listen.port()),
        }
    }

    /// The server reads JSON as its own format. Paths are relative to its working directory, so the
    /// folder's name never has to be quoted. The server refuses records while it holds over `most_bytes`.
    pub fn write_server_files(&self, most_bytes: u64) -> Result<(), HubError> {
        let (site, timeout) = (self.options.site.as_ref(), HANDSHAKE_SECONDS);
        let tls = json!({ "cert_file": CERTIFICATE, "key_file": CERTIFICATE, "timeout": timeout });
        let login = json!({ "user": USER, "password": self.identity.password, "timeout": timeout });
        let sync = self.options.sync_every.map(|time| format!("{}ms", time.as_millis().max(1)));
        let sync = sync.unwrap_or("always".into());
        let jetstream = json!({
            "store_dir": ".",
            "domain": DOMAIN,
            "sync_interval": sync,
            "max_file_store": most_bytes.min(i64::MAX as u64),
        });
        let mut config = json!({
            "listen": self.listen,
            "tls": tls,
            "authorization": login,
            "jetstream": site.is_none().then_some(jetstream),
            "leafnodes": {
                "listen": SocketAddr::new(self.listen.ip(), self.leaf_port),
                "tls": tls,
                "authorization": login,
                "no_advertise": true,
                "remotes": site.map(|site| site.remote(&self.folder)).transpose()?.map(|it| [it]),
            },
            // A link that died without a word is noticed in a minute, where the default is six.
            "ping_interval": "20s",
            "reconnect_error_reports": 60,
            "logtime": false,
        });
        drop_nulls(&mut config);
        let server = self.folder.server();
        write_private(&server.join(CERTIFICATE), &self.identity.certify(&self.host)?)?;
        write_private(&server.join(SERVER_CONFIG), &format!("{config:#}\n"))
    }

    pub fn write_cluster_file(&self) -> Result<(), HubError> {
        let heading = "# Whoever can read this file can use the cluster. `xvm hub` rewrites it at each start.";
        let settings = toml::to_string(&self.cluster_file(self.address())).expect("plain fields");
        write_private(&self.folder.cluster_file(), &format!("{heading}\n{settings}"))
    }

    /// For the hub's own connection, which needs no name to be looked up.
    pub fn local_cluster_file(&self) -> ClusterFile {
        let ip = match self.listen.ip() {
            IpAddr::V4(ip) if ip.is_unspecified() => std::net::Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(ip) if ip.is_unspecified() => std::net::Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        self.cluster_file(SocketAddr::new(ip, self.listen.port()).to_string())
    }

    fn cluster_file(&self, address: String) -> ClusterFile {
        let site = self.options.site.as_ref();
        let parent = site.map(|site| &site.parent);
        ClusterFile {
            servers: vec![format!("tls://{address}")],
            replicas: parent.and_then(|parent| parent.replicas),
            lease: parent.map_or(self.options.lease, |parent| parent.lease),
            domain: parent.map_or(Some(DOMAIN.into()), |parent| parent.domain.clone()),
            leaf_port: Some(self.leaf_port),
            site: site.map(|site| site.name.clone()),
            cache: site.map(|_| self.identity.fingerprint()),
            user: Some(USER.into()),
            password: Some(self.identity.password.clone()),
            server_name: Some(SERVER_NAME.into()),
            ca: Some(self.identity.authority.clone()),
            ..ClusterFile::default()
        }
    }
}

/// Listens on an address, which also fills in a port of 0.
fn bind(address: SocketAddr) -> Result<(TcpListener, SocketAddr), HubError> {
    let bound = TcpListener::bind(address).and_then(|it| it.local_addr().map(|bound| (it, bound)));
    bound.map_err(|source| HubError::Listen { address, source })
}

fn own_host(ip: IpAddr) -> String {
    if ip.is_unspecified() {
        gethostname::gethostname().to_string_lossy().into_owned()
    } else {
        ip.to_string()
    }
}

/// The server's format has no `null`.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
