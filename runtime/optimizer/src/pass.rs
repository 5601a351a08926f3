//! The name of every pass.

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// A step of the optimiser, after which the SSA can be verified and dumped. They are listed in the
/// order in which each first runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Pass {
    /// Makes SSA of the bytecode.
    Build,
    Tidy,
    PruneStates,
    Simplify,
    DropDead,
    Unroll,
    ShareDivisions,
    Hoist,
    MergeStores,
    ConvertIfs,
    CarryStores,
    PlanBatches,
    AddPolls,
    RepeatSteps,
    FoldAddresses,
    DropUnusedParams,
    Schedule,
    Sink,
}

impl Pass {
    pub const ALL: &[Pass] = Pass::VARIANTS;
}

/// A set of passes. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PassSet(u64);

impl PassSet {
    pub fn contains(self, pass: Pass) -> bool {
        self.0 >> pass as u8 & 1 == 1
    }
}

impl FromIterator<Pass> for PassSet {
    fn from_iter<I: IntoIterator<Item = Pass>>(passes: I) -> PassSet {
        PassSet(passes.into_iter().fold(0, |set, pass| set | 1 << pass as u8))
    }
}
