//! The cluster file: where the servers are, and how each side proves who it is.

use async_nats::ServerAddr;
use serde::{Deserialize, Deserializer, Serialize, de};
use std::fs::File;
use std::io::{self, Read};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// It has no `Debug`, so that its secrets cannot be logged by accident.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ClusterFile {
    pub(crate) servers: Vec<String>,
    pub(crate) replicas: Option<usize>,
    #[serde(default, with = "humantime_serde")]
    pub(crate) lease: Option<Duration>,
    /// The JetStream domain that holds the jobs, if it is not the server's own.
    pub(crate) domain: Option<String>,
    /// The name of the site hub that `servers` is.
    pub(crate) site: Option<String>,
    /// The name that the site hub's cache answers to.
    pub(crate) cache: Option<String>,
    /// Where the servers accept site hubs.
    pub(crate) leaf_port: Option<u16>,

    pub(crate) user: Option<String>,
    pub(crate) password: Option<Secret>,
    pub(crate) token: Option<Secret>,
    pub(crate) nkey: Option<Secret>,
    pub(crate) credentials_file: Option<PathBuf>,

    pub(crate) allow_plaintext: Option<bool>,
    /// The name in the server's certificate, if it is not the host in `servers`.
    pub(crate) server_name: Option<String>,
    pub(crate) certificate_file: Option<PathBuf>,
    pub(crate) key_file: Option<PathBuf>,
    pub(crate) ca_file: Option<PathBuf>,
    /// As `ca_file`, but the PEM text itself, so that one file is all a machine needs.
    pub(crate) ca: Option<String>,

    #[serde(skip)]
    pub(crate) readable_by_others: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read the cluster file {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{} is not a valid cluster file: {reason}", path.display())]
    Invalid { path: PathBuf, reason: String },
}

const DEFAULT_LEASE: Duration = Duration::from_secs(5);
const MAX_BYTES: u64 = 1 << 20;
/// JetStream's own limit.
const MAX_REPLICAS: usize = 5;

impl ClusterFile {
    /// Reads and checks a file. The paths in it are relative to its folder.
    pub fn load(path: &Path) -> Result<ClusterFile, FileError> {
        let (bytes, readable_by_others) =
            read(path).map_err(|source| FileError::Unreadable { path: path.into(), source })?;
        let invalid = |reason| FileError::Invalid { path: path.into(), reason };
        let mut file: ClusterFile = parse_toml(&bytes).map_err(invalid)?;
        file.check().map_err(invalid)?;
        file.readable_by_others = readable_by_others;
        let ClusterFile { credentials_file, certificate_file, key_file, ca_file, .. } = &mut file;
        for named in [credentials_file, certificate_file, key_file, ca_file].into_iter().flatten() {
            *named = path.with_file_name("").join(&named);
        }
        Ok(file)
    }

    /// Whether the file holds a secret that other users of this machine can read.
    pub fn exposes_a_secret(&self) -> bool {
        let secrets = [&self.password, &self.token, &self.nkey];
        self.readable_by_others && secrets.into_iter().any(Option::is_some)
    }

    /// How long a node may be silent before its tasks go to another.
    pub fn lease(&self) -> Duration {
        self.lease.unwrap_or(DEFAULT_LEASE)
    }

    pub(crate) fn addresses(&self) -> impl Iterator<Item = ServerAddr> {
        self.servers.iter().map(|server| server.parse().expect("checked when the file was loaded"))
    }

    pub(crate) fn insists_on_tls(&self) -> bool {
        self.asks_for_tls() || self.forbids_plaintext()
    }

    pub(crate) fn asks_for_tls(&self) -> bool {
        let texts = [&self.ca, &self.server_name].into_iter().any(Option::is_some);
        let files = [&self.ca_file, &self.key_file].into_iter().any(Option::is_some);
        texts || files || self.addresses().any(|address| address.tls_required())
    }

    /// Whether a server is on another host, and the file does not allow plaintext to it.
    pub(crate) fn forbids_plaintext(&self) -> bool {
        !self.allows_plaintext() && !self.addresses().all(|address| is_loopback(address.host()))
    }

    pub(crate) fn allows_plaintext(&self) -> bool {
        self.allow_plaintext == Some(true)
    }

    fn check(&self) -> Result<(), String> {
        for server in &self.servers {
            // The messages leave the address out, since it may hold a password.
            if server.contains('@') {
                return Err("give credentials as `user` and `password`, or as `token`, and not \
                            inside an address"
                    .into());
            }
            let usable =
                |address: ServerAddr| !address.is_websocket() && !address.host().is_empty();
            if !server.parse().is_ok_and(usable) {
                return Err(
                    "each of `servers` is HOST:PORT, nats://HOST:PORT or tls://HOST:PORT".into()
                );
            }
        }
        let ways_to_log_in = [
            self.user.is_some(),
            self.token.is_some(),
            self.nkey.is_some(),
            self.credentials_file.is_some(),
        ];
        let mistakes = [
            (self.servers.is_empty(), "`servers` is empty"),
            (
                !(1..=MAX_REPLICAS).contains(&self.replicas.unwrap_or(1)),
                "`replicas` is from 1 to 5",
            ),
            (!is_lease(self.lease()), "`lease` is from 1s to 1h"),
            (self.user.is_some() != self.password.is_some(), "`user` and `password` go together"),
            (
                ways_to_log_in.into_iter().filter(|&given| given).count() > 1,
                "give only one of `user`, `token`, `nkey` and `credentials_file`",
            ),
            (
                self.certificate_file.is_some() != self.key_file.is_some(),
                "`certificate_file` and `key_file` go together",
            ),
            (
                self.ca.is_some() && (self.ca_file.is_some() || self.key_file.is_some()),
                "`ca` cannot be combined with TLS files; put it in a file and give `ca_file`",
            ),
            (
                !self.domain.iter().chain(&self.cache).all(|name| is_one_word(name)),
                "`domain` and `cache` are made of letters, digits, `-` and `_`",
            ),
        ];
        mistakes.into_iter().find(|(made, _)| *made).map_or(Ok(()), |(_, why)| Err(why.into()))
    }
}

/// A password, token or key.
#[derive(Clone, Serialize)]
pub(crate) struct Secret(pub String);

impl<'de> Deserialize<'de> for Secret {
    /// Serde's own message would quote the value.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Secret, D::Error> {
        let text = String::deserialize(deserializer);
        text.map(Secret).map_err(|_| de::Error::custom("expected a string in quotes"))
    }
}

/// Parses TOML. Unlike the library's own message, the error does not show the line's text.
pub(crate) fn parse_toml<T: de::DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err("it is larger than 1 MiB".into());
    }
    let text = str::from_utf8(bytes).map_err(|_| "it is not UTF-8 text")?;
    toml::from_str(text).map_err(|error| {
        let before = &bytes[..error.span().map_or(0, |span| span.start)];
        format!("line {}: {}", before.split(|&byte| byte == b'\n').count(), error.message())
    })
}

/// The file's bytes, and whether others than its owner can read them.
fn read(path: &Path) -> io::Result<(Vec<u8>, bool)> {
    let file = File::open(path)?;
    #[cfg(unix)]
    let shared = std::os::unix::fs::MetadataExt::mode(&file.metadata()?) & 0o044 != 0;
    #[cfg(not(unix))]
    let shared = false;
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok((bytes, shared))
}

pub fn is_lease(time: Duration) -> bool {
    (Duration::from_secs(1)..=Duration::from_hours(1)).contains(&time)
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

fn is_one_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}
