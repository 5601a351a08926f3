//! Functions of strings. As in the library, sizes and offsets count bytes.

use crate::Value;
use crate::print::with_c_exponent;
use std::cmp::Ordering;
use std::fmt::Write;

/// A longer result is an error.
const MAX_BYTES: usize = 1 << 20;

/// Any value as a string, after a change.
pub fn changed<'a>(value: &Value, change: fn(&mut str)) -> Option<Value<'a>> {
    let mut text = to_text(value)?;
    change(&mut text);
    Some(Value::String(text.into()))
}

pub fn strcat<'a>(arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let mut text = String::new();
    for argument in arguments {
        if argument.is_undefined() {
            return Some(Value::Undefined);
        }
        text += &to_text(argument)?;
        if text.len() > MAX_BYTES {
            return None;
        }
    }
    Some(Value::String(text.into()))
}

/// A negative offset counts from the end, and a negative length leaves that much off the end.
pub fn substr<'a>(arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let (text, offset, length) = match arguments {
        [Value::String(text), Value::Int(offset)] => (text, *offset, i64::MAX),
        [Value::String(text), Value::Int(offset), Value::Int(length)] => (text, *offset, *length),
        [_, _] | [_, _, _] => return any_undefined(arguments),
        _ => return None,
    };
    let size = text.len() as i64;
    let start = if offset < 0 { size + offset } else { offset }.clamp(0, size);
    let end =
        if length < 0 { size + length } else { start.saturating_add(length) }.clamp(start, size);
    let part = String::from_utf8_lossy(&text.as_bytes()[start as usize..end as usize]);
    Some(Value::String(part.into_owned().into()))
}

pub fn compare<'a>(arguments: &[Value], order: fn(&str, &str) -> Ordering) -> Option<Value<'a>> {
    let [left, right] = arguments else { return None };
    any_undefined(arguments)
        .or_else(|| Some(Value::Int(order(&to_text(left)?, &to_text(right)?) as i64)))
}

pub fn list_member<'a>(arguments: &[Value], equal: fn(&str, &str) -> bool) -> Option<Value<'a>> {
    let (wanted, list, delimiters) = match arguments {
        [wanted, list] | [wanted, list, Value::Undefined] => (wanted, list, DELIMITERS),
        [wanted, list, Value::String(delimiters)] => (wanted, list, &**delimiters),
        _ => return None,
    };
    match (wanted, list) {
        (Value::String(wanted), Value::String(list)) => {
            Some(Value::Bool(items(list, delimiters).any(|item| equal(item, wanted))))
        }
        (Value::Undefined, Value::Undefined) => Some(Value::Undefined),
        (Value::Undefined, Value::String(_)) | (Value::String(_), Value::Undefined) => {
            Some(Value::Bool(false))
        }
        _ => None,
    }
}

pub fn list_size<'a>(arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let (list, delimiters) = match arguments {
        [list] => (list.as_str()?, DELIMITERS),
        [list, delimiters] => (list.as_str()?, delimiters.as_str()?),
        _ => return None,
    };
    Some(Value::Int(items(list, delimiters).count() as i64))
}

const DELIMITERS: &str = ", \t\r\n";

fn items<'t>(list: &'t str, delimiters: &str) -> impl Iterator<Item = &'t str> + use<'t> {
    let ascii = delimiters.bytes().filter(u8::is_ascii).fold(0u128, |set, byte| set | 1 << byte);
    let parts = list.split(move |c: char| c.is_ascii() && ascii >> c as u32 & 1 == 1);
    parts.map(str::trim_ascii).filter(|item| !item.is_empty())
}

pub fn any_undefined<'a>(arguments: &[Value]) -> Option<Value<'a>> {
    arguments.iter().any(Value::is_undefined).then_some(Value::Undefined)
}

fn to_text(value: &Value) -> Option<String> {
    match value {
        Value::Error => None,
        Value::String(text) => Some(text.to_string()),
        _ => {
            let mut text = String::new();
            spell(value, &mut text).map(|()| text)
        }
    }
}

/// The library's spelling, which is longer than the one that we print.
fn spell(value: &Value, text: &mut String) -> Option<()> {
    match value {
        Value::Real(real) if real.is_finite() && *real != 0.0 => {
            *text += &with_c_exponent(&format!("{real:.15e}"), 'E');
        }
        Value::List(items) => {
            *text += "{ ";
            for (index, item) in items.iter().enumerate() {
                *text += if index > 0 { "," } else { "" };
                spell(item, text)?;
            }
            *text += " }";
        }
        Value::Record(record) => {
            *text += "[ ";
            for (index, (name, expr)) in record.attributes.iter().enumerate() {
                write!(text, "{}{name} = {expr}", if index > 0 { "; " } else { "" }).ok()?;
            }
            *text += " ]";
        }
        _ => write!(text, "{value}").ok()?,
    }
    (text.len() <= MAX_BYTES).then_some(())
}
