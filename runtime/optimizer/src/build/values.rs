//! Operands and arithmetic, typed by the rules of [`xvm_bytecode::arith`].

use super::{Builder, OrExit, Path};
use crate::ir::*;
use xvm_bytecode::arith::Typing;
use xvm_bytecode::{Bank, BinaryOp, Flag, Operand, Reg, Src, Tag, UnaryOp, Value};

/// A check shares a state of more variables with the checks before it. A state for each would
/// take memory as the variables times the instructions.
const LARGE_STATE: usize = 32;
/// What is divided by so much is taken not to be negative. Smaller divisors often wrap an index round.
const LARGE_DIVISOR: i64 = 1 << 16;

impl Builder<'_, '_> {
    pub(super) fn constant(&mut self, value: Value) -> Typed {
        Typed::new(value.tag, self.function.constant(Bank::of(value.tag), value.bits))
    }

    pub(super) fn register_var(&self, reg: Reg) -> VarId {
        self.shared.source.var(Var::Reg(reg)).expect("the region holds each register that it names")
    }

    /// A variable's value, which may be empty.
    pub(super) fn get(&mut self, path: &Path, var: VarId) -> Typed {
        match self.shared.fixed[var] {
            Some(value) => self.constant(value),
            None => path.env[var].expect("a variable that is read is live"),
        }
    }

    pub(super) fn filled(&mut self, path: &Path, var: VarId) -> OrExit<Typed> {
        Some(self.get(path, var))
            .filter(|value| value.tag != Tag::Empty)
            .ok_or(Cause::Deoptimisation)
    }

    pub(super) fn source(&mut self, path: &Path, src: Src) -> OrExit<Typed> {
        match src.get() {
            Operand::Reg(reg) => self.filled(path, self.register_var(reg)),
            Operand::Const(index) => {
                Ok(self.constant(self.shared.program.constants[index as usize]))
            }
        }
    }

    pub(super) fn pure(&mut self, path: &Path, op: Op, bank: Bank, args: &[NodeId]) -> NodeId {
        self.function.append(path.block, Node::new(op, bank, args))
    }

    /// A node that exits to the start of the current instruction, or to the path's anchor.
    pub(super) fn checked(
        &mut self,
        path: &mut Path,
        op: Op,
        bank: Bank,
        args: &[NodeId],
    ) -> NodeId {
        let state = path
            .anchor
            .filter(|_| !matches!(op, Op::Callout(_)))
            .unwrap_or_else(|| self.state(path));
        let is_large = self.function.frames(state).any(|frame| frame.bindings.len() > LARGE_STATE);
        path.anchor = (is_large && !op.has_effect()).then_some(state);
        let exit = Some(Exit { state, cause: Cause::Deoptimisation });
        self.function.append(path.block, Node { exit, ..Node::new(op, bank, args) })
    }

    pub(super) fn equals(&mut self, path: &Path, value: NodeId, number: i64) -> NodeId {
        let number = self.function.int(number);
        self.pure(path, Op::Test(Bank::Int, Relation::Equal), Bank::Int, &[value, number])
    }

    /// An operation on ints that cannot fail.
    pub(super) fn on_ints(&mut self, path: &Path, op: BinaryOp, a: NodeId, b: NodeId) -> NodeId {
        self.pure(path, Op::Binary(op), Bank::Int, &[a, b])
    }

    /// As [`Builder::on_ints`].
    pub(super) fn with_constant(&mut self, path: &Path, op: BinaryOp, a: NodeId, b: i64) -> NodeId {
        let b = self.function.int(b);
        self.on_ints(path, op, a, b)
    }

    /// Exits unless `a < b` is as expected.
    pub(super) fn guard_less(
        &mut self,
        path: &mut Path,
        a: NodeId,
        b: NodeId,
        expected: bool,
    ) -> NodeId {
        let test = self.pure(path, Op::Test(Bank::Int, Relation::Less), Bank::Int, &[a, b]);
        self.checked(path, Op::Guard(expected), Bank::Int, &[test])
    }

    pub(super) fn guard_not_negative(&mut self, path: &mut Path, int: NodeId) -> NodeId {
        let zero = self.function.int(0);
        self.guard_less(path, int, zero, false)
    }

    pub(super) fn binary(
        &mut self,
        path: &mut Path,
        op: BinaryOp,
        a: Typed,
        b: Typed,
    ) -> OrExit<Typed> {
        use BinaryOp::*;
        Ok(match op.typing(a.tag, b.tag).ok_or(Cause::Deoptimisation)? {
            Typing::Ints { result: Tag::Int, .. }
                if a.is_double.or(b.is_double).is_some() && op.takes_doubles() =>
            {
                return self.binary_on_numbers(path, op, a, b);
            }
            Typing::Ints { op, result } => {
                let [a, b] = [a, b].map(|value| self.without_doubles(path, value).node);
                Typed::new(
                    result,
                    match op {
                        FloorDiv | FloorMod => self.floored(path, op, a, b),
                        Add | Sub | Mul | Div | Mod | Pow | Shl | Shr | Sar | DivUnsigned
                        | ModUnsigned => self.checked(path, Op::Binary(op), Bank::Int, &[a, b]),
                        _ => self.on_ints(path, op, a, b),
                    },
                )
            }
            Typing::Doubles => {
                let args = [a, b].map(|value| self.as_double(path, value));
                Typed::new(
                    Tag::Double,
                    self.pure(path, Op::Binary(op.checked()), Bank::Double, &args),
                )
            }
        })
    }

    /// Division that rounds down, from one that cuts toward zero. Where intervals show that the two
    /// agree, the correction folds away.
    fn floored(&mut self, path: &mut Path, op: BinaryOp, a: NodeId, b: NodeId) -> NodeId {
        use BinaryOp::*;
        let positive = self.function.known(b).filter(|&divisor| divisor > 0);
        match (op, positive.filter(|divisor| divisor.count_ones() == 1)) {
            (FloorDiv, Some(power)) => {
                return self.with_constant(path, Sar, a, power.ilog2().into());
            }
            (_, Some(power)) => return self.with_constant(path, And, a, power - 1),
            _ => {}
        }
        if positive >= Some(LARGE_DIVISOR) && !self.shared.hints.cautious.contains(&path.pc) {
            let guard = self.guard_not_negative(path, a);
            let exit = self.function.nodes[guard].exit.as_mut().expect("it is checked");
            exit.cause = Cause::Speculation(path.pc);
        }
        let cut = self.checked(
            path,
            Op::Binary(if op == FloorDiv { Div } else { Mod }),
            Bank::Int,
            &[a, b],
        );
        let rest = if op == FloorDiv {
            let whole = self.on_ints(path, WrappingMul, cut, b);
            self.on_ints(path, WrappingSub, a, whole)
        } else {
            cut
        };
        // Its sign says whether the remainder is not zero, and has another sign than the divisor.
        let signed = if positive.is_some() {
            rest
        } else {
            let (differs, negated) =
                (self.on_ints(path, Xor, rest, b), self.with_constant(path, WrappingMul, rest, -1));
            let is_not_zero = self.on_ints(path, Or, rest, negated);
            self.on_ints(path, And, differs, is_not_zero)
        };
        let steps = self.with_constant(path, Sar, signed, 63);
        let correction = if op == FloorDiv { steps } else { self.on_ints(path, And, steps, b) };
        self.on_ints(path, WrappingAdd, cut, correction)
    }

    pub(super) fn unary(&mut self, path: &mut Path, op: UnaryOp, value: Typed) -> OrExit<Typed> {
        let tag = op.result_tag(value.tag).ok_or(Cause::Deoptimisation)?;
        let node = match (op, tag) {
            (UnaryOp::Copy, _) => return Ok(value),
            (UnaryOp::ToDouble, _) => self.as_double(path, value),
            (_, Tag::Double) => {
                let number = self.as_double(path, value);
                self.pure(path, Op::Unary(op), Bank::Double, &[number])
            }
            _ if value.is_double.is_some() => return self.unary_on_number(path, op, value),
            _ if value.tag == Tag::Double => {
                self.checked(path, Op::Truncate, Bank::Int, &[value.node])
            }
            (UnaryOp::Neg, _) => {
                let zero = self.function.int(0);
                self.checked(path, Op::Binary(BinaryOp::Sub), Bank::Int, &[zero, value.node])
            }
            (UnaryOp::Abs, _) => self.checked(path, Op::Unary(op), Bank::Int, &[value.node]),
            _ => value.node,
        };
        Ok(Typed::new(tag, node))
    }

    /// The flag that `CMP` sets. An int is compared with a [`Type::Number`] as a double.
    pub(super) fn compare(&mut self, path: &mut Path, a: Typed, b: Typed) -> OrExit<Typed> {
        Flag::compare(Value { tag: a.tag, bits: 0 }, Value { tag: b.tag, bits: 0 })
            .or(Err(Cause::Deoptimisation))?;
        let has_double = a.tag == Tag::Double || b.tag == Tag::Double;
        let node = if a.tag == Tag::Text {
            let same =
                self.pure(path, Op::Test(Bank::Int, Relation::Equal), Bank::Int, &[a.node, b.node]);
            let [equal, unordered] =
                [Flag::Equal, Flag::Unordered].map(|flag| self.function.int(flag as i64));
            self.pure(path, Op::Select, Bank::Int, &[same, equal, unordered])
        } else if has_double || a.is_double.or(b.is_double).is_some() {
            let args = [a, b].map(|value| self.as_double(path, value));
            if !has_double {
                // Two ints that round to the same double would seem equal.
                self.speculate_exact(path, args[1]);
            }
            self.pure(path, Op::Order(Bank::Double), Bank::Int, &args)
        } else {
            self.pure(path, Op::Order(Bank::Int), Bank::Int, &[a.node, b.node])
        };
        Ok(Typed::new(Tag::Int, node))
    }

    pub(super) fn as_double(&mut self, path: &Path, number: Typed) -> NodeId {
        match (number.tag, number.is_double) {
            (Tag::Double, _) => number.node,
            (_, None) => self.pure(path, Op::ToDouble, Bank::Double, &[number.node]),
            (_, Some(is_double)) => {
                self.pure(path, Op::NumberToDouble, Bank::Double, &[is_double, number.node])
            }
        }
    }

    /// The node of a value that must have this tag.
    pub(super) fn expect(&mut self, path: &mut Path, value: Typed, tag: Tag) -> OrExit<NodeId> {
        (value.tag == tag)
            .then(|| self.without_doubles(path, value).node)
            .ok_or(Cause::Deoptimisation)
    }
}
