//! What stands above the data: titles, comments and a header.
//!
//! Rows are held back until one is plainly data. Those that are then not plainly a title or a
//! header are handed on as data too, to be refused with their line.

use super::body::Layout;
use super::fields::{Fields, Separator};
use super::numbers::is_numeric;
use super::quote;
use super::rows::Row;
use crate::Error;

const MAX_ROWS: usize = 1000;
const MAX_BYTES: usize = 16 << 20;

/// What people and programs put in place of a number. None is taken for a column's name.
const PLACEHOLDERS: &[&str] = &[
    "na",
    "n/a",
    "n.a.",
    "<na>",
    "nd",
    "n.d.",
    "nil",
    "null",
    "none",
    "missing",
    "unknown",
    "undefined",
    "error",
    "tbd",
    "true",
    "false",
    "yes",
    "no",
    "#n/a",
    "#name?",
];

pub struct Heading<'a> {
    /// The column to pick.
    column: Option<&'a str>,
    rows: Vec<Held>,
    bytes: usize,
    /// The latest row that names the column.
    naming: Option<Naming>,
}

struct Held {
    line: u64,
    text: String,
}

#[derive(Clone, Copy)]
struct Naming {
    row: usize,
    separator: Separator,
    position: usize,
}

/// The layout of the data, and the rows of it that were held back.
type Start<'a> = (Layout, Vec<Row<'a>>);

impl<'a> Heading<'a> {
    pub fn new(column: Option<&'a str>) -> Heading<'a> {
        Heading { column: column.map(str::trim), rows: Vec::new(), bytes: 0, naming: None }
    }

    /// Keeps `row`, unless it is plainly data or the heading can be no longer.
    pub fn holds_back(&mut self, row: Row) -> Result<bool, Error> {
        if self.is_data(row.text) {
            return Ok(false);
        }
        self.bytes += row.text.len();
        if self.rows.len() == MAX_ROWS || self.bytes > MAX_BYTES {
            // After other text, the likelier cause is a table of text, which its first row shows.
            if !self.rows.last().is_some_and(Held::is_comment) {
                return Ok(false);
            }
            let limit = format!("{MAX_ROWS} lines or {} MiB", MAX_BYTES >> 20);
            return Err(Error::at(row.line, format!("more than {limit} stand above the data")));
        }
        let held = Held { line: row.line, text: row.text.to_owned() };
        self.naming = self.column.and_then(|column| self.naming_in(&held, column)).or(self.naming);
        self.rows.push(held);
        Ok(true)
    }

    /// `next` is the row that was not held back. `None` if there are no rows at all.
    pub fn settle(&self, next: Option<Row>) -> Result<Option<Start<'_>>, Error> {
        let (layout, data_start) = match self.column {
            Some(column) => self.settle_column(column)?,
            None => match next.or(self.rows.last().map(Held::row)) {
                Some(sample) => self.settle_table(sample)?,
                None => return Ok(None),
            },
        };
        let data = self.rows[data_start..].iter().filter(|held| !held.is_comment());
        let data: Vec<_> = data.map(Held::row).collect();
        match self.rows.last() {
            Some(last) if data.is_empty() && next.is_none() => Err(Error::at(
                last.line,
                format!("no row of numbers follows {}", quote(&last.text)),
            )),
            _ => Ok(Some((layout, data))),
        }
    }

    fn is_data(&self, row: &str) -> bool {
        match (self.column, self.naming) {
            (None, _) => {
                let separator = Separator::of(row).unwrap_or(Separator::Comma);
                let mut filled = separator.split(row).filter(|field| !field.is_empty()).peekable();
                filled.peek().is_some() && filled.all(is_numeric)
            }
            (Some(_), Some(Naming { separator, position, .. })) => {
                separator.split(row).nth(position).is_some_and(is_numeric)
            }
            (Some(_), None) => false,
        }
    }

    fn naming_in(&self, held: &Held, column: &str) -> Option<Naming> {
        let own = Separator::of(held.uncommented()).filter(|&own| own != Separator::Space);
        let separators = [own.unwrap_or(Separator::Comma), own.unwrap_or(Separator::Space)];
        separators.into_iter().find_map(|separator| {
            let fields = held.fields(separator);
            // A name such as 2024 could as well be a value, in any row but the first of its width.
            if is_numeric(column) {
                let count = fields.clone().count();
                let is_first = self.rows.iter().all(|row| row.fields(separator).count() != count);
                (is_first && fields.clone().any(is_name)).then_some(())?;
            }
            let position = positions_of(column, fields).into_iter().next()?;
            Some(Naming { row: self.rows.len(), separator, position })
        })
    }

    fn settle_column(&self, column: &str) -> Result<(Layout, usize), Error> {
        let Some(Naming { row, separator, position }) = self.naming else {
            return Err(self.no_such_column(column));
        };
        let header = &self.rows[row];
        if positions_of(column, header.fields(separator)).len() > 1 {
            return Err(Error::at(header.line, format!("two columns are named {}", quote(column))));
        }
        let width = header.fields(separator).count();
        if let Some(data) = self.first_like_data(row, separator, width) {
            let cause = format!("this looks like data, but the header is on line {}", header.line);
            return Err(Error::at(self.rows[data].line, cause));
        }
        let layout = Layout {
            separator,
            used: position..position + 1,
            picked_from: Some(width),
            has_header: true,
            could_be_one_column: false,
        };
        Ok((layout, row + 1))
    }

    fn no_such_column(&self, column: &str) -> Error {
        let fields =
            |held| Held::fields(held, Separator::of(&held.text).unwrap_or(Separator::Comma));
        let headers = self.rows.iter().filter(|held| is_header(fields(held)));
        let is_split = |held: &Held| Separator::of(&held.text) != Some(Separator::Space);
        let widest = headers.rev().max_by_key(|held| (is_split(held), filled(fields(held))));
        let missing = format!("no column is named {}", quote(column));
        let Some(header) = widest else { return Error::new(missing + "; there is no header") };
        let names: Vec<_> = fields(header).take(50).map(quote).collect();
        Error::at(header.line, format!("{missing}; the header has {}", names.join(", ")))
    }

    /// `sample` is a row that shows what the data looks like.
    fn settle_table(&self, sample: Row) -> Result<(Layout, usize), Error> {
        // Spaces in a row of text say nothing about the table.
        let is_telling = |own: &Separator| *own != Separator::Space || self.is_data(sample.text);
        let last = self.rows.last().filter(|held| !held.is_comment());
        let of_last = || Separator::of(&last?.text).filter(|&own| own != Separator::Space);
        let separator = Separator::of(sample.text).filter(is_telling).or_else(of_last);
        let separator = separator.unwrap_or(Separator::Comma);
        let values = span(separator.split(sample.text));
        let mut layout = Layout {
            separator,
            used: 0..values.end,
            picked_from: None,
            has_header: false,
            could_be_one_column: separator == Separator::Space,
        };

        let all = self.rows.len();
        let above = &self.rows[..self.first_like_data(all, separator, values.len()).unwrap_or(all)];
        let is_titled = |held: &Held| values.end > 1 && is_title(held.fields(separator));
        let is_text = |held: &Held| is_header(held.fields(separator)) || is_titled(held);
        // A table's first column, an index, often has no name.
        let is_full = |held: &Held| {
            let mut names = held.fields(separator).skip(values.start.max(1));
            (values.start.max(1)..values.end)
                .all(|_| names.next().is_some_and(|name| !name.is_empty()))
        };
        let last_text = |only_full: bool| {
            let counts = |held: &Held| !held.is_comment() && (is_full(held) || !only_full);
            above.iter().rposition(|held| counts(held) && is_text(held))
        };
        let Some(at) = last_text(true).or_else(|| last_text(false)) else {
            return Ok((layout, 0));
        };
        let header = &above[at];
        let (names, count) = (span(header.fields(separator)), header.fields(separator).count());
        if is_titled(header) {
            let next_line = self.rows.get(at + 1).map_or(sample.line, |held| held.line);
            let could_be_header = count == 1 && next_line == header.line + 1;
            layout.could_be_one_column |= separator == Separator::Comma && could_be_header;
        } else if separator != Separator::Space {
            check_one_header(&above[..at], header, separator)?;
            layout.has_header = true;
            layout.used = names.start.min(values.start)..values.end.clamp(names.end, count);
        }
        Ok((layout, at + 1))
    }

    /// The first of `rows` rows that fills the table's `width` and is neither text nor a note
    /// such as `Rate,100`. Below a header there are no such notes.
    fn first_like_data(&self, rows: usize, separator: Separator, width: usize) -> Option<usize> {
        let mut is_below_header = false;
        self.rows[..rows].iter().position(|held| {
            let mut fields = held.fields(separator);
            if held.is_comment() || filled(fields.clone()) != width {
                return false;
            }
            if is_header(fields.clone()) {
                is_below_header = true;
                return false;
            }
            is_below_header || !fields.next().is_some_and(is_name)
        })
    }
}

/// Under a row of single words, another row of text may as well be data that has gone wrong.
fn check_one_header(above: &[Held], header: &Held, separator: Separator) -> Result<(), Error> {
    let Some(upper) = above.last().filter(|held| held.line + 1 == header.line) else {
        return Ok(());
    };
    let is_word = |field: &str| is_name(field) && !field.contains([' ', '=']);
    let fields = upper.fields(separator);
    let is_as_wide = fields.clone().count() == header.fields(separator).count();
    let is_prose = upper.text.contains(", ") && !header.text.contains(", ");
    if upper.is_comment() || is_prose || !is_as_wide || !fields.clone().all(is_word) {
        return Ok(());
    }
    let cause = format!(
        "{} is text below the header {}; delete it, or put a blank line between them if the upper \
         one is a title",
        quote(&header.text),
        quote(&upper.text)
    );
    Err(Error::at(header.line, cause))
}

impl Held {
    fn row(&self) -> Row<'_> {
        Row { line: self.line, text: &self.text }
    }

    fn is_comment(&self) -> bool {
        self.uncommented().len() < self.text.len()
    }

    /// The space tells a comment from a spreadsheet's `#N/A` or `####`.
    fn uncommented(&self) -> &str {
        self.text.strip_prefix("# ").unwrap_or(if self.text == "#" { "" } else { &self.text })
    }

    fn fields(&self, separator: Separator) -> Fields<'_> {
        separator.split(self.uncommented())
    }
}

/// The fields that are spelled as `column`, or failing that, that differ only in letter case.
fn positions_of(column: &str, fields: Fields) -> Vec<usize> {
    let matching = |fold: fn(&str) -> String| -> Vec<usize> {
        let column = fold(&column.replace('"', "\"\""));
        (0..)
            .zip(fields.clone())
            .filter(|(_, name)| fold(name) == column)
            .map(|(at, _)| at)
            .collect()
    };
    Some(matching(str::to_owned))
        .filter(|exact| !exact.is_empty())
        .unwrap_or_else(|| matching(str::to_lowercase))
}

/// From the first field that is not empty to the last.
fn span(fields: Fields) -> std::ops::Range<usize> {
    let mut filled = (0..).zip(fields).filter(|(_, field)| !field.is_empty()).map(|(at, _)| at);
    let first = filled.next().unwrap_or(0);
    first..filled.last().unwrap_or(first) + 1
}

fn filled(fields: Fields) -> usize {
    fields.filter(|field| !field.is_empty()).count()
}

fn is_header(mut fields: Fields) -> bool {
    fields.clone().any(is_name) && !fields.any(is_numeric)
}

/// Words in the first field, and nothing in the others.
fn is_title(mut fields: Fields) -> bool {
    let has_word = |text: &str| text.split(' ').any(|word| word.len() >= 3 && is_name(word));
    fields.next().is_some_and(|first| is_name(first) || has_word(first)) && filled(fields) == 0
}

/// Unlike `12 kg`, `$5`, `O.5`, `about 2.5`, `#DIV/0!` and `N/A`, which are data gone wrong.
fn is_name(field: &str) -> bool {
    let starts_with_letter =
        field.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_alphabetic);
    let is_decimal = |text: &str| text.contains('.') && is_numeric(text);
    let is_mistyped = field.strip_prefix(['O', 'o', 'l', 'I']).is_some_and(is_decimal)
        || field.split_once(' ').is_some_and(|(_, rest)| is_decimal(rest));
    let is_placeholder = field.starts_with('#') && field.ends_with('!')
        || PLACEHOLDERS.iter().any(|placeholder| field.eq_ignore_ascii_case(placeholder));
    starts_with_letter && !is_mistyped && !is_placeholder && !is_numeric(field)
}
