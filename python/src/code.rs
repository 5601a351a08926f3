//! Compiled programs, and the engines that keep their hot code and their threads.

use crate::output::exception;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use xvm::{Bytecode, Engine, EngineKind, Program, Tuning};
use xvm_python::{HostedCall, HostedProgram, Prange, Unit};

/// How often this process and its ancestors have been the child of a `fork`.
static FORKS: AtomicU64 = AtomicU64::new(0);
static ENGINES: Mutex<ForEachEngine<Engine>> = Mutex::new(ForEachEngine::NEW);

/// The child of a `fork` starts anew, as a thread of its parent may have had any of these locked.
struct ForEachEngine<T> {
    forks: u64,
    kept: Vec<(EngineKind, T)>,
}

impl<T: Clone> ForEachEngine<T> {
    const NEW: Self = ForEachEngine { forks: 0, kept: Vec::new() };

    /// The thread must be attached, so that no `fork` happens while it has the lock.
    fn get(all: &Mutex<Self>, kind: EngineKind, make: impl FnOnce() -> T) -> T {
        let (mut all, forks) = (xvm_machine::lock(all), FORKS.load(Relaxed));
        if std::mem::replace(&mut all.forks, forks) != forks {
            std::mem::forget(std::mem::take(&mut all.kept));
        }
        let position = all.kept.iter().position(|it| it.0 == kind).unwrap_or_else(|| {
            all.kept.push((kind, make()));
            all.kept.len() - 1
        });
        all.kept[position].1.clone()
    }
}

#[pyfunction]
pub fn after_fork() {
    FORKS.fetch_add(1, Relaxed);
    crate::options::forget_seed();
}

pub fn engine(_: Python, kind: EngineKind) -> Engine {
    ForEachEngine::get(&ENGINES, kind, || Engine::with(kind, Tuning::default()))
}

#[pyclass(frozen, module = "xvm._native")]
pub struct Code {
    #[pyo3(get)]
    name: String,
    bytecode: Arc<Bytecode>,
    programs: Mutex<ForEachEngine<Program>>,
    #[pyo3(get)]
    generators: Vec<&'static str>,
    #[pyo3(get)]
    takes_seed: bool,
    pub pranges: Vec<Prange>,
}

type UnitParts = (String, Option<(String, String)>, Vec<(String, String)>);

#[pymethods]
impl Code {
    #[staticmethod]
    fn compile(
        py: Python,
        name: String,
        entry: String,
        units: Vec<UnitParts>,
        requires: Option<String>,
        rank: Option<String>,
    ) -> PyResult<Code> {
        let units = units.into_iter().map(|(name, source, links)| Unit { name, source, links });
        let call = HostedCall { entry, units: units.collect(), requires, rank };
        let compiled = py.detach(|| xvm_python::compile_hosted(&call));
        let it = compiled.map_err(|errors| exception(py, errors.into(), None))?;
        let HostedProgram { program, generators, takes_seed, pranges } = it;
        Ok(Code { generators, takes_seed, pranges, ..Code::new(name, program) })
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Code> {
        let read = py.detach(|| xvm::read_bytecode(&path, &Default::default()));
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Code::new(name, read.map_err(|error| exception(py, error, None))?))
    }

    #[getter]
    fn description(&self) -> String {
        self.bytecode.documents[0].source().description.clone()
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.bytecode.to_bytes()
    }
}

impl Code {
    fn new(name: String, bytecode: Bytecode) -> Code {
        let (bytecode, programs) = (Arc::new(bytecode), Mutex::new(ForEachEngine::NEW));
        Code {
            name,
            bytecode,
            programs,
            generators: Vec::new(),
            takes_seed: true,
            pranges: Vec::new(),
        }
    }

    pub fn program(&self, py: Python, kind: EngineKind) -> Program {
        ForEachEngine::get(&self.programs, kind, || self.new_program(py, kind))
    }

    /// One that has never run.
    pub fn new_program(&self, py: Python, kind: EngineKind) -> Program {
        Program::sharing(&engine(py, kind), &self.name, self.bytecode.clone())
    }
}
