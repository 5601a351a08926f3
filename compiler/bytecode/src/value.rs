//! The content of one register or cell.

use serde::{Deserialize, Serialize};

/// The type of a [`Value`]. The numbers are stored in files and must never change.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
/// The type of a value.
#[repr(u8)]
pub enum Tag {
    #[default]
    Empty = 0,
    Int = 1,
    Double = 2,
    /// The index of a cell, such as `m20`.
    Cell = 3,
    /// The index of a register, such as `r5`.
    Register = 4,
    /// A position in the program's strings, which holds each text once.
    Text = 5,
}

impl Tag {
    /// Every tag, at the position of its number.
    pub const ALL: [Tag; 6] =
        [Tag::Empty, Tag::Int, Tag::Double, Tag::Cell, Tag::Register, Tag::Text];

    #[inline]
    pub fn from_byte(byte: u8) -> Option<Tag> {
        Tag::ALL.get(usize::from(byte)).copied()
    }

    pub fn is_number(self) -> bool {
        matches!(self, Tag::Int | Tag::Double)
    }

    pub fn is_index(self) -> bool {
        matches!(self, Tag::Cell | Tag::Register)
    }

    /// The type as a message names it.
    pub fn describe(self) -> &'static str {
        match self {
            Tag::Empty => "nothing",
            Tag::Int => "an int",
            Tag::Double => "a double",
            Tag::Cell => "a cell index",
            Tag::Register => "a register index",
            Tag::Text => "a string",
        }
    }
}

/// How a value's bits are computed with: indexes and strings are ints underneath.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    Int,
    Double,
}

impl Bank {
    pub fn of(tag: Tag) -> Bank {
        if tag == Tag::Double { Bank::Double } else { Bank::Int }
    }
}

/// A tag and 64 bits. It holds no pointer, so no bit pattern is unsafe. Equality compares the bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Value {
    pub tag: Tag,
    pub bits: u64,
}

impl Value {
    pub const EMPTY: Value = Value { tag: Tag::Empty, bits: 0 };

    pub const fn int(number: i64) -> Value {
        Value { tag: Tag::Int, bits: number as u64 }
    }

    pub const fn double(number: f64) -> Value {
        Value { tag: Tag::Double, bits: number.to_bits() }
    }

    pub const fn cell(address: i64) -> Value {
        Value { tag: Tag::Cell, bits: address as u64 }
    }

    pub const fn register(number: i64) -> Value {
        Value { tag: Tag::Register, bits: number as u64 }
    }

    pub const fn as_int(self) -> i64 {
        self.bits as i64
    }

    pub const fn as_double(self) -> f64 {
        f64::from_bits(self.bits)
    }

    /// An int or a double as a double.
    #[inline]
    pub fn to_double(self) -> Option<f64> {
        match self.tag {
            Tag::Int => Some(self.as_int() as f64),
            Tag::Double => Some(self.as_double()),
            _ => None,
        }
    }
}
