//! The guesses that have turned out wrong, so that they are not made again.

use crate::ir::{ObstacleKind, Var};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use xvm_bytecode::Pc;
use xvm_memory::cache::{Lesson, Route};

/// What failed speculation has taught about a program, for the next time that it is compiled.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Variables that have had different values on entering the region at a place.
    pub varying: FxHashSet<(Pc, Var)>,
    /// Variables that have been ints and doubles on entering the region at a place.
    pub numbers: FxHashSet<(Pc, Var)>,
    /// The cells of parameters that a load or store has reached through a pointer. Calls need them
    /// as variables, so it compares its address with theirs.
    pub aliases: FxHashMap<Pc, BTreeSet<u32>>,
    /// The routes that loads and stores have turned out to need, and how often each has changed.
    pub(crate) routes: FxHashMap<Pc, (Route, u32)>,
    /// Fixed cells that must stay on the disk, as something else reaches them too.
    pub shared_cells: FxHashSet<u32>,
    /// Loops and branches that checks must not be moved ahead of.
    pub cautious: FxHashSet<Pc>,
    /// Loops whose batches have not paid, with whether those ran inner loops, and why.
    pub unbatched: FxHashMap<(Pc, bool), ObstacleKind>,
    /// How often each of those has had its batches tried again.
    pub retrials: FxHashMap<Pc, u32>,
    /// Whether a loop gets its plan even if that is expected to be slow, as tests want.
    pub batches_at_any_cost: bool,
}

impl Hints {
    pub fn learn(&mut self, Lesson { pc, had, needed }: Lesson) {
        /// An array is often filled in pages, then gathered and then widened, and its old forms do not
        /// come back. Later changes only add to a route, so that they come to an end.
        const REPLACEMENTS: u32 = 3;
        let (route, changes) = self.routes.entry(pc).or_insert((had, 0));
        *route = if *changes < REPLACEMENTS { needed } else { *route | had | needed };
        *changes += 1;
    }
}
