//! Combining all lanes in order: into one value, or into each lane's running total.

use super::ints::on_ints;
use crate::kernels::{BLOCK, Lanes, specialise};
use crate::registers::{Held, Lane, Registers};
use crate::{Register, SimdLevel, Step};
use fearless_simd::dispatch;
use smallvec::SmallVec;
use xvm_bytecode::{Bank, BinaryOp, Interval};

impl Registers<'_> {
    /// Combines `start` with the terms, all of one lane's before those of the next.
    pub fn fold(&mut self, bank: Bank, op: BinaryOp, terms: &[Register], start: u64) -> u64 {
        if bank == Bank::Int {
            return terms.iter().fold(start as i64, |all, &term| self.fold_ints(op, term, all))
                as u64;
        }
        self.hold::<f64>(terms);
        let (start, lanes) = (f64::from_bits(start), self.lanes);
        let terms: SmallVec<[Lanes<f64>; 8]> = terms.iter().map(|&it| self.lanes(it)).collect();
        let total = specialise!(OP: BinaryOp = op;
            Add | Mul | Min | Max => {
                let combine = |a, b| OP.on_doubles(a, b);
                match terms[..] {
                    [Lanes::Each(each)] if matches!(OP, BinaryOp::Min | BinaryOp::Max) => {
                        records(self.level, OP == BinaryOp::Min, &each[..lanes], start, None, combine)
                    }
                    [Lanes::Each(each)] => each[..lanes].iter().copied().fold(start, combine),
                    _ => (0..lanes).fold(start, |all, lane| terms.iter().map(|it| it.at(lane)).fold(all, combine)),
                }
            },
            _ => unreachable!("the planner folds no other operation"));
        total.to_bits()
    }

    /// Ints may be combined in any order, so LLVM vectorises these.
    fn fold_ints(&mut self, op: BinaryOp, term: Register, start: i64) -> i64 {
        let (level, lanes, held) = (self.level, self.lanes, self.value(term).held);
        match op.wrapping() {
            BinaryOp::Min => start.min(self.extremes(term).low),
            BinaryOp::Max => start.max(self.extremes(term).high),
            BinaryOp::WrappingAdd if held == Held::Bits => {
                start.wrapping_add(self.mask(term).count() as i64)
            }
            BinaryOp::WrappingAdd if held == Held::Narrow => {
                let terms = &self.data::<i32>(term)[..lanes];
                start.wrapping_add(dispatch!(level, _ => reduce(terms, 0, i64::wrapping_add)))
            }
            op => {
                self.hold::<i64>(&[term]);
                specialise!(OP: BinaryOp = op;
                    WrappingAdd | WrappingMul | And | Or | Xor => match self.lanes::<i64>(term) {
                        Lanes::All(term) => (0..lanes).fold(start, |all, _| on_ints(OP, all, term)),
                        Lanes::Each(terms) => {
                            dispatch!(level, _ => reduce(&terms[..lanes], start, |a, b| on_ints(OP, a, b)))
                        }
                    },
                    _ => unreachable!("the planner folds no other operation"))
            }
        }
    }

    #[inline(never)]
    pub fn scan(&mut self, step: &Step, bank: Bank, op: BinaryOp) {
        match bank {
            Bank::Int => specialise!(OP: BinaryOp = op.wrapping();
                WrappingAdd | WrappingMul | Min | Max | And | Or | Xor =>
                    self.scan_with::<i64>(step, OP, |a, b| on_ints(OP, a, b)),
                _ => unreachable!("the planner scans by no other operation")),
            Bank::Double => specialise!(OP: BinaryOp = op;
                Add | Mul | Min | Max => self.scan_with::<f64>(step, OP, |a, b| OP.on_doubles(a, b)),
                _ => unreachable!("the planner scans by no other operation")),
        }
    }

    #[inline(always)]
    fn scan_with<T: Lane + PartialOrd>(
        &mut self,
        step: &Step,
        op: BinaryOp,
        combine: impl Fn(T, T) -> T,
    ) {
        let [start, term, ..] = step.args;
        self.hold::<T>(&[term]);
        self.compute(step.result, Interval::ALL, |this, out: &mut [T]| {
            let (mut total, out) = (T::from_bits(this.invariant(start)), &mut out[..this.lanes]);
            match this.lanes(term) {
                Lanes::Each(each) if matches!(op, BinaryOp::Min | BinaryOp::Max) => {
                    records(
                        this.level,
                        op == BinaryOp::Min,
                        &each[..out.len()],
                        total,
                        Some(out),
                        combine,
                    );
                }
                Lanes::Each(each) => {
                    for (out, &term) in out.iter_mut().zip(each) {
                        (*out, total) = (total, combine(total, term));
                    }
                }
                Lanes::All(term) => {
                    for out in out {
                        (*out, total) = (total, combine(total, term));
                    }
                }
            }
        });
    }
}

#[inline(always)]
fn reduce<T: Lane>(terms: &[T], mut total: i64, combine: impl Fn(i64, i64) -> i64) -> i64 {
    for &term in terms {
        total = combine(total, term.bits() as i64);
    }
    total
}

/// The least or the greatest of `best` and the values, with what it is before each lane in `out`.
/// Few blocks hold a new record, and the others are passed with vector instructions.
#[inline(always)]
fn records<T: Lane + PartialOrd>(
    level: SimdLevel,
    wants_least: bool,
    values: &[T],
    best: T,
    out: Option<&mut [T]>,
    combine: impl Fn(T, T) -> T,
) -> T {
    dispatch!(level, _ => find_records(wants_least, values, best, out, combine))
}

#[inline(always)]
fn find_records<T: Lane + PartialOrd>(
    wants_least: bool,
    values: &[T],
    mut best: T,
    mut out: Option<&mut [T]>,
    combine: impl Fn(T, T) -> T,
) -> T {
    let start = best.bits();
    for (block, values) in values.chunks(BLOCK).enumerate() {
        let mut loses = values.len() == BLOCK;
        for &value in values.first_chunk::<BLOCK>().unwrap_or(&[best; BLOCK]) {
            // Lanes that offer nothing hold the starting value.
            loses &=
                (value.bits() == start) | if wants_least { value > best } else { value < best };
        }
        let mut unused = [best; BLOCK];
        let out = out.as_mut().map_or(&mut unused[..], |out| &mut out[block * BLOCK..]);
        match out.first_chunk_mut::<BLOCK>() {
            Some(out) if loses => *out = [best; BLOCK],
            _ => {
                for (out, &value) in out.iter_mut().zip(values) {
                    (*out, best) = (best, combine(best, value));
                }
            }
        }
    }
    best
}
