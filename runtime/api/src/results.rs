//! A job's lines and outputs, held in memory.

use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::io::{self, Write};
use xvm_bytecode::{Tag, Value, number};
use xvm_jobs::{OutputSink, describe_bytes, memory};
use xvm_machine::budget;

/// What a job has shown and output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    /// What the job showed, each line with its end.
    pub text: String,
    /// By the `OUTPUT`'s name.
    pub outputs: BTreeMap<String, Table>,
}

/// Ints and doubles, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub columns: u64,
    pub values: Vec<Value>,
}

/// An [`OutputSink`] that gathers [`Results`], up to a job's memory limit.
#[derive(Default)]
pub struct Collector {
    text: Vec<u8>,
    outputs: BTreeMap<String, Table>,
    last_name: String,
    bytes: u64,
    limit: Option<u64>,
    /// The default limit, once it has been needed.
    default_limit: Option<u64>,
}

/// What an output takes besides its name and its values.
const TABLE_BYTES: usize = 128;

impl Collector {
    /// `limit` is as [`crate::Job::max_memory`].
    pub fn new(limit: Option<u64>) -> Collector {
        Collector { limit, ..Collector::default() }
    }

    pub fn into_results(self) -> Results {
        // A job that has met the limit may have been cut off within a character.
        let text = String::from_utf8(self.text).unwrap_or_else(|cut| {
            let (whole, mut bytes) = (cut.utf8_error().valid_up_to(), cut.into_bytes());
            bytes.truncate(whole);
            String::from_utf8(bytes).expect("this much is valid")
        });
        Results { text, outputs: self.outputs }
    }

    fn charge(&mut self, bytes: usize) -> io::Result<()> {
        self.bytes += bytes as u64;
        if self.limit.is_none() && self.bytes > memory::FLOOR {
            // Two default limits are all that the process has, so the second half of the results
            // counts as the job's own memory too.
            let limit = *self.default_limit.get_or_insert_with(memory::default_limit);
            budget::charge(self.bytes.saturating_sub(limit / 2).min(bytes as u64) as usize);
        }
        match self.limit.or(self.default_limit).filter(|&limit| self.bytes > limit) {
            None => Ok(()),
            Some(limit) => Err(io::Error::new(
                io::ErrorKind::OutOfMemory,
                format!(
                    "the job's results take more than {}; --max-memory sets that limit",
                    describe_bytes(limit)
                ),
            )),
        }
    }
}

impl Write for Collector {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.charge(text.len())?;
        extend(&mut self.text, text).map(|()| text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl OutputSink for Collector {
    fn takes(&mut self, name: &str, columns: u64) -> bool {
        name.clone_into(&mut self.last_name);
        if !self.outputs.contains_key(name) {
            self.bytes += (name.len() + TABLE_BYTES) as u64;
            self.outputs.insert(name.into(), Table { columns, values: Vec::new() });
        }
        true
    }

    fn take(&mut self, values: &[Value]) -> io::Result<()> {
        self.charge(size_of_val(values))?;
        let table = self.outputs.get_mut(&self.last_name).expect("it has been taken");
        extend(&mut table.values, values)
    }

    fn holds_results(&self) -> bool {
        true
    }
}

/// Grows by a sixteenth: doubling would reserve up to twice the limit, which `ulimit` counts.
fn extend<T: Copy>(held: &mut Vec<T>, more: &[T]) -> io::Result<()> {
    if held.capacity() - held.len() < more.len() {
        held.try_reserve_exact(more.len().max(held.len() / 16)).map_err(|_| {
            io::Error::new(io::ErrorKind::OutOfMemory, "the job's results do not fit in memory")
        })?;
    }
    held.extend_from_slice(more);
    Ok(())
}

impl Results {
    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        let tables = self.outputs.iter();
        let tables = tables.map(|(name, table)| name.len() + size_of_val(&table.values[..]));
        self.text.len() + tables.sum::<usize>() + self.outputs.len() * TABLE_BYTES
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.split_terminator('\n')
    }
}

impl Table {
    pub fn rows(&self) -> impl Iterator<Item = &[Value]> {
        self.values.chunks(self.columns as usize)
    }
}

/// A list of numbers, or with several columns a list of rows.
impl Serialize for Table {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.columns == 1 {
            Row(&self.values).serialize(to)
        } else {
            to.collect_seq(self.rows().map(Row))
        }
    }
}

struct Row<'a>(&'a [Value]);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.iter().copied().map(Number))
    }
}

struct Number(Value);

/// JSON has no infinity and no NaN, so those are strings.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            int if int.tag == Tag::Int => to.serialize_i64(int.as_int()),
            double if double.as_double().is_finite() => to.serialize_f64(double.as_double()),
            other => to.collect_str(&number::display(other)),
        }
    }
}
