//! Arithmetic on doubles, and conversions to and from them.

use super::Checked;
use crate::kernels::{self, Lanes, SMALL, map, round, small_to_double, specialise, zip, zip3};
use crate::registers::{Held, Registers, is_narrow};
use crate::{Register, SimdLevel, Step};
use fearless_simd::{Simd, dispatch, f64x8, i64x8, prelude::*};
use std::hint::select_unpredictable;
use xvm_bytecode::{BinaryOp, Interval, UnaryOp};

impl Registers<'_> {
    #[inline(always)]
    pub fn double_binary(&mut self, &Step { args: [a, b, ..], result, .. }: &Step, op: BinaryOp) {
        use BinaryOp::*;
        if let Some((a, b)) = self.uniform(a).zip(self.uniform(b)) {
            return self.set_uniform(result, on_bits(op, a, b));
        }
        self.hold::<f64>(&[a, b]);
        if !matches!(op, Add | Sub | Mul | Div | Min | Max | CopySign) {
            return self.binary_function(op, a, b, result);
        }
        self.compute(result, Interval::ALL, |this, out| {
            let (level, a, b) = (this.level, this.lanes(a), this.lanes(b));
            specialise!(OP: BinaryOp = op;
                Add | Sub | Mul | Div | CopySign =>
                    zip(level, out, a, b, #[inline(always)] |a, b| OP.on_doubles(a, b)),
                _ => specialise!(OP: BinaryOp = op;
                    Min | Max => zip(level, out, a, b, #[inline(always)] |a, b| extreme(OP, a, b)),
                    _ => ()))
        });
    }

    /// Fills the rest of the last block with an ordinary value, as a function is slow on odd ones.
    fn pad(&mut self, register: Register) {
        let (lanes, padded) = (self.lanes, self.padded());
        if lanes < padded && self.uniform(register).is_none() {
            let all = self.data_mut::<u64>(register);
            let first = all[0];
            all[lanes..padded].fill(first);
        }
    }

    #[inline(never)]
    fn binary_function(&mut self, op: BinaryOp, a: Register, b: Register, result: Register) {
        [a, b].into_iter().for_each(|register| self.pad(register));
        let [mut for_a, mut for_b] = [(); 2].map(|()| self.spare());
        self.compute(result, Interval::ALL, |this, out| {
            xvm_vector_math::binary(
                this.level,
                op,
                out,
                this.spelt_out(a, &mut for_a),
                this.spelt_out(b, &mut for_b),
            )
        });
        [for_a, for_b].into_iter().for_each(|spare| self.recycle(spare));
    }

    #[inline(always)]
    pub fn fused(&mut self, step: &Step, first: BinaryOp, second: BinaryOp, is_reversed: bool) {
        let [a, b, c, _] = step.args;
        if let Some(((a, b), c)) = self.uniform(a).zip(self.uniform(b)).zip(self.uniform(c)) {
            let inner = on_bits(first, a, b);
            let (a, b) = if is_reversed { (c, inner) } else { (inner, c) };
            return self.set_uniform(step.result, on_bits(second, a, b));
        }
        self.hold::<f64>(&[a, b, c]);
        self.compute(step.result, Interval::ALL, |this, out| {
            let (level, args) = (this.level, [this.lanes(a), this.lanes(b), this.lanes(c)]);
            specialise!(FIRST: BinaryOp = first;
                Add | Sub | Mul => match second {
                    BinaryOp::Sub if is_reversed => zip3(level, out, args, |a, b, c| c - FIRST.on_doubles(a, b)),
                    _ => specialise!(SECOND: BinaryOp = second;
                        Add | Sub | Mul => zip3(level, out, args, |a, b, c| SECOND.on_doubles(FIRST.on_doubles(a, b), c)),
                        _ => unreachable!("no other operation is fused")),
                },
                _ => unreachable!("no other operation is fused"))
        });
    }

    #[inline(never)]
    pub fn double_unary(&mut self, &Step { args: [a, ..], result, .. }: &Step, op: UnaryOp) {
        use UnaryOp::*;
        if let Some(bits) = self.uniform(a) {
            return self.set_uniform(result, op.on_double(f64::from_bits(bits)).to_bits());
        }
        self.hold::<f64>(&[a]);
        if !matches!(op, Neg | Abs | Sqrt | Floor | Ceil | Trunc | Round | ToSingle) {
            self.pad(a);
        }
        self.compute(result, Interval::ALL, |this, out| {
            let (level, a) = (this.level, &this.data(a)[..this.padded()]);
            specialise!(OP: UnaryOp = op;
                Neg | Abs | Sqrt | Floor | Ceil | Trunc | Round | ToSingle =>
                    kernels::each(level, out, [a], #[inline(always)] |[a]| OP.on_double(a)),
                _ => xvm_vector_math::unary(level, op, out, a))
        });
    }

    #[inline(never)]
    pub fn int_to_double(&mut self, &Step { args: [a, ..], result, .. }: &Step) {
        if let Some(bits) = self.uniform(a) {
            return self.set_uniform(result, (bits as i64 as f64).to_bits());
        }
        let value = *self.value(a);
        if value.held != Held::Wide && is_narrow(value.range) {
            self.hold::<i32>(&[a]);
            return self.compute(result, Interval::ALL, |this, out| {
                map(this.level, out, this.lanes::<i32>(a), f64::from)
            });
        }
        self.hold::<i64>(&[a]);
        self.compute(result, Interval::ALL, |this, out| match value.range.reach() {
            ..=SMALL => map(this.level, out, this.lanes(a), small_to_double),
            _ => large_to_double(this.level, out, this.lanes(a)),
        });
    }

    #[inline(never)]
    pub fn truncate(&mut self, step: &Step) -> Checked {
        let a = step.args[0];
        if let Some(bits) = self.uniform(a) {
            return self.set_evaluated(step, step.op.evaluate(bits, 0, 0));
        }
        self.hold::<f64>(&[a]);
        let (mut buffer, padded) = (self.spare(), self.padded());
        let ints = &mut buffer.lanes_mut()[..padded];
        map(self.level, ints, self.lanes(a), |a: f64| {
            if a.abs() < SMALL as f64 { round(a.trunc()) } else { i64::MAX }
        });
        let (low, high) = kernels::extremes(self.level, &ints[..self.lanes]);
        if high == i64::MAX {
            self.recycle(buffer);
            return self.one_by_one(step, Interval::ALL);
        }
        let value = crate::registers::Value::varying(Held::Wide, Interval { low, high });
        self.set(step.result, value, buffer);
        self.value_mut(step.result).is_measured = true;
        Ok(())
    }
}

/// `Min` or `Max` with no branch, since LLVM does not vectorise their definition.
#[inline(always)]
fn extreme(op: BinaryOp, a: f64, b: f64) -> f64 {
    let pick = |a: f64, b: f64| {
        select_unpredictable(if op == BinaryOp::Min { a < b } else { a > b }, a, b).to_bits()
    };
    // The two differ only for zeros of both signs, and for NaNs.
    let bits = if op == BinaryOp::Min { pick(a, b) | pick(b, a) } else { pick(a, b) & pick(b, a) };
    select_unpredictable(a.is_nan() | b.is_nan(), f64::NAN, f64::from_bits(bits))
}

#[inline(never)]
fn on_bits(op: BinaryOp, a: u64, b: u64) -> u64 {
    op.on_doubles(f64::from_bits(a), f64::from_bits(b)).to_bits()
}

fn large_to_double(level: SimdLevel, out: &mut [f64], ints: Lanes<i64>) {
    #[inline(always)]
    fn convert<S: Simd>(simd: S, out: &mut [f64], ints: Lanes<i64>) {
        for (position, out) in out.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            ints.vector::<S, i64x8<S>>(simd, position).to_float::<f64x8<S>>().store_array(out);
        }
    }
    dispatch!(level, simd => convert(simd, out, ints))
}
