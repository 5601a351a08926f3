//! One thread's table from page numbers to addresses, through which hot code reaches cells.
#![allow(unsafe_code)]

use crate::disk::{Disk, PAGE_CELLS, Page, UNWATCHED};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How many pages a disk has room for.
pub const PAGES: usize = (1 << 32) / PAGE_CELLS;

/// Which cells compiled code expects to load and store.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// Quicker, and may trap at any other cell.
    FirstPage,
    Anywhere,
}

/// The address of each page, or null if it is not mapped. Handlers and machine code read this.
#[repr(C)]
pub struct PageAddresses {
    pub readable: [*const Page; PAGES],
    pub writable: [*mut Page; PAGES],
}

/// Keeps a [`PageAddresses`] in step with one disk at a time.
///
/// Each attachment has a token that is never used again, and the disk holds it too. So a disk that
/// is not the one whose pages are mapped, or that another cache has watched since, is recognised.
pub struct PageCache {
    addresses: NonNull<PageAddresses>,
    /// The pages that may have entries.
    mapped: Vec<u32>,
    token: u64,
}

// SAFETY: the cache alone writes its table, and follows the addresses in it only while it borrows
// their disk.
unsafe impl Send for PageCache {}

/// A page cache that is up to date with the disk that it borrows.
pub struct Attached<'a> {
    cache: &'a mut PageCache,
    disk: &'a mut Disk,
    /// The cache's, at hand for loops that look up a page in every lane.
    addresses: NonNull<PageAddresses>,
}

/// Tokens are taken in blocks, so that threads do not contend for the counter at each task switch.
const TOKENS_PER_BLOCK: u64 = 1 << 16;

fn new_block_of_tokens() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(UNWATCHED + TOKENS_PER_BLOCK);
    NEXT.fetch_add(TOKENS_PER_BLOCK, Relaxed)
}

impl PageCache {
    /// The table is the caller's memory, so that it can lie where handlers find it without a pointer.
    ///
    /// # Safety
    /// `addresses` is all zeros. For as long as the cache is used it stays valid, nothing else
    /// writes to it, and no reference to it is held across a call of the cache.
    pub unsafe fn new(addresses: NonNull<PageAddresses>) -> PageCache {
        PageCache { addresses, mapped: Vec::new(), token: new_block_of_tokens() }
    }

    /// Drops the entries that do not hold for `disk` as it is now.
    #[inline]
    pub fn attach<'a>(&'a mut self, disk: &'a mut Disk) -> Attached<'a> {
        if disk.watcher() != self.token {
            self.start_watching(disk);
        }
        if disk.has_stale() {
            disk.drain_stale().for_each(|page| self.unmap(page));
        }
        Attached { addresses: self.addresses, cache: self, disk }
    }

    /// Forgets all pages, and lets `disk` stop listing those that go stale.
    #[inline]
    pub fn detach(&mut self, disk: &mut Disk) {
        disk.watch(UNWATCHED);
        self.clear();
    }

    /// Forgets all pages.
    #[inline]
    pub fn clear(&mut self) {
        while let Some(page) = self.mapped.pop() {
            self.unmap(page);
        }
    }

    fn start_watching(&mut self, disk: &mut Disk) {
        self.clear();
        self.token += 1;
        if self.token.is_multiple_of(TOKENS_PER_BLOCK) {
            self.token = new_block_of_tokens();
        }
        disk.watch(self.token);
    }

    #[inline]
    fn unmap(&mut self, page: u32) {
        let (addresses, entry) = (self.addresses_mut(), page as usize % PAGES);
        // Writing a null that is there already would make the table's own page take memory.
        if !addresses.readable[entry].is_null() {
            (addresses.readable[entry], addresses.writable[entry]) = (ptr::null(), ptr::null_mut());
        }
    }

    #[inline]
    fn addresses_mut(&mut self) -> &mut PageAddresses {
        // SAFETY: the contract of `new`.
        unsafe { self.addresses.as_mut() }
    }
}

impl Attached<'_> {
    /// The page, which compiled code can read from now on. `None` if it does not exist.
    #[inline]
    pub fn page(&mut self, number: u32) -> Option<&Page> {
        if !self.is_mapped(number, false) {
            self.map(number, false);
        }
        // SAFETY: a mapped page is one of the borrowed disk's.
        unsafe { self.addresses.as_ref().readable[number as usize].as_ref() }
    }

    /// The page, which compiled code can write from now on. `None` is the memory limit.
    #[inline]
    pub fn page_mut(&mut self, number: u32) -> Option<&mut Page> {
        if !self.is_mapped(number, true) {
            self.map(number, true);
        }
        // SAFETY: a page that is mapped for writing belongs to the borrowed disk alone.
        unsafe { self.addresses.as_ref().writable[number as usize].as_mut() }
    }

    #[inline]
    pub fn addresses(&self) -> *const PageAddresses {
        self.addresses.as_ptr()
    }

    #[inline]
    pub fn is_mapped(&self, number: u32, for_writing: bool) -> bool {
        // SAFETY: the cache is borrowed, so its table is valid.
        let (addresses, entry) = (unsafe { self.addresses.as_ref() }, number as usize);
        !if for_writing {
            addresses.writable[entry].is_null()
        } else {
            addresses.readable[entry].is_null()
        }
    }

    #[cold]
    fn map(&mut self, number: u32, for_writing: bool) {
        // A page that goes stale again and again is listed each time.
        if self.cache.mapped.len() > 2 * PAGES {
            self.cache.clear();
        }
        let (readable, writable) = if for_writing {
            let Ok(page) = self.disk.page_mut(number) else { return };
            let page = ptr::from_mut(page);
            // Only this page can have gone stale, and its entries are being replaced.
            self.disk.drain_stale().for_each(drop);
            (page.cast_const(), page)
        } else {
            let Some(page) = self.disk.page(number) else { return };
            (ptr::from_ref(page), ptr::null_mut())
        };
        let addresses = self.cache.addresses_mut();
        (addresses.readable[number as usize], addresses.writable[number as usize]) =
            (readable, writable);
        self.cache.mapped.push(number);
    }
}
