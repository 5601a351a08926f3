//! Stockham's passes. Each joins transforms of the length that is done, a *radix* at a time.

use super::LARGEST_FACTOR;
use super::complex::Complex;
use super::roots::Roots;
use fearless_simd::Simd;

/// The radix of each pass. They leave out the prime factors that are too large.
pub fn radices(mut length: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let mut candidates = [4].into_iter().chain(2..=LARGEST_FACTOR.min(length));
        candidates.find(|&radix| length.is_multiple_of(radix)).inspect(|radix| length /= radix)
    })
}

/// `spare` is as long as `items`, and the two may be exchanged.
#[inline(always)]
pub fn transform<S: Simd>(
    simd: S,
    items: &mut Vec<Complex<S>>,
    spare: &mut Vec<Complex<S>>,
    roots: &Roots,
) {
    let mut done = 1;
    for radix in radices(items.len()) {
        let pass = Pass { simd, roots, done, width: items.len() / (done * radix) };
        match radix {
            2 => pass.small::<2>(items, spare),
            3 => pass.small::<3>(items, spare),
            4 => pass.small::<4>(items, spare),
            5 => pass.small::<5>(items, spare),
            _ => pass.odd(radix, items, spare),
        }
        std::mem::swap(items, spare);
        done *= radix;
    }
}

#[derive(Clone, Copy)]
struct Pass<'a, S> {
    simd: S,
    roots: &'a Roots,
    done: usize,
    /// How many transforms it makes. Their elements are interleaved.
    width: usize,
}

impl<S: Simd> Pass<'_, S> {
    #[inline(always)]
    fn turn(self, power: usize) -> Complex<S> {
        Complex::splat(self.simd, self.roots.get(power * self.width))
    }

    #[inline(always)]
    fn small<const RADIX: usize>(self, from: &[Complex<S>], to: &mut [Complex<S>]) {
        let Pass { done, width, .. } = self;
        let units = [self.roots.get(done * width), self.roots.get(2 % RADIX * done * width)];
        for (k, from) in from.chunks_exact(RADIX * width).enumerate() {
            let mut turns = [from[0]; RADIX];
            for (q, turn) in turns.iter_mut().enumerate().skip(1) {
                *turn = self.turn(q * k);
            }
            for j in 0..width {
                let mut x = [from[j]; RADIX];
                for q in 1..RADIX {
                    x[q] =
                        if k == 0 { from[q * width + j] } else { from[q * width + j] * turns[q] };
                }
                butterfly(&mut x, units);
                for q in 0..RADIX {
                    to[(q * done + k) * width + j] = x[q];
                }
            }
        }
    }

    /// For any odd radix. It overwrites `from`.
    #[inline(always)]
    fn odd(self, radix: usize, from: &mut [Complex<S>], to: &mut [Complex<S>]) {
        let Pass { simd, done, width, .. } = self;
        let units: Vec<_> = (0..radix).map(|q| self.roots.get(q * done * width)).collect();
        for (k, from) in from.chunks_exact_mut(radix * width).enumerate() {
            for q in 1..=radix / 2 {
                let turns = (self.turn(q * k), self.turn((radix - q) * k));
                for j in 0..width {
                    let (low, high) = (q * width + j, (radix - q) * width + j);
                    let (a, b) = (from[low] * turns.0, from[high] * turns.1);
                    (from[low], from[high]) = (a + b, a - b);
                }
            }
            for p in 0..=radix / 2 {
                for j in 0..width {
                    let (mut even, mut odd, mut power) =
                        (from[j], Complex::splat(simd, [0.0; 2]), 0);
                    for q in 1..=radix / 2 {
                        power = if power + p < radix { power + p } else { power + p - radix };
                        even = even + from[q * width + j].scaled(units[power][0]);
                        odd = odd + from[(radix - q) * width + j].scaled(units[power][1]);
                    }
                    let (first, last) = even.plus_and_minus_i(odd);
                    to[((radix - p) % radix * done + k) * width + j] = last;
                    to[(p * done + k) * width + j] = first;
                }
            }
        }
    }
}

/// The transform of two to five numbers. `u` and `v` are the first root of unity and its square.
#[inline(always)]
fn butterfly<S: Simd>(x: &mut [Complex<S>], [u, v]: [[f64; 2]; 2]) {
    match x {
        [a, b] => (*a, *b) = (*a + *b, *a - *b),
        [a, b, c] => {
            let both = *b + *c;
            (*b, *c) = (*a - both.scaled(0.5)).plus_and_minus_i((*b - *c).scaled(u[1]));
            *a = *a + both;
        }
        [a, b, c, d] => {
            let (even, odd) = (*a + *c, *b + *d);
            (*d, *b) = (*a - *c).plus_and_minus_i(*b - *d);
            (*a, *c) = (even + odd, even - odd);
        }
        [a, b, c, d, e] => {
            let (outer, inner, outer_gap, inner_gap) = (*b + *e, *c + *d, *b - *e, *c - *d);
            (*b, *e) = (*a + outer.scaled(u[0]) + inner.scaled(v[0]))
                .plus_and_minus_i(outer_gap.scaled(u[1]) + inner_gap.scaled(v[1]));
            (*c, *d) = (*a + outer.scaled(v[0]) + inner.scaled(u[0]))
                .plus_and_minus_i(outer_gap.scaled(v[1]) - inner_gap.scaled(u[1]));
            *a = *a + outer + inner;
        }
        _ => unreachable!("the radix is from two to five"),
    }
}
