//! The guesses that have turned out wrong, so that they are not made again.

use crate::ir::Var;
use rustc_hash::FxHashSet;
use xvm_bytecode::Pc;

/// What failed speculation has taught about a program, for the next time that it is compiled.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Variables that have had different values on entering the region at a place.
    pub varying: FxHashSet<(Pc, Var)>,
    /// Fixed cells that must stay on the disk, as something else reaches them too.
    pub shared_cells: FxHashSet<u32>,
    /// Loops and branches that checks must not be moved ahead of.
    pub cautious: FxHashSet<Pc>,
    /// Loops whose batches came out too short to pay.
    pub short_batches: FxHashSet<Pc>,
    /// Whether `CHECKPOINT` and `MIGRATE` are known to do nothing.
    pub ignores_requests: bool,
}
