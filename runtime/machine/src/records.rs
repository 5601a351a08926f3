//! What the main task's stream holds besides text.
//!
//! An `OUTPUT` travels in order with the lines, through checkpoints and a cluster alike, and only
//! the stream's last reader decides whether to show it or take it. Checkpoints store this format.
//!
//! A record is [`MARK`], its kind, its text's length in four bytes and the text. An output goes on
//! with its columns and its count in eight bytes each, and each value's tag and bits. Numbers are
//! little-endian. The text of an output that has a form is its name and that, in postcard's encoding.

use serde::{Deserialize, Serialize};
use std::num::NonZeroU64;
use xvm_bytecode::{DataType, MAX_AXES, Tag, Value};

/// UTF-8 has no such byte.
pub const MARK: u8 = 0xFF;
const OUTPUT: u8 = 0;
const NOTE: u8 = 1;
const SHAPED_OUTPUT: u8 = 2;

pub const VALUE_BYTES: usize = 9;

/// The start of a record: all of it but an output's values.
#[derive(Clone, Debug, PartialEq)]
pub enum Head<'a> {
    /// Its values follow.
    Output { name: &'a str, columns: u64, count: u64, form: Option<ArrayForm> },
    /// A note that the command which started the job leaves for the one that resumes it.
    Note(&'a str),
}

/// The type and the shape that a program has given an output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrayForm {
    /// Without one, the values are ints or doubles as they come.
    pub data_type: Option<DataType>,
    /// The length of each axis, of which there is at least one. The last varies fastest.
    pub shape: Vec<u64>,
}

impl ArrayForm {
    /// How many values make the array. `None` if no array has this shape.
    pub fn cells(&self) -> Option<u64> {
        let cells_each = self.data_type.map_or(1, DataType::cells);
        // An empty array's other axes are limited too, since a reader may make a list for each row.
        let most = self
            .shape
            .iter()
            .try_fold(cells_each, |all, &length| all.checked_mul(length.max(1)))?;
        let is_possible = (1..=MAX_AXES).contains(&self.shape.len()) && most <= 1 << 56;
        is_possible.then_some(if self.shape.contains(&0) { 0 } else { most })
    }

    /// How many values make one row of a table: those along the last of several axes.
    pub fn columns(&self) -> NonZeroU64 {
        let numbers = self.shape[1..].last().copied().unwrap_or(1);
        NonZeroU64::new(numbers * self.data_type.map_or(1, DataType::cells))
            .unwrap_or(NonZeroU64::MIN)
    }

    /// Whether it can be added to `first` along the first axis.
    pub fn continues(&self, first: &ArrayForm) -> bool {
        self.data_type == first.data_type && self.shape.get(1..) == first.shape.get(1..)
    }
}

/// The bytes are not a record.
pub struct Garbled;

impl<'a> Head<'a> {
    pub fn to_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(|part| bytes.extend_from_slice(part));
        bytes
    }

    /// Gives `put` its bytes, in parts.
    #[inline(always)]
    pub(crate) fn write(self, mut put: impl FnMut(&[u8])) {
        let encoded;
        let (kind, text, numbers) = match self {
            Head::Output { name, columns, count, form: None } => {
                (OUTPUT, name.as_bytes(), Some([columns, count]))
            }
            Head::Output { name, columns, count, form: Some(form) } => {
                encoded = postcard::to_allocvec(&(name, form)).expect("a list knows its length");
                (SHAPED_OUTPUT, &encoded[..], Some([columns, count]))
            }
            Head::Note(text) => (NOTE, text.as_bytes(), None),
        };
        let [a, b, c, d] = (text.len() as u32).to_le_bytes();
        put(&[MARK, kind, a, b, c, d]);
        put(text);
        numbers.into_iter().for_each(|numbers| put(numbers.map(u64::to_le_bytes).as_flattened()));
    }

    /// The length of the head that starts with `bytes`, as far as they tell.
    #[inline]
    pub fn length(bytes: &[u8]) -> usize {
        match *bytes {
            [_, kind, a, b, c, d, ..] => {
                6 + u32::from_le_bytes([a, b, c, d]) as usize + if kind == NOTE { 0 } else { 16 }
            }
            _ => 6,
        }
    }

    /// `bytes` are [all of it](Head::length).
    #[inline]
    pub fn parse(bytes: &'a [u8]) -> Result<Head<'a>, Garbled> {
        let text = |bytes| str::from_utf8(bytes).or(Err(Garbled));
        match (bytes[1], &bytes[6..]) {
            (NOTE, rest) => Ok(Head::Note(text(rest)?)),
            (kind @ (OUTPUT | SHAPED_OUTPUT), rest) => {
                let (rest, &count) = rest.split_last_chunk().ok_or(Garbled)?;
                let (name, &columns) = rest.split_last_chunk().ok_or(Garbled)?;
                let (columns, count) = (u64::from_le_bytes(columns), u64::from_le_bytes(count));
                let (name, form) = match kind {
                    OUTPUT => (text(name)?, None),
                    _ => postcard::from_bytes(name)
                        .map(|(name, form)| (name, Some(form)))
                        .or(Err(Garbled))?,
                };
                let fits = |form: &ArrayForm| {
                    form.cells() == Some(count) && form.columns().get() == columns
                };
                let is_whole =
                    columns > 0 && count % columns == 0 && form.as_ref().is_none_or(fits);
                is_whole.then_some(Head::Output { name, columns, count, form }).ok_or(Garbled)
            }
            _ => Err(Garbled),
        }
    }
}

#[inline]
pub fn value_to_bytes(value: Value) -> [u8; VALUE_BYTES] {
    let mut bytes = [value.tag as u8; VALUE_BYTES];
    let is_double = value.tag == Tag::Double;
    let bits = if is_double {
        xvm_bytecode::arith::quiet(value.as_double()).to_bits()
    } else {
        value.bits
    };
    bytes[1..].copy_from_slice(&bits.to_le_bytes());
    bytes
}

#[inline]
pub fn value_from_bytes([tag, bits @ ..]: [u8; VALUE_BYTES]) -> Result<Value, Garbled> {
    let tag = Tag::from_byte(tag).filter(|tag| tag.is_number()).ok_or(Garbled)?;
    Ok(Value { tag, bits: u64::from_le_bytes(bits) })
}
