//! A connection to a cluster.

use crate::output::exception;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::path::PathBuf;
use xvm::JobId;

#[pyclass(frozen, module = "xvm._native")]
pub struct Cluster(pub xvm::Cluster);

pub fn job_id(text: &str) -> PyResult<JobId> {
    text.parse().map_err(|_| PyValueError::new_err(format!("`{text}` is no job's id")))
}

/// To `sys.stderr`, which a notebook shows.
pub fn warn(text: &str) {
    Python::try_attach(|py| {
        _ = py.import("sys").and_then(|sys| {
            sys.getattr("stderr")?.call_method1("write", (format!("xvm: {text}\n"),))
        });
    });
}

#[pymethods]
impl Cluster {
    #[new]
    fn new(py: Python, file: PathBuf) -> PyResult<Cluster> {
        let cluster = xvm::Cluster::new(file).map_err(|error| exception(py, error.into(), None))?;
        Ok(Cluster(cluster.client_name("xvm for Python")))
    }

    fn cancel(&self, py: Python, id: &str) -> PyResult<bool> {
        let id = job_id(id)?;
        py.detach(|| self.0.cancel(id)).map_err(|error| exception(py, error.into(), None))
    }

    fn mark_delivered(&self, py: Python, id: &str) -> PyResult<()> {
        let id = job_id(id)?;
        py.detach(|| self.0.mark_delivered(id));
        Ok(())
    }
}
