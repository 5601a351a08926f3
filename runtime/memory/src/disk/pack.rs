//! A nearly empty disk as a list of its cells, so that a waiting task does not pin whole pages.

use super::{Disk, PAGE_CELLS, RESERVED, locate, page_cells};
use crate::budget::Exhausted;
use crate::charged::ChargedVec;
use crate::page::decode;
use crate::state::cells::holds_value;
use crate::state::{DecodeError, Decoder, Encoder, Stored};
use xvm_bytecode::Value;

/// Packing and unpacking must stay cheap beside a task switch.
const MAX_PAGES: usize = 8;
const MAX_CELLS_PER_PAGE: usize = PAGE_CELLS / 8;

/// How many tags are tested for being empty at once.
const GROUP: usize = 16;

/// The cells of the pages that were taken off a disk, in address order.
#[derive(Debug, Default)]
pub struct Packed(ChargedVec<PackedCell>);

#[derive(Clone, Copy, Debug)]
struct PackedCell {
    address: u32,
    tag: u8,
    bits: u64,
}

impl Disk {
    /// Takes the sparse pages off a small disk, which is unusable until they are unpacked.
    pub fn pack(&mut self) -> Packed {
        let mut cells = ChargedVec::new();
        if self.pages.len() > MAX_PAGES {
            return Packed(cells);
        }
        let mut next = 0;
        while let Some((number, page)) = self.pages.next(next) {
            next = number + 1;
            if !page.is_unique() {
                continue;
            }
            let groups = page.tags.as_chunks::<GROUP>().0.iter().enumerate();
            let used = groups
                .filter(|(_, tags)| **tags != [0; GROUP] && **tags != [RESERVED; GROUP])
                .flat_map(|(group, _)| group * GROUP..(group + 1) * GROUP)
                .filter(|&at| holds_value(page.tags[at]));
            if used.clone().nth(MAX_CELLS_PER_PAGE).is_none() {
                used.for_each(|at| {
                    let address = (page_cells(number).start() + at as u64) as u32;
                    cells.push(PackedCell { address, tag: page.tags[at], bits: page.bits[at] });
                });
                self.replace(number, None);
            }
        }
        Packed(cells)
    }

    pub fn unpack(&mut self, packed: &Packed) -> Result<(), Exhausted> {
        packed.0.iter().try_for_each(|cell| {
            let (number, at) = locate(cell.address.into());
            self.edit(number, |page| {
                // Only a forged record has a packed cell in an extent.
                if page.tags[at] != RESERVED {
                    (page.tags[at], page.bits[at]) = (cell.tag, cell.bits);
                }
            })
        })
    }
}

impl Stored for Packed {
    fn encode(&self, to: &mut Encoder) {
        to.list(self.0.iter(), |to, cell| to.plain(&(cell.address, decode(cell.tag, cell.bits))));
    }

    fn decode(from: &mut Decoder) -> Result<Packed, DecodeError> {
        let cell = |from: &mut Decoder| {
            let (address, Value { tag, bits }) = (from.plain()?, from.get()?);
            Ok(PackedCell { address, tag: tag as u8, bits })
        };
        from.list(cell).map(Packed)
    }
}
