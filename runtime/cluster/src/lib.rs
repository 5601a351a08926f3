//! Runs XML-VM jobs across machines, on NATS JetStream. This crate does the I/O, and
//! [`xvm_cluster_core`] decides.

pub mod advertising;
pub mod client;
mod connect;
mod engine;
mod file;
pub mod hub;
mod lookup;
#[cfg(target_os = "linux")]
mod orphan;
mod pieces;
mod programs;
mod server_version;
mod shared;
mod store;
mod streams;
mod sweeper;
mod thread_limit;
pub mod worker;

pub use connect::{ConnectError, Connection, Denied, Notice, Retry, connect};
pub use engine::stored_engine;
pub use file::{ClusterFile, FileError, is_lease};
pub use store::{Shortage, Store};
pub use streams::SetupError;
pub use sweeper::Sweeper;
pub use xvm_cluster_core::{matchmaking, node, protocol};
