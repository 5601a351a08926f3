//! Reading tables of text, as people and spreadsheets save them.
//!
//! `rows` cuts the text into rows and `fields` a row into fields. `heading` decides where the data
//! starts and how it is laid out, `body` holds each later row to that, and `numbers` reads a field.

mod body;
mod fields;
mod heading;
mod numbers;
mod rows;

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
    let first = loop {
        match rows.next(sink)? {
            Some(row) if heading.holds_back(row)? => {}
            first => break first,
        }
    };
    let Some((layout, held_data)) = heading.settle(first)? else { return Ok(0) };
    let mut body = Body::new(layout, tag);
    for row in held_data.into_iter().chain(first) {
        body.add(row, sink)?;
    }
    while let Some(row) = rows.next(sink)? {
        body.add(row, sink)?;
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
