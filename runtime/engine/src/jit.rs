//! When a region becomes machine code, and the thread that compiles it while the job goes on.

use crate::budget::{COST_OVER_LOWERING, MAX_REGION_WORK};
use crate::cache::Cache;
use crate::compiled::{CompileInput, CompiledRegion, RegionCode, TierUpState};
use crate::memory::{ASSURED_BYTES, Kept};
use crate::{Activity, Interpreter};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, Weak};
use xvm_bytecode::Pc;
use xvm_jit::Refusal;
use xvm_machine::lock;
use xvm_optimizer::{Hints, Meter, Root, Target, optimise};

/// Once the job's advance is spent, a region earns this many steps of its compiling with each jump.
const EARNED_PER_JUMP: u64 = 2;
/// A region whose threaded code took more memory to make stays threaded. Cranelift would take many
/// times as much.
const MAX_BYTES: usize = 4 << 20;
/// Likewise for its [`live_ranges`], which take Cranelift about 120 bytes each.
const MAX_LIVE_RANGES: usize = 300_000;
const STEPS_PER_RANGE: u64 = 100;

/// A threaded region that is to be compiled to machine code.
///
/// It keeps nothing alive, so a job that ends first leaves nothing behind and does not wait.
struct TierUpRequest {
    cache: Weak<Mutex<Cache>>,
    threaded: Weak<CompiledRegion>,
}

/// The most pieces that a register allocator may cut the region's values into: in machine code every
/// check ends a block, and each value that has a slot may be live in each block.
fn live_ranges(threaded: &CompiledRegion) -> usize {
    let RegionCode::Threaded(lowered, _) = &threaded.code else { return 0 };
    let functions = threaded.region.functions.iter().zip(&lowered.allocations);
    let ranges = functions.map(|(function, allocation)| {
        let checks = function.placed().filter(|node| node.exit.is_some()).count();
        let branches =
            function.blocks.iter().map(|block| block.end.successors().len()).sum::<usize>();
        allocation.frame as usize * (checks + branches)
    });
    ranges.sum()
}

impl Cache {
    /// The form in which a new region starts.
    pub fn first_tier(
        &mut self,
        engine: &Interpreter,
        mut threaded: CompiledRegion,
        input: CompileInput,
        place: (Pc, Root),
        meter: &Meter,
    ) -> CompiledRegion {
        let tuning = &engine.tuning;
        let may_compile = !self.lacks_jit && meter.bytes() <= MAX_BYTES;
        let Some(after) = tuning.jit_after.filter(|_| may_compile) else { return threaded };
        let ranges = live_ranges(&threaded);
        if ranges > MAX_LIVE_RANGES {
            return threaded;
        }
        let price = meter.work() * u64::from(COST_OVER_LOWERING) + ranges as u64 * STEPS_PER_RANGE;
        // Batches are as fast from threaded code, so `jit` need not hold them up.
        let is_fast = after == 0 && tuning.jit_in_background && !threaded.region.batches.is_empty();
        // Large regions wait for the one thread that compiles, so that their memory does not add up.
        let is_small = meter.bytes() <= ASSURED_BYTES;
        if tuning.is_eager() && !is_fast && is_small && engine.budget.take_advance(price) {
            let compiled = input.machine_code(&self.hints);
            return compiled.and_then(|compiled| self.accept(compiled)).unwrap_or(threaded);
        }
        threaded.tier_up = Some(TierUpState {
            place,
            kept: Kept::new(input.draft.bytes()),
            input,
            price,
            threshold: after.saturating_sub(tuning.hot_after.into()),
            jumps: 0.into(),
            is_requested: false.into(),
        });
        threaded
    }

    fn accept(&mut self, compiled: Result<CompiledRegion, Refusal>) -> Option<CompiledRegion> {
        self.lacks_jit |= compiled.as_ref().is_err_and(|&refusal| refusal != Refusal::Size);
        compiled.ok()
    }
}

impl CompileInput {
    fn machine_code(self, hints: &Hints) -> Option<Result<CompiledRegion, Refusal>> {
        let meter = Meter::new(MAX_REGION_WORK, MAX_BYTES);
        let region = optimise(self.draft, hints, Target::MachineCode, &meter)?;
        Some(xvm_jit::compile(&region).map(|code| {
            let worth = COST_OVER_LOWERING * (self.backoff.isqrt() + code.bytes() as u32 / 2048);
            CompiledRegion::new(region, RegionCode::Machine(code), worth, self.exit_budget)
        }))
    }
}

/// Counts a region's jumps and calls, and has it compiled when they pass the threshold and it is
/// paid for.
pub fn note_work(engine: &Interpreter, compiled: &Arc<CompiledRegion>, work: u64) {
    let Some(tier_up) = compiled.tier_up.as_ref().filter(|it| !it.is_requested.load(Relaxed))
    else {
        return;
    };
    let jumps = tier_up.jumps.fetch_add(work, Relaxed) + work;
    if jumps >= tier_up.threshold
        && (jumps * EARNED_PER_JUMP >= tier_up.price || engine.budget.take_advance(tier_up.price))
        && !tier_up.is_requested.swap(true, Relaxed)
    {
        let request = TierUpRequest {
            cache: Arc::downgrade(&engine.cache),
            threaded: Arc::downgrade(compiled),
        };
        if engine.tuning.jit_in_background {
            // Where no thread can be had, the threaded code stays.
            request.send();
        } else {
            request.compile();
        }
    }
}

/// With the id of the process that started it, since the child of a `fork` needs its own.
static BACKGROUND: Mutex<Option<(u32, Sender<TierUpRequest>)>> = Mutex::new(None);

fn start_background() -> Sender<TierUpRequest> {
    let (sender, requests) = channel::<TierUpRequest>();
    let compile = || requests.into_iter().for_each(|request| _ = request.compile());
    _ = std::thread::Builder::new().name("jit".into()).spawn(compile);
    sender
}

impl TierUpRequest {
    fn send(self) {
        let (mut background, process) = (lock(&BACKGROUND), std::process::id());
        std::mem::forget(background.take_if(|(owner, _)| *owner != process));
        _ = background.get_or_insert_with(|| (process, start_background())).1.send(self);
    }

    fn compile(self) -> Option<()> {
        let threaded = self.threaded.upgrade().filter(|threaded| !threaded.is_invalidated())?;
        let TierUpState { place, input, .. } = threaded.tier_up.as_ref()?;
        let hints = {
            let cache = self.cache.upgrade()?;
            let cache = lock(&cache);
            (!cache.lacks_jit).then(|| cache.hints.clone())?
        };
        let compiled = input.clone().machine_code(&hints)?;
        let cache = self.cache.upgrade()?;
        let mut cache = lock(&cache);
        // What has invalidated the threaded code meanwhile would invalidate this too.
        let compiled = cache.accept(compiled).filter(|_| !threaded.is_invalidated())?;
        cache.add(*place, compiled);
        cache.counts.note(Activity::Promoted);
        threaded.invalidate();
        Some(())
    }
}
