//! The cube root and the hypotenuse.

use crate::exact;
use crate::lane::*;

#[inline(always)]
pub fn hypot(a: f64, b: f64) -> f64 {
    let (a, b) = (a.abs(), b.abs());
    let (long, short) = (pick(a < b, b, a), pick(a < b, a, b));
    let ((long_hi, long_lo), (short_hi, short_lo)) = (exact::square(long), exact::square(short));
    let root = (short_lo + long_lo + short_hi + long_hi).sqrt();
    let is_usual = (long < two_to(511)) & (short >= two_to(-450));
    let is_flat = (short == 0.0) | (short < binade(long) * two_to(-64));
    pick(is_flat, long, only_if(is_usual, root))
}

#[inline(always)]
pub fn cbrt(x: f64) -> f64 {
    const LOWER: [f64; 2] = [0.5528234184016472, 0.5871142918266982];
    const UPPER: [f64; 2] = [-0.16296967194987905, 0.02310496411078147];
    const CBRT_2: f64 = 1.2599210498948732;
    const CBRT_4: f64 = 1.5874010519681996;
    const THIRD: f64 = 1.0 / 3.0;
    let (m, exponent) = decompose(x.abs(), 1.0);
    let thirds = nearest((exponent - 1.0) * THIRD);
    let spare = exponent - 3.0 * thirds;

    // The root of `m`, to about two thirds of the bits.
    let inverse = 1.0 / m;
    let rough = horner(m, &LOWER) + m * m * horner(m, &UPPER);
    let miss = rough * rough * (rough * inverse) - 1.0;
    let better = rough - miss * rough * (THIRD - 2.0 / 9.0 * miss);

    // One step of Newton's method toward the root of `m × 2^spare`, with the cube in two doubles.
    let guess = better * pick(spare == 0.0, 1.0, pick(spare == 1.0, CBRT_2, CBRT_4));
    let (square, square_lo) = exact::square(guess);
    let (cube, cube_lo) = exact::product(guess, square);
    let over = (cube - m * power_of_two(spare)) + (cube_lo + guess * square_lo);
    let step = over * (inverse * power_of_two(-spare)) * (guess * THIRD);
    let root = guess - step;

    // The definition takes more steps for a root nearly halfway between two doubles.
    let lost = ((guess - root) - step).abs();
    let is_usual = is_positive_normal(x.abs()) & (lost < two_to(-53) - two_to(-74));
    pick(x == 0.0, x, only_if(is_usual, times_sign(root * power_of_two(thirds), x)))
}
