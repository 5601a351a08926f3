//! When a unit becomes machine code, and the thread that compiles it while the job goes on.

use crate::cache::Cache;
use crate::compiled::{Code, Compiled, Recipe};
use crate::{Activity, Interpreter, Tuning};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use xvm_bytecode::Pc;
use xvm_jit::Refusal;
use xvm_optimizer::{Hints, Root, Target, optimise};

/// Compiling takes about this many times as long as lowering, so a unit is worth that many more exits.
const COST_OVER_LOWERING: u32 = 16;

/// What threaded code keeps, to be compiled once it has run enough.
pub struct Prospect {
    place: (Pc, Root),
    recipe: Recipe,
    /// In jumps and calls.
    work_left: AtomicU64,
}

/// It keeps nothing alive, so a job that ends first leaves nothing behind and does not wait.
struct Order {
    cache: Weak<Mutex<Cache>>,
    threaded: Weak<Compiled>,
}

impl Cache {
    /// The form in which a new unit starts.
    pub fn first_tier(
        &mut self,
        recipe: Recipe,
        place: (Pc, Root),
        tuning: &Tuning,
    ) -> Option<Compiled> {
        let Some(after) = tuning.jit_after.filter(|_| !self.lacks_jit) else {
            return recipe.threaded(&self.hints);
        };
        let mut threaded = recipe.clone().threaded(&self.hints)?;
        // Batches are as fast from threaded code, so `jit` need not hold them up.
        let is_fast = after == 0 && tuning.jit_in_background && !threaded.unit.batches.is_empty();
        if after <= tuning.hot_after.into() && !is_fast {
            let compiled = recipe.machine_code(&self.hints);
            return compiled.and_then(|compiled| self.accept(compiled)).or(Some(threaded));
        }
        let work_left = after.saturating_sub(tuning.hot_after.into()).max(1).into();
        threaded.prospect = Some(Prospect { place, recipe, work_left });
        Some(threaded)
    }

    fn accept(&mut self, compiled: Result<Compiled, Refusal>) -> Option<Compiled> {
        self.lacks_jit |= compiled.as_ref().is_err_and(|&refusal| refusal != Refusal::Size);
        compiled.ok()
    }
}

impl Recipe {
    fn machine_code(self, hints: &Hints) -> Option<Result<Compiled, Refusal>> {
        let unit = optimise(self.draft, hints, Target::MachineCode)?;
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

/// Counts a unit's jumps and calls, and has it compiled when they pass the threshold.
pub fn note_work(engine: &Interpreter, compiled: &Arc<Compiled>, work: u64) {
    let Some(Prospect { work_left, .. }) = &compiled.prospect else { return };
    let spend = |left: u64| (left > 0).then(|| left.saturating_sub(work));
    if work_left.fetch_update(Relaxed, Relaxed, spend).is_ok_and(|left| left <= work) {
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
