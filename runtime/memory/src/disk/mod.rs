//! A task's cells.
//!
//! A cell lies in an extent, is reserved for a fork, or belongs to its page, which need not exist.
//! A page that does exist has the tag [`RESERVED`] on the cells of the first two kinds. So whoever
//! finds another tag there need look no further.

mod extents;
mod gather;
mod grids;
mod pack;
mod pages;
mod range_map;
mod ranges;
mod stored;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use gather::Savings;
pub use grids::{Grid, GridError, GridItems};
pub use pack::Packed;

use crate::budget::Exhausted;
use crate::dense::{Content, Extent};
use crate::page::{PAGE_CELLS, RESERVED, SharedPage};
use crate::{Cells, ValueRun};
use range_map::RangeMap;
use std::sync::atomic::AtomicU64;
use strum::VariantArray;
use table::PageTable;
use xvm_bytecode::{Element, Tag, Value};

pub(crate) const UNWATCHED: u64 = 0;

/// A task's cells.
// The cache relies on this: while the watcher stays the same, a page or a part of an extent stays at
// its address, and stays writable, until it is listed as stale.
#[derive(Debug, Default)]
pub struct Disk {
    pages: PageTable,
    /// Many tasks have only a page, and a million may be waiting.
    more: Option<Box<More>>,
    stale: Vec<Stale>,
    /// The token of the cache that `stale` is kept for, or [`UNWATCHED`].
    watcher: AtomicU64,
}

#[derive(Debug, Default)]
struct More {
    extents: RangeMap<Extent>,
    /// The fork that each range waits for.
    reservations: RangeMap<u64>,
    gathering: gather::Pending,
    _charge: crate::budget::Charge,
}

/// What a cache must forget.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stale {
    Page(u32),
    Extent(Cells),
}

/// Why a cell cannot be read or written.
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

/// How a cell is held, as far as that matters to the code that is compiled to reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    Empty,
    /// In a page, among cells of other types.
    Mixed,
    /// In a page, in a run that would become an extent with this element.
    Run(Element),
    Extent(Element),
}

/// A change in how cells are held. Tests count them, to show that they reach each one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Reshaping {
    /// Cells of a page have become part of an extent.
    PageToExtent,
    /// Cells of an extent have gone to their page.
    ExtentToPage,
    /// A repeated value has been written out.
    Materialised,
    Widened,
    /// Cells have been copied out of a buffer that another view holds too.
    Unshared,
    /// A disk has taken a view of another's buffer.
    Shared,
    /// Cells of an extent have been reserved for a fork.
    Reserved,
    /// Two views of one buffer have become one again.
    Rejoined,
    /// A chunk has been copied for a snapshot.
    CopiedForSnapshot,
    /// A buffer has been read from a record.
    Decoded,
    /// A chunk of a buffer has been fetched when it was first touched.
    Fetched,
}

#[cfg(debug_assertions)]
static RESHAPINGS: [AtomicU64; Reshaping::ALL.len()] = [const { AtomicU64::new(0) }; _];

impl Reshaping {
    pub const ALL: &[Reshaping] = Reshaping::VARIANTS;

    /// How often it has happened in this process. Only a debug build counts.
    pub fn count(self) -> Option<u64> {
        #[cfg(debug_assertions)]
        return Some(RESHAPINGS[self as usize].load(std::sync::atomic::Ordering::Relaxed));
        #[cfg(not(debug_assertions))]
        None
    }

    #[inline]
    pub(crate) fn note(self) {
        #[cfg(debug_assertions)]
        RESHAPINGS[self as usize].fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    }
}

/// The page that holds a cell, and the cell's position in it.
#[inline(always)]
pub(crate) fn locate(address: u64) -> (u32, usize) {
    ((address / PAGE_CELLS as u64) as u32, address as usize % PAGE_CELLS)
}

#[inline]
fn page_cells(number: u32) -> Cells {
    let start = u64::from(number) * PAGE_CELLS as u64;
    Cells::between(start, start + PAGE_CELLS as u64)
}

/// The cells of the page that holds `address`.
#[inline]
pub(crate) fn page_around(address: u64) -> Cells {
    page_cells(locate(address).0)
}

impl Disk {
    /// The cell's value, which may be empty.
    #[inline]
    pub fn get(&self, address: u32) -> Result<Value, DiskError> {
        let (number, at) = locate(address.into());
        let page = self.page(number);
        if let Some(page) = page.filter(|page| page.tags[at] != RESERVED) {
            return Ok(page.value(at));
        }
        match self.extent_at(address.into()) {
            Some((cells, extent)) => Ok(extent.get((u64::from(address) - cells.start()) as usize)),
            None if page.is_some() => Err(DiskError::Reserved(address)),
            None => self.check_unreserved(Cells::one(address)).map(|()| Value::EMPTY),
        }
    }

    #[inline]
    pub fn set(&mut self, address: u32, value: Value) -> Result<(), DiskError> {
        let (number, at) = locate(address.into());
        match self.pages.get_mut(number).and_then(SharedPage::get_mut) {
            Some(page) if page.tags[at] != RESERVED => {
                (page.tags[at], page.bits[at]) = (value.tag as u8, value.bits);
                Ok(())
            }
            _ => self.set_elsewhere(address, value),
        }
    }

    #[inline(never)]
    fn set_elsewhere(&mut self, address: u32, value: Value) -> Result<(), DiskError> {
        if let Some((cells, Extent(Content::Items(view)))) = self.extent_at_mut(address.into())
            && view.cell_type().tag == value.tag
            && view.cell_type().element.holds(value.bits)
            && let Some(item) = view.items_mut(Cells::one(address).positions_in(cells))?
        {
            item.fill(value.bits);
            return Ok(());
        }
        self.check_unreserved(Cells::one(address))?;
        let run = ValueRun::Cells { tags: &[value.tag as u8], bits: &[value.bits] };
        Ok(self.write_cells(Cells::one(address), run)?)
    }

    /// Fetches nothing.
    #[inline]
    pub fn holding(&self, address: u32) -> Holding {
        /// Shorter runs are mostly fields of records, or scalars side by side.
        const RUN: usize = 4;
        if let Some((_, extent)) = self.extent_at(address.into()) {
            return Holding::Extent(extent.cell_type().element);
        }
        let (number, at) = locate(address.into());
        let Some(page) = self.pages.get(number) else { return Holding::Empty };
        if !page.is_here() {
            return Holding::Mixed;
        }
        let Value { tag, bits } = page.value(at);
        let is_alike = |other: &&u8| **other == tag as u8;
        let run = page.tags[at..].iter().take(RUN).take_while(is_alike).count()
            + page.tags[..at].iter().rev().take(RUN).take_while(is_alike).count();
        match crate::CellType::starting(tag, 0) {
            _ if tag == Tag::Empty => Holding::Empty,
            Some(start) if run >= RUN && start.element.holds(bits) => Holding::Run(start.element),
            Some(_) if run >= RUN => Holding::Run(Element::I64),
            _ => Holding::Mixed,
        }
    }

    #[inline(always)]
    pub fn check_unreserved(&self, cells: Cells) -> Result<(), DiskError> {
        self.first_reserved(cells).map_or(Ok(()), |(found, _)| {
            Err(DiskError::Reserved(found.start().max(cells.start()) as u32))
        })
    }

    /// The first reserved range that has any of `cells`, and the fork that it waits for.
    #[inline]
    pub fn first_reserved(&self, cells: Cells) -> Option<(Cells, u64)> {
        self.more.as_ref()?.reservations.first_in(cells).map(|(found, &fork)| (found, fork))
    }

    /// Drops the values of `cells`, none of which is reserved.
    #[inline]
    pub fn reserve(&mut self, cells: Cells, fork: u64) {
        if !cells.is_empty() {
            if self.cut_extents(cells) {
                Reshaping::Reserved.note();
            }
            self.cover(cells);
            self.more().reservations.insert(cells, fork);
        }
    }

    /// Ends a reservation. The caller then overwrites all its cells.
    #[inline]
    pub fn unreserve(&mut self, cells: Cells) {
        if !cells.is_empty() {
            self.more().reservations.remove(cells);
        }
    }

    #[inline]
    fn more(&mut self) -> &mut More {
        self.more.get_or_insert_with(|| {
            // With the first node of a map.
            let _charge = crate::budget::Charge::new(size_of::<More>() + 256);
            Box::new(More { _charge, ..More::default() })
        })
    }

    #[inline]
    pub(crate) fn watcher(&mut self) -> u64 {
        *self.watcher.get_mut()
    }

    /// Starts an empty list of what goes stale, for `watcher`.
    #[inline]
    pub(crate) fn watch(&mut self, watcher: u64) {
        *self.watcher.get_mut() = watcher;
        self.stale.clear();
    }

    /// One of the pages and ranges that were created, replaced, shared or dropped while
    /// [watched](Disk::watch). It may come more than once.
    #[inline]
    pub(crate) fn take_stale(&mut self) -> Option<Stale> {
        self.stale.pop()
    }

    #[inline]
    fn mark_stale(&mut self, stale: Stale) {
        if self.watcher() != UNWATCHED && self.stale.last() != Some(&stale) {
            self.stale.push(stale);
        }
    }
}
