//! What lasts from one program to the next.

use std::sync::Arc;
use xvm_jobs::{EngineKind, Resources, Tuning};

/// Loads programs, and keeps the threads that run their jobs. Clones are the same engine.
///
/// Any number of threads may run jobs on it at once. Its own threads start when a job first has work
/// for them, and end when the engine and all of its programs and jobs have been dropped.
#[derive(Clone, Debug, Default)]
pub struct Engine(pub(crate) Arc<EngineInner>);

/// The kind and the tuning never change, so all runs of a program can share its compiled code.
#[derive(Debug, Default)]
pub(crate) struct EngineInner {
    pub kind: EngineKind,
    pub tuning: Tuning,
    pub resources: Resources,
}

impl Engine {
    /// An engine that interprets, and compiles what stays hot to machine code if it can.
    pub fn new() -> Engine {
        Engine::default()
    }

    /// The kind and the tuning change how fast programs run, and never what they do.
    pub fn with(kind: EngineKind, tuning: Tuning) -> Engine {
        Engine(Arc::new(EngineInner { kind, tuning, resources: Resources::default() }))
    }
}
