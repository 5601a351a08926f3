//! Literals and keywords.

use crate::problem::{Fallible, Problem};
use std::num::IntErrorKind;
use xvm_bytecode::{Tag, UnaryOp, Value, arith::quiet};

/// Reads an int or double literal, as `tag` says, or tells why `text` is none.
pub fn parse_number(text: &str, tag: Tag) -> Result<Value, String> {
    number(text.trim_ascii(), tag).map_err(|problem| match problem.0.help {
        Some(help) => format!("{}; {help}", problem.0.message),
        None => problem.0.message,
    })
}

pub fn number(text: &str, tag: Tag) -> Fallible<Value> {
    let value = if tag == Tag::Int { int(text)? } else { double(text) };
    value.ok_or_else(|| not_a(tag.describe(), text))
}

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

#[inline]
fn int(text: &str) -> Fallible<Option<Value>> {
    let too_large = || {
        Problem::new(format!("`{text}` does not fit in an int, which has 64 bits"))
            .help("a double needs a decimal point or an exponent")
    };
    match text.parse() {
        Ok(number) => Ok(Some(Value::int(number))),
        // The parser stops at an overflow, before it would see that a long number is a double.
        Err(error)
            if matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) =>
        {
            if is_digits(&text[1..]) {
                Err(too_large())
            } else {
                Ok(None)
            }
        }
        Err(_) => match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
            Some(digits) if digits.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                if digits.len() > 16 {
                    return Err(too_large().help("write at most 16 hexadecimal digits"));
                }
                Ok(u64::from_str_radix(digits, 16).ok().map(|bits| Value::int(bits as i64)))
            }
            _ => Ok(None),
        },
    }
}

fn double(text: &str) -> Option<Value> {
    text.parse().ok().map(|number| Value::double(quiet(number)))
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

#[inline]
fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cold]
pub fn not_a(what: &str, text: &str) -> Problem {
    blame_decimal_comma(Problem::new(format!("`{text}` is not {what}")), text)
        .blame_typography(text)
}

/// Names the cause, if `text` has a comma between two digits.
pub fn blame_decimal_comma(mut problem: Problem, text: &str) -> Problem {
    if !matches!(
        text.as_bytes().array_windows().find(|[_, middle, _]| *middle == b','),
        Some([b'0'..=b'9', _, b'0'..=b'9'])
    ) {
        return problem;
    }
    problem.0.message += ": it has a decimal comma or a thousands separator";
    problem.help("write a decimal point and no separators, as in `1234.5`")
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
