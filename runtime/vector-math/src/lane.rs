//! What kernels are built from. Whole numbers stay doubles, since AVX2 cannot convert 64-bit ints.

const SIGN: u64 = 1 << 63;
const FRACTION: u64 = (1 << 52) - 1;
const BIAS: f64 = 1023.0;

/// A sum with this has no bits after the point, and holds the other term in its lowest bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

#[inline(always)]
pub fn pick(choice: bool, yes: f64, no: f64) -> f64 {
    std::hint::select_unpredictable(choice, yes, no)
}

#[inline(always)]
pub fn pick_pair(choice: bool, yes: (f64, f64), no: (f64, f64)) -> (f64, f64) {
    (pick(choice, yes.0, no.0), pick(choice, yes.1, no.1))
}

/// Leaves an unusual lane to the scalar definition.
#[inline(always)]
pub fn only_if(usual: bool, result: f64) -> f64 {
    pick(usual, result, f64::from_bits(u64::MAX))
}

/// The least double whose upper 32 bits are `word`. The definitions branch on those bits alone.
#[inline(always)]
pub const fn high(word: u32) -> f64 {
    f64::from_bits((word as u64) << 32)
}

/// A constant power of two.
#[inline(always)]
pub const fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// `x` with its lower 32 bits cleared, so that the product of two such is exact.
#[inline(always)]
pub fn head(x: f64) -> f64 {
    f64::from_bits(x.to_bits() >> 32 << 32)
}

/// The greatest power of two up to the size of a normal `x`.
#[inline(always)]
pub fn binade(x: f64) -> f64 {
    f64::from_bits(x.to_bits() & !(SIGN | FRACTION))
}

/// `x`, negated if `other` has its sign bit set.
#[inline(always)]
pub fn times_sign(x: f64, other: f64) -> f64 {
    f64::from_bits(x.to_bits() ^ (other.to_bits() & SIGN))
}

/// Whether `low <= x < high`.
#[inline(always)]
pub fn within(x: f64, low: f64, high: f64) -> bool {
    (x >= low) & (x < high)
}

#[inline(always)]
pub fn is_positive_normal(x: f64) -> bool {
    within(x, f64::MIN_POSITIVE, f64::INFINITY)
}

/// Rounds an `x` smaller than 2⁵¹, ties to even.
#[inline(always)]
pub fn nearest(x: f64) -> f64 {
    (x + ROUNDER) - ROUNDER
}

/// Rounds an `x` smaller than 2⁵⁰, ties away from zero: with its last bit set, it is no tie.
#[inline(always)]
pub fn nearest_away(x: f64) -> f64 {
    nearest(f64::from_bits(x.to_bits() | 1))
}

/// A whole number in two's complement, of which only the lowest 51 bits are right.
#[inline(always)]
pub fn low_bits(whole: f64) -> u64 {
    (whole + ROUNDER).to_bits()
}

/// `x`, negated if the given bit of `whole` is set.
#[inline(always)]
pub fn negate_by_bit(x: f64, whole: f64, bit: u32) -> f64 {
    times_sign(x, f64::from_bits(low_bits(whole) << (63 - bit)))
}

#[inline(always)]
pub fn is_odd(whole: f64) -> bool {
    negate_by_bit(1.0, whole, 0) < 0.0
}

/// Two to a whole power from −1022 to 1023.
#[inline(always)]
pub fn power_of_two(exponent: f64) -> f64 {
    f64::from_bits((exponent + (ROUNDER + BIAS)).to_bits() << 52)
}

/// A positive normal `x` as `(m, e)`, where `x = m × 2^e` and `least <= m < 2 × least`.
/// `least` is above a half and at most one.
#[inline(always)]
pub fn decompose(x: f64, least: f64) -> (f64, f64) {
    let moved = x.to_bits().wrapping_add(1f64.to_bits() - least.to_bits());
    let mantissa = f64::from_bits((moved & FRACTION) + least.to_bits());
    (mantissa, f64::from_bits(ROUNDER.to_bits() | (moved >> 52)) - (ROUNDER + BIAS))
}

/// A polynomial in `x`, with the constant term first.
#[inline(always)]
pub fn horner<const N: usize>(x: f64, terms: &[f64; N]) -> f64 {
    let mut sum = terms[N - 1];
    let mut next = N - 1;
    while next > 0 {
        next -= 1;
        sum = terms[next] + x * sum;
    }
    sum
}
