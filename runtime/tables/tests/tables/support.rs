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
