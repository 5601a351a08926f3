//! Loads and stores over lanes.
//!
//! Neighbouring cells that all have the expected tag are moved a page at a time. Anything else goes
//! lane by lane.

use crate::affine::{Affine, Footprint};
use crate::lanes::Lanes;
use fearless_simd::{Simd, prelude::*, u8x64};
use std::ops::Range;
use xvm_bytecode::Tag;
use xvm_memory::{Attached, PAGE_CELLS, Page, RESERVED};

/// The address in each lane.
#[derive(Clone, Copy)]
pub enum Addresses<'a> {
    Affine(Affine),
    Each(&'a [u64]),
}

impl Addresses<'_> {
    #[inline(always)]
    pub fn footprint(self, simd: impl Simd, lanes: usize) -> Footprint {
        match self {
            Addresses::Affine(affine) => Footprint::Affine(affine),
            Addresses::Each(each) => {
                let (low, high) = Lanes::Each(each).extremes(simd, lanes, u64::MAX);
                Footprint::Between(low, high)
            }
        }
    }

    /// The lanes from `lane` on whose cells are neighbours in one page.
    #[inline(always)]
    fn stretch(self, lane: usize, lanes: usize) -> Option<Stretch> {
        let Addresses::Affine(affine @ Affine { step: 1 | -1, .. }) = self else { return None };
        let (page, first) = locate(affine.at(lane) as u64)?;
        let backward = affine.step < 0;
        let count = (lanes - lane).min(if backward { first + 1 } else { PAGE_CELLS - first });
        let lowest = if backward { first + 1 - count } else { first };
        Some(Stretch { page, cells: lowest..lowest + count, backward })
    }

    /// Returns the first active lane of `lanes` that `visit` turns down, or else their end.
    #[inline(always)]
    fn each(
        self,
        lanes: Range<usize>,
        mask: Lanes,
        mut visit: impl FnMut(usize, u64) -> Option<()>,
    ) -> usize {
        let is_refused = |lane, outcome: Option<()>| outcome.is_none() && mask.at(lane) != 0;
        match self {
            Addresses::Affine(affine) => {
                let mut address = affine.at(lanes.start);
                for lane in lanes.clone() {
                    if is_refused(lane, visit(lane, address as u64)) {
                        return lane;
                    }
                    address = address.wrapping_add(affine.step);
                }
            }
            Addresses::Each(each) => {
                for (lane, &address) in lanes.clone().zip(&each[lanes.clone()]) {
                    if is_refused(lane, visit(lane, address)) {
                        return lane;
                    }
                }
            }
        }
        lanes.end
    }
}

struct Stretch {
    page: u32,
    cells: Range<usize>,
    backward: bool,
}

#[inline(always)]
pub fn locate(address: u64) -> Option<(u32, usize)> {
    Some((u32::try_from(address).ok()? / PAGE_CELLS as u32, address as usize % PAGE_CELLS))
}

/// Whether any of the cells has the tag, or with `matching` false, whether any has another.
#[inline(always)]
pub fn any<S: Simd>(simd: S, page: &Page, cells: &Range<usize>, tag: u8, matching: bool) -> bool {
    let flip = if matching { 0 } else { u64::MAX };
    let (mut found, mut fresh, mut within) = (0, 0, u64::MAX << (cells.start % 64));
    for tags in &page.tags.as_chunks::<64>().0[cells.start / 64..cells.end.div_ceil(64)] {
        found |= fresh;
        fresh = (u8x64::load_array_ref(simd, tags).simd_eq(tag).to_bitmask() ^ flip) & within;
        within = u64::MAX;
    }
    found | fresh << (cells.end.wrapping_neg() % 64) != 0
}

/// Does each stretch with `whole`, or if that declines, its lanes with `single`. Returns the number
/// of lanes done.
#[inline(always)]
fn access<S>(
    state: &mut S,
    addresses: Addresses,
    lanes: usize,
    mask: Lanes,
    whole: impl Fn(&mut S, Stretch, usize) -> Option<()>,
    single: impl Fn(&mut S, usize, u64) -> Option<()>,
) -> usize {
    let mut lane = 0;
    while lane < lanes {
        let stretch = addresses.stretch(lane, lanes);
        let end = stretch.as_ref().map_or(lanes, |stretch| lane + stretch.cells.len());
        let is_done =
            if let Some(stretch) = stretch { whole(state, stretch, lane).is_some() } else { false };
        if !is_done {
            let done = addresses.each(
                lane..end,
                mask,
                #[inline(always)]
                |lane, address| single(state, lane, address),
            );
            if done < end {
                return done;
            }
        }
        lane = end;
    }
    lanes
}

/// Returns the first active lane whose cell does not have the tag, or else `lanes`.
#[inline(always)]
pub fn load(
    simd: impl Simd,
    pages: &mut Attached,
    out: &mut [u64],
    addresses: Addresses,
    lanes: usize,
    mask: Lanes,
    tag: Tag,
) -> usize {
    access(
        &mut (pages, out),
        addresses,
        lanes,
        mask,
        #[inline(always)]
        |(pages, out), stretch, lane| {
            let page = pages.page(stretch.page)?;
            (!any(simd, page, &stretch.cells, tag as u8, false)).then_some(())?;
            let (out, bits) = (&mut out[lane..][..stretch.cells.len()], &page.bits[stretch.cells]);
            if stretch.backward {
                for (out, &bits) in out.iter_mut().zip(bits.iter().rev()) {
                    *out = bits;
                }
            } else {
                out.copy_from_slice(bits);
            }
            Some(())
        },
        #[inline(always)]
        |(pages, out), lane, address| {
            let (page, cell) = locate(address)?;
            let page = pages.page(page)?;
            out[lane] = page.bits[cell];
            (page.tags[cell] == tag as u8).then_some(())
        },
    )
}

/// Returns the first active lane whose cell cannot be written, or else `lanes`.
#[inline(always)]
pub fn writable(
    simd: impl Simd,
    pages: &mut Attached,
    addresses: Addresses,
    lanes: usize,
    mask: Lanes,
) -> usize {
    access(
        pages,
        addresses,
        lanes,
        mask,
        #[inline(always)]
        |pages, stretch, lane| {
            let is_clear = is_idle(simd, mask, lane, &stretch)
                || !any(simd, pages.page_mut(stretch.page)?, &stretch.cells, RESERVED, true);
            is_clear.then_some(())
        },
        #[inline(always)]
        |pages, lane, address| {
            let (page, cell) = locate(address).filter(|_| mask.at(lane) != 0)?;
            (pages.page_mut(page)?.tags[cell] != RESERVED).then_some(())
        },
    )
}

/// Writes the lanes before the first that is not [`writable`], and returns their number.
#[inline(always)]
pub fn store(
    simd: impl Simd,
    pages: &mut Attached,
    addresses: Addresses,
    lanes: usize,
    mask: Lanes,
    tag: Tag,
    value: Lanes,
) -> usize {
    if let (Addresses::Affine(affine), Lanes::All(_), Lanes::All(bits)) = (addresses, mask, value)
        && affine.step.unsigned_abs() != 1
    {
        // The general loop below would test for a mask and a vector in every lane.
        return addresses.each(
            0..lanes,
            mask,
            #[inline(always)]
            |_, address| store_one(pages, address, tag, bits),
        );
    }
    access(
        pages,
        addresses,
        lanes,
        mask,
        #[inline(always)]
        |pages, stretch, lane| {
            if is_idle(simd, mask, lane, &stretch) {
                return Some(());
            }
            let page = pages.page_mut(stretch.page)?;
            if any(simd, page, &stretch.cells, tag as u8, false) {
                (matches!(mask, Lanes::All(_)) && !any(simd, page, &stretch.cells, RESERVED, true))
                    .then_some(())?;
                page.tags[stretch.cells.clone()].fill(tag as u8);
            }
            let bits = &mut page.bits[stretch.cells];
            match (mask.from(lane), value.from(lane)) {
                (Lanes::All(_), Lanes::All(value)) => bits.fill(value),
                (Lanes::All(_), Lanes::Each(each)) if !stretch.backward => {
                    bits.copy_from_slice(&each[..bits.len()])
                }
                (mask, value) if stretch.backward => blend(bits.iter_mut().rev(), mask, value),
                (mask, value) => blend(bits.iter_mut(), mask, value),
            }
            Some(())
        },
        #[inline(always)]
        |pages, lane, address| {
            if mask.at(lane) != 0 {
                store_one(pages, address, tag, value.at(lane))
            } else {
                Some(())
            }
        },
    )
}

/// A page that no lane writes must not come into being.
#[inline(always)]
fn is_idle(simd: impl Simd, mask: Lanes, lane: usize, stretch: &Stretch) -> bool {
    mask.at(lane) == 0 && mask.from(lane).extremes(simd, stretch.cells.len(), u64::MAX).1 == 0
}

#[inline(always)]
fn store_one(pages: &mut Attached, address: u64, tag: Tag, bits: u64) -> Option<()> {
    let (page, cell) = locate(address)?;
    let page = pages.page_mut(page)?;
    if page.tags[cell] != tag as u8 {
        (page.tags[cell] != RESERVED).then_some(())?;
        page.tags[cell] = tag as u8;
    }
    page.bits[cell] = bits;
    Some(())
}

#[inline(always)]
fn blend<'a>(out: impl Iterator<Item = &'a mut u64>, mask: Lanes, value: Lanes) {
    let put = |out: &mut u64, active: u64, value| {
        *out = std::hint::select_unpredictable(active != 0, value, *out)
    };
    match (mask, value) {
        (Lanes::Each(mask), Lanes::Each(each)) => {
            for ((out, &active), &value) in out.zip(mask).zip(each) {
                put(out, active, value);
            }
        }
        (Lanes::Each(mask), Lanes::All(value)) => {
            for (out, &active) in out.zip(mask) {
                put(out, active, value);
            }
        }
        (Lanes::All(_), Lanes::Each(each)) => {
            for (out, &value) in out.zip(each) {
                *out = value;
            }
        }
        (Lanes::All(_), Lanes::All(value)) => out.for_each(|out| *out = value),
    }
}
