//! Literals and keywords.

use crate::problem::{Fallible, Problem};
use xvm_bytecode::number::{double, int, is_digits};
use xvm_bytecode::{Complaint, UnaryOp, Value};

/// What follows an immediate's `#`: a double if it is no int or index.
#[inline]
pub fn immediate(text: &str) -> Fallible<Value> {
    match int(text)? {
        Some(value) => Ok(value),
        None => {
            index(text)?.or_else(|| double(text)).ok_or_else(|| not_a("a number or an index", text))
        }
    }
}

/// `m20` or `r5`; `None` if the text looks like neither.
#[inline]
pub fn index(text: &str) -> Fallible<Option<Value>> {
    let make = match text.as_bytes().first() {
        Some(b'm' | b'M') => Value::cell,
        Some(b'r' | b'R') => Value::register,
        _ => return Ok(None),
    };
    Ok(whole_number(&text[1..])?.map(make))
}

/// Decimal digits with no sign; `None` if the text is anything else.
#[inline]
pub fn whole_number(text: &str) -> Fallible<Option<i64>> {
    let too_large = |_| Problem::new(format!("`{text}` does not fit in 64 bits"));
    is_digits(text).then(|| text.parse().map_err(too_large)).transpose()
}

#[cold]
pub fn not_a(what: &str, text: &str) -> Problem {
    Complaint::not_a(what, text).into()
}

/// Each spelling of a type, with the conversion that gives it.
pub const TYPES: [(&str, UnaryOp); 9] = [
    ("int", UnaryOp::ToInt),
    ("double", UnaryOp::ToDouble),
    ("index", UnaryOp::ToIndex),
    ("string", UnaryOp::ToText),
    ("float", UnaryOp::ToDouble),
    ("integer", UnaryOp::ToInt),
    ("long", UnaryOp::ToInt),
    ("i4", UnaryOp::ToInt),
    ("i8", UnaryOp::ToInt),
];

pub const BOOLEANS: [(&str, bool); 2] = [("true", true), ("false", false)];
