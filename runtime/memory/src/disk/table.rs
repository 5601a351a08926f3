//! Which pages a disk has.

use super::SharedPage;
use crate::budget;
use std::collections::BTreeMap;

/// What an entry of the map takes, in nodes that are half full.
const ENTRY_BYTES: usize = 48;

#[derive(Debug, Default)]
pub struct PageTable {
    /// Page 0 is all that most tasks use, so it needs no map.
    first: Option<SharedPage>,
    others: BTreeMap<u32, SharedPage>,
}

impl PageTable {
    #[inline]
    pub fn get(&self, number: u32) -> Option<&SharedPage> {
        if number == 0 { self.first.as_ref() } else { self.others.get(&number) }
    }

    #[inline]
    pub fn get_mut(&mut self, number: u32) -> Option<&mut SharedPage> {
        if number == 0 { self.first.as_mut() } else { self.others.get_mut(&number) }
    }

    /// Sets or removes a page.
    pub fn replace(&mut self, number: u32, page: Option<SharedPage>) {
        let before = self.others.len();
        let old = match page {
            _ if number == 0 => std::mem::replace(&mut self.first, page),
            Some(page) => self.others.insert(number, page),
            None => self.others.remove(&number),
        };
        budget::charge(self.others.len() * ENTRY_BYTES);
        budget::release(before * ENTRY_BYTES);
        if let Some(old) = old {
            old.recycle();
        }
    }

    /// The first page whose number is at least `number`.
    #[inline]
    pub fn next(&self, number: u32) -> Option<(u32, &SharedPage)> {
        match &self.first {
            Some(first) if number == 0 => Some((0, first)),
            _ => self.others.range(number..).next().map(|(&number, page)| (number, page)),
        }
    }

    /// In the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &SharedPage)> + Clone {
        let others = self.others.iter().map(|(&number, page)| (number, page));
        self.first.iter().map(|first| (0, first)).chain(others)
    }

    pub fn len(&self) -> usize {
        usize::from(self.first.is_some()) + self.others.len()
    }
}

impl Drop for PageTable {
    #[inline]
    fn drop(&mut self) {
        if let Some(first) = self.first.take() {
            first.recycle();
        }
        if !self.others.is_empty() {
            budget::release(self.others.len() * ENTRY_BYTES);
            std::mem::take(&mut self.others).into_values().for_each(SharedPage::recycle);
        }
    }
}
