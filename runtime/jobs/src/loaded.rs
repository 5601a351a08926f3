//! Starting and resuming jobs, and what a program keeps from one job to the next.

use crate::checkpoint::{Reopened, Resumable, Saver};
use crate::engines::{AddressSpace, affordable_interpreters};
use crate::fibers::Tasks;
use crate::inputs::Loans;
use crate::inputs::input_positions;
use crate::job::RunningJob;
use crate::limits::Limits;
use crate::{InputError, Inputs, Options, OutputSink, Resources, RunError, Splitter, driver};
use std::sync::{Arc, Mutex};
use xvm_bytecode::{Input, Instr, Program};
use xvm_engine::{Insight, Interpreter, Tuning};
use xvm_machine::lock;
use xvm_machine::{Console, Reference, Task};

/// A program with the profile and the compiled code that its runs have left. Several threads may
/// run it at once. All of its runs must have the same [`Options::tuning`].
pub struct LoadedProgram {
    program: Arc<Program>,
    input_positions: Vec<usize>,
    /// The one that was used last is last.
    interpreters: Mutex<Vec<(Variant, Arc<Interpreter>)>>,
}

/// Python's loops come to many more instructions, and its front end has taken longer than this already.
const PYTHON_ALLOWANCES: u64 = 50;

/// The settings of a [`Tuning`] that depend on a run's other options. Compiled code depends on them,
/// so each variant has an interpreter of its own.
#[derive(Clone, Copy, PartialEq)]
struct Variant {
    jit_after: Option<u64>,
    max_code_bytes: usize,
}

impl LoadedProgram {
    pub fn new(program: Arc<Program>) -> LoadedProgram {
        let input_positions = input_positions(&program);
        LoadedProgram { program, input_positions, interpreters: Mutex::default() }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// As [`Inputs::bind`], without a search through the program.
    pub fn bind(&self, inputs: &Inputs) -> Result<Console, InputError> {
        inputs.bind_at(&self.program, &self.input_positions, None)
    }

    /// Runs the program to its end, on the calling thread and, once it has work for them, on others.
    ///
    /// The main task's lines and outputs go to `out`, which needs no buffer. It is flushed some twenty
    /// times a second even if nothing was written, so that it can fail, and end the job, when its
    /// reader is gone. The calling thread is among those that flush it, even while it has no task.
    pub fn run(
        &self,
        resources: &Resources,
        inputs: &Inputs,
        options: &Options,
        out: &mut (dyn OutputSink + Send),
    ) -> Result<(), RunError> {
        let bind = |loans: &mut Loans| {
            let loans = options.checkpointing.is_none().then_some(loans);
            inputs.bind_at(&self.program, &self.input_positions, loans)
        };
        self.run_with(resources, options, out, bind)
    }

    /// The `INPUT`s, in the program's order.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.input_positions.iter().filter_map(|&at| match &self.program.code[at] {
            Instr::Input(input) => Some(&**input),
            _ => None,
        })
    }

    /// `bind` makes the inputs, within the job's budget.
    pub(crate) fn run_with(
        &self,
        resources: &Resources,
        options: &Options,
        out: &mut (dyn OutputSink + Send),
        bind: impl FnOnce(&mut Loans) -> Result<Console, InputError>,
    ) -> Result<(), RunError> {
        let space = AddressSpace::of(resources.address_limit, options, out.holds_results());
        let (program, limits) = (&self.program, Limits::new(options));
        let (_entered, out) = (limits.budget.enter(), &mut Splitter::new(out));
        let mut loans = Loans::default();
        let mut console = bind(&mut loans).map_err(RunError::Input)?;
        if let Some(note) = options.checkpointing.as_ref().and_then(|how| how.note.as_deref()) {
            console.lines.note(note);
        }
        let mut tasks = Tasks::first(Task::main(program, options.seed), console);
        let begin = |how| Saver::begin(how, program, options.seed, &mut tasks, &limits.budget);
        let saver = options.checkpointing.as_ref().map(begin).transpose()?;
        self.execute(RunningJob::new(program, options, limits, saver, out), tasks, resources, space)
    }

    /// What each interpreter has made of the hot code. The one that was used last is last.
    pub fn insights(&self) -> Vec<Insight> {
        let interpreters = lock(&self.interpreters).clone();
        interpreters.iter().map(|(_, interpreter)| interpreter.insight()).collect()
    }

    fn execute(
        &self,
        job: RunningJob,
        tasks: Tasks,
        resources: &Resources,
        space: Option<AddressSpace>,
    ) -> Result<(), RunError> {
        let (threads, Tuning { jit_after, max_code_bytes, .. }) =
            affordable_interpreters(job.options, space);
        if threads == 0 {
            return driver::run(&job, tasks, &Reference::new(&self.program), resources, usize::MAX);
        }
        let variant = Variant { jit_after, max_code_bytes };
        driver::run(
            &job,
            tasks,
            &*self.interpreter(variant, job.options.tuning),
            resources,
            threads,
        )
    }

    fn interpreter(&self, variant: Variant, tuning: Tuning) -> Arc<Interpreter> {
        let mut kept = lock(&self.interpreters);
        let interpreter = match kept.iter().position(|(other, _)| *other == variant) {
            Some(position) => kept.remove(position).1,
            None => {
                let Variant { jit_after, max_code_bytes } = variant;
                let is_python = self.program.document_at(0).is_python();
                let scale = if is_python { PYTHON_ALLOWANCES } else { 1 };
                let allowance = tuning.allowance.saturating_mul(scale);
                let tuning = Tuning { jit_after, max_code_bytes, allowance, ..tuning };
                Arc::new(Interpreter::new(self.program.clone(), tuning))
            }
        };
        kept.push((variant, interpreter.clone()));
        interpreter
    }
}

impl Resources {
    /// Goes on with the job in the folder that `options.checkpointing` names, and returns as
    /// [`LoadedProgram::run`] would have. `out` gets the job's whole output, from its first line. The
    /// seed is the job's own.
    ///
    /// # Panics
    /// If `options` name no folder.
    pub fn resume(
        &self,
        options: &Options,
        out: &mut (dyn OutputSink + Send),
    ) -> Result<(), RunError> {
        let checkpointing = options.checkpointing.as_ref().expect("a job is resumed from a folder");
        let space = AddressSpace::of(self.address_limit, options, out.holds_results());
        let limits = Limits::new(options);
        let (_entered, out) = (limits.budget.enter(), &mut Splitter::new(out));
        let Resumable { program, seed, tasks, saver } =
            match Reopened::open::<RunError>(checkpointing, &limits.budget, out)? {
                Reopened::Finished(outcome, program) => return RunError::check(outcome, &program),
                Reopened::Unfinished(job) => *job,
            };
        let options = Options { seed, ..options.clone() };
        let job = RunningJob::new(&program, &options, limits, Some(saver), out);
        LoadedProgram::new(program.clone()).execute(job, tasks, self, space)
    }
}
