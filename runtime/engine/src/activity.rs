//! What the engine counts as it compiles and runs regions.

use rustc_hash::FxHashMap;
use strum::VariantArray;
use xvm_bytecode::Pc;

/// An event that the engine counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Activity {
    /// A region has been made, as threaded code or as machine code.
    Compiled,
    /// A task has entered a region.
    Entered,
    /// A region has exited on a path or a type that it was not built for.
    Deoptimisation,
    /// A check that was moved ahead of its loop or branch has failed.
    FailedSpeculation,
    /// Something else has reached a cell that a region holds as a variable.
    SharedCell,
    /// A load or store has reached the cell of a parameter that a region holds as a variable.
    AliasedCell,
    /// A region's loads or stores have so often missed that it is compiled again for other routes.
    Rerouted,
    /// The stepper has run one instruction for a region.
    Callout,
    /// The region could not go on after that instruction.
    ExitAfterCallout,
    /// An exit has written back the frame of an open call.
    ExitFromCalls,
    /// Threaded code has exited at the start of a routine that it called.
    ExitIntoCall,
    /// A region has exited because the host wanted the thread.
    Pause,
    /// Machine code has taken the place of threaded code.
    Promoted,
    /// An unfinished batch has been put aside at a pause.
    SuspendedBatch,
    /// A batch has started again with fewer lanes, as one has failed in an inner loop.
    RestartedBatch,
    /// Timing has made a loop go without its batches, or take them up again.
    SwitchedByTrial,
}

impl Activity {
    pub const ALL: &[Activity] = Activity::VARIANTS;
}

/// How often each [`Activity`] has happened.
#[derive(Clone, Default)]
pub struct ActivityCounts {
    pub activities: [u64; Activity::ALL.len()],
    /// The iterations that batches have run, by the loop's first instruction.
    pub batched: FxHashMap<Pc, u64>,
    /// Those of the latest loop, which are not in the map yet.
    latest: (Pc, u64),
}

impl ActivityCounts {
    #[inline]
    pub fn note(&mut self, activity: Activity) {
        self.activities[activity as usize] += 1;
    }

    #[inline]
    pub fn batched(&mut self, in_loop: Pc, iterations: usize) {
        if in_loop != self.latest.0 {
            let (pc, earlier) = std::mem::replace(&mut self.latest, (in_loop, 0));
            *self.batched.entry(pc).or_default() += earlier;
        }
        self.latest.1 += iterations as u64;
    }

    pub fn add(&mut self, other: &ActivityCounts) {
        self.activities.iter_mut().zip(other.activities).for_each(|(count, more)| *count += more);
        for (&pc, &more) in other.batched.iter().chain([(&other.latest.0, &other.latest.1)]) {
            *self.batched.entry(pc).or_default() += more;
        }
    }
}
