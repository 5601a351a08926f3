//! The gamma function and its logarithm, for positive arguments.

use crate::exp::exp_in_range;
use crate::lane::*;
use crate::log::log;
use crate::pow::pow;

/// The fraction in Lanczos's approximation.
#[inline(always)]
fn lanczos(x: f64) -> f64 {
    const ABOVE: [f64; 13] = [
        23531376880.41076,
        42919803642.6491,
        35711959237.35567,
        17921034426.03721,
        6039542586.352028,
        1439720407.3117216,
        248874557.86205417,
        31426415.585400194,
        2876370.6289353725,
        186056.26539522348,
        8071.672002365816,
        210.82427775157936,
        2.5066282746310002,
    ];
    const BELOW: [f64; 13] = [
        0.0,
        39916800.0,
        120543840.0,
        150917976.0,
        105258076.0,
        45995730.0,
        13339535.0,
        2637558.0,
        357423.0,
        32670.0,
        1925.0,
        66.0,
        1.0,
    ];
    let rising = (horner(x, &ABOVE), horner(x, &BELOW));
    let mut falling = (ABOVE[0], BELOW[0]);
    for n in 1..ABOVE.len() {
        falling = (falling.0 / x + ABOVE[n], falling.1 / x + BELOW[n]);
    }
    let (above, below) = pick_pair(x < 8.0, rising, falling);
    above / below
}

#[inline(always)]
pub fn gamma(x: f64) -> f64 {
    const SHIFT: f64 = 5.52468004077673;
    let base = x + SHIFT;
    let gained = pick(x > SHIFT, base - x - SHIFT, base - SHIFT - x);
    let rough = lanczos(x) * exp_in_range(-base);
    let factor = rough + gained * (SHIFT + 0.5) * rough / base;
    // The whole power would overflow before the result does.
    let root = pow(base, 0.5 * (x - 0.5));
    let is_listed = (x <= 23.0) & (nearest(x) == x);
    only_if(within(x, two_to(-54), 184.0) & !is_listed, factor * root * root)
}

/// Where the gamma function is least.
const LOWEST: f64 = 1.4616321449683622;

/// `ln Γ(2 − y)`.
#[inline(always)]
fn below_two(y: f64) -> f64 {
    const EVEN: [f64; 6] = [
        0.07721566490153287,
        0.06735230105312927,
        0.007385550860814029,
        0.0011927076318336207,
        0.00022086279071390839,
        2.5214456545125733e-5,
    ];
    const ODD: [f64; 6] = [
        0.3224670334241136,
        0.020580808432516733,
        0.0028905138367341563,
        0.0005100697921535113,
        0.00010801156724758394,
        4.4864094961891516e-5,
    ];
    let square = y * y;
    y * horner(square, &EVEN) + square * horner(square, &ODD) - 0.5 * y
}

/// `ln Γ(LOWEST + y)`.
#[inline(always)]
fn around_lowest(y: f64) -> f64 {
    const LEAST_HI: f64 = -0.12148629053584961;
    const LEAST_EXCESS: f64 = -3.638676997039505e-18;
    const FIRST: [f64; 5] = [
        0.48383612272381005,
        -0.032788541075985965,
        0.006100538702462913,
        -0.0014034646998923284,
        0.00031563207090362595,
    ];
    const SECOND: [f64; 5] = [
        -0.1475877229945939,
        0.01797067508118204,
        -0.0036845201678113826,
        0.000881081882437654,
        -0.00031275416837512086,
    ];
    const THIRD: [f64; 5] = [
        0.06462494023913339,
        -0.010314224129834144,
        0.0022596478090061247,
        -0.0005385953053567405,
        0.0003355291926355191,
    ];
    let square = y * y;
    let cube = square * y;
    let higher = cube * (horner(cube, &SECOND) + y * horner(cube, &THIRD));
    LEAST_HI + (square * horner(cube, &FIRST) - (LEAST_EXCESS - higher))
}

/// `ln Γ(1 + y) + y/2`, as a fraction.
#[inline(always)]
fn above_one(y: f64) -> (f64, f64) {
    const ABOVE: [f64; 6] = [
        -0.07721566490153287,
        0.6328270640250934,
        1.4549225013723477,
        0.9777175279633727,
        0.22896372806469245,
        0.013381091853678766,
    ];
    const BELOW: [f64; 6] = [
        1.0,
        2.4559779371304113,
        2.128489763798934,
        0.7692851504566728,
        0.10422264559336913,
        0.003217092422824239,
    ];
    (y * horner(y, &ABOVE), horner(y, &BELOW))
}

/// `ln Γ(2 + y) − y/2`, as a fraction.
#[inline(always)]
fn above_two(y: f64) -> (f64, f64) {
    const ABOVE: [f64; 7] = [
        -0.07721566490153287,
        0.21498241596060885,
        0.325778796408931,
        0.14635047265246445,
        0.02664227030336386,
        0.0018402845140733772,
        3.194753265841009e-5,
    ];
    const BELOW: [f64; 7] = [
        1.0,
        1.3920053346762105,
        0.7219355475671381,
        0.17193386563280308,
        0.01864591917156529,
        0.0007779424963818936,
        7.326684307446256e-6,
    ];
    (y * horner(y, &ABOVE), horner(y, &BELOW))
}

/// Stirling's series.
#[inline(always)]
fn stirling(x: f64, log: f64, inverse: f64) -> f64 {
    const TERMS: [f64; 6] = [
        0.08333333333333297,
        -0.0027777777772877554,
        0.0007936505586430196,
        -0.00059518755745034,
        0.0008363399189962821,
        -0.0016309293409657527,
    ];
    (x - 0.5) * (log - 1.0) + (0.4189385332046727 + inverse * horner(inverse * inverse, &TERMS))
}

/// For an `x` from 8 on only.
#[inline(always)]
pub fn log_gamma_of_large(x: f64) -> f64 {
    only_if(x < two_to(58), stirling(x, log(x), 1.0 / x))
}

#[inline(always)]
pub fn is_large(x: f64) -> bool {
    x >= 8.0
}

#[inline(always)]
pub fn log_gamma(x: f64) -> f64 {
    // Below 0.9, this is ln Γ(x + 1) − ln x.
    let is_moved = x < high(0x3fec_cccd);
    let moved = pick(is_moved, 1.0, 0.0);
    let past_one = x - (1.0 - moved);
    let rounded = nearest(x);
    let part = x - (rounded - pick(rounded > x, 1.0, 0.0));
    // From 2 to 8, Γ(x) = Γ(2 + part) × product.
    let mut product = 1.0;
    for step in [6.0, 5.0, 4.0, 3.0, 2.0] {
        product *= pick(x >= step + 1.0, part + step, 1.0);
    }
    let log = log(pick(is_moved | is_large(x), x, product));
    let fraction = pick_pair(x < 2.0, above_one(past_one), above_two(part));
    let (above, below) = pick_pair(is_large(x), (1.0, x), fraction);
    let quotient = above / below;

    let is_upper = x >= pick(is_moved, high(0x3fe7_6944), high(0x3ffb_b4c3));
    let is_middle = x >= pick(is_moved, high(0x3fcd_a661), high(0x3ff3_b4c4));
    let small = pick(is_middle, around_lowest(x - (LOWEST - moved)), quotient - 0.5 * past_one);
    let small = pick(is_upper, below_two(2.0 - moved - x), small) - log;
    let result = pick(x < 2.0, pick(x == 1.0, 0.0, small), 0.5 * part + quotient + log);
    only_if(
        within(x, two_to(-70), two_to(58)),
        pick(is_large(x), stirling(x, log, quotient), result),
    )
}
