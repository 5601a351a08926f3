//! Pieces travel several to a message, since the hub takes about as long over one page as over eight.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use xvm_cluster_core::protocol::PAYLOAD_BYTES;
use xvm_machine::PAGE_CELLS;
use xvm_machine::state::{DecodeError, Piece, PieceId, require};

pub const MAX_PIECES: usize = 64;
const PAGE_BYTES: usize = size_of::<[u64; PAGE_CELLS]>();
const LEAST_FULL_BYTES: usize = 64 << 10;

/// How many bundles of one image or request are on their way at a time.
pub const WINDOW: usize = 16;

/// The size at which a bundle of an image with so many bytes of cells is closed. The hub syncs its disk for
/// each bundle, but touching one page fetches all of its bundle, so that stays a small part of the whole.
pub fn full_bytes(cell_bytes: usize) -> usize {
    (cell_bytes / 32).clamp(LEAST_FULL_BYTES, PAYLOAD_BYTES / 2)
}

/// Says what a message holds: these pieces, end to end.
#[derive(Debug)]
pub struct Bundle {
    /// A bundle of one piece has that piece's id.
    pub name: PieceId,
    pub ids: Vec<PieceId>,
    /// Whether it is removed with its image, rather than at the job's end.
    pub is_own: bool,
}

/// A bundle in the *directory* of an image, which lists those that hold the image's pages.
#[derive(Serialize, Deserialize)]
struct Listed<Ids> {
    is_own: bool,
    ids: Ids,
}

impl Bundle {
    pub fn new(ids: Vec<PieceId>, is_own: bool) -> Bundle {
        let name = match ids[..] {
            [only] => only,
            _ => {
                let ids: Vec<u8> = ids.iter().flat_map(|id| id.0).collect();
                PieceId(blake3::derive_key("xvm bundle", &ids))
            }
        };
        Bundle { name, ids, is_own }
    }

    /// A directory gives no sizes. A lone piece may be far larger than a page.
    pub fn likely_bytes(&self) -> usize {
        LEAST_FULL_BYTES.max(self.ids.len() * PAGE_BYTES)
    }

    pub fn add_to(&self, directory: Vec<u8>) -> Vec<u8> {
        let listed = Listed { is_own: self.is_own, ids: &self.ids };
        postcard::to_extend(&listed, directory).expect("a list knows its length")
    }

    /// Takes the first bundle off `directory`.
    pub fn take_from(directory: &mut &[u8]) -> Result<Bundle, DecodeError> {
        let (Listed::<Vec<_>> { is_own, ids }, rest) = postcard::take_from_bytes(directory)?;
        *directory = rest;
        require((1..=MAX_PIECES).contains(&ids.len()), "a bundle has an impossible size")?;
        Ok(Bundle::new(ids, is_own))
    }

    /// The pieces of its message, which share that memory.
    pub fn split(&self, mut message: Bytes) -> Result<Vec<Piece>, DecodeError> {
        let pieces = self.ids.iter().map(|_| Piece::take_from(&mut message)).collect();
        require(message.is_empty(), "a bundle is not of the size that its pieces claim").and(pieces)
    }
}
