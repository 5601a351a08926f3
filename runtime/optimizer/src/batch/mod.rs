//! Finds the loops that can run in batches, and puts a batch in front of each.
//!
//! The scalar loop stays as it is. A batch only does some of its iterations for it. So several loops
//! of one nest may have a plan, and an inner one's serves whenever the outer one's does not.

mod allocate;
mod carried;
mod combine;
mod cost_model;
mod enter;
mod formulas;
mod graph;
mod guesses;
mod nest;
mod schedule;
mod translate;

use crate::cfg::Cfg;
use crate::induction::Inductions;
use crate::ir::*;
use crate::passes::{SimpleLoop, simple_loops};
use crate::{Hints, Meter, Target};
use cost_model::{Estimate, Estimates, Shapes};
use nest::{Nest, TOP};
use rustc_hash::{FxHashMap, FxHashSet};
use translate::Translated;
use xvm_batch::Cost;
use xvm_bytecode::Pc;

/// The engine times a plan both ways, so one is kept even if it is expected to be this much slower.
const DOUBT: f32 = 1.15;
/// Where its inner loops have batches of their own, it must be expected to be faster.
const DOUBT_OVER_BATCHES: f32 = 0.85;
/// A loop that was short while it was profiled may grow to this.
const HOPED_TRIPS: f32 = 64.0;

/// A loop's batch, with what is needed to put it in front of the loop.
struct Planned {
    site: BatchSite,
    /// What the batch takes after the loop's own parameters.
    invariants: Vec<NodeId>,
    limits: Vec<(NodeId, bool)>,
    may_stop_early: bool,
    cost: Cost,
}

struct Planner<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    hints: &'a Hints,
    target: Target,
    meter: &'a Meter,
    estimates: Estimates,
}

pub fn plan_loops(
    function: &mut Function,
    hints: &Hints,
    target: Target,
    sites: &mut Vec<BatchSite>,
    obstacles: &mut Vec<(Pc, Obstacle)>,
    meter: &Meter,
) -> Option<()> {
    let (cfg, loops) = simple_loops(function);
    let mut planner =
        Planner { function, cfg: &cfg, hints, target, meter, estimates: Estimates::default() };
    let headed: FxHashMap<BlockId, &SimpleLoop> = loops.iter().map(|of| (of.header, of)).collect();
    // All are planned before any is changed, which would outdate the graph.
    let (mut plans, mut enclosed) = (Vec::new(), FxHashSet::default());
    for of in &loops {
        let inner = Vec::from_iter(
            of.blocks[1..].iter().rev().filter_map(|block| headed.get(block).copied()),
        );
        enclosed.extend(inner.iter().map(|it| it.header));
        let inductions = Inductions::new(planner.function, &of.blocks, of.latch);
        plans.push(planner.choose(of, &inner, &inductions).map(|planned| (planned, inductions)));
    }
    for (of, planned) in loops.iter().zip(plans) {
        match planned {
            Ok((planned, inductions)) => {
                let (index, is_outermost) = (sites.len(), !enclosed.contains(&of.header));
                sites.push(enter::insert(function, of, &inductions, index, planned, is_outermost))
            }
            Err(obstacle) => obstacles.push((of.pc, obstacle)),
        }
    }
    meter.check()
}

impl Planner<'_> {
    /// Plans a loop if that is expected to pay. `inner` are the loops inside it, the innermost first.
    fn choose(
        &mut self,
        of: &SimpleLoop,
        inner: &[&SimpleLoop],
        inductions: &Inductions,
    ) -> Result<Planned, Obstacle> {
        let (function, size) = (self.function, inductions.inside.len() + of.blocks.len());
        if size > nest::MAX_SIZE || inner.iter().any(|it| !self.estimates.contains_key(&it.header))
        {
            return Err(ObstacleKind::TooLong.into());
        }
        // Each carried value, and each block's mask, takes a walk through the body.
        let work = (60 + 3 * function.blocks[of.header].params.len() + of.blocks.len()) * size;
        self.meter.spend(work / 4).ok_or(ObstacleKind::TooLong)?;
        let trips = cost_model::trips(function, of, inductions);
        let scalar =
            cost_model::scalar_iteration(function, of, inner, &self.estimates, self.target);
        let has_batches = inner.iter().any(|inner| self.estimates[&inner.header].has_batches);
        self.estimates.insert(of.header, Estimate { trips, cycles: trips * scalar, has_batches });

        let attempt = |without_rare_paths| {
            let nest = Nest::new(function, self.cfg, of, inner, without_rare_paths)?;
            let lost = self.hints.unbatched.get(&(of.pc, nest.loops.len() > 1));
            lost.map_or(Ok(()), |&kind| Err(kind))?;
            self.meter.spend(work).ok_or(ObstacleKind::TooLong)?;
            self.plan(&nest, inductions, scalar, trips, has_batches)
        };
        let planned = attempt(false).or_else(|obstacle| attempt(true).or(Err(obstacle)))?;
        let batches = (trips / planned.site.plan.lanes_in_cache as f32).ceil();
        let cycles = batches * planned.cost.fixed + trips * planned.cost.per_lane;
        if cycles < trips * scalar {
            self.estimates.insert(of.header, Estimate { trips, cycles, has_batches: true });
        }
        Ok(planned)
    }

    /// `scalar` are the cycles of an iteration without this plan.
    fn plan(
        &self,
        nest: &Nest,
        inductions: &Inductions,
        scalar: f32,
        trips: f32,
        has_batches: bool,
    ) -> Result<Planned, Obstacle> {
        let Translated { mut graph, shifts, limits, may_stop_early } =
            translate::translate(nest, inductions)?;
        graph.break_cycles(&shifts)?;
        graph.find_updates();
        graph.fuse();
        graph.fuse_tests();
        let items = graph.schedule();
        let shapes = Shapes::new(&graph, &items);
        let items = formulas::group(&graph, &shapes, items);
        let costs = shapes.costs(&graph, &items);
        let cost = cost_model::total(nest, &shapes, &costs, &self.estimates);
        let mut plan = allocate::allocate(&graph, &items, &shapes, &nest.parents);
        plan.loops.iter_mut().zip(&costs[TOP + 1..]).for_each(|(of, &cost)| of.cost = cost);

        let (most, is_nest) = (plan.lanes_in_cache as f32, !plan.loops.is_empty());
        let (lanes, doubt) = match (is_nest, has_batches) {
            (false, _) => (most, DOUBT),
            (true, false) => (trips.max(HOPED_TRIPS).min(most), DOUBT),
            // It will look ahead for enough lanes, which is surer than the profile of a few iterations.
            (true, true) if !may_stop_early && !limits.is_empty() => {
                (trips.max(HOPED_TRIPS).min(most), DOUBT_OVER_BATCHES)
            }
            (true, true) => (trips.min(most), DOUBT_OVER_BATCHES),
        };
        let speed_up = scalar / (cost.fixed / lanes + cost.per_lane);
        if speed_up * doubt < 1.0 && !self.hints.batches_at_any_cost {
            return Err(match graph.serial.first() {
                Some(group) => Obstacle {
                    kind: ObstacleKind::Recurrence,
                    at: group.iter().find_map(|&it| graph[it].pc),
                },
                None if is_nest && has_batches => ObstacleKind::InnerBatchesAreFaster.into(),
                None => ObstacleKind::ScalarIsFaster.into(),
            });
        }
        self.meter.allocate(plan.bytes()).ok_or(ObstacleKind::TooLong)?;
        let break_even = match self.hints.batches_at_any_cost {
            true => 4,
            false => (cost.fixed / (scalar - cost.per_lane).max(0.15 * scalar))
                .clamp(8.0, most / 2.0) as usize,
        };
        let site = BatchSite {
            pc: nest.loops[TOP].pc,
            inner: nest.loops[TOP + 1..].iter().map(|of| of.pc).collect(),
            plan,
            break_even,
            speed_up,
            is_uneven: shapes.diverges.contains(&true),
            counts_down: false,
            results: Vec::new(),
        };
        Ok(Planned { site, invariants: graph.invariants, limits, may_stop_early, cost })
    }
}
