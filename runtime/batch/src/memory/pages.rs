//! The lanes of an access that lie in one tagged page. Each function starts at a lane that does, and
//! gives the first that it has not done.

use super::Access;
use crate::Reading;
use crate::lanes::Lanes;
use fearless_simd::{Simd, prelude::*, u8x64};
use std::ops::Range;
use xvm_bytecode::Tag;
use xvm_memory::cache::Aspect;
use xvm_memory::{PAGE_CELLS, Page, RESERVED};

impl Access<'_> {
    #[inline(always)]
    fn page_start(self, lane: usize) -> u64 {
        self.addresses.at(lane) & !(PAGE_CELLS as u64 - 1)
    }

    #[inline(always)]
    pub(super) fn load_paged(
        self,
        simd: impl Simd,
        lane: usize,
        page: &Page,
        out: &mut [u64],
        reading: Reading,
    ) -> usize {
        let first = self.page_start(lane);
        if let Some(stretch) = self.stretch(lane, first, PAGE_CELLS) {
            let is_number = |tag: &u8| Aspect::Bits.of(*tag, 0).is_some();
            let are_alike = match reading {
                Reading::Value(tag) => !any(simd, page, &stretch.at, tag as u8, false),
                Reading::Aspect(Aspect::Tag) => false,
                _ => {
                    page.tags[stretch.at.clone()].iter().fold(true, |all, tag| all & is_number(tag))
                }
            };
            if are_alike {
                match reading {
                    Reading::Aspect(Aspect::IsDouble) => {
                        stretch.read(&page.tags, out, |tag| (tag == Tag::Double as u8).into())
                    }
                    _ => stretch.read(&page.bits, out, |bits| bits),
                }
                return stretch.lanes.end;
            }
        }
        let mut load = |reading: Reading, lane: usize, at: usize| {
            reading.of(*page.tags.get(at)?, page.bits[at]).map(|bits| out[lane] = bits)
        };
        match reading {
            // The general loop would test what is read in every lane.
            Reading::Value(tag) => {
                self.each(lane, first, move |lane, at| load(Reading::Value(tag), lane, at))
            }
            _ => self.each(lane, first, move |lane, at| load(reading, lane, at)),
        }
    }

    #[inline(always)]
    pub(super) fn store_paged(
        self,
        simd: impl Simd,
        lane: usize,
        page: &mut Page,
        tag: Tag,
        value: Lanes,
        commits: bool,
    ) -> usize {
        let first = self.page_start(lane);
        if let Some(stretch) = self.stretch(lane, first, PAGE_CELLS) {
            let has_others = any(simd, page, &stretch.at, tag as u8, false);
            let is_whole = matches!(self.mask, Lanes::All(_)) || !commits;
            if !has_others || is_whole && !any(simd, page, &stretch.at, RESERVED, true) {
                if commits {
                    if has_others {
                        page.tags[stretch.at.clone()].fill(tag as u8);
                    }
                    stretch.write(&mut page.bits, self.mask, value, |bits| bits);
                }
                return stretch.lanes.end;
            }
        }
        let is_free = |page: &Page, at: usize| (*page.tags.get(at)? != RESERVED).then_some(());
        if !commits {
            return self.each(lane, first, |_, at| is_free(page, at));
        }
        let mut write = move |at: usize, bits: u64| {
            is_free(page, at).map(|()| (page.tags[at], page.bits[at]) = (tag as u8, bits))
        };
        match (self.mask, value) {
            (Lanes::All(_), Lanes::Each(each)) => {
                self.each(lane, first, move |lane, at| write(at, each[lane]))
            }
            (mask, _) => self.each(lane, first, move |lane, at| {
                (mask.at(lane) != 0).then(|| write(at, value.at(lane)))?
            }),
        }
    }
}

/// Whether any of the cells has the tag, or with `matching` false, whether any has another.
#[inline(always)]
fn any<S: Simd>(simd: S, page: &Page, cells: &Range<usize>, tag: u8, matching: bool) -> bool {
    let flip = if matching { 0 } else { u64::MAX };
    let (mut found, mut fresh, mut within) = (0, 0, u64::MAX << (cells.start % 64));
    for tags in &page.tags.as_chunks::<64>().0[cells.start / 64..cells.end.div_ceil(64)] {
        found |= fresh;
        fresh = (u8x64::load_array_ref(simd, tags).simd_eq(tag).to_bitmask() ^ flip) & within;
        within = u64::MAX;
    }
    found | fresh << (cells.end.wrapping_neg() % 64) != 0
}
