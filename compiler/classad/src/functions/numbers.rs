//! Functions of numbers.

use crate::operators::binary;
use crate::{BinaryOp, Value};
use logos::Logos;

/// A number, a boolean, or the number that a string starts with.
pub fn to_real(value: &Value) -> Option<f64> {
    let Some(text) = value.as_str() else { return value.real() };
    let text = text.trim_ascii_start();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let Leading::Number(number) = Leading::lexer(unsigned).next()?.ok()?;
    Some(if text.starts_with('-') { -number } else { number })
}

/// What C's `strtod` reads.
#[derive(Logos)]
enum Leading {
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", |lexer| lexer.slice().parse().ok())]
    #[regex("[iI][nN][fF]|[nN][aA][nN]", |lexer| lexer.slice().parse().ok())]
    #[regex("0[xX][0-9a-fA-F]+", |lexer| u64::from_str_radix(&lexer.slice()[2..], 16).ok().map(|n| n as f64))]
    Number(f64),
}

pub fn rounded<'a>(value: &Value, round: fn(f64) -> f64) -> Option<Value<'a>> {
    value.int().or_else(|| to_real(value).map(|real| to_int(round(real)))).map(Value::Int)
}

/// Out of range, the library gives the smallest int.
fn to_int(real: f64) -> i64 {
    if real.abs() < -(i64::MIN as f64) { real as i64 } else { i64::MIN }
}

pub fn pow<'a>(arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let [base, exponent] = arguments else { return None };
    let power = to_real(base)?.powf(to_real(exponent)?);
    Some(match (base, exponent) {
        (Value::Int(_), Value::Int(0..)) => Value::Int(to_int(power)),
        _ => Value::Real(power),
    })
}

/// Rounds up to a multiple of a step. Given a list of steps, takes the first that is large enough,
/// or else a multiple of the last.
pub fn quantize<'a>(arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let [value, steps] = arguments else { return None };
    let wanted = to_real(value)?;
    let mut step = steps;
    if let Value::List(items) = steps {
        step = &Value::Int(0);
        for item in items.iter() {
            step = item;
            if to_real(item)? >= wanted {
                return Some(item.clone());
            }
        }
    }
    let size = to_real(step)?;
    Some(match (value, step) {
        _ if size.abs() < 1e-8 => value.clone(),
        (Value::Int(value), Value::Int(step)) => Value::Int(
            value.wrapping_add(*step).wrapping_sub(1).wrapping_div(*step).wrapping_mul(*step),
        ),
        _ => Value::Real((wanted / size).ceil() * size),
    })
}

/// The item that `beats` all others; a real if any of them is one.
pub fn extreme<'a>(list: &Value<'a>, beats: BinaryOp) -> Option<Value<'a>> {
    let best = numbers_in(list)?.into_iter().reduce(|best, item| {
        let winner = if binary(beats, &item, &best).is_true() { &item } else { &best };
        match (best.int().and(item.int()).and(winner.int()), winner.real()) {
            (Some(int), _) => Value::Int(int),
            (None, real) => real.map_or(Value::Error, Value::Real),
        }
    });
    Some(best.unwrap_or(Value::Undefined))
}

pub fn sum<'a>(list: &Value<'a>) -> Option<Value<'a>> {
    let sum = numbers_in(list)?.into_iter().reduce(|sum, item| binary(BinaryOp::Add, &sum, &item));
    Some(sum.unwrap_or(Value::Int(0)))
}

pub fn average<'a>(list: &Value<'a>) -> Option<Value<'a>> {
    Some(match numbers_in(list)?.len() {
        0 => Value::Int(0),
        count => binary(BinaryOp::Div, &sum(list)?, &Value::Real(count as f64)),
    })
}

/// The items of a list that are not undefined, if all of those are numbers.
fn numbers_in<'a>(list: &Value<'a>) -> Option<Vec<Value<'a>>> {
    let Value::List(items) = list else { return None };
    let defined = items.iter().filter(|item| !item.is_undefined());
    defined.map(|item| item.real().map(|_| item.clone())).collect()
}
