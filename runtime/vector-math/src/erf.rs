//! The error function and its complement, from one fraction for each of four ranges of size.

use crate::exp::exp_in_range;
use crate::lane::*;

/// Where the innermost range ends.
const INNER: f64 = 0.84375;
/// Where the tails begin.
const TAIL: f64 = 1.25;

/// The polynomials above and below the line.
struct Fraction<const ABOVE: usize, const BELOW: usize>([f64; ABOVE], [f64; BELOW]);

impl<const ABOVE: usize, const BELOW: usize> Fraction<ABOVE, BELOW> {
    #[inline(always)]
    fn at(&self, x: f64) -> (f64, f64) {
        (horner(x, &self.0), horner(x, &self.1))
    }
}

const AROUND_ZERO: Fraction<5, 6> = Fraction(
    [
        0.12837916709551256,
        -0.3250421072470015,
        -0.02848174957559851,
        -0.005770270296489442,
        -2.3763016656650163e-5,
    ],
    [
        1.0,
        0.39791722395915535,
        0.0650222499887673,
        0.005081306281875766,
        0.00013249473800432164,
        -3.960228278775368e-6,
    ],
);
const AROUND_ONE: Fraction<7, 7> = Fraction(
    [
        -0.0023621185607526594,
        0.41485611868374833,
        -0.3722078760357013,
        0.31834661990116175,
        -0.11089469428239668,
        0.035478304325618236,
        -0.002166375594868791,
    ],
    [
        1.0,
        0.10642088040084423,
        0.540397917702171,
        0.07182865441419627,
        0.12617121980876164,
        0.01363708391202905,
        0.011984499846799107,
    ],
);
const NEAR_TAIL: Fraction<8, 9> = Fraction(
    [
        -0.009864944034847148,
        -0.6938585727071818,
        -10.558626225323291,
        -62.375332450326006,
        -162.39666946257347,
        -184.60509290671104,
        -81.2874355063066,
        -9.814329344169145,
    ],
    [
        1.0,
        19.651271667439257,
        137.65775414351904,
        434.56587747522923,
        645.3872717332679,
        429.00814002756783,
        108.63500554177944,
        6.570249770319282,
        -0.0604244152148581,
    ],
);
const FAR_TAIL: Fraction<7, 8> = Fraction(
    [
        -0.0098649429247001,
        -0.799283237680523,
        -17.757954917754752,
        -160.63638485582192,
        -637.5664433683896,
        -1025.0951316110772,
        -483.5191916086514,
    ],
    [
        1.0,
        30.33806074348246,
        325.7925129965739,
        1536.729586084437,
        3199.8582195085955,
        2553.0504064331644,
        474.52854120695537,
        -22.44095244658582,
    ],
);

/// `erf(size) / size − 1` below [`INNER`], and from there up to 26 the complement of `erf(size)`.
/// Without `TAILS`, it ends at [`TAIL`].
#[inline(always)]
fn piecewise<const TAILS: bool>(size: f64) -> f64 {
    const NEAR_ERF_1: f64 = 0.8450629115104675;
    let in_tail = TAILS & (size >= TAIL);
    let square = size * size;
    let centre = pick_pair(size < INNER, AROUND_ZERO.at(square), AROUND_ONE.at(size - 1.0));
    let inverse = 1.0 / square;
    let tail = pick_pair(size < high(0x4006_db6d), NEAR_TAIL.at(inverse), FAR_TAIL.at(inverse));
    let (above, below) = pick_pair(in_tail, tail, centre);
    let fraction = above / below;

    let short = head(size);
    let coarse = exp_in_range(-short * short - 0.5625);
    let fine = exp_in_range((short - size) * (short + size) + fraction);
    pick(in_tail, coarse * fine / size, pick(size < INNER, fraction, 1.0 - NEAR_ERF_1 - fraction))
}

/// Whether `x` can do without the tails, which are most of the work.
#[inline(always)]
pub fn is_central(x: f64) -> bool {
    x.abs() < TAIL
}

#[inline(always)]
pub fn erf<const TAILS: bool>(x: f64) -> f64 {
    const EIGHT_SLOPES_LESS_8: f64 = 1.0270333367641007;
    let size = x.abs();
    let piece = piecewise::<TAILS>(size);
    let tiny = 0.125 * (8.0 * size + EIGHT_SLOPES_LESS_8 * size);
    let inner = pick(size < two_to(-28), tiny, size + size * piece);
    times_sign(pick(size < INNER, inner, pick(size >= 6.0, 1.0, 1.0 - piece)), x)
}

#[inline(always)]
pub fn erfc<const TAILS: bool>(x: f64) -> f64 {
    let size = x.abs();
    let piece = piecewise::<TAILS>(size);
    let inner = pick(x < 0.25, 1.0 - (x + x * piece), 0.5 - (x - 0.5 + x * piece));
    let outer = pick(size >= 28.0, 0.0, only_if(size < 26.0, piece));
    pick(size < INNER, inner, pick(x < 0.0, 2.0 - outer, outer))
}
