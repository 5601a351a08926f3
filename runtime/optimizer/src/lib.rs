//! Turns a hot loop or routine into typed, optimised SSA.
//!
//! The result is speculative. It covers only the paths and types that have been seen, and raises no
//! error: wherever anything else happens it *exits*, with a [`ir::State`] from which the plain
//! stepper goes on. So errors are the stepper's by construction.
#![forbid(unsafe_code)]

mod batch;
mod build;
pub mod cfg;
mod dominators;
mod effects;
pub mod heat;
mod hints;
pub mod ir;
mod liveness;
mod meter;
mod passes;
mod profile;
mod size;
mod source_region;
mod strip;

pub use batch::{BatchSite, Obstacle};
pub use hints::Hints;
pub use meter::{Meter, Shortage};
pub use profile::Profile;
pub use source_region::MAX_INSTRUCTIONS;

use ir::{Function, RegionIr};
use xvm_bytecode::Program;
use xvm_machine::Task;

/// What kind of code starts where a region is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Root {
    /// The target of a backward jump. The region ends where the loop does.
    Loop,
    /// The entry of a call. The region ends at its `RETURN`.
    Routine,
}

/// What will run a region. That changes what pays, and never what the region does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Handlers,
    MachineCode,
}

/// A region before any pass. It needs the task no more, so another thread may optimise it.
#[derive(Clone)]
pub struct Draft(RegionIr);

/// The code at a task's `pc`, for the types, and the unchanging values, that it holds.
pub struct Request<'a> {
    pub program: &'a Program,
    pub profile: &'a Profile,
    pub task: &'a Task,
    pub root: Root,
    /// The most that the region covers in its own frame, and again in its calls.
    pub max_instructions: usize,
}

impl Draft {
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

/// `None` if there is no such code, or the meter runs out.
pub fn draft(request: &Request, hints: &mut Hints, meter: &Meter) -> Option<Draft> {
    build::build(request, hints, meter).map(Draft)
}

/// `None` if the meter runs out, or if nothing repeats without leaving, so that entering would only
/// cost time.
///
/// A pass must be near linear in the size of its function, which is paid for ahead, or else take
/// the meter.
pub fn optimise(
    Draft(mut region): Draft,
    hints: &Hints,
    target: Target,
    meter: &Meter,
) -> Option<RegionIr> {
    meter.spend(region.linear_work())?;
    for function in &mut region.functions {
        passes::tidy(function);
        passes::prune_states(function);
        clean_up(function);
        passes::share_divisions(function);
        let spans = clean_up(function);
        passes::hoist(function, &spans, hints);
        clean_up(function);
        passes::merge_stores(function);
        passes::drop_dead(function);
        passes::convert_ifs(function, hints);
        passes::tidy(function);
        passes::carry_stores(function, hints);
        clean_up(function);
        batch::plan_loops(
            function,
            hints,
            target,
            &mut region.batches,
            &mut region.obstacles,
            meter,
        )?;
        clean_up(function);
        if target == Target::MachineCode {
            strip::add_strips(function, &region.batches, &mut region.strips);
            passes::tidy(function);
            passes::drop_dead(function);
        }
        passes::add_polls(function, target);
        passes::repeat_steps(function);
        passes::fold_addresses(function, target);
    }
    passes::drop_unused_params(&mut region);
    for function in &mut region.functions {
        passes::schedule(function);
        passes::sink(function, meter)?;
    }
    region.repeats().then_some(region)
}

fn clean_up(function: &mut Function) -> passes::Spans {
    let spans = passes::simplify(function);
    passes::tidy(function);
    passes::drop_dead(function);
    spans
}
