//! Calling a compiled function.

use crate::answer::{self, Builder};
use crate::binding::{Held, bind};
use crate::options::Options;
use crate::output::{Output, exception};
use crate::pattern::Plan;
use crate::work::Work;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple};
use std::sync::{Arc, Mutex, MutexGuard};
use xvm::Job;
use xvm_jobs::call::Arguments;

/// How many plans a function keeps.
const MAX_PLANS: usize = 32;

/// The base of `xvm.Function`, which gives it `_make_plan` and `_run_on_copies`.
#[pyclass(frozen, subclass, module = "xvm._native")]
#[derive(Default)]
pub struct Dispatcher {
    /// The newest is first. Following one may run Python code, so the lock is not held then.
    plans: Mutex<Arc<[Py<Plan>]>>,
}

fn present_options(py: Python<'_>) -> PyResult<Bound<'_, Options>> {
    static GET: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(GET.import(py, "xvm._options", "present")?.call0()?.cast_into()?)
}

impl Dispatcher {
    fn plans(&self) -> MutexGuard<'_, Arc<[Py<Plan>]>> {
        xvm_machine::lock(&self.plans)
    }

    fn bind<'py>(
        this: &Bound<'py, Self>,
        positional: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<(Bound<'py, Plan>, Arguments, Held)> {
        let (py, known) = (this.py(), this.get().plans().clone());
        for plan in known.iter() {
            if let Some((arguments, held)) = bind(plan.get(), positional, keywords)? {
                return Ok((plan.bind(py).clone(), arguments, held));
            }
        }
        // Another thread may change a global between the making of a plan and its first use.
        for _ in 0..3 {
            let plan =
                this.call_method1("_make_plan", (positional, keywords))?.cast_into::<Plan>()?;
            if let Some((arguments, held)) = bind(plan.get(), positional, keywords)? {
                let known = this.get().plans().clone();
                let older = known.iter().take(MAX_PLANS - 1).map(|it| it.clone_ref(py));
                *this.get().plans() = [plan.clone().unbind()].into_iter().chain(older).collect();
                return Ok((plan, arguments, held));
            }
        }
        Err(PyRuntimeError::new_err("the values that this call uses keep changing their types"))
    }
}

#[pymethods]
impl Dispatcher {
    #[new]
    #[pyo3(signature = (*_arguments))]
    fn new(_arguments: &Bound<PyTuple>) -> Dispatcher {
        Dispatcher::default()
    }

    #[pyo3(signature = (*positional, **keywords))]
    fn __call__<'py>(
        this: &Bound<'py, Self>,
        positional: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, options) = (this.py(), present_options(this.py())?);
        if !options.get().is_direct {
            return this.call_method1("_run_on_copies", (positional, keywords));
        }
        let (plan, arguments, held) = Dispatcher::bind(this, positional, keywords)?;
        let (plan, options, mut output) = (plan.get(), options.get(), Output::new(None, true));
        let job = Job::new(&plan.code.get().program(py, options.engine));
        let job = options.apply(job)?.watch(&output.watch);
        let ended = py.detach(|| job.call(arguments, &mut output));
        held.put_back(py)?;
        output.close(py)?;
        let answer = ended.map_err(|error| exception(py, error.into(), Some(&plan.host)))?;
        answer::decode(py, answer, Some(&held), Builder::Wanted(plan.host.bind(py)))
    }

    #[pyo3(signature = (positional, keywords))]
    fn _prepare<'py>(
        this: &Bound<'py, Self>,
        positional: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Work> {
        let (plan, arguments, held) = Dispatcher::bind(this, positional, keywords)?;
        Work::of_call(&plan, arguments, held)
    }
}
