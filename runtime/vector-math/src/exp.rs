//! Exponentials.

use crate::exp2_table::{OFFSETS, POWERS};
use crate::lane::*;
use crate::log::{LN_2_HI, LN_2_LO};
use std::f64::consts::{LN_2, LOG2_E};

/// `x` as `(k, hi, lo)`, where `x = k ln 2 + hi − lo`.
#[inline(always)]
fn reduce(x: f64) -> (f64, f64, f64) {
    let k = pick(x.abs() < high(0x3fd6_2e43), 0.0, nearest_away(LOG2_E * x));
    (k, x - k * LN_2_HI, k * LN_2_LO)
}

/// The `c` for which `e^r = 1 + r + r c / (2 − c)`, for a reduced `r`.
#[inline(always)]
pub fn rational_term(r: f64) -> f64 {
    const TERMS: [f64; 5] = [
        0.16666666666666602,
        -0.0027777777777015593,
        6.613756321437934e-5,
        -1.6533902205465252e-6,
        4.1381367970572385e-8,
    ];
    let square = r * r;
    r - square * horner(square, &TERMS)
}

/// For an `x` smaller than 708 only.
#[inline(always)]
pub fn exp_in_range(x: f64) -> f64 {
    let (k, hi, lo) = reduce(x);
    let r = hi - lo;
    let c = rational_term(r);
    let excess = pick(x.abs() < high(0x3e30_0001), x, r * c / (2.0 - c) - lo + hi);
    (1.0 + excess) * power_of_two(k)
}

#[inline(always)]
pub fn exp(x: f64) -> f64 {
    pick(x < -746.0, 0.0, only_if(x.abs() < 708.0, exp_in_range(x)))
}

#[inline(always)]
pub fn expm1(x: f64) -> f64 {
    const TERMS: [f64; 6] = [
        1.0,
        -0.03333333333333313,
        0.0015873015872548146,
        -7.93650757867488e-5,
        4.008217827329362e-6,
        -2.0109921818362437e-7,
    ];
    let (k, hi, lo) = reduce(x);
    let r = hi - lo;
    let lost = (hi - r) - lo;
    let half = 0.5 * r;
    let half_square = r * half;
    let series = horner(half_square, &TERMS);
    let t = 3.0 - series * half;
    let ratio = half_square * ((series - t) / (6.0 - r * t));
    // With `k = 0` nothing was lost, and `rest` is the result.
    let shortfall = r * (ratio - lost) - lost - half_square;
    let rest = r - shortfall;

    // Where the one is subtracted depends on how large it is beside `2^k`.
    let (scale, one) = (power_of_two(k), power_of_two(-k));
    let early = pick(k < 20.0, rest + (1.0 - one), r - (shortfall + one) + 1.0) * scale;
    let late = (rest + 1.0) * scale - 1.0;
    let doubled = pick(r < -0.25, -2.0 * (shortfall - (r + 0.5)), 1.0 + 2.0 * rest);
    let result = pick(within(k, 0.0, 57.0), early, late);
    let result = pick(k == 1.0, doubled, pick(k == -1.0, 0.5 * rest - 0.5, result));
    let result = pick(k == 0.0, rest, result);
    pick(x <= -high(0x4043_687a), -1.0, only_if(x < 708.0, result))
}

#[inline(always)]
pub fn exp2(x: f64) -> f64 {
    const TERMS: [f64; 5] =
        [LN_2, 0.2402265069591, 0.0555041086648214, 0.009618129842126066, 0.0013333559164630223];
    const STEPS: f64 = POWERS.len() as f64;
    let steps = nearest(x * STEPS);
    let place = low_bits(steps + STEPS / 2.0);
    let row = place as usize % POWERS.len();
    let power = f64::from_bits(POWERS[row]);
    let r = x - steps / STEPS - high(OFFSETS[row]);
    let scale = f64::from_bits(((place / POWERS.len() as u64) << 52).wrapping_add(1f64.to_bits()));
    only_if(x.abs() < 1022.0, (power + power * r * horner(r, &TERMS)) * scale)
}
