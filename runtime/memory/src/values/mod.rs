//! Values on their way from one range to another.

mod array;
mod loan;
mod run;
mod stored;

pub use array::{ArrayBuilder, OwnedArray};
pub use loan::{Cover, Loan, Reach};
pub use run::ValueRun;

use crate::budget::{self, Charge, Exhausted};
use crate::charged::ChargedVec;
use crate::dense::{Extent, View};
use crate::page::{SharedPage, decode};
use std::ops::Range;
use xvm_bytecode::Value;

const FEW: usize = 6;

/// A sequence of values, any of which may be empty. A few need no allocation, and extents,
/// pages and gaps are carried without being copied.
#[derive(Debug)]
pub struct Values(Form);

#[derive(Debug)]
enum Form {
    Few { len: u8, tags: [u8; FEW], bits: [u64; FEW] },
    Many(Box<Many>),
}

#[derive(Debug)]
struct Many {
    len: u64,
    parts: ChargedVec<Part>,
    /// The cells of all the `Loose` parts.
    tags: ChargedVec<u8>,
    bits: ChargedVec<u64>,
    _charge: Charge,
}

#[derive(Debug)]
enum Part {
    Loose(u64),
    /// Some or all of a page's cells.
    Shared(SharedPage, Range<u16>),
    Extent(Extent),
    Gap(u64),
}

impl Values {
    #[inline]
    pub const fn new() -> Values {
        Values(Form::Few { len: 0, tags: [0; FEW], bits: [0; FEW] })
    }

    #[inline]
    pub fn len(&self) -> u64 {
        match &self.0 {
            Form::Few { len, .. } => u64::from(*len),
            Form::Many(many) => many.len,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn push(&mut self, value: Value) {
        match &mut self.0 {
            Form::Few { len, tags, bits } if usize::from(*len) < FEW => {
                tags[usize::from(*len)] = value.tag as u8;
                bits[usize::from(*len)] = value.bits;
                *len += 1;
            }
            _ => self.many().push_loose(&[value.tag as u8], &[value.bits]),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Value> {
        self.runs().flat_map(ValueRun::values)
    }

    /// Its runs, cut so short that looking at one fetches little.
    pub fn runs(&self) -> impl Iterator<Item = ValueRun<'_>> {
        let mut reader = self.reader();
        std::iter::from_fn(move || reader.next(crate::PAGE_CELLS as u64))
    }

    /// Copies the values of a run that is no gap.
    #[inline]
    pub(crate) fn push_copy(&mut self, run: ValueRun) -> Result<(), Exhausted> {
        let len = run.len() as usize;
        if self.has_room_for(run.len()) {
            run.values().for_each(|value| self.push(value));
            return Ok(());
        }
        let many = self.many();
        many.bits.try_reserve(len)?;
        run.write_cells(many.tags.extend_zeroed(len), many.bits.extend_zeroed(len));
        many.push(Part::Loose(run.len()));
        budget::work(len)
    }

    pub(crate) fn push_extent(&mut self, extent: Extent) {
        self.many().push(Part::Extent(extent));
    }

    fn of_view(view: View) -> Values {
        let mut values = Values::new();
        if view.len() > 0 {
            values.push_extent(view.into());
        }
        values
    }

    #[inline]
    pub(crate) fn push_shared(&mut self, page: SharedPage, at: Range<usize>) {
        self.many().push(Part::Shared(page, at.start as u16..at.end as u16));
    }

    #[inline]
    pub fn push_gap(&mut self, len: u64) {
        if self.has_room_for(len) {
            (0..len).for_each(|_| self.push(Value::EMPTY));
        } else {
            self.many().push(Part::Gap(len));
        }
    }

    /// The values, if they are so few that going through them one by one is quickest.
    #[inline]
    pub fn few(&self) -> Option<impl Iterator<Item = Value>> {
        let Form::Few { len, tags, bits } = &self.0 else { return None };
        Some(tags.iter().zip(bits).take((*len).into()).map(|(&tag, &bits)| decode(tag, bits)))
    }

    #[inline]
    pub fn reader(&self) -> ValueReader<'_> {
        match &self.0 {
            Form::Few { len, tags, bits } => {
                let len = usize::from(*len);
                let run = ValueRun::Cells { tags: &tags[..len], bits: &bits[..len] };
                ValueReader { run, parts: &[], tags: &[], bits: &[] }
            }
            Form::Many(many) => ValueReader {
                run: ValueRun::Gap(0),
                parts: &many.parts,
                tags: &many.tags,
                bits: &many.bits,
            },
        }
    }

    #[inline]
    fn has_room_for(&self, more: u64) -> bool {
        matches!(self.0, Form::Few { len, .. } if u64::from(len) + more <= FEW as u64)
    }

    fn many(&mut self) -> &mut Many {
        if let Form::Few { len, tags, bits } = &self.0 {
            let mut many = Box::new(Many {
                len: 0,
                parts: ChargedVec::new(),
                tags: ChargedVec::new(),
                bits: ChargedVec::new(),
                _charge: Charge::new(size_of::<Many>()),
            });
            many.push_loose(&tags[..usize::from(*len)], &bits[..usize::from(*len)]);
            self.0 = Form::Many(many);
        }
        match &mut self.0 {
            Form::Many(many) => many,
            Form::Few { .. } => unreachable!("the values have just been moved out of line"),
        }
    }
}

impl Default for Values {
    #[inline]
    fn default() -> Values {
        Values::new()
    }
}

impl Many {
    fn push_loose(&mut self, tags: &[u8], bits: &[u64]) {
        self.tags.extend_from_slice(tags);
        self.bits.extend_from_slice(bits);
        self.push(Part::Loose(tags.len() as u64));
    }

    fn push(&mut self, part: Part) {
        self.len += match &part {
            Part::Loose(len) | Part::Gap(len) => *len,
            Part::Shared(_, at) => at.len() as u64,
            Part::Extent(extent) => extent.len() as u64,
        };
        match (self.parts.last_mut(), part) {
            (_, Part::Loose(0) | Part::Gap(0)) => {}
            (Some(Part::Loose(len)), Part::Loose(more))
            | (Some(Part::Gap(len)), Part::Gap(more)) => *len += more,
            (_, part) => self.parts.push(part),
        }
    }
}

impl Drop for Many {
    fn drop(&mut self) {
        // A page returned by a fork has no other owner left, and the next fork will want one.
        for part in self.parts.drain() {
            if let Part::Shared(page, _) = part {
                page.recycle();
            }
        }
    }
}

/// Hands out [`Values`] run by run.
pub struct ValueReader<'a> {
    run: ValueRun<'a>,
    parts: &'a [Part],
    tags: &'a [u8],
    bits: &'a [u64],
}

impl<'a> ValueReader<'a> {
    /// The next run, cut to at most `most` values.
    #[inline]
    pub fn next(&mut self, most: u64) -> Option<ValueRun<'a>> {
        if self.run.is_empty() {
            self.run = match self.parts.split_off_first()? {
                Part::Loose(len) => ValueRun::Cells {
                    tags: self.tags.split_off(..*len as usize)?,
                    bits: self.bits.split_off(..*len as usize)?,
                },
                Part::Shared(page, at) => ValueRun::of_page(page, at.start.into()..at.end.into()),
                Part::Extent(extent) => ValueRun::of_extent(extent, 0..extent.len()),
                Part::Gap(len) => ValueRun::Gap(*len),
            };
        }
        let (run, rest) = self.run.split(most);
        self.run = rest;
        Some(run)
    }

    /// The next value; past the last they are empty.
    #[inline]
    pub fn next_value(&mut self) -> Value {
        self.next(1).and_then(|run| run.values().next()).unwrap_or_default()
    }
}
