//! An array input, from a file or from memory, within the job's budget.

use super::exactly;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use xvm_bytecode::{Tag, Value};
use xvm_machine::budget::{self, Charge, Exhausted};
use xvm_machine::{InputData, PagedValues};
use xvm_tables::{Error, Sink};

const STANDARD_INPUT: &str = "-";

/// An array input that is being read.
pub struct Array {
    tag: Tag,
    values: PagedValues,
    reader: Charge,
}

impl Array {
    /// `address` is where the program is expected to put it.
    pub fn new(tag: Tag, address: u64) -> Array {
        Array { tag, values: PagedValues::new(tag, address), reader: Charge::default() }
    }

    pub fn copy(mut self, values: &[Value], columns: u64) -> Result<InputData, String> {
        if !(values.len() as u64).is_multiple_of(columns) {
            return Err(format!("{} values do not fill rows of {columns} columns", values.len()));
        }
        let mut bits = Vec::new();
        for batch in values.chunks(1024) {
            bits.clear();
            for &value in batch {
                bits.push(exactly(value, self.tag)?.bits);
            }
            self.extend(&bits).map_err(|error| error.cause)?;
        }
        self.finish(columns).map_err(|error| error.cause)
    }

    /// `argument` is `FILE` or `FILE:COLUMN`.
    pub fn read(self, argument: &str, stdin: &mut Stdin) -> Result<InputData, String> {
        let (path, column) = split(argument);
        if path == STANDARD_INPUT {
            return stdin.read(self, column).map_err(|error| error.in_file("standard input"));
        }
        let file = File::open(path).map_err(Error::from);
        let data = file.and_then(|mut file| self.read_from(&mut file, column));
        data.map_err(|error| error.in_file(path))
    }

    fn read_from(mut self, from: &mut dyn Read, column: Option<&str>) -> Result<InputData, Error> {
        let columns = xvm_tables::read(from, self.tag, column, &mut self)?;
        self.finish(columns)
    }

    fn finish(self, columns: u64) -> Result<InputData, Error> {
        Ok(InputData { values: self.values.finish().map_err(too_large)?, columns })
    }
}

impl Sink for Array {
    fn extend(&mut self, bits: &[u64]) -> Result<(), Error> {
        self.values.extend(bits).map_err(too_large)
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
            return array.read_from(&mut io::stdin().lock(), column);
        }
        let (bytes, _) = match &mut self.kept {
            Some(kept) => kept,
            none => none.insert(read_all()?),
        };
        array.read_from(&mut bytes.as_slice(), column)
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
