//! The files that a hub writes at each start: the server's, and the cluster file for its clients.

use super::HubError;
use super::folder::{Folder, write_private};
use super::identity::{Identity, SERVER_NAME};
use crate::ClusterFile;
use serde_json::json;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

pub const SERVER_CONFIG: &str = "nats.conf";
const CERTIFICATE: &str = "certificate.pem";
const USER: &str = "xvm";

/// The server reads JSON as its own format. Paths are relative to its working directory, so the
/// folder's name never has to be quoted.
pub fn write_server_files(
    folder: &Folder,
    identity: &Identity,
    listen: SocketAddr,
    host: &str,
) -> Result<(), HubError> {
    // The default of two seconds turns clients away when the machine is busy.
    let timeout = 10;
    let config = json!({
        "listen": listen,
        "tls": { "cert_file": CERTIFICATE, "key_file": CERTIFICATE, "timeout": timeout },
        "authorization": { "user": USER, "password": identity.password, "timeout": timeout },
        "jetstream": { "store_dir": ".", "sync_interval": "10s" },
        "logtime": false,
    });
    write_private(&folder.server().join(CERTIFICATE), &identity.certify(host)?)?;
    write_private(&folder.server().join(SERVER_CONFIG), &format!("{config:#}\n"))
}

pub fn write_cluster_file(
    folder: &Folder,
    identity: &Identity,
    address: &str,
    lease: Option<Duration>,
) -> Result<PathBuf, HubError> {
    let file = ClusterFile {
        servers: vec![format!("tls://{address}")],
        lease,
        user: Some(USER.into()),
        password: Some(identity.password.clone()),
        server_name: Some(SERVER_NAME.into()),
        ca: Some(identity.authority.clone()),
        ..ClusterFile::default()
    };
    let heading =
        "# Whoever can read this file can use the cluster. `xvm hub` rewrites it at each start.";
    let text = format!("{heading}\n{}", toml::to_string(&file).expect("plain fields"));
    let path = folder.cluster_file();
    write_private(&path, &text).map(|()| path)
}
