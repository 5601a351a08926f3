//! Telling a header or a title from data.

use super::fields::Fields;
use super::spellings::{is_missing, is_numeric, is_spreadsheet_error};

/// What people put in place of a number, besides the words for a missing one. None is taken for a
/// column's name.
const PLACEHOLDERS: &[&str] = &[
    "na",
    "nd",
    "n.d.",
    "nil",
    "missing",
    "unknown",
    "undefined",
    "error",
    "tbd",
    "true",
    "false",
    "yes",
    "no",
];

pub fn is_header<'a>(mut fields: impl Iterator<Item = &'a str> + Clone) -> bool {
    fields.clone().any(is_name) && !fields.any(is_numeric)
}

/// Words in the first field, and nothing in the others.
pub fn is_title(mut fields: Fields) -> bool {
    let has_word = |text: &str| text.split(' ').any(|word| word.len() >= 3 && is_name(word));
    fields.next().is_some_and(|first| is_name(first) || has_word(first)) && fields.filled() == 0
}

/// Unlike `12 kg`, `$5`, `O.5`, `about 2.5`, `#DIV/0!` and `N/A`, which are data gone wrong.
pub fn is_name(field: &str) -> bool {
    let starts_with_letter =
        field.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_alphabetic);
    let is_decimal = |text: &str| text.contains('.') && is_numeric(text);
    let is_mistyped = field.strip_prefix(['O', 'o', 'l', 'I']).is_some_and(is_decimal)
        || field.split_once(' ').is_some_and(|(_, rest)| is_decimal(rest));
    let is_placeholder = is_missing(field)
        || is_spreadsheet_error(field)
        || PLACEHOLDERS.iter().any(|placeholder| field.eq_ignore_ascii_case(placeholder));
    starts_with_letter && !is_mistyped && !is_placeholder && !is_numeric(field)
}
