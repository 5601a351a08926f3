//! A program with its inputs and limits, and running it on this machine.

use crate::lines::LineSink;
use crate::{CancelHandle, Collector, Engine, Error, Program, Results};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use xvm_bytecode::Value;
use xvm_jobs::call::{Answer, Arguments, Copies};
use xvm_jobs::watch::{Progress, ProgressCallback, Watch};
use xvm_jobs::{Borrowed, Checkpointing, Given, Inputs, Options, OutputSink, RunError, Warn};

/// A program with its inputs and limits. It can be run any number of times, also at once.
/// All of its runs and clones share the program's compiled code.
#[derive(Clone, Debug)]
pub struct Job {
    pub(crate) start: Start,
    pub(crate) inputs: Inputs,
    pub(crate) copies: Option<Arc<Copies>>,
    pub(crate) seed: u64,
    threads: usize,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_memory: Option<u64>,
    engine_space: Option<u64>,
    pub(crate) cancel: CancelHandle,
    pub(crate) on_progress: Option<ProgressCallback>,
    pub(crate) watch: Option<Arc<Watch>>,
    pub(crate) checkpoint_folder: Option<PathBuf>,
    pub(crate) checkpoint_every: Option<Duration>,
    checkpoint_note: Option<String>,
    warn: Warn,
}

/// Where a job's runs begin.
#[derive(Clone, Debug)]
pub(crate) enum Start {
    Program(Program),
    /// At the newest checkpoint in the job's folder.
    Checkpoint(Engine),
}

/// An int or a double.
pub trait Number: Copy {
    fn value(self) -> Value;
}

impl Job {
    /// A job with no inputs yet.
    pub fn new(program: &Program) -> Job {
        Job::starting_at(Start::Program(program.clone()))
    }

    /// A job of [`Program::from_xml`], on an engine of its own.
    pub fn from_xml(text: &str) -> Result<Job, Error> {
        Ok(Job::new(&Program::from_xml(&Engine::new(), text)?))
    }

    /// A job of [`Program::from_bytecode`], on an engine of its own.
    pub fn from_bytecode(bytes: &[u8]) -> Result<Job, Error> {
        Ok(Job::new(&Program::from_bytecode(&Engine::new(), bytes)?))
    }

    /// A job of [`Program::from_file`], on an engine of its own.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Job, Error> {
        Ok(Job::new(&Program::from_file(&Engine::new(), path)?))
    }

    /// The job whose checkpoints are in `folder`. Running it goes on from the newest, and gives the
    /// job's whole output. The folder holds the program, the inputs and the seed, so give none.
    pub fn resume(engine: &Engine, folder: impl Into<PathBuf>) -> Job {
        Job::starting_at(Start::Checkpoint(engine.clone())).checkpoint(folder)
    }

    fn starting_at(start: Start) -> Job {
        Job {
            start,
            inputs: Inputs::default(),
            copies: None,
            seed: 0,
            threads: 0,
            timeout: None,
            max_memory: None,
            engine_space: None,
            cancel: CancelHandle::new(),
            on_progress: None,
            watch: None,
            checkpoint_folder: None,
            checkpoint_every: None,
            checkpoint_note: None,
            warn: crate::print_warning,
        }
    }

    /// `None` for a job that is resumed.
    pub fn program(&self) -> Option<&Program> {
        match &self.start {
            Start::Program(program) => Some(program),
            Start::Checkpoint(_) => None,
        }
    }

    pub fn input(mut self, name: &str, number: impl Number) -> Job {
        self.inputs.set(name, Given::Number(number.value()));
        self
    }

    /// An array, row by row.
    pub fn array(mut self, name: &str, values: &[impl Number], columns: u64) -> Job {
        let values = values.iter().map(|&number| number.value()).collect();
        self.inputs.set(name, Given::Array { values, columns });
        self
    }

    /// An array that the job reads and changes where it lies. After a run, [`Borrowed::take`] gives
    /// it back with what its cells held when the main task ended.
    pub fn borrow(mut self, name: &str, array: &Borrowed) -> Job {
        self.inputs.lend(name, array);
        self
    }

    /// Replaces all inputs. [`Inputs::parse`] takes them as the command line does, files included.
    pub fn inputs(self, inputs: Inputs) -> Job {
        Job { inputs, ..self }
    }

    /// The seed of `RANDOM`. It is 0 by default.
    pub fn seed(self, seed: u64) -> Job {
        Job { seed, ..self }
    }

    /// By default there is one for each core.
    pub fn threads(self, threads: usize) -> Job {
        Job { threads, ..self }
    }

    pub fn timeout(self, timeout: Duration) -> Job {
        Job { timeout: Some(timeout), ..self }
    }

    /// In bytes, for the job and once more for its results. The default is half of what the process
    /// may use for either, and three quarters for both.
    pub fn max_memory(self, bytes: u64) -> Job {
        Job { max_memory: Some(bytes), ..self }
    }

    /// Under `ulimit -v` or `ulimit -d`, the most address space that the engine may reserve for this
    /// job. The default is all that the job and its results leave.
    pub fn engine_space(self, bytes: u64) -> Job {
        Job { engine_space: Some(bytes), ..self }
    }

    /// Lets `handle` stop the job's runs.
    pub fn cancel_with(self, handle: &CancelHandle) -> Job {
        Job { cancel: handle.clone(), ..self }
    }

    /// Has `callback` called several times a second while the job runs. One of the job's threads
    /// calls it, so it should return soon. A short run ends before the first call.
    pub fn on_progress(self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Job {
        Job { on_progress: Some(ProgressCallback::new(callback)), ..self }
    }

    /// Has each run add its counts, and the profile or trace that `watch` asks for, to `watch`.
    pub fn watch(self, watch: &Arc<Watch>) -> Job {
        Job { watch: Some(watch.clone()), ..self }
    }

    /// Keeps checkpoints in a new or empty folder, for [`Job::resume`]. The job also takes one when
    /// it is cancelled or runs out of time.
    pub fn checkpoint(self, folder: impl Into<PathBuf>) -> Job {
        Job { checkpoint_folder: Some(folder.into()), ..self }
    }

    /// The time between checkpoints, in a folder or on a cluster. It is 30 seconds by default, and
    /// for a resumed job what it was before.
    pub fn checkpoint_every(self, interval: Duration) -> Job {
        Job { checkpoint_every: Some(interval), ..self }
    }

    /// A text to keep with the checkpoints. Whoever resumes the job gets it in [`OutputSink::note`].
    pub fn checkpoint_note(self, note: String) -> Job {
        Job { checkpoint_note: Some(note), ..self }
    }

    /// `warn` is told of a checkpoint that is damaged or cannot be written, neither of which stops
    /// the job. By default that goes to standard error.
    pub fn on_warning(self, warn: fn(&str)) -> Job {
        Job { warn, ..self }
    }

    /// Runs the program to its end, on this thread and on as many more as its forks have work for.
    pub fn run(&self) -> Result<Results, Error> {
        let mut collector = Collector::new(self.max_memory);
        self.run_into(&mut collector)?;
        Ok(collector.into_results())
    }

    /// As [`Job::run`], but each line goes to `on_line` as it comes, without its end, and is not
    /// kept in the results. One of the job's threads calls `on_line`.
    pub fn run_with_lines(&self, on_line: impl FnMut(&str) + Send) -> Result<Results, Error> {
        let mut sink = LineSink::new(on_line, Collector::new(self.max_memory));
        self.run_into(&mut sink)?;
        Ok(sink.into_results())
    }

    /// As [`Job::run`], but the lines and the outputs go to `sink` as they come. An error of the
    /// sink ends the job.
    pub fn run_into(&self, sink: &mut (dyn OutputSink + Send)) -> Result<(), RunError> {
        if self.cancel.is_cancelled() {
            return Err(RunError::Interrupted);
        }
        match &self.start {
            Start::Program(program) => {
                let (loaded, engine) = (program.loaded(), program.engine());
                let (resources, options) = (&engine.0.resources, &self.options(engine));
                match &self.copies {
                    Some(copies) => loaded.call_on_copies(resources, copies, options, sink),
                    None => loaded.run(resources, &self.inputs, options, sink),
                }
            }
            Start::Checkpoint(_) if !self.inputs.is_empty() || self.seed != 0 => {
                Err(RunError::Input("a checkpoint holds its job's inputs and seed".into()))
            }
            Start::Checkpoint(engine) => engine.0.resources.resume(&self.options(engine), sink),
        }
    }

    /// Runs a function that was compiled for an embedder, on the arguments' arrays where they lie.
    #[doc(hidden)]
    pub fn call(
        &self,
        arguments: Arguments,
        sink: &mut (dyn OutputSink + Send),
    ) -> Result<Answer, RunError> {
        let Some(program) = self.program().filter(|_| self.checkpoint_folder.is_none()) else {
            return Err(RunError::Input("a job with checkpoints takes copies of arrays".into()));
        };
        let engine = program.engine();
        program.loaded().call(&engine.0.resources, arguments, &self.options(engine), sink)
    }

    /// Gives a function that was compiled for an embedder its arguments, for one run.
    #[doc(hidden)]
    pub fn copies(self, copies: &Arc<Copies>) -> Job {
        Job { copies: Some(copies.clone()), ..self }
    }

    fn options(&self, engine: &Engine) -> Options {
        Options {
            engine: engine.0.kind,
            tuning: engine.0.tuning,
            threads: self.threads,
            seed: self.seed,
            timeout: self.timeout,
            max_memory: self.max_memory,
            engine_space: self.engine_space,
            interrupt: self.cancel.0.clone(),
            checkpointing: self.checkpoint_folder.clone().map(|folder| Checkpointing {
                folder,
                every: self.checkpoint_every,
                note: self.checkpoint_note.clone(),
                warn: self.warn,
            }),
            watch: self.watch.clone().unwrap_or_default(),
            on_progress: self.on_progress.clone(),
        }
    }
}

// A run that panics leaves only hints and compiled code behind, and neither can change a result.
impl UnwindSafe for Job {}
impl RefUnwindSafe for Job {}

impl Number for i64 {
    fn value(self) -> Value {
        Value::int(self)
    }
}

impl Number for f64 {
    fn value(self) -> Value {
        Value::double(self)
    }
}

impl Number for Value {
    fn value(self) -> Value {
        self
    }
}
