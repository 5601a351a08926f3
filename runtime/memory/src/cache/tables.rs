//! What handlers and machine code read to find a cell.
//!
//! A *window* is a run of an extent that may be read, or written, with no further check. Each load
//! and store has the one that it used last, so mostly a cell costs one comparison of its address. A
//! cell outside that is a *miss*, and is looked for among all the open windows and mapped pages.
//!
//! The tables are *current* while the cache that keeps them is attached to a disk, and that disk has
//! not changed since. Then every window and page in them is live.
#![allow(unsafe_code)]

use super::{Route, Site};
use crate::{PAGE_CELLS, Page, RESERVED};
use xvm_bytecode::{Element, Item, by_element};

/// How many pages a disk has room for.
pub const PAGES: usize = (1 << 32) / PAGE_CELLS;
/// Pages that lie this many apart share a hint.
pub const HINTS: usize = 1 << 18;
/// A page that several extents share has a hint for each so many cells.
pub const FINE_CELLS: usize = 8;
pub const FINE_HINTS: usize = 1 << 20;
pub(super) const MAX_WINDOWS: usize = 1 << 17;

/// One miss in this many is refused, so that the cache gets to see what is being missed.
pub(super) const MISSES_PER_SAMPLE: u32 = 64;

/// A run of cells of one type. All zeros is a window with none.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Window {
    /// The lowest index that it holds. An index is an address, less the displacement of a site.
    pub first: i64,
    pub len: u64,
    /// Where the element with the index 0 would be.
    pub base: *mut u8,
    pub element: Element,
    pub tag: u8,
    /// Whether `base` is no address, but the bits of every cell. Only a window for reading can be.
    pub is_repeated: bool,
    /// Zero, so that the three bytes before it can be compared as one word.
    pub padding: u8,
}

/// A load or store, with the window that it used last. That has one of its route's elements.
#[repr(C, align(64))]
pub struct SiteWindow {
    pub window: Window,
    pub site: Site,
    pub(super) misses: u32,
    /// The next in the list of sites that may have a window.
    pub(super) next_open: Link,
}

/// A site's position plus two. Zero stands for being in no list, and [`LAST`] for its end.
pub(super) type Link = u32;
pub(super) const LAST: Link = 1;

/// One thread's ways to the cells of a disk. All zeros has none.
#[repr(C)]
pub struct Tables {
    /// Those of the code that runs. One more lies before them, whose window's `base` is the tables.
    pub sites: *mut SiteWindow,
    pub(super) first_open: Link,
    /// The window that was opened or found last, for reading and for writing.
    pub(super) latest: [u32; 2],
    /// The address of each page, or null if it is not mapped.
    pub readable: [*const Page; PAGES],
    pub writable: [*mut Page; PAGES],
    /// For reading and for writing: by a cell's page, a window that may hold the cell. That window
    /// was opened for the same purpose. Zero refers to the fine hints.
    pub hints: [[u32; HINTS]; 2],
    pub fine_hints: [[u32; FINE_HINTS]; 2],
    /// For reading and for writing. The first of each is never opened.
    pub windows: [[Window; MAX_WINDOWS]; 2],
}

impl Window {
    pub const CLOSED: Window = Window {
        first: 0,
        len: 0,
        base: std::ptr::null_mut(),
        element: Element::U8,
        tag: 0,
        is_repeated: false,
        padding: 0,
    };

    #[inline(always)]
    pub fn holds(&self, index: i64) -> bool {
        (index.wrapping_sub(self.first) as u64) < self.len
    }

    /// # Safety
    /// The window is live, holds `index` and is not repeated, and `T` is its element's type.
    #[inline(always)]
    pub unsafe fn get_as<T: Item>(&self, index: i64) -> u64 {
        // SAFETY: passed on from the caller.
        unsafe { self.base.cast::<T>().wrapping_offset(index as isize).read().widen() }
    }

    /// `None` if the value does not fit.
    ///
    /// # Safety
    /// As for [`Window::get_as`], and it was opened for writing.
    #[inline(always)]
    pub unsafe fn set_as<T: Item>(&self, index: i64, bits: u64) -> Option<()> {
        let item = self.base.cast::<T>().wrapping_offset(index as isize);
        // SAFETY: passed on from the caller.
        T::holds(bits).then(|| unsafe { item.write(T::narrow(bits)) })
    }

    /// # Safety
    /// The window is live and holds `index`.
    #[inline(always)]
    pub unsafe fn get(&self, index: i64) -> u64 {
        if self.is_repeated {
            return self.base.addr() as u64;
        }
        // SAFETY: passed on from the caller.
        by_element!(self.element, T => unsafe { self.get_as::<T>(index) })
    }

    /// `None` if the value does not fit.
    ///
    /// # Safety
    /// The window is live, holds `index`, and was opened for writing.
    #[inline(always)]
    pub unsafe fn set(&self, index: i64, tag: u8, bits: u64) -> Option<()> {
        (tag == self.tag).then_some(())?;
        // SAFETY: passed on from the caller.
        by_element!(self.element, T => unsafe { self.set_as::<T>(index, bits) })
    }
}

impl Tables {
    /// Where the windows for reading, or for writing, start.
    pub const fn windows_offset(is_store: bool) -> usize {
        std::mem::offset_of!(Tables, windows)
            + is_store as usize * size_of::<[Window; MAX_WINDOWS]>()
    }

    /// The window that the hint for `address` names. It may not hold the address.
    #[inline(always)]
    pub fn hinted(&self, address: i64, is_store: bool) -> &Window {
        let (address, side) = (address as usize, usize::from(is_store));
        let hint = match self.hints[side][address / PAGE_CELLS % HINTS] {
            0 => self.fine_hints[side][address / FINE_CELLS % FINE_HINTS],
            hint => hint,
        };
        &self.windows[side][hint as usize % MAX_WINDOWS]
    }

    #[inline(always)]
    pub(super) fn find(&self, address: i64, is_store: bool) -> Option<&Window> {
        let (hinted, side) = (self.hinted(address, is_store), usize::from(is_store));
        let latest = &self.windows[side][self.latest[side] as usize % MAX_WINDOWS];
        hinted.holds(address).then_some(hinted).or(latest.holds(address).then_some(latest))
    }

    /// The tag and the bits of a cell whose page is mapped. The tag may be [`RESERVED`].
    ///
    /// # Safety
    /// The tables are current.
    #[inline(always)]
    pub unsafe fn paged(&self, address: i64) -> Option<(u8, u64)> {
        let (number, at) = (address as u64 / PAGE_CELLS as u64, address as usize % PAGE_CELLS);
        // SAFETY: a mapped page is live.
        let page = unsafe { self.readable.get(usize::try_from(number).ok()?)?.as_ref()? };
        Some((page.tags[at], page.bits[at]))
    }

    /// Writes a cell of a page that is mapped for writing, unless it is [`RESERVED`].
    ///
    /// # Safety
    /// The tables are current.
    #[inline(always)]
    pub unsafe fn set_paged(&self, address: i64, tag: u8, bits: u64) -> Option<()> {
        let (number, at) = (address as u64 / PAGE_CELLS as u64, address as usize % PAGE_CELLS);
        // SAFETY: a page that is mapped for writing is live, and the running task's alone.
        let page = unsafe { self.writable.get(usize::try_from(number).ok()?)?.as_mut()? };
        if page.tags[at] != tag {
            std::hint::cold_path();
            (page.tags[at] != RESERVED).then_some(())?;
            page.tags[at] = tag;
        }
        page.bits[at] = bits;
        Some(())
    }

    /// What a site reads of the cell at its `index`, after a miss. `None` asks for
    /// [`Attached::prepare`](super::Attached::prepare).
    ///
    /// # Safety
    /// The tables are current, and `site` is a load among their sites.
    #[inline(always)]
    pub unsafe fn load(&mut self, site: *mut SiteWindow, index: i64) -> Option<u64> {
        // SAFETY: passed on from the caller.
        unsafe {
            let address = (*site).miss(index)?;
            let Some(&window) = self.find(address, false) else {
                return self.paged(address).and_then(|(tag, bits)| (*site).site.read(tag, bits));
            };
            self.offer(site, window);
            (*site).site.read(window.tag, window.get(address))
        }
    }

    /// As [`Tables::load`].
    ///
    /// # Safety
    /// The tables are current, and `site` is a store among their sites.
    #[inline(always)]
    pub unsafe fn store(&mut self, site: *mut SiteWindow, index: i64, bits: u64) -> Option<()> {
        // SAFETY: passed on from the caller.
        unsafe {
            let (address, tag) = ((*site).miss(index)?, (*site).site.tag_byte());
            let Some(&window) = self.find(address, true) else {
                return self.set_paged(address, tag, bits);
            };
            self.offer(site, window);
            window.set(address, tag, bits)
        }
    }

    /// Makes `window` the site's own, if its code can use it.
    ///
    /// # Safety
    /// `site` is one of the sites, and `window` was opened for its purpose.
    #[inline(always)]
    unsafe fn offer(&mut self, site: *mut SiteWindow, window: Window) {
        // SAFETY: passed on from the caller.
        let (own, position) = unsafe { (&mut *site, site.offset_from(self.sites) as Link) };
        let Site { route, tag, displacement, .. } = own.site;
        if window.is_repeated
            || !route.contains(Route::of(window.element))
            || tag.is_some_and(|tag| tag as u8 != window.tag)
        {
            return;
        }
        if own.next_open == 0 {
            own.next_open = std::mem::replace(&mut self.first_open, position + 2).max(LAST);
        }
        let shift = (displacement as isize).wrapping_mul(window.element.bytes() as isize);
        let (first, base) =
            (window.first.wrapping_sub(displacement), window.base.wrapping_offset(shift));
        own.window = Window { first, base, ..window };
    }
}

const _: () = assert!(size_of::<SiteWindow>() == 64 && size_of::<Window>().is_power_of_two());

impl SiteWindow {
    /// Counts a miss, and gives its address.
    #[inline(always)]
    fn miss(&mut self, index: i64) -> Option<i64> {
        self.misses = self.misses.wrapping_add(1);
        let is_sample = self.misses.is_multiple_of(MISSES_PER_SAMPLE);
        (!is_sample).then_some(index.wrapping_add(self.site.displacement))
    }
}
