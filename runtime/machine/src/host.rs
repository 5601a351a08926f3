//! What a running task needs from the rest of its job.

use crate::placed::PlacedInputs;
use crate::{Child, Lines, Values};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::sync::Arc;
use xvm_bytecode::{Placement, Program, Tag, TextId};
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

    /// Hears a `CHECKPOINT`, and says whether the task may keep running.
    fn checkpoint(&mut self) -> bool {
        true
    }

    /// Hears a `MIGRATE`, and says whether the task may keep running.
    fn migrate(&mut self, _: &Placement) -> bool {
        true
    }
}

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

/// The main task's inputs and output.
#[derive(Debug, Default)]
pub struct Console {
    /// By name and type. A scalar that was not given is absent.
    pub inputs: BTreeMap<(TextId, Tag), InputData>,
    /// What the main task has shown and the host has not yet written.
    pub lines: Lines,
    /// The columns of each `OUTPUT` so far.
    pub(crate) columns: BTreeMap<TextId, NonZeroU64>,
    pub(crate) placed: PlacedInputs,
}

#[derive(Debug)]
pub struct InputData {
    pub values: Values,
    pub columns: u64,
}

impl Stored for Console {
    fn encode(&self, to: &mut Encoder) {
        to.list(self.inputs.iter(), |to, (key, input)| {
            to.plain(&(key, input.columns));
            to.put(&input.values);
        });
        to.put(&self.lines);
        to.plain(&self.columns);
        to.put(&self.placed);
    }

    fn decode(from: &mut Decoder) -> Result<Console, DecodeError> {
        let mut inputs = from.list(|from| {
            let (key, columns) = from.plain()?;
            Ok((key, InputData { values: from.get()?, columns }))
        })?;
        let lines = from.get()?;
        let mut columns = from.list(Decoder::plain)?;
        let most = 2 * from.program().strings.len();
        require(inputs.len().max(columns.len()) <= most, "too many inputs or outputs")?;
        let placed = if from.version() >= 2 { from.get()? } else { PlacedInputs::default() };
        let (inputs, columns) = (inputs.drain().collect(), columns.drain().collect());
        Ok(Console { inputs, lines, columns, placed })
    }
}
