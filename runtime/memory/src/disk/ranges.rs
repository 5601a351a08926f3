//! Operations on ranges of cells. They work slice by slice, share whole pages, and skip absent ones.
//! None of them looks for reserved cells: [`Disk::check_unreserved`] comes first.

use super::{Disk, DiskError, PAGE_CELLS, Page, RESERVED, SharedPage, locate, page_start};
use crate::budget::{self, Exhausted};
use crate::values::{ValueReader, ValueRun};
use crate::{Cells, Values};
use std::ops::Range;
use xvm_bytecode::{Tag, Value};

/// Sharing or dropping a page takes about as long as copying this many cells.
const WORK_PER_SHARE: usize = 128;

/// Fewer cells are copied out of a page, since sharing it would make its next write copy it all.
const MIN_SHARED_CELLS: usize = PAGE_CELLS / 2;

/// The cells of a range that lie in one page.
struct Slice {
    number: u32,
    at: Range<usize>,
}

impl Slice {
    /// Cuts the first slice off `cells`.
    #[inline]
    fn take(cells: &mut Cells) -> Option<Slice> {
        let (number, at) = locate(cells.start());
        let (slice, rest) = cells.split((PAGE_CELLS - at) as u64);
        *cells = rest;
        (!slice.is_empty()).then_some(Slice { number, at: at..at + slice.len() as usize })
    }

    /// `None` unless there are cells, and all in one page.
    #[inline(always)]
    fn of(mut cells: Cells) -> Option<Slice> {
        Slice::take(&mut cells).filter(|_| cells.is_empty())
    }

    fn start(&self) -> u64 {
        page_start(self.number) + self.at.start as u64
    }

    fn is_whole_page(&self) -> bool {
        self.at.len() == PAGE_CELLS
    }
}

impl Disk {
    /// Cuts `cells` past the first slice whose page exists.
    #[inline]
    fn take_present(&self, cells: &mut Cells) -> Option<(Slice, &SharedPage)> {
        if cells.is_empty() {
            return None;
        }
        let (number, page) = self.pages.next(locate(cells.start()).0)?;
        *cells = cells.since(page_start(number));
        Some((Slice::take(cells)?, page))
    }

    #[inline(always)]
    pub fn check_unreserved(&self, cells: Cells) -> Result<(), DiskError> {
        if self.reservations == 0 {
            return Ok(());
        }
        match self.first_reserved(cells)? {
            Some((address, _)) => Err(DiskError::Reserved(address)),
            None => Ok(()),
        }
    }

    /// The first reserved cell among `cells`, and the fork that it waits for.
    #[inline]
    pub fn first_reserved(&self, mut cells: Cells) -> Result<Option<(u32, u64)>, Exhausted> {
        if self.reservations == 0 {
            return Ok(None);
        }
        while let Some((slice, page)) = self.take_present(&mut cells) {
            // No stored cell is reserved, so a remote page need not be fetched for this.
            if page.as_remote().is_none()
                && let Some(found) = memchr::memchr(RESERVED, &page.tags[slice.at.clone()])
            {
                let address = slice.start() + found as u64;
                return Ok(Some((address as u32, page.bits[slice.at.start + found])));
            }
            budget::work(slice.at.len() / 8)?;
        }
        Ok(None)
    }

    pub fn reserve(&mut self, cells: Cells, fork: u64) -> Result<(), Exhausted> {
        self.reservations += u32::from(!cells.is_empty());
        self.fill_raw(cells, RESERVED, fork)
    }

    /// Ends a reservation. The caller then overwrites all its cells.
    pub fn unreserve(&mut self, cells: Cells) {
        self.reservations -= u32::from(!cells.is_empty());
    }

    pub fn read(&mut self, mut cells: Cells, values: &mut Values) -> Result<(), Exhausted> {
        let (mut done, end) = (cells.start(), cells.end());
        while let Some((slice, page)) = self.take_present(&mut cells) {
            if slice.start() > done {
                values.push_gap(slice.start() - done);
            }
            done = cells.start();
            if slice.at.len() >= MIN_SHARED_CELLS {
                values.push_shared(page.clone(), slice.at);
                self.mark_stale(slice.number);
                budget::work(WORK_PER_SHARE)?;
            } else {
                values.push_cells(&page.tags[slice.at.clone()], &page.bits[slice.at])?;
            }
        }
        if end > done {
            values.push_gap(end - done);
        }
        Ok(())
    }

    /// Fills `cells` from `reader`, and empties those for which it has no values.
    pub fn write(&mut self, mut cells: Cells, reader: &mut ValueReader) -> Result<(), Exhausted> {
        while !cells.is_empty() {
            let run = reader.next(cells.len()).unwrap_or(ValueRun::Gap(cells.len()));
            let (written, rest) = cells.split(run.len());
            self.write_run(written, run)?;
            cells = rest;
        }
        Ok(())
    }

    /// `cells` and `run` are equally long.
    #[inline]
    fn write_run(&mut self, mut cells: Cells, run: ValueRun) -> Result<(), Exhausted> {
        match (run, locate(cells.start())) {
            (ValueRun::Gap(_), _) => self.clear(cells),
            (ValueRun::Page(page), (number, 0)) => {
                self.replace(number, Some(page.clone()));
                budget::work(WORK_PER_SHARE)
            }
            _ => {
                let (mut tags, mut bits) = run.slices();
                while let Some(slice) = Slice::take(&mut cells) {
                    let len = slice.at.len();
                    self.overwrite(slice, |to_tags, to_bits| {
                        to_tags.copy_from_slice(&tags[..len]);
                        to_bits.copy_from_slice(&bits[..len]);
                    })?;
                    (tags, bits) = (&tags[len..], &bits[len..]);
                }
                Ok(())
            }
        }
    }

    /// Copies between equally long ranges, which may overlap.
    #[inline(always)]
    pub fn copy(&mut self, to: Cells, from: Cells) -> Result<(), Exhausted> {
        if Slice::of(to).is_some() && Slice::of(from).is_some() {
            self.copy_slice(to, from)
        } else {
            self.copy_pages(to, from)
        }
    }

    fn copy_pages(&mut self, mut to: Cells, mut from: Cells) -> Result<(), Exhausted> {
        // The loop below visits every page, which would make a sparse range cost by its length.
        if from.len() > ((self.pages.len() + 2) * PAGE_CELLS) as u64 {
            let mut values = Values::new();
            self.read(from, &mut values)?;
            return self.write(to, &mut values.reader());
        }
        let backward = (from.start() + 1..from.end()).contains(&to.start());
        let in_page = |cells: Cells| match backward {
            true => locate(cells.end() - 1).1 as u64 + 1,
            false => (PAGE_CELLS - locate(cells.start()).1) as u64,
        };
        while !from.is_empty() {
            let len = in_page(to).min(in_page(from)).min(from.len());
            let cut = |cells: &mut Cells| {
                let (head, tail) = cells.split(if backward { cells.len() - len } else { len });
                *cells = if backward { head } else { tail };
                if backward { tail } else { head }
            };
            self.copy_slice(cut(&mut to), cut(&mut from))?;
        }
        Ok(())
    }

    /// Each of the two lies in one page.
    #[inline(always)]
    fn copy_slice(&mut self, to: Cells, from: Cells) -> Result<(), Exhausted> {
        let ((to_number, to_at), (number, at)) = (locate(to.start()), locate(from.start()));
        let source = at..at + from.len() as usize;
        let Some(page) = self.pages.get(number) else {
            return self.clear(to);
        };
        if number == to_number {
            budget::work(source.len())?;
            return self.edit(number, |page| {
                page.tags.copy_within(source.clone(), to_at);
                page.bits.copy_within(source, to_at);
            });
        }
        let page = page.clone();
        if source.len() == PAGE_CELLS {
            self.mark_stale(number);
        }
        self.write_run(to, ValueRun::of(&page, source))
    }

    #[inline(always)]
    pub fn fill(&mut self, cells: Cells, value: Value) -> Result<(), Exhausted> {
        match Slice::of(cells) {
            Some(slice) => self.overwrite(slice, filler(value.tag as u8, value.bits)),
            None => self.fill_raw(cells, value.tag as u8, value.bits),
        }
    }

    /// Whole pages that the disk does not own yet all become one shared page.
    fn fill_raw(&mut self, mut cells: Cells, tag: u8, bits: u64) -> Result<(), Exhausted> {
        let fill = filler(tag, bits);
        let mut filled = None;
        while let Some(slice) = Slice::take(&mut cells) {
            if !slice.is_whole_page() || self.owns(slice.number) {
                self.overwrite(slice, fill)?;
                continue;
            }
            if filled.is_none() {
                filled = Some(SharedPage::new(|page| fill(&mut page.tags, &mut page.bits))?);
            }
            self.replace(slice.number, filled.clone());
            budget::work(WORK_PER_SHARE)?;
        }
        Ok(())
    }

    /// Gives every cell `tag`, and has `generate` set their bits in address order.
    pub fn generate(
        &mut self,
        mut cells: Cells,
        tag: Tag,
        mut generate: impl FnMut(&mut [u64]),
    ) -> Result<(), Exhausted> {
        while let Some(slice) = Slice::take(&mut cells) {
            self.overwrite(slice, |tags, bits| {
                tags.fill(tag as u8);
                generate(bits);
            })?;
        }
        Ok(())
    }

    fn clear(&mut self, mut cells: Cells) -> Result<(), Exhausted> {
        while let Some((slice, _)) = self.take_present(&mut cells) {
            if slice.is_whole_page() {
                self.replace(slice.number, None);
                budget::work(WORK_PER_SHARE)?;
            } else {
                self.overwrite(slice, |tags, _| tags.fill(Tag::Empty as u8))?;
            }
        }
        Ok(())
    }

    /// `write` sets every tag of the slice, so a whole page need not be cleared or copied first.
    #[inline(always)]
    fn overwrite(
        &mut self,
        slice: Slice,
        write: impl FnOnce(&mut [u8], &mut [u64]),
    ) -> Result<(), Exhausted> {
        let at = slice.at.clone();
        let write = |page: &mut Page| write(&mut page.tags[at.clone()], &mut page.bits[at]);
        match self.pages.get_mut(slice.number).and_then(SharedPage::get_mut) {
            Some(page) => write(page),
            None if slice.is_whole_page() => {
                self.replace(slice.number, Some(SharedPage::new(write)?))
            }
            None => write(self.page_mut(slice.number)?),
        }
        budget::work(slice.at.len())
    }

    fn owns(&self, number: u32) -> bool {
        self.pages.get(number).is_some_and(SharedPage::is_unique)
    }
}

#[inline(always)]
fn filler(tag: u8, bits: u64) -> impl Fn(&mut [u8], &mut [u64]) + Copy {
    move |tags, all_bits| {
        tags.fill(tag);
        all_bits.fill(bits);
    }
}
