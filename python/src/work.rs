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
use std::sync::{Arc, Mutex};
use xvm::{CancelHandle, Collector, DataType, Error, Inputs, Job, Program, Table, Tag, Watch};
use xvm_jobs::call::{Answer, Arguments, Copies, OwnedArray, Receiver};
use xvm_machine::lock;

/// Where a run's lines go, and the means to end it from any thread.
#[pyclass(frozen, module = "xvm._native")]
pub struct Control {
    cancel: CancelHandle,
    stream: Option<Py<PyAny>>,
    has_bar: bool,
}

#[pymethods]
impl Control {
    #[new]
    fn new(stream: Option<Py<PyAny>>, has_bar: bool) -> Control {
        Control { cancel: CancelHandle::new(), stream, has_bar }
    }

    fn stop(&self) {
        self.cancel.cancel();
    }
}

/// It can run once, and changes nothing of Python's until it is asked to finish.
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
    ended: Mutex<Option<Ended>>,
}

struct Ended {
    answer: Answer,
    outputs: Option<Collector>,
    result: Result<(), Error>,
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
    fn new(
        code: Option<Py<Code>>,
        host: Option<Py<PyAny>>,
        given: &Bound<PyDict>,
    ) -> PyResult<Work> {
        let mut inputs = Inputs::default();
        for (name, value) in given {
            match value.cast::<PyBytes>() {
                Ok(file) => inputs.set_file(name.to_string(), file.as_bytes().into()),
                Err(_) => inputs.set_text(name.to_string(), value.to_string()),
            }
        }
        Ok(Work { code, host, inputs, ..Work::default() })
    }

    #[getter]
    fn digest(&self) -> Vec<u8> {
        self.call.iter().flat_map(|call| call.copies.digest()).collect()
    }

    fn run(
        &self,
        py: Python,
        options: &Options,
        control: &Control,
        folder: Option<PathBuf>,
        resumes: bool,
    ) -> PyResult<()> {
        let job = match folder {
            Some(folder) if resumes => {
                options.apply(Job::resume(&engine(py, options.engine), folder))?
            }
            Some(folder) => self.job(py, options)?.checkpoint(folder),
            None => self.job(py, options)?,
        };
        let output = self.output(py, options, control);
        self.run_job(py, job, output, control)
    }

    /// `code` is its own, or the same with a placement.
    fn submit(
        &self,
        py: Python,
        cluster: &Cluster,
        code: &Code,
        options: &Options,
    ) -> PyResult<String> {
        let job = self.job_of(&code.program(py, options.engine), options)?;
        let id = py.detach(|| cluster.0.submit(&job));
        Ok(id.map_err(|error| exception(py, error.into(), None))?.to_string())
    }

    fn wait(
        &self,
        py: Python,
        options: &Options,
        control: &Control,
        cluster: &Cluster,
        id: &str,
    ) -> PyResult<()> {
        let (id, mut output) = (crate::cluster::job_id(id)?, self.output(py, options, control));
        let latest = output.remote_progress.insert(Arc::default()).clone();
        let mut receiver = Receiver::new(output);
        let ended = py.detach(|| {
            let attachment = (cluster.0.attach(id).cancel_with(&control.cancel))
                .on_progress(move |progress| *lock(&latest) = progress)
                .on_notice(crate::cluster::warn);
            attachment.wait_into(&mut receiver).map_err(Error::from).and_then(|ended| ended.result)
        });
        self.keep(py, receiver, ended)
    }

    /// What becomes of the loops in a run that is thrown away, and whether that has reached its end.
    fn explain(
        &self,
        py: Python,
        options: &Options,
        control: &Control,
    ) -> PyResult<(String, bool)> {
        let (code, mut output) = (self.code()?, self.output(py, options, control));
        let (program, watch) =
            (code.new_program(py, options.engine), Arc::new(Watch::new(false, true)));
        output.watch = watch.clone();
        self.run_job(py, self.job_of(&program, options)?, output, control)?;
        let text = crate::explanation::explain(&program, &code.pranges, &watch);
        match lock(&self.ended).take().and_then(|ended| ended.result.err()) {
            None => Ok((text, true)),
            Some(error) if error.kind == "interrupted" => Ok((text, false)),
            Some(error) => Err(exception(py, error, self.host.as_ref())),
        }
    }

    /// Changes what the run has changed, and gives its result or raises its error.
    fn finish<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let ended = lock(&self.ended).take();
        let Ended { answer, outputs, result } =
            ended.ok_or_else(|| PyValueError::new_err("nothing has run"))?;
        result.map_err(|error| exception(py, error, self.host.as_ref()))?;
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
        for (name, table) in outputs.unwrap_or_default().into_results().outputs {
            named.set_item(name, value_of(py, &table)?)?;
        }
        Ok(named.into_any())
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
            call: Some(Call { copies: Arc::new(copies), held, builder }),
            ..Work::default()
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

    fn output(&self, py: Python, options: &Options, control: &Control) -> Output {
        let stream = control.stream.as_ref().map(|it| it.clone_ref(py));
        let mut output = Output::new(stream, control.has_bar);
        output.outputs = self.call.is_none().then(|| Collector::new(options.max_memory));
        output
    }

    fn run_job(&self, py: Python, job: Job, output: Output, control: &Control) -> PyResult<()> {
        let job =
            job.watch(&output.watch).cancel_with(&control.cancel).on_warning(crate::cluster::warn);
        let mut receiver = Receiver::new(output);
        let ended = py.detach(|| job.run_into(&mut receiver));
        self.keep(py, receiver, ended.map_err(Error::from))
    }

    fn keep(
        &self,
        py: Python,
        receiver: Receiver<Output>,
        result: Result<(), Error>,
    ) -> PyResult<()> {
        let (answer, mut output) = receiver.into_parts();
        output.close(py)?;
        *lock(&self.ended) = Some(Ended { answer, outputs: output.outputs, result });
        Ok(())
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
    Base::owning(py, cells)?
        .view(data_type, 0, &axes, true)?
        .call_method1("reshape", (table.shape(),))
}
