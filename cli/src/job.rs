//! The library's way to run a program.

use crate::results::Collector;
use crate::{Error, Results};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use xvm_bytecode::{Program, Value};
use xvm_jobs::{Given, Inputs, Options, memory};

/// A compiled program with its inputs and limits. Clones share the program.
#[derive(Clone, Debug)]
pub struct Job {
    pub(crate) program: Arc<Program>,
    pub(crate) inputs: Inputs,
    pub(crate) options: Options,
}

/// An int or a double.
pub trait Number: Copy {
    fn value(self) -> Value;
}

impl Job {
    /// Compiles XML text, which can name no other file.
    pub fn from_xml(text: &str) -> Result<Job, Error> {
        Job::from_xml_within(text, None)
    }

    /// `max_bytes` bounds the text with its entities expanded.
    pub(crate) fn from_xml_within(text: &str, max_bytes: Option<usize>) -> Result<Job, Error> {
        let options = xvm_xml::Options { is_confined: true, max_bytes, ..Default::default() };
        Ok(Job::new(xvm_xml::compile_source("program.xml", text, &options)?.program))
    }

    /// Verifies the bytes of a `.xvb` file.
    pub fn from_bytecode(bytes: &[u8]) -> Result<Job, Error> {
        Program::from_bytes(bytes).map(Job::new).map_err(|error| Error::new("compile", error))
    }

    /// Loads a `.xvb` file, or compiles an XML file and those that it names.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Job, Error> {
        crate::load::load(path.as_ref(), &Default::default()).map(Job::new)
    }

    fn new(program: Program) -> Job {
        Job { program: program.into(), inputs: Inputs::default(), options: Options::default() }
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

    /// The seed of `RANDOM`. It is 0 by default.
    pub fn seed(mut self, seed: u64) -> Job {
        self.options.seed = seed;
        self
    }

    /// By default there is one for each core.
    pub fn threads(mut self, threads: usize) -> Job {
        self.options.threads = threads;
        self
    }

    pub fn timeout(mut self, timeout: Duration) -> Job {
        self.options.timeout = Some(timeout);
        self
    }

    /// In bytes, for the job and once more for its results. The default is half of what the process
    /// may use for either, and three quarters for both.
    pub fn max_memory(mut self, bytes: u64) -> Job {
        self.options.max_memory = Some(bytes);
        self
    }

    /// Runs the program to its end, on this thread and on as many more as its forks have work for.
    pub fn run(&self) -> Result<Results, Error> {
        let mut collector = Collector::new(self.options.max_memory);
        let Options { engine_space, max_memory, .. } = self.options;
        let engine_space = engine_space.or_else(|| memory::engine_space_beside_results(max_memory));
        let options = Options { watch: Arc::default(), engine_space, ..self.options.clone() };
        xvm_jobs::run(&self.program, &self.inputs, &options, &mut collector)
            .map_err(|error| Error::from(&error))?;
        Ok(collector.into_results())
    }
}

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
