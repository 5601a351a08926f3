//! Arcsine, arccosine and arctangent.

use crate::lane::*;
use crate::trig::PI_LO;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

const FRAC_PI_2_LO: f64 = PI_LO / 2.0;

/// The arctangent of a `size` that is not negative, as an offset from the nearest of five slopes.
#[inline(always)]
fn atan_of_size(size: f64) -> f64 {
    const EVEN: [f64; 6] = [
        0.3333333333333293,
        0.14285714272503466,
        0.09090887133436507,
        0.06661073137387531,
        0.049768779946159324,
        0.016285820115365782,
    ];
    const ODD: [f64; 5] = [
        -0.19999999999876483,
        -0.11111110405462356,
        -0.0769187620504483,
        -0.058335701337905735,
        -0.036531572744216916,
    ];
    let (past_flat, past_half) = (size >= 0.4375, size >= 0.6875);
    let (past_one, is_upright) = (size >= 1.1875, size >= 2.4375);
    let by_slope = |half, one, one_and_half| {
        pick(past_one, one_and_half, pick(past_half, one, pick(past_flat, half, 0.0)))
    };
    let slope = by_slope(0.5, 1.0, 1.5);
    let angle_hi = by_slope(0.4636476090008061, FRAC_PI_4, 0.982793723247329);
    let angle_lo = by_slope(2.2698777452961687e-17, PI_LO / 4.0, 1.3903311031230998e-17);

    let r = pick(is_upright, -1.0, size - slope) / pick(is_upright, size, 1.0 + slope * size);
    let square = r * r;
    let fourth = square * square;
    let series = square * horner(fourth, &EVEN) + fourth * horner(fourth, &ODD);
    let offset = r * series - pick(is_upright, FRAC_PI_2_LO, angle_lo) - r;
    pick(is_upright, FRAC_PI_2, angle_hi) - offset
}

#[inline(always)]
pub fn atan(x: f64) -> f64 {
    times_sign(atan_of_size(x.abs()), x)
}

#[inline(always)]
pub fn atan2(y: f64, x: f64) -> f64 {
    let slope = pick((x == 0.0) & (y == 0.0), 0.0, (y / x).abs());
    let acute = atan_of_size(slope);
    let angle = pick(1f64.copysign(x) < 0.0, PI - (acute - PI_LO), acute);
    let is_upright = (x == 0.0) & (y.abs() > 0.0);
    times_sign(pick(is_upright, FRAC_PI_2, only_if(slope < two_to(63), angle)), y)
}

/// What the arcsine and the arccosine of `x` are both made of.
struct Arc {
    /// `asin(s) / s − 1`, where `s` is `x` if that is smaller than a half, and otherwise `root`.
    excess: f64,
    /// `√((1 − |x|) / 2)`.
    root: f64,
    /// What the exact root has beyond `head(root)`.
    root_lo: f64,
}

#[inline(always)]
fn arc(x: f64) -> Arc {
    const ABOVE: [f64; 6] = [
        0.16666666666666666,
        -0.3255658186224009,
        0.20121253213486293,
        -0.04005553450067941,
        0.0007915349942898145,
        3.479331075960212e-5,
    ];
    const BELOW: [f64; 5] =
        [1.0, -2.403394911734414, 2.0209457602335057, -0.6882839716054533, 0.07703815055590194];
    let square = pick(x.abs() < 0.5, x * x, (1.0 - x.abs()) * 0.5);
    let root = square.sqrt();
    let short = head(root);
    Arc {
        excess: square * horner(square, &ABOVE) / horner(square, &BELOW),
        root,
        root_lo: (square - short * short) / (root + short),
    }
}

#[inline(always)]
pub fn asin(x: f64) -> f64 {
    let Arc { excess, root, root_lo } = arc(x);
    let size = x.abs();
    let outer = FRAC_PI_2 - (2.0 * (root + root * excess) - FRAC_PI_2_LO);
    let fine = 2.0 * root * excess - (FRAC_PI_2_LO - 2.0 * root_lo);
    let middle = FRAC_PI_4 - (fine - (FRAC_PI_4 - 2.0 * head(root)));
    let result = pick(size < high(0x3fef_3333), middle, outer);
    times_sign(pick(size < 0.5, size + size * excess, result), x)
}

#[inline(always)]
pub fn acos(x: f64) -> f64 {
    let Arc { excess, root, root_lo } = arc(x);
    let middle = FRAC_PI_2 - (x - (FRAC_PI_2_LO - x * excess));
    let left = FRAC_PI_2 - (root + (excess * root - FRAC_PI_2_LO));
    let right = pick(x == 1.0, 0.0, head(root) + (excess * root + root_lo));
    pick(x.abs() < 0.5, middle, 2.0 * pick(x < 0.0, left, right))
}
