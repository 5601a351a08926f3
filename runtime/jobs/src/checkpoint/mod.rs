//! A job's checkpoints, in a folder. `docs/checkpoints.md` describes its files.
//!
//! The threads stop only while a snapshot shares the tasks' pages. The
//! [`Saver`] then has a thread of its own hash, compress and write them.

mod error;
mod folder;
mod image;
mod load;
mod manifest;
mod pack;
mod privacy;
mod reader;
mod retention;
mod saver;
mod writer;

pub use error::CheckpointError;
pub use load::{Checkpoint, SavedState};
pub(crate) use load::{Reopened, Resumable};
pub(crate) use saver::Saver;

use std::path::PathBuf;
use std::time::Duration;

const DEFAULT_INTERVAL: Duration = Duration::from_secs(30);

/// Where, and how often, a job takes checkpoints.
#[derive(Clone, Debug)]
pub struct Checkpointing {
    pub folder: PathBuf,
    /// From when one is written to when the next is taken. `None` is 30 seconds, or for a resumed
    /// job what it was before.
    pub every: Option<Duration>,
    /// Kept for the [`crate::OutputSink`] of whoever resumes the job.
    pub note: Option<String>,
    pub warn: Warn,
}

/// Is told of a checkpoint that is damaged or cannot be written, neither of which stops a job.
pub type Warn = fn(&str);
