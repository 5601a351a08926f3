//! Plain loops over the lanes of a batch, compiled for each instruction set and shaped so that LLVM
//! vectorises them.
//!
//! They work on whole blocks, which leaves no remainder to loop over. The lanes past a batch's end
//! hold anything, and are never looked at.

use crate::SimdLevel;
use bytemuck::Pod;
use fearless_simd::{Simd, SimdBase, dispatch};

pub const BLOCK: usize = 16;

/// An operand's value in each lane.
#[derive(Clone, Copy)]
pub enum Lanes<'a, T> {
    Each(&'a [T]),
    All(T),
}

impl<T: Copy> Lanes<'_, T> {
    #[inline(always)]
    pub fn at(self, lane: usize) -> T {
        match self {
            Lanes::Each(values) => values[lane],
            Lanes::All(value) => value,
        }
    }

    /// Cutting them to length before a loop spares it the checks of bounds.
    #[inline(always)]
    pub fn first(self, lanes: usize) -> Self {
        match self {
            Lanes::Each(values) => Lanes::Each(&values[..lanes]),
            all => all,
        }
    }

    /// The lanes of the vector at `position`, counted in vectors.
    #[inline(always)]
    pub fn vector<S: Simd, V: SimdBase<S, Element = T>>(self, simd: S, position: usize) -> V {
        match self {
            Lanes::Each(values) => V::from_slice(simd, &values[position * V::LEN..][..V::LEN]),
            Lanes::All(value) => V::splat(simd, value),
        }
    }
}

/// Matches `$op`, with `$name` as a constant in a copy of `$then` for each listed variant.
macro_rules! specialise {
    ($name:ident: $type:ident = $op:expr; $($variant:ident)|+ => $then:expr, _ => $other:expr) => {
        match $op {
            $($type::$variant => {
                const $name: $type = $type::$variant;
                $then
            })+
            _ => $other,
        }
    };
}
pub(crate) use specialise;

/// Fills `out` from any number of vectors.
#[inline(never)]
pub fn each<const N: usize, A: Pod, R: Pod>(
    level: SimdLevel,
    out: &mut [R],
    from: [&[A]; N],
    f: impl Fn([A; N]) -> R,
) {
    dispatch!(level, _ => each_block(out, from, f))
}

#[inline(always)]
fn each_block<const N: usize, A: Pod, R: Pod>(
    out: &mut [R],
    from: [&[A]; N],
    f: impl Fn([A; N]) -> R,
) {
    let out = out.as_chunks_mut::<BLOCK>().0;
    let mut sources: [&[[A; BLOCK]]; N] = [&[]; N];
    for n in 0..N {
        sources[n] = &from[n].as_chunks().0[..out.len()];
    }
    for (position, out) in out.iter_mut().enumerate() {
        // Reading the whole block before writing it spares LLVM the question of overlap.
        let mut results = [R::zeroed(); BLOCK];
        for (lane, result) in results.iter_mut().enumerate() {
            let mut args = [A::zeroed(); N];
            for n in 0..N {
                args[n] = sources[n][position][lane];
            }
            *result = f(args);
        }
        *out = results;
        keep_blocks_apart();
    }
}

/// Keeps LLVM from vectorising across blocks, with gathers, in place of within them.
#[inline(always)]
pub fn keep_blocks_apart() {
    std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
}

#[inline(always)]
pub fn map<A: Pod, R: Pod>(level: SimdLevel, out: &mut [R], a: Lanes<A>, f: impl Fn(A) -> R) {
    match a {
        Lanes::Each(a) => each(
            level,
            out,
            [a],
            #[inline(always)]
            move |[a]| f(a),
        ),
        Lanes::All(a) => fill(level, out, f(a)),
    }
}

#[inline(always)]
pub fn zip<A: Pod, R: Pod>(
    level: SimdLevel,
    out: &mut [R],
    a: Lanes<A>,
    b: Lanes<A>,
    f: impl Fn(A, A) -> R,
) {
    match (a, b) {
        (Lanes::Each(a), Lanes::Each(b)) => each(
            level,
            out,
            [a, b],
            #[inline(always)]
            move |[a, b]| f(a, b),
        ),
        (Lanes::All(a), Lanes::Each(b)) => each(
            level,
            out,
            [b],
            #[inline(always)]
            move |[b]| f(a, b),
        ),
        (_, Lanes::All(b)) => map(
            level,
            out,
            a,
            #[inline(always)]
            move |a| f(a, b),
        ),
    }
}

/// As [`zip`], with a third operand.
#[inline(always)]
pub fn zip3(
    level: SimdLevel,
    out: &mut [f64],
    [a, b, c]: [Lanes<f64>; 3],
    f: impl Fn(f64, f64, f64) -> f64,
) {
    match (a, b, c) {
        (Lanes::Each(a), Lanes::Each(b), Lanes::Each(c)) => each(
            level,
            out,
            [a, b, c],
            #[inline(always)]
            move |[a, b, c]| f(a, b, c),
        ),
        (Lanes::All(a), Lanes::Each(b), Lanes::Each(c)) => each(
            level,
            out,
            [b, c],
            #[inline(always)]
            move |[b, c]| f(a, b, c),
        ),
        (Lanes::Each(a), Lanes::All(b), Lanes::Each(c)) => each(
            level,
            out,
            [a, c],
            #[inline(always)]
            move |[a, c]| f(a, b, c),
        ),
        (Lanes::All(a), Lanes::All(b), _) => map(
            level,
            out,
            c,
            #[inline(always)]
            move |c| f(a, b, c),
        ),
        (_, _, Lanes::All(c)) => zip(
            level,
            out,
            a,
            b,
            #[inline(always)]
            move |a, b| f(a, b, c),
        ),
    }
}

pub fn fill<T: Pod>(level: SimdLevel, out: &mut [T], value: T) {
    each::<0, T, T>(level, out, [], move |[]| value);
}

/// Gives the first lane `start`, and each of the others `add` of the one before it and `step`.
#[inline(never)]
pub fn ramp<T: Pod>(level: SimdLevel, out: &mut [T], start: T, step: T, add: impl Fn(T, T) -> T) {
    #[inline(always)]
    fn run<T: Pod>(out: &mut [T], start: T, step: T, add: impl Fn(T, T) -> T) {
        let (mut block, mut leap) = ([start; BLOCK], step);
        for lane in 1..BLOCK {
            (block[lane], leap) = (add(block[lane - 1], step), add(leap, step));
        }
        for out in out.as_chunks_mut::<BLOCK>().0 {
            *out = block;
            for value in &mut block {
                *value = add(*value, leap);
            }
            keep_blocks_apart();
        }
    }
    dispatch!(level, _ => run(out, start, step, add))
}

/// Converts as many values as `out` has, which need not be whole blocks.
#[inline(never)]
pub fn convert<A: Pod, R: Pod>(
    level: SimdLevel,
    out: &mut [R],
    from: &[A],
    is_backward: bool,
    f: impl Fn(A) -> R,
) {
    #[inline(always)]
    fn run<A: Pod, R: Pod>(out: &mut [R], from: &[A], is_backward: bool, f: impl Fn(A) -> R) {
        match (from.last_chunk::<BLOCK>(), out.len()) {
            _ if is_backward => {
                for (out, &value) in out.iter_mut().zip(from.iter().rev()) {
                    *out = f(value);
                }
            }
            // The last block overlaps the one before it, so that there is no remainder.
            (Some(last), len) => {
                each_block(
                    out,
                    [from],
                    #[inline(always)]
                    |[value]| f(value),
                );
                each_block(
                    &mut out[len - BLOCK..],
                    [last],
                    #[inline(always)]
                    |[value]| f(value),
                );
            }
            (None, len) => (0..len % BLOCK).for_each(|lane| out[lane] = f(from[lane])),
        }
    }
    dispatch!(level, _ => run(out, from, is_backward, f))
}

/// The least and the greatest of the values, of which there is at least one.
#[inline(never)]
pub fn extremes<T: Pod + Ord>(level: SimdLevel, values: &[T]) -> (T, T) {
    #[inline(always)]
    fn run<T: Pod + Ord>(values: &[T]) -> (T, T) {
        let (mut low, mut high) = (values[0], values[0]);
        let Some(&last) = values.last_chunk::<BLOCK>() else {
            return values.iter().fold((low, high), |(low, high), &it| (low.min(it), high.max(it)));
        };
        let (mut lows, mut highs) = (last, last);
        for block in values.as_chunks::<BLOCK>().0 {
            for lane in 0..BLOCK {
                (lows[lane], highs[lane]) =
                    (lows[lane].min(block[lane]), highs[lane].max(block[lane]));
            }
            keep_blocks_apart();
        }
        for lane in 0..BLOCK {
            (low, high) = (low.min(lows[lane]), high.max(highs[lane]));
        }
        (low, high)
    }
    dispatch!(level, _ => run(values))
}

/// Adding this leaves a double within ±2⁵¹, rounded, in the low bits. Unlike `as`, it vectorises.
pub const ROUNDER: f64 = (3u64 << 51) as f64;

/// The ints that [`round`] and [`small_to_double`] take, with a bit to spare.
pub const SMALL: i64 = 1 << 50;

#[inline(always)]
pub fn round(number: f64) -> i64 {
    (number + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}

#[inline(always)]
pub fn small_to_double(int: i64) -> f64 {
    f64::from_bits(ROUNDER.to_bits().wrapping_add(int as u64)) - ROUNDER
}
