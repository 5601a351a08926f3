//! Which versions of nats-server will do.

use semver::Version;

pub const OLDEST: Version = Version::new(2, 10, 27);

/// Whether a version, as a server states it, is [`OLDEST`] or later.
pub fn is_supported(version: &str) -> bool {
    Version::parse(version).is_ok_and(|version| version >= OLDEST)
}
