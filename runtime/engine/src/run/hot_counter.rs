//! What one thread knows of the start of a loop or routine: when to ask for a region, and whether
//! entering one pays.

use super::batches::BatchRecord;
use crate::cache::{Cache, RetryAfter};
use crate::compiled::CompiledRegion;
use crate::{Interpreter, Tuning};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use xvm_bytecode::Pc;
use xvm_machine::{Host, Task};
use xvm_optimizer::Root;

/// How many steps an entry point's regions may lose before they are passed over for a while.
const MAX_LOSS: i64 = 2000;
/// Past gains count only so far, as a loop's behaviour may change.
const MAX_GAIN: i64 = 100_000;
/// They are then passed over this many times for each step that was lost.
const PASSES_PER_LOSS: i64 = 8;
/// So many jumps inside a loop weigh as much as one of its iterations.
const INNER_JUMPS_PER_ARRIVAL: i64 = 50;

/// All of one runner's counters. They pass to the next, so that many short runs count as one long one.
#[derive(Default)]
pub struct HotCounters {
    all: FxHashMap<(Pc, Root), HotCounter>,
    /// The loops where a region has been entered.
    entered: FixedBitSet,
    /// The cache's count when evicted regions were last let go.
    evictions: u64,
}

impl HotCounters {
    #[inline]
    pub fn at(&mut self, place: (Pc, Root), tuning: &Tuning) -> &mut HotCounter {
        self.all.entry(place).or_insert_with(|| HotCounter::new(tuning.hot_after))
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    #[inline]
    pub fn note_region(&mut self, (pc, root): (Pc, Root)) {
        if root == Root::Loop {
            self.entered.grow_and_insert(pc as usize);
        }
    }

    #[inline]
    pub fn is_loop_with_region(&self, pc: Pc) -> bool {
        self.entered.contains(pc as usize)
    }

    /// Lets go of the regions that the cache has dropped, if it has done so again.
    pub fn release(&mut self, evictions: u64, tuning: &Tuning) {
        if std::mem::replace(&mut self.evictions, evictions) != evictions {
            self.all.values_mut().for_each(|counter| counter.release(tuning.hot_after));
        }
    }
}

/// Counts one runner's arrivals at a loop or routine, and holds the regions that start there.
pub struct HotCounter {
    /// How many more times it is stepped through before a region is asked for.
    wait: u32,
    /// How many more times it is stepped through even if it has a region.
    passes: u32,
    /// The steps that its regions have saved, less those of checking, entering and leaving them.
    balance: i64,
    /// Whether it has taken the regions that other runners compiled before.
    has_adopted: bool,
    inner_work: InnerWork,
    pub regions: Vec<KnownRegion>,
}

/// A loop with long loops inside it is hot after a few iterations, as far as its batches go.
#[derive(Default)]
struct InnerWork {
    /// The thread's jumps when it last came here.
    clock: i64,
    jumps: i64,
    iterations: u32,
    has_asked: bool,
}

/// A region, and what this thread has learnt of it.
pub struct KnownRegion {
    pub compiled: Arc<CompiledRegion>,
    /// One for each batch site.
    pub records: Vec<BatchRecord>,
}

impl KnownRegion {
    fn new(compiled: Arc<CompiledRegion>, engine: &Interpreter) -> KnownRegion {
        let records =
            compiled.region.batches.iter().map(|site| BatchRecord::new(site, &engine.tuning));
        KnownRegion { records: records.collect(), compiled }
    }
}

impl HotCounter {
    fn new(wait: u32) -> HotCounter {
        HotCounter {
            wait,
            passes: 0,
            balance: 0,
            has_adopted: false,
            inner_work: InnerWork::default(),
            regions: Vec::new(),
        }
    }

    /// For code that stays with the stepper.
    pub fn never() -> HotCounter {
        let inner_work = InnerWork { has_asked: true, ..InnerWork::default() };
        HotCounter { has_adopted: true, inner_work, ..HotCounter::new(u32::MAX) }
    }

    /// The loop has come round, and the thread has made `clock` jumps in regions. `is_inside` says
    /// whether the latest of those were inside the loop.
    #[inline]
    pub fn note_iteration(&mut self, clock: i64, is_inside: bool) {
        let work = &mut self.inner_work;
        let passed = clock - std::mem::replace(&mut work.clock, clock);
        if is_inside && passed > 0 {
            (work.jumps, work.iterations) =
                (work.jumps.saturating_add(passed), work.iterations.saturating_add(1));
        }
    }

    /// The position of the region that the task should enter.
    #[inline]
    pub fn choose(
        &mut self,
        engine: &Interpreter,
        root: Root,
        task: &Task,
        host: &dyn Host,
    ) -> Option<usize> {
        if self.passes > 0 {
            self.passes -= 1;
            return None;
        }
        if !self.has_adopted {
            self.adopt(engine, root, task.pc);
        }
        self.find(task, host).or_else(|| self.fetch(engine, root, task, host))
    }

    /// As [`HotCounter::choose`], among the regions that it has.
    #[inline]
    pub fn find(&mut self, task: &Task, host: &dyn Host) -> Option<usize> {
        (self.passes == 0).then_some(())?;
        let mut checked = 0;
        let known = self.regions.iter().position(|KnownRegion { compiled, .. }| {
            !compiled.is_invalidated() && {
                checked += compiled.region.expects.len();
                compiled.accepts(task, host)
            }
        });
        if checked > 0 {
            self.settle(-(checked as i64) / 2);
        }
        known
    }

    #[inline]
    pub fn settle(&mut self, saved_steps: i64) {
        self.balance = (self.balance + saved_steps).min(MAX_GAIN);
        if self.balance < -MAX_LOSS {
            let passes = std::mem::take(&mut self.balance).saturating_mul(-PASSES_PER_LOSS);
            self.passes = passes.try_into().unwrap_or(u32::MAX);
        }
    }

    /// Lets go of invalidated regions. Code that had one must get hot again.
    fn release(&mut self, wait: u32) {
        if self.regions.extract_if(.., |known| known.compiled.is_invalidated()).count() > 0 {
            (self.wait, self.inner_work) = (wait, InnerWork::default());
        }
    }

    /// Takes the regions that exist already. While another thread compiles, it is left for next time.
    #[cold]
    fn adopt(&mut self, engine: &Interpreter, root: Root, pc: Pc) {
        if let Some(cache) = Cache::try_lock(&engine.cache) {
            self.regions =
                cache.regions_at(pc, root).map(|it| KnownRegion::new(it.clone(), engine)).collect();
            self.has_adopted = true;
        }
    }

    /// Asks for a region once the wait is over, or one has been invalidated, and returns its position.
    #[inline]
    fn fetch(
        &mut self,
        engine: &Interpreter,
        root: Root,
        task: &Task,
        host: &dyn Host,
    ) -> Option<usize> {
        let is_early =
            self.wait > 0 && !self.regions.iter().any(|known| known.compiled.is_invalidated());
        if is_early {
            self.wait -= 1;
            let InnerWork { jumps, iterations, ref mut has_asked, .. } = self.inner_work;
            let is_hot = iterations >= 2
                && jumps >= INNER_JUMPS_PER_ARRIVAL * i64::from(engine.tuning.hot_after);
            (is_hot && !std::mem::replace(has_asked, true)).then_some(())?;
        }
        self.release(0);
        // While another thread compiles, this one goes on stepping.
        let compiled = Cache::try_lock(&engine.cache)
            .ok_or(RetryAfter(engine.tuning.hot_after))
            .and_then(|mut cache| cache.region_for(engine, task, host, root, is_early))
            .map_err(|RetryAfter(wait)| self.wait = if is_early { self.wait } else { wait })
            .ok()?;
        self.regions.push(KnownRegion::new(compiled, engine));
        Some(self.regions.len() - 1)
    }
}
