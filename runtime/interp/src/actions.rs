//! What each instruction does, once for all modes of its operands.
//!
//! `A` to `D` are the modes of operands 0 to 3. The meaning of arithmetic comes from
//! [`xvm_bytecode::arith`].

use crate::cpu::{ABSENT, Action, Cpu, Flow, Handler, Word, fallback};
use crate::via::{Missed, Via};
use std::marker::PhantomData;
use xvm_bytecode::divisor::Divisor;
use xvm_bytecode::{BinaryOp, Condition, Flag, UnaryOp, arith};

/// A value known when the handler is compiled.
pub trait Known<T> {
    const VALUE: T;
}

/// A [`Word`]'s arithmetic.
pub trait Number: Word {
    fn binary(op: BinaryOp, a: Self, b: Self) -> Option<Self>;
    fn unary(op: UnaryOp, a: Self) -> Option<Self>;
}

impl Number for i64 {
    #[inline(always)]
    fn binary(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
        op.on_ints(a, b).ok()
    }

    #[inline(always)]
    fn unary(op: UnaryOp, a: i64) -> Option<i64> {
        op.on_int(a).ok()
    }
}

impl Number for f64 {
    #[inline(always)]
    fn binary(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
        Some(op.on_doubles(a, b))
    }

    #[inline(always)]
    fn unary(op: UnaryOp, a: f64) -> Option<f64> {
        Some(op.on_double(a))
    }
}

macro_rules! actions {
    ($($(#[$doc:meta])* $name:ident<$($parameter:ident: $bound:path),*>($cpu:ident) $(or $missed:ty)? { $($body:tt)* })*) => {$(
        $(#[$doc])*
        pub struct $name<$($parameter),*>(PhantomData<($($parameter,)*)>);

        impl<$($parameter: $bound),*> Action for $name<$($parameter),*> {
            $(const FALLBACK: Option<Handler> = if V::IS_LAST { None } else { Some(fallback::<$missed>) };)?

            #[inline(always)]
            fn run<const A: u8, const B: u8, const C: u8, const D: u8>($cpu: &mut Cpu) -> Option<Flow> { $($body)* }
        }
    )*};
}

actions! {
    Move<W: Word>(cpu) {
        let value: W = cpu.get::<_, B, 1>();
        write::<W, A>(cpu, value)
    }

    Binary<W: Number, O: Known<BinaryOp>>(cpu) {
        let result = W::binary(O::VALUE, cpu.get::<_, B, 1>(), cpu.get::<_, C, 2>())?;
        write::<W, A>(cpu, result)
    }

    Unary<W: Number, O: Known<UnaryOp>>(cpu) {
        let result = W::unary(O::VALUE, cpu.get::<_, B, 1>())?;
        write::<W, A>(cpu, result)
    }

    /// `Div` or `Mod` by the [`Divisor`] in the remaining fields.
    DivideBy<O: Known<BinaryOp>, P: Known<bool>>(cpu) {
        let a: i64 = cpu.get::<_, B, 1>();
        let op = cpu.op();
        let divisor = Divisor { value: op.words[2] as i64, magic: op.words[3] as i64, shift: op.extra };
        let quotient = if P::VALUE { divisor.quotient::<true>(a) } else { divisor.quotient::<false>(a) };
        let rest = a.wrapping_sub(quotient.wrapping_mul(divisor.value));
        write::<i64, A>(cpu, if matches!(O::VALUE, BinaryOp::Mod) { rest } else { quotient })
    }

    ToDouble<>(cpu) {
        let number: i64 = cpu.get::<_, B, 1>();
        write::<f64, A>(cpu, number as f64)
    }

    Truncate<>(cpu) {
        let number = arith::truncate(cpu.get::<_, B, 1>()).ok()?;
        write::<i64, A>(cpu, number)
    }

    Order<W: Word>(cpu) {
        let flag = Flag::of::<W>(cpu.get::<_, B, 1>(), cpu.get::<_, C, 2>());
        write::<i64, A>(cpu, flag as i64)
    }

    Test<W: Word, K: Known<Condition>>(cpu) {
        let holds = K::VALUE.between::<W>(cpu.get::<_, B, 1>(), cpu.get::<_, C, 2>());
        write::<i64, A>(cpu, holds as i64)
    }

    Select<>(cpu) {
        let choice: i64 = cpu.get::<_, B, 1>();
        let chosen = std::hint::select_unpredictable(choice != 0, cpu.get::<_, C, 2>(), cpu.get::<_, D, 3>());
        write::<i64, A>(cpu, chosen)
    }

    NumberToDouble<>(cpu) {
        let (is_double, bits): (i64, i64) = (cpu.get::<_, B, 1>(), cpu.get::<_, C, 2>());
        let double = std::hint::select_unpredictable(is_double != 0, bits as u64, (bits as f64).to_bits());
        write::<f64, A>(cpu, f64::from_bits(double))
    }

    Bits<>(cpu) {
        let double: f64 = cpu.get::<_, B, 1>();
        write::<i64, A>(cpu, double.to_bits() as i64)
    }

    Load<W: Word, V: Via>(cpu) or Load<W, Missed> {
        let index = index::<B, C>(cpu)?;
        write::<W, A>(cpu, W::from_bits(V::load(cpu, index)?))
    }

    Store<W: Word, V: Via>(cpu) or Store<W, Missed> {
        let (index, value) = (index::<B, C>(cpu)?, cpu.get::<W, A, 0>());
        V::store(cpu, index, value.bits()).map(|()| Flow::Next)
    }

    Branch<W: Word, K: Known<Condition>>(cpu) {
        let taken = K::VALUE.between::<W>(cpu.get::<_, A, 0>(), cpu.get::<_, B, 1>());
        jump_if(cpu, taken, |_| ())
    }

    Jump<>(cpu) {
        jump_if(cpu, true, |_| ())
    }

    Call<>(cpu) {
        call(cpu, |_| ())
    }

    Return<>(cpu) {
        cpu.close_frame();
        Some(Flow::Moved)
    }

    Trap<>(_cpu) {
        None
    }

    /// The counter is operand 0, its limit 1 and its step 2.
    Count<K: Known<Condition>>(cpu) {
        let counter = sum(cpu.get::<_, A, 0>(), cpu.get::<_, C, 2>())?;
        let taken = K::VALUE.between(counter, cpu.get::<_, B, 1>());
        jump_if(cpu, taken, |cpu| cpu.set::<i64, A, 0>(counter))
    }

    /// The value is operand 0, what it is compared with 1 and the address's term 2.
    LoadBranch<K: Known<Condition>, V: Via>(cpu) or LoadBranch<K, Missed> {
        let term = cpu.get::<_, C, 2>();
        let value = V::load(cpu, term)? as i64;
        let taken = K::VALUE.between(value, cpu.get::<_, B, 1>());
        jump_if(cpu, taken, |cpu| cpu.set::<i64, A, 0>(value))
    }

    /// As `LoadBranch`, with the step in the last word. It traps only between iterations.
    Scan<K: Known<Condition>, V: Via>(cpu) or Scan<K, Missed> {
        let (other, step) = (cpu.get::<_, B, 1>(), cpu.op().words[3] as i64);
        let mut counter = cpu.get::<_, C, 2>();
        loop {
            counter = sum(counter, step)?;
            let value = V::load(cpu, counter)? as i64;
            cpu.burn_fuel()?;
            cpu.set::<i64, C, 2>(counter);
            cpu.set::<i64, A, 0>(value);
            if !K::VALUE.between(value, other) {
                return Some(Flow::Next);
            }
        }
    }

    Moves<>(cpu) {
        let first: i64 = cpu.get::<_, B, 1>();
        cpu.set::<_, A, 0>(first);
        let second: i64 = cpu.get::<_, D, 3>();
        cpu.set::<_, C, 2>(second);
        Some(Flow::Next)
    }

    Steps<>(cpu) {
        let first = sum(cpu.get::<_, A, 0>(), cpu.get::<_, B, 1>())?;
        let second = sum(cpu.get::<_, C, 2>(), cpu.get::<_, D, 3>())?;
        cpu.set::<_, C, 2>(second);
        write::<i64, A>(cpu, first)
    }

    PassCall<>(cpu) {
        let argument = sum(cpu.get::<_, B, 1>(), cpu.get::<_, C, 2>())?;
        call(cpu, |cpu| cpu.set::<_, A, 0>(argument))
    }

    ReturnSum<>(cpu) {
        cpu.ints[0] = sum(cpu.get::<_, A, 0>(), cpu.get::<_, B, 1>())?;
        cpu.close_frame();
        Some(Flow::Moved)
    }
}

#[inline(always)]
fn write<W: Word, const MODE: u8>(cpu: &mut Cpu, value: W) -> Option<Flow> {
    cpu.set::<W, MODE, 0>(value);
    Some(Flow::Next)
}

#[inline(always)]
fn sum(a: i64, b: i64) -> Option<i64> {
    i64::binary(BinaryOp::Add, a, b)
}

/// `effect` happens once it is certain that the instruction does not trap.
#[inline(always)]
fn jump_if(cpu: &mut Cpu, taken: bool, effect: impl FnOnce(&mut Cpu)) -> Option<Flow> {
    if taken {
        cpu.burn_fuel()?;
    }
    effect(cpu);
    Some(if taken { Flow::Jump } else { Flow::Next })
}

#[inline(always)]
fn call(cpu: &mut Cpu, effect: impl FnOnce(&mut Cpu)) -> Option<Flow> {
    cpu.burn_fuel()?;
    cpu.open_frame(cpu.op().extra as usize, effect).map(|()| Flow::Jump)
}

/// The sum of operands 1 and 2.
#[inline(always)]
fn index<const B: u8, const C: u8>(cpu: &mut Cpu) -> Option<i64> {
    let first: i64 = cpu.get::<_, B, 1>();
    if C == ABSENT { Some(first) } else { first.checked_add(cpu.get::<_, C, 2>()) }
}
