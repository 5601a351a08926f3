//! Takes a call's answer out of a job's stream.

use super::{Answer, Names};
use crate::OutputSink;
use std::collections::HashMap;
use std::io::{self, Write};
use xvm_bytecode::{TextId, Value};
use xvm_machine::records::ArrayForm;
use xvm_machine::{ArrayBuilder, Content, RETURNED, Returned};

/// Gathers an [`Answer`], and passes on the lines and the other outputs.
pub struct Receiver<W> {
    sink: W,
    returned: Returned,
    names: Vec<String>,
    ids: HashMap<String, TextId>,
    /// The last output, if that is an array.
    array: Option<ArrayBuilder>,
    /// Whether the last output is passed on.
    is_other: bool,
}

impl<W> Receiver<W> {
    pub fn new(sink: W) -> Receiver<W> {
        let (returned, names, ids) = Default::default();
        Receiver { sink, returned, names, ids, array: None, is_other: false }
    }

    pub fn into_parts(mut self) -> (Answer, W) {
        self.end_array();
        (Answer { returned: self.returned, names: Names::Received(self.names) }, self.sink)
    }

    fn end_array(&mut self) {
        if let Some((array, last)) = self.array.take().zip(self.returned.outputs.last_mut()) {
            last.1 = Content::Array(array.into_array());
        }
    }
}

impl<W: Write> Write for Receiver<W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.sink.write(text)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

impl<W: OutputSink> OutputSink for Receiver<W> {
    fn takes(&mut self, name: &str, columns: u64) -> bool {
        self.is_other = !name.starts_with(RETURNED);
        if self.is_other {
            return self.sink.takes(name, columns);
        }
        self.end_array();
        let id = self.ids.get(name).copied().unwrap_or_else(|| {
            self.names.push(name.into());
            *self.ids.entry(name.into()).or_insert(self.names.len() as TextId - 1)
        });
        self.returned.push_numbers(id, []);
        true
    }

    fn describe(&mut self, form: &ArrayForm) {
        if self.is_other {
            return self.sink.describe(form);
        }
        self.array = form.data_type.map(|it| ArrayBuilder::new(it.tag(), Some(it.element()), 0));
    }

    fn take(&mut self, values: &[Value]) -> io::Result<()> {
        if self.is_other {
            return self.sink.take(values);
        }
        if let Some(array) = &mut self.array {
            let bits = Vec::from_iter(values.iter().map(|value| value.bits));
            return array.extend(&bits).map_err(|_| {
                io::Error::new(io::ErrorKind::OutOfMemory, "the result does not fit in memory")
            });
        }
        self.returned.numbers.extend_from_slice(values);
        if let Some((_, Content::Numbers(numbers))) = self.returned.outputs.last_mut() {
            numbers.end += values.len();
        }
        Ok(())
    }

    fn holds_results(&self) -> bool {
        true
    }
}
