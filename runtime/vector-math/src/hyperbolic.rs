//! Hyperbolic functions and their inverses.

use crate::exp::{exp, expm1};
use crate::lane::*;
use crate::log::{log_or_log1p, log1p};
use std::f64::consts::LN_2;

/// Below this, a square vanishes beside one.
const TINY: f64 = two_to(-26);
/// From this on, one vanishes beside a square.
const HUGE: f64 = two_to(26);

#[inline(always)]
pub fn sinh(x: f64) -> f64 {
    let size = x.abs();
    let t = expm1(size);
    let quotient = pick(size < 1.0, t * t, t) / (t + 1.0);
    let twice = pick(size < 1.0, 2.0 * t - quotient, t + quotient);
    pick(size < TINY, x, times_sign(0.5 * twice, x))
}

#[inline(always)]
pub fn cosh(x: f64) -> f64 {
    let size = x.abs();
    let is_small = size < high(0x3fe6_2e42);
    let (t, power) = (expm1(size), exp(size));
    let quotient = pick(is_small, t * t, 1.0) / pick(is_small, 2.0 * (1.0 + t), power);
    pick(size < TINY, 1.0, pick(is_small, 1.0 + quotient, 0.5 * (power + quotient)))
}

#[inline(always)]
pub fn tanh(x: f64) -> f64 {
    let size = x.abs();
    let (is_small, is_large) = (size < high(0x3fd0_58af), size >= high(0x3fe1_93eb));
    let t = expm1(pick(is_small, -2.0, 2.0) * size);
    let quotient = pick(is_large, 2.0, t.abs()) / (t + 2.0);
    let result = pick(is_large, 1.0 - quotient, quotient);
    times_sign(pick(size >= high(0x4034_0001), 1.0, result), x)
}

/// The logarithm that ends an inverse function of `size`: of `1 + inner` for a size below two.
#[inline(always)]
fn area(size: f64, inner: f64) -> f64 {
    let log = log_or_log1p(pick(size < HUGE, inner, size), size < 2.0);
    log + pick(size < HUGE, 0.0, LN_2)
}

#[inline(always)]
pub fn asinh(x: f64) -> f64 {
    let (size, square) = (x.abs(), x * x);
    let is_small = size < 2.0;
    let quotient =
        pick(is_small, square, 1.0) / ((square + 1.0).sqrt() + pick(is_small, 1.0, size));
    let inner = pick(is_small, size, 2.0 * size) + quotient;
    pick(size < TINY, x, times_sign(area(size, inner), x))
}

#[inline(always)]
pub fn acosh(x: f64) -> f64 {
    let over = x - 1.0;
    let root = pick(x < 2.0, over * over + 2.0 * over, x * x - 1.0).sqrt();
    only_if(x >= 1.0, area(x, pick(x < 2.0, over + root, 2.0 * x - 1.0 / (x + root))))
}

#[inline(always)]
pub fn atanh(x: f64) -> f64 {
    let size = x.abs();
    let twice = 2.0 * size;
    let quotient = pick(size < 0.5, twice * size, twice) / (1.0 - size);
    let result = 0.5 * log1p(pick(size < 0.5, twice, 0.0) + quotient);
    only_if(size < 1.0, pick(size < two_to(-32), x, times_sign(result, x)))
}
