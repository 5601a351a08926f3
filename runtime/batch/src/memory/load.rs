//! Loads from the disk. Neighbouring cells of 32 or 64 bits are not copied, but read where they lie.

use super::{Addresses, LaneAccess};
use crate::mask::Mask;
use crate::ops::Checked;
use crate::registers::{Held, Lane, Registers, VIEWS, Value};
use crate::{Reading, SimdLevel, Step};
use fearless_simd::dispatch;
use xvm_bytecode::{Element, Interval, Item, Tag, by_element};
use xvm_memory::cache::{Aspect, Readable, Reader};
use xvm_memory::{Items, PAGE_CELLS, Page};

impl<'a> Registers<'a> {
    /// Loads the lanes of `mask`, or with none all, into the step's result. `view` is the load's number.
    #[inline(always)]
    pub fn load(
        &mut self,
        cells: &mut Reader<'a, '_>,
        step: &Step,
        reading: Reading,
        view: usize,
        mask: Option<&Mask>,
    ) -> Checked {
        let ([index, base, ..], lanes) = (step.args, self.lanes);
        let access = LaneAccess { addresses: self.addresses(index, base), mask, lanes };
        let Some(lane) = access.next_active(0) else {
            self.set_uniform(step.result, 0);
            return Ok(());
        };
        let address = access.addresses.at(lane);
        let Some(found) = address.try_into().ok().and_then(|it| cells.readable(it)) else {
            self.set_uniform(step.result, 0);
            return Err(lane);
        };
        match access.addresses {
            Addresses::Affine(affine) if affine.step == 0 => {
                let bits = reading.one(&found, address);
                self.set_uniform(step.result, bits.unwrap_or(0));
                return bits.map(drop).ok_or(lane);
            }
            Addresses::Affine(affine) if affine.step == 1 && view < VIEWS => {
                if let Some(items) = reading.view(&found, affine.start, lanes, self.padded()) {
                    let held =
                        if items.element() == Element::I32 { Held::Narrow } else { Held::Wide };
                    let value = Value::varying(held, range_of(items.element()));
                    self.set_view(step.result, value, view, items.bytes());
                    return Ok(());
                }
            }
            _ => {}
        }
        let is_narrow = matches!(found, Readable::Items(_, _, items) if is_narrow(items.element()));
        self.copy_cells(cells, step, reading, mask, found, is_narrow)
    }

    #[inline(never)]
    fn copy_cells(
        &mut self,
        cells: &mut Reader<'a, '_>,
        &Step { args: [index, base, ..], result, .. }: &Step,
        reading: Reading,
        mask: Option<&Mask>,
        found: Readable<'a>,
        is_narrow: bool,
    ) -> Checked {
        let mut buffer = self.spare();
        let access = LaneAccess { addresses: self.addresses(index, base), mask, lanes: self.lanes };
        let loader = Loader { level: self.level, access, reading };
        let mut found = Some(found);
        let narrow = is_narrow.then(|| loader.run::<i32>(cells, &mut found, buffer.lanes_mut()));
        let (held, (checked, range)) = match narrow.flatten() {
            Some(loaded) => (Held::Narrow, loaded),
            None => {
                let loaded = loader.run::<i64>(cells, &mut found, buffer.lanes_mut());
                (Held::Wide, loaded.expect("every cell fits"))
            }
        };
        self.set(result, Value::varying(held, range), buffer);
        checked
    }
}

fn is_narrow(element: Element) -> bool {
    crate::registers::is_narrow(range_of(element))
}

#[inline(always)]
fn range_of(element: Element) -> Interval {
    let (low, high) = match element {
        Element::U8 => (0, u8::MAX.into()),
        Element::I8 => (i8::MIN.into(), i8::MAX.into()),
        Element::U16 => (0, u16::MAX.into()),
        Element::I16 => (i16::MIN.into(), i16::MAX.into()),
        Element::U32 => (0, u32::MAX.into()),
        Element::I32 => (i32::MIN.into(), i32::MAX.into()),
        Element::I64 | Element::F32 | Element::F64 => return Interval::ALL,
    };
    Interval { low, high }
}

#[inline(always)]
fn page_start(address: i64) -> i64 {
    address & !(PAGE_CELLS as i64 - 1)
}

impl Reading {
    #[inline(always)]
    pub(super) fn of(self, tag: u8, bits: u64) -> Option<u64> {
        match self {
            Reading::Value(wanted) => (tag == wanted as u8).then_some(bits),
            Reading::Aspect(aspect) => aspect.of(tag, bits),
        }
    }

    /// Whether it gives the bits of cells with this tag.
    #[inline(always)]
    fn takes_bits_of(self, tag: Tag) -> bool {
        self == Reading::Value(tag) || self == Reading::Aspect(Aspect::Bits) && tag.is_number()
    }

    #[inline(always)]
    pub(super) fn one(self, found: &Readable, address: i64) -> Option<u64> {
        match *found {
            Readable::Page(page) => {
                let at = address as usize % PAGE_CELLS;
                self.of(page.tags[at], page.bits[at])
            }
            Readable::Items(first, tag, items) => {
                self.of(tag as u8, items.get((address - i64::from(first)) as usize))
            }
            Readable::Repeated(_, value) => self.of(value.tag as u8, value.bits),
        }
    }

    /// The `padded` cells from `start` on, if they lie side by side as a vector's lanes do.
    #[inline(always)]
    fn view<'a>(
        self,
        found: &Readable<'a>,
        start: i64,
        lanes: usize,
        padded: usize,
    ) -> Option<Items<'a>> {
        match *found {
            Readable::Items(first, tag, items) if self.takes_bits_of(tag) => {
                let (element, at) =
                    (items.element(), usize::try_from(start - i64::from(first)).ok()?);
                let fits = matches!(element, Element::I32 | Element::I64 | Element::F64)
                    && (at + padded) * element.bytes() <= items.bytes().len();
                fits.then(|| items.slice(at..at + padded))
            }
            Readable::Page(page) => {
                let Reading::Value(tag) = self else { return None };
                let at = usize::try_from(start).ok()? % PAGE_CELLS;
                let bits = page.bits.get(at..at + padded)?;
                are_all(&page.tags[at..at + lanes], tag).then(|| Items::of_words(tag, bits))
            }
            _ => None,
        }
    }
}

#[inline(always)]
fn are_all(tags: &[u8], wanted: Tag) -> bool {
    tags.iter().fold(true, |all, &tag| all & (tag == wanted as u8))
}

struct Loader<'a> {
    level: SimdLevel,
    access: LaneAccess<'a>,
    reading: Reading,
}

impl Loader<'_> {
    /// Gives the range of what it has loaded, or `None` if some cells do not fit `T`. `found` is where
    /// the first active lane's cell is held, if that is known.
    #[inline(always)]
    fn run<'a, T: Lane>(
        &self,
        cells: &mut Reader<'a, '_>,
        found: &mut Option<Readable<'a>>,
        out: &mut [T],
    ) -> Option<(Checked, Interval)> {
        let (mut done, mut all) = (0, None::<Interval>);
        while let Some(lane) = self.access.next_active(done) {
            let address = self.access.addresses.at(lane);
            let found = found.take().or_else(|| cells.readable(address.try_into().ok()?));
            let same = found.as_ref().and_then(|found| self.reading.one(found, address));
            let (Some(found), Some(same)) = (found, same) else {
                return Some((Err(lane), all.unwrap_or(Interval::exactly(0))));
            };
            let range = match found {
                Readable::Page(_) => Interval::ALL,
                Readable::Items(_, tag, items) if self.reading.takes_bits_of(tag) => {
                    range_of(items.element())
                }
                _ => Interval::exactly(same as i64),
            };
            (T::HELD == Held::Wide || crate::registers::is_narrow(range)).then_some(())?;
            all = Some(all.map_or(range, |all| all.union(range)));
            done = match found {
                Readable::Page(page) => self.paged(lane, page, out),
                Readable::Items(first, _, items) if range.single().is_none() => {
                    by_element!(items.element(), I => self.items(lane, first.into(), items.typed::<I>(), out))
                }
                Readable::Items(first, _, items) => {
                    let len = items.bytes().len() / items.element().bytes();
                    self.same(lane, first.into(), len, T::from_bits(same), out)
                }
                Readable::Repeated(held, _) => self.same(
                    lane,
                    held.start() as i64,
                    held.len() as usize,
                    T::from_bits(same),
                    out,
                ),
            };
        }
        Some((Ok(()), all.unwrap_or(Interval::exactly(0))))
    }

    // Each of these starts at a lane whose cell it can load, and gives the first that it has not done.

    #[inline(never)]
    fn items<I: Item, T: Lane>(
        &self,
        lane: usize,
        first: i64,
        items: &[I],
        out: &mut [T],
    ) -> usize {
        assert!(size_of::<I>() <= size_of::<T>(), "the range has been checked");
        let (out, widen) = (&mut out[..self.access.lanes], |item: I| T::from_bits(item.widen()));
        let Some(stretch) = self.access.stretch(lane, first, items.len()) else {
            return self
                .access
                .each(lane, first, |lane, at| items.get(at).map(|&it| out[lane] = widen(it)));
        };
        let (end, out, items) = (stretch.lanes.end, &mut out[stretch.lanes], &items[stretch.at]);
        dispatch!(self.level, _ => if stretch.is_backward {
            for (out, &item) in out.iter_mut().zip(items.iter().rev()) {
                *out = widen(item);
            }
        } else {
            for (out, &item) in out.iter_mut().zip(items) {
                *out = widen(item);
            }
        });
        end
    }

    /// Each of the `len` cells from `first` on gives `value`.
    #[inline(never)]
    fn same<T: Lane>(&self, lane: usize, first: i64, len: usize, value: T, out: &mut [T]) -> usize {
        let end = match self.access.stretch(lane, first, len) {
            Some(stretch) => stretch.lanes.end,
            None => self.access.each(lane, first, |_, at| (at < len).then_some(())),
        };
        out[lane..end].fill(value);
        end
    }

    #[inline(never)]
    fn paged<T: Lane>(&self, lane: usize, page: &Page, out: &mut [T]) -> usize {
        let first = page_start(self.access.addresses.at(lane));
        if let (Reading::Value(tag), Some(stretch)) =
            (self.reading, self.access.stretch(lane, first, PAGE_CELLS))
            && are_all(&page.tags[stretch.at], tag)
        {
            return self.items::<i64, T>(lane, first, bytemuck::cast_slice(&page.bits), out);
        }
        let mut load = |reading: Reading, lane: usize, at: usize| {
            reading
                .of(*page.tags.get(at)?, page.bits[at])
                .map(|bits| out[lane] = T::from_bits(bits))
        };
        match self.reading {
            // The general loop would test what is read in every lane.
            Reading::Value(tag) => {
                self.access.each(lane, first, |lane, at| load(Reading::Value(tag), lane, at))
            }
            reading => self.access.each(lane, first, |lane, at| load(reading, lane, at)),
        }
    }
}
