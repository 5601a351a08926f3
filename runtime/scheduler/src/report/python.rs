//! A run-time error in a Python document, in Python's terms.

use xvm_bytecode::{ErrorKind, Instr, Program};
use xvm_machine::Fault;

/// A longer word is no exception's name.
const MAX_NAME_BYTES: usize = 256;

/// The exception's name and message, if the fault is in Python and is one.
pub fn exception<'f>(program: &Program, fault: &'f Fault) -> Option<(&'f str, &'f str)> {
    let pc = fault.pc().filter(|&pc| program.document_at(pc).is_python())?;
    let message = fault.message();
    Some(match fault.kind() {
        ErrorKind::Fail => {
            Some(message.split_once(": ").unwrap_or((message, ""))).filter(|it| is_name(it.0))?
        }
        ErrorKind::Overflow => ("OverflowError", message),
        ErrorKind::Division => ("ZeroDivisionError", message),
        ErrorKind::Empty => ("AttributeError", "this attribute has not been set"),
        ErrorKind::Range if matches!(program.code[pc as usize], Instr::Allocate { .. }) => {
            ("MemoryError", message)
        }
        _ if fault.is_too_many_calls() => ("RecursionError", message),
        _ => return None,
    })
}

/// Words of small letters are xvm's own kinds, and some of them decide the exit status.
fn is_name(word: &str) -> bool {
    word.len() <= MAX_NAME_BYTES
        && word.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'))
        && !word.chars().all(|c| c.is_ascii_lowercase())
}

/// The length of the expression that `rest` starts with: up to the end of its brackets, its item of
/// a list, or its statement.
pub fn expression(rest: &str) -> usize {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    let end = rest.char_indices().find(|&(at, c)| {
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (None, '"' | '\'') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') if depth > 0 => depth -= 1,
            (None, ')' | ']' | '}' | '#') => return true,
            (None, ',' | ':' | ';') => return depth == 0,
            (None, _) => return depth == 0 && rest[at..].starts_with(" for "),
        }
        false
    });
    rest[..end.map_or(rest.len(), |(at, _)| at)].trim_end().len()
}

#[cfg(test)]
mod tests {
    use super::expression;

    #[test]
    fn an_expression_ends_with_what_holds_it() {
        for (rest, expected) in [
            ("a[i, j] / b  # é", "a[i, j] / b"),
            ("a / b, c)", "a / b"),
            ("a / b) + 1", "a / b"),
            ("f(x) > 0:", "f(x) > 0"),
            ("1 / x for x in xs]", "1 / x"),
            (r#"raise E("a\"), #")"#, r#"raise E("a\"), #")"#),
            ("f(a,", "f(a,"),
            ("", ""),
        ] {
            assert_eq!(&rest[..expression(rest)], expected);
        }
    }
}
