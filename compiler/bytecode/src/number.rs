//! Number literals, which a program and its inputs write alike.

use crate::{Complaint, Tag, Value, arith::quiet};
use std::fmt;
use std::num::IntErrorKind;

/// Reads an int or double literal, as `tag` says, or tells why `text` is none.
pub fn parse(text: &str, tag: Tag) -> Result<Value, Box<Complaint>> {
    let value = if tag == Tag::Int { int(text)? } else { double(text) };
    value.ok_or_else(|| Complaint::not_a(tag.describe(), text).into())
}

/// `None` if the text is no int, however large.
#[inline]
pub fn int(text: &str) -> Result<Option<Value>, Box<Complaint>> {
    let too_large = || {
        Complaint::new(format!("`{text}` does not fit in an int, which has 64 bits"))
            .help("a double needs a decimal point or an exponent")
    };
    match text.parse() {
        Ok(number) => Ok(Some(Value::int(number))),
        // The parser stops at an overflow, before it would see that a long number is a double.
        Err(error)
            if matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) =>
        {
            if is_digits(&text[1..]) {
                Err(too_large().into())
            } else {
                Ok(None)
            }
        }
        Err(_) => match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
            Some(digits) if digits.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                if digits.len() > 16 {
                    return Err(too_large().help("write at most 16 hexadecimal digits").into());
                }
                Ok(u64::from_str_radix(digits, 16).ok().map(|bits| Value::int(bits as i64)))
            }
            _ => Ok(None),
        },
    }
}

pub fn double(text: &str) -> Option<Value> {
    text.parse().ok().map(|number| Value::double(quiet(number)))
}

#[inline]
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// An int or a double as `SHOW` shows it.
pub fn display(number: Value) -> impl fmt::Display {
    fmt::from_fn(move |f| match number.tag {
        Tag::Int => write!(f, "{}", number.as_int()),
        _ => write!(f, "{:?}", number.as_double()),
    })
}

/// As [`display`], for a number in an array of this type.
pub fn display_as(number: Value, data_type: Option<crate::DataType>) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| match data_type {
        Some(crate::DataType::UInt64) => write!(f, "{}", number.bits),
        _ => write!(f, "{}", display(number)),
    })
}
