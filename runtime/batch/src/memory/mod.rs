//! Loads and stores over lanes.
//!
//! The first lane that is left finds its extent or page, and all the lanes that follow it there are
//! done in one loop.

mod extents;
mod pages;

use crate::Reading;
use crate::affine::{Affine, Footprint};
use crate::arithmetic::{ANY_MAGNITUDE, Made};
use crate::lanes::Lanes;
use fearless_simd::Simd;
use std::ops::Range;
use xvm_bytecode::Tag;
use xvm_memory::cache::{Aspect, Attached, Readable, Writable};

/// The address in each lane.
#[derive(Clone, Copy)]
pub enum Addresses<'a> {
    Affine(Affine),
    Each(&'a [u64]),
}

/// One load or store, in the first `lanes` lanes where `mask` is not 0.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub addresses: Addresses<'a>,
    pub mask: Lanes<'a>,
    pub lanes: usize,
}

/// Lanes whose cells are neighbours.
struct Stretch {
    lanes: Range<usize>,
    /// Among the cells of their extent or page.
    at: Range<usize>,
    is_backward: bool,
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

    #[inline(always)]
    fn at(self, lane: usize) -> u64 {
        match self {
            Addresses::Affine(affine) => affine.at(lane) as u64,
            Addresses::Each(each) => each[lane],
        }
    }
}

impl Access<'_> {
    /// Gives the first active lane whose cell is not what `reading` takes, or else all lanes.
    #[inline(always)]
    pub fn load(
        self,
        simd: impl Simd,
        cells: &mut Attached,
        out: &mut [u64],
        reading: Reading,
    ) -> Made {
        let (mut lane, mut magnitude) = (0, 0);
        while let Some(address) = self.next_active(&mut lane) {
            let (done, bits) = match cells.readable(address) {
                None => break,
                Some(Readable::Page(page)) => {
                    (self.load_paged(simd, lane, page, out, reading), ANY_MAGNITUDE)
                }
                Some(Readable::Repeated(held, value)) => {
                    let Some(bits) = reading.of(value.tag as u8, value.bits) else { break };
                    (
                        self.load_same(lane, held.start(), held.len() as usize, bits, out),
                        ANY_MAGNITUDE,
                    )
                }
                Some(Readable::Items(first, tag, items)) => {
                    match (reading, reading.of(tag as u8, 0)) {
                        (_, None) => break,
                        (Reading::Aspect(Aspect::Tag | Aspect::IsDouble), Some(bits)) => {
                            let len = items.bytes().len() / items.element().bytes();
                            (self.load_same(lane, first.into(), len, bits, out), ANY_MAGNITUDE)
                        }
                        _ if items.element().is_float() => {
                            (self.load_items(lane, first, items, out), ANY_MAGNITUDE)
                        }
                        _ => (
                            self.load_items(lane, first, items, out),
                            8 * items.element().bytes() as u32,
                        ),
                    }
                }
            };
            if done == lane {
                break;
            }
            (lane, magnitude) = (done, bits.max(magnitude));
        }
        Made { lanes: lane, magnitude: magnitude.min(ANY_MAGNITUDE) }
    }

    /// Gives the first active lane whose value cannot be written as its cell is held, or else all
    /// lanes. With `commits` it writes the lanes before that.
    #[inline(always)]
    pub fn store(
        self,
        simd: impl Simd,
        cells: &mut Attached,
        tag: Tag,
        value: Lanes,
        commits: bool,
    ) -> usize {
        let mut lane = 0;
        while let Some(address) = self.next_active(&mut lane) {
            let done = match cells.writable(address, tag) {
                None => break,
                Some(Writable::Page(page)) => {
                    self.store_paged(simd, lane, page, tag, value, commits)
                }
                Some(Writable::Items(first, items)) => {
                    self.store_items(lane, first, items, value, commits)
                }
            };
            if done == lane {
                break;
            }
            lane = done;
        }
        lane
    }

    /// Moves `lane` to the next that is active, and gives its address if it is one.
    #[inline(always)]
    fn next_active(self, lane: &mut usize) -> Option<u32> {
        match self.mask {
            _ if *lane == self.lanes || self.mask.at(*lane) != 0 => {}
            Lanes::Each(mask) => *lane += leading_zeros(&mask[*lane..self.lanes]),
            Lanes::All(_) => *lane = self.lanes,
        }
        (*lane < self.lanes).then(|| self.addresses.at(*lane).try_into().ok())?
    }

    /// The lanes from `lane` on whose cells are neighbours among the `len` from `first` on, which
    /// hold that of `lane`.
    #[inline(always)]
    fn stretch(self, lane: usize, first: u64, len: usize) -> Option<Stretch> {
        let Addresses::Affine(affine @ Affine { step: 1 | -1, .. }) = self.addresses else {
            return None;
        };
        let (at, is_backward) = ((affine.at(lane) as u64 - first) as usize, affine.step < 0);
        let count = (self.lanes - lane).min(if is_backward { at + 1 } else { len - at });
        let lowest = if is_backward { at + 1 - count } else { at };
        Some(Stretch { lanes: lane..lane + count, at: lowest..lowest + count, is_backward })
    }

    /// Has `visit` do each lane from `start` on, with its cell's distance from `first`. Gives the
    /// first active lane that it turns down, or else all lanes. It has no use for vectors, and as a
    /// function of its own it has all the registers.
    #[inline(never)]
    fn each(
        self,
        start: usize,
        first: u64,
        mut visit: impl FnMut(usize, usize) -> Option<()>,
    ) -> usize {
        let position =
            |address: u64| usize::try_from(address.wrapping_sub(first)).unwrap_or(usize::MAX);
        match self.addresses {
            Addresses::Affine(affine) => {
                let mut address = affine.at(start);
                for lane in start..self.lanes {
                    if visit(lane, position(address as u64)).is_none() && self.mask.at(lane) != 0 {
                        return lane;
                    }
                    address = address.wrapping_add(affine.step);
                }
            }
            Addresses::Each(each) => {
                for (lane, &address) in (start..).zip(&each[start..self.lanes]) {
                    if visit(lane, position(address)).is_none() && self.mask.at(lane) != 0 {
                        return lane;
                    }
                }
            }
        }
        self.lanes
    }
}

#[inline(never)]
fn leading_zeros(mask: &[u64]) -> usize {
    let is_clear = |chunk: &&[u64; 8]| chunk.iter().fold(0, |any, active| any | active) == 0;
    let skipped = 8 * mask.as_chunks().0.iter().take_while(is_clear).count();
    skipped + mask[skipped..].iter().take_while(|&&active| active == 0).count()
}

impl Reading {
    #[inline(always)]
    fn of(self, tag: u8, bits: u64) -> Option<u64> {
        match self {
            Reading::Value(wanted) => (tag == wanted as u8).then_some(bits),
            Reading::Aspect(aspect) => aspect.of(tag, bits),
        }
    }
}

impl Stretch {
    /// Fills its lanes of `out` from `cells`, which are all those of its extent or page.
    #[inline(always)]
    fn read<T: Copy>(&self, cells: &[T], out: &mut [u64], widen: impl Fn(T) -> u64) {
        let (out, cells) = (out[self.lanes.clone()].iter_mut(), cells[self.at.clone()].iter());
        if self.is_backward {
            for (out, &cell) in out.zip(cells.rev()) {
                *out = widen(cell);
            }
        } else {
            for (out, &cell) in out.zip(cells) {
                *out = widen(cell);
            }
        }
    }

    /// The reverse, for its active lanes.
    #[inline(always)]
    fn write<T: Copy>(
        &self,
        cells: &mut [T],
        mask: Lanes,
        value: Lanes,
        narrow: impl Fn(u64) -> T,
    ) {
        let (cells, start) = (cells[self.at.clone()].iter_mut(), self.lanes.start);
        if self.is_backward {
            blend(cells.rev(), mask.from(start), value.from(start), narrow);
        } else {
            blend(cells, mask.from(start), value.from(start), narrow);
        }
    }
}

#[inline(always)]
fn blend<'a, T: Copy + 'a>(
    cells: impl Iterator<Item = &'a mut T>,
    mask: Lanes,
    value: Lanes,
    narrow: impl Fn(u64) -> T,
) {
    let put = |cell: &mut T, active: u64, value| {
        *cell = std::hint::select_unpredictable(active != 0, narrow(value), *cell)
    };
    match (mask, value) {
        (Lanes::Each(mask), Lanes::Each(each)) => {
            for ((cell, &active), &value) in cells.zip(mask).zip(each) {
                put(cell, active, value);
            }
        }
        (Lanes::Each(mask), Lanes::All(value)) => {
            for (cell, &active) in cells.zip(mask) {
                put(cell, active, value);
            }
        }
        (Lanes::All(_), Lanes::Each(each)) => {
            for (cell, &value) in cells.zip(each) {
                *cell = narrow(value);
            }
        }
        (Lanes::All(_), Lanes::All(value)) => {
            for cell in cells {
                *cell = narrow(value);
            }
        }
    }
}
