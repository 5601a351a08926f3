//! Runs a row of steps on doubles in one go, with each result in the processor's registers for the next.
//!
//! With few lanes a step takes less time than getting ready for it, and an inner loop does so in
//! every iteration. With many the steps are as fast by themselves.

use crate::kernels::{BLOCK, Lanes};
use crate::registers::{Buffer, Held, Registers, Value};
use crate::{Op, Register, Step};
use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch, f64x8, prelude::*};
use xvm_bytecode::{Bank, BinaryOp, Interval, UnaryOp};

/// The lanes of one `f64x8`.
const WIDTH: usize = 8;
/// The most passes over a formula's terms that are still faster than its steps.
const MAX_PASSES: usize = 6;

/// Some of a plan's steps, as the program of a machine with one accumulator.
#[derive(Clone, Debug, Default)]
pub struct Formula {
    pub steps: usize,
    inputs: Vec<Register>,
    results: Vec<Register>,
    terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug)]
struct Term {
    action: Action,
    operand: Operand,
    /// The result that gets the accumulator afterwards.
    kept: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operand {
    Input(u8),
    Result(u8),
    Accumulator,
}

/// What is done to the accumulator, with the operand.
#[derive(Clone, Copy, Debug)]
enum Action {
    Take,
    Add,
    Subtract,
    SubtractFrom,
    Multiply,
    Divide,
    DivideInto,
    Negate,
}

impl Formula {
    pub const MAX_STEPS: usize = 64;

    pub fn takes(op: Op) -> bool {
        use BinaryOp::*;
        matches!(op, Op::Fused(..) | Op::Binary(Bank::Double, Add | Sub | Mul | Div))
            || op == Op::Unary(Bank::Double, UnaryOp::Neg)
    }

    /// The steps have no masks, and it [takes](Formula::takes) them all.
    pub fn new(steps: &[Step]) -> Formula {
        let mut formula = Formula { steps: steps.len(), ..Formula::default() };
        let mut held = None;
        for step in steps {
            let mut operand = |at: usize| match step.args[at] {
                register if held == Some(register) => Operand::Accumulator,
                register => formula.operand(register),
            };
            match step.op {
                Op::Binary(_, op) => {
                    let (a, b) = (operand(0), operand(1));
                    formula.apply(op, a, b)
                }
                Op::Fused(first, second, is_reversed) => {
                    let (a, b, c) = (operand(0), operand(1), formula.operand(step.args[2]));
                    formula.apply(first, a, b);
                    match is_reversed {
                        true => formula.apply(second, c, Operand::Accumulator),
                        false => formula.apply(second, Operand::Accumulator, c),
                    }
                }
                _ => {
                    let a = operand(0);
                    formula.push(Action::Negate, a)
                }
            }
            let kept = position(&mut formula.results, step.result);
            formula.terms.last_mut().expect("a step has terms").kept = Some(kept);
            held = Some(step.result);
        }
        formula.drop_unread();
        formula
    }

    fn operand(&mut self, register: Register) -> Operand {
        match self.results.iter().position(|&result| result == register) {
            Some(at) => Operand::Result(at as u8),
            None => Operand::Input(position(&mut self.inputs, register)),
        }
    }

    fn push(&mut self, action: Action, operand: Operand) {
        self.terms.push(Term { action, operand, kept: None });
    }

    fn apply(&mut self, op: BinaryOp, a: Operand, b: Operand) {
        let is_reversed = b == Operand::Accumulator;
        if !is_reversed && a != Operand::Accumulator {
            self.push(Action::Take, a);
        }
        let action = match (op, is_reversed) {
            (BinaryOp::Add, _) => Action::Add,
            (BinaryOp::Mul, _) => Action::Multiply,
            (BinaryOp::Sub, false) => Action::Subtract,
            (BinaryOp::Sub, true) => Action::SubtractFrom,
            (_, false) => Action::Divide,
            (_, true) => Action::DivideInto,
        };
        self.push(action, if is_reversed { a } else { b });
    }

    /// Keeps no result that is replaced before it is read.
    fn drop_unread(&mut self) {
        let mut is_read = vec![true; self.results.len()];
        for term in self.terms.iter_mut().rev() {
            term.kept = term.kept.filter(|&it| std::mem::take(&mut is_read[usize::from(it)]));
            if let Operand::Result(at) = term.operand {
                is_read[usize::from(at)] = true;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.terms) + size_of_val(&*self.inputs) + size_of_val(&*self.results)
    }

    /// Works out `N` vectors of lanes, from `lane` on.
    #[inline(always)]
    fn pass<S: Simd, const N: usize>(
        &self,
        simd: S,
        inputs: &[Lanes<f64>],
        results: &mut [Buffer],
        lane: usize,
    ) {
        let mut total = [f64x8::splat(simd, 0.0); N];
        for term in &self.terms {
            let mut operand = total;
            let lanes = match term.operand {
                Operand::Input(at) => Some(inputs[usize::from(at)]),
                Operand::Result(at) => Some(Lanes::Each(results[usize::from(at)].lanes())),
                Operand::Accumulator => None,
            };
            match lanes {
                Some(Lanes::All(value)) => operand = [f64x8::splat(simd, value); N],
                Some(Lanes::Each(each)) => {
                    let each = &each[lane..][..N * WIDTH];
                    for (at, vector) in operand.iter_mut().enumerate() {
                        *vector = f64x8::from_slice(simd, &each[at * WIDTH..][..WIDTH]);
                    }
                }
                None => {}
            }
            macro_rules! each {
                (|$a:pat_param, $b:ident| $new:expr) => {
                    for (vector, $b) in total.iter_mut().zip(operand) {
                        let $a = *vector;
                        *vector = $new;
                    }
                };
            }
            match term.action {
                Action::Take => total = operand,
                Action::Add => each!(|a, b| a + b),
                Action::Subtract => each!(|a, b| a - b),
                Action::SubtractFrom => each!(|a, b| b - a),
                Action::Multiply => each!(|a, b| a * b),
                Action::Divide => each!(|a, b| a / b),
                Action::DivideInto => each!(|a, b| b / a),
                Action::Negate => each!(|_, b| -b),
            }
            if let Some(kept) = term.kept {
                let out = &mut results[usize::from(kept)].lanes_mut()[lane..][..N * WIDTH];
                for (at, vector) in total.iter().enumerate() {
                    vector.store_slice(&mut out[at * WIDTH..][..WIDTH]);
                }
            }
        }
    }

    /// `false`, with nothing done, if there are too many lanes.
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, registers: &mut Registers) -> bool {
        // The accumulator and its operand must fit the processor's registers.
        let most = if S::f64s::LEN == WIDTH { 4 * BLOCK } else { 2 * BLOCK };
        let lanes = registers.padded();
        if lanes > MAX_PASSES * most {
            return false;
        }
        registers.hold::<f64>(&self.inputs);
        let mut results = ArrayVec::<Buffer, { Formula::MAX_STEPS }>::new();
        self.results.iter().for_each(|_| results.push(registers.spare()));
        {
            let mut inputs = ArrayVec::<Lanes<f64>, { 3 * Formula::MAX_STEPS }>::new();
            self.inputs.iter().for_each(|&input| inputs.push(registers.lanes(input)));
            let mut lane = 0;
            while lane < lanes {
                let count = 1 << (lanes - lane).min(most).ilog2();
                match count / WIDTH {
                    8 => self.pass::<S, 8>(simd, &inputs, &mut results, lane),
                    4 => self.pass::<S, 4>(simd, &inputs, &mut results, lane),
                    _ => self.pass::<S, 2>(simd, &inputs, &mut results, lane),
                }
                lane += count;
            }
        }
        for &register in self.results.iter().rev() {
            let buffer = results.pop().expect("each has one");
            registers.set(register, Value::varying(Held::Wide, Interval::ALL), buffer);
        }
        true
    }
}

impl Registers<'_> {
    /// Says whether it has done the formula's steps.
    #[inline(never)]
    pub fn formula(&mut self, formula: &Formula) -> bool {
        dispatch!(self.level, simd => formula.run(simd, self))
    }
}

/// It is added if it is not there.
fn position(registers: &mut Vec<Register>, register: Register) -> u8 {
    let known = registers.iter().position(|&other| other == register);
    registers.extend(known.is_none().then_some(register));
    known.unwrap_or(registers.len() - 1) as u8
}
