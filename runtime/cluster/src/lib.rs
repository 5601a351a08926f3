//! Runs XML-VM jobs across machines, on NATS JetStream.

pub mod advertising;
pub mod client;
mod connect;
mod file;
pub mod hub;
mod lookup;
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
mod streams;
mod sweeper;
mod turns;
pub mod unit;
pub mod worker;

pub use connect::{ConnectError, Connection, Denied, Notice, Patience, connect};
pub use file::{ClusterFile, FileError, is_lease};
pub use store::{Shortage, Store};
pub use streams::SetupError;
pub use sweeper::Sweeper;
