//! What a runner needs to run regions. Its large reservations of address space outlast the runner.

use crate::Interpreter;
use crate::activity::ActivityCounts;
use crate::compiled::CompiledRegion;
use index_vec::IndexVec;
use std::io;
use std::sync::{Mutex, Weak};
use xvm_batch::Batcher;
use xvm_bytecode::{Pc, Value};
use xvm_interp::RegisterMachine;
#[cfg(feature = "jit")]
use xvm_jit::NativeStack;
use xvm_machine::{Work, lock};
use xvm_optimizer::ir::VarId;

/// The most reservations of each kind that the process keeps while no runner uses them.
const MAX_IDLE: usize = 64;

/// A run with more jumps and calls may have touched much of its stacks and its tables of cells, so that
/// memory is given back. After a shorter run the system call would cost more than it frees.
const MAX_JUMPS_WITHOUT_SHRINKING: i64 = 50_000;

static MACHINES: Pool<RegisterMachine> = Pool::new();
#[cfg(feature = "jit")]
static STACKS: Pool<NativeStack> = Pool::new();

/// What one thread needs to run regions.
pub struct ThreadContext {
    pub machine: RegisterMachine,
    pub batcher: Batcher,
    pub counts: ActivityCounts,
    /// The values of the cells that the running region has borrowed, as far as they are known outside it.
    pub cells: IndexVec<VarId, Value>,
    /// The arguments of the region, or of a batch or callout, and then its results.
    pub scratch: Vec<u64>,
    /// The cycles that batches have taken since the scheduler was last asked.
    pub batched: u64,
    /// The jumps, calls and batched iterations of all activations.
    pub jumps: i64,
    pub last_work: Work,
    /// The region and the loop that were running when the task was last asked to pause.
    pub paused_in: Option<(Weak<CompiledRegion>, Pc)>,
    /// Taken when the first machine code is entered. It is also `None` while that runs.
    #[cfg(feature = "jit")]
    pub stack: Option<NativeStack>,
}

impl ThreadContext {
    pub fn take(engine: &Interpreter) -> io::Result<ThreadContext> {
        let mut machine = MACHINES.take_or(RegisterMachine::new)?;
        machine.refuel(engine.totals().threaded_fuel);
        Ok(ThreadContext {
            machine,
            batcher: Batcher::new(engine.tuning.simd),
            counts: ActivityCounts::default(),
            cells: IndexVec::new(),
            scratch: Vec::new(),
            batched: 0,
            jumps: 0,
            last_work: Work::default(),
            paused_in: None,
            #[cfg(feature = "jit")]
            stack: None,
        })
    }

    /// The caller puts it back after the run.
    #[cfg(feature = "jit")]
    #[inline]
    pub fn take_stack(&mut self, engine: &Interpreter) -> Option<NativeStack> {
        self.stack.take().or_else(|| {
            let mut stack = STACKS.take_or(NativeStack::new).ok()?;
            stack.refuel(engine.totals().machine_code_fuel);
            Some(stack)
        })
    }

    /// Adds the counts to the engine's, and leaves the reservations to the next runner.
    pub fn give_back(mut self, engine: &Interpreter) {
        let shrinks = self.jumps > MAX_JUMPS_WITHOUT_SHRINKING;
        {
            let mut totals = engine.totals();
            totals.counts.add(&self.counts);
            totals.threaded_fuel = self.machine.fuel().try_into().unwrap_or(0);
        }
        if shrinks {
            self.machine.shrink();
        } else {
            self.machine.reset();
        }
        MACHINES.put(self.machine);
        #[cfg(feature = "jit")]
        if let Some(mut stack) = self.stack {
            engine.totals().machine_code_fuel = stack.fuel();
            if shrinks {
                stack.shrink();
            }
            STACKS.put(stack);
        }
    }
}

/// Idle reservations, which all threads and programs of the process share.
struct Pool<T>(Mutex<Vec<T>>);

impl<T> Pool<T> {
    const fn new() -> Pool<T> {
        Pool(Mutex::new(Vec::new()))
    }

    fn take_or(&self, make: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let idle = lock(&self.0).pop();
        idle.map_or_else(make, Ok)
    }

    fn put(&self, item: T) {
        let mut idle = lock(&self.0);
        if idle.len() < MAX_IDLE {
            idle.push(item);
        }
    }
}
