//! Consecutive cells as bytes: each one's bits, little-endian, and then their tags, or one tag if
//! they all have the same. Reserved cells are stored as empty, and empty ones with zeros, so that
//! equal cells give equal bytes.

use super::{DecodeError, require};
use crate::RESERVED;
use xvm_bytecode::Tag;

/// Replaces the content of `bytes`.
pub fn write(tags: &[u8], bits: &[u64], bytes: &mut Vec<u8>) {
    bytes.resize(size_of_val(bits), 0);
    let words = bytes.as_chunks_mut().0.iter_mut().zip(bits);
    if is_uniform(tags) && holds_value(tags[0]) {
        words.for_each(|(word, bits)| *word = bits.to_le_bytes());
        return bytes.push(tags[0]);
    }
    for ((word, &bits), &tag) in words.zip(tags) {
        *word = if holds_value(tag) { bits } else { 0 }.to_le_bytes();
    }
    bytes.extend(tags.iter().map(|&tag| if holds_value(tag) { tag } else { Tag::Empty as u8 }));
}

/// Fills `tags` and `bits`, for a program that has so many `strings`.
pub fn read(
    bytes: &[u8],
    tags: &mut [u8],
    bits: &mut [u64],
    strings: usize,
) -> Result<(), DecodeError> {
    let wrong_size = DecodeError::Malformed("cells have the wrong size");
    let words = match bytes.split_at_checked(size_of_val(bits)) {
        Some((words, &[tag])) => {
            tags.fill(tag);
            words
        }
        Some((words, each)) if each.len() == tags.len() => {
            tags.copy_from_slice(each);
            words
        }
        _ => return Err(wrong_size),
    };
    bits.iter_mut().zip(words.as_chunks().0).for_each(|(to, word)| *to = u64::from_le_bytes(*word));
    if tags.iter().fold(0, |highest, &tag| tag.max(highest)) < Tag::Text as u8 {
        return Ok(());
    }
    tags.iter().zip(bits).try_for_each(|(&tag, bits)| check(tag, *bits, strings))
}

/// Refuses what no register or unreserved cell can hold.
pub fn check(tag: u8, bits: u64, strings: usize) -> Result<(), DecodeError> {
    match Tag::from_byte(tag) {
        Some(Tag::Text) => require(bits < strings as u64, "a value is an unknown string"),
        tag => require(tag.is_some(), "a value has an unknown type"),
    }
}

pub fn holds_value(tag: u8) -> bool {
    tag != Tag::Empty as u8 && tag != RESERVED
}

fn is_uniform(tags: &[u8]) -> bool {
    tags.split_first().is_some_and(|(_, rest)| *rest == tags[..rest.len()])
}
