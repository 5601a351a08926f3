//! Builds a long array as whole pages, which a disk then shares instead of copying.

use super::Values;
use crate::budget::Exhausted;
use crate::disk::{PAGE_CELLS, SharedPage};
use xvm_bytecode::Tag;

/// [`Values`] of one type, in the making.
pub struct PagedValues {
    values: Values,
    tag: Tag,
    /// The values that the current page has so far.
    pending: Vec<u64>,
    /// How many it takes in all. Only the first page may take fewer than a page has cells.
    room: usize,
}

impl PagedValues {
    /// The pages line up with a disk's if the values are written from the cell `address` on.
    pub fn new(tag: Tag, address: u64) -> PagedValues {
        let room = PAGE_CELLS - (address % PAGE_CELLS as u64) as usize;
        PagedValues { values: Values::new(), tag, pending: Vec::new(), room }
    }

    pub fn extend(&mut self, mut bits: &[u64]) -> Result<(), Exhausted> {
        while let Some(rest_of_page) = bits.split_off(..self.room - self.pending.len()) {
            let page = if self.pending.is_empty() {
                rest_of_page
            } else {
                self.pending.extend(rest_of_page);
                &self.pending
            };
            push(&mut self.values, self.tag, page)?;
            self.pending.clear();
            self.room = PAGE_CELLS;
        }
        self.pending.extend(bits);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Values, Exhausted> {
        push(&mut self.values, self.tag, &self.pending)?;
        Ok(self.values)
    }
}

fn push(values: &mut Values, tag: Tag, bits: &[u64]) -> Result<(), Exhausted> {
    let tags = [tag as u8; PAGE_CELLS];
    if bits.len() < PAGE_CELLS {
        return values.push_cells(&tags[..bits.len()], bits);
    }
    let page = SharedPage::new(|page| {
        page.tags = tags;
        page.bits.copy_from_slice(bits);
    })?;
    values.push_shared(page, 0..PAGE_CELLS);
    Ok(())
}
