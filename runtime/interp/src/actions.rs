//! What each instruction does, once for all modes of its operands.
//!
//! `A` to `D` are the modes of operands 0 to 3. The meaning of arithmetic comes from
//! [`xvm_bytecode::arith`].

use crate::cpu::{ABSENT, Action, Cpu, Flow, Word};
use std::marker::PhantomData;
use xvm_bytecode::divisor::Divisor;
use xvm_bytecode::{BinaryOp, Condition, Flag, Tag, UnaryOp, arith};
use xvm_memory::RESERVED;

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
    ($($(#[$doc:meta])* $name:ident<$($parameter:ident: $bound:path),*>($cpu:ident) $body:block)*) => {$(
        $(#[$doc])*
        pub struct $name<$($parameter),*>(PhantomData<($($parameter,)*)>);

        impl<$($parameter: $bound),*> Action for $name<$($parameter),*> {
            #[inline(always)]
            fn run<const A: u8, const B: u8, const C: u8, const D: u8>($cpu: &mut Cpu) -> Option<Flow> $body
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

    Load<W: Word, T: Known<Option<Tag>>>(cpu) {
        let address = address::<B, C>(cpu)?;
        let (tag, bits) = cpu.cell::<D>(address)?;
        (tag == tag_byte::<T>(cpu)).then_some(())?;
        write::<W, A>(cpu, W::from_bits(bits))
    }

    LoadTag<>(cpu) {
        let address = address::<B, C>(cpu)?;
        let (tag, _) = cpu.cell::<D>(address)?;
        write::<i64, A>(cpu, i64::from(tag))
    }

    Store<W: Word, T: Known<Option<Tag>>>(cpu) {
        let (address, tag, value) = (address::<B, C>(cpu)?, tag_byte::<T>(cpu), cpu.get::<W, A, 0>());
        let (old_tag, bits) = cpu.cell_mut::<W, D>(address)?;
        if *old_tag != tag {
            std::hint::cold_path();
            (*old_tag != RESERVED).then_some(())?;
            *old_tag = tag;
        }
        *bits = value;
        Some(Flow::Next)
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
    LoadBranch<K: Known<Condition>>(cpu) {
        let term = cpu.get::<_, C, 2>();
        let value = int_at::<D>(cpu, term)?;
        let taken = K::VALUE.between(value, cpu.get::<_, B, 1>());
        jump_if(cpu, taken, |cpu| cpu.set::<i64, A, 0>(value))
    }

    /// As `LoadBranch`, with the step in the last word. It traps only between iterations.
    Scan<K: Known<Condition>>(cpu) {
        let (other, step) = (cpu.get::<_, B, 1>(), cpu.op().words[3] as i64);
        let mut counter = cpu.get::<_, C, 2>();
        loop {
            counter = sum(counter, step)?;
            let value = int_at::<D>(cpu, counter)?;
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

/// The int at `term` plus the displacement in the instruction's spare field.
#[inline(always)]
fn int_at<const REACH: u8>(cpu: &Cpu, term: i64) -> Option<i64> {
    let (tag, bits) = cpu.cell::<REACH>(term.wrapping_add((cpu.op().extra as i32).into()) as u64)?;
    (tag == Tag::Int as u8).then_some(bits as i64)
}

/// The sum of operands 1 and 2 and the displacement in the last word.
#[inline(always)]
fn address<const B: u8, const C: u8>(cpu: &mut Cpu) -> Option<u64> {
    let first: i64 = cpu.get::<_, B, 1>();
    let sum = if C == ABSENT { first } else { first.checked_add(cpu.get::<_, C, 2>())? };
    Some((sum as u64).wrapping_add(cpu.op().words[3]))
}

/// The rarer tags are not compiled in, but read from the instruction.
#[inline(always)]
fn tag_byte<T: Known<Option<Tag>>>(cpu: &Cpu) -> u8 {
    match T::VALUE {
        Some(tag) => tag as u8,
        None => cpu.op().extra as u8,
    }
}
