//! A job's lines and outputs, held in memory.

use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::io::{self, Write};
use xvm_bytecode::{DataType, Tag, Value, number};
use xvm_jobs::{OutputSink, describe_bytes, memory};
use xvm_machine::budget;
use xvm_machine::records::ArrayForm;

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
    /// The shape and the type, if the `OUTPUT` gives either.
    pub form: Option<ArrayForm>,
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
            self.outputs.insert(name.into(), Table { columns, values: Vec::new(), form: None });
        }
        true
    }

    fn describe(&mut self, form: &ArrayForm) {
        match &mut self.outputs.get_mut(&self.last_name).expect("it has been taken").form {
            Some(all) => all.shape[0] = all.shape[0].saturating_add(form.shape[0]),
            none => *none = Some(form.clone()),
        }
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

    /// The length of each axis.
    pub fn shape(&self) -> Vec<u64> {
        match (&self.form, self.values.len() as u64) {
            (Some(form), _) => form.shape.clone(),
            (None, len) if self.columns == 1 => vec![len],
            (None, len) => vec![len / self.columns, self.columns],
        }
    }

    pub fn data_type(&self) -> Option<DataType> {
        self.form.as_ref()?.data_type
    }

    /// The lengths of the lists that it is written as, one within another. A complex number is a list
    /// of two, and an empty array is one empty list.
    pub fn nesting(&self) -> Vec<u64> {
        let pair = self.data_type().map(DataType::cells).filter(|&cells| cells > 1);
        if self.values.is_empty() {
            vec![0]
        } else {
            self.shape().into_iter().chain(pair).collect()
        }
    }
}

/// A list of numbers, or a list for each axis.
impl Serialize for Table {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Nested { values: &self.values, lengths: &self.nesting(), data_type: self.data_type() }
            .serialize(to)
    }
}

#[derive(Clone, Copy)]
struct Nested<'a> {
    values: &'a [Value],
    lengths: &'a [u64],
    data_type: Option<DataType>,
}

/// JSON has no infinity and no NaN, so those are strings.
impl Serialize for Nested<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match (self.lengths, self.values) {
            ([], [int]) if self.data_type == Some(DataType::UInt64) => to.serialize_u64(int.bits),
            ([], [int]) if int.tag == Tag::Int => to.serialize_i64(int.as_int()),
            ([], [double]) if double.as_double().is_finite() => {
                to.serialize_f64(double.as_double())
            }
            ([], [other]) => to.collect_str(&number::display(*other)),
            _ => {
                let lengths = self.lengths.get(1..).unwrap_or_default();
                let parts = self.values.chunks(lengths.iter().product::<u64>() as usize);
                to.collect_seq(parts.map(|values| Nested { values, lengths, ..*self }))
            }
        }
    }
}
