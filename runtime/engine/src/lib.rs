//! The optimising engines: `interp`, `jit`, and `auto`, which goes from the one to the other.
//!
//! A task starts in the plain stepper, which records a profile. A loop or routine that gets hot is
//! optimised into a *compiled region*, lowered to threaded register code or compiled to machine code, and
//! entered from the stepper; the region gives the task back, in exact source-level state, wherever it
//! cannot go on.

mod activity;
mod budget;
mod cache;
mod compiled;
mod dump;
mod insight;
#[cfg(feature = "jit")]
mod jit;
mod lower;
mod memory;
mod run;

pub use activity::Activity;
pub use dump::Dump;
pub use insight::{Insight, LoopFate};
pub use xvm_batch::{SimdLevel, simd_levels};
pub use xvm_optimizer::Pass;

use activity::ActivityCounts;
use budget::CompileBudget;
use cache::Cache;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use xvm_bytecode::{Instr, Place, Program};
use xvm_machine::{Engine, Runner, lock};
use xvm_optimizer::Profile;

/// Runs one program in tiers, and keeps its profile and its compiled code.
///
/// It may serve any number of jobs, one after another or at once. A later job enters the code that
/// earlier ones have compiled, and nothing else of theirs is kept.
pub struct Interpreter {
    program: Arc<Program>,
    tuning: Tuning,
    profile: Profile,
    /// The most parameters that one of its calls passes in cells.
    parameter_cells: OnceLock<u32>,
    budget: CompileBudget,
    cache: Arc<Mutex<Cache>>,
    /// Apart from the cache, so that a run that ends does not wait for another that compiles.
    totals: Mutex<RunnerTotals>,
}

/// What the runners that have been dropped leave behind.
#[derive(Default)]
struct RunnerTotals {
    counts: ActivityCounts,
    hot_counters: run::HotCounters,
    /// Jumps are counted each time that fuel runs out. So the next runner starts with the fuel that
    /// the last had left, and many short runs count as much as one long one.
    threaded_fuel: u32,
    #[cfg(feature = "jit")]
    machine_code_fuel: u32,
}

/// The address space that each thread reserves once it runs hot code. Nearly all stays untouched,
/// and the process keeps it for later runs.
pub const RESERVED_BYTES: usize = xvm_interp::RegisterMachine::BYTES;

/// As much again for the JIT: a stack for machine code, and the compiler's working memory.
pub const JIT_RESERVED_BYTES: usize = 256 << 20;

/// Why this process cannot run machine code of its own making, if it cannot.
pub fn jit_obstacle() -> Option<String> {
    #[cfg(feature = "jit")]
    return xvm_jit::probe().err().map(|refusal| refusal.to_string());
    #[cfg(not(feature = "jit"))]
    Some("this build has no JIT".into())
}

/// Changes how fast a program runs, and never what it does.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// How often a loop or routine is stepped before it is optimised.
    pub hot_after: u32,
    /// How many exits on unforeseen paths a region's first version may take before it is replaced.
    pub exit_budget: u32,
    /// How many iterations' time a loop's batches may lose before it goes without them.
    pub batch_loss_budget: u32,
    /// How long a loop's batches run before they are timed against the scalar loop, as a multiple of
    /// the time that this is expected to lose.
    pub trial_wait: u32,
    /// Whether loops get batches even where those are expected to be slower.
    pub batches_at_any_cost: bool,
    /// How many jumps' time loads and stores may lose by missing before they get other routes.
    pub miss_budget: u32,
    /// How many jumps and calls run between two calls of [`xvm_machine::Host::keep_running`].
    pub fuel: u32,
    /// After how many jumps and calls compiled code pauses although the host has not asked it to.
    pub pause_after: Option<u64>,
    pub simd: SimdLevel,
    /// How many iterations and calls a loop or routine makes before it is compiled to machine
    /// code, or `None` for never. Up to `hot_after`, its task waits for that.
    pub jit_after: Option<u64>,
    /// Whether a region's threaded code goes on running while another thread compiles it.
    pub jit_in_background: bool,
    /// How much a program may compile before it has earned any time by running, in the time of one
    /// stepped instruction.
    pub allowance: u64,
    /// The most compiled code that a program keeps. One region may take half of this while it is
    /// made, and all programs of the process together keep about twice this.
    pub max_code_bytes: usize,
    pub dump: Dump,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            hot_after: 400,
            exit_budget: 16,
            batch_loss_budget: 30_000,
            // An unoptimised build has no vector code, so its times would always favour scalar loops.
            trial_wait: if cfg!(debug_assertions) { u32::MAX } else { 16 },
            batches_at_any_cost: false,
            miss_budget: 30_000,
            fuel: 20_000,
            pause_after: None,
            simd: SimdLevel::new(),
            jit_after: Some(Tuning::JIT_AFTER),
            jit_in_background: true,
            allowance: 350_000,
            max_code_bytes: 24 << 20,
            dump: Dump::default(),
        }
    }
}

impl Tuning {
    const JIT_AFTER: u64 = 40_000;

    /// The default, but for compiling to machine code after this many iterations and calls.
    /// A lower threshold asks for more compiling, so the allowance grows to match.
    pub fn with_jit_threshold(threshold: u64) -> Tuning {
        let default = Tuning::default();
        let hot_after = threshold.min(default.hot_after.into()) as u32;
        let allowance = default.allowance * (Tuning::JIT_AFTER / threshold.max(1)).clamp(1, 100);
        Tuning { hot_after, allowance, jit_after: Some(threshold), ..default }
    }

    /// Whether a task waits for its machine code, as on `jit`.
    #[cfg(feature = "jit")]
    fn is_eager(&self) -> bool {
        self.jit_after.is_some_and(|after| after <= self.hot_after.into())
    }
}

impl Interpreter {
    pub fn new(program: Arc<Program>, tuning: Tuning) -> Interpreter {
        Interpreter {
            profile: Profile::new(&program),
            parameter_cells: OnceLock::new(),
            program,
            tuning,
            budget: CompileBudget::new(&tuning),
            cache: Arc::new(Cache::new(tuning).into()),
            totals: Mutex::default(),
        }
    }

    /// What has been done with the hot code so far, summed over all jobs. A runner's activities
    /// count once it has been dropped.
    pub fn insight(&self) -> Insight {
        let counts = self.totals().counts.clone();
        Insight::new(&self.program, &self.cache(), counts, self.tuning.dump)
    }

    fn totals(&self) -> MutexGuard<'_, RunnerTotals> {
        lock(&self.totals)
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        lock(&self.cache)
    }

    /// Whether some call passes a parameter in this cell.
    fn is_parameter(&self, cell: u32) -> bool {
        let cells = |instr: &Instr| match instr {
            Instr::LocalCall(call) => {
                call.params.iter().filter(|it| matches!(it.to, Place::Cell(_))).count()
            }
            _ => 0,
        };
        let most = || self.program.code.iter().map(cells).max().unwrap_or(0) as u32;
        (1..=*self.parameter_cells.get_or_init(most)).contains(&cell)
    }
}

impl Engine for Interpreter {
    fn runner(&self) -> Box<dyn Runner + '_> {
        Box::new(run::TieredRunner::new(self))
    }
}
