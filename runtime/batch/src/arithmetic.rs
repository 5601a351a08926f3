//! Arithmetic over lanes.
//!
//! Int lanes are not checked for overflow one by one. Each vector carries a bound on its size, and
//! only when the bounds leave room for a fault are the lanes measured, and then tried singly.

use crate::Relation;
use crate::lanes::{Lanes, UNMASKED, first, map, one_by_one, zip};
use fearless_simd::{Simd, f64x8, i64x8, prelude::*, u64x8};
use std::cell::Cell;
use std::hint::select_unpredictable;
use xvm_bytecode::{Bank, BinaryOp, UnaryOp, arith};

/// Every int is within ±2 to this power.
pub const ANY_MAGNITUDE: u32 = 63;

/// The least `k` for which the int is within ±2ᵏ.
#[inline(always)]
pub fn magnitude_of(int: i64) -> u32 {
    u64::BITS - (int ^ int >> 63).leading_zeros()
}

/// An int operand whose lanes are within ±2^`magnitude`.
#[derive(Clone, Copy)]
pub struct Bounded<'a> {
    pub lanes: Lanes<'a>,
    pub magnitude: u32,
    /// Where a vector keeps its magnitude for the steps that follow.
    pub kept: Option<&'a Cell<u32>>,
}

impl Bounded<'_> {
    #[inline(always)]
    pub fn measured(self, simd: impl Simd, lanes: usize) -> Self {
        let Some(kept) = self.kept else { return self };
        // Measuring a small bound again would gain too little to matter.
        if kept.get() > 24 {
            let (low, high) = self.lanes.extremes(simd, lanes, u64::MAX);
            kept.set(magnitude_of(low).max(magnitude_of(high)));
        }
        Bounded { magnitude: kept.get(), ..self }
    }
}

/// What a step made: how many lanes are clean, and the result's magnitude.
pub struct Made {
    pub lanes: usize,
    pub magnitude: u32,
}

impl Made {
    pub fn unbounded(lanes: usize) -> Made {
        Made { lanes, magnitude: ANY_MAGNITUDE }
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

#[inline(always)]
fn on_doubles(op: BinaryOp, a: u64, b: u64) -> u64 {
    op.on_doubles(f64::from_bits(a), f64::from_bits(b)).to_bits()
}

/// For operations that cannot fail.
#[inline(always)]
fn on_ints(op: BinaryOp, a: u64, b: u64) -> u64 {
    op.on_ints(a as i64, b as i64).unwrap_or(0) as u64
}

#[inline(always)]
pub fn double_binary(out: &mut [u64], lanes: usize, op: BinaryOp, a: Lanes, b: Lanes) {
    specialise!(OP: BinaryOp = op;
        Add | Sub | Mul | Div | Min | Max | CopySign => zip(out, a, b, #[inline(always)] |a, b| on_doubles(OP, a, b)),
        _ => _ = one_by_one(out, lanes, UNMASKED, |lane| Some(on_doubles(op, a.at(lane), b.at(lane)))))
}

#[inline(always)]
pub fn double_unary(out: &mut [u64], lanes: usize, op: UnaryOp, a: Lanes) {
    specialise!(OP: UnaryOp = op;
        Neg | Abs | Sqrt | Floor | Ceil | Trunc | Round | ToSingle => map(out, a, #[inline(always)] |a| OP.on_double(f64::from_bits(a)).to_bits()),
        _ => _ = one_by_one(out, lanes, UNMASKED, |lane| Some(op.on_double(f64::from_bits(a.at(lane))).to_bits())))
}

#[inline(always)]
pub fn test(out: &mut [u64], bank: Bank, relation: Relation, a: Lanes, b: Lanes) {
    use {Bank::*, Relation::*};
    let double = f64::from_bits;
    match (bank, relation) {
        (Int, Less) => zip(out, a, b, |a, b| Less.holds(a as i64, b as i64).into()),
        (Int, Equal) => zip(out, a, b, |a, b| Equal.holds(a, b).into()),
        (Double, Less) => zip(out, a, b, |a, b| Less.holds(double(a), double(b)).into()),
        (Double, Equal) => zip(out, a, b, |a, b| Equal.holds(double(a), double(b)).into()),
    }
}

/// The first of `lanes` where the comparison is not as `expected`, or else `lanes`.
#[inline(always)]
pub fn require<S: Simd>(
    simd: S,
    lanes: usize,
    (bank, relation, expected): (Bank, Relation, bool),
    a: Lanes,
    b: Lanes,
) -> usize {
    use {Bank::*, Relation::*};
    let flip = if expected { 0xFF } else { 0 };
    macro_rules! search {
        ($type:ident, $compare:ident) => {
            first(
                lanes,
                #[inline(always)]
                |at| {
                    a.ints(simd, at)
                        .bitcast::<$type<S>>()
                        .$compare(b.ints(simd, at).bitcast::<$type<S>>())
                        .to_bitmask()
                        ^ flip
                },
            )
        };
    }
    match (bank, relation) {
        (Int, Less) => search!(i64x8, simd_lt),
        (Int, Equal) => search!(i64x8, simd_eq),
        (Double, Less) => search!(f64x8, simd_lt),
        (Double, Equal) => search!(f64x8, simd_eq),
    }
}

#[inline(always)]
pub fn int_binary(
    simd: impl Simd,
    out: &mut [u64],
    lanes: usize,
    mask: Lanes,
    op: BinaryOp,
    mut a: Bounded,
    mut b: Bounded,
) -> Made {
    use BinaryOp::*;
    let magnitude = |a: Bounded, b: Bounded| match op.checked() {
        Mul => a.magnitude + b.magnitude,
        Min | Max => a.magnitude.max(b.magnitude),
        Div | Sar => a.magnitude,
        Mod => a.magnitude.min(b.magnitude),
        Add | Sub | And | Or | Xor => a.magnitude.max(b.magnitude) + 1,
        _ => ANY_MAGNITUDE,
    };
    let clean = match op {
        Add | Sub | Mul => {
            if magnitude(a, b) >= ANY_MAGNITUDE {
                (a, b) = (a.measured(simd, lanes), b.measured(simd, lanes));
            }
            magnitude(a, b) < ANY_MAGNITUDE
        }
        Shl | Shr | Sar => matches!(b.lanes.extremes(simd, lanes, u64::MAX), (0.., ..64)),
        Div | Mod => {
            let (least, _) = b.lanes.extremes(simd, lanes, u64::MAX);
            let estimable = |a: Bounded| least > 0 && a.magnitude <= 50 + least.ilog2();
            if !estimable(a) {
                a = a.measured(simd, lanes);
            }
            estimable(a)
        }
        WrappingAdd | WrappingSub | WrappingMul | Min | Max | And | Or | Xor => true,
        _ => false,
    };
    let magnitude = magnitude(a, b).min(ANY_MAGNITUDE);
    let (a, b) = (a.lanes, b.lanes);
    if !clean {
        let result = |lane| {
            op.on_ints(a.at(lane) as i64, b.at(lane) as i64).ok().map(|result| result as u64)
        };
        return Made { lanes: one_by_one(out, lanes, mask, result), magnitude };
    }
    match op {
        Div | Mod => divide(simd, out, a, b, op == Mod),
        Shl | Shr | Sar => specialise!(OP: BinaryOp = op;
            Shl | Shr | Sar => zip(out, a, b, #[inline(always)] |a, count| on_ints(OP, a, count % 64)),
            _ => ()),
        _ => specialise!(OP: BinaryOp = op.wrapping();
            WrappingAdd | WrappingSub | WrappingMul | Min | Max | And | Or | Xor =>
                zip(out, a, b, #[inline(always)] |a, b| on_ints(OP, a, b)),
            _ => ()),
    }
    Made { lanes, magnitude }
}

/// Adding this leaves a double below 2⁵¹, rounded, in the low bits. Unlike `as`, it vectorises.
const ROUNDER: f64 = (3u64 << 51) as f64;

#[inline(always)]
fn round(number: f64) -> i64 {
    (number + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}

/// Divides by positive ints where each quotient is within ±2⁵⁰. An estimate in doubles is then less
/// than 1 off, so the remainder's sign tells whether it needs mending.
#[inline(always)]
fn divide<S: Simd>(simd: S, out: &mut [u64], a: Lanes, b: Lanes, wants_rest: bool) {
    let reciprocal = matches!(b, Lanes::All(_)).then(|| 1.0 / b.at(0) as i64 as f64);
    for (position, out) in out.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let (a, b) = (a.ints(simd, position), b.ints(simd, position));
        let estimate = match reciprocal {
            Some(reciprocal) => a.to_float::<f64x8<S>>() * reciprocal,
            None => a.to_float::<f64x8<S>>() / b.to_float::<f64x8<S>>(),
        };
        let quotient = (estimate + ROUNDER).bitcast::<i64x8<S>>() - ROUNDER.to_bits() as i64;
        let rest = a - quotient * b;
        let (too_high, too_low) = (a.simd_ge(0) & rest.simd_lt(0), a.simd_lt(0) & rest.simd_gt(0));
        let result = if wants_rest {
            too_high.select(rest + b, too_low.select(rest - b, rest))
        } else {
            too_high.select(quotient - 1, too_low.select(quotient + 1, quotient))
        };
        result.bitcast::<u64x8<S>>().store_array(out);
    }
}

#[inline(always)]
pub fn int_unary(
    simd: impl Simd,
    out: &mut [u64],
    lanes: usize,
    mask: Lanes,
    op: UnaryOp,
    mut a: Bounded,
) -> Made {
    if a.magnitude >= ANY_MAGNITUDE {
        a = a.measured(simd, lanes);
    }
    let lanes = match op {
        UnaryOp::Abs if a.magnitude < ANY_MAGNITUDE => {
            map(out, a.lanes, |a| (a as i64).unsigned_abs());
            lanes
        }
        _ => one_by_one(out, lanes, mask, |lane| {
            op.on_int(a.lanes.at(lane) as i64).ok().map(|a| a as u64)
        }),
    };
    Made { lanes, magnitude: a.magnitude }
}

#[inline(always)]
pub fn truncate(simd: impl Simd, out: &mut [u64], lanes: usize, mask: Lanes, a: Lanes) -> Made {
    // Without their signs, the bits of doubles are in the order of their sizes, and NaN is last.
    let largest = a.extremes(simd, lanes, u64::MAX >> 1).1 as u64;
    if largest < ((1u64 << 51) as f64).to_bits() {
        map(
            out,
            a,
            #[inline(always)]
            |a| round(f64::from_bits(a).trunc()) as u64,
        );
        return Made { lanes, magnitude: 51 };
    }
    let result = |lane| arith::truncate(f64::from_bits(a.at(lane))).ok().map(|a| a as u64);
    Made::unbounded(one_by_one(out, lanes, mask, result))
}

/// Runs `$then` with `$combine` bound to the operation, for those that folds and scans are made of.
macro_rules! with_combiner {
    ($bank:expr, $op:expr, $combine:ident => $then:expr) => {
        match $bank {
            Bank::Int => specialise!(OP: BinaryOp = $op.wrapping();
                WrappingAdd | WrappingMul | Min | Max | And | Or | Xor => {
                    let $combine = |a, b| on_ints(OP, a, b);
                    $then
                },
                _ => unreachable!("the planner folds no other operation")),
            Bank::Double => specialise!(OP: BinaryOp = $op;
                Add | Mul | Min | Max => {
                    let $combine = |a, b| on_doubles(OP, a, b);
                    $then
                },
                _ => unreachable!("the planner folds no other operation")),
        }
    };
}

/// Combines `start` with each lane in turn. LLVM reorders that for ints alone, where it is exact.
#[inline(always)]
pub fn fold(bank: Bank, op: BinaryOp, start: u64, term: Lanes, lanes: usize) -> u64 {
    let mut total = start;
    with_combiner!(bank, op, combine => match term {
        Lanes::Each(values) => for &value in &values[..lanes] {
            total = combine(total, value);
        },
        Lanes::All(value) => for _ in 0..lanes {
            total = combine(total, value);
        },
    });
    total
}

/// As [`fold`], for doubles, with all the terms of one lane before those of the next.
#[inline(never)]
pub fn fold_in_turns(op: BinaryOp, start: u64, terms: &[Lanes], lanes: usize) -> u64 {
    // As a double it stays in one register.
    let mut total = f64::from_bits(start);
    with_combiner!(Bank::Double, op, combine => for lane in 0..lanes {
        for term in terms {
            total = f64::from_bits(combine(total.to_bits(), term.at(lane)));
        }
    });
    total.to_bits()
}

#[inline(always)]
pub fn scan(out: &mut [u64], bank: Bank, op: BinaryOp, start: u64, term: Lanes) {
    let mut total = start;
    with_combiner!(bank, op, combine => for (lane, out) in out.iter_mut().enumerate() {
        (*out, total) = (total, combine(total, term.at(lane)));
    });
}

#[inline(never)]
pub fn clamp_scan(out: &mut [u64], start: u64, parts: [Lanes; 3]) {
    let [Lanes::Each(add), Lanes::Each(low), Lanes::Each(high)] = parts else {
        unreachable!("the planner spells these out");
    };
    let mut value = start as i64;
    for (((out, &add), &low), &high) in out.iter_mut().zip(add).zip(low).zip(high) {
        *out = value as u64;
        // A branch here would be mispredicted all the time.
        let sum = value.wrapping_add(add as i64);
        let raised = select_unpredictable(sum < low as i64, low as i64, sum);
        value = select_unpredictable(raised > high as i64, high as i64, raised);
    }
}
