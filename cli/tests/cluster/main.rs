//! The cluster commands, against a real nats-server on loopback.
#![cfg(unix)]

mod advertisements;
mod caps;
mod conformance;
mod connecting;
mod failures;
mod hostile;
mod hub;
mod keeping;
mod lifecycle;
mod matchmaking;
mod pages;
mod placement;
mod python;
mod relay;
mod room;
mod segments;
mod settings;
mod sites;
mod soak;
mod support;
mod tutorial;
mod watching;

const XVM: &str = env!("CARGO_BIN_EXE_xvm");
