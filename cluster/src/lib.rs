//! Runs XML-VM jobs across machines, on NATS JetStream.

pub mod advertising;
mod connect;
mod file;
pub mod hub;
pub mod matchmaking;
#[cfg(target_os = "linux")]
mod orphan;
mod server_version;
mod shared;

pub use connect::{ConnectError, Connection, Notice, Patience, connect};
pub use file::{ClusterFile, FileError, is_lease};
