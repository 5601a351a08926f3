//! What marks a `.xvb` file, and the encoding of its parts.

use serde::Serialize;

/// The first bytes of every `.xvb`. As in PNG, they show up a transfer that changed line ends.
pub const MAGIC: [u8; 8] = *b"\x89XVB\r\n\x1a\n";

/// The version that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every stored sequence knows its length")
}
