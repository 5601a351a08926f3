//! What a running task needs from the rest of its job.

use crate::{Child, Console, Values};
use smallvec::SmallVec;
use std::num::NonZeroU64;
use std::sync::Arc;
use xvm_bytecode::{Placement, Program, TextId};
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored, require};

/// The scheduler, as the running task sees it.
pub trait Host {
    /// False when the job is over, or when the task should let another have the thread.
    fn keep_running(&mut self) -> bool;

    /// Takes a new task, whose outcome the host later [delivers](crate::Task::deliver).
    /// False asks the parent to pause, so that its forks catch up.
    fn fork(&mut self, child: Child) -> bool;

    /// Publishes a segment, and says whether the task may keep running. `None` if one of that name
    /// is held already.
    fn put(&mut self, id: SegmentId, values: Values, takes: Takes) -> Option<bool>;

    /// `None` until the segment has been put.
    fn take(&mut self, id: SegmentId) -> Option<Arc<Values>>;

    /// Only the main task asks for it.
    fn console(&mut self) -> &mut Console;

    fn job_seed(&self) -> u64;

    /// It may come to heed more only while no task runs.
    fn heeded(&self) -> Heeded {
        Heeded { checkpoints: true, migrations: true }
    }

    /// Called at a `PROGRESS`.
    fn progress(&mut self, _done: f64, _total: f64) {}

    /// Called at a `CHECKPOINT`. Says whether the task may keep running.
    fn checkpoint(&mut self) -> bool {
        true
    }

    /// Called at a `MIGRATE`. Says whether the task may keep running.
    fn migrate(&mut self, _: &Placement) -> bool {
        true
    }
}

/// The requests that would make a difference now. Hot code need not make the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heeded {
    /// False while checkpoints are off, or one is to be taken anyway.
    pub checkpoints: bool,
    pub migrations: bool,
}

/// The name of a segment: its key, and the numbers that follow it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SegmentId {
    pub key: TextId,
    pub at: SmallVec<[i64; 2]>,
}

impl SegmentId {
    /// The segment as a message names it.
    pub fn describe(&self, program: &Program) -> String {
        let key = &program.strings[self.key as usize];
        let at: Vec<String> = self.at.iter().map(i64::to_string).collect();
        if at.is_empty() { format!("`{key}`") } else { format!("`{key}` at {}", at.join(", ")) }
    }
}

impl Stored for SegmentId {
    fn encode(&self, to: &mut Encoder) {
        to.plain(&(self.key, &self.at[..]));
    }

    fn decode(from: &mut Decoder) -> Result<SegmentId, DecodeError> {
        let key = from.plain()?;
        require((key as usize) < from.program().strings.len(), "a segment has an unknown key")?;
        Ok(SegmentId { key, at: SmallVec::from_slice(&from.list(Decoder::plain)?) })
    }
}

/// How often a segment may be taken before it is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Count(NonZeroU64),
    All,
}

impl Stored for Takes {
    fn encode(&self, to: &mut Encoder) {
        to.plain(&match self {
            Takes::Count(count) => count.get(),
            Takes::All => 0,
        });
    }

    fn decode(from: &mut Decoder) -> Result<Takes, DecodeError> {
        Ok(NonZeroU64::new(from.plain()?).map_or(Takes::All, Takes::Count))
    }
}
