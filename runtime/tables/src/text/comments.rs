//! Comments, and the cells that only look like one.

use super::spellings::{is_spreadsheet_error, is_value};

const SEPARATORS: [char; 4] = [',', ';', '\t', ' '];

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    let starts_with_cell = || {
        let first = line.split(SEPARATORS).next().unwrap_or(line);
        // Hashes alone or before words are a rule or a heading, and no spreadsheet's `####`.
        let rest = line.trim_start_matches('#').trim_end();
        let is_rule =
            rest.is_empty() || rest.starts_with(' ') && rest.contains(char::is_alphabetic);
        (is_value(first) || is_spreadsheet_error(first)) && !is_rule
    };
    line.starts_with('#') && !starts_with_cell()
        || matches!(line, "%" | "!")
        || ["% ", "%%", "! ", "//"].iter().any(|mark| line.starts_with(mark))
}

/// `line` without a comment that follows its values.
pub fn before_comment(line: &str) -> &str {
    let Some(at) = line.find(['#', '!']) else { return line };
    let (before, comment) = line.split_at(at);
    let values = before.trim_end();
    // A cell of text may start with the same mark.
    let is_apart = before.ends_with(' ') || before.ends_with('\t') && comment[1..].starts_with(' ');
    let follows_values = !values.ends_with([',', ';']) && values.split(SEPARATORS).all(is_value);
    if is_apart && follows_values && is_comment(comment) { values } else { line }
}
