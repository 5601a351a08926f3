//! A hub's password and certificate authority. They are made once, so that copies of the cluster
//! file keep working.

use super::HubError;
use super::folder::{Folder, about, write_private};
use crate::file::{Secret, parse_toml};
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose,
};
use serde::{Deserialize, Serialize};
use std::io::{self, ErrorKind};

/// Every hub's certificate has this name, so a hub can be reached by any address. What tells hubs
/// apart is that each has its own authority.
pub const SERVER_NAME: &str = "xvm-hub";

const FORMAT: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct Identity {
    format: u32,
    pub password: Secret,
    pub authority: String,
    authority_key: Secret,
}

impl Identity {
    pub fn load_or_create(folder: &Folder) -> Result<Identity, HubError> {
        let path = folder.server().join("identity.toml");
        match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                if folder.cluster_file().exists() {
                    return Err(HubError::ForeignFile(folder.cluster_file()));
                }
                let identity = Identity::create()?;
                write_private(&path, &toml::to_string(&identity).expect("plain fields"))?;
                Ok(identity)
            }
            bytes => bytes.and_then(|bytes| Identity::parse(&bytes)).map_err(about(&path)),
        }
    }

    /// A server certificate and its key, as PEM. A site hub cannot ask for [`SERVER_NAME`],
    /// so it also names `host` and loopback.
    pub fn certify(&self, host: &str) -> Result<String, rcgen::Error> {
        let issuer = Issuer::new(authority(), KeyPair::from_pem(&self.authority_key.0)?);
        let mut server = CertificateParams::new(
            [SERVER_NAME, host, "localhost", "127.0.0.1", "::1"].map(String::from),
        )?;
        server.distinguished_name.push(DnType::CommonName, SERVER_NAME);
        server.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
        server.use_authority_key_identifier_extension = true;
        let key = KeyPair::generate()?;
        Ok(server.signed_by(&key, &issuer)?.pem() + &key.serialize_pem())
    }

    /// Differs from hub to hub, and is no secret.
    pub fn fingerprint(&self) -> String {
        blake3::hash(self.authority.as_bytes()).to_hex()[..16].into()
    }

    fn create() -> Result<Identity, rcgen::Error> {
        let mut random = [0; 32];
        getrandom::fill(&mut random).expect("the system has random numbers");
        let key = KeyPair::generate()?;
        Ok(Identity {
            format: FORMAT,
            password: Secret(random.iter().map(|byte| format!("{byte:02x}")).collect()),
            authority: authority().self_signed(&key)?.pem(),
            authority_key: Secret(key.serialize_pem()),
        })
    }

    fn parse(bytes: &[u8]) -> io::Result<Identity> {
        match parse_toml(bytes).map_err(io::Error::other)? {
            identity @ Identity { format: FORMAT, .. } => Ok(identity),
            _ => Err(io::Error::other("a later release of xvm wrote it")),
        }
    }
}

/// Part of the folder's format: certificates are signed in this name for authorities made earlier.
fn authority() -> CertificateParams {
    let mut authority = CertificateParams::default();
    authority.distinguished_name.push(DnType::CommonName, "xvm hub authority");
    authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    authority.key_usages.push(KeyUsagePurpose::KeyCertSign);
    authority
}
