//! Stores to the disk.

use super::{LaneAccess, Stretch};
use crate::SimdLevel;
use crate::kernels::{self, Lanes};
use crate::registers::Lane;
use fearless_simd::dispatch;
use xvm_bytecode::{Bank, BinaryOp, Interval, Item, Tag, Value, by_element};
use xvm_memory::cache::{Attached, Writable};
use xvm_memory::{PAGE_CELLS, Page, RESERVED};

/// One store in all its lanes.
pub struct Writer<'a, T> {
    pub level: SimdLevel,
    pub access: LaneAccess<'a>,
    pub tag: Tag,
    pub values: Lanes<'a, T>,
    /// Of the values in the active lanes.
    pub range: Interval,
}

/// What a [`Writer`] does to the cells.
pub enum Effect<'a> {
    /// It only makes them ready, so that writing will not fail.
    Prepare,
    Write,
    /// Each is combined with the value. What it held before is kept, for each lane.
    Update(BinaryOp, &'a mut [u64]),
}

impl<T: Lane> Writer<'_, T> {
    /// Gives the first active lane whose cell cannot be written, or else all lanes.
    pub fn run(&self, cells: &mut Attached, effect: &mut Effect) -> usize {
        let (mut done, mut mended) = (0, None);
        while let Some(lane) = self.access.next_active(done) {
            let Ok(address) = self.access.addresses.at(lane).try_into() else { return lane };
            done = match cells.writable(address, self.tag) {
                None => lane,
                Some(Writable::Page(page)) => self.paged(lane, page, effect),
                Some(Writable::Items(first, items)) => {
                    by_element!(items.element(), I => self.items(lane, first.into(), items.typed::<I>(), effect))
                }
            };
            if done == lane
                && (mended.replace(lane) == Some(lane)
                    || self.mend(cells, lane, address, effect).is_none())
            {
                return lane;
            }
        }
        self.access.lanes
    }

    /// Widens an array that a lane's value does not fit.
    #[cold]
    fn mend(&self, cells: &mut Attached, lane: usize, address: u32, effect: &Effect) -> Option<()> {
        let mut bits = self.values.at(lane).bits();
        if let Effect::Update(op, _) = *effect {
            let old = crate::Reading::Value(self.tag)
                .one(&cells.reader().readable(address)?, address.into())?;
            bits = self.combine(op, old, lane)?;
        }
        // Unsigned 32 bits might not hold what other lanes are yet to write.
        if self.tag != Tag::Double && !i32::holds(bits) && !matches!(effect, Effect::Write) {
            bits = i64::MIN as u64;
        }
        cells.make_writable(address, Value { tag: self.tag, bits }, None)
    }

    #[inline(always)]
    fn combine(&self, op: BinaryOp, old: u64, lane: usize) -> Option<u64> {
        let (term, double) = (self.values.at(lane).bits(), f64::from_bits);
        match (Bank::of(self.tag), op) {
            (Bank::Int, BinaryOp::Add) => Some((old as i64).checked_add(term as i64)? as u64),
            (Bank::Double, BinaryOp::Add) => Some((double(old) + double(term)).to_bits()),
            (bank, op) => combine_rarely(bank, op, old, term),
        }
    }

    // Each of these starts at a lane whose cell it has, and gives the first that it has not done.

    #[inline(never)]
    fn items<I: Item>(
        &self,
        lane: usize,
        first: i64,
        items: &mut [I],
        effect: &mut Effect,
    ) -> usize {
        let (access, values) = (&self.access, self.values);
        if let Effect::Update(op, olds) = effect {
            return access.each_active(lane, first, |lane, at| {
                let item = items.get_mut(at)?;
                let new = self.combine(*op, item.widen(), lane).filter(|&new| I::holds(new))?;
                olds[lane] = std::mem::replace(item, I::narrow(new)).widen();
                Some(())
            });
        }
        let writes = matches!(effect, Effect::Write);
        let ends = [self.range.low as u64, self.range.high as u64];
        let all_fit = size_of::<I>() == size_of::<u64>()
            || !I::ELEMENT.is_float() && ends.into_iter().all(I::holds);
        if let Some((at, last)) = access.only_cell(first).filter(|_| all_fit) {
            items[at] = if writes { I::narrow(values.at(last).bits()) } else { items[at] };
            return access.lanes;
        }
        if let (Some((at, step)), None, Lanes::Each(each), true) =
            (access.strided(lane, first, items.len()), access.mask, values, all_fit)
        {
            if writes {
                for (cells, value) in items[at].chunks_mut(step).zip(&each[lane..]) {
                    cells[0] = I::narrow(value.bits());
                }
            }
            return access.lanes;
        }
        match (access.stretch(lane, first, items.len()), values) {
            (Some(stretch), _) if all_fit || self.fits::<I>(&stretch) => {
                let end = stretch.lanes.end;
                if writes {
                    self.write(stretch, items);
                }
                end
            }
            (_, Lanes::All(value)) if all_fit && writes => {
                access.each_active(lane, first, |_, at| {
                    items.get_mut(at).map(|item| *item = I::narrow(value.bits()))
                })
            }
            _ => access.each_active(lane, first, |lane, at| {
                let bits = values.at(lane).bits();
                let item = items.get_mut(at).filter(|_| I::holds(bits))?;
                *item = if writes { I::narrow(bits) } else { *item };
                Some(())
            }),
        }
    }

    fn fits<I: Item>(&self, stretch: &Stretch) -> bool {
        let Lanes::Each(each) = self.values else { return I::holds(self.values.at(0).bits()) };
        let each = &each[stretch.lanes.clone()];
        dispatch!(self.level, _ => {
            let mut all = true;
            for value in each {
                all &= I::holds(value.bits());
            }
            all
        })
    }

    #[inline(always)]
    fn write<I: Item>(&self, Stretch { lanes, at, is_backward }: Stretch, items: &mut [I]) {
        let (items, narrow) = (&mut items[at], |value: T| I::narrow(value.bits()));
        match (self.access.mask, self.values) {
            (Some(mask), values) => {
                for lane in mask.from(lanes.start).take_while(|&lane| lane < lanes.end) {
                    let at = if is_backward { lanes.end - 1 - lane } else { lane - lanes.start };
                    items[at] = narrow(values.at(lane));
                }
            }
            (None, Lanes::All(value)) => items.fill(narrow(value)),
            (None, Lanes::Each(each)) => {
                kernels::convert(self.level, items, &each[lanes], is_backward, narrow)
            }
        }
    }

    #[inline(never)]
    fn paged(&self, lane: usize, page: &mut Page, effect: &mut Effect) -> usize {
        let (access, tag) = (&self.access, self.tag as u8);
        let first = access.addresses.at(lane) & !(PAGE_CELLS as i64 - 1);
        if let Effect::Update(op, olds) = effect {
            return access.each_active(lane, first, |lane, at| {
                let old = page.bits.get(at).filter(|_| page.tags[at] == tag);
                olds[lane] = *old?;
                self.combine(*op, olds[lane], lane).map(|new| page.bits[at] = new)
            });
        }
        let writes = matches!(effect, Effect::Write);
        if let Some(stretch) =
            access.stretch(lane, first, PAGE_CELLS).filter(|_| access.mask.is_none())
            && !page.tags[stretch.at.clone()].contains(&RESERVED)
        {
            let end = stretch.lanes.end;
            if writes {
                page.tags[stretch.at.clone()].fill(tag);
                self.write::<i64>(stretch, bytemuck::cast_slice_mut(&mut page.bits));
            }
            return end;
        }
        let skipped = access.only_cell(first).filter(|it| page.tags[it.0] != RESERVED);
        access.each_active(skipped.map_or(lane, |it| it.1), first, |lane, at| {
            (*page.tags.get(at)? != RESERVED).then_some(())?;
            if writes {
                (page.tags[at], page.bits[at]) = (tag, self.values.at(lane).bits());
            }
            Some(())
        })
    }
}

#[inline(never)]
fn combine_rarely(bank: Bank, op: BinaryOp, old: u64, term: u64) -> Option<u64> {
    crate::Op::Binary(bank, op).evaluate(old, term, 0)
}
