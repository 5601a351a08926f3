//! Loads and stores over lanes.
//!
//! The first lane that is left finds its extent or page, and all the lanes that follow it there are
//! done in one loop.

mod footprint;
mod load;
mod private;
mod store;

pub use footprint::Footprint;
pub use load::Extent;
pub use private::{Missing, PrivateCells};
pub use store::{Effect, Writer};

use crate::Register;
use crate::affine::Affine;
use crate::mask::Mask;
use crate::registers::{Held, Registers};
use std::ops::Range;
use xvm_bytecode::{BinaryOp, Interval};

/// The address in each lane. Those of vectors have a base added to them.
#[derive(Clone, Copy)]
pub enum Addresses<'a> {
    Affine(Affine),
    Narrow(&'a [i32], i64),
    Wide(&'a [i64], i64),
}

/// One load or store, in those of the first `lanes` lanes that `mask` has, if there is one.
#[derive(Clone, Copy)]
pub struct LaneAccess<'a> {
    pub addresses: Addresses<'a>,
    pub mask: Option<Mask<'a>>,
    pub lanes: usize,
}

/// Lanes whose cells are neighbours.
struct Stretch {
    lanes: Range<usize>,
    /// Among the cells of their extent or page.
    at: Range<usize>,
    is_backward: bool,
}

impl Registers<'_> {
    /// Gets the index ready for [`Registers::addresses`]. `None` if its sum with the base may overflow.
    #[inline(always)]
    pub fn prepare_index(&mut self, index: Register, base: Register) -> Option<()> {
        // With this base, a sum that overflows wraps to nowhere near the addresses.
        let is_modest = self.value(base).range.reach() < 1 << 62;
        if self.value(index).held == Held::Bits {
            self.hold::<i32>(&[index]);
        }
        (is_modest
            || !Interval::apply(BinaryOp::Add, self.measure(index), self.value(base).range).1)
            .then_some(())
    }

    #[inline(always)]
    pub fn addresses(&self, index: Register, base: Register) -> Addresses<'_> {
        let (value, base) = (self.value(index), self.invariant(base) as i64);
        match value.held {
            Held::Narrow if value.as_affine().is_none() => {
                Addresses::Narrow(self.data(index), base)
            }
            Held::Wide if value.as_affine().is_none() => Addresses::Wide(self.data(index), base),
            _ => Addresses::Affine(Affine {
                start: value.affine.start.wrapping_add(base),
                ..value.affine
            }),
        }
    }
}

impl Addresses<'_> {
    #[inline(always)]
    pub fn at(self, lane: usize) -> i64 {
        match self {
            Addresses::Affine(affine) => affine.at(lane),
            Addresses::Narrow(each, base) => base.wrapping_add(each[lane].into()),
            Addresses::Wide(each, base) => base.wrapping_add(each[lane]),
        }
    }
}

impl LaneAccess<'_> {
    #[inline(always)]
    fn is_active(&self, lane: usize) -> bool {
        self.mask.is_none_or(|mask| mask.has(lane))
    }

    /// The first active lane from `lane` on.
    #[inline(always)]
    fn next_active(&self, lane: usize) -> Option<usize> {
        self.mask.map_or((lane < self.lanes).then_some(lane), |mask| mask.from(lane).next())
    }

    /// The lanes from `lane` on whose cells are neighbours among the `len` from `first` on, which
    /// hold that of `lane`.
    #[inline(always)]
    fn stretch(&self, lane: usize, first: i64, len: usize) -> Option<Stretch> {
        let Addresses::Affine(affine @ Affine { step: 1 | -1, .. }) = self.addresses else {
            return None;
        };
        let (at, is_backward) = ((affine.at(lane) - first) as usize, affine.step < 0);
        let count = (self.lanes - lane).min(if is_backward { at + 1 } else { len - at });
        let lowest = if is_backward { at + 1 - count } else { at };
        Some(Stretch { lanes: lane..lane + count, at: lowest..lowest + count, is_backward })
    }

    /// As [`LaneAccess::stretch`], for cells that are evenly spaced and serve all remaining lanes.
    /// Gives them from the first to the last, and their spacing.
    #[inline(always)]
    fn strided(&self, lane: usize, first: i64, len: usize) -> Option<(Range<usize>, usize)> {
        let Addresses::Affine(affine @ Affine { step: 2.., .. }) = self.addresses else {
            return None;
        };
        let (at, step) = ((affine.at(lane) - first) as usize, usize::try_from(affine.step).ok()?);
        let last = step.checked_mul(self.lanes - 1 - lane)?.checked_add(at)?;
        (last < len).then_some((at..last + 1, step))
    }

    /// If all lanes have one cell: its distance from `first`, and the last active lane.
    #[inline(always)]
    fn only_cell(&self, first: i64) -> Option<(usize, usize)> {
        let Addresses::Affine(Affine { start, step: 0 }) = self.addresses else { return None };
        let last = self.mask.map_or(self.lanes.checked_sub(1), |mask| mask.last())?;
        Some(((start - first) as usize, last))
    }

    /// Has `visit` do each lane from `start` on, with its cell's distance from `first`. Gives the
    /// first active lane that it turns down, or else all lanes.
    #[inline(always)]
    fn each(
        &self,
        start: usize,
        first: i64,
        mut visit: impl FnMut(usize, usize) -> Option<()>,
    ) -> usize {
        let lanes = start..self.lanes;
        let mut fails = |lane: usize, distance: i64| {
            let at = usize::try_from(distance as u64).unwrap_or(usize::MAX);
            (visit(lane, at).is_none() && self.is_active(lane)).then_some(lane)
        };
        let failed = match self.addresses {
            Addresses::Affine(affine) => {
                let affine = Affine { start: affine.start.wrapping_sub(first), ..affine };
                lanes.into_iter().find_map(|lane| fails(lane, affine.at(lane)))
            }
            Addresses::Narrow(each, base) => {
                let base = base.wrapping_sub(first);
                (start..)
                    .zip(&each[lanes])
                    .find_map(|(lane, &index)| fails(lane, base.wrapping_add(index.into())))
            }
            Addresses::Wide(each, base) => {
                let base = base.wrapping_sub(first);
                (start..)
                    .zip(&each[lanes])
                    .find_map(|(lane, &index)| fails(lane, base.wrapping_add(index)))
            }
        };
        failed.unwrap_or(self.lanes)
    }

    /// As [`LaneAccess::each`], for the active lanes alone.
    #[inline(always)]
    fn each_active(
        &self,
        start: usize,
        first: i64,
        mut visit: impl FnMut(usize, usize) -> Option<()>,
    ) -> usize {
        let Some(mask) = self.mask else { return self.each(start, first, visit) };
        let at = |lane| {
            usize::try_from(self.addresses.at(lane).wrapping_sub(first)).unwrap_or(usize::MAX)
        };
        mask.from(start).find(|&lane| visit(lane, at(lane)).is_none()).unwrap_or(self.lanes)
    }
}
