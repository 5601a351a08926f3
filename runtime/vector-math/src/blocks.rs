//! Runs a kernel over slices, in loops shaped so that LLVM vectorises them.

use fearless_simd::{Level, dispatch};
use std::sync::atomic::{Ordering, compiler_fence};

const BLOCK: usize = 16;

/// Fills a slice from the scalar definition, for the lanes from a given one on.
type Definition<'a> = &'a dyn Fn(&mut [f64], usize);

pub fn check_lengths(out: &[f64], args: &[&[f64]]) {
    assert!(out.len().is_multiple_of(BLOCK) && args.iter().all(|arg| arg.len() == out.len()));
}

/// Whether every value passes. It stops early only between blocks, which lets it use SIMD.
#[inline(always)]
pub fn all(values: &[f64], test: impl Fn(f64) -> bool) -> bool {
    let blocks = values.as_chunks::<BLOCK>().0;
    blocks.iter().all(|block| block.iter().fold(true, |all, &value| all & test(value)))
}

/// Fills `out` from `kernel`, and from `define` where that gives NaN.
#[inline(always)]
pub fn fill<const N: usize>(
    level: Level,
    out: &mut [f64],
    args: [&[f64]; N],
    define: Definition,
    kernel: impl Fn([f64; N]) -> f64,
) {
    dispatch!(level, _ => {
        for start in (0..out.len() / BLOCK).map(|block| block * BLOCK) {
            let mut sources = [&[0.0; BLOCK]; N];
            for n in 0..N {
                sources[n] = &args[n][start..].as_chunks().0[0];
            }
            // Reading the whole block before writing it spares LLVM the question of overlap.
            let mut results = [0.0; BLOCK];
            let mut missing = 0;
            for (lane, result) in results.iter_mut().enumerate() {
                let mut values = [0.0; N];
                for n in 0..N {
                    values[n] = sources[n][lane];
                }
                *result = kernel(values);
                missing += u64::from(result.is_nan());
            }
            if missing == BLOCK as u64 {
                // The rest is likely as unusual, and trying the kernel first would only add time.
                return define(&mut out[start..], start);
            }
            let block = &mut out[start..][..BLOCK];
            block.copy_from_slice(&results);
            if missing > 0 {
                redo(block, start, define);
            }
            // This keeps LLVM from vectorising across blocks instead, with gathers.
            compiler_fence(Ordering::SeqCst);
        }
    })
}

#[cold]
#[inline(never)]
fn redo(block: &mut [f64], start: usize, define: Definition) {
    for (lane, result) in block.iter_mut().enumerate() {
        if result.is_nan() {
            define(std::slice::from_mut(result), start + lane);
        }
    }
}
