//! A matrix times a vector, and the product of two vectors.
//!
//! The terms of a sum are dealt in turn to as many *partial sums* as fill 64 bytes, or 256 bytes
//! for two vectors. Neighbours among those are then added until one is left.

use super::{Float, Update, with_scratch};
use crate::{Matrix, apart};
use fearless_simd::prelude::*;

/// How many rows or columns are read side by side.
const STREAMS: usize = 8;

/// `to` is one column.
#[inline(always)]
pub fn multiply<S: Simd, T: Float>(
    simd: S,
    update: Update,
    to: Matrix<&mut [T]>,
    matrix: Matrix<&[T]>,
    vector: &[T],
) {
    if matrix.shape[0] == 1 {
        to.items[0] = update.apply(to.items[0], dot(simd, matrix.row(0, &mut Vec::new()), vector));
    } else if matrix.steps[0] == 1 && matrix.steps[1] != 1 {
        apart(
            simd,
            #[inline(always)]
            || by_columns(simd, update, to, matrix, vector),
        );
    } else {
        apart(
            simd,
            #[inline(always)]
            || by_rows(simd, update, to, matrix, vector),
        );
    }
}

/// The first lanes of `items`. Those past its end are zeros.
#[inline(always)]
fn load<S: Simd, T: Float>(simd: S, items: &[T]) -> T::Wide<S> {
    let lanes = <T::Wide<S>>::LEN;
    if let Some(whole) = items.get(..lanes) {
        return <T::Wide<S>>::from_slice(simd, whole);
    }
    let mut padded = <T::Wide<S>>::splat(simd, T::default());
    padded.as_mut_slice()[..items.len()].copy_from_slice(items);
    padded
}

/// Adds a term to the first `count` partial sums, which are fewer than all.
#[inline(always)]
fn add_last_terms<S: Simd, T: Float>(
    simd: S,
    sums: T::Wide<S>,
    [first, second]: [T::Wide<S>; 2],
    count: usize,
) -> T::Wide<S> {
    let mask = <T::Wide<S> as SimdBase<S>>::Mask::from_bitmask(simd, (1 << count) - 1);
    mask.select(first.mul_add_precise(second, sums), sums)
}

/// Adds neighbouring lanes. Those of `low` come first.
#[inline(always)]
fn add_neighbours<S: Simd, V: SimdFloat<S>>(low: V, high: V) -> V {
    low.unzip_low(high) + low.unzip_high(high)
}

/// Lane `i` of the result is the total of `sums[i]`. `N` is a power of two, and at most the lanes.
#[inline(always)]
fn totals<S: Simd, V: SimdFloat<S>, const N: usize>(mut sums: [V; N]) -> V {
    for level in 1..=N.ilog2() {
        for at in 0..N >> level {
            sums[at] = add_neighbours(sums[2 * at], sums[2 * at + 1]);
        }
    }
    (N.ilog2()..V::LEN.ilog2()).fold(
        sums[0],
        #[inline(always)]
        |sum, _| add_neighbours(sum, sum),
    )
}

#[inline(always)]
fn dot<S: Simd, T: Float>(simd: S, first: &[T], second: &[T]) -> T {
    const VECTORS: usize = 4;
    let lanes = <T::Wide<S>>::LEN;
    let mut sums = [<T::Wide<S>>::splat(simd, T::default()); VECTORS];
    for (first, second) in
        first.chunks_exact(VECTORS * lanes).zip(second.chunks_exact(VECTORS * lanes))
    {
        for (at, sum) in sums.iter_mut().enumerate() {
            let factor = load(simd, &first[at * lanes..]);
            *sum = factor.mul_add_precise(load(simd, &second[at * lanes..]), *sum);
        }
    }
    let done = first.len() - first.len() % (VECTORS * lanes);
    for (at, sum) in sums.iter_mut().enumerate() {
        let start = done + at * lanes;
        if start < first.len() {
            let factors = [load(simd, &first[start..]), load(simd, &second[start..])];
            *sum = add_last_terms::<S, T>(simd, *sum, factors, lanes.min(first.len() - start));
        }
    }
    let parts = totals(sums);
    (parts[0] + parts[1]) + (parts[2] + parts[3])
}

/// Each lane is a partial sum.
#[inline(always)]
fn by_rows<S: Simd, T: Float>(
    simd: S,
    update: Update,
    mut to: Matrix<&mut [T]>,
    matrix: Matrix<&[T]>,
    vector: &[T],
) {
    let ([rows, terms], lanes) = (matrix.shape, <T::Wide<S>>::LEN);
    let whole = terms - terms % lanes;
    let last_factors = load(simd, &vector[whole..]);
    let mut copy = Vec::new();
    for top in (0..rows).step_by(STREAMS) {
        let height = STREAMS.min(rows - top);
        let mut part = matrix.part([top, 0], [height, terms]);
        if !matrix.has_adjacent_columns() {
            copy.clear();
            (0..height).for_each(|row| copy.extend((0..terms).map(|k| part.get(row, k))));
            part = Matrix { items: &copy, shape: part.shape, steps: [terms, 1] };
        }
        let mut lines = [part.items; STREAMS];
        for (row, line) in lines.iter_mut().enumerate() {
            *line = &part.items[part.position(row.min(height - 1), 0)..];
        }
        let mut sums = [<T::Wide<S>>::splat(simd, T::default()); STREAMS];
        assert!(lines.iter().all(|line| line.len() >= whole));
        for (at, factors) in vector[..whole].chunks_exact(lanes).enumerate() {
            let factors = load(simd, factors);
            for (sum, line) in sums.iter_mut().zip(lines) {
                *sum = load(simd, &line[..whole][at * lanes..][..lanes])
                    .mul_add_precise(factors, *sum);
            }
        }
        if whole < terms {
            for (sum, line) in sums.iter_mut().zip(lines) {
                let factors = [load(simd, &line[whole..]), last_factors];
                *sum = add_last_terms::<S, T>(simd, *sum, factors, terms - whole);
            }
        }
        deliver(update, &mut to, top, &totals(sums).as_slice()[..height]);
    }
}

/// Each lane is a row, and the partial sums are kept in memory.
#[inline(always)]
fn by_columns<S: Simd, T: Float>(
    simd: S,
    update: Update,
    mut to: Matrix<&mut [T]>,
    matrix: Matrix<&[T]>,
    vector: &[T],
) {
    const BLOCK_ROWS: usize = 4096;
    let ([rows, terms], lanes) = (matrix.shape, <T::Wide<S>>::LEN);
    for top in (0..rows).step_by(BLOCK_ROWS) {
        let height = BLOCK_ROWS.min(rows - top);
        let padded = height.next_multiple_of(lanes);
        let part = matrix.part([top, 0], [height, terms]);
        with_scratch(
            padded * lanes,
            #[inline(always)]
            |sums: &mut [T]| {
                sums.fill(T::default());
                let whole = terms - terms % (STREAMS * lanes);
                for start in (0..whole).step_by(STREAMS * lanes) {
                    for (k, sums) in (start..).zip(sums.chunks_exact_mut(padded)) {
                        add_columns::<S, T, STREAMS>(simd, sums, part, vector, k);
                    }
                }
                for k in whole..terms {
                    add_columns::<S, T, 1>(
                        simd,
                        &mut sums[k % lanes * padded..][..padded],
                        part,
                        vector,
                        k,
                    );
                }
                for level in 0..lanes.ilog2() {
                    for pair in sums.chunks_exact_mut(padded << (level + 1)) {
                        let (low, high) = pair.split_at_mut(padded << level);
                        low[..padded].iter_mut().zip(high).for_each(|(low, high)| *low += *high);
                    }
                }
                deliver(update, &mut to, top, &sums[..height]);
            },
        );
    }
}

/// Adds the next `N` terms of the partial sums that have the term `start`.
#[inline(always)]
fn add_columns<S: Simd, T: Float, const N: usize>(
    simd: S,
    sums: &mut [T],
    matrix: Matrix<&[T]>,
    vector: &[T],
    start: usize,
) {
    let lanes = <T::Wide<S>>::LEN;
    let mut terms = [(matrix.items, <T::Wide<S>>::splat(simd, T::default())); N];
    for (at, term) in terms.iter_mut().enumerate() {
        let k = start + at * lanes;
        *term = (&matrix.items[k * matrix.steps[1]..], <T::Wide<S>>::splat(simd, vector[k]));
    }
    for (at, sums) in sums.chunks_exact_mut(lanes).enumerate() {
        let mut sum = load(simd, sums);
        for (column, factor) in terms {
            sum = load(simd, &column[at * lanes..]).mul_add_precise(factor, sum);
        }
        sum.store_slice(sums);
    }
}

#[inline(always)]
fn deliver<T: Float>(update: Update, to: &mut Matrix<&mut [T]>, top: usize, sums: &[T]) {
    if to.steps[0] == 1 {
        for (old, &sum) in to.items[top..].iter_mut().zip(sums) {
            *old = update.apply(*old, sum);
        }
    } else {
        for (row, &sum) in (top..).zip(sums) {
            let old = &mut to.items[row * to.steps[0]];
            *old = update.apply(*old, sum);
        }
    }
}
