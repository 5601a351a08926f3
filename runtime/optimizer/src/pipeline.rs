//! Runs the passes in order. After each, a debug build verifies the SSA.

use crate::cfg::Cfg;
use crate::ir::{Function, FunctionId, Op, ROOT, RegionIr, Snapshot};
use crate::pass::{Pass, Pass::*, PassSet};
use crate::passes::{self, AddressRanges};
use crate::print::FunctionText;
use crate::verify::{Placement, verify};
use crate::{Hints, Meter, Target, batch};

const CLEAN_UP: &[Pass] = &[Simplify, Tidy, DropDead];

/// How many levels of a nest are unrolled.
const MAX_UNROLLINGS: usize = 3;

/// For every target. Each function goes through all of these before the next one starts.
const OPTIMISING: &[&[Pass]] = &[
    &[ShareDivisions],
    CLEAN_UP,
    &[Hoist],
    CLEAN_UP,
    &[MergeStores, DropDead, ConvertIfs, Tidy, CarryStores],
    CLEAN_UP,
    &[PlanBatches],
    CLEAN_UP,
];

pub fn run(
    region: RegionIr,
    dumped: PassSet,
    hints: &Hints,
    target: Target,
    meter: &Meter,
) -> Option<RegionIr> {
    meter.spend(region.linear_work())?;
    let functions = region.functions.indices();
    let ranges = AddressRanges::default();
    let mut pipeline =
        Pipeline { region, dumped, hints, target, meter, ranges, has_unrolled: false };
    for id in functions.clone() {
        pipeline.run(&[Build, Tidy, PruneStates], id)?;
        pipeline.run(CLEAN_UP, id)?;
        for _ in 0..MAX_UNROLLINGS {
            pipeline.run(&[Unroll], id)?;
            if !pipeline.has_unrolled {
                break;
            }
            pipeline.run(&[Tidy], id)?;
            pipeline.run(CLEAN_UP, id)?;
        }
        OPTIMISING.iter().try_for_each(|passes| pipeline.run(passes, id))?;
        pipeline.run(&[AddPolls, RepeatSteps, FoldAddresses], id)?;
    }
    let scalar_loops = pipeline.region.obstacles.iter().map(|it| it.0);
    pipeline.region.given_up =
        scalar_loops.filter(|&pc| hints.unbatched.contains_key(&(pc, false))).collect();
    passes::drop_unused_params(&mut pipeline.region);
    for id in functions {
        pipeline.run(&[DropUnusedParams, Schedule, Sink], id)?;
    }
    repeats(&pipeline.region.functions[ROOT]).then_some(pipeline.region)
}

struct Pipeline<'a> {
    region: RegionIr,
    dumped: PassSet,
    hints: &'a Hints,
    target: Target,
    meter: &'a Meter,
    /// From the latest `Simplify`.
    ranges: AddressRanges,
    /// Whether the latest `Unroll` has changed anything.
    has_unrolled: bool,
}

impl Pipeline<'_> {
    fn run(&mut self, passes: &[Pass], id: FunctionId) -> Option<()> {
        for &pass in passes {
            self.apply(pass, id)?;
            if cfg!(debug_assertions) {
                self.assert_valid(pass, id);
            }
            if self.dumped.contains(pass) {
                let function = self.region.functions[id].clone();
                self.region.snapshots.push(Snapshot { pass, id, function });
            }
        }
        Some(())
    }

    fn apply(&mut self, pass: Pass, id: FunctionId) -> Option<()> {
        let Pipeline { hints, target, meter, .. } = *self;
        let RegionIr { functions, batches, obstacles, .. } = &mut self.region;
        let function = &mut functions[id];
        match pass {
            // These have run already, on the whole region at once.
            Build | DropUnusedParams => {}
            Tidy => passes::tidy(function),
            PruneStates => passes::prune_states(function),
            Simplify => self.ranges = passes::simplify(function),
            DropDead => passes::drop_dead(function),
            Unroll => self.has_unrolled = passes::unroll(function, meter)?,
            ShareDivisions => passes::share_divisions(function),
            Hoist => passes::hoist(function, &self.ranges, hints),
            MergeStores => passes::merge_stores(function),
            ConvertIfs => passes::convert_ifs(function, hints, target),
            CarryStores => passes::carry_stores(function, &self.ranges, hints),
            PlanBatches => batch::plan_loops(function, hints, target, batches, obstacles, meter)?,
            AddPolls => passes::add_polls(function, target),
            RepeatSteps => passes::repeat_steps(function),
            FoldAddresses => passes::fold_addresses(function, target),
            Schedule => passes::schedule(function),
            Sink => passes::sink(function, meter)?,
        }
        Some(())
    }

    fn assert_valid(&self, pass: Pass, id: FunctionId) {
        let region = &self.region;
        let placement =
            if matches!(pass, Schedule | Sink) { Placement::Scheduled } else { Placement::Full };
        if let Err(error) = verify(region, id, placement) {
            let text = FunctionText { program: None, region, id, function: &region.functions[id] };
            panic!("the SSA is invalid after `{pass}`: {error}\n{text}");
        }
    }
}

/// Whether it has a loop or a call. Otherwise entering it would only cost time.
fn repeats(function: &Function) -> bool {
    let blocks = Cfg::new(function).order.into_iter();
    let mut nodes = blocks.flat_map(|block| &function.blocks[block].nodes);
    nodes.any(|&node| matches!(function[node].op, Op::Poll | Op::Call(_)))
}
