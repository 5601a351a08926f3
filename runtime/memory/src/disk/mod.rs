//! A task's cells: a sparse set of pages, shared with other tasks until one of them writes.

mod pack;
mod page;
mod ranges;
mod table;
#[cfg(test)]
mod tests;

pub use pack::Packed;
pub use page::{PAGE_CELLS, Page, RESERVED};
pub(crate) use page::{SharedPage, decode, empty_pool};

use crate::budget::Exhausted;
use crate::state::{DecodeError, Decoder, Encoder, Stored, require};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use table::PageTable;
use xvm_bytecode::Value;

pub(crate) const UNWATCHED: u64 = 0;

/// A task's cells, as a sparse set of pages.
// The page cache relies on this: while the watcher stays the same, a page stays at its address, and
// stays writable, until its number is listed as stale.
#[derive(Debug, Default)]
pub struct Disk {
    pages: PageTable,
    stale: Vec<u32>,
    /// The token of the page cache that `stale` is kept for, or [`UNWATCHED`].
    watcher: AtomicU64,
    /// How many ranges are reserved. With none, no tags need to be searched.
    reservations: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiskError {
    Reserved(u32),
    Exhausted,
}

impl From<Exhausted> for DiskError {
    fn from(_: Exhausted) -> DiskError {
        DiskError::Exhausted
    }
}

/// The page that holds a cell, and the cell's position in it.
#[inline(always)]
fn locate(address: u64) -> (u32, usize) {
    ((address / PAGE_CELLS as u64) as u32, address as usize % PAGE_CELLS)
}

fn page_start(number: u32) -> u64 {
    u64::from(number) * PAGE_CELLS as u64
}

impl Disk {
    /// The cell's value, which may be empty.
    #[inline]
    pub fn get(&self, address: u32) -> Result<Value, DiskError> {
        let (number, at) = locate(address.into());
        match self.page(number) {
            None => Ok(Value::EMPTY),
            Some(page) if page.tags[at] == RESERVED => Err(DiskError::Reserved(address)),
            Some(page) => Ok(page.value(at)),
        }
    }

    #[inline]
    pub fn set(&mut self, address: u32, value: Value) -> Result<(), DiskError> {
        let (number, at) = locate(address.into());
        self.edit(number, |page| {
            if page.tags[at] == RESERVED {
                return Err(DiskError::Reserved(address));
            }
            page.tags[at] = value.tag as u8;
            page.bits[at] = value.bits;
            Ok(())
        })?
    }

    /// `None` if all its cells are empty. The page may be shared.
    #[inline]
    pub fn page(&self, number: u32) -> Option<&Page> {
        self.pages.get(number).map(|page| &**page)
    }

    /// Creates the page, or copies it if it is shared; both make its number stale.
    /// The caller must not overwrite a fork's [`RESERVED`] tag. It may set that tag on a cell whose
    /// value it holds elsewhere, if it puts the value back before an instruction is stepped on cells.
    pub fn page_mut(&mut self, number: u32) -> Result<&mut Page, Exhausted> {
        let own = match self.pages.get(number) {
            Some(page) if page.is_unique() => None,
            Some(shared) => Some(SharedPage::new(|page| {
                page.tags.copy_from_slice(&shared.tags);
                page.bits.copy_from_slice(&shared.bits);
            })?),
            None => Some(SharedPage::new(|page| page.tags.fill(0))?),
        };
        if own.is_some() {
            self.replace(number, own);
        }
        Ok(self
            .pages
            .get_mut(number)
            .and_then(SharedPage::get_mut)
            .expect("the page has one owner"))
    }

    #[inline]
    pub(crate) fn watcher(&mut self) -> u64 {
        *self.watcher.get_mut()
    }

    /// Starts an empty list of stale pages for `watcher`.
    #[inline]
    pub(crate) fn watch(&mut self, watcher: u64) {
        *self.watcher.get_mut() = watcher;
        self.stale.clear();
    }

    #[inline]
    pub(crate) fn has_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    /// The numbers of the pages created, replaced, shared or dropped since the last call, while
    /// [watched](Disk::watch). A number may come more than once.
    #[inline]
    pub(crate) fn drain_stale(&mut self) -> impl Iterator<Item = u32> + '_ {
        self.stale.drain(..)
    }

    /// Like [`Disk::page_mut`], with one look-up if the page is ready.
    #[inline(always)]
    fn edit<T>(&mut self, number: u32, edit: impl FnOnce(&mut Page) -> T) -> Result<T, Exhausted> {
        match self.pages.get_mut(number).and_then(SharedPage::get_mut) {
            Some(page) => Ok(edit(page)),
            None => self.page_mut(number).map(edit),
        }
    }

    fn replace(&mut self, number: u32, page: Option<SharedPage>) {
        self.pages.replace(number, page);
        self.mark_stale(number);
    }

    fn mark_stale(&mut self, number: u32) {
        if self.watcher() != UNWATCHED {
            self.stale.push(number);
        }
    }
}

/// Reserved cells come back empty: the task's open forks reserve them again.
impl Stored for Disk {
    fn encode(&self, to: &mut Encoder) {
        // Every page becomes shared, so a page cache must forget them all.
        self.watcher.store(UNWATCHED, Relaxed);
        to.plain(&self.pages.len());
        let (mut next, mut ahead) = (0, self.pages.iter());
        for (position, (number, page)) in self.pages.iter().enumerate() {
            // The job stands still for this. Sharing a page waits for its count of owners to come
            // from memory, whereas plain reads of the next counts all wait at once.
            if position % 64 == 0 {
                std::hint::black_box(
                    ahead.by_ref().take(64).filter(|(_, page)| page.is_unique()).count(),
                );
            }
            to.plain(&(number - next));
            to.page(page);
            next = number + 1;
        }
    }

    fn decode(from: &mut Decoder) -> Result<Disk, DecodeError> {
        let (mut disk, mut next) = (Disk::default(), 0_u32);
        for _ in 0..from.count()? {
            let number = next.saturating_add(from.plain()?);
            require(page_start(number) <= u32::MAX.into(), "a page lies beyond the disk")?;
            disk.replace(number, Some(from.page()?));
            next = number + 1;
        }
        Ok(disk)
    }
}
