//! When a unit becomes machine code, and the thread that compiles it while the job goes on.

use crate::budget::MAX_UNIT_WORK;
use crate::cache::Cache;
use crate::compiled::{Code, Compiled, Recipe};
use crate::memory::{ASSURED_BYTES, Kept};
use crate::{Activity, Interpreter, Tuning};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use xvm_bytecode::Pc;
use xvm_jit::Refusal;
use xvm_optimizer::{Hints, Meter, Root, Target, optimise};

/// Compiling takes about this many times as long as lowering, so a unit is worth that many more exits.
const COST_OVER_LOWERING: u32 = 16;
/// Once the job's advance is spent, a unit earns this many steps of its compiling with each jump.
const EARNED_PER_JUMP: u64 = 2;
/// A unit whose threaded code took more memory to make stays threaded. Cranelift would take many
/// times as much.
const MAX_BYTES: usize = 4 << 20;
/// Likewise for its [`live_ranges`], which take Cranelift about 120 bytes each.
const MAX_LIVE_RANGES: usize = 300_000;
const STEPS_PER_RANGE: u64 = 100;

/// What threaded code keeps, to be compiled once it has run enough.
pub struct Prospect {
    place: (Pc, Root),
    recipe: Recipe,
    pub kept: Kept,
    /// The steps that compiling is expected to take.
    price: u64,
    /// In jumps and calls.
    threshold: u64,
    jumps: AtomicU64,
    is_ordered: AtomicBool,
}

/// Whether a task waits for its machine code, as on `jit`.
fn is_eager(tuning: &Tuning) -> bool {
    tuning.jit_after.is_some_and(|after| after <= tuning.hot_after.into())
}

/// How many steps a job may spend on machine code that has not been earned.
pub fn advance(tuning: &Tuning) -> u64 {
    let allowances = u64::from(COST_OVER_LOWERING) * if is_eager(tuning) { 16 } else { 1 };
    tuning.allowance.saturating_mul(allowances)
}

/// It keeps nothing alive, so a job that ends first leaves nothing behind and does not wait.
struct Order {
    cache: Weak<Mutex<Cache>>,
    threaded: Weak<Compiled>,
}

/// The most pieces that a register allocator may cut the unit's values into: in machine code every
/// check ends a block, and each value that has a slot may be live in each block.
fn live_ranges(threaded: &Compiled) -> usize {
    let Code::Threaded(lowered, _) = &threaded.code else { return 0 };
    let functions = threaded.unit.functions.iter().zip(&lowered.allocations);
    let ranges = functions.map(|(function, allocation)| {
        let checks = function.placed().filter(|node| node.exit.is_some()).count();
        let branches =
            function.blocks.iter().map(|block| block.end.successors().len()).sum::<usize>();
        allocation.frame as usize * (checks + branches)
    });
    ranges.sum()
}

impl Cache {
    /// The form in which a new unit starts.
    pub fn first_tier(
        &mut self,
        engine: &Interpreter,
        recipe: Recipe,
        place: (Pc, Root),
        meter: &Meter,
    ) -> Option<Compiled> {
        let tuning = &engine.tuning;
        let may_compile = |cache: &Cache| !cache.lacks_jit && meter.bytes() <= MAX_BYTES;
        let Some(after) = tuning.jit_after.filter(|_| may_compile(self)) else {
            return recipe.threaded(&self.hints, meter);
        };
        let mut threaded = recipe.clone().threaded(&self.hints, meter)?;
        let ranges = live_ranges(&threaded);
        if !may_compile(self) || ranges > MAX_LIVE_RANGES {
            return Some(threaded);
        }
        let price = meter.work() * u64::from(COST_OVER_LOWERING) + ranges as u64 * STEPS_PER_RANGE;
        // Batches are as fast from threaded code, so `jit` need not hold them up.
        let is_fast = after == 0 && tuning.jit_in_background && !threaded.unit.batches.is_empty();
        // Large units wait for the one thread that compiles, so that their memory does not add up.
        let is_small = meter.bytes() <= ASSURED_BYTES;
        if is_eager(tuning) && !is_fast && is_small && engine.budget.take_advance(price) {
            let compiled = recipe.machine_code(&self.hints);
            return compiled.and_then(|compiled| self.accept(compiled)).or(Some(threaded));
        }
        threaded.prospect = Some(Prospect {
            place,
            kept: Kept::new(recipe.draft.bytes()),
            recipe,
            price,
            threshold: after.saturating_sub(tuning.hot_after.into()),
            jumps: 0.into(),
            is_ordered: false.into(),
        });
        Some(threaded)
    }

    fn accept(&mut self, compiled: Result<Compiled, Refusal>) -> Option<Compiled> {
        self.lacks_jit |= compiled.as_ref().is_err_and(|&refusal| refusal != Refusal::Size);
        compiled.ok()
    }
}

impl Recipe {
    fn machine_code(self, hints: &Hints) -> Option<Result<Compiled, Refusal>> {
        let meter = Meter::new(MAX_UNIT_WORK, MAX_BYTES);
        let unit = optimise(self.draft, hints, Target::MachineCode, &meter)?;
        Some(xvm_jit::compile(&unit, self.reach).map(|code| {
            let worth = COST_OVER_LOWERING * (self.backoff.isqrt() + code.bytes() as u32 / 2048);
            Compiled::new(
                unit,
                Code::Machine(code),
                self.reach,
                self.patience.saturating_mul(worth),
            )
        }))
    }
}

/// Counts a unit's jumps and calls, and has it compiled when they pass the threshold and it is
/// paid for.
pub fn note_work(engine: &Interpreter, compiled: &Arc<Compiled>, work: u64) {
    let Some(prospect) = compiled.prospect.as_ref().filter(|it| !it.is_ordered.load(Relaxed))
    else {
        return;
    };
    let jumps = prospect.jumps.fetch_add(work, Relaxed) + work;
    if jumps >= prospect.threshold
        && (jumps * EARNED_PER_JUMP >= prospect.price || engine.budget.take_advance(prospect.price))
        && !prospect.is_ordered.swap(true, Relaxed)
    {
        let order =
            Order { cache: Arc::downgrade(&engine.cache), threaded: Arc::downgrade(compiled) };
        if engine.tuning.jit_in_background {
            // Where no thread can be had, the threaded code stays.
            _ = BACKGROUND.send(order);
        } else {
            order.fill();
        }
    }
}

static BACKGROUND: LazyLock<Sender<Order>> = LazyLock::new(|| {
    let (sender, orders) = channel::<Order>();
    let compile = || orders.into_iter().for_each(|order| _ = order.fill());
    _ = std::thread::Builder::new().name("jit".into()).spawn(compile);
    sender
});

impl Order {
    fn fill(self) -> Option<()> {
        let threaded = self.threaded.upgrade().filter(|threaded| !threaded.is_retired())?;
        let Prospect { place, recipe, .. } = threaded.prospect.as_ref()?;
        let hints = {
            let cache = self.cache.upgrade()?;
            let cache = Cache::lock(&cache);
            (!cache.lacks_jit).then(|| cache.hints.clone())?
        };
        let compiled = recipe.clone().machine_code(&hints)?;
        let cache = self.cache.upgrade()?;
        let mut cache = Cache::lock(&cache);
        // What has retired the threaded code meanwhile would retire this too.
        let compiled = cache.accept(compiled).filter(|_| !threaded.is_retired())?;
        cache.add(*place, compiled);
        cache.tally.note(Activity::Promoted);
        threaded.retire();
        Some(())
    }
}
