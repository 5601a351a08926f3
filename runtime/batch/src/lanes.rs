//! Plain loops over the lanes of a batch, shaped so that LLVM vectorises them.
//!
//! They work on whole blocks, which leaves no remainder to loop over. The lanes past a batch's end
//! hold anything, and are never looked at.

use fearless_simd::{Simd, i64x8, prelude::*, u64x8};

pub const BLOCK: usize = 32;

/// An operand's value in each lane.
#[derive(Clone, Copy)]
pub enum Lanes<'a> {
    Each(&'a [u64]),
    All(u64),
}

/// The mask of a step that every iteration runs.
pub const UNMASKED: Lanes = Lanes::All(1);

impl<'a> Lanes<'a> {
    #[inline(always)]
    pub fn at(self, lane: usize) -> u64 {
        match self {
            Lanes::Each(values) => values[lane],
            Lanes::All(value) => value,
        }
    }

    #[inline(always)]
    pub fn from(self, start: usize) -> Lanes<'a> {
        match self {
            Lanes::Each(values) => Lanes::Each(&values[start..]),
            all => all,
        }
    }

    /// The eight lanes from `8 × position` on.
    #[inline(always)]
    pub fn ints<S: Simd>(self, simd: S, position: usize) -> i64x8<S> {
        match self {
            Lanes::Each(values) => {
                u64x8::load_array_ref(simd, &values.as_chunks().0[position]).bitcast()
            }
            Lanes::All(value) => i64x8::splat(simd, value as i64),
        }
    }

    /// The least and the greatest of the ints, of which only the `kept` bits count.
    #[inline(always)]
    pub fn extremes<S: Simd>(self, simd: S, lanes: usize, kept: u64) -> (i64, i64) {
        let Lanes::Each(values) = self else {
            return ((self.at(0) & kept) as i64, (self.at(0) & kept) as i64);
        };
        let values = &values[..lanes];
        let Some(last) = values.last_chunk::<8>() else {
            let widen = |(low, high): (i64, i64), value: &u64| {
                (low.min((value & kept) as i64), high.max((value & kept) as i64))
            };
            return values.iter().fold((i64::MAX, i64::MIN), widen);
        };
        // The last chunk overlaps the one before it, so that there is no remainder.
        let first: i64x8<S> = (u64x8::load_array_ref(simd, last) & kept).bitcast();
        let (mut low, mut high) = (first, first);
        for chunk in values.as_chunks::<8>().0 {
            let ints: i64x8<S> = (u64x8::load_array_ref(simd, chunk) & kept).bitcast();
            (low, high) = (low.min(ints), high.max(ints));
        }
        (low.reduce_min(), high.reduce_max())
    }
}

#[inline(always)]
fn blocks(values: &[u64]) -> &[[u64; BLOCK]] {
    values.as_chunks().0
}

/// Fills `out` from up to three vectors.
#[inline(always)]
fn each_block<const N: usize>(out: &mut [u64], from: [&[u64]; N], f: impl Fn([u64; N]) -> u64) {
    let out = out.as_chunks_mut::<BLOCK>().0;
    let mut sources: [&[[u64; BLOCK]]; N] = [&[]; N];
    for n in 0..N {
        sources[n] = &blocks(from[n])[..out.len()];
    }
    for (position, out) in out.iter_mut().enumerate() {
        // Reading the whole block before writing it spares LLVM the question of overlap.
        let mut results = [0; BLOCK];
        for (lane, result) in results.iter_mut().enumerate() {
            let mut args = [0; N];
            for n in 0..N {
                args[n] = sources[n][position][lane];
            }
            *result = f(args);
        }
        *out = results;
        // This keeps LLVM from vectorising across blocks instead, with gathers.
        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
    }
}

#[inline(always)]
pub fn map(out: &mut [u64], a: Lanes, f: impl Fn(u64) -> u64) {
    match a {
        Lanes::Each(a) => each_block(
            out,
            [a],
            #[inline(always)]
            |[a]| f(a),
        ),
        Lanes::All(a) => out.fill(f(a)),
    }
}

#[inline(always)]
pub fn zip(out: &mut [u64], a: Lanes, b: Lanes, f: impl Fn(u64, u64) -> u64) {
    match (a, b) {
        (Lanes::Each(a), Lanes::Each(b)) => each_block(
            out,
            [a, b],
            #[inline(always)]
            |[a, b]| f(a, b),
        ),
        (Lanes::All(a), Lanes::Each(b)) => each_block(
            out,
            [b],
            #[inline(always)]
            |[b]| f(a, b),
        ),
        (_, Lanes::All(b)) => map(
            out,
            a,
            #[inline(always)]
            |a| f(a, b),
        ),
    }
}

#[inline(always)]
pub fn select(out: &mut [u64], choice: Lanes, yes: Lanes, no: Lanes) {
    let pick = |choice, yes, no| std::hint::select_unpredictable(choice != 0, yes, no);
    match (choice, yes, no) {
        (Lanes::All(choice), ..) => map(out, if choice != 0 { yes } else { no }, |value| value),
        (_, Lanes::All(yes), _) => zip(out, choice, no, |choice, no| pick(choice, yes, no)),
        (_, _, Lanes::All(no)) => zip(out, choice, yes, |choice, yes| pick(choice, yes, no)),
        (Lanes::Each(choice), Lanes::Each(yes), Lanes::Each(no)) => {
            each_block(out, [choice, yes, no], |[choice, yes, no]| pick(choice, yes, no));
        }
    }
}

/// The first of `lanes` that `found` has a bit for, or else `lanes`. It is asked about eight lanes
/// at a time, up to the end of the block.
#[inline(always)]
pub fn first(lanes: usize, found: impl Fn(usize) -> u64) -> usize {
    for block in 0..lanes.div_ceil(BLOCK) {
        let mut bits = 0;
        for part in 0..BLOCK / 8 {
            bits |= found(block * (BLOCK / 8) + part) << (8 * part);
        }
        if bits != 0 {
            return lanes.min(block * BLOCK + bits.trailing_zeros() as usize);
        }
    }
    lanes
}

/// Computes lane by lane, and returns the first active lane that has no result, or else `lanes`.
#[inline(always)]
pub fn one_by_one(
    out: &mut [u64],
    lanes: usize,
    mask: Lanes,
    mut f: impl FnMut(usize) -> Option<u64>,
) -> usize {
    for (lane, out) in out[..lanes].iter_mut().enumerate() {
        match f(lane) {
            Some(result) => *out = result,
            None if mask.at(lane) != 0 => return lane,
            None => *out = 0,
        }
    }
    lanes
}
