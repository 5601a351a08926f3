//! Products with their rounding errors, for processors with no fused multiply-add too.
//! The errors are exact as long as nothing overflows or underflows.

use crate::lane::two_to;

/// Two parts of at most 26 bits each that add up to `x`.
#[inline(always)]
fn halves(x: f64) -> (f64, f64) {
    let spread = x * (two_to(27) + 1.0);
    let upper = x - spread + spread;
    (upper, x - upper)
}

#[inline(always)]
pub fn product(a: f64, b: f64) -> (f64, f64) {
    let ((a_hi, a_lo), (b_hi, b_lo)) = (halves(a), halves(b));
    let rounded = a * b;
    (rounded, a_hi * b_hi - rounded + a_hi * b_lo + a_lo * b_hi + a_lo * b_lo)
}

#[inline(always)]
pub fn square(x: f64) -> (f64, f64) {
    let (hi, lo) = halves(x);
    let rounded = x * x;
    (rounded, hi * hi - rounded + 2.0 * hi * lo + lo * lo)
}
