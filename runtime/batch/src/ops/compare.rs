//! The loops that make masks of comparisons, and that choose by masks.

use crate::kernels::{BLOCK, Lanes};
use crate::registers::{Held, Lane};
use crate::{Relation, SimdLevel};
use bytemuck::{cast, cast_slice, cast_slice_mut};
use fearless_simd::{Select, Simd, dispatch, f64x8, i32x16, i64x8, prelude::*};

macro_rules! comparisons {
    ($($name:ident: $lane:ty, $vector:ident;)*) => {$(
        #[inline(never)]
        pub fn $name(level: SimdLevel, out: &mut [u16], relation: Relation, a: Lanes<$lane>, b: Lanes<$lane>) {
            dispatch!(level, simd => compare::<_, $vector<_>>(simd, out, relation, a, b))
        }
    )*};
}

comparisons! {
    compare_doubles: f64, f64x8;
    compare_narrow: i32, i32x16;
    compare_wide: i64, i64x8;
}

/// Runs `$then` in a copy for each way that the two operands may be given, so that no loop asks.
macro_rules! for_each_form {
    ($a:ident, $b:ident => $then:expr) => {
        match ($a, $b) {
            (Lanes::Each(_), Lanes::Each(_)) => $then,
            (Lanes::Each(_), Lanes::All(_)) => $then,
            (Lanes::All(_), Lanes::Each(_)) => $then,
            (Lanes::All(_), Lanes::All(_)) => $then,
        }
    };
}

#[inline(always)]
fn compare<S: Simd, V: SimdBase<S>>(
    simd: S,
    out: &mut [u16],
    relation: Relation,
    a: Lanes<V::Element>,
    b: Lanes<V::Element>,
) {
    let (a, b) = (a.first(out.len() * BLOCK), b.first(out.len() * BLOCK));
    macro_rules! each_block {
        ($holds:ident) => {
            for_each_form!(a, b => for (block, out) in out.iter_mut().enumerate() {
                let mut bits = 0;
                for part in 0..BLOCK / V::LEN {
                    let at = block * (BLOCK / V::LEN) + part;
                    let holds = a.vector::<S, V>(simd, at).$holds(b.vector::<S, V>(simd, at));
                    bits |= holds.to_bitmask() << (part * V::LEN);
                }
                *out = bits as u16;
            })
        };
    }
    match relation {
        Relation::Less => each_block!(simd_lt),
        Relation::Equal => each_block!(simd_eq),
    }
}

/// Takes `yes` in the lanes whose bits are set, and `no` in the others.
pub fn blend<T: Lane>(level: SimdLevel, out: &mut [T], bits: &[u16], yes: Lanes<T>, no: Lanes<T>) {
    fn recast<T: Lane, U: Lane>(lanes: Lanes<T>) -> Lanes<U> {
        match lanes {
            Lanes::Each(each) => Lanes::Each(cast_slice(each)),
            Lanes::All(value) => Lanes::All(cast(value)),
        }
    }
    #[inline(never)]
    fn narrow(level: SimdLevel, out: &mut [i32], bits: &[u16], yes: Lanes<i32>, no: Lanes<i32>) {
        dispatch!(level, simd => blend_vectors::<_, i32x16<_>>(simd, out, bits, yes, no))
    }
    #[inline(never)]
    fn wide(level: SimdLevel, out: &mut [i64], bits: &[u16], yes: Lanes<i64>, no: Lanes<i64>) {
        dispatch!(level, simd => blend_vectors::<_, i64x8<_>>(simd, out, bits, yes, no))
    }
    match T::HELD {
        Held::Narrow => narrow(level, cast_slice_mut(out), bits, recast(yes), recast(no)),
        _ => wide(level, cast_slice_mut(out), bits, recast(yes), recast(no)),
    }
}

#[inline(always)]
fn blend_vectors<S: Simd, V: SimdBase<S, Mask: Select<V>>>(
    simd: S,
    out: &mut [V::Element],
    bits: &[u16],
    yes: Lanes<V::Element>,
    no: Lanes<V::Element>,
) {
    let (yes, no) = (yes.first(out.len()), no.first(out.len()));
    let blocks = out.as_chunks_mut::<BLOCK>().0.iter_mut().zip(bits).enumerate();
    for_each_form!(yes, no => for (block, (out, &bits)) in blocks {
        for part in 0..BLOCK / V::LEN {
            let at = block * (BLOCK / V::LEN) + part;
            let chosen = V::Mask::from_bitmask(simd, u64::from(bits) >> (part * V::LEN));
            let blended: V = chosen.select(yes.vector(simd, at), no.vector(simd, at));
            blended.store_slice(&mut out[part * V::LEN..][..V::LEN]);
        }
    })
}
