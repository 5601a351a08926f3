//! The settings of `xvm.options`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use xvm::{EngineKind, Job};

/// The seed of the next call that is given none, or 0 before the first.
static NEXT_SEED: AtomicU64 = AtomicU64::new(0);

pub fn forget_seed() {
    NEXT_SEED.store(0, Relaxed);
}

fn fresh_seed() -> PyResult<u64> {
    if NEXT_SEED.load(Relaxed) == 0 {
        let entropy = getrandom::u64().map_err(|error| std::io::Error::other(error.to_string()))?;
        NEXT_SEED.store(entropy, Relaxed);
    }
    Ok(NEXT_SEED.fetch_add(0x9E37_79B9_7F4A_7C15, Relaxed))
}

#[pyclass(frozen, module = "xvm._native")]
pub struct Options {
    /// All that were given, by name.
    #[pyo3(get)]
    values: Py<PyDict>,
    pub engine: EngineKind,
    threads: usize,
    seed: Option<u64>,
    timeout: Option<Duration>,
    pub max_memory: Option<u64>,
    pub checkpoint_every: Option<Duration>,
    /// Whether a call runs on this machine with no checkpoints.
    #[pyo3(get)]
    pub is_direct: bool,
}

#[pymethods]
impl Options {
    #[new]
    fn new(values: Bound<PyDict>) -> PyResult<Options> {
        let mut it = Options {
            values: values.clone().unbind(),
            engine: EngineKind::Auto,
            threads: 0,
            seed: None,
            timeout: None,
            max_memory: None,
            checkpoint_every: None,
            is_direct: true,
        };
        for (name, value) in values.iter().filter(|it| !it.1.is_none()) {
            let name: String = name.extract()?;
            it.set(&name, &value).map_err(|wanted| {
                let shown = value.repr().map(|it| it.to_string()).unwrap_or_default();
                PyValueError::new_err(format!("`{name}` must be {wanted}, not {shown}"))
            })?;
        }
        Ok(it)
    }
}

impl Options {
    /// The error says what the value should have been.
    fn set(&mut self, name: &str, value: &Bound<PyAny>) -> Result<(), &'static str> {
        let whole = || value.extract::<u64>().ok();
        let seconds = || {
            let time = value.extract().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
            time.map(Some).ok_or("a number of seconds")
        };
        match name {
            "engine" => {
                self.engine = match value.extract::<String>().as_deref() {
                    Ok("auto") => EngineKind::Auto,
                    Ok("interp") => EngineKind::Interp,
                    Ok("jit") => EngineKind::Jit,
                    Ok("reference") => EngineKind::Reference,
                    _ => return Err("'auto', 'interp', 'jit' or 'reference'"),
                }
            }
            "threads" => {
                let threads = whole().filter(|it| (1..=1024).contains(it));
                self.threads = threads.ok_or("an int from 1 to 1024")? as usize;
            }
            "seed" => self.seed = Some(whole().ok_or("an int from 0 to 2**64 - 1")?),
            "max_memory" => self.max_memory = Some(whole().ok_or("an int, in bytes")?),
            "timeout" => self.timeout = seconds()?,
            "checkpoint_every" => self.checkpoint_every = seconds()?,
            "checkpoint" | "cluster" => self.is_direct = false,
            _ => {}
        }
        Ok(())
    }

    /// A job that is resumed has its seed already.
    pub fn apply(&self, mut job: Job) -> PyResult<Job> {
        if job.program().is_some() {
            job = job.seed(self.seed.map_or_else(fresh_seed, Ok)?);
        }
        if let Some(timeout) = self.timeout {
            job = job.timeout(timeout);
        }
        if let Some(bytes) = self.max_memory {
            job = job.max_memory(bytes);
        }
        if let Some(interval) = self.checkpoint_every {
            job = job.checkpoint_every(interval);
        }
        Ok(job.threads(self.threads))
    }
}
