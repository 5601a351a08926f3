//! The loads and stores of compiled code, as one thread keeps them.
#![allow(unsafe_code)]

use super::tables::{LAST, Link, SiteWindow, Tables, Window};
use super::{Route, Site};
use crate::disk::Savings;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Every load and store of one piece of compiled code.
#[derive(Debug)]
pub struct Sites {
    /// No other list of the process ever has it.
    pub(super) id: u64,
    list: Box<[Site]>,
}

impl Sites {
    pub fn new(list: Vec<Site>) -> Sites {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Sites { id: NEXT_ID.fetch_add(1, Relaxed), list: list.into() }
    }

    pub fn list(&self) -> &[Site] {
        &self.list
    }
}

/// One thread's windows for some [`Sites`], and what it has learnt from their misses.
pub(super) struct SiteWindows {
    pub id: u64,
    /// A box, which handlers and machine code write to through copies of this pointer.
    windows: NonNull<[SiteWindow]>,
    /// While other code runs, the head of its list of open sites.
    pub first_open: Link,
    /// How many windows the cache had closed when other code took over.
    pub closings: u64,
    pub misses: Vec<Misses>,
}

/// What the samples of a site's misses have shown.
#[derive(Clone, Copy, Default)]
pub(super) struct Misses {
    pub savings: Savings,
    /// The time that they have cost, in jumps, beyond a fair share of the time that has passed.
    pub cost: i64,
    /// When the last sample was taken.
    pub clock: i64,
    /// The ways that they needed, while there has been a cost.
    pub needed: Route,
    /// How many more of them were of a kind that the route lacks than in another window.
    pub lead_of_kinds: i32,
}

impl SiteWindows {
    pub fn new(sites: &Sites, tables: *const Tables) -> SiteWindows {
        let closed = |site| SiteWindow { window: Window::CLOSED, site, misses: 0, next_open: 0 };
        let window = Window { base: tables.cast_mut().cast(), ..Window::CLOSED };
        let head = SiteWindow { window, ..closed(Site::default()) };
        SiteWindows {
            id: sites.id,
            windows: NonNull::from(Box::leak(
                [head].into_iter().chain(sites.list.iter().copied().map(closed)).collect(),
            )),
            first_open: LAST,
            closings: 0,
            misses: vec![Misses::default(); sites.list.len()],
        }
    }

    pub fn as_ptr(&self) -> *mut SiteWindow {
        self.windows.as_ptr().cast::<SiteWindow>().wrapping_add(1)
    }

    pub fn windows(&mut self) -> &mut [SiteWindow] {
        // SAFETY: the box is live, and no code runs while its cache is borrowed.
        unsafe { &mut self.windows.as_mut()[1..] }
    }

    /// Closes the windows that `is_stale` picks from the list at `head`, and gives its new head.
    pub fn close(&mut self, mut head: Link, is_stale: impl Fn(&SiteWindow) -> bool) -> Link {
        /// Looking at a window is cheaper than opening it again, but only so many times.
        const MOST_KEPT: usize = 64;
        let (mut kept, mut count) = (LAST, 0);
        while head > LAST {
            let site = &mut self.windows()[head as usize - 2];
            let next = std::mem::take(&mut site.next_open);
            if count == MOST_KEPT || is_stale(site) {
                site.window = Window::CLOSED;
            } else {
                (site.next_open, kept, count) = (kept, head, count + 1);
            }
            head = next;
        }
        kept
    }
}

impl Drop for SiteWindows {
    fn drop(&mut self) {
        // SAFETY: it came from a box, and the tables lead to it no more.
        drop(unsafe { Box::from_raw(self.windows.as_ptr()) });
    }
}
