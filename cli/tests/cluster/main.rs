//! The cluster commands, against a real nats-server on loopback.
#![cfg(unix)]

mod advertisements;
mod conformance;
mod connecting;
mod hub;
mod matchmaking;
mod sites;

const XVM: &str = env!("CARGO_BIN_EXE_xvm");
