//! The layout of a table from which one column is picked.

use super::body::Layout;
use super::fields::{Fields, Separator};
use super::index::{self, is_numbered};
use super::names::{is_header, is_name};
use super::quote;
use super::rows::{Row, RowKind};
use super::spellings::{is_missing, is_numeric};
use super::table::first_like_data;
use crate::Error;
use std::collections::HashSet;

/// Looks for the header that names the picked column.
pub struct Column<'a> {
    name: &'a str,
    /// The latest row that names the column.
    header: Option<Header>,
    /// The numbers of fields that rows have had, for each separator.
    widths: [HashSet<usize>; 4],
}

struct Header {
    line: u64,
    text: String,
    separator: Separator,
    position: usize,
    width: usize,
}

impl<'a> Column<'a> {
    pub fn new(name: &'a str) -> Column<'a> {
        Column { name: name.trim(), header: None, widths: Default::default() }
    }

    pub fn separator(&self) -> Option<Separator> {
        self.header.as_ref().map(|header| header.separator).filter(|&own| own != Separator::Space)
    }

    pub fn is_data(&self, row: Row) -> bool {
        self.header.as_ref().is_some_and(|header| {
            let (labels, mut fields) = (header.labels(row), header.separator.split(row.text));
            let is_whole = header.width > 1 && fields.clone().count() == labels + header.width;
            let cell = fields.nth(labels + header.position);
            cell.is_some_and(|cell| is_numeric(cell) || is_whole && is_missing(cell))
        })
    }

    /// Takes a row above the data for the header, if it names the column.
    pub fn consider(&mut self, row: Row) {
        let text = uncommented(row.text);
        let own = Separator::of_text(text);
        let separators = [own.unwrap_or(Separator::Comma), own.unwrap_or(Separator::Space)];
        let header = separators.into_iter().find_map(|separator| {
            let fields = separator.split(text);
            let width = fields.clone().count();
            // A name such as 2024 could as well be a value, in any row but the first of its width.
            if is_numeric(self.name) {
                let is_first = !self.widths[separator as usize].contains(&width);
                let has_names = fields.clone().any(is_name)
                    || width > 1 && is_numbered(fields.clone().skip_while(|name| name.is_empty()));
                (is_first && has_names).then_some(())?;
            }
            let position = positions_of(self.name, fields).into_iter().next()?;
            Some(Header { line: row.line, text: text.to_owned(), separator, position, width })
        });
        // Below a header, a row with a number is data that happens to hold the name.
        let is_text = |new: &Header| !new.separator.split(text).any(is_numeric);
        self.header =
            header.filter(|new| self.header.is_none() || is_text(new)).or(self.header.take());
        if is_numeric(self.name) {
            for separator in Separator::ALL {
                self.widths[separator as usize].insert(separator.split(text).count());
            }
        }
    }

    /// The layout, and the line of the header. `rows` are the table's first.
    pub fn settle(&self, rows: &[Row]) -> Result<(Layout, u64), Error> {
        let Some(header) = &self.header else { return Err(self.not_found(rows)) };
        let &Header { line, separator, position, width, .. } = header;
        if positions_of(self.name, separator.split(&header.text)).len() > 1 {
            return Err(Error::at(line, format!("two columns are named {}", quote(self.name))));
        }
        let (above, below) = rows.split_at(rows.partition_point(|row| row.line < line));
        if let Some(data) = first_like_data(above, separator, width) {
            let cause = format!("this looks like data, but the header is on line {line}");
            return Err(Error::at(above[data].line, cause));
        }
        let first = below[1..].iter().find(|row| row.kind == RowKind::Filled);
        let labels = first.map_or(0, |&first| header.labels(first));
        let used = labels + position..labels + position + 1;
        let picked_from = Some(labels + width);
        Ok((Layout { picked_from, has_header: true, ..Layout::new(separator, used) }, line))
    }

    fn not_found(&self, rows: &[Row]) -> Error {
        fn fields<'a>(row: &Row<'a>) -> Fields<'a> {
            Separator::of(row.text).unwrap_or(Separator::Comma).split(uncommented(row.text))
        }
        let headers = rows.iter().filter(|row| is_header(fields(row)));
        let is_split = |row: &Row| Separator::of(row.text) != Some(Separator::Space);
        let widest = headers.rev().max_by_key(|row| (is_split(row), fields(row).filled()));
        let missing = format!("no column is named {}", quote(self.name));
        let Some(header) = widest else { return Error::new(missing + "; there is no header") };
        let names: Vec<_> = fields(header).take(50).map(quote).collect();
        Error::at(header.line, format!("{missing}; the header has {}", names.join(", ")))
    }
}

impl Header {
    /// How many fields `row` has before those that are named.
    fn labels(&self, row: Row) -> usize {
        index::has_row_name(&self.text, row.text, self.separator).into()
    }
}

/// NumPy writes its header as a comment.
fn uncommented(row: &str) -> &str {
    row.strip_prefix("# ").unwrap_or(row)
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
