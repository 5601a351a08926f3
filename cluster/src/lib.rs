//! Runs XML-VM jobs across machines, on NATS JetStream.

pub mod advertising;
pub mod client;
mod connect;
mod file;
pub mod hub;
pub mod matchmaking;
pub mod node;
#[cfg(target_os = "linux")]
mod orphan;
mod pieces;
mod programs;
pub mod protocol;
mod server_version;
mod shared;
mod store;
mod sweeper;
pub mod unit;
pub mod worker;

pub use connect::{ConnectError, Connection, Notice, Patience, connect};
pub use file::{ClusterFile, FileError, is_lease};
pub use store::{SetupError, Store};
pub use sweeper::Sweeper;
