//! What the engine did with a program's hot code.

use crate::activity::{Activity, ActivityCounts};
use crate::cache::{Cache, EntryPoint};
use crate::compiled::{CompiledRegion, RegionCode};
use crate::dump::Dump;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Debug, Write};
use xvm_bytecode::{Pc, Program};
use xvm_optimizer::{Obstacle, Root};

/// A report of what the engine has compiled for a program, and how that has run.
#[derive(Clone, Debug, Default)]
pub struct Insight {
    /// By the loop's first instruction.
    pub loops: BTreeMap<Pc, LoopFate>,
    /// The threaded code of every region that was still in use.
    pub listing: String,
    pub activities: BTreeMap<Activity, u64>,
    /// The kinds of threaded instructions and machine code that were made, and of batch operations that ran.
    pub kinds: BTreeSet<String>,
    /// The work of making threaded code, in the time of one stepped instruction.
    pub compiling: u64,
    /// The memory of the regions that were still kept.
    pub code_bytes: usize,
}

/// How a hot loop was run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoopFate {
    Batched {
        iterations: u64,
    },
    /// It runs in the lanes of the loop around it that starts here.
    InLanesOf(Pc),
    Scalar(Obstacle),
    /// Each iteration holds an instruction that regions leave to the stepper.
    Stepped,
    /// It has not run long enough to pay for a region, or there was no memory for one.
    OverBudget,
}

impl Insight {
    /// `counts` are the runners'.
    pub(crate) fn new(
        program: &Program,
        cache: &Cache,
        mut counts: ActivityCounts,
        dump: Dump,
    ) -> Insight {
        counts.add(&cache.counts);
        let counts = &counts;
        let mut insight = Insight {
            activities: Activity::ALL.iter().copied().zip(counts.activities).collect(),
            compiling: cache.compiling,
            code_bytes: cache.code_bytes,
            ..Insight::default()
        };
        // Where several loops have given lanes, the outermost comes last.
        let mut in_lanes = Vec::new();
        for (&(pc, root), EntryPoint { versions, was_over_budget, .. }) in &cache.entry_points {
            if root == Root::Loop && versions.is_empty() {
                let fate = if *was_over_budget { LoopFate::OverBudget } else { LoopFate::Stepped };
                insight.loops.entry(pc).or_insert(fate);
            }
            versions.iter().for_each(|compiled| insight.add_kinds(compiled, counts));
            let in_use = versions
                .iter()
                .enumerate()
                .filter(|(age, compiled)| !compiled.is_invalidated() || age + 1 == versions.len());
            for (_, compiled) in in_use {
                let region = &compiled.region;
                insight.loops.extend(
                    region.obstacles.iter().map(|&(pc, obstacle)| (pc, LoopFate::Scalar(obstacle))),
                );
                let iterations = |pc| counts.batched.get(&pc).copied().unwrap_or(0);
                insight.loops.extend(
                    region.batches.iter().map(|site| {
                        (site.pc, LoopFate::Batched { iterations: iterations(site.pc) })
                    }),
                );
                let nests = region.batches.iter().filter(|site| iterations(site.pc) > 0);
                in_lanes.extend(nests.flat_map(|site| {
                    site.inner.iter().map(|&inner| (inner, site.pc, site.inner.len()))
                }));
                let (at, what) =
                    (program.location(pc), if root == Root::Routine { "routine" } else { "loop" });
                let listing = dump.of(program, compiled);
                writeln!(insight.listing, "{what} at {}\n{listing}", at.line_name())
                    .expect("a string takes any text");
            }
        }
        // A region that no task enters any more may still have batches that its successors have given up.
        for (&(pc, _), &kind) in cache.hints.unbatched.iter().filter(|it| !it.0.1) {
            insight.loops.insert(pc, LoopFate::Scalar(kind.into()));
        }
        in_lanes.sort_by_key(|it: &(Pc, Pc, usize)| it.2);
        for (inner, outer, _) in in_lanes {
            insight.loops.insert(inner, LoopFate::InLanesOf(outer));
        }
        insight
    }

    fn add_kinds(
        &mut self,
        CompiledRegion { region, code, .. }: &CompiledRegion,
        counts: &ActivityCounts,
    ) {
        let mut add = |prefix: &str, kind: &dyn Debug| {
            let text = format!("{kind:?}");
            self.kinds
                .insert(format!("{prefix} {}", text.split([' ', '(']).next().unwrap_or_default()));
        };
        for node in region.functions.iter().flat_map(|function| function.placed()) {
            let ways = format!("{:?}", node.routing.route);
            ways.split_terminator('|').for_each(|way| add("route", &format_args!("{way}")));
        }
        match code {
            RegionCode::Threaded(lowered, _) => {
                lowered.items.iter().for_each(|item| add("scalar", &item.inst))
            }
            #[cfg(feature = "jit")]
            RegionCode::Machine(code) => {
                code.savings().for_each(|saving| add("machine", &format_args!("{saving}")));
                let nodes = region.functions.iter().flat_map(|function| function.placed());
                nodes.for_each(|node| add("machine", &node.op))
            }
        }
        for site in region
            .batches
            .iter()
            .filter(|site| counts.batched.get(&site.pc).is_some_and(|&iterations| iterations > 0))
        {
            site.plan.steps.iter().for_each(|step| add("batch", &step.op));
            let stores = site
                .plan
                .stores
                .iter()
                .map(|it| if it.update.is_some() { "Update" } else { "Plain" });
            stores.for_each(|kind| add("batch store", &format_args!("{kind}")));
            site.plan.hazards.iter().for_each(|hazard| add("batch hazard", &hazard.kind));
            site.plan.carried.iter().for_each(|carried| add("batch carry", carried));
        }
    }
}
