//! Arrays of numbers as CSV, TSV and NumPy's `.npy` files.
#![forbid(unsafe_code)]

mod npy;
mod text;
mod write;

pub use write::Format;

use std::fmt;
use std::io::{self, Read};
use xvm_bytecode::{Tag, Value};

/// Reads a table of any format into `sink`, row by row, and returns its number of columns.
///
/// Each value becomes an int or a double, as `tag` says. `column` picks one by its header.
pub fn read(
    source: &mut dyn Read,
    tag: Tag,
    column: Option<&str>,
    sink: &mut dyn Sink,
) -> Result<u64, Error> {
    let mut start = Vec::new();
    source.take(npy::MAGIC.len() as u64).read_to_end(&mut start)?;
    let source = &mut start.as_slice().chain(source);
    match (start == npy::MAGIC, column) {
        (true, None) => npy::read(source, tag, sink),
        (true, Some(_)) => Err(Error::new("the columns of a .npy file have no names to pick by")),
        (false, _) => text::read(source, tag, column, sink),
    }
}

/// Takes a table's values, and decides how much memory reading it may use.
pub trait Sink {
    /// Takes the [bits](Value::bits) of the next values.
    fn extend(&mut self, bits: &[u64]) -> Result<(), Error>;

    /// Is told that the reader is about to hold `bytes` itself, in place of any earlier figure.
    fn set_aside(&mut self, bytes: usize) -> Result<(), Error>;
}

/// Why a table was not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Counted from 1.
    pub line: Option<u64>,
    pub cause: String,
}

impl Error {
    pub fn new(cause: impl ToString) -> Error {
        Error { line: None, cause: cause.to_string() }
    }

    fn at(line: u64, cause: impl ToString) -> Error {
        Error { line: Some(line), ..Error::new(cause) }
    }

    /// As `FILE:LINE: cause`.
    pub fn in_file(&self, file: impl fmt::Display) -> String {
        match self.line {
            Some(line) => format!("{file}:{line}: {}", self.cause),
            None => format!("{file}: {}", self.cause),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::new(error)
    }
}

/// The int or double `value` as a double, unless that would change it.
#[inline]
pub fn exact_double(value: Value) -> Option<f64> {
    let double = value.to_double()?;
    let is_small = value.as_int().unsigned_abs() <= 1 << f64::MANTISSA_DIGITS;
    (value.tag == Tag::Double || is_small || exact_int(double) == Some(value.as_int()))
        .then_some(double)
}

/// `double` as an int, unless that would change it.
#[inline]
fn exact_int(double: f64) -> Option<i64> {
    let int = double as i64;
    // The cast saturates, and the largest int rounds up to 2⁶³ on the way back.
    (int as f64 == double && int != i64::MAX).then_some(int)
}
