//! Loads from the disk. Neighbouring cells of 32 or 64 bits are not copied, but read where they lie.

use super::{Addresses, LaneAccess, Stretch};
use crate::affine::Affine;
use crate::kernels::{self, BLOCK};
use crate::ops::Checked;
use crate::registers::{Held, Lane, Registers, VIEWS, Value};
use crate::{Reading, Register, SimdLevel, Step};
use fearless_simd::dispatch;
use xvm_bytecode::{Element, Interval, Item, Tag, by_element};
use xvm_memory::cache::{Aspect, Readable, Reader};
use xvm_memory::{Items, PAGE_CELLS, Page};

/// Cells of one type that lie side by side.
#[derive(Clone, Copy)]
pub struct Extent<'a> {
    first: i64,
    len: usize,
    tag: Tag,
    items: Items<'a>,
}

impl<'a> Registers<'a> {
    /// Loads one cell, or neighbours, if all lanes have them in one extent. `view` is the load's
    /// number. Gives their addresses.
    #[inline(always)]
    pub fn load_dense(
        &mut self,
        cells: &mut Reader<'a, '_>,
        step: &Step,
        tag: Tag,
        view: usize,
    ) -> Option<Affine> {
        let index =
            self.value(step.args[0]).as_affine().filter(|index| matches!(index.step, -1..=1))?;
        let start = index.start.checked_add(self.invariant(step.args[1]) as i64)?;
        let holds =
            |extent: &&Extent| (start.wrapping_sub(extent.first) as u64) < extent.len as u64;
        let extent = *match self.extents.iter().find(holds) {
            Some(extent) => extent,
            None => self.find_extent(cells, start)?,
        };
        let (at, items, lanes) = ((start - extent.first) as usize, extent.items, self.lanes);
        (extent.tag == tag).then_some(())?;
        match index.step {
            0 => self.set_uniform(step.result, items.get(at)),
            1 if at + self.padded() <= extent.len && view < VIEWS && is_lane(items.element()) => {
                self.view(step.result, view, items.slice(at..at + self.padded()))
            }
            1 if at + lanes <= extent.len => {
                self.copy_items(step.result, items.slice(at..at + lanes), false)
            }
            -1 if at + 1 >= lanes => {
                self.copy_items(step.result, items.slice(at + 1 - lanes..at + 1), true)
            }
            _ => return None,
        }
        Some(Affine { start, ..index })
    }

    #[inline(never)]
    fn find_extent(&mut self, cells: &mut Reader<'a, '_>, address: i64) -> Option<&Extent<'a>> {
        let Readable::Items(first, tag, items) = cells.readable(address.try_into().ok()?)? else {
            return None;
        };
        if self.extents.is_full() {
            self.extents.swap_remove(cells.lookups() % self.extents.len());
        }
        self.extents.push(Extent { first: first.into(), len: items.count(), tag, items });
        self.extents.last()
    }

    #[inline(always)]
    fn view(&mut self, result: Register, view: usize, items: Items<'a>) {
        let value = match items.element() {
            Element::I32 => Value::varying(Held::Narrow, range_of(Element::I32)),
            _ => Value::varying(Held::Wide, Interval::ALL),
        };
        self.set_view(result, value, view, items.bytes());
    }

    #[inline(never)]
    fn copy_items(&mut self, result: Register, items: Items, is_backward: bool) {
        let (level, lanes, range) = (self.level, self.lanes, range_of(items.element()));
        by_element!(items.element(), I => match is_narrow(I::ELEMENT) {
            true => self.compute(result, range, |_, out| widen::<I, i32>(level, &mut out[..lanes], items.typed(), is_backward)),
            false => self.compute(result, range, |_, out| widen::<I, i64>(level, &mut out[..lanes], items.typed(), is_backward)),
        })
    }

    /// Loads the lanes of `mask`, which is [ready](Registers::as_mask), from any cells.
    #[inline(never)]
    pub fn load(
        &mut self,
        cells: &mut Reader<'a, '_>,
        step: &Step,
        reading: Reading,
        view: usize,
        mask: Register,
    ) -> Checked {
        let ([index, base, ..], lanes) = (step.args, self.lanes);
        let mut buffer = self.spare();
        let access = LaneAccess {
            addresses: self.addresses(index, base),
            mask: self.partial_mask(mask),
            lanes,
        };
        let lane = access.next_active(0);
        let address = lane.map(|lane| access.addresses.at(lane));
        let mut found = address.and_then(|address| cells.readable(address.try_into().ok()?));
        let checked = match (access.addresses, &found, address) {
            (Addresses::Affine(Affine { step: 0, .. }), Some(found), Some(address))
                if let Some(bits) = reading.one(found, address) =>
            {
                self.set_uniform(step.result, bits);
                Ok(())
            }
            (Addresses::Affine(Affine { start, step: 1 }), &Some(Readable::Page(page)), _)
                if let Some(items) = reading.view(page, start, lanes).filter(|_| view < VIEWS) =>
            {
                self.view(step.result, view, items);
                Ok(())
            }
            _ => {
                let loader = Loader { level: self.level, access, reading };
                let is_narrow = matches!(found, Some(Readable::Items(_, _, items)) if is_narrow(items.element()));
                let narrow =
                    is_narrow.then(|| loader.run::<i32>(cells, &mut found, buffer.lanes_mut()));
                let (held, (checked, range)) = match narrow.flatten() {
                    Some(loaded) => (Held::Narrow, loaded),
                    None => (
                        Held::Wide,
                        loader
                            .run::<i64>(cells, &mut found, buffer.lanes_mut())
                            .expect("every cell fits"),
                    ),
                };
                self.set(step.result, Value::varying(held, range), std::mem::take(&mut buffer));
                checked
            }
        };
        self.recycle(buffer);
        checked
    }
}

/// Whether a vector's lanes are of this type.
#[inline(always)]
fn is_lane(element: Element) -> bool {
    matches!(element, Element::I32 | Element::I64 | Element::F64)
}

#[inline(always)]
fn widen<I: Item, T: Lane>(level: SimdLevel, out: &mut [T], items: &[I], is_backward: bool) {
    kernels::convert(
        level,
        out,
        items,
        is_backward,
        #[inline(always)]
        |item| T::from_bits(item.widen()),
    )
}

/// Takes every so many of `items`, from the first to the last.
#[inline(always)]
fn gather<I: Item, T: Lane>(level: SimdLevel, out: &mut [T], items: &[I], step: usize) {
    let lane = |item: &I| T::from_bits(item.widen());
    let (last, items) = items.split_last().expect("there is a lane");
    out[out.len() - 1] = lane(last);
    match step {
        // The parts of complex numbers.
        2 => dispatch!(level, _ => {
            for (out, [item, _]) in out.iter_mut().zip(items.as_chunks().0) {
                *out = lane(item);
            }
        }),
        _ => out.iter_mut().zip(items.chunks_exact(step)).for_each(|(out, it)| *out = lane(&it[0])),
    }
}

#[inline(always)]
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

    /// The cells for so many lanes from `start` on, if they are all in the page and of its type.
    #[inline(always)]
    fn view(self, page: &Page, start: i64, lanes: usize) -> Option<Items<'_>> {
        let Reading::Value(tag) = self else { return None };
        let at = usize::try_from(start).ok()? % PAGE_CELLS;
        let bits = page.bits.get(at..at + lanes.next_multiple_of(BLOCK))?;
        are_all(&page.tags[at..at + lanes], tag).then(|| Items::of_words(tag, bits))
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
                    self.same(lane, first.into(), items.count(), T::from_bits(same), out)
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
        let out = &mut out[..self.access.lanes];
        if let Some((at, step)) = self.access.strided(lane, first, items.len()) {
            gather(self.level, &mut out[lane..], &items[at], step);
            return out.len();
        }
        let Some(Stretch { lanes, at, is_backward }) =
            self.access.stretch(lane, first, items.len())
        else {
            return self.access.each(lane, first, |lane, at| {
                items.get(at).map(|it| out[lane] = T::from_bits(it.widen()))
            });
        };
        widen(self.level, &mut out[lanes.clone()], &items[at], is_backward);
        lanes.end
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
