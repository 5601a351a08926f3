//! A complex number in each of eight lanes.

use fearless_simd::{f64x8, prelude::*};
use std::ops::{Add, Mul, Sub};

pub const LANES: usize = 8;

#[derive(Clone, Copy)]
pub struct Complex<S: Simd> {
    real: f64x8<S>,
    imag: f64x8<S>,
}

impl<S: Simd> Complex<S> {
    #[inline(always)]
    pub fn splat(simd: S, [real, imag]: [f64; 2]) -> Self {
        Complex { real: f64x8::splat(simd, real), imag: f64x8::splat(simd, imag) }
    }

    #[inline(always)]
    pub fn from_fn(simd: S, number: impl Fn(usize) -> [f64; 2]) -> Self {
        let mut parts = [0.0; 2 * LANES];
        for (lane, parts) in parts.as_chunks_mut().0.iter_mut().enumerate() {
            *parts = number(lane);
        }
        Self::of_parts(simd, &parts)
    }

    #[inline(always)]
    fn of_parts(simd: S, parts: &[f64]) -> Self {
        let low = f64x8::from_slice(simd, &parts[..LANES]);
        let (real, imag) = low.deinterleave(f64x8::from_slice(simd, &parts[LANES..2 * LANES]));
        Complex { real, imag }
    }

    /// The last of `count` numbers stands in for the missing ones.
    #[inline(always)]
    pub fn load(simd: S, items: &[f64], step: usize, count: usize, is_real: bool) -> Self {
        let at = |lane: usize| lane.min(count - 1) * step;
        match (is_real, step, count) {
            (false, 2, LANES) => Self::of_parts(simd, items),
            (false, ..) => Self::from_fn(simd, |lane| items[at(lane)..].as_chunks().0[0]),
            (true, 1, LANES) => Complex {
                real: f64x8::from_slice(simd, &items[..LANES]),
                imag: f64x8::splat(simd, 0.0),
            },
            (true, ..) => Self::from_fn(simd, |lane| [items[at(lane)], 0.0]),
        }
    }

    /// Stores the first `count` lanes.
    #[inline(always)]
    pub fn store(self, items: &mut [f64], step: usize, count: usize) {
        let (low, high) = self.real.interleave(self.imag);
        let parts = [low.to_array(), high.to_array()];
        if (step, count) == (2, LANES) {
            return items[..2 * LANES].copy_from_slice(parts.as_flattened());
        }
        for (lane, parts) in parts.as_flattened().chunks_exact(2).enumerate().take(count) {
            items[lane * step..][..2].copy_from_slice(parts);
        }
    }

    /// A zero stays positive, so that real data shows no `-0j`.
    #[inline(always)]
    pub fn conjugate_if(self, is_wanted: bool) -> Self {
        let zero = f64x8::splat(self.real.simd, 0.0);
        if is_wanted { Complex { imag: zero - self.imag, ..self } } else { self }
    }

    #[inline(always)]
    pub fn scaled(self, factor: f64) -> Self {
        Complex { real: self.real * factor, imag: self.imag * factor }
    }

    /// `self + i × other` and `self − i × other`.
    #[inline(always)]
    pub fn plus_and_minus_i(self, other: Self) -> (Self, Self) {
        (
            Complex { real: self.real - other.imag, imag: self.imag + other.real },
            Complex { real: self.real + other.imag, imag: self.imag - other.real },
        )
    }
}

impl<S: Simd> Add for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Complex { real: self.real + other.real, imag: self.imag + other.imag }
    }
}

impl<S: Simd> Sub for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Complex { real: self.real - other.real, imag: self.imag - other.imag }
    }
}

impl<S: Simd> Mul for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Complex {
            real: self.real * other.real - self.imag * other.imag,
            imag: self.real * other.imag + self.imag * other.real,
        }
    }
}
