//! What is known of an int: the least and the greatest that it can be.

use xvm_bytecode::BinaryOp;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ALL: Interval = Interval { low: i64::MIN, high: i64::MAX };

    pub fn exactly(value: i64) -> Interval {
        Interval { low: value, high: value }
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn union(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Facts that contradict each other hold only in code that never runs, where any answer is right.
    pub fn intersection(self, other: Interval) -> Interval {
        if self.overlaps(other) {
            Interval { low: self.low.max(other.low), high: self.high.min(other.high) }
        } else {
            self
        }
    }

    pub fn overlaps(self, other: Interval) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    pub fn contains(self, value: i64) -> bool {
        self.overlaps(Interval::exactly(value))
    }

    pub fn within(self, low: i64, high: i64) -> bool {
        low <= self.low && self.high <= high
    }

    /// The largest absolute value, or `i64::MAX` if that is larger still.
    pub fn reach(self) -> i64 {
        self.low.saturating_abs().max(self.high.saturating_abs())
    }

    /// What `op` gives where it does not fail, and whether it may fail.
    pub fn apply(op: BinaryOp, a: Interval, b: Interval) -> (Interval, bool) {
        use BinaryOp::*;
        let corners = |f: fn(i128, i128) -> i128| {
            let all = [a.low, a.high].map(|a| [b.low, b.high].map(|b| f(a.into(), b.into())));
            let (low, high) = all
                .as_flattened()
                .iter()
                .fold((i128::MAX, i128::MIN), |(low, high), &x| (low.min(x), high.max(x)));
            let clamp = |x: i128| x.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
            (
                Interval { low: clamp(low), high: clamp(high) },
                low < i64::MIN.into() || high > i64::MAX.into(),
            )
        };
        let up_to = |high| Interval { low: 0, high };
        let is_count = b.within(0, 63);
        match op {
            Add => corners(|a, b| a + b),
            Sub => corners(|a, b| a - b),
            Mul => corners(|a, b| a * b),
            Min => corners(i128::min),
            Max => corners(i128::max),
            WrappingAdd | WrappingSub | WrappingMul => match Interval::apply(op.checked(), a, b) {
                (_, true) => (Interval::ALL, false),
                exact => exact,
            },
            Div if !b.contains(0) => corners(|a, b| a / b),
            Div if a.low >= 0 && b.low >= 0 => (up_to(a.high), true),
            Mod => {
                let most = b.low.unsigned_abs().max(b.high.unsigned_abs()).saturating_sub(1) as i64;
                (
                    Interval { low: a.low.clamp(-most, 0), high: a.high.clamp(0, most) },
                    b.contains(0),
                )
            }
            And if a.low >= 0 || b.low >= 0 => (
                up_to(
                    [a, b]
                        .iter()
                        .filter(|side| side.low >= 0)
                        .fold(i64::MAX, |high, side| high.min(side.high)),
                ),
                false,
            ),
            Or | Xor if a.low >= 0 && b.low >= 0 => {
                (up_to(i64::MAX >> ((a.high | b.high).leading_zeros() - 1)), false)
            }
            And | Or | Xor => (Interval::ALL, false),
            Shl if is_count => Some(corners(|a, b| a << b))
                .filter(|shifted| !shifted.1)
                .unwrap_or((Interval::ALL, false)),
            Sar if is_count => corners(|a, b| a >> b),
            Shr if is_count && a.low >= 0 => corners(|a, b| a >> b),
            Shr if is_count && b.low > 0 => (up_to((u64::MAX >> b.low) as i64), false),
            Shl | Shr | Sar => (Interval::ALL, !is_count),
            MulHigh | MulHighUnsigned => (Interval::ALL, false),
            _ => (Interval::ALL, true),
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
