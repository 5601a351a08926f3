//! Values that may be ints or doubles. Their types are often as good as random, so both results are
//! worked out and one is selected, where a branch would be mispredicted.

use super::{Builder, Next, OrExit, Path};
use crate::ir::*;
use crate::profile::Observed;
use xvm_bytecode::{Bank, BinaryOp, Operand, Src, Tag, UnaryOp};

impl Builder<'_, '_> {
    /// `ty` is the value's own type, or a wider one.
    pub(super) fn coerce(&mut self, path: &Path, value: Typed, ty: Type) -> Typed {
        match (ty, value.ty()) {
            (Type::Number, Type::Of(Tag::Int)) => Typed::number(value.node, self.function.int(0)),
            (Type::Number, Type::Of(_)) => Typed::number(
                self.pure(path, Op::Bits, Bank::Int, &[value.node]),
                self.function.int(1),
            ),
            _ => value,
        }
    }

    /// Exits if a number is a double.
    pub(super) fn without_doubles(&mut self, path: &mut Path, value: Typed) -> Typed {
        if let Some(is_double) = value.is_double {
            self.checked(path, Op::Guard(false), Bank::Int, &[is_double]);
        }
        Typed::new(value.tag, value.node)
    }

    /// Neither is known to be a double, and one may be.
    pub(super) fn binary_on_numbers(
        &mut self,
        path: &mut Path,
        op: BinaryOp,
        a: Typed,
        b: Typed,
    ) -> OrExit<Typed> {
        let flags = [a, b].into_iter().filter_map(|value| value.is_double);
        let is_double =
            flags.reduce(|a, b| self.on_ints(path, BinaryOp::Or, a, b)).expect("one is a number");
        let [x, y] = [a, b].map(|value| Typed::new(Tag::Double, self.as_double(path, value)));
        let double = self.binary(path, op, x, y)?;
        // The ints must not fail where the result is the double. Mostly a zero on the right sees to that.
        let [x, y] = [a, b].map(|value| Typed::new(Tag::Int, value.node));
        let (a, b) = match (op, self.function.known(b.node)) {
            (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, None) => {
                (x, self.int_or(path, is_double, b, 0))
            }
            (BinaryOp::WrappingAdd | BinaryOp::WrappingSub | BinaryOp::WrappingMul, _) => (x, y),
            (_, Some(1..=0xFFFF)) => (self.int_or(path, is_double, a, 0), y),
            _ => (self.int_or(path, is_double, a, 0), self.int_or(path, is_double, b, 1)),
        };
        let int = self.binary(path, op, a, b)?;
        Ok(self.choose(path, is_double, double, int))
    }

    /// An operation that gives an int for an int.
    pub(super) fn unary_on_number(
        &mut self,
        path: &mut Path,
        op: UnaryOp,
        value: Typed,
    ) -> OrExit<Typed> {
        let Some(is_double) = value.is_double.filter(|_| op != UnaryOp::ToIndex) else {
            let int = self.without_doubles(path, value);
            return self.unary(path, op, int);
        };
        let double = Typed::new(Tag::Double, self.as_double(path, value));
        let int = self.int_or(path, is_double, value, 0);
        let (double, int) = (self.unary(path, op, double)?, self.unary(path, op, int)?);
        Ok(self.choose(path, is_double, double, int))
    }

    fn int_or(&mut self, path: &Path, is_double: NodeId, value: Typed, otherwise: i64) -> Typed {
        let otherwise = self.function.int(otherwise);
        Typed::new(
            Tag::Int,
            self.pure(path, Op::Select, Bank::Int, &[is_double, otherwise, value.node]),
        )
    }

    fn choose(&mut self, path: &Path, is_double: NodeId, if_double: Typed, if_int: Typed) -> Typed {
        let bits = self.coerce(path, if_double, Type::Number).node;
        let bits = self.pure(path, Op::Select, Bank::Int, &[is_double, bits, if_int.node]);
        if if_double.tag == Tag::Double {
            Typed::number(bits, is_double)
        } else {
            Typed::new(Tag::Int, bits)
        }
    }

    /// Exits if `double` is so large that it may stand for several ints. If that happens, the
    /// instruction is compiled with a [branch](Builder::split) the next time.
    pub(super) fn speculate_exact(&mut self, path: &mut Path, double: NodeId) {
        let limit = self
            .function
            .constant(Bank::Double, ((1_u64 << f64::MANTISSA_DIGITS) as f64).to_bits());
        let magnitude = self.pure(path, Op::Unary(UnaryOp::Abs), Bank::Double, &[double]);
        let test =
            self.pure(path, Op::Test(Bank::Double, Relation::Less), Bank::Int, &[magnitude, limit]);
        let exit = Some(Exit { state: self.state(path), cause: Cause::Speculation(path.pc) });
        self.function
            .append(path.block, Node { exit, ..Node::new(Op::Guard(true), Bank::Int, &[test]) });
    }

    /// If one of `operands` is a number, translates the instruction once for each of its types.
    pub(super) fn split(
        &mut self,
        path: &mut Path,
        operands: &[Src],
        seen: Observed,
    ) -> Option<Next> {
        let (var, number, is_double) = operands.iter().find_map(|src| {
            let Operand::Reg(reg) = src.get() else { return None };
            let (var, value) = (self.register_var(reg), path.env[self.register_var(reg)]?);
            Some((var, value, value.is_double?))
        })?;
        let [double, int] = self.branch(path, is_double, 0.5);
        let one = self.function.int(1);
        let as_double = self.pure(&double, Op::NumberToDouble, Bank::Double, &[one, number.node]);
        for (mut side, value) in
            [(double, Typed::new(Tag::Double, as_double)), (int, Typed::new(Tag::Int, number.node))]
        {
            side.env[var] = Some(value);
            match self.translate(&mut side, seen) {
                Ok(Next::Instruction) => {
                    // The two sides then meet again.
                    side.env[var] =
                        side.env[var].map(|now| if now == value { number } else { now });
                    self.go_to(side, path.pc + 1);
                }
                Ok(Next::Nothing) => {}
                Err(cause) => self.leave(side, cause),
            }
        }
        Some(Next::Nothing)
    }
}
