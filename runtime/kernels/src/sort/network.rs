//! Batcher's bitonic network, for a few vectors of ints.
//!
//! While it runs, the keys are ordered by lane first and then by vector. So most of its comparisons
//! are between whole vectors.

use super::quick::Key;
use crate::apart;
use fearless_simd::prelude::*;

/// The most vectors that it sorts.
pub const VECTORS: usize = 16;

#[inline(always)]
pub fn sort<S: Simd, V: SimdInt<S, Element: Key>>(simd: S, keys: &mut [V::Element]) {
    match keys.len().div_ceil(V::LEN) {
        ..=2 => sort_padded::<S, V, 2>(simd, keys),
        3..=4 => sort_padded::<S, V, 4>(simd, keys),
        5..=8 => sort_padded::<S, V, 8>(simd, keys),
        _ => sort_padded::<S, V, VECTORS>(simd, keys),
    }
}

/// Repeats a block for each value of a constant. Only unrolled code keeps the vectors in registers.
macro_rules! unroll {
    ($name:ident in [$($value:literal),*] if $test:expr => $body:block) => {
        $({
            const $name: usize = $value;
            if $test $body
        })*
    };
}

#[inline(always)]
fn sort_padded<S: Simd, V: SimdInt<S, Element: Key>, const N: usize>(
    simd: S,
    keys: &mut [V::Element],
) {
    apart(
        simd,
        #[inline(always)]
        || {
            let mut padded = [V::splat(simd, V::Element::LARGEST); N];
            for (vector, keys) in padded.iter_mut().zip(keys.chunks(V::LEN)) {
                match keys.len() == V::LEN {
                    true => *vector = V::from_slice(simd, keys),
                    false => vector.as_mut_slice()[..keys.len()].copy_from_slice(keys),
                }
            }
            let mut all = padded;
            unroll!(RUN in [2, 4, 8, 16] if RUN <= N => {
                order_vectors(&mut all, RUN - 1);
                unroll!(GAP in [4, 2, 1] if 4 * GAP <= RUN => { order_vectors(&mut all, GAP) });
            });
            unroll!(RUN in [2, 4, 8, 16] if RUN <= V::LEN => {
                order_mirrored(simd, &mut all, RUN);
                unroll!(GAP in [4, 2, 1] if 4 * GAP <= RUN => { order_lanes(simd, &mut all, GAP) });
                unroll!(GAP in [8, 4, 2, 1] if GAP < N => { order_vectors(&mut all, GAP) });
            });
            unroll!(RUN in [2, 4, 8, 16] if RUN <= N => { all = shuffled(all) });
            padded = all;
            for (vector, keys) in padded.iter().zip(keys.chunks_mut(V::LEN)) {
                match keys.len() == V::LEN {
                    true => vector.store_slice(keys),
                    false => keys.copy_from_slice(&vector.as_slice()[..keys.len()]),
                }
            }
        },
    )
}

/// Compares the vectors whose numbers differ in the bits of `flipped`.
#[inline(always)]
fn order_vectors<S: Simd, V: SimdInt<S>, const N: usize>(all: &mut [V; N], flipped: usize) {
    for low in 0..N {
        let high = (low ^ flipped) % N;
        if low < high {
            (all[low], all[high]) = (all[low].min(all[high]), all[low].max(all[high]));
        }
    }
}

/// Compares the lanes of each vector that are `gap` apart.
#[inline(always)]
fn order_lanes<S: Simd, V: SimdInt<S>, const N: usize>(simd: S, all: &mut [V; N], gap: usize) {
    let (partners, is_high) = (partners::<S, V>(simd, gap), lanes_with::<S, V>(simd, gap));
    for vector in all {
        let other = vector.swizzle_dyn(partners);
        *vector = is_high.select(vector.max(other), vector.min(other));
    }
}

/// Compares the first key of each `run` of lanes with its last, and so on inward.
#[inline(always)]
fn order_mirrored<S: Simd, V: SimdInt<S>, const N: usize>(simd: S, all: &mut [V; N], run: usize) {
    let (partners, is_high) = (partners::<S, V>(simd, run - 1), lanes_with::<S, V>(simd, run / 2));
    for at in 0..N / 2 {
        let other = all[N - 1 - at].swizzle_dyn(partners);
        let (least, most) = (all[at].min(other), all[at].max(other));
        all[at] = is_high.select(most, least);
        all[N - 1 - at] = is_high.select(least, most).swizzle_dyn(partners);
    }
}

/// Interleaves the two halves.
#[inline(always)]
fn shuffled<S: Simd, V: SimdInt<S>, const N: usize>(all: [V; N]) -> [V; N] {
    let mut result = all;
    for at in 0..N / 2 {
        (result[2 * at], result[2 * at + 1]) = all[at].interleave(all[at + N / 2]);
    }
    result
}

/// For each byte, that of the lane whose number differs in the bits of `flipped`.
#[inline(always)]
fn partners<S: Simd, V: SimdInt<S>>(simd: S, flipped: usize) -> V::ByteVector {
    V::ByteVector::from_fn(
        simd,
        #[inline(always)]
        |byte| (byte ^ (flipped * size_of::<V::Element>())) as u8,
    )
}

/// The lanes whose number has this bit.
#[inline(always)]
fn lanes_with<S: Simd, V: SimdInt<S>>(simd: S, bit: usize) -> V::Mask {
    V::Mask::from_bitmask(simd, (u64::MAX / ((1 << bit) + 1)) << bit)
}
