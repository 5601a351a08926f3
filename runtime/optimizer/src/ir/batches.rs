//! What batch planning has decided for each loop.

use super::{Type, VarId};
use smallvec::SmallVec;
use std::fmt;
use xvm_batch::Plan;
use xvm_bytecode::Pc;

/// A loop that runs in batches.
///
/// Its `Batch` takes the plan's inputs, and then what is left of the countdown. It gives what the loop
/// carries, the new countdown, and whether it has been put aside unfinished.
#[derive(Clone, Debug)]
pub struct BatchSite {
    /// The loop's first instruction.
    pub pc: Pc,
    /// That of each of the plan's inner loops.
    pub inner: Vec<Pc>,
    pub plan: Plan,
    /// The fewest iterations for which a batch is expected to pay.
    pub break_even: usize,
    /// How many times as fast it is expected to be as the scalar loop.
    pub speed_up: f32,
    /// Whether the data decides how long its inner loops run.
    pub is_uneven: bool,
    /// Whether the scalar loop counts down to each batch.
    pub counts_down: bool,
    /// Where a batch that has been put aside gives the task its results.
    pub results: Vec<CarriedVar>,
}

/// A variable that a loop changes.
#[derive(Clone, Debug)]
pub struct CarriedVar {
    pub var: VarId,
    pub ty: Type,
    /// The position of each word among the batch's results, unless it stays as it is.
    pub words: SmallVec<[Option<usize>; 2]>,
}

/// Why a loop does not run in batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    /// The instruction that is to blame, if one is.
    pub at: Option<Pc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObstacleKind {
    TangledLoops,
    Call,
    Callout,
    Recurrence,
    TooLong,
    ShortBatches,
    ScalarIsFaster,
    InnerBatchesAreFaster,
}

impl BatchSite {
    /// What each iteration takes off the countdown. That starts even, and is odd after a batch, so it
    /// ends at 0 only for the first batch since the loop was entered.
    pub const TICK: i64 = 2;

    /// The usual number of scalar iterations before a batch, in a loop that counts down.
    pub fn pause(&self) -> usize {
        if self.inner.is_empty() { 16 } else { 1 }
    }
}

impl From<ObstacleKind> for Obstacle {
    fn from(kind: ObstacleKind) -> Obstacle {
        Obstacle { kind, at: None }
    }
}

impl fmt::Display for ObstacleKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            ObstacleKind::TangledLoops => "it holds a loop with several ways in",
            ObstacleKind::Call => "it calls a routine that is recursive or too long to inline",
            ObstacleKind::Callout => "it allocates, works on a range of cells or shows something",
            ObstacleKind::Recurrence => "an iteration needs the result of the one before",
            ObstacleKind::TooLong => "its body is too long",
            ObstacleKind::ScalarIsFaster => "one iteration at a time is faster",
            ObstacleKind::InnerBatchesAreFaster => "the batches of its inner loops are faster",
            ObstacleKind::ShortBatches => {
                "it soon ends, or its iterations read what earlier ones store or keep changing arrays"
            }
        })
    }
}
