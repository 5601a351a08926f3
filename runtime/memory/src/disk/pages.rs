//! The tagged pages of a disk.

use super::{Disk, Stale, locate, page_around, page_cells};
use crate::Cells;
use crate::budget::{self, Exhausted};
use crate::page::{Page, RESERVED, SharedPage};
use std::ops::Range;

impl Disk {
    /// `None` if none of the page's own cells has a value. The page may be shared.
    #[inline]
    pub(crate) fn page(&self, number: u32) -> Option<&Page> {
        self.pages.get(number).map(|page| &**page)
    }

    /// Creates the page, or copies it if it is shared; both make it stale.
    ///
    /// The caller must not overwrite a [`RESERVED`] tag. It may set that tag on a cell whose value it
    /// holds elsewhere, if it puts the value back before an instruction is stepped on cells.
    pub(crate) fn page_mut(&mut self, number: u32) -> Result<&mut Page, Exhausted> {
        let own = match self.pages.get(number) {
            Some(page) if page.is_unique() => None,
            Some(shared) => Some(SharedPage::new(|page| copy(page, shared))?),
            None => {
                let page = SharedPage::new(|page| self.blank(page, number))?;
                self.note_new_page(number);
                Some(page)
            }
        };
        if own.is_some() {
            self.replace(number, own);
        }
        Ok(self.pages.get_mut(number).and_then(SharedPage::get_mut).expect("it has one owner"))
    }

    fn blank(&self, page: &mut Page, number: u32) {
        page.tags.fill(0);
        let (Some(more), whole) = (&self.more, page_cells(number)) else { return };
        let extents = more.extents.all_in(whole).map(|entry| entry.0);
        for cells in extents.chain(more.reservations.all_in(whole).map(|entry| entry.0)) {
            page.tags[cells.within(whole).positions_in(whole)].fill(RESERVED);
        }
    }

    /// Like [`Disk::page_mut`], with one look-up if the page is ready.
    #[inline(always)]
    pub(super) fn edit<T>(
        &mut self,
        number: u32,
        edit: impl FnOnce(&mut Page) -> T,
    ) -> Result<T, Exhausted> {
        match self.pages.get_mut(number).and_then(SharedPage::get_mut) {
            Some(page) => Ok(edit(page)),
            None => self.page_mut(number).map(edit),
        }
    }

    /// `cells` lie in one page and in no extent, and `write` sets all their tags.
    #[inline(always)]
    pub(super) fn overwrite(
        &mut self,
        cells: Cells,
        write: impl FnOnce(&mut [u8], &mut [u64]),
    ) -> Result<(), Exhausted> {
        let (number, at) = in_page(cells);
        self.edit(number, |page| write(&mut page.tags[at.clone()], &mut page.bits[at]))?;
        budget::work(cells.len() as usize)
    }

    pub(super) fn replace(&mut self, number: u32, page: Option<SharedPage>) {
        self.pages.replace(number, page);
        self.mark_stale(Stale::Page(number));
    }

    /// The first of `cells` that lie in one page which exists.
    #[inline]
    pub(super) fn first_paged(&self, cells: Cells) -> Option<(Cells, &SharedPage)> {
        let (number, page) = self.pages.next(locate(cells.start()).0)?;
        Some((cells.within(page_cells(number)), page)).filter(|found| !found.0.is_empty())
    }

    /// Takes `cells` away from their pages, for an extent or a reservation.
    #[inline]
    pub(super) fn cover(&mut self, cells: Cells) {
        self.retag(cells, RESERVED);
    }

    /// Gives `tag`, which is no value's, to those of `cells` whose pages exist. It cannot fail, as it
    /// copies two pages at most; those are booked even past the limit.
    pub(super) fn retag(&mut self, mut cells: Cells, tag: u8) {
        while let Some((slice, page)) = self.first_paged(cells) {
            let (number, at) = in_page(slice);
            cells = cells.since(slice.end());
            if slice == page_around(slice.start()) {
                self.replace(number, None);
                continue;
            }
            if !page.is_unique() {
                let mut own = SharedPage::empty();
                copy(own.get_mut().expect("a new page has one owner"), page);
                self.replace(number, Some(own));
            }
            self.edit(number, |page| page.tags[at].fill(tag)).expect("the page is the disk's own");
        }
    }
}

fn copy(to: &mut Page, from: &Page) {
    to.tags.copy_from_slice(&from.tags);
    to.bits.copy_from_slice(&from.bits);
}

/// The page that `cells` lie in, and their positions there.
#[inline(always)]
pub(super) fn in_page(cells: Cells) -> (u32, Range<usize>) {
    let (number, at) = locate(cells.start());
    (number, at..at + cells.len() as usize)
}
