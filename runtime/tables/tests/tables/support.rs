//! Reading into a vector.

use std::io::Read;
use xvm_bytecode::{Tag, Value};
use xvm_tables::{Error, Sink};

/// A sink with a limit on its memory, as a job has.
struct Bounded(Vec<u64>);

const MAX_BYTES: usize = 4 << 20;

impl Sink for Bounded {
    fn extend(&mut self, bits: &[u64]) -> Result<(), Error> {
        self.0.extend(bits);
        self.set_aside(0)
    }

    fn set_aside(&mut self, bytes: usize) -> Result<(), Error> {
        if bytes + 8 * self.0.len() > MAX_BYTES { Err(Error::new("too large")) } else { Ok(()) }
    }
}

/// The values and the number of columns.
pub fn read(
    mut file: impl Read,
    tag: Tag,
    column: Option<&str>,
) -> Result<(Vec<Value>, u64), Error> {
    let mut sink = Bounded(Vec::new());
    let columns = xvm_tables::read(&mut file, tag, column, &mut sink)?;
    Ok((sink.0.into_iter().map(|bits| Value { tag, bits }).collect(), columns))
}

pub fn ints(numbers: impl IntoIterator<Item = i64>) -> Vec<Value> {
    numbers.into_iter().map(Value::int).collect()
}

pub fn doubles(numbers: impl IntoIterator<Item = f64>) -> Vec<Value> {
    numbers.into_iter().map(Value::double).collect()
}

#[track_caller]
pub fn assert_refused(text: &str, tag: Tag, column: Option<&str>, line: u64, cause: &str) {
    let result = read(text.as_bytes(), tag, column);
    let is_told = |error: &Error| error.line == Some(line) && error.cause.contains(cause);
    assert!(
        result.as_ref().is_err_and(is_told),
        "{text:?}: wanted {line}: {cause}, not {result:?}"
    );
}

/// `NaN` among `expected` is the one NaN that the machine has.
#[track_caller]
pub fn assert_doubles(text: &str, column: Option<&str>, expected: &[f64], columns: u64) {
    let expected = doubles(expected.iter().copied().map(xvm_bytecode::arith::quiet));
    assert_eq!(read(text.as_bytes(), Tag::Double, column), Ok((expected, columns)), "{text:?}");
}
