//! Each target has a `check`, which panics at a fault and else says whether the input was accepted,
//! and `seeds`, which are inputs that it accepts. `../README.md` says how to run them.
#![forbid(unsafe_code)]

pub mod checkpoint;
pub mod classad;
pub mod cluster;
pub mod xml;
pub mod xvb;

use std::time::Duration;
use xvm_jobs::{EngineKind, Options};
use xvm_tests::differential::candidate_options;

pub struct Target {
    pub name: &'static str,
    pub check: fn(&[u8]) -> bool,
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const TARGETS: [Target; 5] = [
    Target { name: "xml", check: xml::check, seeds: xml::seeds },
    Target { name: "xvb", check: xvb::check, seeds: xvb::seeds },
    Target { name: "checkpoint", check: checkpoint::check, seeds: checkpoint::seeds },
    Target { name: "cluster", check: cluster::check, seeds: cluster::seeds },
    Target { name: "classad", check: classad::check, seeds: classad::seeds },
];

const MAX_MEMORY: u64 = 16 << 20;

/// For a program that may never end. `variant` chooses how soon its code is optimised.
fn confined(engine: EngineKind, variant: usize) -> Options {
    Options {
        threads: 1,
        timeout: Some(Duration::from_millis(20)),
        max_memory: Some(MAX_MEMORY),
        ..candidate_options(engine, variant as u64)
    }
}
