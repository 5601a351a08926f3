//! Powers, as `2^(y log₂ x)` with the exponent carried in two doubles.

use crate::exp::rational_term;
use crate::lane::*;
use std::f64::consts::LN_2;

/// `log₂ x` as a short part and the rest, for a positive normal `x`.
#[inline(always)]
fn wide_log2(x: f64) -> (f64, f64) {
    const TERMS: [f64; 6] = [
        0.5999999999999946,
        0.4285714285785502,
        0.33333332981837743,
        0.272728123808534,
        0.23066074577556175,
        0.20697501780033842,
    ];
    // 2 / (3 ln 2), whole and in two parts.
    const FACTOR: f64 = 0.9617966939259756;
    const FACTOR_HI: f64 = 0.9617967009544373;
    const FACTOR_LO: f64 = -7.028461650952758e-9;
    let (m, exponent) = decompose(x, high(0x3feb_b67a));
    // The series is taken around 1 or 1.5, whichever is nearer.
    let is_upper = m >= high(0x3ff3_988f);
    let centre = pick(is_upper, 1.5, 1.0);
    let centre_log_hi = pick(is_upper, 0.5849624872207642, 0.0);
    let centre_log_lo = pick(is_upper, 1.350039202129749e-8, 0.0);

    // s = (m − centre) / (m + centre)
    let (gap, inverse) = (m - centre, 1.0 / (m + centre));
    let s = gap * inverse;
    let s_hi = head(s);
    // Halving the bits of `m` lines them up with those of a sum from 2 to 4.
    let centre_bits = pick(is_upper, high(0x200c_0000), high(0x2008_0000)).to_bits();
    let sum_hi = head(f64::from_bits((m.to_bits() >> 1) + centre_bits));
    let sum_lo = m - (sum_hi - centre);
    let s_lo = inverse * ((gap - s_hi * sum_hi) - s_hi * sum_lo);

    // series = 3 + s² + …
    let (square, square_hi) = (s * s, s_hi * s_hi);
    let tail = square * square * horner(square, &TERMS) + s_lo * (s_hi + s);
    let series_hi = head(3.0 + square_hi + tail);
    let series_lo = tail - ((series_hi - 3.0) - square_hi);
    let (product_hi, product_lo) = shorten(s_hi * series_hi, s_lo * series_hi + series_lo * s);

    let log_hi = FACTOR_HI * product_hi;
    let log_lo = FACTOR_LO * product_hi + product_lo * FACTOR + centre_log_lo;
    let total = head(log_hi + log_lo + centre_log_hi + exponent);
    (total, log_lo - (total - exponent - centre_log_hi - log_hi))
}

/// The same sum, with a short first part.
#[inline(always)]
fn shorten(hi: f64, lo: f64) -> (f64, f64) {
    let short = head(hi + lo);
    (short, lo - (short - hi))
}

/// `2^(hi + lo)`, where that is well inside the normal range.
#[inline(always)]
fn wide_exp2(hi: f64, lo: f64) -> f64 {
    const LN_2_HI: f64 = 0.6931471824645996;
    const LN_2_LO: f64 = -1.904654299957768e-9;
    let sum = hi + lo;
    let whole = pick(sum.abs() < high(0x3fe0_0001), 0.0, nearest_away(sum));
    let (hi, lo) = shorten(hi - whole, lo);
    let (r_hi, r_lo) = (hi * LN_2_HI, lo * LN_2 + hi * LN_2_LO);
    let r = r_hi + r_lo;
    let lost = r_lo - (r - r_hi);
    let c = rational_term(r);
    let shortfall = r * c / (c - 2.0) - (lost + r * lost);
    only_if(sum.abs() < 1020.0, (1.0 - (shortfall - r)) * power_of_two(whole))
}

/// For an exponent of two only.
#[inline(always)]
pub fn square(x: f64, _: f64) -> f64 {
    x * x
}

/// Whether the definition has a formula of its own for this exponent.
#[inline(always)]
pub fn is_shortcut(y: f64) -> bool {
    (y == 2.0) | (y == 0.5) | (y.abs() == 1.0) | (y == 0.0)
}

/// For the exponents of [`is_shortcut`] only.
#[inline(always)]
pub fn shortcut(x: f64, y: f64) -> f64 {
    // Adding zero makes the root of −0 positive.
    let other = pick(y == 0.5, x.sqrt() + 0.0, pick(y == 0.0, 1.0, 1.0 / x));
    pick(y >= 1.0, x * pick(y == 2.0, x, 1.0), other)
}

#[inline(always)]
pub fn pow(x: f64, y: f64) -> f64 {
    let (log_hi, log_lo) = wide_log2(x.abs());
    let y_hi = head(y);
    let size = wide_exp2(y_hi * log_hi, (y - y_hi) * log_hi + y * log_lo);
    let of_zero = pick(y < 0.0, f64::INFINITY, 0.0);
    let size = pick(x == 0.0, of_zero, only_if(is_positive_normal(x.abs()), size));

    let is_whole = nearest(y) == y;
    let signed = times_sign(size, pick(is_whole & is_odd(y), x, 0.0));
    let is_usual = (y.abs() < two_to(31)) & (is_whole | (x >= 0.0));
    pick(is_shortcut(y), shortcut(x, y), only_if(is_usual, signed))
}
