//! What the engine did with a program's hot code.

use crate::cache::EntryPoint;
use crate::compiled::{CompiledRegion, RegionCode};
use crate::dump::Dump;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Debug, Write};
use strum::VariantArray;
use xvm_bytecode::{Pc, Program};
use xvm_optimizer::{Obstacle, Root};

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LoopFate {
    Batched {
        iterations: u64,
    },
    Scalar(Obstacle),
    /// Each iteration holds an instruction that regions leave to the stepper.
    Stepped,
    /// It has not run long enough to pay for a region, or there was no memory for one.
    OverBudget,
}

/// Ways through the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Activity {
    Compiled,
    Entered,
    Deoptimisation,
    FailedSpeculation,
    SharedCell,
    FarCell,
    Callout,
    ExitAfterCallout,
    ExitFromCalls,
    ExitIntoCall,
    Pause,
    /// Machine code has taken the place of threaded code.
    Promoted,
}

impl Activity {
    pub const ALL: &[Activity] = Activity::VARIANTS;
}

#[derive(Default)]
pub struct ActivityCounts {
    activities: [u64; Activity::ALL.len()],
    batched: FxHashMap<Pc, u64>,
    pub compiling: u64,
}

impl ActivityCounts {
    #[inline]
    pub fn note(&mut self, activity: Activity) {
        self.activities[activity as usize] += 1;
    }

    #[inline]
    pub fn batched(&mut self, compiled: &CompiledRegion, site: usize, iterations: usize) {
        *self.batched.entry(compiled.region.batches[site].pc).or_default() += iterations as u64;
    }

    pub fn add(&mut self, other: &ActivityCounts) {
        self.activities.iter_mut().zip(other.activities).for_each(|(count, more)| *count += more);
        other.batched.iter().for_each(|(&pc, more)| *self.batched.entry(pc).or_default() += more);
    }
}

impl Insight {
    pub(crate) fn new(
        program: &Program,
        counts: &ActivityCounts,
        places: &BTreeMap<(Pc, Root), EntryPoint>,
        dump: Dump,
    ) -> Insight {
        let mut insight = Insight {
            activities: Activity::ALL.iter().copied().zip(counts.activities).collect(),
            compiling: counts.compiling,
            ..Insight::default()
        };
        for (&(pc, root), EntryPoint { versions, was_over_budget, .. }) in places {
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
                let (at, what) =
                    (program.location(pc), if root == Root::Loop { "loop" } else { "routine" });
                let listing = dump.of(program, compiled);
                writeln!(insight.listing, "{what} at {}:{}\n{listing}", at.file, at.line)
                    .expect("a string takes any text");
            }
        }
        insight
    }

    fn add_kinds(
        &mut self,
        CompiledRegion { region, code, reach, .. }: &CompiledRegion,
        counts: &ActivityCounts,
    ) {
        let mut add = |prefix: &str, kind: &dyn Debug| {
            let text = format!("{kind:?}");
            self.kinds
                .insert(format!("{prefix} {}", text.split([' ', '(']).next().unwrap_or_default()));
        };
        add("reach", reach);
        match code {
            RegionCode::Threaded(lowered, _) => {
                lowered.items.iter().for_each(|item| add("scalar", &item.inst))
            }
            #[cfg(feature = "jit")]
            RegionCode::Machine(_) => {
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
            site.plan.stores.iter().for_each(|store| add("batch store at", &store.address));
            site.plan.hazards.iter().for_each(|hazard| add("batch hazard", &hazard.kind));
            site.plan.carried.iter().for_each(|carried| add("batch carry", carried));
        }
    }
}
