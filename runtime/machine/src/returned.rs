//! The outputs by which a function that an embedder has called hands its result back.

use std::ops::Range;
use xvm_bytecode::{TextId, Value};
use xvm_memory::OwnedArray;

/// What their names start with.
pub const RETURNED: &str = "xvm:";

/// Such outputs in their order, each with its name.
#[derive(Debug, Default)]
pub struct Returned {
    pub outputs: Vec<(TextId, Content)>,
    pub numbers: Vec<Value>,
}

#[derive(Debug)]
pub enum Content {
    /// Positions in [`Returned::numbers`], for an output that names no type.
    Numbers(Range<usize>),
    /// `None` if it is empty, or has been taken.
    Array(Option<OwnedArray>),
}

impl Returned {
    pub fn push_numbers(&mut self, name: TextId, numbers: impl IntoIterator<Item = Value>) {
        let start = self.numbers.len();
        self.numbers.extend(numbers);
        self.outputs.push((name, Content::Numbers(start..self.numbers.len())));
    }
}
