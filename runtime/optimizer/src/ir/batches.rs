//! What batch planning has decided for each loop.

use std::fmt;
use xvm_batch::Plan;
use xvm_bytecode::Pc;

/// A loop that runs in batches.
#[derive(Clone, Debug)]
pub struct BatchSite {
    /// The loop's first instruction.
    pub pc: Pc,
    pub plan: Plan,
    /// Whether the loop counts down to each batch, as it cannot tell ahead how long it will run.
    pub counts_down: bool,
}

/// Why a loop does not run in batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    InnerLoop,
    Call,
    Callout,
    Recurrence,
    MixedTypes,
    KeptFlag,
    TooLong,
    ShortBatches,
    MachineCodeIsFaster,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Obstacle::InnerLoop => "it holds another loop",
            Obstacle::Call => "it calls a routine that is recursive or too long to inline",
            Obstacle::Callout => {
                "it holds an instruction that works on ranges, draws or shows something"
            }
            Obstacle::Recurrence => "an iteration needs the result of the one before",
            Obstacle::MixedTypes => "it loads values of several types that are not all numbers",
            Obstacle::KeptFlag => "it carries the flag from one comparison past another",
            Obstacle::TooLong => "its body is too long",
            Obstacle::MachineCodeIsFaster => "its machine code is faster",
            Obstacle::ShortBatches => {
                "it soon ends, or its iterations read what earlier ones store or keep changing arrays"
            }
        })
    }
}
