//! Batches of a loop that holds loops. One may run for seconds, so it is put aside at a pause, and
//! they grow only as fast as the work that a stop would lose is a fair share of what has been done.

use super::{Activation, Batched, CYCLES_PER_ITERATION, CYCLES_PER_JUMP};
use crate::compiled::CompiledRegion;
use crate::memory::{self, Kept};
use crate::run::context::ThreadContext;
use crate::{Activity, Interpreter};
use std::sync::Arc;
use std::time::Instant;
use xvm_batch::{BatchProgress, Batcher};
use xvm_machine::{Event, Host, Task};
use xvm_optimizer::ir::Var;
use xvm_optimizer::{BatchSite, ObstacleKind};

const FIRST_LANES: usize = 64;
const FEWEST_LANES: usize = 16;
/// A batch may always be planned to take this many cycles, and never more than the other. No
/// checkpoint has its work until it ends.
const BRIEF: u64 = 100_000_000;
const LONGEST: u64 = 10_000_000_000;
/// A batch is doubted if it takes longer than the scalar loop would on a slow processor, and than so many seconds.
const SECONDS_PER_CYCLE: f32 = 0.5e-9;
const NOTICEABLE: f32 = 1e-3;
/// How many more poor batches than good ones end a nest's batches.
const MAX_STRIKES: u32 = 4;

/// What all threads have learnt of a nest's batches.
pub struct NestRecord {
    pub lanes: usize,
    /// Those of all its batches so far.
    cycles: u64,
    /// After how many cycles a batch is suspected of running iterations that never happen.
    patience: u64,
    strikes: u32,
}

/// An unfinished batch. Its task stands at the start of its first iteration.
struct Suspended {
    compiled: Arc<CompiledRegion>,
    index: usize,
    batcher: Batcher,
    inputs: Vec<u64>,
    _kept: Kept,
}

impl Default for NestRecord {
    fn default() -> NestRecord {
        NestRecord { lanes: FIRST_LANES, cycles: 0, patience: BRIEF / 4, strikes: 0 }
    }
}

impl NestRecord {
    /// Chooses the size of the next batch, and says whether this one has paid.
    fn learn(&mut self, site: &BatchSite, ran: &BatchProgress) -> bool {
        let has_paid = 3 * ran.iterations >= ran.entered.max(site.break_even.min(ran.asked));
        self.cycles += ran.cycles;
        self.patience = self.patience.max(8 * ran.cycles);
        let wanted = if !has_paid {
            2 * ran.iterations
        } else if ran.iterations < ran.asked {
            self.lanes
        } else {
            // Where lanes leave at different times, more must start for as many to be busy.
            let busy =
                ran.lane_repeats.checked_div(ran.repeats).map_or(ran.asked, |busy| busy as usize);
            let affordable =
                self.cycles.clamp(BRIEF, LONGEST) * ran.asked as u64 / ran.cycles.max(1);
            (site.plan.lanes_in_cache * ran.asked / busy.max(1))
                .min(affordable as usize)
                .min(8 * ran.asked)
        };
        self.lanes =
            (wanted.min(ran.room).min(site.plan.most_lanes()) / FEWEST_LANES).max(1) * FEWEST_LANES;
        if has_paid {
            self.strikes = self.strikes.saturating_sub(1);
        } else if ran.entered > 0 {
            self.strikes += 1;
        }
        has_paid
    }
}

impl Activation<'_> {
    /// Runs about `most` iterations.
    pub(super) fn run_nest(&mut self, index: usize, most: usize) -> Batched {
        let (mut done, mut may_stay) = (Batched::default(), self.may_stay());
        while may_stay && !done.has_more {
            let lanes = self.compiled.nest_record(index).lanes;
            let (start, site) = (Instant::now(), &self.compiled.region.batches[index]);
            self.start_batch(index, lanes);
            let Some((ran, has_paid)) = self.finish_batch(index) else {
                return Batched { is_suspended: true, ..done };
            };
            done.iterations += ran.iterations;
            may_stay = self.may_stay();
            // An unoptimised build is slower than any estimate.
            let scalar = ran.cycles as f32 * site.speed_up.max(1.0) * SECONDS_PER_CYCLE;
            if start.elapsed().as_secs_f32() > scalar.max(NOTICEABLE) && !cfg!(debug_assertions) {
                self.records[index].trial.doubt();
                done.has_more = ran.may_go_on;
                break;
            }
            if !(has_paid && ran.may_go_on) {
                break;
            }
            done.has_more = done.iterations >= most;
        }
        done
    }

    /// `None` if the task must pause first. Otherwise also says whether the batch has paid.
    fn finish_batch(&mut self, index: usize) -> Option<(BatchProgress, bool)> {
        let (compiled, site) = (self.compiled, &self.compiled.region.batches[index]);
        let mut counted = self.context.batcher.progress().cycles;
        let ran = loop {
            let ended = self.advance_batch(index);
            let so_far = *self.context.batcher.progress();
            let cycles = so_far.cycles - std::mem::replace(&mut counted, so_far.cycles);
            self.jumps += (cycles / CYCLES_PER_JUMP) as i64;
            let in_loop = self.context.batcher.running_loop().map_or(site.pc, |of| site.inner[of]);
            self.spend(in_loop, cycles + CYCLES_PER_ITERATION * so_far.iterations as u64);
            match ended {
                Some(ran) => break ran,
                None if so_far.cycles > 3 * LONGEST => {
                    break BatchProgress { room: so_far.asked / 4, ..so_far };
                }
                None => self.watch(index, so_far.cycles),
            }
            if self.is_pausing {
                self.suspend(index);
                return None;
            }
        };
        if ran.restarts > 0 {
            self.context.counts.note(Activity::RestartedBatch);
        }
        self.learn_draws(index, &ran);
        let (has_paid, strikes) = {
            let mut record = compiled.nest_record(index);
            (record.learn(site, &ran), record.strikes)
        };
        if strikes >= MAX_STRIKES.min(1 + self.engine.tuning.batch_loss_budget) {
            // Lanes also end at the paths that the region has not foreseen, which its successor will have.
            match compiled.has_deoptimised() {
                true => compiled.invalidate(),
                false => self.give_up(index, ObstacleKind::ShortBatches),
            }
        }
        Some((ran, has_paid))
    }

    fn watch(&mut self, index: usize, cycles: u64) {
        let mut record = self.compiled.nest_record(index);
        if cycles > record.patience
            && self.context.batcher.drop_running_lanes(&self.compiled.region.batches[index].plan)
        {
            record.patience = 2 * cycles;
        }
    }

    fn suspend(&mut self, index: usize) {
        if memory::is_process_full(&self.engine.tuning) {
            return self.give_up(index, ObstacleKind::ShortBatches);
        }
        self.context.counts.note(Activity::SuspendedBatch);
        let batcher =
            std::mem::replace(&mut self.context.batcher, Batcher::new(self.engine.tuning.simd));
        let (compiled, inputs, _kept) =
            (self.compiled.clone(), self.context.scratch.clone(), Kept::new(batcher.bytes()));
        self.task.suspended = Some(Box::new(Suspended { compiled, index, batcher, inputs, _kept }));
    }

    /// Gives the task what the loop carries after a batch that was put aside.
    fn deliver_results(&mut self, site: &BatchSite) {
        for carried in &site.results {
            let var = self.compiled.region.vars[carried.var];
            let old = if let Var::Cell(_) = var {
                Some(self.context.cells[carried.var])
            } else {
                var.read(self.task)
            };
            let mut words = Vec::new();
            carried.ty.push_words(old.expect("only a cell can be reserved"), &mut words);
            let mut new = carried
                .words
                .iter()
                .zip(words)
                .map(|(at, old)| at.map_or(old, |at| self.context.scratch[at]));
            let value = carried.ty.take_words(&mut new);
            self.set_var(carried.var, value);
        }
    }
}

impl ThreadContext {
    /// Finishes the batch that the task has put aside, if it has one.
    pub fn resume_batch(
        &mut self,
        engine: &Interpreter,
        task: &mut Task,
        host: &mut dyn Host,
    ) -> Result<(), Event> {
        let Some(Ok(suspended)) = task.suspended.take().map(|it| it.downcast::<Suspended>()) else {
            return Ok(());
        };
        let Suspended { compiled, index, batcher, inputs, .. } = *suspended;
        let (site, mut activation) = (
            &compiled.region.batches[index],
            Activation::new(engine, self, &compiled, &mut [], task, host),
        );
        assert_eq!(activation.task.pc, site.pc, "a task with a suspended batch has not moved");
        if !activation.borrow_cells() {
            return Ok(());
        }
        (activation.context.batcher, activation.context.scratch) = (batcher, inputs);
        if let Some((ran, _)) = activation.finish_batch(index) {
            activation.context.counts.batched(site.pc, ran.iterations);
            activation.deliver_results(site);
        }
        activation.finish()
    }
}
