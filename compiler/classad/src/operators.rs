//! What each operator does, as in HTCondor's library.

use crate::BinaryOp::{self, *};
use crate::{UnaryOp, Value};
use std::cmp::Ordering;

pub fn unary(op: UnaryOp, operand: Value) -> Value {
    match (op, &operand) {
        (UnaryOp::Plus, Value::Int(_) | Value::Real(_)) => operand,
        (UnaryOp::Minus, Value::Int(value)) => Value::Int(value.wrapping_neg()),
        (UnaryOp::Minus, Value::Real(value)) => Value::Real(-value),
        (UnaryOp::BitNot, Value::Int(value)) => Value::Int(!value),
        (UnaryOp::Not, _) => {
            operand.truth().map_or(operand.unusable(), |holds| Value::Bool(!holds))
        }
        _ => operand.unusable(),
    }
}

pub fn binary(op: BinaryOp, left: &Value, right: &Value) -> Value<'static> {
    let value = match op {
        And | Or => Some(logic(op == Or, left, right)),
        Is | IsNot => identical(left, right).map(|same| Value::Bool(same == (op == Is))),
        Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => {
            compare(op, left, right)
        }
        Add | Sub | Mul | Div | Mod => arithmetic(op, left, right),
        BitOr | BitXor | BitAnd | ShiftLeft | ShiftRight | ShiftRightLogical => {
            bits(op, left, right)
        }
    };
    value.unwrap_or_else(|| mismatch(left, right))
}

/// The result for operands that do not suit their operator.
pub fn mismatch(left: &Value, right: &Value) -> Value<'static> {
    match (left, right) {
        (Value::Undefined, other) | (other, Value::Undefined) if !other.is_error() => {
            Value::Undefined
        }
        _ => Value::Error,
    }
}

/// `||` if `decisive` is true, and `&&` if it is false.
fn logic(decisive: bool, left: &Value, right: &Value) -> Value<'static> {
    let mut result = Value::Bool(!decisive);
    for operand in [left, right] {
        match operand.truth() {
            Some(truth) if truth == decisive => return Value::Bool(decisive),
            Some(_) => {}
            None if operand.is_undefined() => result = Value::Undefined,
            None => return Value::Error,
        }
    }
    result
}

fn identical(left: &Value, right: &Value) -> Option<bool> {
    Some(match (left, right) {
        (Value::Undefined, Value::Undefined) | (Value::Error, Value::Error) => true,
        (Value::Bool(left), Value::Bool(right)) => left == right,
        (Value::Int(left), Value::Int(right)) => left == right,
        (Value::Real(left), Value::Real(right)) => left == right,
        (Value::String(left), Value::String(right)) => left == right,
        (Value::List(_), Value::List(_)) | (Value::Record(_), Value::Record(_)) => return None,
        _ => false,
    })
}

fn compare(op: BinaryOp, left: &Value, right: &Value) -> Option<Value<'static>> {
    let order = match (left, right) {
        (Value::String(left), Value::String(right)) => Some(compare_without_case(left, right)),
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        _ => left.real()?.partial_cmp(&right.real()?),
    };
    Some(Value::Bool(match order {
        None => op == NotEqual,
        Some(Ordering::Less) => matches!(op, Less | LessOrEqual | NotEqual),
        Some(Ordering::Equal) => matches!(op, Equal | LessOrEqual | GreaterOrEqual),
        Some(Ordering::Greater) => matches!(op, Greater | GreaterOrEqual | NotEqual),
    }))
}

pub fn compare_without_case(left: &str, right: &str) -> Ordering {
    let lowercase = |byte: u8| byte.to_ascii_lowercase();
    left.bytes().map(lowercase).cmp(right.bytes().map(lowercase))
}

fn arithmetic(op: BinaryOp, left: &Value, right: &Value) -> Option<Value<'static>> {
    if let (Some(left), Some(right)) = (left.int(), right.int()) {
        return Some(Value::Int(match op {
            Add => left.wrapping_add(right),
            Sub => left.wrapping_sub(right),
            Mul => left.wrapping_mul(right),
            _ if right == 0 => return None,
            Div => left.saturating_div(right),
            _ => left.wrapping_rem(right),
        }));
    }
    let (left, right) = (left.real()?, right.real()?);
    let result = match op {
        Add => left + right,
        Sub => left - right,
        Mul => left * right,
        Div => left / right,
        _ => return None,
    };
    // The library takes this infinity for an overflow, but not the negative one.
    (result != f64::INFINITY).then_some(Value::Real(result))
}

fn bits(op: BinaryOp, left: &Value, right: &Value) -> Option<Value<'static>> {
    let (&Value::Int(left), &Value::Int(right)) = (left, right) else { return None };
    Some(Value::Int(match op {
        BitOr => left | right,
        BitXor => left ^ right,
        BitAnd => left & right,
        ShiftLeft => left.wrapping_shl(right as u32),
        ShiftRight if left < 0 => left >> right.clamp(0, 63),
        _ => left.cast_unsigned().wrapping_shr(right as u32).cast_signed(),
    }))
}
