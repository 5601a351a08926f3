//! A range of cell addresses.

use crate::state::{DecodeError, Decoder, Encoder, Stored};
use std::ops::Range;

/// Consecutive cells, all in bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    start: u64,
    end: u64,
}

impl Cells {
    /// `None` if any is out of bounds. No cells at all are in bounds anywhere.
    #[inline]
    pub fn new(start: i64, len: u64) -> Option<Cells> {
        if len == 0 {
            return Some(Cells::default());
        }
        let start = u64::try_from(start).ok()?;
        let end = start.checked_add(len).filter(|&end| end <= 1 << 32)?;
        Some(Cells { start, end })
    }

    #[inline]
    pub fn inclusive(first: u32, last: u32) -> Cells {
        Cells { start: first.into(), end: u64::from(last) + 1 }
    }

    /// From `start` up to `end`, both of which are at most 2³².
    #[inline]
    pub(crate) fn between(start: u64, end: u64) -> Cells {
        debug_assert!(start <= end && end <= 1 << 32);
        Cells { start, end }
    }

    #[inline]
    pub fn one(address: u32) -> Cells {
        Cells::inclusive(address, address)
    }

    #[inline]
    pub fn start(self) -> u64 {
        self.start
    }

    /// One past the last.
    #[inline]
    pub fn end(self) -> u64 {
        self.end
    }

    #[inline]
    pub fn len(self) -> u64 {
        self.end - self.start
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub fn contains(self, address: u32) -> bool {
        (self.start..self.end).contains(&address.into())
    }

    /// The first `len` cells, or all if there are fewer, and the rest.
    #[inline]
    pub fn split(self, len: u64) -> (Cells, Cells) {
        let middle = self.start + len.min(self.len());
        (Cells { end: middle, ..self }, Cells { start: middle, ..self })
    }

    /// Those that are also in `other`.
    #[inline]
    pub fn within(self, other: Cells) -> Cells {
        let since = self.since(other.start);
        since.split(other.end.saturating_sub(since.start)).0
    }

    /// Where they lie among the cells of `outer`, which holds them.
    #[inline]
    pub(crate) fn positions_in(self, outer: Cells) -> Range<usize> {
        (self.start - outer.start) as usize..(self.end - outer.start) as usize
    }

    /// The cells at these positions among its own.
    #[inline]
    pub(crate) fn part(self, at: Range<usize>) -> Cells {
        Cells::between(self.start + at.start as u64, self.start + at.end as u64)
    }

    /// Those at `address` and after.
    #[inline]
    pub fn since(self, address: u64) -> Cells {
        self.split(address.saturating_sub(self.start)).1
    }
}

impl Stored for Cells {
    fn encode(&self, to: &mut Encoder) {
        to.plain(&(self.start as i64, self.len()));
    }

    fn decode(from: &mut Decoder) -> Result<Cells, DecodeError> {
        let (start, len) = from.plain()?;
        Cells::new(start, len).ok_or(DecodeError::Malformed("a range lies beyond the disk"))
    }
}
