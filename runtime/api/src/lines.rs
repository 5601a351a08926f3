//! Hands a job's lines to a function as they come.

use crate::{ArrayForm, Collector, Results};
use std::io::{self, Write};
use xvm_bytecode::Value;
use xvm_jobs::OutputSink;

/// Cuts the text into lines for `on_line`, and collects the outputs.
pub struct LineSink<F> {
    on_line: F,
    /// The start of a line whose end has not come yet.
    partial: Vec<u8>,
    outputs: Collector,
}

impl<F: FnMut(&str)> LineSink<F> {
    pub fn new(on_line: F, outputs: Collector) -> LineSink<F> {
        LineSink { on_line, partial: Vec::new(), outputs }
    }

    pub fn into_results(mut self) -> Results {
        if !self.partial.is_empty() {
            (self.on_line)(&String::from_utf8_lossy(&self.partial));
        }
        self.outputs.into_results()
    }
}

impl<F: FnMut(&str)> Write for LineSink<F> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        for part in text.split_inclusive(|&byte| byte == b'\n') {
            self.partial.try_reserve(part.len())?;
            self.partial.extend_from_slice(part);
            if let Some(line) = self.partial.strip_suffix(b"\n") {
                (self.on_line)(&String::from_utf8_lossy(line));
                self.partial.clear();
            }
        }
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<F: FnMut(&str)> OutputSink for LineSink<F> {
    fn takes(&mut self, name: &str, columns: u64) -> bool {
        self.outputs.takes(name, columns)
    }

    fn describe(&mut self, form: &ArrayForm) {
        self.outputs.describe(form);
    }

    fn take(&mut self, values: &[Value]) -> io::Result<()> {
        self.outputs.take(values)
    }

    fn holds_results(&self) -> bool {
        true
    }
}
