//! A job that has copies of its inputs, so that it can run later, with checkpoints or on a cluster.

use crate::answer::{self, Builder};
use crate::arrays::Base;
use crate::binding::Held;
use crate::cluster::Cluster;
use crate::code::{Code, engine};
use crate::options::Options;
use crate::output::{Output, exception};
use crate::pattern::Plan;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};
use std::path::PathBuf;
use std::sync::Arc;
use xvm::{CancelHandle, Collector, DataType, Error, Inputs, Job, Program, RunError, Table, Tag};
use xvm_jobs::call::{Arguments, Copies, OwnedArray, Receiver};

/// Ends a run or a wait, from any thread.
#[pyclass(frozen, module = "xvm._native")]
pub struct Stop(pub CancelHandle);

#[pymethods]
impl Stop {
    #[new]
    fn new() -> Stop {
        Stop(CancelHandle::new())
    }

    fn stop(&self) {
        self.0.cancel();
    }
}

/// It can run once.
#[pyclass(frozen, module = "xvm._native")]
#[derive(Default)]
pub struct Work {
    /// `None` for a job that is only waited for.
    #[pyo3(get)]
    code: Option<Py<Code>>,
    #[pyo3(get)]
    host: Option<Py<PyAny>>,
    inputs: Inputs,
    call: Option<Call>,
}

struct Call {
    /// It refers to the arrays that `held` pins, so it is dropped first.
    copies: Arc<Copies>,
    held: Held,
    builder: Py<PyAny>,
}

#[pymethods]
impl Work {
    /// Each input is a number as on a command line, or the bytes of a `.npy` file.
    #[new]
    fn new(code: Option<Py<Code>>, given: &Bound<PyDict>) -> PyResult<Work> {
        let mut inputs = Inputs::default();
        for (name, value) in given {
            match value.cast::<PyBytes>() {
                Ok(file) => inputs.set_file(name.to_string(), file.as_bytes().into()),
                Err(_) => inputs.set_text(name.to_string(), value.to_string()),
            }
        }
        Ok(Work { code, inputs, ..Work::default() })
    }

    #[getter]
    fn digest(&self) -> Vec<u8> {
        self.call.iter().flat_map(|call| call.copies.digest()).collect()
    }

    fn run<'py>(
        &self,
        py: Python<'py>,
        options: &Options,
        stop: &Stop,
        folder: Option<PathBuf>,
        resumes: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let job = match folder {
            Some(folder) if resumes => options.apply(Job::resume(&engine(py, options.engine), folder))?,
            Some(folder) => self.job(py, options)?.checkpoint(folder),
            None => self.job(py, options)?,
        };
        let output = self.output(options);
        let job = job.watch(&output.watch).cancel_with(&stop.0);
        let mut receiver = Receiver::new(output);
        let ended = py.detach(|| job.run_into(&mut receiver));
        self.finish(py, receiver, ended.map_err(Error::from))
    }

    /// `code` is its own, or the same with a placement.
    fn submit(&self, py: Python, cluster: &Cluster, code: &Code, options: &Options) -> PyResult<String> {
        let job = self.job_of(&code.program(py, options.engine), options)?;
        let id = py.detach(|| cluster.0.submit(&job));
        Ok(id.map_err(|error| exception(py, error.into(), None))?.to_string())
    }

    fn wait<'py>(
        &self,
        py: Python<'py>,
        cluster: &Cluster,
        id: &str,
        options: &Options,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (id, mut receiver) = (crate::cluster::job_id(id)?, Receiver::new(self.output(options)));
        let ended = py.detach(|| {
            let ended = cluster.0.attach(id).on_notice(crate::cluster::warn).wait_into(&mut receiver);
            ended.map_err(Error::from).and_then(|ended| ended.result)
        });
        self.finish(py, receiver, ended)
    }

    /// What becomes of the loops in a run whose effects are dropped, and whether that has ended.
    fn explain(&self, py: Python, options: &Options) -> PyResult<(String, bool)> {
        let program = self.code()?.new_program(py, options.engine);
        let (job, mut output) = (self.job_of(&program, options)?, Output::new(true));
        output.outputs = Some(Collector::new(options.max_memory));
        let (job, mut receiver) = (job.watch(&output.watch), Receiver::new(output));
        let ended = py.detach(|| job.run_into(&mut receiver));
        receiver.into_parts().1.close(py)?;
        match ended {
            Err(RunError::Failed(report)) if report.is_from_outside() => Ok((program.explain_loops(), false)),
            Err(error) => Err(exception(py, error.into(), self.host.as_ref())),
            Ok(()) => Ok((program.explain_loops(), true)),
        }
    }
}

impl Work {
    pub fn of_call(plan: &Bound<Plan>, arguments: Arguments, held: Held) -> PyResult<Work> {
        let (py, plan) = (plan.py(), plan.get());
        let copies = arguments.copy().map_err(|error| PyMemoryError::new_err(error.to_string()))?;
        let builder = plan.host.call_method1(py, "builder", (PyList::new(py, &held.objects)?,))?;
        Ok(Work {
            code: Some(plan.code.clone_ref(py)),
            host: Some(plan.host.clone_ref(py)),
            inputs: Inputs::default(),
            call: Some(Call { copies: Arc::new(copies), held, builder }),
        })
    }

    fn code(&self) -> PyResult<&Code> {
        self.code.as_ref().map(Py::get).ok_or_else(|| PyValueError::new_err("there is no program"))
    }

    fn job(&self, py: Python, options: &Options) -> PyResult<Job> {
        self.job_of(&self.code()?.program(py, options.engine), options)
    }

    fn job_of(&self, program: &Program, options: &Options) -> PyResult<Job> {
        options.apply(match &self.call {
            Some(call) => Job::new(program).copies(&call.copies),
            None => Job::new(program).inputs(self.inputs.clone()),
        })
    }

    fn output(&self, options: &Options) -> Output {
        let mut output = Output::new(false);
        output.outputs = self.call.is_none().then(|| Collector::new(options.max_memory));
        output
    }

    fn finish<'py>(
        &self,
        py: Python<'py>,
        receiver: Receiver<Output>,
        ended: Result<(), Error>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (answer, mut output) = receiver.into_parts();
        output.close(py)?;
        ended.map_err(|error| exception(py, error, self.host.as_ref()))?;
        if let Some(Call { copies, held, builder }) = &self.call {
            copies.write_back(&answer);
            held.put_back(py)?;
            return answer::decode(py, answer, Some(held), Builder::Made(builder.bind(py).clone()));
        }
        if !answer.returned.outputs.is_empty() {
            let host = py.import("xvm._objects")?.call_method0("Host")?;
            return answer::decode(py, answer, None, Builder::Wanted(&host));
        }
        let named = PyDict::new(py);
        for (name, table) in output.outputs.unwrap_or_default().into_results().outputs {
            named.set_item(name, value_of(py, &table)?)?;
        }
        Ok(named.into_any())
    }
}

/// An array, or a number if the output is one and has no shape.
fn value_of<'py>(py: Python<'py>, table: &Table) -> PyResult<Bound<'py, PyAny>> {
    let are_ints = !table.values.is_empty() && table.values.iter().all(|it| it.tag == Tag::Int);
    let plain = if are_ints { DataType::Int64 } else { DataType::Float64 };
    let data_type = table.data_type().unwrap_or(plain);
    if table.form.is_none() && table.values.len() == 1 {
        return answer::number(py, &table.values);
    }
    let bits = table.values.iter().map(|it| match (it.tag, data_type.tag()) {
        (Tag::Int, Tag::Double) => (it.as_int() as f64).to_bits(),
        _ => it.bits,
    });
    let full = |_| PyMemoryError::new_err("there is no memory for the result");
    // An empty array needs a place too.
    let mut cells = OwnedArray::zeros(data_type.element(), table.values.len() + 1).map_err(full)?;
    cells.items_mut().map_err(full)?.narrow_from(&Vec::from_iter(bits));
    let each = data_type.cells() as usize;
    let axes = [(table.values.len() / each, each as isize)];
    Base::owning(py, cells)?.view(data_type, 0, &axes, true)?.call_method1("reshape", (table.shape(),))
}
