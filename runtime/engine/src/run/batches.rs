//! Runs a loop's batches, and gives them up while they do not pay.

use super::activation::Activation;
use crate::Tuning;
use crate::compiled::{RegionCode, Retrial};
use std::sync::atomic::Ordering::Relaxed;
use xvm_bytecode::Pc;
use xvm_machine::Tier;
use xvm_optimizer::Obstacle;

// Scores are in iterations of the scalar loop.

/// Counting down to batches makes the scalar loop about one part in this many slower.
const COUNTDOWN_COST: i64 = 8;
/// Past gains count only so far, as a loop's behaviour may change.
const MAX_SCORE: i64 = 1_000_000;
/// Batches that were given up are tried again once that would lose under one part in this many.
const RETRIAL_SHARE: u64 = 128;
/// A batched iteration counts as this fraction of a scalar one toward the next safe point.
const ITERATIONS_PER_FUEL: usize = 4;

impl Activation<'_> {
    /// Turns the arguments in the scratch space into the results.
    pub fn batch(&mut self, site: usize) {
        let plan = &self.compiled.region.batches[site].plan;
        let cost = plan.break_even();
        let (mut lanes, mut iterations, mut gain) = (plan.first_lanes.min(plan.most_lanes()), 0, 0);
        let mut may_stay = self.may_stay();
        while may_stay {
            let mut cells = self.context.machine.cells(&mut self.task.disk);
            let ran = self.context.batcher.run(plan, &mut self.context.scratch, &mut cells, lanes);
            iterations += ran.iterations;
            gain += ran.iterations as i64 - (cost + plan.cost_of_lookups(ran.lookups)) as i64;
            may_stay = self.spend(ran.iterations);
            if !ran.may_go_on
                || ran.iterations < cost.min(lanes)
                || plan.cost_of_lookups(ran.lookups) > ran.iterations
            {
                break;
            }
            lanes = if ran.iterations == lanes {
                (4 * lanes).min(plan.most_lanes())
            } else {
                ran.iterations
            };
        }
        self.context.counts.batched(self.compiled.region.batches[site].pc, iterations);
        self.jumps += iterations as i64;
        self.score(site, gain);
    }

    /// Says whether to go on.
    fn spend(&mut self, iterations: usize) -> bool {
        self.context.batched += iterations;
        if self.context.batched < ITERATIONS_PER_FUEL * self.engine.tuning.fuel as usize {
            return true;
        }
        self.context.batched = 0;
        let may_stay = self.tick(None);
        if self.is_pausing {
            self.context.last_work.tier = Tier::Batches;
        }
        may_stay
    }

    /// Fuel runs out in a loop in proportion to its iterations, so each time is a sample of them.
    pub fn note_scalar_work(&mut self, in_loop: Pc) {
        let region = &self.compiled.region;
        if let Some(site) = region.batches.iter().position(|it| it.pc == in_loop && it.counts_down)
        {
            self.score(site, -i64::from(self.engine.tuning.fuel) / COUNTDOWN_COST);
        } else if region.obstacles.contains(&(in_loop, Obstacle::ShortBatches)) {
            self.wait_for_retrial(in_loop);
        }
    }

    fn wait_for_retrial(&self, in_loop: Pc) {
        let Retrial { waited, backoff } = match &self.compiled.code {
            RegionCode::Threaded(_, retrial) => retrial,
            #[cfg(feature = "jit")]
            RegionCode::Machine(_) => return,
        };
        let Tuning { fuel, batch_loss_budget, .. } = self.engine.tuning;
        let losses = u64::from(batch_loss_budget.max(1)) * u64::from(*backoff);
        if waited.fetch_add(fuel.into(), Relaxed) / RETRIAL_SHARE > losses {
            let hints = &mut self.engine.cache().hints;
            *hints.retrials.entry(in_loop).or_default() +=
                u32::from(hints.short_batches.remove(&in_loop));
            self.compiled.invalidate();
        }
    }

    fn score(&mut self, site: usize, gain: i64) {
        self.scores[site] = (self.scores[site] + gain).min(MAX_SCORE);
        if self.scores[site] < -i64::from(self.engine.tuning.batch_loss_budget)
            && !self.compiled.is_invalidated()
        {
            self.engine.cache().hints.short_batches.insert(self.compiled.region.batches[site].pc);
            self.compiled.invalidate();
        }
    }
}
