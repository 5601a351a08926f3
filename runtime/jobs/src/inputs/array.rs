//! An array input, from a file or from memory, within the job's budget.

use super::exactly;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use xvm_bytecode::{Conversion, DataType, Element, Item, Tag, Value};
use xvm_machine::budget::{self, Charge, Exhausted};
use xvm_machine::{ArrayBuilder, InputData, Values};
use xvm_tables::{Error, Sink, Source, Wanted};

const STANDARD_INPUT: &str = "-";

/// An array input that is being read.
pub struct Array {
    wanted: Wanted,
    values: ArrayBuilder,
    reader: Charge,
}

impl Array {
    /// `address` is where the program is expected to put it.
    pub fn new(wanted: Wanted, address: u64) -> Array {
        let values =
            ArrayBuilder::new(wanted.tag, wanted.data_type.map(DataType::element), address);
        Array { wanted, values, reader: Charge::default() }
    }

    pub fn copy(mut self, values: &[Value], columns: u64) -> Result<InputData, String> {
        let shape = xvm_tables::shape_of_rows(values.len() as u64, columns, self.wanted.data_type);
        let (shape, mut bits) = (shape.map_err(|error| error.cause)?, Vec::new());
        for batch in values.chunks(1024) {
            bits.clear();
            for &value in batch {
                bits.push(exactly(value, self.wanted.tag)?.bits);
            }
            self.extend(&bits).map_err(|error| error.cause)?;
        }
        Ok(arranged(self.values.finish(), shape, self.wanted))
    }

    /// `argument` is `FILE` or `FILE:PART`.
    pub fn read(self, argument: &str, stdin: &mut Stdin) -> Result<InputData, String> {
        let (path, column) = split(argument);
        if path == STANDARD_INPUT {
            return stdin.read(self, column).map_err(|error| error.in_file("standard input"));
        }
        let file = File::open(path).map_err(Error::from);
        let data = file.and_then(|mut file| self.read_from(&mut file, column));
        data.map_err(|error| error.in_file(path))
    }

    pub fn read_from(
        mut self,
        from: &mut dyn Source,
        part: Option<&str>,
    ) -> Result<InputData, Error> {
        let shape = xvm_tables::read(from, self.wanted, part, &mut self)?;
        Ok(arranged(self.values.finish(), shape, self.wanted))
    }
}

/// An array's rows hold the last of several axes.
pub fn arranged(values: Values, shape: Vec<u64>, wanted: Wanted) -> InputData {
    let numbers = shape.iter().skip(1).next_back().copied().unwrap_or(1);
    let columns = numbers * wanted.data_type.map_or(1, DataType::cells);
    InputData { values, columns, shape, is_read_once: false }
}

impl Sink for Array {
    fn extend(&mut self, bits: &[u64]) -> Result<(), Error> {
        match self.wanted.data_type {
            Some(to) if to.element() == Element::F32 => {
                let rounded = bits.iter().map(|&bits| f32::narrow(bits).widen());
                return self.values.extend(&Vec::from_iter(rounded)).map_err(too_large);
            }
            Some(to) if to.tag() == Tag::Int => {
                let conversion = Conversion { to, wraps: false, is_unsigned: false };
                let is_changed = |&int: &Value| conversion.apply(int) != Ok(int);
                if let Some(int) = bits.iter().map(|&bits| Value::int(bits as i64)).find(is_changed)
                {
                    return Err(Error::new(format!("{to} cannot hold {}", int.as_int())));
                }
            }
            _ => {}
        }
        self.values.extend(bits).map_err(too_large)
    }

    fn taken(&self) -> u64 {
        self.values.count()
    }

    fn allocate(&mut self, element: Element, len: usize) -> Result<&mut [u8], Error> {
        self.values.allocate(element, len).map(|items| items.bytes()).map_err(too_large)
    }

    fn set_aside(&mut self, bytes: usize) -> Result<(), Error> {
        self.reader = Charge::new(bytes);
        budget::check().map_err(too_large)
    }
}

fn too_large(_: Exhausted) -> Error {
    Error::new("it does not fit in the job's memory; --max-memory sets that limit")
}

/// The file and the column. Either may hold a colon, so the longest name that exists is the file.
fn split(argument: &str) -> (&str, Option<&str>) {
    let exists = |path: &str| path == STANDARD_INPUT || Path::new(path).exists();
    let colon = argument.rmatch_indices(':').map(|(at, _)| at).find(|&at| exists(&argument[..at]));
    match colon.filter(|_| !exists(argument)) {
        Some(at) => (&argument[..at], Some(&argument[at + 1..])),
        None => (argument, None),
    }
}

/// Standard input. It can be read only once, so it is kept where several arrays come from it.
pub struct Stdin {
    is_shared: bool,
    kept: Option<(Vec<u8>, Charge)>,
}

impl Stdin {
    /// `arguments` are those of all the arrays that will be read.
    pub fn for_arrays<'a>(arguments: impl Iterator<Item = &'a str>) -> Stdin {
        let readers = arguments.filter(|argument| split(argument).0 == STANDARD_INPUT).count();
        Stdin { is_shared: readers > 1, kept: None }
    }

    fn read(&mut self, array: Array, column: Option<&str>) -> Result<InputData, Error> {
        if !self.is_shared {
            return array.read_from(&mut Pipe(io::stdin().lock()), column);
        }
        let (bytes, _) = match &mut self.kept {
            Some(kept) => kept,
            none => none.insert(read_all()?),
        };
        array.read_from(&mut Cursor::new(bytes), column)
    }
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

/// Reads in steps, so that an endless input meets the memory limit.
fn read_all() -> Result<(Vec<u8>, Charge), Error> {
    let mut bytes = Vec::new();
    while io::stdin().take(1 << 20).read_to_end(&mut bytes)? > 0 {
        budget::check_room(bytes.len()).map_err(too_large)?;
    }
    let charge = Charge::new(bytes.len());
    Ok((bytes, charge))
}
