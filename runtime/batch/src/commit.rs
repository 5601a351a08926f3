//! The end of a batch: finding how many lanes are clean, and making their effects.

use crate::kernels::Lanes;
use crate::memory::{Effect, Footprint, LaneAccess, PrivateCells, Writer};
use crate::registers::{Held, Lane, Registers};
use crate::{Carried, EVERY_LANE, FIRST_INPUT, HazardKind, LANE, Plan, Register, Store};
use xvm_bytecode::{Bank, BinaryOp, Interval};
use xvm_memory::cache::Attached;

impl Registers<'_> {
    /// Cuts off the lanes that may have met an earlier lane's cells in the wrong order.
    pub fn drop_dependent(&mut self, plan: &Plan, footprints: &mut [Option<Footprint>]) {
        for store in plan.stores.iter().filter(|_| !plan.hazards.is_empty()) {
            let is_made = self.uniform(store.mask) != Some(0);
            footprints[usize::from(store.access)] =
                is_made.then(|| self.footprint(store.index, store.base, LANE));
        }
        for hazard in &plan.hazards {
            let [first, second] =
                [hazard.first, hazard.second].map(|it| &footprints[usize::from(it)]);
            let (Some(first), Some(second), 1..) = (first, second, self.lanes) else { continue };
            let cells = second.bounds(self.lanes);
            if !first.bounds(self.lanes).overlaps(cells) {
                continue;
            }
            let store = plan.stores.iter().find(|store| store.access == hazard.first);
            let before_hit =
                store.map_or(0, |store| self.lanes_before_hit(store, first, cells, hazard.kind));
            if before_hit < self.lanes {
                self.lanes = before_hit.max(first.clear_lanes(second, hazard.kind, self.lanes));
            }
        }
    }

    /// A store that only some lanes make may well miss cells that lie among its own.
    fn lanes_before_hit(
        &mut self,
        store: &Store,
        own: &Footprint,
        cells: Interval,
        kind: HazardKind,
    ) -> usize {
        let (mask, base) = (self.as_mask(store.mask), self.invariant(store.base));
        let candidates = match own.stride {
            1 => {
                (cells.low - own.keys.high).max(0) as usize
                    ..(cells.high - own.keys.low + 1) as usize
            }
            _ => 0..self.lanes,
        };
        let mut active =
            self.mask(mask).from(candidates.start).take_while(|lane| candidates.contains(lane));
        let hit = active
            .find(|&lane| cells.contains(self.at(store.index, lane).wrapping_add(base) as i64));
        hit.map_or(self.lanes, |lane| lane + usize::from(kind == HazardKind::LaterLanes))
    }

    /// Whether no checked sum is so large that the lanes' terms could make it overflow.
    pub fn sums_have_room(&self, plan: &Plan) -> bool {
        plan.carried.iter().zip(FIRST_INPUT..).all(|(carried, input)| {
            !matches!(carried, Carried::Fold { bank: Bank::Int, op: BinaryOp::Add, .. })
                || self.value(input).range.reach() < 1 << 62
        })
    }

    /// Ends the views that are still needed, as stores may change their cells.
    pub fn own_results(&mut self, plan: &Plan) {
        for store in &plan.stores {
            [store.index, store.value, store.mask].into_iter().for_each(|it| self.own(it));
        }
        for carried in &plan.carried {
            match *carried {
                Carried::Last { value, mask } => {
                    [value, mask].into_iter().for_each(|it| self.own(it))
                }
                Carried::Fold { ref terms, .. } => terms.iter().for_each(|&it| self.own(it)),
            }
        }
    }

    /// Makes the stores of as many lanes as can, and cuts off the others.
    pub fn store_all(&mut self, plan: &Plan, private: &PrivateCells, cells: &mut Attached) {
        // One store may cut the batch short as it is made, as nothing has been written before it.
        if let ([store @ Store { update: None, .. }], true) = (&plan.stores[..], private.is_empty())
        {
            return self.store(store, cells, &mut Effect::Write);
        }
        let (updates, plain) =
            plan.stores.split_at(plan.stores.partition_point(|it| it.update.is_some()));
        for store in plain {
            self.store(store, cells, &mut Effect::Prepare);
        }
        loop {
            self.prepare_rows(private, cells);
            // With fewer lanes a row may have another lane's value to write, so all is tried again.
            if self.update_all(updates, cells, !private.is_empty()) {
                break;
            }
        }
        plain.iter().for_each(|store| self.store(store, cells, &mut Effect::Write));
        if self.lanes > 0 {
            private.commit(self.level, cells, &mut Effect::Write, self.lanes);
        }
    }

    fn prepare_rows(&mut self, private: &PrivateCells, cells: &mut Attached) {
        let mut before = 0;
        while self.lanes > 0 && self.lanes != std::mem::replace(&mut before, self.lanes) {
            self.lanes = private.commit(self.level, cells, &mut Effect::Prepare, self.lanes);
        }
    }

    /// Makes the updates. If one cuts the batch short, the others are taken back from that lane on,
    /// or with `all_or_none` altogether. Says whether those of the lanes that are left stand.
    fn update_all(&mut self, updates: &[Store], cells: &mut Attached, all_or_none: bool) -> bool {
        let (before, mut made) = (self.lanes, smallvec::SmallVec::<[_; 2]>::new());
        for store in updates {
            let mut olds = self.spare();
            let op = store.update.expect("updates come first");
            self.store(store, cells, &mut Effect::Update(op, olds.lanes_mut()));
            made.push((store, olds, self.lanes));
        }
        let stands = self.lanes == before || !all_or_none;
        let (after, kept) = (self.lanes, if stands { self.lanes } else { 0 });
        for (store, olds, lanes) in made.into_iter().rev() {
            self.lanes = lanes;
            for lane in (kept..lanes).rev().filter(|&lane| self.at(store.mask, lane) != 0) {
                let start = self.addresses(store.index, store.base).at(lane);
                let addresses =
                    crate::memory::Addresses::Affine(crate::affine::Affine { start, step: 0 });
                let (access, old) =
                    (LaneAccess { addresses, mask: None, lanes: 1 }, olds.lanes::<i64>()[lane]);
                let (values, range) = (Lanes::All(old), Interval::exactly(old));
                Writer { level: self.level, access, tag: store.tag, values, range }
                    .run(cells, &mut Effect::Write);
            }
            self.recycle(olds);
        }
        self.lanes = after;
        stands
    }

    fn store(&mut self, store: &Store, cells: &mut Attached, effect: &mut Effect) {
        if self.lanes == 0 || self.uniform(store.mask) == Some(0) {
            return;
        }
        if self.prepare_index(store.index, store.base).is_none() {
            return self.lanes = self.fail_all(store.mask).err().unwrap_or(self.lanes);
        }
        let value = self.value(store.value);
        self.lanes = if value.held != Held::Wide && crate::registers::is_narrow(value.range) {
            self.store_as::<i32>(store, cells, effect)
        } else {
            self.store_as::<i64>(store, cells, effect)
        };
    }

    fn store_as<T: Lane>(
        &mut self,
        store: &Store,
        cells: &mut Attached,
        effect: &mut Effect,
    ) -> usize {
        let &Store { tag, index, base, value, .. } = store;
        self.hold::<T>(&[value]);
        let mask = self.as_mask(store.mask);
        let access = LaneAccess {
            addresses: self.addresses(index, base),
            mask: self.partial_mask(mask),
            lanes: self.lanes,
        };
        let (values, range) = (self.lanes::<T>(value), self.value(value).range);
        Writer { level: self.level, access, tag, values, range }.run(cells, effect)
    }

    /// Gives what the loop carries after these lanes.
    pub fn carry(&mut self, plan: &Plan, results: &mut [u64]) {
        for ((carried, result), input) in plan.carried.iter().zip(results).zip(FIRST_INPUT..) {
            let start = self.invariant(input);
            *result = match *carried {
                Carried::Last { value, mask } => self.last(value, mask).unwrap_or(start),
                Carried::Fold { bank, op, ref terms } => self.fold(bank, op, terms, start),
            };
        }
    }

    fn last(&mut self, value: Register, mask: Register) -> Option<u64> {
        let mask = self.as_mask(mask);
        let lane = if mask == EVERY_LANE { self.lanes - 1 } else { self.mask(mask).last()? };
        Some(self.at(value, lane))
    }
}
