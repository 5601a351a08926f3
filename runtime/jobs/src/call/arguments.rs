//! The numbers and the arrays of one call.

use super::Answer;
use crate::{InputError, LoadedProgram};
use std::sync::{Arc, Mutex};
use xvm_bytecode::{Element, Input, Value, mnemonic};
use xvm_machine::{
    BorrowedInput, Console, Content, Cover, InputData, Lent, Loan, LoanState, OwnedArray, Values,
    lock,
};

/// The input that is no array of the caller's. Its first value says whether the arrays are copies.
const NUMBERS: &str = "numbers";
/// What starts the name of an output that hands back all arrays of an element.
const MEMORY: &str = "memory:";
/// Arrays start at multiples of this, with a cell between them, as those that a task allocates do.
const ALIGNMENT: u64 = 8;

/// What a call is given.
pub struct Arguments {
    /// Ints and doubles. The first is set here.
    pub numbers: Vec<Value>,
    arrays: Vec<Argument>,
}

#[derive(Debug)]
struct Argument {
    lent: Lent,
    /// Its place in its element's input.
    part: std::ops::Range<u64>,
    readable: Cover,
    writable: Cover,
}

/// [`Arguments`] as they were at one time, for a job with checkpoints or on a cluster.
#[derive(Debug)]
pub struct Copies {
    numbers: Vec<Value>,
    /// One for each element. A job takes them, so that it need not copy what it writes.
    memories: Mutex<Vec<OwnedArray>>,
    originals: Vec<(Mutex<Argument>, blake3::Hash)>,
    digest: blake3::Hash,
}

impl Default for Arguments {
    fn default() -> Arguments {
        let mut numbers = Vec::with_capacity(16);
        numbers.push(Value::int(0));
        Arguments { numbers, arrays: Vec::new() }
    }
}

fn element_of(loaded: &LoadedProgram, input: &Input) -> Option<Element> {
    let is_array = loaded.program().strings[input.name as usize] != NUMBERS;
    input.array().filter(|_| is_array)?.data_type.map(|it| it.element())
}

fn give(console: &mut Console, input: &Input, values: Values) {
    let data = InputData { values, columns: 1, shape: Vec::new(), is_read_once: true };
    console.inputs.insert((input.name, input.tag), data);
}

fn as_values(numbers: &[Value]) -> Values {
    let mut values = Values::new();
    numbers.iter().for_each(|&number| values.push(number));
    values
}

impl Arguments {
    /// Adds an array that overlaps no other, and gives its position in its element's input.
    pub fn add(&mut self, mut lent: Lent, readable: Cover, writable: Cover) -> u64 {
        let last = self.arrays.iter().rfind(|it| it.lent.element() == lent.element());
        let start = last.map_or(0, |last| (last.part.end + 1).next_multiple_of(ALIGNMENT));
        let part = start..start + lent.count() as u64;
        self.arrays.push(Argument { lent, part, readable, writable });
        start
    }

    pub(super) fn lend(mut self, loaded: &LoadedProgram) -> Console {
        let mut console = Console::default();
        for input in loaded.inputs() {
            let Some(element) = element_of(loaded, input) else {
                give(&mut console, input, as_values(&self.numbers));
                continue;
            };
            let mut values = Values::new();
            for it in self.arrays.extract_if(.., |it| it.lent.element() == element) {
                values.push_gap(it.part.start - values.len());
                let loan = Some(Loan::new(it.lent, it.writable, it.part.start, &mut values));
                let state = Arc::new(Mutex::new(LoanState { loan, cells: None }));
                console.loans.push(BorrowedInput { name: input.name, part: it.part, state });
            }
            give(&mut console, input, values);
        }
        console
    }

    /// What lies between an array's elements is not copied.
    pub fn copy(mut self) -> Result<Copies, InputError> {
        let too_large = |_| InputError::from("there is no memory for a copy of the arguments");
        self.numbers[0] = Value::int(1);
        let mut digest = blake3::Hasher::new();
        for number in &self.numbers {
            digest.update(&[number.tag as u8]).update(&number.bits.to_le_bytes());
        }
        let (mut memories, mut originals) = (Vec::new(), Vec::new());
        while let Some(last) = self.arrays.last() {
            let element = last.lent.element();
            let mut memory =
                OwnedArray::zeros(element, last.part.end as usize).map_err(too_large)?;
            let mut items = memory.items_mut().map_err(too_large)?;
            for mut it in self.arrays.extract_if(.., |it| it.lent.element() == element) {
                let mut part = items.slice(it.part.start as usize..it.part.end as usize);
                it.readable.copy(&mut part, 0, it.lent.items().into_shared());
                let hash = blake3::hash(part.bytes());
                digest.update(mnemonic(element).as_bytes()).update(hash.as_bytes());
                originals.push((Mutex::new(it), hash));
            }
            memories.push(memory);
        }
        let (numbers, digest) = (self.numbers, digest.finalize());
        Ok(Copies { numbers, memories: memories.into(), originals, digest })
    }
}

impl Copies {
    /// Equal arguments have equal digests.
    pub fn digest(&self) -> [u8; 32] {
        self.digest.into()
    }

    /// The inputs of one job. Only the first to ask gets the arrays.
    pub fn bind(&self, loaded: &LoadedProgram) -> Console {
        let (mut console, mut memories) = (Console::default(), lock(&self.memories));
        for input in loaded.inputs() {
            let values = element_of(loaded, input).map_or_else(
                || as_values(&self.numbers),
                |element| {
                    let own = memories.extract_if(.., |it| it.items().element() == element).next();
                    own.map(OwnedArray::into_values).unwrap_or_default()
                },
            );
            give(&mut console, input, values);
        }
        console
    }

    /// Changes the original arrays, if the call has changed its copies of them.
    pub fn write_back(&self, answer: &Answer) {
        for (position, (_, content)) in answer.returned.outputs.iter().enumerate() {
            let Content::Array(Some(memory)) = content else { continue };
            let (memory, is_memory) = (memory.items(), answer.name(position).starts_with(MEMORY));
            for (original, hash) in self.originals.iter().filter(|_| is_memory) {
                let it = &mut *lock(original);
                if it.lent.element() == memory.element() && it.part.end <= memory.count() as u64 {
                    let part = memory.slice(it.part.start as usize..it.part.end as usize);
                    if blake3::hash(part.bytes()) != *hash {
                        it.writable.copy(&mut it.lent.items(), 0, part);
                    }
                }
            }
        }
    }
}
