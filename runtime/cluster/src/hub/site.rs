//! What makes a hub a site hub: a connection out to its parent, as a NATS leaf node, and a cache.

use super::HubError;
use super::folder::{Folder, about, write_private};
use crate::{ClusterFile, Connection, Retry, connect, shared};
use async_nats::ServerAddr;
use serde_json::{Value, json};
use std::path::{PathBuf, absolute};
use std::time::Duration;
use tokio::task::JoinSet;

const PARENT_AUTHORITY: &str = "parent.pem";

pub struct SiteOptions {
    pub parent: ClusterFile,
    /// The `Site` of its workers.
    pub name: String,
    pub cache_bytes: u64,
}

impl SiteOptions {
    /// The server's setting for the connection to the parent.
    pub(super) fn remote(&self, folder: &Folder) -> Result<Value, HubError> {
        let parent = &self.parent;
        let (Some(port), Some(_)) = (parent.leaf_port, &parent.domain) else {
            return Err(HubError::NoParent);
        };
        let full = |path: &Option<PathBuf>| {
            path.as_ref().map(|it| absolute(it).map_err(about(it))).transpose()
        };
        let mut authority = full(&parent.ca_file)?;
        if let Some(pem) = &parent.ca {
            write_private(&folder.server().join(PARENT_AUTHORITY), pem)?;
            authority = Some(PARENT_AUTHORITY.into());
        }
        let tls = json!({
            "ca_file": authority,
            "cert_file": full(&parent.certificate_file)?,
            "key_file": full(&parent.key_file)?,
            "timeout": super::config::HANDSHAKE_SECONDS,
        });
        Ok(json!({
            "urls": Vec::from_iter(parent.addresses().map(|address| self.url(address, port))),
            "credentials": full(&parent.credentials_file)?,
            "nkey": parent.nkey,
            // With this the server insists on TLS.
            "tls": parent.insists_on_tls().then_some(tls),
            // Pages are compressed already.
            "compression": "off",
        }))
    }

    fn url(&self, address: ServerAddr, port: u16) -> String {
        let ClusterFile { user, password, token, .. } = &self.parent;
        // The library escapes all else.
        let escaped = |text: &String| text.replace('%', "%25");
        let user = user.as_ref().or(token.as_ref().map(|token| &token.0)).map(escaped);
        let mut url = address.into_inner();
        (url.set_port(Some(port)))
            .and(url.set_username(&user.unwrap_or_default()))
            .and(url.set_password(password.as_ref().map(|it| escaped(&it.0)).as_deref()))
            .expect("the address has a host");
        url.into()
    }

    /// Waits until the parent answers through the site's own server, whose cluster file is `own`,
    /// and then serves the cache for as long as the result is kept.
    pub(super) async fn join(&self, own: &ClusterFile) -> Result<JoinSet<()>, HubError> {
        let link = connect(own, "site hub", Retry::Briefly, drop).await?;
        let upstream = Connection { cache: self.parent.cache.clone(), ..link };
        let name = own.cache.as_deref().expect("a site has a cache");
        let serve = shared::serve_cache(upstream.clone(), name, self.cache_bytes).await;
        let cache =
            JoinSet::from_iter([serve.map_err(|error| HubError::Stopped(error.to_string()))?]);
        while upstream.jetstream.query_account().await.is_err() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Ok(cache)
    }
}
