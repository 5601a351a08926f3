//! `regexp(pattern, text, options)`.

use super::text::any_undefined;
use crate::Value;
use regex_lite::{Regex, RegexBuilder};
use std::cell::RefCell;

/// A match takes at most this times the length of the text. That is why nothing backtracks, and so
/// why there is no look-around.
const MAX_COMPILED_BYTES: usize = 64 << 10;

const CACHED_PATTERNS: usize = 32;

thread_local! {
    /// One pattern is matched against every node, and compiling it costs many matches.
    static COMPILED: RefCell<foldhash::HashMap<String, Option<Regex>>> = RefCell::default();
}

pub fn regexp<'a>(arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let (pattern, text, options) = match arguments {
        [Value::String(pattern), Value::String(text)] => (pattern, text, ""),
        [Value::String(pattern), Value::String(text), Value::String(options)] => {
            (pattern, text, &**options)
        }
        [_, _] | [_, _, _] if !arguments.iter().any(Value::is_error) => {
            return any_undefined(arguments);
        }
        _ => return None,
    };
    let flags = String::from_iter("imsx".chars().filter(|&flag| options.contains(flag)));
    let pattern =
        if flags.is_empty() { pattern.to_string() } else { format!("(?{flags}){pattern}") };
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() > CACHED_PATTERNS {
            compiled.clear();
        }
        let regex = compiled.entry(pattern).or_insert_with_key(|pattern| compile(pattern));
        Some(Value::Bool(regex.as_ref()?.is_match(text)))
    })
}

fn compile(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build().ok()
}
