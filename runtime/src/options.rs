//! How a job is to run.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use xvm_interp::Tuning;

/// Only `seed` can change a job's output, short of a limit being hit.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub engine: EngineKind,
    pub tuning: Tuning,
    /// 0 is one for each core.
    pub threads: usize,
    pub seed: u64,
    pub timeout: Option<Duration>,
    /// In bytes. `None` is half of what the process may use.
    pub max_memory: Option<u64>,
    /// Setting it, from another thread or a signal handler, interrupts the job.
    pub interrupt: Arc<AtomicBool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineKind {
    /// The fastest that this build has.
    #[default]
    Auto,
    /// The optimising interpreter, which generates no machine code.
    Interp,
    /// The plain walk over the unoptimised instructions.
    Reference,
}
