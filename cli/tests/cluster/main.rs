//! The cluster commands, against a real nats-server on loopback.
#![cfg(unix)]

mod connecting;
mod hub;
mod sites;

const XVM: &str = env!("CARGO_BIN_EXE_xvm");
