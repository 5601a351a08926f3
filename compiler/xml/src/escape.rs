//! `\u{1B}`, for the characters that XML 1.0 cannot hold. `\u{}` stands for nothing.

use crate::problem::{Fallible, Problem};
use crate::xml;
use std::fmt::Write;

const OPEN: &str = "\\u{";

/// An empty text, which an attribute can hold in no other way.
pub const NOTHING: &str = "\\u{}";

pub fn is_in(text: &str) -> bool {
    text.contains(OPEN)
}

pub fn expand(text: &str) -> Fallible<String> {
    let mut parts = text.split(OPEN);
    let mut expanded = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let wrong = || {
            Problem::new(format!(
                "`{OPEN}` must be followed by a character's hexadecimal number and `}}`"
            ))
            .help("a backslash itself is written `\\u{5C}`")
        };
        let (digits, rest) = part.split_once('}').ok_or_else(wrong)?;
        if !digits.is_empty() {
            let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
            expanded.push(number.and_then(char::from_u32).ok_or_else(wrong)?);
        }
        expanded += rest;
    }
    Ok(expanded)
}

/// Escapes what must be, and the characters that `also` picks by their position.
pub fn escape(text: &str, also: impl Fn(usize, char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        if !xml::is_allowed(c) || text[at..].starts_with(OPEN) || also(at, c) {
            write!(escaped, "{OPEN}{:X}}}", u32::from(c)).expect("a string takes any text");
        } else {
            escaped.push(c);
        }
    }
    escaped
}
