//! The operators on real scalars that are an instruction or two. The library has the others.

use crate::emit::{int, when};
use crate::ir::{Comparison, Operand, Word};
use crate::refusal::Flow;
use crate::translator::Translator;
use crate::value::{Category, Fact, Form, Kind, Scalar, Value, is_signed};
use ruff_python_ast::{CmpOp, Operator, UnaryOp};
use std::cmp::Ordering;
use xvm_bytecode::{BinaryOp, Condition, Conversion, DataType, Tag};

const OPERATORS: &str = "xvmlib.builtins.operators";
const UINT64: Kind = Kind::Numpy(DataType::UInt64);
const FLOAT64: Kind = Kind::Numpy(DataType::Float64);

/// That of a number of any type.
pub fn kind_of(value: &Value) -> Option<Kind> {
    match *value {
        Value::Scalar(Scalar { kind, .. }) | Value::Compound(Form::Complex(kind), _) => {
            kind.is_number().then_some(kind)
        }
        Value::Big(_) => Some(Kind::Int),
        _ => None,
    }
}

/// A constant Python int.
fn whole(value: &Value) -> Option<i128> {
    match *value {
        Value::Big(big) => Some(big),
        Value::Scalar(Scalar { kind: Kind::Int, .. }) => value.as_int().map(i128::from),
        _ => None,
    }
}

/// With 128 bits, so that `2**64 - 1` can be written.
fn fold(op: Operator, a: i128, b: i128) -> Option<i128> {
    let floored = || a.checked_div(b).map(|cut| cut - i128::from(a % b != 0 && (a < 0) != (b < 0)));
    match op {
        Operator::Add => a.checked_add(b),
        Operator::Sub => a.checked_sub(b),
        Operator::Mult => a.checked_mul(b),
        Operator::FloorDiv => floored(),
        Operator::Mod => Some(a - floored()? * b),
        Operator::Pow => a.checked_pow(b.try_into().ok()?),
        Operator::LShift => a.checked_mul(2_i128.checked_pow(b.try_into().ok()?)?),
        Operator::RShift => Some(a >> u32::try_from(b).ok()?.min(127)),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::BitXor => Some(a ^ b),
        Operator::Div | Operator::MatMult => None,
    }
}

/// A float that compares with other floats as this int does: itself, or else the next above or below.
fn float_beside(big: i128, op: CmpOp, is_above: bool) -> Value {
    let near = big as f64;
    let side = if near < i128::MAX as f64 { (near as i128).cmp(&big) } else { Ordering::Greater };
    Value::float(match side {
        Ordering::Equal => near,
        _ if matches!(op, CmpOp::Eq | CmpOp::NotEq) => f64::NAN,
        Ordering::Less if is_above => near.next_up(),
        Ordering::Greater if !is_above => near.next_down(),
        _ => near,
    })
}

pub fn condition(symbol: &str) -> Condition {
    match symbol {
        "==" => Condition::Equal,
        "!=" => Condition::NotEqual,
        "<" => Condition::Less,
        "<=" => Condition::LessOrEqual,
        ">" => Condition::Greater,
        _ => Condition::GreaterOrEqual,
    }
}

/// What is known of the sum, the difference or the product of two ints.
fn derived_fact(op: BinaryOp, a: Scalar, b: Scalar) -> Fact {
    let line = |it: Scalar| match it.fact {
        Fact::Affine { scale, offset } => Some((scale, offset)),
        _ => Some((0, i32::try_from(it.constant()?.as_int()).ok()?)),
    };
    let affine = line(a).zip(line(b)).and_then(|(a, b)| match op {
        BinaryOp::Add => a.0.checked_add(b.0).zip(a.1.checked_add(b.1)),
        BinaryOp::Sub => a.0.checked_sub(b.0).zip(a.1.checked_sub(b.1)),
        BinaryOp::Mul if a.0 == 0 || b.0 == 0 => {
            (a.0 + b.0).checked_mul(if a.0 == 0 { a.1 } else { b.1 }).zip(a.1.checked_mul(b.1))
        }
        _ => None,
    });
    match (affine, op) {
        (Some((scale, offset)), _) if scale != 0 => Fact::Affine { scale, offset },
        (_, BinaryOp::Add | BinaryOp::Mul) if a.is_natural() && b.is_natural() => Fact::Natural,
        (_, BinaryOp::And) if a.is_natural() || b.is_natural() => Fact::Natural,
        _ => Fact::Unknown,
    }
}

impl Translator<'_> {
    /// A Python int that does not fit raises, as in NumPy.
    pub fn convert(&mut self, scalar: Scalar, to: Kind) -> Scalar {
        let data_type = to.data_type().unwrap_or(if to.tag() == Tag::Double {
            DataType::Float64
        } else {
            DataType::Int64
        });
        let from = scalar.kind;
        let is_held = match (from.category(), to.category()) {
            _ if from == to => true,
            (Category::Bool, Category::Bool | Category::Int) => true,
            (Category::Int, Category::Int) => {
                from == Kind::Int && data_type == DataType::Int64
                    || from.data_type().is_some()
                        && from.promote(Kind::Numpy(data_type)) == Kind::Numpy(data_type)
            }
            (Category::Float, Category::Float) => {
                from != Kind::Number && data_type == DataType::Float64
            }
            _ => false,
        };
        if is_held {
            return Scalar { kind: to, ..scalar };
        }
        Scalar::new(
            to,
            match data_type {
                DataType::Float64 if from != UINT64 => {
                    self.unary_op(xvm_bytecode::UnaryOp::ToDouble, scalar.operand())
                }
                to => self.convert_op(
                    Conversion { to, wraps: false, is_unsigned: from == UINT64 },
                    scalar.operand(),
                ),
            },
        )
    }

    /// A real number, with an int beyond 64 bits in the type that it would be converted to beside `other`.
    pub fn real(&mut self, value: &Value, other: Kind) -> Flow<Scalar> {
        match *value {
            Value::Scalar(scalar) => Ok(scalar),
            Value::Big(big) if other.category() >= Category::Float => {
                Ok(Scalar::new(Kind::Float, Operand::Const(Word::double(big as f64))))
            }
            Value::Big(big) if other == UINT64 && u64::try_from(big).is_ok() => {
                Ok(Scalar::new(UINT64, Operand::int(big as i64)))
            }
            _ => self.raise("OverflowError", "the result does not fit in 64 bits"),
        }
    }

    fn real_kinds(a: &Value, b: &Value) -> Option<(Kind, Kind)> {
        kind_of(a)
            .zip(kind_of(b))
            .filter(|(a, b)| a.category().max(b.category()) < Category::Complex)
    }

    /// `None` unless both are real numbers.
    pub fn arithmetic(&mut self, op: Operator, a: &Value, b: &Value) -> Flow<Option<Value>> {
        let Some((first, second)) = Self::real_kinds(a, b).filter(|_| op != Operator::MatMult)
        else {
            return Ok(None);
        };
        let may_be_big = matches!(op, Operator::Pow | Operator::LShift)
            || [a, b].iter().any(|it| matches!(it, Value::Big(_)));
        if let Some(folded) = whole(a).zip(whole(b)).and_then(|(a, b)| fold(op, a, b))
            && (may_be_big || i64::try_from(folded).is_ok())
        {
            return Ok(Some(Value::whole(folded)));
        }
        if op == Operator::Div
            && let Some(quotient) = self.big_quotient(a, b)?
        {
            return Ok(Some(quotient));
        }
        let beside = |other| if op == Operator::Div { Kind::Float } else { other };
        let (x, y) = (self.real(a, beside(second))?, self.real(b, beside(first))?);
        let kind = x.kind.promote(y.kind);
        let machine_op = match op {
            Operator::Add => BinaryOp::Add,
            Operator::Sub => BinaryOp::Sub,
            Operator::Mult => BinaryOp::Mul,
            Operator::Div if kind.data_type().is_some() => BinaryOp::Div,
            Operator::BitAnd => BinaryOp::And,
            Operator::BitOr => BinaryOp::Or,
            Operator::BitXor => BinaryOp::Xor,
            _ => {
                let name = op.dunder().trim_matches('_');
                return self.call_library(OPERATORS, name, [x, y].map(Value::Scalar)).map(Some);
            }
        };
        if !machine_op.takes_doubles() && kind.category() == Category::Float {
            let is_undecided = |it: &Value| kind_of(it) == Some(Kind::Number);
            return match (is_undecided(a), is_undecided(b)) {
                (true, _) => self.split(a, &mut |this, a| this.binary(op, &a, b)).map(Some),
                (_, true) => self.split(b, &mut |this, b| this.binary(op, a, &b)).map(Some),
                _ => Ok(None),
            };
        }
        // Whether a NumPy int gives an int depends on the other operand.
        if let Some(number) = [a, b].into_iter().position(|it| kind_of(it) == Some(Kind::Number))
            && kind.data_type().is_some()
            && [second, first][number].category() < Category::Float
            && op != Operator::Div
        {
            return self
                .split([a, b][number], &mut |this, it| {
                    if number == 0 { this.binary(op, &it, b) } else { this.binary(op, a, &it) }
                })
                .map(Some);
        }
        self.apply(machine_op, kind, x, y).map(|result| Some(Value::Scalar(result)))
    }

    /// `None` unless both are Python's ints, and one is beyond 64 bits. The quotient is rounded once:
    /// common factors and powers of two are taken out, and what is left must fit.
    fn big_quotient(&mut self, a: &Value, b: &Value) -> Flow<Option<Value>> {
        let is_int = |it: &Value| matches!(kind_of(it), Some(Kind::Bool | Kind::Int));
        if !(is_int(a) && is_int(b) && [a, b].iter().any(|it| matches!(it, Value::Big(_)))) {
            return Ok(None);
        }
        let (mut common, mut rest) = whole(a).zip(whole(b)).unwrap_or((1, 0));
        while rest != 0 {
            (common, rest) = (rest, common.wrapping_rem(rest));
        }
        let [(a, above), (b, below)] = [a, b].map(|it| match whole(it) {
            Some(number) if number != 0 => {
                let reduced = number / common.wrapping_abs();
                let twos = reduced.trailing_zeros();
                (Value::whole(reduced >> twos), (1_u128 << twos) as f64)
            }
            _ => (it.clone(), 1.0),
        });
        let operands = [self.real(&a, Kind::Int)?, self.real(&b, Kind::Int)?];
        let quotient = self.call_library(OPERATORS, "truediv", operands.map(Value::Scalar))?;
        self.arithmetic(Operator::Mult, &quotient, &Value::float(above / below))
    }

    fn apply(&mut self, op: BinaryOp, kind: Kind, x: Scalar, y: Scalar) -> Flow<Scalar> {
        let (op, kind) = match (op, kind) {
            (BinaryOp::Div, _) if kind.category() < Category::Float => (op, FLOAT64),
            (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, Kind::Bool) => (op, Kind::Int),
            (BinaryOp::Add, Kind::Numpy(DataType::Bool)) => (BinaryOp::Or, kind),
            (BinaryOp::Mul, Kind::Numpy(DataType::Bool)) => (BinaryOp::And, kind),
            (BinaryOp::Sub, Kind::Numpy(DataType::Bool)) => {
                return self.wrong_type(
                    "NumPy cannot subtract booleans",
                    "use `^`, or `astype(int)` first",
                );
            }
            other => other,
        };
        if kind == Kind::Number {
            return Ok(Scalar::new(kind, self.binary_op(op, x.operand(), y.operand())));
        }
        if kind.tag() == Tag::Double {
            // The machine converts an int that stands beside a double.
            let is_direct = kind != Kind::Numpy(DataType::Float32)
                && x.kind != UINT64
                && y.kind != UINT64
                && [x, y].iter().any(|it| it.kind != Kind::Number && it.kind.tag() == Tag::Double);
            let [x, y] = [x, y].map(|it| {
                if is_direct && it.constant().is_none() { it } else { self.convert(it, kind) }
            });
            let result = Scalar::new(Kind::Float, self.binary_op(op, x.operand(), y.operand()));
            return Ok(self.convert(result, kind));
        }
        let [x, y] = [x, y].map(|it| self.convert(it, kind));
        let wraps = kind == UINT64 || kind.data_type().is_some() && self.routine.context.wraps;
        let operand = self.int_op(if wraps { op.wrapping() } else { op }, x.operand(), y.operand());
        Ok(match (kind.data_type(), operand) {
            (Some(to), _) if to.element().bytes() < 8 && op.takes_doubles() => Scalar::new(
                kind,
                self.convert_op(Conversion { to, wraps, is_unsigned: false }, operand),
            ),
            // A step that is multiplied by one stays fixed.
            _ if let Some(&same) =
                [x, y].iter().find(|it| it.operand() == operand && it.fact != Fact::Unknown) =>
            {
                same
            }
            (_, Operand::Reg(reg)) if !wraps => {
                Scalar { kind, reg: Some(reg), fact: derived_fact(op, x, y) }
            }
            _ => Scalar::new(kind, operand),
        })
    }

    pub fn unary_arithmetic(&mut self, op: UnaryOp, operand: &Value) -> Flow<Option<Value>> {
        let (x, minus_one) = match (op, operand) {
            (UnaryOp::USub, Value::Big(big)) => return Ok(Some(Value::whole(-big))),
            (_, &Value::Scalar(x)) if x.kind.is_number() => (x, Operand::int(-1)),
            _ => return Ok(None),
        };
        let kind = if x.kind == Kind::Bool { Kind::Int } else { x.kind };
        Ok(Some(Value::Scalar(match (op, kind.category()) {
            (UnaryOp::Invert, _) if kind == Kind::Number => {
                return self.split(operand, &mut |this, it| this.unary(op, &it)).map(Some);
            }
            (UnaryOp::Invert, Category::Float)
            | (UnaryOp::USub | UnaryOp::UAdd, Category::Bool) => return Ok(None),
            (UnaryOp::UAdd, _) => Scalar { kind, ..x },
            (UnaryOp::USub, Category::Float) => {
                Scalar::new(kind, self.unary_op(xvm_bytecode::UnaryOp::Neg, x.operand()))
            }
            (UnaryOp::USub, _) => self.apply(BinaryOp::Sub, kind, int(Operand::int(0)), x)?,
            (_, category) => {
                let ones = match kind.data_type().filter(|&it| !is_signed(it)) {
                    _ if category == Category::Bool => Operand::int(1),
                    Some(to) => self
                        .convert_op(Conversion { to, wraps: true, is_unsigned: false }, minus_one),
                    None => minus_one,
                };
                Scalar::new(kind, self.binary_op(BinaryOp::Xor, x.operand(), ones))
            }
        })))
    }

    /// `None` unless both are real numbers.
    pub fn compare_numbers(&mut self, op: CmpOp, a: &Value, b: &Value) -> Flow<Option<Value>> {
        let Some((first, second)) = Self::real_kinds(a, b) else { return Ok(None) };
        let (kind, condition) = (first.promote(second), condition(op.as_str()));
        let result =
            if kind.data_type().is_some() { Kind::Numpy(DataType::Bool) } else { Kind::Bool };
        let are_ints = first.category().max(second.category()) < Category::Float;
        let is_beyond = |it: &Value, other| matches!(*it, Value::Big(big) if other != UINT64 || u64::try_from(big).is_err());
        if are_ints && (is_beyond(a, second) || is_beyond(b, first)) {
            let truth = condition.between(whole(a).unwrap_or(0), whole(b).unwrap_or(0));
            return Ok(Some(Value::scalar(result, Operand::int(truth.into()))));
        }
        match (a, b) {
            _ if kind.data_type().is_some() => {}
            (&Value::Big(big), _) => {
                let is_above = matches!(op, CmpOp::Gt | CmpOp::LtE);
                return self.compare_numbers(op, &float_beside(big, op, is_above), b);
            }
            (_, &Value::Big(big)) => {
                let is_above = matches!(op, CmpOp::Lt | CmpOp::GtE);
                return self.compare_numbers(op, a, &float_beside(big, op, is_above));
            }
            _ => {}
        }
        let (mut x, mut y) = (self.real(a, second)?, self.real(b, first)?);
        let is_unsigned = are_ints && (x.kind == UINT64 || y.kind == UINT64);
        let is_small = |it: Scalar| {
            it.kind == Kind::Bool
                || it
                    .constant()
                    .and_then(Word::to_double)
                    .is_some_and(|it| it.abs() < 9e15 || !it.is_finite())
        };
        let exact = match kind {
            _ if is_unsigned && [x, y].iter().any(|it| it.kind != UINT64 && !it.is_natural()) => {
                Some("compare_signs")
            }
            Kind::Float | Kind::Number
                if (x.kind, y.kind) != (Kind::Float, Kind::Float)
                    && !is_small(x)
                    && !is_small(y) =>
            {
                Some("compare_mixed")
            }
            _ => None,
        };
        if let Some(exact) = exact {
            let truth = self.call_library(
                OPERATORS,
                exact,
                [Value::str(op.as_str()), Value::Scalar(x), Value::Scalar(y)],
            )?;
            return Ok(Some(Value::Scalar(Scalar { kind: result, ..self.truth(&truth)? })));
        }
        if !are_ints && kind.data_type().is_some() {
            [x, y] = [x, y].map(|it| self.convert(it, kind));
        }
        Ok(Some(Value::scalar(
            result,
            self.test(Comparison { is_unsigned, ..when(condition) }, x, y),
        )))
    }
}
