//! Writes single ops, or works out their results if their operands are constants.

use crate::ir::{Action, Comparison, Label, Op, Operand, Reg, Register};
use crate::refusal::{Flow, Stop};
use crate::translator::Translator;
use crate::value::{Fact, Kind, Scalar, SiteId, Value};
use xvm_bytecode::{BinaryOp, Condition, Conversion, Flag, Tag, UnaryOp};

impl Translator<'_> {
    pub fn emit(&mut self, action: Action, reads: &[Operand], writes: &[Reg]) {
        let (at, routine) = (self.offset(), &mut self.routine);
        routine.emitted += 1;
        match action {
            Action::Move | Action::Assign => routine.moves += 1,
            Action::Store | Action::Call(_) | Action::Copy | Action::Fill | Action::Kernel(..) => {
                routine.effects += 1
            }
            _ => {}
        }
        routine.code.push(Op::new(action, reads, writes, at));
    }

    pub fn new_register(&mut self, site: Option<SiteId>) -> Reg {
        self.routine.registers.push(Register { name: None, site });
        self.routine.registers.len() as Reg - 1
    }

    pub fn new_label(&mut self) -> Label {
        self.routine.labels += 1;
        self.routine.labels - 1
    }

    /// A value of this type, in new registers.
    pub fn fresh(&mut self, ty: &Value) -> Value {
        ty.map(&mut |mut leaf| {
            *leaf.reg() = (!leaf.is_constant()).then(|| self.new_register(leaf.site()))
        })
    }

    /// An op with one result.
    pub fn compute(&mut self, action: Action, reads: &[Operand]) -> Operand {
        let result = self.new_register(None);
        self.emit(action, reads, &[result]);
        Operand::Reg(result)
    }

    pub fn binary_op(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Operand {
        if let (Operand::Const(a), Operand::Const(b)) = (a, b)
            && let Ok(result) = op.apply(a, b)
        {
            return Operand::Const(result);
        }
        self.compute(Action::Binary(op), &[a, b])
    }

    /// As [`Translator::binary_op`], for two ints.
    pub fn int_op(&mut self, op: BinaryOp, a: Operand, b: Operand) -> Operand {
        let (zero, one) = (Operand::int(0), Operand::int(1));
        match op.checked() {
            BinaryOp::Add | BinaryOp::Sub if b == zero => a,
            BinaryOp::Add if a == zero => b,
            BinaryOp::Mul if b == one || a == zero => a,
            BinaryOp::Mul if a == one || b == zero => b,
            _ => self.binary_op(op, a, b),
        }
    }

    pub fn unary_op(&mut self, op: UnaryOp, a: Operand) -> Operand {
        match a {
            Operand::Const(a) if let Ok(result) = op.apply(a) => Operand::Const(result),
            _ => self.compute(Action::Unary(op), &[a]),
        }
    }

    pub fn convert_op(&mut self, conversion: Conversion, a: Operand) -> Operand {
        match a {
            Operand::Const(a) if let Ok(result) = conversion.apply(a) => Operand::Const(result),
            _ => self.compute(Action::Convert(conversion), &[a]),
        }
    }

    /// 1 or 0.
    pub fn test(&mut self, comparison: Comparison, a: Scalar, b: Scalar) -> Operand {
        if let Some(known) = decide(comparison, a, b) {
            return Operand::int(known.into());
        }
        let (result, operands) = (self.new_register(None), [a.operand(), b.operand()]);
        self.emit(Action::Test(comparison), &operands, &[result]);
        self.routine.test = Some((result, comparison, operands, self.routine.moves));
        Operand::Reg(result)
    }

    /// Makes the moves as if all at once.
    pub fn move_all(&mut self, action: Action, mut moves: Vec<(Reg, Operand)>) {
        moves.retain(|&(to, from)| from != Operand::Reg(to));
        for position in 1..moves.len() {
            let (earlier, from) = (&moves[..position], moves[position].1);
            if let Some(reg) = from.reg().filter(|&reg| earlier.iter().any(|it| it.0 == reg)) {
                moves[position].1 = Operand::Reg(self.copy_register(reg));
            }
        }
        moves.into_iter().for_each(|(to, from)| self.emit(action.clone(), &[from], &[to]));
    }

    pub fn copy_register(&mut self, reg: Reg) -> Reg {
        let copy = self.new_register(self.routine.registers[reg as usize].site);
        self.emit(Action::Move, &[Operand::Reg(reg)], &[copy]);
        copy
    }

    /// Raises an exception whose message is a constant.
    pub fn raise<T>(&mut self, exception: &str, message: &str) -> Flow<T> {
        self.emit(
            Action::Fail(crate::text::escaped(&format!("{exception}: {message}")).into()),
            &[],
            &[],
        );
        Err(Stop::Unreachable)
    }
}

pub fn when(when: Condition) -> Comparison {
    Comparison { when, is_unsigned: false }
}

pub fn int(operand: Operand) -> Scalar {
    Scalar::new(Kind::Int, operand)
}

pub fn natural(operand: Operand) -> Value {
    let scalar = int(operand);
    Value::Scalar(if scalar.constant().is_some() {
        scalar
    } else {
        Scalar { fact: Fact::Natural, ..scalar }
    })
}

/// The comparison's result, if it is known.
pub fn decide(Comparison { when, is_unsigned }: Comparison, a: Scalar, b: Scalar) -> Option<bool> {
    match (a.operand(), b.operand()) {
        (Operand::Const(a), Operand::Const(b)) => {
            let compare = if is_unsigned { Flag::compare_unsigned } else { Flag::compare };
            Some(when.holds(compare(a, b).ok()?))
        }
        (a_reg, b_reg) if a_reg == b_reg && a.kind.tag() == Tag::Int => {
            Some(when.holds(Flag::Equal))
        }
        (_, Operand::Const(limit)) if !is_unsigned && a.is_natural() && limit.tag == Tag::Int => {
            let above = when.holds(Flag::Greater);
            (limit.as_int() < 0 || limit.as_int() == 0 && when.holds(Flag::Equal) == above)
                .then_some(above)
        }
        _ => None,
    }
}
