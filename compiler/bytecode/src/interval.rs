//! What is known of an int: the least and the greatest that it can be.
//!
//! The optimiser drops checks by these rules when it compiles, and batches do so as they run.

use crate::BinaryOp;

/// The ints from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ALL: Interval = Interval { low: i64::MIN, high: i64::MAX };

    #[inline]
    pub fn exactly(value: i64) -> Interval {
        Interval { low: value, high: value }
    }

    /// The ends may come in either order.
    #[inline]
    pub fn between(a: i64, b: i64) -> Interval {
        Interval { low: a.min(b), high: a.max(b) }
    }

    #[inline]
    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    #[inline]
    pub fn union(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Facts that contradict each other hold only in code that never runs, where any answer is right.
    #[inline]
    pub fn intersection(self, other: Interval) -> Interval {
        if self.overlaps(other) {
            Interval { low: self.low.max(other.low), high: self.high.min(other.high) }
        } else {
            self
        }
    }

    #[inline]
    pub fn overlaps(self, other: Interval) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    #[inline]
    pub fn contains(self, value: i64) -> bool {
        self.overlaps(Interval::exactly(value))
    }

    #[inline]
    pub fn within(self, low: i64, high: i64) -> bool {
        low <= self.low && self.high <= high
    }

    /// The largest absolute value, or `i64::MAX` if that is larger still.
    #[inline]
    pub fn reach(self) -> i64 {
        self.low.saturating_abs().max(self.high.saturating_abs())
    }

    /// The truth of `self < other`, if it is the same for all their values.
    #[inline]
    pub fn is_less(self, other: Interval) -> Option<bool> {
        (self.high < other.low || self.low >= other.high).then_some(self.high < other.low)
    }

    /// As [`Interval::is_less`].
    #[inline]
    pub fn is_equal(self, other: Interval) -> Option<bool> {
        let is_same = self.single().is_some() && self == other;
        (is_same || !self.overlaps(other)).then_some(is_same)
    }

    /// What `op` gives where it does not fail, and whether it may fail.
    #[inline(always)]
    pub fn apply(op: BinaryOp, a: Interval, b: Interval) -> (Interval, bool) {
        use BinaryOp::*;
        let up_to = |high| Interval { low: 0, high };
        let is_count = b.within(0, 63);
        let wide = |(a, b): (i64, i64)| (i128::from(a), i128::from(b));
        let corners = |f: fn((i128, i128)) -> i128| {
            let pairs = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
            let [p, q, r, s] = pairs.map(wide).map(f);
            Interval::clamped(p.min(q).min(r.min(s)), p.max(q).max(r.max(s)))
        };
        let ((a_low, a_high), (b_low, b_high)) = (wide((a.low, a.high)), wide((b.low, b.high)));
        let (result, may_fail) = match op.checked() {
            Add => Interval::clamped(a_low + b_low, a_high + b_high),
            Sub => Interval::clamped(a_low - b_high, a_high - b_low),
            Mul if a.low >= 0 && b.low >= 0 => Interval::clamped(a_low * b_low, a_high * b_high),
            Mul => corners(|(a, b)| a * b),
            Min => (Interval { low: a.low.min(b.low), high: a.high.min(b.high) }, false),
            Max => (Interval { low: a.low.max(b.low), high: a.high.max(b.high) }, false),
            Div | FloorDiv if a.low >= 0 && b.low > 0 => {
                (Interval { low: a.low / b.high, high: a.high / b.low }, false)
            }
            Div if !b.contains(0) => corners(|(a, b)| a / b),
            FloorDiv if b.low > 0 => corners(|(a, b)| a.div_euclid(b)),
            Div | FloorDiv if a.low >= 0 && b.low >= 0 => (up_to(a.high), true),
            Mod => {
                let most = b.low.unsigned_abs().max(b.high.unsigned_abs()).saturating_sub(1) as i64;
                let (low, high) = (a.low.clamp(-most, 0), a.high.clamp(0, most));
                (Interval { low, high }, b.contains(0))
            }
            FloorMod if b.low >= 0 => (up_to((b.high - 1).max(0)), b.low == 0),
            And if a.low >= 0 || b.low >= 0 => {
                let most = |side: Interval| if side.low >= 0 { side.high } else { i64::MAX };
                (up_to(most(a).min(most(b))), false)
            }
            And | Or | Xor => {
                let bits = |int: i64| int ^ int >> 63;
                let all = bits(a.low) | bits(a.high) | bits(b.low) | bits(b.high);
                let high = i64::MAX >> (all.leading_zeros() - 1);
                (Interval { low: if a.low >= 0 && b.low >= 0 { 0 } else { !high }, high }, false)
            }
            Shl if is_count => match corners(|(a, b)| a << b) {
                (_, true) => (Interval::ALL, false),
                exact => exact,
            },
            Sar if is_count => corners(|(a, b)| a >> b),
            Shr if is_count && a.low >= 0 => corners(|(a, b)| a >> b),
            Shr if is_count && b.low > 0 => (up_to((u64::MAX >> b.low) as i64), false),
            Shl | Shr | Sar => (Interval::ALL, !is_count),
            MulHigh | MulHighUnsigned => (Interval::ALL, false),
            _ => (Interval::ALL, true),
        };
        if may_fail && op != op.checked() { (Interval::ALL, false) } else { (result, may_fail) }
    }

    /// Also says whether either end was too large for an int.
    #[inline]
    fn clamped(low: i128, high: i128) -> (Interval, bool) {
        match (low.try_into(), high.try_into()) {
            (Ok(low), Ok(high)) => (Interval { low, high }, false),
            _ => {
                let clamp = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
                (Interval { low: clamp(low), high: clamp(high) }, true)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_lies_within_the_interval_and_every_fault_is_foreseen() {
        let points =
            [i64::MIN, i64::MIN + 1, -(1 << 32), -64, -2, -1, 0, 1, 3, 63, 64, 1 << 31, i64::MAX];
        let intervals = || {
            points.iter().flat_map(|&low| {
                points
                    .iter()
                    .filter(move |&&high| low <= high)
                    .map(move |&high| Interval { low, high })
            })
        };
        let inside =
            |interval: Interval| points.into_iter().filter(move |&point| interval.contains(point));
        for &op in BinaryOp::ALL {
            for (a, b) in intervals().flat_map(|a| intervals().map(move |b| (a, b))) {
                let (result, may_fail) = Interval::apply(op, a, b);
                for (x, y) in inside(a).flat_map(|x| inside(b).map(move |y| (x, y))) {
                    assert!(
                        op.on_ints(x, y).map_or(may_fail, |value| result.contains(value)),
                        "{op:?} {x} {y} in {a:?} {b:?}"
                    );
                }
            }
        }
    }
}
