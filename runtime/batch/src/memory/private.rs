//! What lanes store inside inner loops, which each must see again and no other may.
//!
//! It is kept in rows, each with one cell for every lane, at `key + stride × lane`. So a scratch array
//! that all iterations share becomes one for each, and a matrix with a row for each is transposed.
//! Either way a step finds its lanes side by side.

use super::{Addresses, Effect, Footprint, LaneAccess, Writer};
use crate::affine::Affine;
use crate::kernels::Lanes;
use crate::mask::Mask;
use crate::ops::Checked;
use crate::registers::{Held, Registers, Value};
use crate::{MAX_BYTES, NOTHING, Reading, Register, SimdLevel, Step};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use xvm_bytecode::{Interval, Tag};
use xvm_memory::cache::Attached;

#[derive(Default)]
pub struct PrivateCells {
    rows: Vec<Row>,
    /// By stride and key.
    positions: FxHashMap<(i64, i64), usize>,
    /// Row after row.
    bits: Vec<i64>,
    /// The batch's, as it was at the first store.
    lanes: usize,
    /// Set once there has been no room for a row.
    pub is_full: bool,
}

struct Row {
    addresses: Affine,
    tag: Tag,
    written: Mask,
    range: Interval,
}

/// What a load has found among the private cells.
pub enum Found {
    /// The step has its result.
    All,
    /// These lanes must load from the disk, with this footprint. If there are others, the register
    /// [`NOTHING`] has what they have found.
    Except(Mask, Footprint, bool),
}

impl PrivateCells {
    pub fn clear(&mut self) {
        if !self.rows.is_empty() {
            self.rows.clear();
            self.positions.clear();
        }
        self.is_full = false;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.bits)
    }

    /// The most lanes that have room for as many rows as these.
    pub fn most_lanes(&self) -> usize {
        MAX_BYTES / (size_of::<i64>() * self.rows.len().max(1))
    }

    /// `None` if the row holds another type, or there is no room for it.
    #[inline(always)]
    fn row(&mut self, stride: i64, key: i64, tag: Tag, range: Interval) -> Option<usize> {
        let position = match self.positions.get(&(stride, key)) {
            Some(&position) => position,
            None => self.add_row(Affine { start: key, step: stride }, tag, range)?,
        };
        let row = &mut self.rows[position];
        row.range = row.range.union(range);
        (row.tag == tag).then_some(position)
    }

    fn add_row(&mut self, addresses: Affine, tag: Tag, range: Interval) -> Option<usize> {
        let (position, cells) = (self.rows.len(), (self.rows.len() + 1) * self.pitch());
        self.is_full |= cells * size_of::<i64>() > MAX_BYTES;
        (!self.is_full).then_some(())?;
        self.bits.resize(self.bits.len().max(cells), 0);
        self.rows.push(Row { addresses, tag, written: Mask::none(self.lanes), range });
        self.positions.insert((addresses.step, addresses.start), position);
        Some(position)
    }

    /// The cells from one row to the next. A power of two would crowd them into a few sets of the cache.
    #[inline(always)]
    fn pitch(&self) -> usize {
        self.lanes.next_multiple_of(16) + 8
    }

    /// Also adds the cells to `footprint`. `lane` numbers the lanes, of which the batch has `lanes`.
    #[inline(never)]
    pub fn store(
        &mut self,
        registers: &mut Registers,
        step: &Step,
        tag: Tag,
        (lane, lanes): (Register, usize),
        footprint: &mut Option<Footprint>,
    ) -> Checked {
        let [index, base, value, _] = step.args;
        if self.rows.is_empty() {
            self.lanes = lanes;
        }
        let (mask, range) = (registers.mask(step.mask), registers.value(value).range);
        registers.hold::<i64>(&[value]);
        let (values, pitch) = (registers.lanes::<i64>(value), self.pitch());
        let addresses = registers.addresses(index, base);
        let is_in_order = registers.value(lane).as_affine().is_some_and(|it| it.start == 0);
        // All the runs of one store keep to one stride, by which loads find its rows.
        let stride = footprint.map_or_else(|| registers.likely_stride(index), |it| it.stride);
        if is_in_order && registers.single_key(index, lane).is_some_and(|it| it.0 == stride) {
            let key = addresses.at(0);
            Footprint::new(stride, Interval::exactly(key)).add_to(footprint, lanes);
            let Some(position) = self.row(stride, key, tag, range) else {
                return mask.from(0).next().map_or(Ok(()), Err);
            };
            let cells = &mut self.bits[position * pitch..][..registers.lanes];
            match values {
                Lanes::Each(each) if registers.uniform(step.mask).is_some() => {
                    cells.copy_from_slice(&each[..registers.lanes])
                }
                Lanes::All(value) if registers.uniform(step.mask).is_some() => cells.fill(value),
                _ => mask.from(0).for_each(|at| cells[at] = values.at(at)),
            }
            self.rows[position].written.combine(mask.words(), |a, b| a | b);
            return Ok(());
        }
        let mut last = None;
        mask.from(0).try_for_each(|at| {
            let lane = registers.at(lane, at) as usize;
            let key = addresses.at(at).wrapping_sub(stride * lane as i64);
            let position = match last {
                Some((known, position)) if known == key => position,
                _ => {
                    Footprint::new(stride, Interval::exactly(key)).add_to(footprint, lanes);
                    last.insert((key, self.row(stride, key, tag, range).ok_or(at)?)).1
                }
            };
            self.bits[position * pitch + lane] = values.at(at);
            self.rows[position].written.insert(lane);
            Ok(())
        })
    }

    /// The strides of the rows that may have cells between these addresses.
    #[inline(always)]
    pub fn strides<'f>(
        &self,
        stores: impl Iterator<Item = &'f Footprint>,
        bounds: Interval,
    ) -> SmallVec<[i64; 2]> {
        let mut strides = SmallVec::new();
        for store in stores.filter(|store| store.bounds(self.lanes).overlaps(bounds)) {
            if !strides.contains(&store.stride) {
                strides.push(store.stride);
            }
        }
        strides
    }

    /// Looks for a load's cells in the rows of these strides.
    #[inline(never)]
    pub fn load(
        &self,
        registers: &mut Registers,
        step: &Step,
        reading: Reading,
        lane: Register,
        strides: &[i64],
    ) -> Result<Found, usize> {
        let ([index, base, ..], mask) = (step.args, registers.mask(step.mask));
        let is_in_order = registers.value(lane).as_affine().is_some_and(|it| it.start == 0);
        if let Some((stride, _)) =
            registers.single_key(index, lane).filter(|it| is_in_order && strides == [it.0])
        {
            let key = registers.addresses(index, base).at(0);
            let Some(&position) = self.positions.get(&(stride, key)) else {
                return Ok(Found::Except(
                    mask,
                    Footprint::new(stride, Interval::exactly(key)),
                    false,
                ));
            };
            let (row, mut missing) = (&self.rows[position], mask.clone());
            missing.combine(row.written.words(), |wanted, written| wanted & !written);
            if missing.is_empty() && reading == Reading::Value(row.tag) {
                registers.compute(step.result, row.range, |this, out: &mut [i64]| {
                    out[..this.lanes]
                        .copy_from_slice(&self.bits[position * self.pitch()..][..this.lanes])
                });
                return Ok(Found::All);
            }
        }
        self.load_singly(registers, step, reading, lane, strides, &mask)
    }

    fn load_singly(
        &self,
        registers: &mut Registers,
        step: &Step,
        reading: Reading,
        lane: Register,
        strides: &[i64],
        mask: &Mask,
    ) -> Result<Found, usize> {
        let (mut buffer, mut missing) = (registers.spare(), Mask::none(registers.lanes));
        let (out, addresses) =
            (buffer.lanes_mut::<u64>(), registers.addresses(step.args[0], step.args[1]));
        let own_stride = registers.likely_stride(step.args[0]);
        let (mut last, mut keys, mut has_found) = (None, None::<Interval>, false);
        let checked = mask.from(0).try_for_each(|at| {
            let (lane, address) = (registers.at(lane, at) as usize, addresses.at(at));
            let key = |stride: i64| address.wrapping_sub(stride * lane as i64);
            let found = strides.iter().find_map(|&stride| {
                let place = (stride, key(stride));
                let position = match last {
                    Some((known, position)) if known == place => position,
                    _ => last.insert((place, self.positions.get(&place).copied())).1,
                };
                position.filter(|&position| self.rows[position].written.has(lane))
            });
            if let Some(position) = found {
                let bits = self.bits[position * self.pitch() + lane] as u64;
                (out[at], has_found) =
                    (reading.of(self.rows[position].tag as u8, bits).ok_or(at)?, true);
            } else {
                let key = Interval::exactly(key(own_stride));
                keys = Some(keys.map_or(key, |keys| keys.union(key)));
                missing.insert(at);
            }
            Ok(())
        });
        let is_done = keys.is_none() || checked.is_err();
        if is_done || has_found {
            let register = if is_done { step.result } else { NOTHING };
            registers.set(register, Value::varying(Held::Wide, Interval::ALL), buffer);
        } else {
            registers.recycle(buffer);
        }
        checked.map(|()| match keys {
            Some(keys) => Found::Except(missing, Footprint::new(own_stride, keys), has_found),
            None => Found::All,
        })
    }

    /// Has the effect on the disk that the first `lanes` lanes have had here, and gives how many of
    /// them can.
    pub fn commit(
        &self,
        level: SimdLevel,
        cells: &mut Attached,
        effect: &mut Effect,
        lanes: usize,
    ) -> usize {
        for (position, &Row { addresses, tag, ref written, range }) in self.rows.iter().enumerate()
        {
            let mut mask = Mask::from_words(written.words(), lanes);
            let is_whole = crate::mask::unanimous(mask.words(), lanes) == Some(true);
            if addresses.step == 0 {
                mask = Mask::of_range(mask.last().map_or(0..0, |last| last..last + 1), lanes);
            }
            let mask = Some(&mask).filter(|_| addresses.step == 0 || !is_whole);
            let access = LaneAccess { addresses: Addresses::Affine(addresses), mask, lanes };
            let values = Lanes::Each(&self.bits[position * self.pitch()..][..lanes]);
            let done = Writer { level, access, tag, values, range }.run(cells, effect);
            if done < lanes {
                return done;
            }
        }
        lanes
    }
}
