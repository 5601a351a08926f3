//! The rows of data. Each that has a value is read or refused.

use super::fields::Separator;
use super::gaps::Gaps;
use super::numbers::Numbers;
use super::quote;
use super::rows::{Row, RowKind};
use super::spellings::{is_grouped, is_numeric, is_value};
use crate::{Error, Sink};
use std::ops::Range;
use xvm_bytecode::Tag;
use xvm_bytecode::number::is_digits;

/// How many values go to the sink at a time.
const BATCH: usize = 1024;

/// What the rows of data look like.
pub struct Layout {
    pub separator: Separator,
    /// The fields that are read.
    pub used: Range<usize>,
    /// Where a column is picked, the fields of every row. Otherwise unused fields must be empty.
    pub picked_from: Option<usize>,
    /// The fields before the used ones label the rows, and may hold anything.
    pub has_index: bool,
    pub has_header: bool,
    /// Each row might be a single number, with the separator inside it.
    pub could_be_one_column: bool,
    /// It looks written by a program that pads nothing, so a blank line is likely a row.
    pub is_unpadded: bool,
    /// It looks saved by a spreadsheet, so rows of empty cells around the data are not part of it.
    pub has_margins: bool,
}

impl Layout {
    pub fn new(separator: Separator, used: Range<usize>) -> Layout {
        Layout {
            separator,
            used,
            picked_from: None,
            has_index: false,
            has_header: false,
            could_be_one_column: false,
            is_unpadded: false,
            has_margins: false,
        }
    }

    /// How many fields a row has, without any empty ones at the right.
    pub fn width(&self) -> usize {
        self.picked_from.unwrap_or(self.used.end)
    }
}

/// Reads the rows of data, each against the layout.
pub struct Body {
    layout: Layout,
    gaps: Gaps,
    numbers: Numbers,
    batch: Vec<u64>,
    first: Option<FirstRow>,
    /// The latest row, if it is labelled as a total.
    total: Option<u64>,
}

struct FirstRow {
    line: u64,
    quoted: String,
    fields: usize,
}

impl Body {
    pub fn new(layout: Layout, tag: Tag) -> Body {
        let numbers = Numbers::new(tag, layout.separator);
        Body { layout, gaps: Gaps::default(), numbers, batch: Vec::new(), first: None, total: None }
    }

    #[inline(always)]
    pub fn add<'a>(
        &mut self,
        row: Row,
        fields: impl Iterator<Item = &'a str>,
        sink: &mut dyn Sink,
    ) -> Result<(), Error> {
        if row.kind != RowKind::Filled
            && self.gaps.takes(row, &self.layout, self.first.is_none())?
        {
            return Ok(());
        }
        if self.gaps.is_open() {
            self.close_gap(sink)?;
        }
        let Layout { separator, picked_from, has_index, has_header, .. } = self.layout;
        let commas_are_in_doubt = separator == Separator::Comma && !has_header;
        let (mut count, mut before) = (0, "");
        for field in fields {
            if self.layout.used.contains(&count) {
                if commas_are_in_doubt && field.starts_with('0') {
                    check_thousands(before, field, row.line)?;
                }
                let bits = self.numbers.read(field, row.line);
                self.push(bits.map_err(|error| self.explain(error, row, field))?, sink)?;
            } else if picked_from.is_some() || has_index && count < self.layout.used.start {
                self.pass_over(field, count, row)?;
            } else if !field.is_empty() {
                return Err(self.ragged(row));
            }
            (count, before) = (count + 1, field);
        }
        if count < self.layout.used.end || picked_from.is_some_and(|fields| fields != count) {
            return Err(self.ragged(row));
        }
        if self.layout.could_be_one_column {
            self.layout.could_be_one_column = could_be_one_number(row.text, separator);
        }
        if self.first.is_none() {
            self.first = Some(FirstRow { line: row.line, quoted: quote(row.text), fields: count });
        }
        // With nothing but a comma in quotes, a row of values looks like a decimal number.
        if count == 1
            && commas_are_in_doubt
            && before.len() < row.text.len()
            && before.contains(',')
        {
            return Err(one_or_several(&quote(before), row.line));
        }
        Ok(())
    }

    /// The number of columns.
    pub fn finish(self, sink: &mut dyn Sink) -> Result<u64, Error> {
        self.gaps.finish(&self.layout)?;
        let Some(first) = self.first else { return Err(Error::new("it has no row of values")) };
        if self.layout.could_be_one_column {
            return Err(one_or_several(&first.quoted, first.line));
        }
        if let Some(line) = self.total {
            return Err(Error::at(line, "the last row looks like a total, not data; delete it"));
        }
        self.numbers.finish()?;
        sink.extend(&self.batch)?;
        Ok(self.layout.used.len() as u64)
    }

    #[inline(always)]
    fn push(&mut self, bits: u64, sink: &mut dyn Sink) -> Result<(), Error> {
        self.batch.push(bits);
        if self.batch.len() == BATCH {
            sink.extend(&self.batch)?;
            self.batch.clear();
        }
        Ok(())
    }

    /// Reads the rows of missing values that stand above a row of data.
    #[cold]
    fn close_gap(&mut self, sink: &mut dyn Sink) -> Result<(), Error> {
        let is_at_top = self.first.is_none() && !self.layout.has_header;
        let Some((line, rows)) = self.gaps.close(is_at_top, &self.layout)? else {
            return Ok(());
        };
        let missing = self.numbers.read("", line)?;
        (0..rows * self.layout.used.len()).try_for_each(|_| self.push(missing, sink))
    }

    /// Looks at a field beside those that are read for signs that the row is not one row of data.
    #[inline]
    fn pass_over(&mut self, field: &str, position: usize, row: Row) -> Result<(), Error> {
        if field.starts_with('"') && field.contains(['\n', '\r']) {
            return Err(Error::at(row.line, "a quote is not closed where its cell ends"));
        }
        if position == 0 {
            let label = field.trim_end_matches(':');
            let is_total = ["total", "totals", "grand total", "sum"]
                .iter()
                .any(|total| label.eq_ignore_ascii_case(total));
            self.total = is_total.then_some(row.line);
        }
        Ok(())
    }

    /// Adds what the rest of the row tells about a field that was refused.
    #[cold]
    fn explain(&self, mut error: Error, row: Row, field: &str) -> Error {
        let Layout { separator, has_header, ref used, .. } = self.layout;
        if field.is_empty() || is_numeric(field) {
            return error;
        }
        let is_split_otherwise = Separator::of(row.text)
            .is_some_and(|other| other != separator && other.split(row.text).all(is_value));
        if is_split_otherwise {
            error.cause += "; this row has another separator than those above";
        } else if self.first.is_none() && has_header && used.len() > 1 {
            error.cause += "; FILE:COLUMN picks one column of a table that also holds text";
        } else if self.first.is_none() && !has_header {
            error.cause += "; if this row is a header, give each column a name that is no number";
        }
        error
    }

    #[cold]
    fn ragged(&self, row: Row) -> Error {
        let Layout { separator, has_header, .. } = self.layout;
        let (count, expected) = (separator.split(row.text).count(), self.layout.width());
        if let Some(first) = self.first.as_ref().filter(|first| first.fields == count) {
            let cause =
                format!("a cell is empty, in an unnamed column that line {} fills", row.line);
            return Error::at(first.line, cause);
        }
        let above = if has_header { "the header has" } else { "the rows above have" };
        let plural = if expected == 1 { "" } else { "s" };
        let hint = if separator == Separator::Comma && count > expected {
            "; a decimal comma or a thousands separator would split a number"
        } else if separator == Separator::Space && count < expected {
            "; between spaces, a missing value must be written as NaN"
        } else {
            ""
        };
        let mut cause = format!("{above} {expected} column{plural}, this row {count}{hint}");
        if has_header && self.first.is_none() && count == expected + 1 {
            cause += "; if the first column labels the rows, start the header with an empty name";
        }
        Error::at(row.line, cause)
    }
}

/// Refuses `12,000.5`: nobody writes a number of its own as `000.5`.
fn check_thousands(before: &str, field: &str, line: u64) -> Result<(), Error> {
    if !field.as_bytes().get(1).is_some_and(u8::is_ascii_digit) {
        return Ok(());
    }
    let joined = format!("{before},{field}");
    if is_grouped(&joined, ',') { Err(one_or_several(&quote(&joined), line)) } else { Ok(()) }
}

pub fn could_be_one_number(row: &str, separator: Separator) -> bool {
    let has_decimal_comma = || {
        row.trim().split_once(',').is_some_and(|(whole, fraction)| {
            let fraction = fraction.split(['e', 'E']).next().unwrap_or(fraction);
            is_digits(fraction) && (!whole.contains('.') || is_grouped(whole, '.'))
        })
    };
    is_grouped(row, char::from(separator.byte())) || has_decimal_comma()
}

fn one_or_several(quoted: &str, line: u64) -> Error {
    let cause = format!(
        "{quoted} could be several values, or one with a decimal comma or a thousands separator; \
         write numbers with a decimal point only, and commas between them, under a name for each \
         column"
    );
    Error::at(line, cause)
}
