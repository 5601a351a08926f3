//! Runs a loop's batches, and gives them up while they do not pay.

mod nests;
mod trial;

pub use nests::NestRecord;

use super::activation::Activation;
use crate::compiled::{RegionCode, Retrial};
use crate::{Activity, Tuning};
use std::sync::atomic::Ordering::Relaxed;
use trial::{Trial, Turn};
use xvm_batch::{BatchProgress, Randomness};
use xvm_bytecode::Pc;
use xvm_machine::Tier;
use xvm_optimizer::{BatchSite, ObstacleKind};

// Scores are in iterations of the scalar loop.

/// Counting down to batches makes the scalar loop about one part in this many slower.
const COUNTDOWN_COST: i64 = 8;
/// What it costs to ask for a batch and get none. The loop may yet grow, so this errs low.
const CALL_COST: i64 = 1;
/// What it costs to find an extent or a page.
const OPERATIONS_PER_LOOKUP: usize = 12;
/// Past gains count only so far, as a loop's behaviour may change.
const MAX_SCORE: i64 = 1_000_000;
/// Batches that were given up are tried again once that would lose under one part in this many.
const RETRIAL_SHARE: u64 = 128;
/// A batch's cycles count as jumps toward the next safe point.
const CYCLES_PER_JUMP: u64 = 10;
const CYCLES_PER_ITERATION: u64 = 3;
/// The size of the first batch of a loop that may end at any moment.
const FIRST_GUESS: usize = 64;
/// How many iterations of such a loop are timed at a time.
const TIMED_ITERATIONS: usize = 4096;
/// After so many iterations without batches, a counted loop is entered anew.
const MAX_UNBATCHED: u64 = 2_000_000;

/// What one thread has learnt of a loop's batches.
pub struct BatchRecord {
    /// How much they have gained or lost.
    score: i64,
    trial: Trial,
    /// If its last call has got no batches, about how many iterations it has made since.
    unbatched: Option<u64>,
}

/// What a loop's batches have done in one call.
#[derive(Default)]
struct Batched {
    iterations: usize,
    /// Whether they have only stopped because that many were asked for.
    has_more: bool,
    is_suspended: bool,
}

impl BatchRecord {
    pub fn new(site: &BatchSite, tuning: &Tuning) -> BatchRecord {
        // A nest's batch takes far longer than that of a simple loop.
        let patience = u64::from(tuning.trial_wait) * if site.inner.is_empty() { 4 } else { 1 };
        BatchRecord {
            score: 0,
            trial: Trial::new(site.speed_up, site.is_uneven, patience),
            unbatched: None,
        }
    }
}

impl Activation<'_> {
    /// Turns the arguments in the scratch space into the results.
    pub fn batch(&mut self, index: usize) {
        let (compiled, is_first) = (self.compiled, self.context.scratch.pop() == Some(0));
        let (site, is_nest) =
            (&compiled.region.batches[index], !compiled.region.batches[index].inner.is_empty());
        let period = match site.counts_down {
            true if is_nest => compiled.nest_record(index).lanes,
            true => TIMED_ITERATIONS,
            false => usize::MAX,
        };
        let (turn, has_switched) = self.records[index].trial.next_turn(is_first, period);
        if has_switched {
            self.context.counts.note(Activity::SwitchedByTrial);
            if self.records[index].trial.is_hopeless() {
                self.give_up(index, ObstacleKind::ScalarIsFaster);
            }
        }
        self.records[index].unbatched = matches!(turn, Turn::Scalar { .. }).then_some(0);
        let (wait, is_suspended) = match turn {
            Turn::Scalar { iterations } => {
                if !is_nest {
                    self.score(index, -CALL_COST, ObstacleKind::ScalarIsFaster);
                }
                (iterations, false)
            }
            Turn::Batches { most } => {
                let done =
                    if is_nest { self.run_nest(index, most) } else { self.run_simple(index, most) };
                let wait = if done.has_more { 1 } else { site.pause() };
                self.records[index].trial.note_batches(
                    done.iterations + wait,
                    period,
                    done.is_suspended,
                );
                self.context.counts.batched(site.pc, done.iterations);
                (wait, done.is_suspended)
            }
        };
        self.context.scratch.truncate(site.plan.carried.len());
        let countdown = wait.min(u32::MAX as usize) as i64 * BatchSite::TICK - 1;
        self.context.scratch.extend([countdown as u64, is_suspended.into()]);
    }

    /// Runs about `most` iterations of a loop that holds no other.
    fn run_simple(&mut self, index: usize, most: usize) -> Batched {
        let site @ BatchSite { plan, .. } = &self.compiled.region.batches[index];
        let (full, operations) = (plan.lanes_in_cache, plan.steps.len() + plan.stores.len() + 1);
        let (mut lanes, mut done, mut gain) =
            (if site.counts_down { FIRST_GUESS } else { full }, Batched::default(), 0);
        let mut may_stay = self.may_stay();
        while may_stay && !done.has_more {
            self.start_batch(index, lanes);
            let ran = self.advance_batch(index).expect("only inner loops are interrupted");
            let extra = ran.lookups.checked_sub(2 * operations);
            let lookups = extra.map_or(0, |extra| extra * OPERATIONS_PER_LOOKUP / operations);
            done.iterations += ran.iterations;
            gain += ran.iterations as i64 - (site.break_even + lookups) as i64;
            may_stay = self.spend(site.pc, CYCLES_PER_ITERATION * ran.iterations as u64);
            if self.learn_draws(index, &ran) && done.iterations == ran.iterations {
                continue;
            } else if !ran.may_go_on
                || ran.iterations < site.break_even.min(lanes)
                || lookups > ran.iterations
            {
                break;
            }
            lanes = if ran.iterations == lanes { full.min(4 * lanes) } else { ran.iterations };
            done.has_more = done.iterations >= most;
        }
        self.jumps += done.iterations as i64;
        self.score(index, gain, ObstacleKind::ShortBatches);
        done
    }

    #[inline]
    fn start_batch(&mut self, index: usize, lanes: usize) {
        let plan = &self.compiled.region.batches[index].plan;
        let randomness = plan.draws.then(|| Randomness {
            generator: self.task.generator.clone(),
            job_seed: self.host.job_seed(),
            draws: self.compiled.batches[index].draws.load(Relaxed),
        });
        self.context.batcher.start(plan, &self.context.scratch, lanes, randomness);
    }

    /// Works on the batch until it ends, or for as long as fuel would last.
    #[inline]
    fn advance_batch(&mut self, index: usize) -> Option<BatchProgress> {
        let (plan, context) = (&self.compiled.region.batches[index].plan, &mut *self.context);
        let cells = &mut context.machine.cells(&mut self.task.disk);
        let cycles =
            (u64::from(self.engine.tuning.fuel) * CYCLES_PER_JUMP).saturating_sub(context.batched);
        context.batcher.advance(plan, cells, &mut self.task.generator, &mut context.scratch, cycles)
    }

    /// Says whether an iteration has drawn another number of values than was expected.
    fn learn_draws(&self, index: usize, ran: &BatchProgress) -> bool {
        let expected = &self.compiled.batches[index].draws;
        let found =
            ran.draws.filter(|&draws| ran.iterations > 0 && draws != expected.load(Relaxed));
        found.inspect(|&draws| expected.store(draws, Relaxed)).is_some()
    }

    /// Says whether to go on.
    fn spend(&mut self, in_loop: Pc, cycles: u64) -> bool {
        self.context.batched += cycles;
        if self.context.batched < CYCLES_PER_JUMP * u64::from(self.engine.tuning.fuel) {
            return true;
        }
        self.context.batched = 0;
        let may_stay = self.ask_host(Some(in_loop));
        if self.is_pausing {
            self.context.last_work.tier = Tier::Batches;
        }
        may_stay
    }

    /// Fuel runs out in a loop in proportion to its iterations, so each time is a sample of them.
    pub fn note_scalar_work(&mut self, in_loop: Pc) {
        let region = &self.compiled.region;
        if region.given_up.contains(&in_loop) {
            self.wait_for_retrial(in_loop);
        }
        let is_simple = |it: &BatchSite| it.pc == in_loop && it.inner.is_empty();
        let Some(index) = region.batches.iter().position(is_simple) else { return };
        let (record, site) = (&mut self.records[index], &region.batches[index]);
        if site.counts_down {
            let reason = if record.trial.uses_batches() {
                ObstacleKind::ShortBatches
            } else {
                ObstacleKind::ScalarIsFaster
            };
            self.score(index, -i64::from(self.engine.tuning.fuel) / COUNTDOWN_COST, reason);
        } else if let Some(unbatched) = &mut record.unbatched {
            // It asks for batches only as it starts, and has turned out far longer than it was timed at.
            *unbatched += u64::from(self.engine.tuning.fuel);
            if *unbatched > MAX_UNBATCHED {
                (*record, self.wants_to_leave) =
                    (BatchRecord::new(site, &self.engine.tuning), true);
            }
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
            if hints.unbatched.remove(&(in_loop, false)).is_some() {
                *hints.retrials.entry(in_loop).or_default() += 1;
                self.compiled.invalidate();
            }
        }
    }

    /// `reason` is what to blame if the loop's batches are given up now.
    fn score(&mut self, index: usize, gain: i64, reason: ObstacleKind) {
        let score = &mut self.records[index].score;
        *score = (*score + gain).min(MAX_SCORE);
        if *score < -i64::from(self.engine.tuning.batch_loss_budget) {
            self.give_up(index, reason);
        }
    }

    fn give_up(&mut self, index: usize, reason: ObstacleKind) {
        if !self.compiled.is_invalidated() {
            let site = &self.compiled.region.batches[index];
            self.engine.cache().hints.unbatched.insert((site.pc, !site.inner.is_empty()), reason);
            self.compiled.invalidate();
        }
    }
}
