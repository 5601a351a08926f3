//! Sine, cosine and tangent.

use crate::lane::*;
use std::f64::consts::{FRAC_2_PI, FRAC_PI_4};

/// What π has beyond the nearest double.
pub const PI_LO: f64 = 1.2246467991473532e-16;

/// An angle as `quarters × π/2 + hi + lo`.
#[derive(Clone, Copy)]
struct Angle {
    quarters: f64,
    hi: f64,
    lo: f64,
    is_usual: bool,
}

/// Takes the quarter turns out of the size of `x`.
#[inline(always)]
fn reduce(x: f64) -> Angle {
    // Two pieces of π/2 whose multiples are exact, each with all that comes after it.
    const FIRST: (f64, f64) = (1.5707963267341256, 6.077100506506192e-11);
    const SECOND: (f64, f64) = (6.077100506303966e-11, 2.0222662487959506e-21);
    let size = x.abs();
    // Up to 9π/4, the definition counts quarters by the upper word, and from 4 on one word late.
    let is_small = size < high(0x401c_463c);
    let by_word = head(size) - pick(size >= 4.0, two_to(-18), 0.0);
    let quarters = nearest(pick(is_small, by_word, size) * FRAC_2_PI);
    let (coarse, coarse_tail) = (size - quarters * FIRST.0, quarters * FIRST.1);
    let piece = quarters * SECOND.0;
    let fine = coarse - piece;
    let fine_tail = quarters * SECOND.1 - ((coarse - fine) - piece);

    let cancels = (coarse - coarse_tail).abs() < binade(size) * two_to(-16);
    let (rest, tail) = (pick(cancels, fine, coarse), pick(cancels, fine_tail, coarse_tail));
    let hi = rest - tail;
    // The definition has rules of its own for small angles that cancel, and a third piece of π/2.
    let is_odd_case = (is_small & cancels) | (hi.abs() < binade(size) * two_to(-49));
    let is_usual = (size < high(0x4139_21fb)) & !is_odd_case;
    Angle { quarters, hi, lo: (rest - hi) - tail, is_usual }
}

impl Angle {
    #[inline(always)]
    fn narrow(x: f64) -> Angle {
        Angle { quarters: 0.0, hi: x.abs(), lo: 0.0, is_usual: true }
    }

    /// The sine of `hi + lo`.
    #[inline(always)]
    fn sine(self) -> f64 {
        const CUBIC: f64 = -0.16666666666666632;
        const LOWER: [f64; 3] =
            [0.00833333333332249, -0.0001984126982985795, 2.7557313707070068e-6];
        const UPPER: [f64; 2] = [-2.5050760253406863e-8, 1.58969099521155e-10];
        let Angle { hi, lo, .. } = self;
        let square = hi * hi;
        let cube = square * hi;
        let series = horner(square, &LOWER) + square * (square * square) * horner(square, &UPPER);
        let unreduced = hi + cube * (CUBIC + square * series);
        let reduced = hi - ((square * (0.5 * lo - cube * series) - lo) - cube * CUBIC);
        pick(self.quarters == 0.0, unreduced, reduced)
    }

    /// The cosine of `hi + lo`.
    #[inline(always)]
    fn cosine(self) -> f64 {
        const LOWER: [f64; 3] = [0.0416666666666666, -0.001388888888887411, 2.480158728947673e-5];
        const UPPER: [f64; 3] =
            [-2.7557314351390663e-7, 2.087572321298175e-9, -1.1359647557788195e-11];
        let square = self.hi * self.hi;
        let fourth = square * square;
        let series = square * horner(square, &LOWER) + fourth * fourth * horner(square, &UPPER);
        let drop = 0.5 * square;
        let rough = 1.0 - drop;
        rough + (((1.0 - rough) - drop) + (square * series - self.hi * self.lo))
    }

    /// The sine of `quarters × π/2 + hi + lo`, for any count of quarters.
    #[inline(always)]
    fn sine_at(self, quarters: f64) -> f64 {
        let size = pick(is_odd(quarters), self.cosine(), self.sine());
        only_if(self.is_usual, negate_by_bit(size, quarters, 1))
    }
}

/// Whether `x` has no quarter turns to take out.
#[inline(always)]
pub fn is_narrow(x: f64) -> bool {
    x.abs() <= FRAC_PI_4
}

#[inline(always)]
pub fn sin_of_narrow(x: f64) -> f64 {
    times_sign(Angle::narrow(x).sine(), x)
}

#[inline(always)]
pub fn cos_of_narrow(x: f64) -> f64 {
    Angle::narrow(x).cosine()
}

#[inline(always)]
pub fn sin(x: f64) -> f64 {
    let angle = reduce(x);
    times_sign(angle.sine_at(angle.quarters), x)
}

#[inline(always)]
pub fn cos(x: f64) -> f64 {
    let angle = reduce(x);
    angle.sine_at(angle.quarters + 1.0)
}

#[inline(always)]
pub fn tan(x: f64) -> f64 {
    const CUBIC: f64 = 0.3333333333333341;
    const ODD: [f64; 6] = [
        0.13333333333320124,
        0.021869488294859542,
        0.0035920791075913124,
        0.0005880412408202641,
        7.817944429395571e-5,
        -1.8558637485527546e-5,
    ];
    const EVEN: [f64; 6] = [
        0.05396825397622605,
        0.0088632398235993,
        0.0014562094543252903,
        0.0002464631348184699,
        7.140724913826082e-5,
        2.590730518636337e-5,
    ];
    let Angle { quarters, hi, lo, is_usual } = reduce(x);
    // The series converges too slowly near π/4, so there it takes the distance from π/4.
    let is_steep = hi.abs() >= high(0x3fe5_9428);
    let distance = (FRAC_PI_4 - hi.abs()) + (PI_LO / 4.0 - times_sign(lo, hi));
    let (r, lo) = (pick(is_steep, distance, hi), pick(is_steep, 0.0, lo));
    let square = r * r;
    let (cube, fourth) = (square * r, square * square);
    let series = horner(fourth, &ODD) + square * horner(fourth, &EVEN);
    let excess = lo + square * (cube * series + lo) + cube * CUBIC;
    let tangent = r + excess;

    let unit = negate_by_bit(1.0, quarters, 0);
    let quotient =
        pick(is_steep, tangent * tangent, -1.0) / pick(is_steep, tangent + unit, tangent);
    let steep = times_sign(unit - 2.0 * (r + (excess - quotient)), hi);
    let (short, guess) = (head(tangent), head(quotient));
    let inverse = guess + quotient * (1.0 + guess * short + guess * (excess - (short - r)));
    let result = pick(is_steep, steep, pick(unit < 0.0, inverse, tangent));
    only_if(is_usual, times_sign(result, x))
}
