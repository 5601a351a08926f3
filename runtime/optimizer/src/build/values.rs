//! Operands and arithmetic, typed by the rules of [`xvm_bytecode::arith`].

use super::{Builder, OrExit, Path, Typed};
use crate::ir::*;
use xvm_bytecode::arith::Typing;
use xvm_bytecode::{Address, Bank, BinaryOp, Flag, Operand, Reg, Src, Tag, UnaryOp, Value};

/// Arithmetic shares a state of more variables with the checks before it. A state for each would
/// take memory as the variables times the instructions.
const LARGE_STATE: usize = 32;

impl Builder<'_, '_> {
    pub(super) fn constant(&mut self, value: Value) -> Typed {
        Typed { tag: value.tag, node: self.function.constant(Bank::of(value.tag), value.bits) }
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
        let state = path.anchor.filter(|_| op.is_pure()).unwrap_or_else(|| self.state(path));
        let is_large = self.function.frames(state).any(|frame| frame.bindings.len() > LARGE_STATE);
        path.anchor = (is_large && !op.has_effect()).then_some(state);
        let exit = Some(Exit { state, cause: Cause::Deoptimisation });
        self.function.append(path.block, Node { exit, ..Node::new(op, bank, args) })
    }

    pub(super) fn equals(&mut self, path: &Path, value: NodeId, number: i64) -> NodeId {
        let number = self.function.int(number);
        self.pure(path, Op::Test(Bank::Int, Relation::Equal), Bank::Int, &[value, number])
    }

    pub(super) fn address(&mut self, path: &mut Path, address: Address) -> OrExit<NodeId> {
        let (base, offset) = (self.source(path, address.base)?, self.source(path, address.offset)?);
        if (base.tag, offset.tag) != (Tag::Cell, Tag::Int) {
            return Err(Cause::Deoptimisation);
        }
        Ok(self.binary(path, BinaryOp::Add, base, offset)?.node)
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
            Typing::Ints {
                op: op @ (Add | Sub | Mul | Div | Mod | Pow | Shl | Shr | Sar),
                result,
            } => Typed {
                tag: result,
                node: self.checked(path, Op::Binary(op), Bank::Int, &[a.node, b.node]),
            },
            Typing::Ints { op, result } => Typed {
                tag: result,
                node: self.pure(path, Op::Binary(op), Bank::Int, &[a.node, b.node]),
            },
            Typing::Doubles => {
                let args = [a, b].map(|value| self.as_double(path, value));
                Typed {
                    tag: Tag::Double,
                    node: self.pure(path, Op::Binary(op.checked()), Bank::Double, &args),
                }
            }
        })
    }

    pub(super) fn unary(&mut self, path: &mut Path, op: UnaryOp, value: Typed) -> OrExit<Typed> {
        let tag = op.result_tag(value.tag).ok_or(Cause::Deoptimisation)?;
        let node = match (op, tag) {
            (UnaryOp::Copy | UnaryOp::ToDouble, Tag::Double) => self.as_double(path, value),
            (_, Tag::Double) => {
                let number = self.as_double(path, value);
                self.pure(path, Op::Unary(op), Bank::Double, &[number])
            }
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
        Ok(Typed { tag, node })
    }

    /// The flag that `CMP` sets.
    pub(super) fn compare(&mut self, path: &Path, a: Typed, b: Typed) -> OrExit<Typed> {
        Flag::compare(Value { tag: a.tag, bits: 0 }, Value { tag: b.tag, bits: 0 })
            .or(Err(Cause::Deoptimisation))?;
        let node = if a.tag == Tag::Text {
            let same =
                self.pure(path, Op::Test(Bank::Int, Relation::Equal), Bank::Int, &[a.node, b.node]);
            let [equal, unordered] =
                [Flag::Equal, Flag::Unordered].map(|flag| self.function.int(flag as i64));
            self.pure(path, Op::Select, Bank::Int, &[same, equal, unordered])
        } else if a.tag == Tag::Double || b.tag == Tag::Double {
            let args = [a, b].map(|value| self.as_double(path, value));
            self.pure(path, Op::Order(Bank::Double), Bank::Int, &args)
        } else {
            self.pure(path, Op::Order(Bank::Int), Bank::Int, &[a.node, b.node])
        };
        Ok(Typed { tag: Tag::Int, node })
    }

    pub(super) fn as_double(&mut self, path: &Path, number: Typed) -> NodeId {
        if number.tag == Tag::Double {
            number.node
        } else {
            self.pure(path, Op::ToDouble, Bank::Double, &[number.node])
        }
    }
}
