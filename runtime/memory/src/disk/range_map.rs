//! Ranges of cells that do not overlap, each with a value.

use crate::{Cells, budget};
use std::collections::BTreeMap;

/// A map from disjoint ranges, whose entries are booked.
#[derive(Debug)]
pub struct RangeMap<T> {
    /// By the first cell, with the last.
    entries: BTreeMap<u32, (u32, T)>,
}

impl<T> RangeMap<T> {
    /// In nodes that are half full.
    const ENTRY_BYTES: usize = 2 * size_of::<(u32, u32, T)>();

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    pub fn at(&self, address: u64) -> Option<(Cells, &T)> {
        let address = u32::try_from(address).ok().filter(|_| !self.is_empty())?;
        let (&first, (last, value)) = self.entries.range(..=address).next_back()?;
        (address <= *last).then(|| (Cells::inclusive(first, *last), value))
    }

    #[inline]
    pub fn at_mut(&mut self, address: u64) -> Option<(Cells, &mut T)> {
        let address = u32::try_from(address).ok().filter(|_| !self.is_empty())?;
        let (&first, (last, value)) = self.entries.range_mut(..=address).next_back()?;
        (address <= *last).then(|| (Cells::inclusive(first, *last), value))
    }

    /// The values of two different entries, by their ranges.
    pub fn two_mut(&mut self, a: Cells, b: Cells) -> Option<(&mut T, &mut T)> {
        let (a, b) = (a.start() as u32, b.start() as u32);
        let mut between = self.entries.range_mut(a.min(b)..=a.max(b));
        let (low, high) = (&mut between.next()?.1.1, &mut between.next_back()?.1.1);
        Some(if a < b { (low, high) } else { (high, low) })
    }

    /// The first entry that has any of `cells`.
    #[inline]
    pub fn first_in(&self, cells: Cells) -> Option<(Cells, &T)> {
        if self.is_empty() || cells.is_empty() {
            return None;
        }
        self.at(cells.start()).or_else(|| {
            let inside = cells.start() as u32..=(cells.end() - 1) as u32;
            let (&first, (last, value)) = self.entries.range(inside).next()?;
            Some((Cells::inclusive(first, *last), value))
        })
    }

    /// The entries that have any of `cells`, in order.
    pub fn all_in(&self, mut cells: Cells) -> impl Iterator<Item = (Cells, &T)> + Clone {
        std::iter::from_fn(move || {
            self.first_in(cells).inspect(|(found, _)| cells = cells.since(found.end()))
        })
    }

    /// No entry has any of `cells`, and there are some.
    #[inline]
    pub fn insert(&mut self, cells: Cells, value: T) {
        debug_assert!(!cells.is_empty() && self.first_in(cells).is_none());
        budget::charge(Self::ENTRY_BYTES);
        self.entries.insert(cells.start() as u32, ((cells.end() - 1) as u32, value));
    }

    /// `cells` are those of an entry.
    #[inline]
    pub fn remove(&mut self, cells: Cells) -> T {
        budget::release(Self::ENTRY_BYTES);
        self.entries.remove(&(cells.start() as u32)).expect("it is an entry").1
    }
}

impl<T> Default for RangeMap<T> {
    #[inline]
    fn default() -> Self {
        RangeMap { entries: BTreeMap::new() }
    }
}

impl<T> Drop for RangeMap<T> {
    #[inline]
    fn drop(&mut self) {
        budget::release(self.entries.len() * Self::ENTRY_BYTES);
    }
}
