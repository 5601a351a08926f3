//! Arrays of numbers as CSV, TSV, and NumPy's `.npy` and `.npz` files.
#![forbid(unsafe_code)]

mod npy;
mod npz;
mod text;
mod write;

pub use write::{Array, Format};

use std::fmt;
use std::io::{self, Read, Seek};
use xvm_bytecode::{DataType, Element, Tag, Value};

/// What an array's values are to become.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    /// `Int` or `Double`.
    pub tag: Tag,
    /// It has that tag. Without one, a `.npy` file's values keep their own width.
    pub data_type: Option<DataType>,
}

/// A file, or something that reads like one. Only a `.npz` file needs to seek.
pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// Reads an array of any format into `sink`, row by row, and returns the length of each axis.
///
/// `part` picks a table's column by its header, or one array of a `.npz` file.
pub fn read(
    source: &mut dyn Source,
    wanted: Wanted,
    part: Option<&str>,
    sink: &mut dyn Sink,
) -> Result<Vec<u64>, Error> {
    let mut start = Vec::new();
    source.take(npy::MAGIC.len() as u64).read_to_end(&mut start)?;
    if npz::MAGICS.iter().any(|magic| start.starts_with(magic)) {
        return npz::read(source, wanted, part, sink);
    }
    let source = &mut start.as_slice().chain(source);
    match (start == npy::MAGIC, part) {
        (true, None) => npy::read(source, wanted, sink),
        (true, Some(_)) => Err(Error::new("the columns of a .npy file have no names to pick by")),
        (false, _) => {
            let columns = text::read(source, wanted.tag, part, sink)?;
            shape_of_rows(sink.taken(), columns, wanted.data_type)
        }
    }
}

/// The shape of so many values in rows of `columns`. A complex number takes two columns.
pub fn shape_of_rows(
    values: u64,
    columns: u64,
    data_type: Option<DataType>,
) -> Result<Vec<u64>, Error> {
    let each = data_type.map_or(1, DataType::cells);
    if columns == 0 || !values.is_multiple_of(columns) {
        return Err(Error::new(format!("{values} values do not fill rows of {columns} columns")));
    }
    if !columns.is_multiple_of(each) {
        return Err(Error::new(
            "each complex number takes two columns: its real and its imaginary part",
        ));
    }
    Ok([values / columns].into_iter().chain(Some(columns / each).filter(|&it| it > 1)).collect())
}

/// Takes a table's values, and decides how much memory reading it may use.
pub trait Sink {
    /// Takes the [bits](Value::bits) of the next values.
    fn extend(&mut self, bits: &[u64]) -> Result<(), Error>;

    /// How many values it has been given so far.
    fn taken(&self) -> u64;

    /// In place of [`Sink::extend`], gives room for the whole array, aligned for its element.
    fn allocate(&mut self, element: Element, len: usize) -> Result<&mut [u8], Error>;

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
