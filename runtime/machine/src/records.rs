//! What the main task's stream holds besides text.
//!
//! An `OUTPUT` travels in order with the lines, through checkpoints and a cluster alike, and only
//! the stream's last reader decides whether to show it or take it. Checkpoints store this format.
//!
//! A record is [`MARK`], its kind, its text's length in four bytes and the text. An output goes on
//! with its columns and its count in eight bytes each, and each value's tag and bits. Numbers are
//! little-endian.

use xvm_bytecode::{Tag, Value};

/// UTF-8 has no such byte.
pub const MARK: u8 = 0xFF;
const OUTPUT: u8 = 0;
const NOTE: u8 = 1;

pub const VALUE_BYTES: usize = 9;

/// The start of a record: all of it but an output's values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Head<'a> {
    /// Its values follow.
    Output { name: &'a str, columns: u64, count: u64 },
    /// A note that the command which started the job leaves for the one that resumes it.
    Note(&'a str),
}

/// The bytes are not a record.
pub struct Garbled;

impl<'a> Head<'a> {
    pub fn to_bytes(self) -> Vec<u8> {
        let (kind, text, numbers) = match self {
            Head::Output { name, columns, count } => (OUTPUT, name, vec![columns, count]),
            Head::Note(text) => (NOTE, text, Vec::new()),
        };
        let mut bytes =
            [&[MARK, kind][..], &(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
        bytes.extend(numbers.into_iter().flat_map(u64::to_le_bytes));
        bytes
    }

    /// The length of the head that starts with `bytes`, as far as they tell.
    pub fn length(bytes: &[u8]) -> usize {
        match *bytes {
            [_, kind, a, b, c, d, ..] => {
                6 + u32::from_le_bytes([a, b, c, d]) as usize + if kind == OUTPUT { 16 } else { 0 }
            }
            _ => 6,
        }
    }

    /// `bytes` are [all of it](Head::length).
    pub fn parse(bytes: &'a [u8]) -> Result<Head<'a>, Garbled> {
        let text = |bytes| str::from_utf8(bytes).or(Err(Garbled));
        match (bytes[1], &bytes[6..]) {
            (NOTE, rest) => Ok(Head::Note(text(rest)?)),
            (OUTPUT, rest) => {
                let (rest, &count) = rest.split_last_chunk().ok_or(Garbled)?;
                let (name, &columns) = rest.split_last_chunk().ok_or(Garbled)?;
                let (columns, count) = (u64::from_le_bytes(columns), u64::from_le_bytes(count));
                let head = Head::Output { name: text(name)?, columns, count };
                (columns > 0 && count % columns == 0).then_some(head).ok_or(Garbled)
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
