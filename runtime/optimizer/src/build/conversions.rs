//! `CONV` to the type of an array's elements, from the operations that the engines have.

use super::{Builder, OrExit, Path};
use crate::ir::*;
use xvm_bytecode::BinaryOp::{Add, And, Mul, Sar, Shl, Shr, Xor};
use xvm_bytecode::{Bank, Conversion, DataType, Tag, UnaryOp, Value};

impl Builder<'_, '_> {
    /// The value's type is known.
    pub(super) fn convert(
        &mut self,
        path: &mut Path,
        conversion: Conversion,
        value: Typed,
    ) -> OrExit<Typed> {
        value.tag.is_number().then_some(()).ok_or(Cause::Deoptimisation)?;
        let (to, is_int) = (conversion.to, value.tag == Tag::Int);
        let is_unsigned = conversion.is_unsigned && is_int;
        match to {
            DataType::Bool => {
                let bank = Bank::of(value.tag);
                let zero = self.function.constant(bank, 0);
                let is_zero = self.pure(
                    path,
                    Op::Test(bank, Relation::Equal),
                    Bank::Int,
                    &[value.node, zero],
                );
                Ok(Typed::new(Tag::Int, self.with_constant(path, Xor, is_zero, 1)))
            }
            DataType::Float64 if is_unsigned => {
                // Both halves and the product are exact, so only the sum is rounded.
                let halves = [(Shr, 32), (And, u32::MAX.into())];
                let [high, low] = halves.map(|(op, by)| {
                    Typed::new(Tag::Int, self.with_constant(path, op, value.node, by))
                });
                let scale = self.constant(Value::double((1_u64 << 32) as f64));
                let high = self.binary(path, Mul, high, scale)?;
                self.binary(path, Add, high, low)
            }
            DataType::Float64 => self.unary(path, UnaryOp::ToDouble, value),
            DataType::Float32 => {
                if is_int {
                    // A larger int would be rounded twice.
                    let most = 1 << f64::MANTISSA_DIGITS;
                    let [least, most] =
                        [if is_unsigned { 0 } else { -most }, most].map(|it| self.function.int(it));
                    self.guard_less(path, value.node, least, false);
                    self.guard_less(path, value.node, most, true);
                }
                self.unary(path, UnaryOp::ToSingle, value)
            }
            _ => {
                let int = self.unary(path, UnaryOp::ToInt, value)?.node;
                let spare = 64 - 8 * to.element().bytes() as i64;
                let is_signed = to.element().holds(u64::MAX);
                let ones = (u64::MAX >> spare) as i64;
                if conversion.wraps {
                    let narrow = if is_signed {
                        let raised = self.with_constant(path, Shl, int, spare);
                        self.with_constant(path, Sar, raised, spare)
                    } else {
                        self.with_constant(path, And, int, ones)
                    };
                    return Ok(Typed::new(Tag::Int, narrow));
                }
                // Intervals mostly show that one end cannot be passed.
                if spare > 0 {
                    let ends = if is_signed { [!(ones >> 1), ones >> 1] } else { [0, ones] };
                    let [least, most] = ends.map(|end| self.function.int(end));
                    self.guard_less(path, int, least, false);
                    self.guard_less(path, most, int, false);
                }
                if is_unsigned != (to == DataType::UInt64) {
                    self.guard_not_negative(path, int);
                }
                Ok(Typed::new(Tag::Int, int))
            }
        }
    }
}
