//! Quicksort for ints, which partitions a vector at a time.

use super::network;
use crate::apart;
use bytemuck::Pod;
use fearless_simd::{Level, SimdIntElement, dispatch, prelude::*};

/// How many vectors a partition reads before it looks which end to read next.
const GROUP: usize = 4;
/// Enough for any vector of keys.
const MOST_LANES: usize = 16;

pub trait Key: SimdIntElement + Pod + Ord + Into<i64> {
    const LARGEST: Self;

    fn sort(level: Level, keys: &mut [Self]);
}

macro_rules! keys {
    ($($type:ty, $vector:ident;)*) => {$(
        impl Key for $type {
            const LARGEST: Self = <$type>::MAX;

            #[inline(never)]
            fn sort(level: Level, keys: &mut [Self]) {
                #[inline(always)]
                fn run<S: Simd>(simd: S, keys: &mut [$type]) {
                    sort::<S, S::$vector>(simd, keys)
                }
                dispatch!(level, simd => run(simd, keys))
            }
        }
    )*};
}

keys!(i32, i32s; i64, i64s;);

#[inline(always)]
fn sort<S: Simd, V: SimdInt<S, Element: Key>>(simd: S, keys: &mut [V::Element]) {
    // Narrower vectors are no faster than the standard library.
    if size_of::<V::Array>() < 32 || keys.len() <= V::LEN {
        return keys.sort_unstable();
    }
    if keys.len() <= network::VECTORS * V::LEN {
        return network::sort::<S, V>(simd, keys);
    }
    if keys.is_sorted() {
        return;
    }
    let most_depth = 2 * keys.len().ilog2();
    let mut pending = vec![(keys, 0)];
    while let Some((keys, depth)) = pending.pop() {
        if keys.len() <= network::VECTORS * V::LEN {
            network::sort::<S, V>(simd, keys);
        } else if depth == most_depth {
            // The pivots have been poor.
            keys.sort_unstable();
        } else {
            let pivot = pivot(keys);
            match partition::<S, V, false>(simd, keys, pivot) {
                // It is the least key, so those that equal it are in their places.
                0 => {
                    let equal = partition::<S, V, true>(simd, keys, pivot);
                    pending.push((&mut keys[equal..], depth + 1));
                }
                less => {
                    let (low, high) = keys.split_at_mut(less);
                    pending.extend([(high, depth + 1), (low, depth + 1)]);
                }
            }
        }
    }
}

/// The median of three medians of three.
#[inline(always)]
fn pivot<T: Ord + Copy>(keys: &[T]) -> T {
    let median = |[a, b, c]: [T; 3]| a.min(b).max(a.max(b).min(c));
    let step = keys.len() / 9;
    median([0, 1, 2].map(|i| median([0, 3, 6].map(|j| keys[(i + j) * step + step / 2]))))
}

/// Moves the keys below the pivot to the front, and gives their number.
///
/// It puts some keys of each end aside, which leaves room there to store whole vectors.
#[inline(always)]
fn partition<S: Simd, V: SimdInt<S, Element: Key>, const OR_EQUAL: bool>(
    simd: S,
    keys: &mut [V::Element],
    pivot: V::Element,
) -> usize {
    apart(
        simd,
        #[inline(always)]
        || {
            let (len, group) = (keys.len(), GROUP * V::LEN);
            let pivots = V::splat(simd, pivot);
            let mut aside = [pivot; 3 * GROUP * MOST_LANES];
            aside[..group].copy_from_slice(&keys[..group]);
            aside[group..2 * group].copy_from_slice(&keys[len - group..]);
            let (mut free, mut unread) = (0..len, group..len - group);
            while unread.len() >= group {
                let is_front = unread.start - free.start <= free.end - unread.end;
                let start = if is_front { unread.start } else { unread.end - group };
                unread = if is_front { start + group..unread.end } else { unread.start..start };
                let mut vectors = [pivots; GROUP];
                for (vector, keys) in
                    vectors.iter_mut().zip(keys[start..][..group].chunks_exact(V::LEN))
                {
                    *vector = V::from_slice(simd, keys);
                }
                for vector in vectors {
                    place::<S, V, OR_EQUAL>(vector, pivots, keys, &mut free);
                }
            }
            let rest = &mut aside[..2 * group + unread.len()];
            rest[2 * group..].copy_from_slice(&keys[unread]);
            let (vectors, odd) = rest.split_at(rest.len() / V::LEN * V::LEN);
            for &key in odd {
                let is_low = usize::from(if OR_EQUAL { key <= pivot } else { key < pivot });
                (keys[free.start], keys[free.end - 1]) = (key, key);
                free = free.start + is_low..free.end + is_low - 1;
            }
            for vector in vectors.chunks_exact(V::LEN) {
                place::<S, V, OR_EQUAL>(V::from_slice(simd, vector), pivots, keys, &mut free);
            }
            free.start
        },
    )
}

/// Stores the low keys at the start of `free`, and the others at its end. Both stores are of one
/// vector that has the low keys first, so they may be in the same place.
#[inline(always)]
fn place<S: Simd, V: SimdInt<S>, const OR_EQUAL: bool>(
    vector: V,
    pivots: V,
    keys: &mut [V::Element],
    free: &mut std::ops::Range<usize>,
) {
    let is_low = if OR_EQUAL { vector.simd_le(pivots) } else { vector.simd_lt(pivots) };
    let parted = vector.compress_merge(is_low, vector.compress(!is_low).reverse());
    parted.store_slice(&mut keys[free.start..free.start + V::LEN]);
    parted.store_slice(&mut keys[free.end - V::LEN..free.end]);
    let low = is_low.to_bitmask().count_ones() as usize;
    *free = free.start + low..free.end + low - V::LEN;
}
