//! The regions that all runners of a program share, and when they are made, replaced and evicted.

use crate::activity::{Activity, ActivityCounts};
use crate::budget::{Account, MAX_REGION_WORK};
use crate::compiled::{CompileInput, CompiledRegion};
use crate::memory::{self, ASSURED_BYTES, Workspace};
use crate::{Interpreter, Tuning};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};
use xvm_bytecode::Pc;
use xvm_machine::{Host, Task};
use xvm_optimizer::{BatchSite, Hints, MAX_INSTRUCTIONS, Meter, Request, Root, Shortage, draft};

/// How many sets of types one entry point has regions for.
const MAX_VERSIONS: usize = 4;
/// About what the smallest region costs.
const MIN_PRICE: u64 = 40_000;

/// A program's compiled regions, and what the engine has learnt from their exits.
#[derive(Default)]
pub struct Cache {
    pub hints: Hints,
    /// Set once the system has refused what machine code needs.
    #[cfg(feature = "jit")]
    pub lacks_jit: bool,
    /// Those of compiling. The runners keep the others.
    pub counts: ActivityCounts,
    /// The work of making threaded code so far, in steps.
    pub compiling: u64,
    /// How often all regions have been dropped to make room.
    pub evictions: u64,
    tuning: Tuning,
    account: Account,
    pub entry_points: BTreeMap<(Pc, Root), EntryPoint>,
    /// The entry points that have versions.
    occupied: Vec<(Pc, Root)>,
    pub code_bytes: usize,
}

/// The start of a loop or routine for which a region has been asked.
#[derive(Default)]
pub struct EntryPoint {
    /// Its regions, invalidated ones too. They are few, and reports need them.
    pub versions: Vec<Arc<CompiledRegion>>,
    /// Whether time or memory has been too short for a region.
    pub was_over_budget: bool,
    /// Each attempt doubles the wait for the next.
    attempts: u32,
    /// The credit without which it is not worth trying again.
    price: u64,
    /// How often its source region has been too large. Each time leaves a quarter of it.
    cuts: u32,
}

/// How many more times to step through an entry point before asking for a region again.
#[derive(Clone, Copy)]
pub struct RetryAfter(pub u32);

impl Cache {
    pub fn new(tuning: Tuning) -> Cache {
        let mut cache = Cache { tuning, ..Cache::default() };
        cache.hints.batches_at_any_cost = tuning.batches_at_any_cost;
        cache
    }

    pub fn try_lock(cache: &Mutex<Cache>) -> Option<MutexGuard<'_, Cache>> {
        match cache.try_lock() {
            Ok(cache) => Some(cache),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    /// The regions that start here and may still be entered.
    pub fn regions_at(&self, pc: Pc, root: Root) -> impl Iterator<Item = &Arc<CompiledRegion>> {
        let versions =
            self.entry_points.get(&(pc, root)).into_iter().flat_map(|entry| &entry.versions);
        versions.filter(|compiled| !compiled.is_invalidated())
    }

    /// Finds or compiles a region that `task` can enter where it stands. A loop that `is_early`, being
    /// hot only by the work inside it, gets one only if its batches would take that over.
    pub fn region_for(
        &mut self,
        engine: &Interpreter,
        task: &Task,
        host: &dyn Host,
        root: Root,
        is_early: bool,
    ) -> Result<Arc<CompiledRegion>, RetryAfter> {
        let place = self.entry_points.entry((task.pc, root)).or_default();
        for compiled in place.versions.iter().filter(|compiled| !compiled.is_invalidated()) {
            if compiled.accepts(task, host) {
                return Ok(compiled.clone());
            }
            compiled.invalidate_if_values_vary(task, &mut self.hints);
        }
        let in_use = || place.versions.iter().filter(|compiled| !compiled.is_invalidated());
        if in_use().count() == MAX_VERSIONS {
            in_use()
                .for_each(|compiled| compiled.invalidate_if_numbers_vary(task, &mut self.hints));
        }
        if in_use().count() == MAX_VERSIONS {
            return Err(RetryAfter(engine.tuning.hot_after));
        }
        let credit =
            self.account.offer(&engine.budget, (task.pc, root), place.price.max(MIN_PRICE));
        place.was_over_budget |= credit.is_none();
        let credit = credit.ok_or(RetryAfter(engine.tuning.hot_after))?;

        let Interpreter { program, profile, tuning, .. } = engine;
        let max_instructions = MAX_INSTRUCTIONS.unbounded_shr(2 * place.cuts);
        let (heeded, dumped) = (host.heeded(), tuning.dump.passes);
        let request = Request { program, profile, task, root, heeded, max_instructions, dumped };
        let backoff = 1 << place.attempts.min(31);
        let workspace = Workspace::take(tuning);
        let most_bytes = tuning.max_code_bytes / 2;
        let bytes = if workspace.is_some() { most_bytes } else { most_bytes.min(ASSURED_BYTES) };
        let meter = Meter::new(credit.min(MAX_REGION_WORK), bytes);
        let compiled = self.compile(engine, &request, backoff, is_early, &meter);
        self.compiling += meter.work();

        let place = self.entry_points.entry((task.pc, root)).or_default();
        let next_price =
            meter.shortage().map(|short| place.learn(short, meter.work(), bytes == most_bytes));
        self.account.spend((task.pc, root), meter.work(), next_price);
        if next_price.is_some() || is_early && compiled.is_none() {
            return Err(RetryAfter(tuning.hot_after));
        }
        (place.attempts, place.price) = (place.attempts + 1, meter.work());
        place.was_over_budget = place.cuts > 0;
        let compiled = compiled.ok_or(RetryAfter(tuning.hot_after.saturating_mul(backoff)))?;
        let compiled = self.add((task.pc, root), compiled);
        // On `jit` a region needs no jumps to be promoted, so that must not wait until some are counted.
        #[cfg(feature = "jit")]
        if tuning.jit_after == Some(0) && tuning.jit_in_background {
            crate::jit::note_work(engine, &compiled, 0);
        }
        Ok(compiled)
    }

    fn compile(
        &mut self,
        engine: &Interpreter,
        request: &Request,
        backoff: u32,
        is_early: bool,
        meter: &Meter,
    ) -> Option<CompiledRegion> {
        let draft = draft(request, &mut self.hints, meter)?;
        let input = CompileInput { draft, exit_budget: engine.tuning.exit_budget, backoff };
        #[cfg(feature = "jit")]
        let for_machine_code = engine.tuning.jit_after.map(|_| input.clone());
        let threaded = input.threaded(&self.hints, meter)?;
        let is_nest = |site: &BatchSite| site.pc == request.task.pc && !site.inner.is_empty();
        (!is_early || threaded.region.batches.iter().any(is_nest)).then_some(())?;
        #[cfg(feature = "jit")]
        if let Some(input) = for_machine_code {
            return Some(self.first_tier(
                engine,
                threaded,
                input,
                (request.task.pc, request.root),
                meter,
            ));
        }
        Some(threaded)
    }

    pub fn add(&mut self, place: (Pc, Root), compiled: CompiledRegion) -> Arc<CompiledRegion> {
        if self.code_bytes + compiled.bytes() > memory::code_limit(&self.tuning) {
            self.evict_all();
        }
        self.code_bytes += compiled.bytes();
        let compiled = Arc::new(compiled);
        self.counts.note(Activity::Compiled);
        let versions = &mut self.entry_points.entry(place).or_default().versions;
        self.occupied.extend(versions.is_empty().then_some(place));
        versions.push(compiled.clone());
        compiled
    }

    /// What is still hot will be compiled again, as the budget allows.
    fn evict_all(&mut self) {
        for place in self.occupied.drain(..) {
            let place = self.entry_points.entry(place).or_default();
            std::mem::take(&mut place.versions).iter().for_each(|compiled| compiled.invalidate());
            place.was_over_budget = true;
        }
        (self.code_bytes, self.evictions) = (0, self.evictions + 1);
    }
}

impl EntryPoint {
    /// Records a failed attempt, and returns the new price. That grows by a factor while credit is short, which keeps failed attempts few.
    fn learn(&mut self, shortage: Shortage, spent: u64, had_all_memory: bool) -> u64 {
        self.was_over_budget = true;
        match shortage {
            Shortage::Work(needed) if needed <= MAX_REGION_WORK => {
                self.price = (needed + needed / 2).max(3 * spent).min(MAX_REGION_WORK)
            }
            Shortage::Memory if !had_all_memory => {
                self.price = (2 * self.price.max(spent)).min(MAX_REGION_WORK)
            }
            _ => (self.cuts, self.price) = (self.cuts + 1, spent),
        }
        self.price
    }
}
