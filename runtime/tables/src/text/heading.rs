//! What stands above the data: titles, comments and a header.
//!
//! Rows are held back until one is plainly data, and then some more as a sample. Those that are not
//! plainly a title or a header are handed on as data too, to be refused with their line.

use super::body::Layout;
use super::column::Column;
use super::fields::Separator;
use super::rows::{Row, RowKind};
use super::{quote, table};
use crate::Error;

const MAX_ROWS: usize = 1000;
const MAX_BYTES: usize = 16 << 20;

/// How much of the data is looked at to settle its layout.
const SAMPLE_ROWS: usize = 1000;
const SAMPLE_BYTES: usize = 256 << 10;

/// Collects the first rows of a table until its layout can be decided.
pub struct Heading<'a> {
    /// The column to pick.
    column: Option<Column<'a>>,
    rows: Vec<BufferedRow>,
    /// How many rows are not blank, and their size. Both start again with the sample.
    count: usize,
    bytes: usize,
    /// The line of the first row that is plainly data.
    data: Option<u64>,
}

/// A row that is kept until the layout is known.
struct BufferedRow {
    line: u64,
    text: String,
    kind: RowKind,
}

impl BufferedRow {
    fn row(&self) -> Row<'_> {
        Row { line: self.line, text: &self.text, kind: self.kind }
    }
}

impl<'a> Heading<'a> {
    pub fn new(column: Option<&'a str>) -> Heading<'a> {
        Heading {
            column: column.map(Column::new),
            rows: Vec::new(),
            count: 0,
            bytes: 0,
            data: None,
        }
    }

    /// The table's separator, once it is known.
    pub fn separator(&self) -> Option<Separator> {
        self.column.as_ref()?.separator()
    }

    /// Keeps `row`, unless enough has been seen or the heading can be no longer.
    pub fn holds_back(&mut self, row: Row) -> Result<bool, Error> {
        if self.data.is_none() && self.is_data(row) {
            (self.data, self.count, self.bytes) = (Some(row.line), 0, 0);
            if row.text.len() > MAX_BYTES {
                return Ok(false);
            }
        } else if self.data.is_some() {
            if self.count == SAMPLE_ROWS || self.bytes + row.text.len() > SAMPLE_BYTES {
                return Ok(false);
            }
        } else if row.kind == RowKind::Blank {
            // The first of several is enough to tell where they are.
            if self.rows.last().is_none_or(|held| held.kind != RowKind::Blank) {
                let text =
                    row.text[..row.text.floor_char_boundary(MAX_BYTES / MAX_ROWS)].to_owned();
                self.rows.push(BufferedRow { line: row.line, text, kind: row.kind });
            }
            return Ok(true);
        } else if self.count == MAX_ROWS || self.bytes + row.text.len() > MAX_BYTES {
            // After other text, the likelier cause is a table of text, which its first row shows.
            if !self.rows.last().is_some_and(|held| held.kind == RowKind::Comment) {
                return Ok(false);
            }
            let limit = format!("{MAX_ROWS} lines or {} MiB", MAX_BYTES >> 20);
            return Err(Error::at(row.line, format!("more than {limit} stand above the data")));
        } else if let Some(column) =
            self.column.as_mut().filter(|_| row.kind != RowKind::Separators)
        {
            column.consider(row);
        }
        (self.count, self.bytes) = (self.count + 1, self.bytes + row.text.len());
        self.rows.push(BufferedRow { line: row.line, text: row.text.to_owned(), kind: row.kind });
        Ok(true)
    }

    /// The layout, and the rows below the header up to `next`, which was not held back.
    pub fn settle<'r>(&'r self, next: Option<Row<'r>>) -> Result<(Layout, Vec<Row<'r>>), Error> {
        let mut rows = Vec::from_iter(self.rows.iter().map(BufferedRow::row).chain(next));
        let is_text = |row: &Row| matches!(row.kind, RowKind::Filled | RowKind::Comment);
        let mut texts = Vec::from_iter(rows.iter().copied().filter(is_text));
        let Some(&last) = texts.last() else { return Err(Error::new("it is empty")) };
        let no_data =
            || Error::at(last.line, format!("no row of numbers follows {}", quote(last.text)));
        let (mut layout, header_line) = match &self.column {
            Some(column) => column.settle(&texts)?,
            None => {
                texts.retain(|row| row.kind == RowKind::Filled);
                let sample = self.data.or(texts.last().map(|row| row.line)).ok_or_else(no_data)?;
                let start = texts.partition_point(|row| row.line < sample);
                // Where nothing is plainly data, the last row may be the header too.
                let is_open = self.data.is_none() && next.is_none();
                table::settle(&texts[..start + usize::from(is_open)], &texts[start..])?
            }
        };
        let header = rows.iter().find(|row| row.line == header_line).copied();
        rows.retain(|row| row.line > header_line);
        // R quotes its header. pandas, once a row is missing, writes every number as a double.
        let is_from_r = header.is_some_and(|header| header.text.starts_with('"'));
        let has_int =
            |row: &Row| layout.separator.split(row.text).any(|cell| cell.parse::<i64>().is_ok());
        layout.has_margins = !is_from_r && rows.iter().any(has_int);
        layout.is_unpadded = match layout.separator {
            Separator::Space => rows.iter().any(|row| {
                row.kind == RowKind::Filled && row.text.split(' ').all(|cell| !cell.is_empty())
            }),
            _ => layout.width() == 1 && is_from_r,
        };
        if next.is_none() && !rows.iter().any(is_text) {
            return Err(no_data());
        }
        // Below a title, empty cells are spacing.
        if header_line > 0 && !layout.has_header {
            rows.drain(..rows.iter().position(is_text).unwrap_or(rows.len()));
        }
        Ok((layout, rows))
    }

    fn is_data(&self, row: Row) -> bool {
        match (&self.column, row.kind) {
            (Some(column), RowKind::Filled) => column.is_data(row),
            (None, RowKind::Filled) => {
                let above = self.rows.iter().rfind(|held| held.kind == RowKind::Filled);
                table::is_data(above.map(BufferedRow::row), row)
            }
            _ => false,
        }
    }
}
