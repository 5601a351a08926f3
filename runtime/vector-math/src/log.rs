//! Logarithms.

use crate::lane::*;

/// The part of ln 2 whose product with an exponent is exact.
pub const LN_2_HI: f64 = 0.6931471803691238;
pub const LN_2_LO: f64 = 1.9082149292705877e-10;

/// `x` as `(f, k)`, where `x = (1 + f) × 2^k` and `1 + f` is within a factor of √2 of one.
#[inline(always)]
fn reduce(x: f64) -> (f64, f64) {
    let (mantissa, k) = decompose(x, high(0x3fe6_a09e));
    (mantissa - 1.0, k)
}

/// `(half_square, tail)`, where `ln(1 + f) = f − half_square + tail`.
#[inline(always)]
fn series(f: f64) -> (f64, f64) {
    const ODD: [f64; 4] =
        [0.6666666666666735, 0.2857142874366239, 0.1818357216161805, 0.14798198605116586];
    const EVEN: [f64; 3] = [0.3999999999940942, 0.22222198432149784, 0.15313837699209373];
    let half_square = 0.5 * f * f;
    let s = f / (2.0 + f);
    let s2 = s * s;
    let s4 = s2 * s2;
    (half_square, s * (half_square + (s2 * horner(s4, &ODD) + s4 * horner(s4, &EVEN))))
}

/// `ln((1 + f) × 2^k) + correction`.
#[inline(always)]
fn natural(f: f64, k: f64, correction: f64) -> f64 {
    let (half_square, tail) = series(f);
    tail + (k * LN_2_LO + correction) - half_square + f + k * LN_2_HI
}

/// Gives any logarithm of `x` its domain.
#[inline(always)]
pub fn with_domain(x: f64, result: f64) -> f64 {
    pick(x == 0.0, f64::NEG_INFINITY, only_if(is_positive_normal(x), result))
}

#[inline(always)]
pub fn log(x: f64) -> f64 {
    let (f, k) = reduce(x);
    // Adding −0 changes nothing, so it compiles to nothing.
    with_domain(x, natural(f, k, -0.0))
}

#[inline(always)]
pub fn log1p(x: f64) -> f64 {
    log_or_log1p(x, true)
}

/// Either function for the price of one.
#[inline(always)]
pub fn log_or_log1p(x: f64, adds_one: bool) -> f64 {
    let sum = pick(adds_one, 1.0 + x, x);
    let (f, k) = reduce(sum);
    let lost = pick(k >= 2.0, 1.0 - (sum - x), x - (sum - 1.0));
    let is_reduced = adds_one & (x > -high(0x3fd2_bec5)) & (x < high(0x3fda_827a));
    let correction = pick(adds_one & !is_reduced & (k < 54.0), lost / sum, 0.0);
    let result = natural(pick(is_reduced, x, f), pick(is_reduced, 0.0, k), correction);
    with_domain(sum, pick(adds_one & (x.abs() < two_to(-53)), x, result))
}

/// `(hi, lo, k)`, where `ln x = hi + lo + k ln 2` and `hi` is short enough to scale exactly.
#[inline(always)]
fn in_parts(x: f64) -> (f64, f64, f64) {
    let (f, k) = reduce(x);
    let (half_square, tail) = series(f);
    let hi = head(f - half_square);
    (hi, f - hi - half_square + tail, k)
}

/// Adds three terms, keeping what the sum of the first two loses.
#[inline(always)]
fn careful_sum(large: f64, medium: f64, small: f64) -> f64 {
    let sum = large + medium;
    small + ((large - sum) + medium) + sum
}

#[inline(always)]
pub fn log2(x: f64) -> f64 {
    const LOG_E_HI: f64 = 1.4426950407214463;
    const LOG_E_LO: f64 = 1.6751713164886512e-10;
    let (hi, lo, k) = in_parts(x);
    with_domain(x, careful_sum(k, hi * LOG_E_HI, (lo + hi) * LOG_E_LO + lo * LOG_E_HI))
}

#[inline(always)]
pub fn log10(x: f64) -> f64 {
    const LOG_E_HI: f64 = 0.4342944818781689;
    const LOG_E_LO: f64 = 2.5082946711645275e-11;
    const LOG_2_HI: f64 = 0.30102999566361177;
    const LOG_2_LO: f64 = 3.694239077158931e-13;
    let (hi, lo, k) = in_parts(x);
    let small = k * LOG_2_LO + (lo + hi) * LOG_E_LO + lo * LOG_E_HI;
    with_domain(x, careful_sum(k * LOG_2_HI, hi * LOG_E_HI, small))
}
