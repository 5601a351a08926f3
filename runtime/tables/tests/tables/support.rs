//! Reading into a vector.

use std::io::{self, Read, Seek, SeekFrom};
use xvm_bytecode::{DataType, Element, Item, Tag, Value, by_element};
use xvm_tables::{Error, Sink, Source, Wanted};

/// A sink with a limit on its memory, as a job has.
#[derive(Default)]
struct Bounded {
    words: Vec<u64>,
    /// The element and the length of an array that was allocated whole.
    allocated: Option<(Element, usize)>,
}

const MAX_BYTES: usize = 4 << 20;

impl Sink for Bounded {
    fn extend(&mut self, bits: &[u64]) -> Result<(), Error> {
        self.words.extend(bits);
        self.set_aside(0)
    }

    fn taken(&self) -> u64 {
        self.words.len() as u64
    }

    fn allocate(&mut self, element: Element, len: usize) -> Result<&mut [u8], Error> {
        let bytes = len * element.bytes();
        self.set_aside(bytes)?;
        (self.words, self.allocated) = (vec![0; bytes.div_ceil(8)], Some((element, len)));
        Ok(&mut bytemuck::cast_slice_mut(&mut self.words)[..bytes])
    }

    fn set_aside(&mut self, bytes: usize) -> Result<(), Error> {
        if bytes + 8 * self.words.len() > MAX_BYTES { Err(Error::new("too large")) } else { Ok(()) }
    }
}

/// What a file held.
#[derive(Debug, PartialEq)]
pub struct Loaded {
    pub values: Vec<Value>,
    pub shape: Vec<u64>,
    /// `None` for a table.
    pub element: Option<Element>,
}

pub fn load(
    file: &mut dyn Source,
    tag: Tag,
    data_type: Option<DataType>,
    part: Option<&str>,
) -> Result<Loaded, Error> {
    let mut sink = Bounded::default();
    let shape = xvm_tables::read(file, Wanted { tag, data_type }, part, &mut sink)?;
    let (element, len) = sink.allocated.unwrap_or((Element::I64, sink.words.len()));
    let bits: Vec<u64> = by_element!(element, T => {
        bytemuck::cast_slice::<_, T>(&sink.words)[..len].iter().map(|it| it.widen()).collect()
    });
    // An array keeps a file's NaN as it is, since no program can tell one from another.
    let value = |bits| match tag {
        Tag::Double => Value::double(xvm_bytecode::arith::quiet(f64::from_bits(bits))),
        _ => Value { tag, bits },
    };
    let values = bits.into_iter().map(value).collect();
    Ok(Loaded { values, shape, element: sink.allocated.map(|it| it.0) })
}

struct Pipe<R>(R);

impl<R: Read> Read for Pipe<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

impl<R> Seek for Pipe<R> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}

/// The values and the number of columns, read as from a pipe.
pub fn read(file: impl Read, tag: Tag, column: Option<&str>) -> Result<(Vec<Value>, u64), Error> {
    let Loaded { values, shape, .. } = load(&mut Pipe(file), tag, None, column)?;
    Ok((values, shape.get(1).copied().unwrap_or(1)))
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
