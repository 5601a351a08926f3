//! Values that grow evenly across a batch, and what can be said of them from their two ends.

use crate::{HazardKind, Limit, Relation};
use xvm_bytecode::BinaryOp;

/// `start + lane × step`, modulo 2⁶⁴.
#[derive(Clone, Copy, Debug, Default)]
pub struct Affine {
    pub start: i64,
    pub step: i64,
}

impl Affine {
    pub fn invariant(bits: u64) -> Affine {
        Affine { start: bits as i64, step: 0 }
    }

    #[inline(always)]
    pub fn at(self, lane: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(lane as i64))
    }

    /// The value in the last of `lanes` lanes, unless the affine value wraps before it.
    #[inline(always)]
    pub fn end(self, lanes: usize) -> Option<i64> {
        self.start.checked_add(self.step.checked_mul(lanes as i64 - 1)?)
    }

    #[inline(always)]
    pub fn combine(op: BinaryOp, a: Affine, b: Affine) -> Affine {
        let (start, step) = match op.checked() {
            BinaryOp::Add => (a.start.wrapping_add(b.start), a.step.wrapping_add(b.step)),
            BinaryOp::Sub => (a.start.wrapping_sub(b.start), a.step.wrapping_sub(b.step)),
            _ => (
                a.start.wrapping_mul(b.start),
                a.step.wrapping_mul(b.start).wrapping_add(b.step.wrapping_mul(a.start)),
            ),
        };
        Affine { start, step }
    }

    /// A linear result that fits at both ends fits in between.
    #[inline(always)]
    pub fn never_overflows(op: BinaryOp, a: Affine, b: Affine, lanes: usize) -> bool {
        let fits = |a, b| match op {
            BinaryOp::Add => BinaryOp::Add.on_ints(a, b).is_ok(),
            BinaryOp::Sub => BinaryOp::Sub.on_ints(a, b).is_ok(),
            _ => BinaryOp::Mul.on_ints(a, b).is_ok(),
        };
        fits(a.start, b.start) && a.end(lanes).zip(b.end(lanes)).is_some_and(|(a, b)| fits(a, b))
    }
}

/// The largest of `lanes`, its half, its quarter and so on that is `clean`.
#[inline(always)]
pub fn halve_until(mut lanes: usize, clean: impl Fn(usize) -> bool) -> usize {
    while lanes > 0 && !clean(lanes) {
        lanes /= 2;
    }
    lanes
}

/// How many of `lanes` pass the limit.
#[inline(always)]
pub fn within_limit(limit: Limit, a: Affine, b: Affine, lanes: usize) -> usize {
    let gap = Affine::combine(BinaryOp::Sub, a, b);
    let lanes = halve_until(lanes, |n| {
        Affine::never_overflows(BinaryOp::Sub, a, b, n) && gap.end(n).is_some()
    });
    let passes = |lane| limit.relation.holds(gap.at(lane), 0) == limit.expected;
    if lanes == 0 || !passes(0) {
        return 0;
    }
    let same_side = gap.start.signum() == gap.at(lanes - 1).signum();
    if same_side {
        return lanes;
    }
    // The gap passes zero once, and only the lanes next to that can be the first to fail.
    let crossing = (gap.start.unsigned_abs() / gap.step.unsigned_abs()) as usize;
    let steps_over_zero = limit.relation == Relation::Equal && !limit.expected;
    let first_failure = (crossing..lanes).take(2).find(|&lane| !passes(lane));
    debug_assert!(first_failure.is_some() || steps_over_zero || passes(lanes - 1));
    first_failure.unwrap_or(lanes)
}

/// The cells that one load or store of a batch may touch.
#[derive(Clone, Copy, Debug)]
pub enum Footprint {
    Affine(Affine),
    Between(i64, i64),
}

impl Footprint {
    #[inline(always)]
    fn bounds(self, lanes: usize) -> (i64, i64) {
        match self {
            Footprint::Affine(affine) => match affine.end(lanes) {
                Some(end) => (affine.start.min(end), affine.start.max(end)),
                None => (i64::MIN, i64::MAX),
            },
            Footprint::Between(low, high) => (low, high),
        }
    }
}

/// How many of `lanes` may run with all loads first and then each store in turn.
#[inline(always)]
pub fn independent(store: Footprint, other: Footprint, kind: HazardKind, lanes: usize) -> usize {
    let apart = |lanes| {
        let (a, b) = (store.bounds(lanes), other.bounds(lanes));
        a.1 < b.0 || b.1 < a.0
    };
    if lanes == 0 || apart(lanes) {
        return lanes;
    }
    if let (Footprint::Affine(store), Footprint::Affine(other)) = (store, other)
        && store.step == other.step
        && store.end(lanes).and(other.end(lanes)).is_some()
        && let Some(distance) = other.start.checked_sub(store.start)
        && let Some(ahead) =
            if store.step == 1 { Some(distance) } else { distance.checked_div(store.step) }
    {
        // The other access touches what the store touches `ahead` lanes later.
        let safe_lanes = match kind {
            _ if ahead * store.step != distance => u64::MAX,
            HazardKind::LaterStore if ahead > 0 => ahead.unsigned_abs(),
            HazardKind::EarlierLoad if ahead < 0 => ahead.unsigned_abs(),
            HazardKind::LaterLoad if ahead <= 0 => ahead.unsigned_abs(),
            _ => u64::MAX,
        };
        return (lanes as u64).min(safe_lanes) as usize;
    }
    halve_until(lanes, apart)
}
