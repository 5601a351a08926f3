//! The labels that pandas and R give to rows and columns that have no names of their own.

use super::body::Layout;
use super::fields::{Fields, Separator};
use super::names::{is_header, is_name};
use super::quote;
use super::rows::Row;
use super::spellings::{is_numeric, is_value};
use crate::Error;
use xvm_bytecode::number::is_digits;

/// The layout, if `header` leaves the first columns unnamed and `row` has values below its names.
pub fn layout(header: &str, row: &str) -> Option<Layout> {
    let own = Separator::of_text(header).or_else(|| Separator::of(row))?;
    let names = own.split(header);
    is_header(names.clone().skip_while(|name| is_unnamed(name))).then_some(())?;
    let layout = below(names, row, own, has_row_name(header, row, own).into())?;
    let mut values = own.split(row).skip(layout.used.start);
    values.all(is_value).then_some(layout)
}

/// `extra` is how many more fields `row` has than `names`.
fn below(names: Fields, row: &str, separator: Separator, extra: usize) -> Option<Layout> {
    let (cells, end) = (separator.split(row), names.clone().span().end);
    let unnamed = names.clone().take_while(|name| is_unnamed(name)).count();
    let is_full = names.clone().take(end).skip(unnamed).all(|name| !name.is_empty());
    let is_as_wide = names.count() + extra == cells.clone().count();
    let used = unnamed + extra..end + extra;
    let is_covered = cells.clone().span().end <= used.end;
    let has_index = cells.take(used.start).any(|cell| !cell.is_empty());
    (used.start > 0 && !used.is_empty() && is_full && is_as_wide && is_covered).then(|| Layout {
        has_index,
        has_header: true,
        ..Layout::new(separator, used)
    })
}

/// pandas calls an index that it has read as a column `Unnamed: 0`, and saves it under that name.
fn is_unnamed(name: &str) -> bool {
    name.is_empty() || name.strip_prefix("Unnamed: ").is_some_and(is_numeric)
}

/// Whether `row` starts with a name that has no field in `header`, as R's `write.table` has it.
pub fn has_row_name(header: &str, row: &str, separator: Separator) -> bool {
    let (names, mut cells) = (separator.split(header).count(), separator.split(row));
    if cells.clone().count() != names + 1 {
        return false;
    }
    let is_quoted = header.starts_with('"') && row.starts_with('"');
    match separator {
        // One field more may also come from a decimal comma, or from a separator at the row's end.
        Separator::Comma => is_quoted && !row.trim_end().ends_with(['"', ',']),
        Separator::Tab | Separator::Semicolon => {
            let is_label = cells.next().is_some_and(|first| is_digits(first) || !is_value(first));
            let is_plain = names > 1 && is_label && !header.contains("; ");
            (is_quoted || is_plain) && cells.last().is_some_and(|last| !last.is_empty())
        }
        // Or the header may be a title.
        Separator::Space => {
            let is_indented = header.starts_with(' ') && !row.starts_with(' ');
            let is_aligned = header.chars().count() == row.chars().count();
            is_quoted
                || is_indented && (is_aligned || !header.starts_with("  "))
                || names > 1 && cells.next().is_some_and(is_name)
        }
    }
}

/// Refuses what may be a title, or a header one name short above row numbers.
pub fn check_no_row_numbers(header: Row, data: &[Row]) -> Result<(), Error> {
    let separator = Separator::of(data[0].text).unwrap_or(Separator::Space);
    let labels = data.iter().filter_map(|row| separator.split(row.text).next());
    let is_count = |first| (first..).zip(labels.clone()).all(|(n, label)| label.parse() == Ok(n));
    let stands_out = labels.clone().all(is_digits) && data[0].text.contains('.');
    let is_indented = header.text.starts_with(' ') && !data[0].text.starts_with(' ');
    if !(is_count(0_u64) || is_count(1) || stands_out || is_indented) {
        return Ok(());
    }
    let cause = format!(
        "{} could be a title, or a header above row numbers; start it with `# ` if it is a title, \
         or with an empty name `\"\"` for the row numbers",
        quote(header.text)
    );
    Err(Error::at(header.line, cause))
}

/// Refuses an unnamed column between named ones, as pandas writes for a level of its index.
pub fn check_names(header: Row, separator: Separator) -> Result<(), Error> {
    let names = separator.split(header.text);
    let span = names.clone().span();
    let Some(at) = names.take(span.end).skip(span.start).position(str::is_empty) else {
        return Ok(());
    };
    let column = span.start + at + 1;
    let cause = format!("column {column} has no name, so it could be an index; name or delete it");
    Err(Error::at(header.line, cause))
}

/// Below several rows of header, pandas gives the names of the index a row of their own.
pub fn check_one_level(upper: Option<&Row>, first: Row, layout: &Layout) -> Result<(), Error> {
    let separator = layout.separator;
    let is_level = |row: &Row| separator.split(row.text).span().end == layout.used.end;
    let mut values = separator.split(first.text).skip(layout.used.start);
    if !upper.is_some_and(is_level) || !values.all(str::is_empty) {
        return Ok(());
    }
    let cause = format!(
        "{} could name the index or be a row of missing values; delete it, or write NaN in its cells",
        quote(first.text)
    );
    Err(Error::at(first.line, cause))
}

/// Whether these are 0, 1, 2 and so on, as pandas names the columns of an array.
pub fn is_numbered<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    (0_u64..).zip(names).all(|(number, name)| name == number.to_string())
}

/// The layout, if the first row of `data`, which has no header above it, is plainly one itself.
pub fn below_numeric_header(data: &[Row], separator: Separator) -> Result<Option<Layout>, Error> {
    let [first, second, ..] = data else { return Ok(None) };
    let (names, mut cells) = (separator.split(first.text), separator.split(second.text));
    let (span, label) = (names.clone().span(), cells.next().unwrap_or_default());
    let is_numbered = is_numbered(names.clone().take(span.end).skip(span.start));
    let ambiguous = |fix: &str| {
        let cause = format!(
            "{} could be a header of numbers or data; if it is a header, give its columns names \
             that are no numbers, and if it is data, {fix}",
            quote(first.text)
        );
        Err(Error::at(first.line, cause))
    };
    let is_quoted = |row: &Row| row.text.starts_with('"') && row.text.ends_with('"');
    let has_quoted_names = is_quoted(first)
        && names.clone().skip(span.start).all(is_digits)
        && !second.text.ends_with('"');
    if let Some(layout) = below(names.clone(), second.text, separator, 0) {
        let is_header = has_quoted_names
            || !is_value(label)
            || is_numbered && layout.has_index && (span.len() > 1 || label == "0");
        return if is_header { Ok(Some(layout)) } else { ambiguous("write NaN in its first cell") };
    }
    if has_quoted_names {
        return ambiguous("remove its quotes");
    }
    // pandas writes every double with a point or an exponent.
    let has_doubles = |column: usize| {
        let mut cells = data[1..].iter().filter_map(|row| separator.split(row.text).nth(column));
        cells.clone().any(is_numeric) && !cells.any(|cell| cell.parse::<i64>().is_ok())
    };
    let is_unlikely = span.len() > 2 && label != span.len().to_string();
    if is_numbered && (is_unlikely || (0..span.len().min(3)).any(has_doubles)) {
        return ambiguous("put a header above it or write its first value as 0.0");
    }
    Ok(None)
}
