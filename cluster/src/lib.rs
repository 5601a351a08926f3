//! Runs XML-VM jobs across machines, on NATS JetStream.

mod connect;
mod file;
pub mod hub;
mod server_version;

pub use connect::{ConnectError, Connection, Notice, Patience, connect};
pub use file::{ClusterFile, FileError, is_lease};
