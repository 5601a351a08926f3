//! Bytes of any length in a record of bounded size.

use super::encoder::append;
use super::piece::{Content, Packer};
use super::{DecodeError, MAX_PIECE_BYTES, PieceId, Source, require};
use crate::ChargedVec;
use serde::Deserialize;
use std::io;

const MAX_INLINE_BYTES: usize = 8 << 10;

/// Three levels reach petabytes.
const MAX_DEPTH: u8 = 3;

/// At depth 0 the bytes themselves. At any other they are the ids of the pieces that, put end to
/// end, are the bytes of the next lower depth.
#[derive(Deserialize)]
pub struct Blob<'a> {
    depth: u8,
    bytes: &'a [u8],
}

impl Blob<'_> {
    /// Adds the blob of `bytes` to `record`.
    pub fn store(mut bytes: Vec<u8>, packer: &mut Packer, record: &mut Vec<u8>) -> io::Result<()> {
        let mut depth = 0_u8;
        while bytes.len() > MAX_INLINE_BYTES {
            let store = |part| packer.store(part, Content::Bytes).map(|id| id.0);
            let ids: Vec<_> = bytes.chunks(MAX_PIECE_BYTES).map(store).collect::<Result<_, _>>()?;
            (bytes, depth) = (ids.into_flattened(), depth + 1);
        }
        append(&(depth, bytes.len()), record);
        record.extend_from_slice(&bytes);
        Ok(())
    }

    pub fn load(&self, source: &dyn Source) -> Result<ChargedVec<u8>, DecodeError> {
        require(self.depth <= MAX_DEPTH, "a record is nested too deep")?;
        let mut bytes = ChargedVec::new();
        bytes.extend_from_slice(self.bytes);
        let mut buffer = Vec::new();
        for _ in 0..self.depth {
            let (ids, rest) = bytes.as_chunks();
            require(rest.is_empty(), "a list of pieces is cut short")?;
            let ids: Vec<_> = ids.iter().copied().map(PieceId).collect();
            source.expect(&ids);
            bytes = ChargedVec::new();
            for (position, &id) in (1..).zip(&ids) {
                let piece = source.get(id).map_err(DecodeError::Missing)?;
                let part = piece.unpack(id, &mut buffer)?;
                // So the budget bounds the number of pieces that are fetched, too.
                let is_whole = part.len() == MAX_PIECE_BYTES || position == ids.len();
                require(is_whole, "a piece of a record is cut short")?;
                bytes.try_reserve(part.len())?;
                bytes.extend_from_slice(part);
            }
        }
        Ok(bytes)
    }
}
