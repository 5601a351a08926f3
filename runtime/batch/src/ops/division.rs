//! Division of ints, for which processors have no vector instruction, by way of doubles.

use super::{Checked, ints};
use crate::kernels::{Lanes, ROUNDER, SMALL, map, round, small_to_double, zip};
use crate::registers::{Lane, Registers};
use crate::{SimdLevel, Step};
use fearless_simd::{Simd, dispatch, f64x8, i64x8, prelude::*};
use xvm_bytecode::{BinaryOp, Interval};

impl Registers<'_> {
    /// The ranges say that it cannot fail. With `is_narrow`, operands and result fit 32 bits.
    pub(super) fn divide(
        &mut self,
        step: &Step,
        op: BinaryOp,
        range: Interval,
        is_narrow: bool,
    ) -> Checked {
        use BinaryOp::*;
        let (a, b) = (self.value(step.args[0]).range, self.value(step.args[1]).range);
        let (floors, wants_rest) =
            (a.low >= 0 || matches!(op, FloorDiv | FloorMod), matches!(op, Mod | FloorMod));
        let power_of_two = b.single().filter(|&it| floors && it > 0 && it.count_ones() == 1);
        if let Some(divisor) = power_of_two {
            let (op, by) =
                if wants_rest { (And, divisor - 1) } else { (Sar, divisor.ilog2().into()) };
            if is_narrow {
                self.ints(step, range, |level, out, a, _| {
                    ints::narrow(level, op, out, a, Lanes::All(by as i32))
                });
            } else {
                self.ints(step, range, |level, out, a, _| {
                    ints::wide(level, op, out, a, Lanes::All(by))
                });
            }
        } else if floors && b.low > 0 && is_narrow {
            self.ints(step, range, |level, out, a, b| floor::<i32>(level, out, a, b, wants_rest));
        } else if let Some(Ok(divisor @ 1..)) = b.single().map(i32::try_from)
            && wants_rest
            && a.low >= 0
            && a.high / SMALL < divisor.into()
        {
            self.hold::<i64>(&step.args[..1]);
            self.compute(step.result, range, |this, out| {
                narrow_rest(this.level, out, this.lanes(step.args[0]), divisor)
            });
        } else if floors && b.within(1, SMALL) && a.reach() <= SMALL {
            self.ints(step, range, |level, out, a, b| floor::<i64>(level, out, a, b, wants_rest));
        } else if b.low > 0 && a.reach() / b.low < SMALL && (a.low >= 0 || !floors) {
            self.ints(step, range, |level, out, a, b| {
                dispatch!(level, simd => estimate_and_mend(simd, out, a, b, wants_rest))
            });
        } else {
            return self.one_by_one(step, range);
        }
        Ok(())
    }
}

/// An int within ±[`SMALL`].
trait Small: Lane {
    fn to_double(self) -> f64;
    fn rest(self, quotient: i64, divisor: Self) -> Self;
}

impl Small for i32 {
    #[inline(always)]
    fn to_double(self) -> f64 {
        self.into()
    }

    #[inline(always)]
    fn rest(self, quotient: i64, divisor: i32) -> i32 {
        self.wrapping_sub((quotient as i32).wrapping_mul(divisor))
    }
}

impl Small for i64 {
    #[inline(always)]
    fn to_double(self) -> f64 {
        small_to_double(self)
    }

    /// Doubles hold all of these exactly, and multiply faster.
    #[inline(always)]
    fn rest(self, quotient: i64, divisor: i64) -> i64 {
        round(self.to_double() - quotient.to_double() * divisor.to_double())
    }
}

/// `(a + ½) / b` lies at least `½ / b` from any whole number, which is more than rounding moves it.
fn floor<T: Small>(level: SimdLevel, out: &mut [T], a: Lanes<T>, b: Lanes<T>, wants_rest: bool) {
    let divided = |a: T, b: T| round((a.to_double() + 0.5) / b.to_double() - 0.5);
    let Lanes::All(b) = b else {
        return match wants_rest {
            true => zip(level, out, a, b, move |a, b| a.rest(divided(a, b), b)),
            false => zip(level, out, a, b, move |a, b| T::from_bits(divided(a, b) as u64)),
        };
    };
    let reciprocal = b.to_double().recip();
    let multiplied = move |a: T| round((a.to_double() + 0.5) * reciprocal - 0.5);
    match wants_rest {
        true => map(level, out, a, move |a| a.rest(multiplied(a), b)),
        false => map(level, out, a, move |a| T::from_bits(multiplied(a) as u64)),
    }
}

/// For dividends that are not negative, and quotients below [`SMALL`]. An estimate of the quotient
/// leaves less than the divisor on either side of zero, so the low 32 bits of all are enough.
fn narrow_rest(level: SimdLevel, out: &mut [i32], a: Lanes<i64>, divisor: i32) {
    const LOW: f64 = (1u64 << 52) as f64;
    const HIGH: f64 = LOW * (1u64 << 32) as f64;
    let reciprocal = f64::from(divisor).recip();
    map(level, out, a, move |a| {
        let high = f64::from_bits(HIGH.to_bits() | a as u64 >> 32) - (HIGH + LOW);
        let whole = high + f64::from_bits(LOW.to_bits() | a as u64 & 0xFFFF_FFFF);
        let quotient = (whole * reciprocal + ROUNDER).to_bits() & 0xFFFF_FFFF;
        let rest = (a as u64).wrapping_sub(quotient * u64::from(divisor as u32)) as i32;
        rest.wrapping_add(rest >> 31 & divisor)
    })
}

/// Divides by positive ints toward zero, where each quotient is within ±[`SMALL`]. An estimate in
/// doubles is then less than 1 off, so the remainder's sign tells whether it needs mending.
#[inline(always)]
fn estimate_and_mend<S: Simd>(
    simd: S,
    out: &mut [i64],
    a: Lanes<i64>,
    b: Lanes<i64>,
    wants_rest: bool,
) {
    let reciprocal = matches!(b, Lanes::All(_)).then(|| 1.0 / b.at(0) as f64);
    for (position, out) in out.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let (a, b): (i64x8<S>, i64x8<S>) = (a.vector(simd, position), b.vector(simd, position));
        let estimate = match reciprocal {
            Some(reciprocal) => a.to_float::<f64x8<S>>() * reciprocal,
            None => a.to_float::<f64x8<S>>() / b.to_float::<f64x8<S>>(),
        };
        let quotient = (estimate + ROUNDER).bitcast::<i64x8<S>>() - ROUNDER.to_bits() as i64;
        let rest = a - quotient * b;
        let (too_high, too_low) = (a.simd_ge(0) & rest.simd_lt(0), a.simd_lt(0) & rest.simd_gt(0));
        let result = if wants_rest {
            too_high.select(rest + b, too_low.select(rest - b, rest))
        } else {
            too_high.select(quotient - 1, too_low.select(quotient + 1, quotient))
        };
        result.store_array(out);
    }
}
