//! The cells that a load or store has reached in a batch, and whether two can have met.

use crate::affine::Affine;
use crate::registers::Registers;
use crate::{HazardKind, Register};
use xvm_bytecode::Interval;

/// The addresses `key + stride × lane`, for some keys.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub stride: i64,
    pub keys: Interval,
    /// The keys lie a multiple of this apart. It is 0 for a single key.
    pub spacing: u64,
}

/// No address of a cell is further from zero, so nor need a stride or a key be.
const FAR: i64 = 1 << 48;
const MAX_STRIDE: u64 = 1 << 32;

impl Registers<'_> {
    /// That of one run of an access. `lane` numbers the lanes.
    #[inline(always)]
    pub fn footprint(&mut self, index: Register, base: Register, lane: Register) -> Footprint {
        let base = self.invariant(base) as i64;
        if let Some((stride, key)) = self.single_key(index, lane) {
            return Footprint::new(stride, Interval::exactly(key.saturating_add(base)));
        }
        let Interval { low, high } = self.measure(index);
        Footprint::new(
            0,
            Interval { low: low.saturating_add(base), high: high.saturating_add(base) },
        )
    }

    /// The index as a stride and a key, if all lanes have the same.
    #[inline(always)]
    pub(super) fn single_key(&self, index: Register, lane: Register) -> Option<(i64, i64)> {
        let affine =
            self.value(index).as_affine().filter(|it| it.step.unsigned_abs() <= MAX_STRIDE)?;
        let first_lane = if affine.step == 0 { 0 } else { self.value(lane).as_affine()?.start };
        Some((affine.step, affine.start.checked_sub(affine.step * first_lane)?))
    }

    /// The stride by which the keys of the index's lanes are likely to lie closest together.
    pub(super) fn likely_stride(&self, index: Register) -> i64 {
        Some(self.value(index).affine.step)
            .filter(|it| it.unsigned_abs() <= MAX_STRIDE)
            .unwrap_or(0)
    }
}

impl Footprint {
    /// That of addresses which are all valid. `first_lane` is the number of the first one's lane.
    #[inline(always)]
    pub fn of_cells(addresses: Affine, first_lane: i64) -> Footprint {
        let keys = Interval::exactly(addresses.start - addresses.step * first_lane);
        Footprint { stride: addresses.step, keys, spacing: 0 }
    }

    #[inline(always)]
    pub fn new(stride: i64, keys: Interval) -> Footprint {
        let keys = Interval { low: keys.low.clamp(-FAR, FAR), high: keys.high.clamp(-FAR, FAR) };
        Footprint { stride, keys, spacing: keys.single().is_none().into() }
    }

    /// The least and the greatest address in so many lanes.
    #[inline(always)]
    pub fn bounds(&self, lanes: usize) -> Interval {
        let reach = self.stride * (lanes as i64 - 1);
        Interval { low: self.keys.low + reach.min(0), high: self.keys.high + reach.max(0) }
    }

    /// Makes `to` cover this too.
    #[inline(always)]
    pub fn add_to(self, to: &mut Option<Footprint>, lanes: usize) {
        *to = Some(match *to {
            None => self,
            Some(had) if had.stride == self.stride => {
                // An inner loop mostly moves on by the same distance, and then no division is needed.
                let distances =
                    [had.keys.low, had.keys.high].map(|key| key.abs_diff(self.keys.low));
                let spacing = match distances[0].min(distances[1]) {
                    distance if self.spacing == 0 && (distance == had.spacing || distance == 0) => {
                        had.spacing
                    }
                    distance => gcd(gcd(distance, had.spacing), self.spacing),
                };
                Footprint { keys: had.keys.union(self.keys), spacing, ..had }
            }
            Some(had) => Footprint::new(0, had.bounds(lanes).union(self.bounds(lanes))),
        });
    }

    /// Whether the two may have a cell in common, in any of so many lanes.
    #[inline(always)]
    pub fn may_meet(&self, other: &Footprint, lanes: usize) -> bool {
        self.bounds(lanes).overlaps(other.bounds(lanes)) && self.may_share_columns(other, lanes)
    }

    /// Keys that are evenly spaced are the rows of a matrix, in which the lanes have some columns.
    #[inline]
    fn may_share_columns(&self, other: &Footprint, lanes: usize) -> bool {
        let width @ 2.. = gcd(self.spacing, other.spacing) as i64 else { return true };
        let [(first, span), (other_first, other_span)] =
            [self, other].map(|it| (it.bounds(lanes).low, it.stride.abs() * (lanes as i64 - 1)));
        let ahead = (other_first - first).rem_euclid(width);
        ahead <= span || width - ahead <= other_span
    }

    /// How many of `lanes` keep this, the first access of a hazard, clear of the second.
    pub fn clear_lanes(&self, second: &Footprint, kind: HazardKind, mut lanes: usize) -> usize {
        if self.stride != second.stride {
            while lanes > 0 && self.may_meet(second, lanes) {
                lanes /= 2;
            }
            return lanes.max((kind == HazardKind::LaterLanes).into());
        }
        if self.stride == 0 && kind == HazardKind::PrivateStores {
            return lanes;
        }
        // The second reaches a cell of the first so many lanes later if the keys differ by `stride × so many`.
        let (a, b) = (self.keys, second.keys);
        let gaps = Interval { low: a.low - b.high, high: a.high - b.low };
        let spacing = gcd(self.spacing, second.spacing) as i64;
        let meets = |&distance: &i64| {
            let gap = self.stride * distance;
            gaps.contains(gap) && (spacing == 0 || (gap - gaps.low) % spacing == 0)
        };
        let nearest = i64::from(kind != HazardKind::SameLaneToo);
        let candidates = match self.stride {
            0 => Interval::exactly(nearest),
            1 => gaps,
            stride => Interval::between(gaps.low / stride, gaps.high / stride),
        };
        let mut distances = candidates.low.max(nearest)..=candidates.high.min(lanes as i64 - 1);
        distances.find(meets).map_or(lanes, |distance| distance as usize)
    }
}

#[inline(always)]
fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b > 1 {
        (a, b) = (b, a % b);
    }
    if b == 1 { 1 } else { a }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Up to four keys, and the footprint that adding them one by one gives.
    fn random(rng: &mut fastrand::Rng, lanes: usize) -> (Vec<(i64, i64)>, Footprint) {
        let stride = rng.i64(-5..6);
        let (mut all, mut footprint) = (Vec::new(), None);
        for _ in 0..rng.usize(1..5) {
            let (stride, key) =
                (if rng.u8(..8) == 0 { 1 } else { stride }, rng.i64(-4..5) * rng.i64(1..9));
            Footprint::new(stride, Interval::exactly(key)).add_to(&mut footprint, lanes);
            all.push((stride, key));
        }
        (all, footprint.unwrap())
    }

    #[test]
    fn a_column_does_not_meet_the_columns_beside_it() {
        let columns = |stride, first: i64| {
            let mut all = None;
            (0..9).for_each(|row| {
                Footprint::new(stride, Interval::exactly(100 * row + first)).add_to(&mut all, 60)
            });
            all.unwrap()
        };
        assert!(!columns(1, 40).may_meet(&columns(0, 39), 60));
        assert!(columns(1, 40).may_meet(&columns(0, 0), 61));
    }

    #[test]
    fn lanes_that_are_said_to_be_clear_never_meet() {
        let (mut rng, mut whole) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..100_000 {
            let lanes = rng.usize(1..9);
            let ((firsts, first), (seconds, second)) =
                (random(&mut rng, lanes), random(&mut rng, lanes));
            let kind = if rng.bool() { HazardKind::LaterLanes } else { HazardKind::SameLaneToo };
            let clear = first.clear_lanes(&second, kind, lanes) as i64;
            whole += usize::from(clear == lanes as i64 && lanes > 4);
            for (a, b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
                for lane in 0..clear {
                    let mut later = lane + i64::from(kind == HazardKind::LaterLanes)..clear;
                    let meets = later.any(|later| a.1 + a.0 * lane == b.1 + b.0 * later);
                    assert!(!meets, "{firsts:?} {seconds:?} {kind:?} {clear}");
                }
            }
        }
        assert!(whole > 5000, "{whole}");
    }
}
