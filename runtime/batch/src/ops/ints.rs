//! Arithmetic on ints.
//!
//! Lanes are not checked for overflow one by one. Each register has a range, and only when the ranges
//! leave room for a fault are the lanes measured, and then tried singly.

use super::Checked;
use crate::affine::Affine;
use crate::kernels::{self, Lanes, map, specialise, zip};
use crate::registers::{Held, Lane, Registers, Shape, Value, is_narrow};
use crate::{MAX_PARTIAL_SUM, Register, SimdLevel, Step};
use xvm_bytecode::{BinaryOp, Interval, UnaryOp};

impl Registers<'_> {
    pub fn counter(&mut self, &Step { args: [start, step, ..], result, .. }: &Step) {
        let affine =
            Affine { start: self.invariant(start) as i64, step: self.invariant(step) as i64 };
        match affine.range(self.lanes) {
            Some(range) => self.set_affine(result, affine, range),
            None => self.compute(result, Interval::ALL, |this, out| {
                kernels::ramp(this.level, out, affine.start, affine.step, i64::wrapping_add)
            }),
        }
    }

    #[inline(always)]
    pub fn int_binary(&mut self, step: &Step, op: BinaryOp) -> Checked {
        let (a, b) = (self.value(step.args[0]), self.value(step.args[1]));
        if a.shape == Shape::Uniform && b.shape == Shape::Uniform {
            let result = op.on_ints(a.affine.start, b.affine.start).ok();
            return self.set_evaluated(step, result.map(|int| int as u64));
        }
        if let Some((a, b)) = a.as_affine().zip(b.as_affine())
            && let Some(affine) = Affine::combine(op, a, b)
            && let Some(range) = affine.range(self.lanes)
        {
            self.set_affine(step.result, affine, range);
            return Ok(());
        }
        self.varying_binary(step, op)
    }

    /// The commonest operations each have a copy, in which little is left to decide.
    #[inline(never)]
    fn varying_binary(&mut self, step: &Step, op: BinaryOp) -> Checked {
        specialise!(OP: BinaryOp = op;
            Add | Sub | Mul | WrappingAdd | WrappingSub | WrappingMul => self.binary_in_lanes(step, OP),
            _ => self.binary_in_lanes(step, op))
    }

    #[inline(always)]
    fn binary_in_lanes(&mut self, step: &Step, op: BinaryOp) -> Checked {
        use BinaryOp::*;
        let [first, second, ..] = step.args;
        let (a, b) = (self.value(first), self.value(second));
        let is_truth = |it: &Value| {
            it.held == Held::Bits || it.range.within(0, 1) && it.shape == Shape::Uniform
        };
        if matches!(op, And | Or | Xor) && is_truth(a) && is_truth(b) {
            self.combine_masks(step, op);
            return Ok(());
        }
        let (trend, prefers_narrow) = (trend(op, a, b), self.prefers_narrow(&[first, second]));
        let (mut a, mut b) = (a.range, b.range);
        let (mut range, mut may_fail) = Interval::apply(op, a, b);
        let fits = |a: Interval, b, range| is_narrow(a.union(b).union(range));
        let divides = matches!(op, Div | Mod | FloorDiv | FloorMod);
        if may_fail
            || prefers_narrow && !fits(a, b, range)
            || divides && !(a.within(0, kernels::SMALL) && b.within(1, kernels::SMALL))
        {
            (a, b) = (self.measure(first), self.measure(second));
            (range, may_fail) = Interval::apply(op, a, b);
        }
        let is_narrow = prefers_narrow && fits(a, b, range);
        match op.wrapping() {
            _ if may_fail => return self.one_by_one(step, range),
            _ if divides => return self.divide(step, op, range, is_narrow),
            MulHigh | MulHighUnsigned => return self.one_by_one(step, range),
            op @ (Shl | Shr | Sar) if !b.within(0, 31) || a.low < 0 && op == Shr => {
                self.ints::<i64>(step, range, |level, out, a, b| wide(level, op, out, a, b))
            }
            op if is_narrow => {
                self.ints(step, range, |level, out, a, b| narrow(level, op, out, a, b))
            }
            WrappingMul if self::is_narrow(a.union(b)) && prefers_narrow => {
                self.hold::<i32>(&[first, second]);
                self.compute(step.result, range, |this, out| {
                    zip(this.level, out, this.lanes(first), this.lanes(second), |a: i32, b| {
                        i64::from(a) * i64::from(b)
                    })
                })
            }
            WrappingMul if self::is_narrow(a.union(b)) => {
                self.ints(step, range, |level, out, a, b| {
                    zip(level, out, a, b, |a: i64, b| i64::from(a as i32) * i64::from(b as i32))
                })
            }
            op => self.ints(step, range, |level, out, a, b| wide(level, op, out, a, b)),
        }
        self.value_mut(step.result).affine.step = trend;
        Ok(())
    }

    /// Whether working on 32 bits would take no more conversions than working on 64.
    #[inline(always)]
    pub(super) fn prefers_narrow(&self, registers: &[Register]) -> bool {
        let held = || registers.iter().map(|&register| self.value(register).held);
        held().any(|it| it == Held::Narrow) || held().all(|it| it != Held::Wide)
    }

    #[inline(always)]
    pub(super) fn ints<T: Lane>(
        &mut self,
        &Step { args: [a, b, ..], result, .. }: &Step,
        range: Interval,
        kernel: impl FnOnce(SimdLevel, &mut [T], Lanes<T>, Lanes<T>),
    ) {
        self.hold::<T>(&[a, b]);
        self.compute(result, range, |this, out| {
            kernel(this.level, out, this.lanes(a), this.lanes(b))
        });
    }

    pub fn int_unary(&mut self, step: &Step, op: UnaryOp) -> Checked {
        let a = step.args[0];
        if let Some(bits) = self.uniform(a) {
            return self.set_evaluated(step, step.op.evaluate(bits, 0, 0));
        }
        let fits = |range: Interval| range.reach() <= i32::MAX.into();
        let of_arg = if fits(self.value(a).range) { self.value(a).range } else { self.measure(a) };
        let range = Interval { low: 0, high: of_arg.reach() };
        match op {
            UnaryOp::Abs if fits(of_arg) && self.prefers_narrow(&[a]) => {
                self.ints(step, range, |level, out, a, _| map(level, out, a, i32::wrapping_abs))
            }
            UnaryOp::Abs if of_arg.low > i64::MIN => {
                self.ints(step, range, |level, out, a, _| map(level, out, a, i64::wrapping_abs))
            }
            _ => return self.one_by_one(step, Interval::ALL),
        }
        Ok(())
    }

    #[inline]
    pub fn require_small(&mut self, &Step { args: [a, ..], mask, .. }: &Step) -> Checked {
        let is_small = |range: Interval| range.reach() <= MAX_PARTIAL_SUM;
        if is_small(self.value(a).range) || is_small(self.measure(a)) {
            return Ok(());
        }
        let is_large = |this: &Self, lane| !is_small(Interval::exactly(this.at(a, lane) as i64));
        let mask = self.as_mask(mask);
        self.mask(mask).from(0).find(|&lane| is_large(self, lane)).map_or(Ok(()), Err)
    }
}

/// How the result is likely to grow from one iteration of the batch to the next.
#[inline(always)]
fn trend(op: BinaryOp, a: &Value, b: &Value) -> i64 {
    match op.checked() {
        BinaryOp::Add => a.affine.step.wrapping_add(b.affine.step),
        BinaryOp::Sub => a.affine.step.wrapping_sub(b.affine.step),
        BinaryOp::Mul if b.shape == Shape::Uniform => a.affine.step.wrapping_mul(b.affine.start),
        BinaryOp::Mul if a.shape == Shape::Uniform => b.affine.step.wrapping_mul(a.affine.start),
        _ => 0,
    }
}

/// For operations that cannot fail.
#[inline(always)]
pub(super) fn on_ints(op: BinaryOp, a: i64, b: i64) -> i64 {
    op.on_ints(a, b).unwrap_or(0)
}

#[inline(always)]
pub(super) fn wide(level: SimdLevel, op: BinaryOp, out: &mut [i64], a: Lanes<i64>, b: Lanes<i64>) {
    specialise!(OP: BinaryOp = op;
        WrappingAdd | WrappingSub | WrappingMul | Min | Max | And | Or | Xor =>
            zip(level, out, a, b, #[inline(always)] |a, b| on_ints(OP, a, b)),
        _ => specialise!(OP: BinaryOp = op;
            Shl | Shr | Sar => zip(level, out, a, b, #[inline(always)] |a, count| on_ints(OP, a, count & 63)),
            _ => unreachable!("the ranges say that {op:?} may fail")))
}

/// The operands and the result fit, and what is shifted right without its sign is not negative.
#[inline(always)]
pub(super) fn narrow(
    level: SimdLevel,
    op: BinaryOp,
    out: &mut [i32],
    a: Lanes<i32>,
    b: Lanes<i32>,
) {
    match op {
        BinaryOp::Shl => zip(level, out, a, b, |a, count| a << (count & 31)),
        BinaryOp::Shr | BinaryOp::Sar => zip(level, out, a, b, |a, count| a >> (count & 31)),
        _ => specialise!(OP: BinaryOp = op;
            WrappingAdd | WrappingSub | WrappingMul | Min | Max | And | Or | Xor =>
                zip(level, out, a, b, #[inline(always)] |a, b| on_ints(OP, a.into(), b.into()) as i32),
            _ => unreachable!("the ranges say that {op:?} may fail")),
    }
}
