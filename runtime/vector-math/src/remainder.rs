//! Division to a whole quotient. The remainder is exact, so any exact method gives the same bits.

use crate::exact;
use crate::lane::*;

/// The quotient, cut toward zero, and the remainder of the sizes of `a` and `b`.
#[inline(always)]
fn divide(a: f64, b: f64) -> (f64, f64) {
    let (a, b) = (a.abs(), b.abs());
    // This is the quotient or one more.
    let guess = nearest(a / b);
    let (multiple, error) = exact::product(guess, b);
    // Neither difference rounds: the first is of close numbers, and the second is smaller than `b`.
    let rest = a - multiple - error;
    let is_over = rest < 0.0;
    // With larger quotients, the definition of `floor_div` may itself be off by one.
    let is_usual = (guess < two_to(50)) & within(b, two_to(-900), two_to(900));
    let (quotient, rest) = (guess - pick(is_over, 1.0, 0.0), rest + pick(is_over, b, 0.0));
    (only_if(is_usual, quotient), only_if(is_usual, rest))
}

/// Whether the floor of the quotient is further from zero than the cut one.
#[inline(always)]
fn steps_down(a: f64, b: f64, rest: f64) -> bool {
    (rest > 0.0) & (times_sign(a, b) < 0.0)
}

#[inline(always)]
pub fn fmod(a: f64, b: f64) -> f64 {
    times_sign(divide(a, b).1, a)
}

#[inline(always)]
pub fn floor_div(a: f64, b: f64) -> f64 {
    let (quotient, rest) = divide(a, b);
    times_sign(quotient + pick(steps_down(a, b, rest), 1.0, 0.0), times_sign(a, b))
}

#[inline(always)]
pub fn floor_mod(a: f64, b: f64) -> f64 {
    let rest = divide(a, b).1;
    times_sign(pick(steps_down(a, b, rest), b.abs() - rest, rest), b)
}
