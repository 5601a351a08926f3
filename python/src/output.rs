//! A running job's contact with Python: its lines, its progress, Ctrl-C, and its error.

use pyo3::intern;
use pyo3::prelude::*;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::thread::ThreadId;
use std::time::{Duration, Instant};
use xvm::{ArrayForm, Collector, Error, OutputSink, Progress, Value, Watch};

const POLL_INTERVAL: Duration = Duration::from_millis(40);

/// The exception that stands for an error. `host` knows the user's own classes of exceptions.
pub fn exception(py: Python, error: Error, host: Option<&Py<PyAny>>) -> PyErr {
    let place = error.place.map(|at| (at.file, at.line));
    let parts = (error.kind, error.message, place, error.report, host);
    let made = py.import("xvm._errors").and_then(|it| it.call_method1("exception_of", parts));
    made.map_or_else(|error| error, PyErr::from_value)
}

/// Writes to a Python stream. While a job runs long, it also runs Python's signal handlers and draws
/// a progress bar. If any of that raises, it ends the job and keeps the exception.
pub struct Output {
    pub watch: Arc<Watch>,
    /// Named outputs, unless they are to be shown as lines.
    pub outputs: Option<Collector>,
    /// What a cluster has last told of the job.
    pub remote_progress: Option<Arc<Mutex<Progress>>>,
    /// `None` is whatever `sys.stdout` is at the time.
    stream: Option<Py<PyAny>>,
    has_bar: bool,
    caller: ThreadId,
    last_poll: Option<Instant>,
    /// The start of a character whose end has not come yet.
    partial: Vec<u8>,
    needs_flush: bool,
    bar: Option<Py<PyAny>>,
    raised: Option<PyErr>,
}

impl Output {
    pub fn new(stream: Option<Py<PyAny>>, has_bar: bool) -> Output {
        Output {
            watch: Arc::default(),
            outputs: None,
            remote_progress: None,
            stream,
            has_bar,
            caller: std::thread::current().id(),
            last_poll: None,
            partial: Vec::new(),
            needs_flush: false,
            bar: None,
            raised: None,
        }
    }

    /// Gives what Python has raised meanwhile.
    pub fn close(&mut self, py: Python) -> PyResult<()> {
        let closed = self.bar.take().map(|bar| bar.call_method0(py, "close")).transpose();
        self.raised.take().map_or(closed.map(drop), Err)
    }

    fn in_python(
        &mut self,
        act: impl FnOnce(&mut Output, Python) -> PyResult<()>,
    ) -> io::Result<()> {
        if self.raised.is_none() {
            self.raised = Python::try_attach(|py| act(self, py).err()).flatten();
        }
        self.raised.as_ref().map_or(Ok(()), |_| Err(io::Error::other("Python has raised")))
    }

    fn poll(&mut self, py: Python) -> PyResult<()> {
        py.check_signals()?;
        if std::mem::take(&mut self.needs_flush)
            && let Some(stream) = self.stream(py)?
            && let Some(flush) = stream.getattr_opt("flush")?
        {
            flush.call0()?;
        }
        if !self.has_bar {
            return Ok(());
        }
        let bar = match &self.bar {
            Some(bar) => bar,
            None => self.bar.insert(py.import("xvm._progress")?.call_method0("Bar")?.unbind()),
        };
        let it = match &self.remote_progress {
            Some(told) => *xvm_machine::lock(told),
            None => self.watch.progress(),
        };
        bar.call_method1(py, "update", (it.reported, it.done, it.running + it.waiting)).map(drop)
    }

    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let stream = match &self.stream {
            Some(own) => own.bind(py).clone(),
            None => py.import(intern!(py, "sys"))?.getattr(intern!(py, "stdout"))?,
        };
        Ok(Some(stream).filter(|it| !it.is_none()))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.is_empty() {
            return Ok(bytes.len());
        }
        self.partial.extend_from_slice(bytes);
        let whole = match str::from_utf8(&self.partial) {
            Err(cut) if cut.error_len().is_none() => cut.valid_up_to(),
            _ => self.partial.len(),
        };
        let rest = self.partial.split_off(whole);
        let text = std::mem::replace(&mut self.partial, rest);
        self.needs_flush = true;
        self.in_python(|this, py| {
            this.bar.as_ref().map(|bar| bar.call_method0(py, "make_way")).transpose()?;
            let text = (String::from_utf8_lossy(&text),);
            this.stream(py)?
                .map(|it| it.call_method1(intern!(py, "write"), text))
                .transpose()
                .map(drop)
        })?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let now = Instant::now();
        if now < *self.last_poll.get_or_insert(now) + POLL_INTERVAL
            || std::thread::current().id() != self.caller
        {
            return Ok(());
        }
        self.last_poll = Some(now);
        self.in_python(Output::poll)
    }
}

impl OutputSink for Output {
    fn takes(&mut self, name: &str, columns: u64) -> bool {
        self.outputs.as_mut().is_some_and(|it| it.takes(name, columns))
    }

    fn describe(&mut self, form: &ArrayForm) {
        self.outputs.iter_mut().for_each(|it| it.describe(form));
    }

    fn take(&mut self, values: &[Value]) -> io::Result<()> {
        self.outputs.iter_mut().try_for_each(|it| it.take(values))
    }
}
