//! Inputs on and around the edges of the functions' ranges, and random ones.

use std::f64::consts::{FRAC_PI_4, LN_2};

/// The upper words that a definition branches on, other than those of powers of two and quarters.
const WORDS: &[u32] = &[
    0x3e46a09e, 0x3fcda661, 0x3fd058ae, 0x3fd2bec4, 0x3fd62e42, 0x3fda827a, 0x3fdc0000, 0x3fe193ea,
    0x3fe59428, 0x3fe60000, 0x3fe62e42, 0x3fe6a09e, 0x3fe76944, 0x3fe921fb, 0x3feb0000, 0x3febb67a,
    0x3feccccc, 0x3fef3333, 0x3ff0a2b2, 0x3ff30000, 0x3ff3988e, 0x3ff3b4c4, 0x3ff6a09e, 0x3ff921fb,
    0x3ffbb4c3, 0x3ffbb67a, 0x4002d97c, 0x40038000, 0x4006db6d, 0x400921fb, 0x400f6a7a, 0x4012d97c,
    0x4015fdbc, 0x401921fb, 0x401c463b, 0x4043687a, 0x4086232b, 0x40862e42, 0x40874910, 0x413921fb,
];

fn power_of_two(exponent: i32) -> f64 {
    2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}

/// `x` and its neighbours, up to `words` steps of the upper word and `ulps` of the lower away.
fn around(x: f64, words: i64, ulps: i64) -> impl Iterator<Item = f64> {
    let steps =
        (-words..=words).flat_map(move |word| (-ulps..=ulps).map(move |n| (word << 32) + n));
    steps.map(move |step| f64::from_bits(x.to_bits().wrapping_add_signed(step)))
}

fn both_signs(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.extend(values.clone().iter().map(|x| -x));
    values
}

fn thresholds(words: i64, ulps: i64) -> impl Iterator<Item = f64> {
    WORDS.iter().flat_map(move |&word| around(f64::from_bits(u64::from(word) << 32), words, ulps))
}

pub fn special() -> Vec<f64> {
    let ordinary = [0.0, 0.1, 0.5, 1.0, 1.0 + f64::EPSILON, 2.0, 3.0, 7.5, 1e15];
    let extreme = [5e-324, 1e-310, f64::MIN_POSITIVE, 1e-140, f64::MAX, f64::INFINITY, f64::NAN];
    both_signs(ordinary.into_iter().chain(extreme))
}

pub fn edges() -> Vec<f64> {
    let mut values = special();
    values.extend(thresholds(20, 3));
    values.extend((-1074..1024).flat_map(|n| around(power_of_two(n), 1, 1)));
    for n in (0..4400).map(f64::from) {
        for x in
            [n / 4.0, n / 512.0, n * n * n, n * LN_2 / 4.0, n * FRAC_PI_4, n * 499.0 * FRAC_PI_4]
        {
            values.extend(around(x, 0, 2));
        }
    }
    // Where the tangent changes its method, and where more and more of an angle cancels.
    for quarters in [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 100.0, 1e4, 1e6] {
        for offset in (0..56).map(|n| power_of_two(-n)).chain([0.67433]) {
            let angle = quarters * 2.0 * FRAC_PI_4;
            values.extend(around(angle - offset, 1, 1).chain(around(angle + offset, 1, 1)));
        }
    }
    both_signs(values)
}

pub fn binary_edges() -> Vec<f64> {
    let limits = [-1074, -1022, -900, -450, 511, 900, 1023].into_iter().chain(-67..67);
    let powers = limits.flat_map(|n| around(power_of_two(n), 1, 1));
    let whole = (0..40).chain(1018..1026).chain(1072..1077).chain(2043..2050).map(f64::from);
    both_signs(thresholds(1, 1).chain(powers).chain(whole))
}

/// Powers whose binary logarithm is near a half, or near the ends of the range.
pub fn edges_of_powers() -> Vec<(f64, f64)> {
    let mut pairs = Vec::new();
    for base in [0.3, 0.999, 1.0 + 1e-7, 1.7, 2.0, 4.0, 10.0, 1e100f64] {
        for log in both_signs([0.5, 1.5, 2.5, 100.5, 1020.0, 1022.0, 1024.0, 1075.0]) {
            pairs.extend(around(log / base.log2(), 2, 4).map(|exponent| (base, exponent)));
        }
    }
    pairs
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn below(&mut self, limit: i32) -> i32 {
        (self.bits() % limit as u64) as i32
    }

    /// From −1 to 1.
    fn unit(&mut self) -> f64 {
        self.bits() as i64 as f64 / -(i64::MIN as f64)
    }

    /// Values of one kind, or now and then of all kinds.
    pub fn values(&mut self, count: usize) -> Vec<f64> {
        const KINDS: i32 = 12;
        let kind = self.below(KINDS + 2);
        let (ordinary, wide) =
            (power_of_two(self.below(12) - 1), power_of_two(self.below(130) - 65));
        let value = |_| match if kind < KINDS { kind } else { self.below(KINDS) } {
            0 => f64::from_bits(self.bits()),
            1 => self.unit() * wide,
            2 => self.unit() * power_of_two(self.below(90) - 60),
            3 => 1.0 + self.unit() * power_of_two(-self.below(54)),
            4 => (self.unit() * ordinary * 4.0).round() / 2.0,
            5 => self.unit() * 2e6,
            6 => {
                let word =
                    WORDS[self.below(WORDS.len() as i32) as usize] + self.below(3) as u32 - 1;
                f64::from_bits(u64::from(word) << 32 | self.bits() >> 32).copysign(self.unit())
            }
            7 => self.unit(),
            8 | 9 => self.unit().abs() * ordinary,
            _ => self.unit() * ordinary,
        };
        (0..count).map(value).collect()
    }

    /// Unrelated values, or now and then a value near a whole multiple of the other.
    pub fn pairs(&mut self, count: usize) -> Vec<(f64, f64)> {
        let (mut a, b) = (self.values(count), self.values(count));
        if self.below(5) == 0 {
            for (a, b) in a.iter_mut().zip(&b) {
                let multiple = (self.unit() * power_of_two(self.below(55))).round() * b;
                let step = i64::from(self.below(5) - 2);
                *a = f64::from_bits(multiple.to_bits().wrapping_add_signed(step));
            }
        }
        a.into_iter().zip(b).collect()
    }
}
