//! A cache with its disk: opening windows, mapping pages, and safe access through both.
#![allow(unsafe_code)]

use super::{Cache, PAGES, Sites, Tables, Window};
use crate::dense::{Bounds, Content};
use crate::disk::{Disk, locate, page_around};
use crate::{Cells, Items, ItemsMut, Page, RESERVED};
use std::ptr::{self, NonNull};
use xvm_bytecode::{Element, Tag, Value};

/// A cache that is up to date with the disk that it borrows.
pub struct Attached<'a> {
    pub(super) cache: &'a mut Cache,
    pub(super) disk: &'a mut Disk,
    /// The cache's, at hand for loops that look up a cell in every lane.
    tables: NonNull<Tables>,
    lookups: usize,
}

/// Reads a disk that cannot change meanwhile, so that several of its arrays can be in use at once.
pub struct Reader<'r, 'a>(&'r mut Attached<'a>);

/// Where a cell is held, with its neighbours. The `u32` is the address of the first.
pub enum Readable<'a> {
    /// Not all its cells are its own.
    Page(&'a Page),
    Items(u32, Tag, Items<'a>),
    Repeated(Cells, Value),
}

/// As [`Readable`].
pub enum Writable<'a> {
    Page(&'a mut Page),
    Items(u32, ItemsMut<'a>),
}

impl<'a> Attached<'a> {
    #[inline]
    pub(super) fn new(cache: &'a mut Cache, disk: &'a mut Disk) -> Attached<'a> {
        Attached { tables: cache.tables, cache, disk, lookups: 0 }
    }

    /// Makes these the sites of the [tables](Attached::tables).
    #[inline]
    pub fn select(&mut self, sites: &Sites) {
        self.cache.select(sites);
    }

    /// They stay current until the disk is changed by other means than these.
    #[inline]
    pub fn tables(&self) -> *mut Tables {
        self.tables.as_ptr()
    }

    #[inline(always)]
    pub(super) fn current(&self) -> &Tables {
        // SAFETY: the cache is borrowed, so its tables are valid.
        unsafe { self.tables.as_ref() }
    }

    /// Lets the disk gather what has been written. Cells may move.
    #[inline]
    pub fn settle(&mut self) {
        self.disk.settle();
        self.cache.catch_up(self.disk);
    }

    /// It changes whenever a window is closed.
    pub fn closings(&self) -> u64 {
        self.cache.closings
    }

    /// How often it has been asked where a cell is [readable](Reader::readable) or writable.
    pub fn lookups(&self) -> usize {
        self.lookups
    }

    pub fn reader(&mut self) -> Reader<'_, 'a> {
        Reader(self)
    }

    /// Widens the cell's extent, or moves the cell to its page, so that it can take the value.
    /// `wanted` is the element to prefer. `None` is the memory limit, or a reserved cell.
    pub fn make_writable(
        &mut self,
        address: u32,
        Value { tag, bits }: Value,
        wanted: Option<Element>,
    ) -> Option<()> {
        let (number, at) = locate(address.into());
        match self.disk.extent_at(address.into()).map(|(_, extent)| extent.cell_type()) {
            Some(had) if had.tag == tag && had.is_valid() => {
                let bounds = Bounds::of(tag == Tag::Double, [bits].into_iter());
                return self.open_to_write(address, bounds, wanted).map(drop);
            }
            Some(_) => self.demote_around(address)?,
            None => self.disk.check_unreserved(Cells::one(address)).ok()?,
        }
        (self.page_mut(number)?.tags[at] != RESERVED).then_some(())
    }

    /// Where a value with this tag can be written to the cell as it is held now. `None` if that
    /// takes a change of type, or more memory than there is. A page's cell may be [`RESERVED`].
    ///
    /// Until the disk is [settled](Attached::settle), no cell becomes any less writable.
    #[inline(always)]
    pub fn writable(&mut self, address: u32, tag: Tag) -> Option<Writable<'_>> {
        self.lookups += 1;
        let (number, at) = locate(address.into());
        // SAFETY: a page that is mapped for writing belongs to the borrowed disk alone.
        let page = unsafe { self.current().writable[number as usize].as_mut() };
        if let Some(page) = page.filter(|page| page.tags[at] != RESERVED) {
            return Some(Writable::Page(page));
        }
        let window = match self.current().find(address.into(), true) {
            Some(&window) => window,
            None => match self.disk.extent_at(address.into()) {
                None => return self.page_mut(number).map(Writable::Page),
                Some((_, extent)) if extent.cell_type().tag != tag => return None,
                Some(_) => self.open_to_write(address, Bounds::ZERO, None)?,
            },
        };
        // SAFETY: a window for writing is live and the borrowed disk's alone.
        let items = ItemsMut::new(window.element, unsafe { &mut *span(&window) });
        (window.tag == tag as u8).then_some(Writable::Items(window.first as u32, items))
    }

    /// Moves a cell to its page, which is then the disk's own. The caller may mark it [`RESERVED`]
    /// there while it holds the value itself. `None` is the memory limit.
    #[inline]
    pub fn page_for(&mut self, address: u32) -> Option<&mut Page> {
        let (number, at) = locate(address.into());
        if self.page_mut(number)?.tags[at] == RESERVED
            && self.disk.extent_at(address.into()).is_some()
        {
            self.disk.demote(Cells::one(address)).ok()?;
            self.cache.catch_up(self.disk);
        }
        self.page_mut(number)
    }

    /// `None` is the memory limit.
    #[inline]
    pub fn page_mut(&mut self, number: u32) -> Option<&mut Page> {
        if self.current().writable[number as usize].is_null() {
            self.map(number, true)?;
        }
        // SAFETY: a page that is mapped for writing belongs to the borrowed disk alone.
        unsafe { self.current().writable[number as usize].as_mut() }
    }

    #[cold]
    pub(super) fn map(&mut self, number: u32, for_writing: bool) -> Option<&Page> {
        if for_writing || self.current().readable[number as usize].is_null() {
            // A page that goes stale again and again is listed each time.
            if self.cache.mapped.len() > 2 * PAGES {
                self.cache.forget_cells();
            }
            let (readable, writable) = if for_writing {
                let page = ptr::from_mut(self.disk.page_mut(number).ok()?);
                (page.cast_const(), page)
            } else {
                (ptr::from_ref(self.disk.page(number)?), ptr::null_mut())
            };
            self.cache.catch_up(self.disk);
            let tables = self.cache.tables_mut();
            (tables.readable[number as usize], tables.writable[number as usize]) =
                (readable, writable);
            self.cache.mapped.push(number);
        }
        // SAFETY: a mapped page is one of the borrowed disk's.
        unsafe { self.current().readable[number as usize].as_ref() }
    }

    /// The open window that holds a cell, which the hints did not lead to.
    fn reopen(&mut self, address: u32, is_store: bool) -> Option<Window> {
        let found = self.cache.last_before(u64::from(address) + 1, is_store);
        let (position, cells) = found.filter(|found| found.1.contains(address))?;
        self.cache.hint(address, cells, position, is_store);
        Some(self.current().windows[usize::from(is_store)][position as usize])
    }

    /// `None` if the cell lies in no extent.
    #[inline(never)]
    pub(super) fn open_to_read(&mut self, address: u32) -> Option<Window> {
        self.reopen(address, false).or_else(|| {
            let (whole, extent) = self.disk.extent_at(address.into())?;
            let position = Cells::one(address).positions_in(whole).start;
            let (cells, base) = match &extent.0 {
                Content::Items(view) => {
                    (whole.part(view.readable_around(position)), Err(view.as_ptr()))
                }
                Content::Repeated { bits, .. } => (whole, Ok(*bits)),
            };
            Some(self.add(address, whole, cells, base, false))
        })
    }

    /// The cell lies in an extent, and values within `bounds` are to be written to it.
    #[inline(never)]
    fn open_to_write(
        &mut self,
        address: u32,
        bounds: Bounds,
        wanted: Option<Element>,
    ) -> Option<Window> {
        if let Some(window) = self.reopen(address, true).filter(|it| bounds.fit(it.element)) {
            return Some(window);
        }
        let is_valid = self.disk.extent_at(address.into())?.1.cell_type().is_valid();
        let owned = is_valid && self.disk.own(address.into(), bounds, wanted).is_ok();
        self.cache.catch_up(self.disk);
        let (whole, extent) = self.disk.extent_at_mut(address.into()).filter(|_| owned)?;
        let view = extent.view_mut()?;
        let run = view.writable_around(Cells::one(address).positions_in(whole).start).ok()?;
        let (cells, base) = (whole.part(run), Err(view.as_ptr()));
        (!cells.is_empty()).then(|| self.add(address, whole, cells, base, true))
    }

    /// Moves the cells around one that is to get another type to their page.
    fn demote_around(&mut self, address: u32) -> Option<()> {
        let (whole, _) = self.disk.extent_at(address.into())?;
        let demoted = self.disk.demote(whole.within(page_around(address.into())));
        self.cache.catch_up(self.disk);
        demoted.ok()
    }

    /// `base` is a repeated value, or else the address of the first element of `whole`.
    fn add(
        &mut self,
        address: u32,
        whole: Cells,
        cells: Cells,
        base: Result<u64, *mut u8>,
        is_store: bool,
    ) -> Window {
        let cell_type = self.disk.extent_at(address.into()).expect("it lies in one").1.cell_type();
        let bytes_before = (whole.start() as usize).wrapping_mul(cell_type.element.bytes());
        let window = Window {
            first: cells.start() as i64,
            len: cells.len(),
            base: base.map_or_else(
                |first| first.wrapping_sub(bytes_before),
                |bits| ptr::without_provenance_mut(bits as usize),
            ),
            element: cell_type.element,
            tag: cell_type.tag as u8,
            is_repeated: base.is_ok(),
            padding: 0,
        };
        let position = self.cache.add(cells, window, is_store);
        self.cache.hint(address, cells, position, is_store);
        window
    }
}

impl<'r> Reader<'r, '_> {
    pub fn lookups(&self) -> usize {
        self.0.lookups
    }

    /// `None` if the cell is empty or reserved.
    #[inline(always)]
    pub fn readable(&mut self, address: u32) -> Option<Readable<'r>> {
        let cells = &mut *self.0;
        cells.lookups += 1;
        let (number, at) = locate(address.into());
        // SAFETY: a mapped page is one of the disk's, which nothing changes during `'r`.
        let page = |cells: &Attached| unsafe { cells.current().readable[number as usize].as_ref() };
        if let Some(page) = page(cells).filter(|page| page.tags[at] != RESERVED) {
            return Some(Readable::Page(page));
        }
        let window = match cells.current().find(address.into(), false) {
            Some(&window) => window,
            None => match cells.open_to_read(address) {
                Some(window) => window,
                None => {
                    cells.map(number, false)?;
                    return page(cells).map(Readable::Page);
                }
            },
        };
        let (first, tag) = (window.first as u32, Tag::from_byte(window.tag)?);
        Some(if window.is_repeated {
            let value = Value { tag, bits: window.base.addr() as u64 };
            Readable::Repeated(Cells::between(first.into(), u64::from(first) + window.len), value)
        } else {
            // SAFETY: an open window's cells are the disk's. They outlast the window, as nothing
            // changes the disk during `'r`.
            Readable::Items(first, tag, Items::new(window.element, unsafe { &*span(&window) }))
        })
    }
}

/// The bytes of a window that is not repeated.
#[inline(always)]
fn span(window: &Window) -> *mut [u8] {
    let size = window.element.bytes();
    let start = window.base.wrapping_add((window.first as usize).wrapping_mul(size));
    ptr::slice_from_raw_parts_mut(start, window.len as usize * size)
}
