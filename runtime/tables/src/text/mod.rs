//! Reading tables of text, as people, spreadsheets and programs save them.
//!
//! `rows` cuts the text into rows and `fields` a row into fields, both with `csv_core`. `heading`
//! decides where the data starts and how it is laid out, `body` holds each later row to that, and
//! `numbers` reads a field.

mod body;
mod column;
mod comments;
mod fields;
mod gaps;
mod heading;
mod index;
mod names;
mod numbers;
mod rows;
mod spellings;
mod table;

use crate::{Error, Sink};
use body::Body;
use heading::Heading;
use rows::Rows;
use std::io::Read;
use xvm_bytecode::Tag;

pub fn read(
    source: &mut dyn Read,
    tag: Tag,
    column: Option<&str>,
    sink: &mut dyn Sink,
) -> Result<u64, Error> {
    let mut rows = Rows::new(source);
    let mut heading = Heading::new(column);
    let next = loop {
        match rows.next(heading.separator(), sink)? {
            Some((row, _)) if heading.holds_back(row)? => {}
            next => break next.map(|(row, _)| row),
        }
    };
    let (layout, first_rows) = heading.settle(next)?;
    let separator = layout.separator;
    let mut body = Body::new(layout, tag);
    for row in first_rows {
        body.add(row, separator.split(row.text), sink)?;
    }
    while let Some((row, ends)) = rows.next(Some(separator), sink)? {
        body.add(row, fields::ending_at(ends, row.text), sink)?;
    }
    body.finish(sink)
}

/// A file's text for a message: short, and with nothing that a terminal would act on.
fn quote(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let text = text.trim();
    let shown = text.chars().take(MAX_CHARS).map(|c| if c.is_control() { ' ' } else { c });
    let more = if text.chars().nth(MAX_CHARS).is_some() { "…" } else { "" };
    format!("`{}{more}`", String::from_iter(shown))
}
