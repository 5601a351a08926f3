//! Turns a hot loop or routine into typed, optimised SSA.
//!
//! The result is speculative. It covers only the paths and types that have been seen, and raises no
//! error: wherever anything else happens it *exits*, with a [`ir::State`] from which the plain
//! stepper goes on. So only the stepper raises errors.
//!
//! [`Pass`] names the passes and `pipeline` runs them. `xvm disasm --ssa` shows what each one does.
#![forbid(unsafe_code)]

mod attribution;
mod batch;
mod build;
pub mod cfg;
mod cycles;
mod dominators;
mod effects;
pub mod heat;
mod hints;
pub mod induction;
pub mod ir;
mod liveness;
mod meter;
mod outer_loops;
mod pass;
mod passes;
mod pipeline;
mod print;
mod profile;
mod size;
mod source_region;
mod verify;

pub use hints::Hints;
pub use ir::{BatchSite, Obstacle, ObstacleKind};
pub use meter::{Meter, Shortage};
pub use pass::{Pass, PassSet};
pub use print::FunctionText;
pub use profile::Profile;
pub use source_region::MAX_INSTRUCTIONS;
pub use verify::{Placement, VerifyError, verify};

use ir::RegionIr;
use xvm_bytecode::Program;
use xvm_machine::Task;

/// What kind of code starts where a region is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Root {
    /// The target of a backward jump. The region ends where the loop does.
    Loop,
    /// The entry of a call. The region ends at its `RETURN`.
    Routine,
    /// What follows an instruction that has waited. The region is the loop around that.
    Resumption,
}

/// What will run a region. That changes what pays, and never what the region does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Handlers,
    MachineCode,
}

/// A region before any pass. It needs the task no more, so another thread may optimise it.
#[derive(Clone)]
pub struct Draft {
    region: RegionIr,
    dumped: PassSet,
}

/// Asks for the code at a task's `pc`, specialised for the types, and the unchanging values, that it holds.
pub struct Request<'a> {
    pub program: &'a Program,
    pub profile: &'a Profile,
    pub task: &'a Task,
    pub root: Root,
    pub heeded: xvm_machine::Heeded,
    /// The most that the region covers in its own frame, and again in its calls.
    pub max_instructions: usize,
    /// The passes after which to keep a [snapshot](ir::Snapshot).
    pub dumped: PassSet,
}

impl Draft {
    pub fn bytes(&self) -> usize {
        self.region.bytes()
    }
}

/// `None` if there is no such code, or the meter runs out.
pub fn draft(request: &Request, hints: &mut Hints, meter: &Meter) -> Option<Draft> {
    build::build(request, hints, meter).map(|region| Draft { region, dumped: request.dumped })
}

/// `None` if the meter runs out, or if nothing repeats without leaving, so that entering would only
/// cost time.
///
/// A pass must be near linear in the size of its function, which is paid for ahead, or else take
/// the meter.
pub fn optimise(draft: Draft, hints: &Hints, target: Target, meter: &Meter) -> Option<RegionIr> {
    pipeline::run(draft.region, draft.dumped, hints, target, meter)
}
