//! How a job is to run.

use crate::Checkpointing;
use crate::watch::{ProgressCallback, Watch};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use xvm_engine::Tuning;

/// The settings of one run. Only `seed` can change a job's output, short of a limit being hit.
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
    /// Under `ulimit -v` or `ulimit -d`, the most address space that the engine may reserve, for
    /// a process that needs memory beside the job's. `None` is all that the job and its results leave.
    pub engine_space: Option<u64>,
    /// Setting it, from another thread or a signal handler, interrupts the job.
    pub interrupt: Arc<AtomicBool>,
    /// With it, a job that is interrupted or runs out of time takes a checkpoint before it stops.
    pub checkpointing: Option<Checkpointing>,
    pub watch: Arc<Watch>,
    /// Called some five times a second, on one of the job's threads.
    pub on_progress: Option<ProgressCallback>,
}

/// What executes a program. The results are the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineKind {
    /// Interprets, and compiles what stays hot to machine code if it can.
    #[default]
    Auto,
    /// The optimising interpreter, which generates no machine code.
    Interp,
    /// Compiles each loop and routine as soon as it is optimised, and waits for that unless the
    /// code runs in batches. It interprets where there is a [`crate::jit_obstacle`].
    Jit,
    /// The plain walk over the unoptimised instructions.
    Reference,
}

impl EngineKind {
    /// `tuning`, with the JIT as this engine uses it.
    pub fn tune(self, tuning: Tuning) -> Tuning {
        let jit_after = match self {
            EngineKind::Auto => tuning.jit_after,
            EngineKind::Jit => Some(0),
            EngineKind::Interp | EngineKind::Reference => None,
        };
        Tuning { jit_after, ..tuning }
    }
}
