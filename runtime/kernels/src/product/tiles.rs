//! The product of two matrices, a tile of the result at a time.
//!
//! A block of the second matrix is copied into *panels*, each as wide as a tile, which stay in the
//! level 2 cache. A few rows of the first, in the level 1 cache, are multiplied by each in turn.

use super::{Float, Update, with_scratch};
use crate::Matrix;
use fearless_simd::prelude::*;

/// How many terms are summed before they are added to the result. It is part of the definition.
const DEPTH: usize = 256;
const TILE_ROWS: usize = 6;
const BLOCK_BYTES: usize = 512 << 10;

#[inline(always)]
pub fn multiply<S: Simd, T: Float>(
    simd: S,
    update: Update,
    to: Matrix<&mut [T]>,
    first: Matrix<&[T]>,
    second: Matrix<&[T]>,
) {
    let ([rows, terms], columns) = (first.shape, to.shape[1]);
    let lanes = <T::Native<S>>::LEN;
    // AVX-512 and NEON have 32 registers, and the others 16.
    let has_many = lanes * size_of::<T>() == 64 || cfg!(target_arch = "aarch64");
    let tile_width = lanes * if has_many { 4 } else { 2 };
    let most_depth = terms.min(DEPTH);
    let block_width = (BLOCK_BYTES / size_of::<T>() / most_depth / tile_width * tile_width)
        .min(columns.next_multiple_of(lanes));
    with_scratch(
        (block_width + TILE_ROWS) * most_depth,
        #[inline(always)]
        |scratch: &mut [T]| {
            let (panels, strip) = scratch.split_at_mut(block_width * most_depth);
            for left in (0..columns).step_by(block_width) {
                let width = block_width.min(columns - left);
                for start in (0..terms).step_by(DEPTH) {
                    let depth = DEPTH.min(terms - start);
                    let update = if start == 0 { update } else { update.continued() };
                    pack(simd, panels, second.part([start, left], [depth, width]), tile_width);
                    for top in (0..rows).step_by(TILE_ROWS) {
                        let height = TILE_ROWS.min(rows - top);
                        let factors = rows_of(first.part([top, start], [height, depth]), strip);
                        for at in (0..width).step_by(tile_width) {
                            let corner = to.position(top, left + at);
                            let shape = [height, tile_width.min(width - at)];
                            let to =
                                Matrix { items: &mut to.items[corner..], shape, steps: to.steps };
                            let panel = &panels[at * depth..];
                            match shape[1].div_ceil(lanes) {
                                1 => tile::<S, T, 1>(simd, update, to, factors, panel),
                                3 if has_many => tile::<S, T, 3>(simd, update, to, factors, panel),
                                4 if has_many => tile::<S, T, 4>(simd, update, to, factors, panel),
                                _ => tile::<S, T, 2>(simd, update, to, factors, panel),
                            }
                        }
                    }
                }
            }
        },
    );
}

/// The last panel is only as many vectors wide as it needs, and is padded with zeros.
#[inline(always)]
fn pack<S: Simd, T: Float>(simd: S, panels: &mut [T], block: Matrix<&[T]>, tile_width: usize) {
    /// Reading a few rows from end to end lets the processor fetch ahead.
    const ROWS: usize = 8;
    let ([depth, width], lanes) = (block.shape, <T::Native<S>>::LEN);
    for top in (0..depth).step_by(ROWS) {
        for left in (0..width).step_by(tile_width) {
            let used = tile_width.min(width - left);
            let padded = used.next_multiple_of(lanes);
            let height = ROWS.min(depth - top);
            let lines = &mut panels[left * depth + top * padded..][..height * padded];
            if used < padded {
                lines.fill(T::default());
            }
            let from = block.part([top, left], [height, used]);
            if block.steps[1] == 1 {
                for (row, line) in lines.chunks_exact_mut(padded).enumerate() {
                    let from = &from.items[from.position(row, 0)..][..used];
                    let whole = used / lanes * lanes;
                    for (to, from) in line.chunks_exact_mut(lanes).zip(from.chunks_exact(lanes)) {
                        <T::Native<S>>::from_slice(simd, from).store_slice(to);
                    }
                    if whole < used {
                        line[whole..used].copy_from_slice(&from[whole..]);
                    }
                }
            } else {
                for column in 0..used {
                    for row in 0..height {
                        lines[row * padded + column] = from.get(row, column);
                    }
                }
            }
        }
    }
}

/// The rows of `part` as slices, copied to `strip` if need be. The last stands in for missing ones.
#[inline(always)]
fn rows_of<'a, T: Copy>(part: Matrix<&'a [T]>, strip: &'a mut [T]) -> [&'a [T]; TILE_ROWS] {
    let [height, depth] = part.shape;
    let (mut items, mut step) = (part.items, part.steps[0]);
    if !part.has_adjacent_columns() {
        for (row, line) in strip.chunks_exact_mut(depth).take(height).enumerate() {
            for (column, item) in line.iter_mut().enumerate() {
                *item = part.get(row, column);
            }
        }
        (items, step) = (strip, depth);
    }
    let mut rows = [items; TILE_ROWS];
    for (row, slice) in rows.iter_mut().enumerate() {
        *slice = &items[row.min(height - 1) * step..][..depth];
    }
    rows
}

#[inline(always)]
fn tile<S: Simd, T: Float, const VECTORS: usize>(
    simd: S,
    update: Update,
    to: Matrix<&mut [T]>,
    factors: [&[T]; TILE_ROWS],
    panel: &[T],
) {
    // A function of its own gets all the registers.
    crate::apart(
        simd,
        #[inline(always)]
        move || {
            let (lanes, depth) = (<T::Native<S>>::LEN, factors[0].len());
            let zero = <T::Native<S>>::splat(simd, T::default());
            assert!(factors.iter().all(|row| row.len() == depth));
            let mut sums = [[zero; VECTORS]; TILE_ROWS];
            for (k, line) in (0..depth).zip(panel.chunks_exact(VECTORS * lanes)) {
                let mut vectors = [zero; VECTORS];
                for (at, vector) in vectors.iter_mut().enumerate() {
                    *vector = <T::Native<S>>::from_slice(simd, &line[at * lanes..][..lanes]);
                }
                for (sums, row) in sums.iter_mut().zip(factors) {
                    let factor = <T::Native<S>>::splat(simd, row[k]);
                    for (sum, vector) in sums.iter_mut().zip(vectors) {
                        *sum = factor.mul_add_precise(vector, *sum);
                    }
                }
            }
            deliver(simd, update, to, sums);
        },
    )
}

#[inline(always)]
fn deliver<S: Simd, T: Float, const VECTORS: usize>(
    simd: S,
    update: Update,
    to: Matrix<&mut [T]>,
    sums: [[T::Native<S>; VECTORS]; TILE_ROWS],
) {
    let ([height, width], lanes) = (to.shape, <T::Native<S>>::LEN);
    let whole = if to.steps[1] == 1 { width / lanes } else { 0 };
    for (row, sums) in sums.iter().enumerate().take(height) {
        let line = &mut to.items[row * to.steps[0]..];
        for (sum, old) in sums[..whole].iter().zip(line.chunks_exact_mut(lanes)) {
            match update {
                Update::Replace => sum.store_slice(old),
                _ => update.apply(<T::Native<S>>::from_slice(simd, old), *sum).store_slice(old),
            }
        }
        for column in whole * lanes..width {
            let old = &mut line[column * to.steps[1]];
            *old = update.apply(*old, sums[column / lanes][column % lanes]);
        }
    }
}
