//! The rows of data. None is ever passed over: each is read or refused.

use super::fields::Separator;
use super::numbers::{Numbers, is_grouped, is_numeric};
use super::quote;
use super::rows::Row;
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
    pub has_header: bool,
    /// Each row might be a single number, with the separator inside it.
    pub could_be_one_column: bool,
}

pub struct Body {
    layout: Layout,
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
        Body { layout, numbers, batch: Vec::new(), first: None, total: None }
    }

    #[inline]
    pub fn add(&mut self, row: Row, sink: &mut dyn Sink) -> Result<(), Error> {
        let Layout { separator, picked_from, has_header, .. } = self.layout;
        let commas_are_in_doubt = separator == Separator::Comma && !has_header;
        let (mut count, mut before) = (0, "");
        for field in separator.split(row.text) {
            if self.layout.used.contains(&count) {
                if commas_are_in_doubt && field.starts_with('0') {
                    check_thousands(before, field, row.line)?;
                }
                let bits = self.numbers.read(field, row.line);
                self.batch.push(bits.map_err(|error| self.explain(error, row, field))?);
                if self.batch.len() == BATCH {
                    sink.extend(&self.batch)?;
                    self.batch.clear();
                }
            } else if picked_from.is_none() && !field.is_empty() {
                return Err(self.ragged(row));
            } else if picked_from.is_some() {
                self.pass_over(field, count, row)?;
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
        if let Some(first) = self.first.filter(|_| self.layout.could_be_one_column) {
            return Err(one_or_several(&first.quoted, first.line));
        }
        if let Some(line) = self.total {
            return Err(Error::at(line, "the last row looks like a total, not data; delete it"));
        }
        self.numbers.finish()?;
        sink.extend(&self.batch)?;
        Ok(self.layout.used.len() as u64)
    }

    /// Looks at a field beside the picked one for signs that the row is not one row of data.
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
            .is_some_and(|other| other != separator && other.split(row.text).all(is_numeric));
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
        let Layout { separator, picked_from, has_header, ref used, .. } = self.layout;
        let (count, expected) =
            (separator.split(row.text).count(), picked_from.unwrap_or(used.end));
        if let Some(first) = self.first.as_ref().filter(|first| first.fields == count) {
            let cause = format!("a cell is empty, in a column that line {} fills", row.line);
            return Error::at(first.line, cause);
        }
        let above = if has_header { "the header has" } else { "the rows above have" };
        let plural = if expected == 1 { "" } else { "s" };
        let hint = if separator == Separator::Comma && count > expected {
            "; a decimal comma or a thousands separator would split a number"
        } else {
            ""
        };
        Error::at(row.line, format!("{above} {expected} column{plural}, this row {count}{hint}"))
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

fn could_be_one_number(row: &str, separator: Separator) -> bool {
    let has_decimal_comma = || {
        row.trim().split_once(',').is_some_and(|(whole, fraction)| {
            let fraction = fraction.split(['e', 'E']).next().unwrap_or(fraction);
            is_digits(fraction) && (!whole.contains('.') || is_grouped(whole, '.'))
        })
    };
    is_grouped(row, char::from(separator as u8)) || has_decimal_comma()
}

fn one_or_several(quoted: &str, line: u64) -> Error {
    let cause = format!(
        "{quoted} could be several values, or one with a decimal comma or a thousands separator; \
         write numbers with a decimal point only, and commas between them, under a name for each \
         column"
    );
    Error::at(line, cause)
}
