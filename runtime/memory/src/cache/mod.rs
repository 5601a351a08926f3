//! One thread's tables, through which hot code reaches the cells of a disk.
#![allow(unsafe_code)]

mod attached;
mod misses;
mod route;
mod sites;
mod tables;
#[cfg(test)]
pub(crate) mod tests;

pub use attached::{Attached, Readable, Reader, Writable};
pub use misses::Lesson;
pub use route::{Aspect, Route, Routing, Site};
pub use sites::Sites;
pub use tables::{FINE_CELLS, FINE_HINTS, HINTS, PAGES, SiteWindow, Tables, Window};

use crate::disk::{Disk, Stale, UNWATCHED, page_around};
use crate::{Cells, PAGE_CELLS};
use foldhash::HashMap;
use sites::SiteWindows;
use std::collections::BTreeMap;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tables::{LAST, MAX_WINDOWS};

/// Windows are kept for the code that ran last, up to about this many sites.
const MAX_IDLE_SITES: usize = 1 << 15;

/// Keeps [`Tables`] in step with one disk at a time.
///
/// Each attachment has a token that is never used again, and the disk holds it too. So a disk that
/// is not the one whose cells are in the tables, or that another cache has watched since, is recognised.
pub struct Cache {
    tables: NonNull<Tables>,
    /// The pages that may have entries.
    mapped: Vec<u32>,
    /// The windows for reading, and those for writing.
    open: [OpenWindows; 2],
    /// How many times windows have been closed.
    closings: u64,
    running: Option<SiteWindows>,
    idle: HashMap<u64, SiteWindows>,
    idle_sites: usize,
    token: u64,
}

/// Windows that do not overlap.
#[derive(Default)]
struct OpenWindows {
    /// Each one's position in the tables, by its first cell.
    positions: BTreeMap<u32, u32>,
    /// Positions that were used before. With none, the next is one more than there are windows.
    free: Vec<u32>,
}

// SAFETY: the cache alone writes its tables, and follows the addresses in them only while it borrows
// their disk.
unsafe impl Send for Cache {}

/// Tokens are taken in blocks, so that threads do not contend for the counter at each task switch.
const TOKENS_PER_BLOCK: u64 = 1 << 16;

fn new_block_of_tokens() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(UNWATCHED + TOKENS_PER_BLOCK);
    NEXT.fetch_add(TOKENS_PER_BLOCK, Relaxed)
}

impl Cache {
    /// The tables are the caller's memory, so that they can lie where handlers find them without a
    /// pointer.
    ///
    /// # Safety
    /// `tables` is all zeros. For as long as the cache is used it stays valid, no reference to it is
    /// held across a call of the cache, and nothing else writes to it but its own methods.
    pub unsafe fn new(tables: NonNull<Tables>) -> Cache {
        Cache {
            tables,
            mapped: Vec::new(),
            open: Default::default(),
            closings: 0,
            running: None,
            idle: HashMap::default(),
            idle_sites: 0,
            token: new_block_of_tokens(),
        }
    }

    /// Drops the entries that do not hold for `disk` as it is now.
    #[inline]
    pub fn attach<'a>(&'a mut self, disk: &'a mut Disk) -> Attached<'a> {
        if disk.watcher() != self.token {
            self.start_watching(disk);
        }
        self.catch_up(disk);
        Attached::new(self, disk)
    }

    #[inline]
    fn catch_up(&mut self, disk: &mut Disk) {
        while let Some(stale) = disk.take_stale() {
            match stale {
                Stale::Page(number) => self.unmap(number),
                Stale::Extent(cells) => {
                    [false, true].into_iter().for_each(|it| self.close(cells, it))
                }
            }
        }
    }

    /// Makes these the tables' sites.
    #[inline]
    pub fn select(&mut self, sites: &Sites) {
        if self.running.as_ref().is_none_or(|running| running.id != sites.id) {
            self.switch_to(sites);
        }
    }

    fn switch_to(&mut self, sites: &Sites) {
        let known =
            self.idle.remove(&sites.id).inspect(|it| self.idle_sites -= 1 + it.misses.len());
        let mut next = known.unwrap_or_else(|| SiteWindows::new(sites, self.tables.as_ptr()));
        if next.closings != self.closings {
            next.first_open = next.close(next.first_open, |_| true);
        }
        let tables = self.tables_mut();
        tables.sites = next.as_ptr();
        let first_open = std::mem::replace(&mut tables.first_open, next.first_open);
        if let Some(mut last) = self.running.replace(next) {
            if self.idle_sites > MAX_IDLE_SITES {
                (self.idle, self.idle_sites) = (HashMap::default(), 0);
            }
            (last.first_open, last.closings) = (first_open, self.closings);
            self.idle_sites += 1 + last.misses.len();
            self.idle.insert(last.id, last);
        }
    }

    /// Forgets all cells, and lets `disk` stop listing those that go stale.
    #[inline]
    pub fn detach(&mut self, disk: &mut Disk) {
        disk.watch(UNWATCHED);
        self.forget_cells();
    }

    /// Forgets all cells and all code. The tables may then be set to zeros.
    pub fn clear(&mut self) {
        self.forget_cells();
        (self.running, self.idle_sites) = (None, 0);
        self.idle.clear();
        self.tables_mut().first_open = LAST;
    }

    #[inline]
    fn forget_cells(&mut self) {
        while let Some(page) = self.mapped.pop() {
            self.unmap(page);
        }
        for is_store in [false, true] {
            if !self.open[usize::from(is_store)].positions.is_empty() {
                self.close(Cells::inclusive(0, u32::MAX), is_store);
            }
        }
    }

    fn start_watching(&mut self, disk: &mut Disk) {
        self.forget_cells();
        self.token += 1;
        if self.token.is_multiple_of(TOKENS_PER_BLOCK) {
            self.token = new_block_of_tokens();
        }
        disk.watch(self.token);
    }

    #[inline]
    fn unmap(&mut self, page: u32) {
        let (tables, entry) = (self.tables_mut(), page as usize % PAGES);
        // Writing a null that is there already would make the table's own page take memory.
        if !tables.readable[entry].is_null() {
            (tables.readable[entry], tables.writable[entry]) = (ptr::null(), ptr::null_mut());
        }
    }

    /// The position of the last open window that starts before `end`, and its cells.
    fn last_before(&self, end: u64, is_store: bool) -> Option<(u32, Cells)> {
        let side = usize::from(is_store);
        let (&first, &position) =
            self.open[side].positions.range(..=(end - 1) as u32).next_back()?;
        let len = self.tables().windows[side][position as usize].len;
        Some((position, Cells::between(first.into(), u64::from(first) + len)))
    }

    /// Closes the windows that have any of `cells`, of which there are some.
    fn close(&mut self, cells: Cells, is_store: bool) {
        let (side, mut closed) = (usize::from(is_store), None::<Cells>);
        while let Some((position, last)) = self.last_before(cells.end(), is_store)
            && last.end() > cells.start()
        {
            self.tables_mut().windows[side][position as usize] = Window::CLOSED;
            self.open[side].positions.remove(&(last.start() as u32));
            self.open[side].free.push(position);
            closed = Some(Cells::between(last.start(), closed.unwrap_or(last).end()));
        }
        let Some(closed) = closed else { return };
        self.closings += 1;
        let head = self.tables().first_open;
        if let Some(running) = &mut self.running {
            // A site's window is a copy of an open one, so its first cell tells which.
            let head = running.close(head, |own| {
                let first = own.window.first.wrapping_add(own.site.displacement);
                own.site.is_store == is_store && closed.contains(first as u32)
            });
            self.tables_mut().first_open = head;
        }
    }

    /// Adds a window in place of those that it overlaps.
    fn add(&mut self, cells: Cells, window: Window, is_store: bool) -> u32 {
        let side = usize::from(is_store);
        let is_full = self.open[side].positions.len() == MAX_WINDOWS - 1;
        self.close(if is_full { Cells::inclusive(0, u32::MAX) } else { cells }, is_store);
        let open = &mut self.open[side];
        let position = open.free.pop().unwrap_or(open.positions.len() as u32 + 1);
        open.positions.insert(cells.start() as u32, position);
        self.tables_mut().windows[side][position as usize] = window;
        position
    }

    /// Lets hot code find the window at `position`, which has `cells`, from the page of `address`.
    fn hint(&mut self, address: u32, cells: Cells, position: u32, is_store: bool) {
        let (tables, side) = (self.tables_mut(), usize::from(is_store));
        let (page, hint) = (page_around(address.into()), address as usize / PAGE_CELLS % HINTS);
        let held = cells.within(page);
        tables.latest[side] = position;
        tables.hints[side][hint] = if held == page { position } else { 0 };
        if held != page {
            // A hint that it shares with a neighbour stays with the one that was last reached there.
            let whole =
                (held.start() as usize).div_ceil(FINE_CELLS)..held.end() as usize / FINE_CELLS;
            for fine in whole.chain([address as usize / FINE_CELLS]) {
                tables.fine_hints[side][fine % FINE_HINTS] = position;
            }
        }
    }

    #[inline]
    fn tables(&self) -> &Tables {
        // SAFETY: the contract of `new`.
        unsafe { self.tables.as_ref() }
    }

    #[inline]
    fn tables_mut(&mut self) -> &mut Tables {
        // SAFETY: the contract of `new`.
        unsafe { self.tables.as_mut() }
    }
}
