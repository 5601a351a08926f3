//! Values on their way from one range to another.

mod paged;
mod stored;

pub use paged::PagedValues;

use crate::budget::{self, Charge, Exhausted};
use crate::charged::ChargedVec;
use crate::disk::{PAGE_CELLS, SharedPage, decode};
use std::ops::Range;
use xvm_bytecode::Value;

const FEW: usize = 6;

/// A sequence of values, any of which may be empty. A few need no allocation, and pages and
/// gaps are carried without being copied.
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
    pieces: ChargedVec<Piece>,
    /// The cells of all the `Loose` pieces.
    tags: ChargedVec<u8>,
    bits: ChargedVec<u64>,
    _charge: Charge,
}

#[derive(Debug)]
enum Piece {
    Loose(u64),
    /// Some or all of a page's cells.
    Shared(SharedPage, Range<u16>),
    Gap(u64),
}

impl Values {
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
        let mut reader = self.reader();
        std::iter::from_fn(move || reader.next(u64::MAX)).flat_map(Run::values)
    }

    /// None of `tags` is reserved.
    #[inline]
    pub(crate) fn push_cells(&mut self, tags: &[u8], bits: &[u64]) -> Result<(), Exhausted> {
        if self.has_room_for(tags.len() as u64) {
            tags.iter().zip(bits).for_each(|(&tag, &bits)| self.push(decode(tag, bits)));
            return Ok(());
        }
        let many = self.many();
        many.bits.try_reserve(bits.len())?;
        many.push_loose(tags, bits);
        budget::work(tags.len())
    }

    pub(crate) fn push_shared(&mut self, page: SharedPage, at: Range<usize>) {
        self.many().push(Piece::Shared(page, at.start as u16..at.end as u16));
    }

    pub(crate) fn push_gap(&mut self, len: u64) {
        if self.has_room_for(len) {
            (0..len).for_each(|_| self.push(Value::EMPTY));
        } else {
            self.many().push(Piece::Gap(len));
        }
    }

    /// The values, if they are so few that going through them one by one is quickest.
    #[inline]
    pub(crate) fn few(&self) -> Option<impl Iterator<Item = Value>> {
        let Form::Few { len, tags, bits } = &self.0 else { return None };
        Some(tags.iter().zip(bits).take((*len).into()).map(|(&tag, &bits)| decode(tag, bits)))
    }

    #[inline]
    pub(crate) fn reader(&self) -> Reader<'_> {
        match &self.0 {
            Form::Few { len, tags, bits } => {
                let len = usize::from(*len);
                let run = Run::Cells { tags: &tags[..len], bits: &bits[..len] };
                Reader { run, pieces: &[], tags: &[], bits: &[] }
            }
            Form::Many(many) => Reader {
                run: Run::Gap(0),
                pieces: &many.pieces,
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
                pieces: ChargedVec::new(),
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
    fn default() -> Values {
        Values::new()
    }
}

impl Many {
    fn push_loose(&mut self, tags: &[u8], bits: &[u64]) {
        self.tags.extend_from_slice(tags);
        self.bits.extend_from_slice(bits);
        self.push(Piece::Loose(tags.len() as u64));
    }

    fn push(&mut self, piece: Piece) {
        self.len += match &piece {
            Piece::Loose(len) | Piece::Gap(len) => *len,
            Piece::Shared(_, at) => at.len() as u64,
        };
        match (self.pieces.last_mut(), piece) {
            (_, Piece::Loose(0) | Piece::Gap(0)) => {}
            (Some(Piece::Loose(len)), Piece::Loose(more))
            | (Some(Piece::Gap(len)), Piece::Gap(more)) => *len += more,
            (_, piece) => self.pieces.push(piece),
        }
    }
}

impl Drop for Many {
    fn drop(&mut self) {
        // A page returned by a fork has no other owner left, and the next fork will want one.
        for piece in self.pieces.drain() {
            if let Piece::Shared(page, _) = piece {
                page.recycle();
            }
        }
    }
}

/// Consecutive values that are stored alike.
#[derive(Clone, Copy)]
pub(crate) enum Run<'a> {
    Cells { tags: &'a [u8], bits: &'a [u64] },
    Page(&'a SharedPage),
    Gap(u64),
}

impl<'a> Run<'a> {
    #[inline]
    pub fn of(page: &'a SharedPage, at: Range<usize>) -> Run<'a> {
        match at.len() {
            PAGE_CELLS => Run::Page(page),
            _ => Run::Cells { tags: &page.tags[at.clone()], bits: &page.bits[at] },
        }
    }

    #[inline]
    pub fn len(self) -> u64 {
        match self {
            Run::Cells { tags, .. } => tags.len() as u64,
            Run::Page(_) => PAGE_CELLS as u64,
            Run::Gap(len) => len,
        }
    }

    /// The tags and bits, of which a gap has none.
    #[inline]
    pub fn slices(self) -> (&'a [u8], &'a [u64]) {
        match self {
            Run::Cells { tags, bits } => (tags, bits),
            Run::Page(page) => (&page.tags, &page.bits),
            Run::Gap(_) => (&[], &[]),
        }
    }

    #[inline]
    pub fn values(self) -> impl Iterator<Item = Value> + 'a {
        let (tags, bits) = self.slices();
        (0..self.len() as usize)
            .map(|at| tags.get(at).map_or(Value::EMPTY, |&tag| decode(tag, bits[at])))
    }

    #[inline]
    pub fn split(self, len: u64) -> (Run<'a>, Run<'a>) {
        match self {
            _ if len >= self.len() => (self, Run::Gap(0)),
            Run::Gap(whole) => (Run::Gap(len), Run::Gap(whole - len)),
            _ => {
                let (tags, bits) = self.slices();
                let (tags, later_tags) = tags.split_at(len as usize);
                let (bits, later_bits) = bits.split_at(len as usize);
                (Run::Cells { tags, bits }, Run::Cells { tags: later_tags, bits: later_bits })
            }
        }
    }
}

/// Hands out [`Values`] run by run.
pub(crate) struct Reader<'a> {
    run: Run<'a>,
    pieces: &'a [Piece],
    tags: &'a [u8],
    bits: &'a [u64],
}

impl<'a> Reader<'a> {
    /// The next run, cut to at most `most` values.
    #[inline]
    pub fn next(&mut self, most: u64) -> Option<Run<'a>> {
        if self.run.len() == 0 {
            self.run = match self.pieces.split_off_first()? {
                Piece::Loose(len) => Run::Cells {
                    tags: self.tags.split_off(..*len as usize)?,
                    bits: self.bits.split_off(..*len as usize)?,
                },
                Piece::Shared(page, at) => Run::of(page, at.start.into()..at.end.into()),
                Piece::Gap(len) => Run::Gap(*len),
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
