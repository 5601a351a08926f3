//! What lanes store inside inner loops, which each must see again and no other may.
//!
//! It is kept in rows, each with one cell for every lane, at `key + stride × lane`. So a scratch array
//! that all iterations share becomes one for each, and a matrix with a row for each is transposed.
//! Either way a step finds its lanes side by side.

use super::{Addresses, Effect, Footprint, LaneAccess, Writer};
use crate::affine::Affine;
use crate::kernels::{BLOCK, Lanes};
use crate::mask::{self, Mask};
use crate::ops::Checked;
use crate::registers::{Buffer, Held, Registers, Value};
use crate::{MAX_BYTES, Reading, Register, SimdLevel, Step};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use xvm_bytecode::{Interval, Tag};
use xvm_memory::cache::Attached;

#[derive(Default)]
pub struct PrivateCells {
    rows: Vec<Row>,
    /// By stride and key.
    positions: FxHashMap<(i64, i64), usize>,
    /// Row after row: each lane's value, and whether it has written one.
    bits: Vec<i64>,
    written: Vec<u64>,
    /// The batch's, as it was at the first store.
    lanes: usize,
    /// Set once there has been no room for a row.
    pub is_full: bool,
}

struct Row {
    addresses: Affine,
    tag: Tag,
    range: Interval,
}

/// The lanes of a load that have found nothing among the private cells.
pub struct Missing {
    pub lanes: Buffer,
    pub footprint: Footprint,
    /// What the others have found, if there are any.
    pub found: Option<Buffer>,
}

impl PrivateCells {
    #[inline]
    pub fn clear(&mut self) {
        if !self.rows.is_empty() {
            self.rows.clear();
            self.positions.clear();
            self.written.clear();
        }
        self.is_full = false;
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.bits)
    }

    /// The most lanes that have room for as many rows as these, or for twice as many if those were too few.
    pub fn most_lanes(&self) -> usize {
        let most = MAX_BYTES / (size_of::<i64>() * self.rows.len().max(1));
        most.saturating_sub(2 * BLOCK) >> u8::from(self.is_full)
    }

    /// `None` if the row holds another type, or there is no room for it.
    #[inline(always)]
    fn row(&mut self, stride: i64, key: i64, tag: Tag, range: Interval) -> Option<usize> {
        let position = match self.positions.get(&(stride, key)) {
            Some(&position) => position,
            None => {
                self.add_row(Row { addresses: Affine { start: key, step: stride }, tag, range })?
            }
        };
        let row = &mut self.rows[position];
        row.range = row.range.union(range);
        (row.tag == tag).then_some(position)
    }

    fn add_row(&mut self, row: Row) -> Option<usize> {
        let (position, cells) = (self.rows.len(), (self.rows.len() + 1) * self.pitch());
        self.is_full |= cells * size_of::<i64>() > MAX_BYTES;
        (!self.is_full).then_some(())?;
        self.bits.resize(self.bits.len().max(cells), 0);
        self.written.resize((position + 1) * self.lanes.div_ceil(64), 0);
        self.positions.insert((row.addresses.step, row.addresses.start), position);
        self.rows.push(row);
        Some(position)
    }

    /// The cells from one row to the next. A power of two would crowd them into a few sets of the cache.
    #[inline(always)]
    fn pitch(&self) -> usize {
        self.lanes.next_multiple_of(BLOCK) + BLOCK / 2
    }

    #[inline(always)]
    fn cells(&self, row: usize) -> &[i64] {
        &self.bits[row * self.pitch()..]
    }

    #[inline(always)]
    fn written(&self, row: usize, lanes: usize) -> Mask<'_> {
        Mask::new(&self.written[row * self.lanes.div_ceil(64)..], lanes)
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
        registers.hold::<i64>(&[value]);
        let (mask, is_masked) =
            (registers.as_mask(step.mask), registers.uniform(step.mask).is_none());
        let (mask, values, range) =
            (registers.mask(mask), registers.lanes::<i64>(value), registers.value(value).range);
        let (addresses, pitch, words) =
            (registers.addresses(index, base), self.pitch(), self.lanes.div_ceil(64));
        // All the runs of one store keep to one stride, by which loads find its rows.
        let stride = footprint.map_or_else(|| registers.likely_stride(index), |it| it.stride);
        if registers.is_in_order(lane)
            && registers.single_key(index, lane).is_some_and(|it| it.0 == stride)
        {
            let (key, count) = (addresses.at(0), registers.lanes);
            Footprint::new(stride, Interval::exactly(key)).add_to(footprint, lanes);
            let Some(row) = self.row(stride, key, tag, range) else {
                return mask.from(0).next().map_or(Ok(()), Err);
            };
            let cells = &mut self.bits[row * pitch..][..count];
            match values {
                _ if is_masked => mask.from(0).for_each(|at| cells[at] = values.at(at)),
                Lanes::Each(each) => cells.copy_from_slice(&each[..count]),
                Lanes::All(value) => cells.fill(value),
            }
            for (at, (written, word)) in
                self.written[row * words..].iter_mut().zip(mask.words()).enumerate()
            {
                *written |= word & mask::below(count, at);
            }
            return Ok(());
        }
        let mut last = None;
        mask.from(0).try_for_each(|at| {
            let lane = registers.at(lane, at) as usize;
            let key = addresses.at(at).wrapping_sub(stride * lane as i64);
            let row = match last {
                Some((known, row)) if known == key => row,
                _ => {
                    Footprint::new(stride, Interval::exactly(key)).add_to(footprint, lanes);
                    last.insert((key, self.row(stride, key, tag, range).ok_or(at)?)).1
                }
            };
            self.bits[row * pitch + lane] = values.at(at);
            mask::insert(&mut self.written[row * words..], lane);
            Ok(())
        })
    }

    /// The strides of the rows that may have cells of a load.
    #[inline(always)]
    pub fn strides<'f>(
        &self,
        stores: impl Iterator<Item = &'f Footprint>,
        load: &Footprint,
    ) -> SmallVec<[i64; 2]> {
        let mut strides = SmallVec::new();
        for store in stores.filter(|store| store.may_meet(load, self.lanes)) {
            if !strides.contains(&store.stride) {
                strides.push(store.stride);
            }
        }
        strides
    }

    /// Looks for a load's cells in the rows of these strides. If no lane is missing, the step has its result.
    #[inline(never)]
    pub fn load(
        &self,
        registers: &mut Registers,
        step: &Step,
        reading: Reading,
        lane: Register,
        strides: &[i64],
    ) -> Result<Option<Missing>, usize> {
        let ([index, base, ..], mut wanted) = (step.args, registers.copy_mask(step.mask));
        let single = registers
            .single_key(index, lane)
            .filter(|it| registers.is_in_order(lane) && strides == [it.0]);
        if let Some((stride, _)) = single {
            let (key, count) = (registers.addresses(index, base).at(0), registers.lanes);
            let Some(&row) = self.positions.get(&(stride, key)) else {
                let footprint = Footprint::new(stride, Interval::exactly(key));
                return Ok(Some(Missing { lanes: wanted, footprint, found: None }));
            };
            mask::combine(wanted.lanes_mut(), self.written(row, count), |wanted, written| {
                wanted & !written
            });
            let has_all = Mask::new(wanted.lanes(), count).unanimous() == Some(false);
            registers.recycle(wanted);
            if has_all && reading == Reading::Value(self.rows[row].tag) {
                registers.compute(step.result, self.rows[row].range, |_, out: &mut [i64]| {
                    out[..count].copy_from_slice(&self.cells(row)[..count])
                });
                return Ok(None);
            }
            wanted = registers.copy_mask(step.mask);
        }
        let missing = self.load_singly(registers, step, reading, lane, strides, &wanted);
        registers.recycle(wanted);
        missing
    }

    fn load_singly(
        &self,
        registers: &mut Registers,
        step: &Step,
        reading: Reading,
        lane: Register,
        strides: &[i64],
        wanted: &Buffer,
    ) -> Result<Option<Missing>, usize> {
        let (mut found, mut missing) = (registers.spare(), registers.copy_mask(crate::NOTHING));
        let (out, addresses) =
            (found.lanes_mut::<u64>(), registers.addresses(step.args[0], step.args[1]));
        let own_stride = registers.likely_stride(step.args[0]);
        let (mut last, mut keys, mut has_found) = (None, None::<Interval>, false);
        let checked = Mask::new(wanted.lanes(), registers.lanes).from(0).try_for_each(|at| {
            let (lane, address) = (registers.at(lane, at) as usize, addresses.at(at));
            let key = |stride: i64| address.wrapping_sub(stride * lane as i64);
            let row = strides.iter().find_map(|&stride| {
                let place = (stride, key(stride));
                let row = match last {
                    Some((known, row)) if known == place => row,
                    _ => last.insert((place, self.positions.get(&place).copied())).1,
                };
                row.filter(|&row| self.written(row, self.lanes).has(lane))
            });
            if let Some(row) = row {
                (out[at], has_found) = (
                    reading.of(self.rows[row].tag as u8, self.cells(row)[lane] as u64).ok_or(at)?,
                    true,
                );
            } else {
                let key = Interval::exactly(key(own_stride));
                keys = Some(keys.map_or(key, |keys| keys.union(key)));
                mask::insert(missing.lanes_mut(), at);
            }
            Ok(())
        });
        let Some(keys) = keys.filter(|_| checked.is_ok()) else {
            // No lane before one that has failed has its value, if any was missing.
            let first_missing = Mask::new(missing.lanes(), registers.lanes).from(0).next();
            registers.set(step.result, Value::varying(Held::Wide, Interval::ALL), found);
            registers.recycle(missing);
            return checked.map(|()| None).map_err(|failed| first_missing.unwrap_or(failed));
        };
        if !has_found {
            registers.recycle(std::mem::take(&mut found));
        }
        Ok(Some(Missing {
            lanes: missing,
            footprint: Footprint::new(own_stride, keys),
            found: has_found.then_some(found),
        }))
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
        for (row, &Row { addresses, tag, range }) in self.rows.iter().enumerate() {
            let written = self.written(row, lanes);
            // Of lanes that have the same cell, only the last counts.
            let (first, mask, count) = match written.last() {
                None => continue,
                Some(last) if addresses.step == 0 => (last, None, 1),
                Some(_) => (0, written.unanimous().is_none().then_some(written), lanes),
            };
            let access = LaneAccess { addresses: Addresses::Affine(addresses), mask, lanes: count };
            let values = Lanes::Each(&self.cells(row)[first..][..count]);
            let done = Writer { level, access, tag, values, range }.run(cells, effect);
            if done < count {
                return first + done;
            }
        }
        lanes
    }
}

impl Registers<'_> {
    /// Whether each lane still has the position of its number.
    #[inline(always)]
    fn is_in_order(&self, lane: Register) -> bool {
        self.value(lane).as_affine().is_some_and(|it| it.start == 0)
    }

    /// Gives the result what was found in private, in the lanes that were not missing.
    pub fn add_found(&mut self, result: Register, missing: Register, mut found: Buffer) {
        let out = found.lanes_mut::<u64>();
        self.for_each_at(result, self.mask(missing).from(0), |at, bits| out[at] = bits);
        self.set(result, Value::varying(Held::Wide, Interval::ALL), found);
    }
}
