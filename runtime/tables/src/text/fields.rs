//! A row as fields.

use csv_core::{Reader, ReaderBuilder};
use std::cell::RefCell;

/// What stands between the fields of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Comma,
    Semicolon,
    Tab,
    /// Any run of spaces.
    Space,
}

thread_local! {
    /// One for each separator, since building a reader takes as long as reading a thousand fields.
    static READERS: RefCell<[Reader; 4]> = RefCell::new(Separator::ALL.map(Separator::reader));
}

impl Separator {
    pub const ALL: [Separator; 4] =
        [Separator::Comma, Separator::Semicolon, Separator::Tab, Separator::Space];

    /// What separates the fields of `row`, if it has several. A comma may be a decimal mark and a
    /// space may be padding, so they count only where nothing surer does.
    pub fn of(row: &str) -> Option<Separator> {
        let has = |mark| row.split('"').step_by(2).any(|unquoted| unquoted.contains(mark));
        if has('\t') && (has_tab_between_values(row) || !has(',') && !has(';')) {
            Some(Separator::Tab)
        } else if has(';') {
            Some(Separator::Semicolon)
        } else if has(',') {
            Some(Separator::Comma)
        } else {
            Separator::Space.split(row).nth(1).map(|_| Separator::Space)
        }
    }

    /// As [`Separator::of`], for a row of text, whose spaces say nothing about the table.
    pub fn of_text(row: &str) -> Option<Separator> {
        Separator::of(row).filter(|&own| own != Separator::Space)
    }

    pub fn byte(self) -> u8 {
        b",;\t "[self as usize]
    }

    pub fn reader(self) -> Reader {
        ReaderBuilder::new().delimiter(self.byte()).build()
    }

    pub fn split(self, row: &str) -> Fields<'_> {
        let row = if self == Separator::Space { row.trim() } else { row };
        Fields { rest: Some(row), separator: self }
    }

    /// Where the separator or line end after the first field is. `None` if `text` ends before it.
    #[inline]
    pub fn field_end(self, text: &[u8]) -> Option<usize> {
        // The library would take a quote after padding for text, and pass over a line end.
        let is_padding = |byte: &u8| *byte == b' ' || *byte == b'\t' && self != Separator::Tab;
        let mut at = text.iter().position(|byte| !is_padding(byte))?;
        if matches!(text[at], b'\n' | b'\r') {
            return Some(at);
        }
        READERS.with_borrow_mut(|readers| {
            let reader = &mut readers[self as usize];
            reader.reset();
            while at < text.len() {
                let (_, read, _, fields) = reader.read_record(&text[at..], &mut [0; 64], &mut [0]);
                at += read;
                if fields == 1 {
                    return Some(at - 1);
                }
            }
            None
        })
    }
}

fn has_tab_between_values(row: &str) -> bool {
    let pieces = row.split('\t').map(str::trim).filter(|piece| !piece.is_empty());
    (pieces.clone().zip(pieces.skip(1)))
        .any(|(left, right)| !left.ends_with([',', ';']) && !right.starts_with([',', ';']))
}

/// The [content] of each field.
#[derive(Clone)]
pub struct Fields<'a> {
    rest: Option<&'a str>,
    separator: Separator,
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let rest =
            if self.separator == Separator::Space { self.rest?.trim_start() } else { self.rest? };
        let end = self.separator.field_end(rest.as_bytes()).unwrap_or(rest.len());
        self.rest = rest.get(end + 1..);
        Some(content(&rest[..end]))
    }
}

impl Fields<'_> {
    /// From the first field that is not empty to the last.
    pub fn span(self) -> std::ops::Range<usize> {
        let mut filled = (0..).zip(self).filter(|(_, field)| !field.is_empty()).map(|(at, _)| at);
        let first = filled.next().unwrap_or(0);
        first..filled.last().unwrap_or(first) + 1
    }

    pub fn filled(self) -> usize {
        self.filter(|field| !field.is_empty()).count()
    }
}

/// The [content] of the fields of a row that has been cut already.
#[inline(always)]
pub fn ending_at<'a>(ends: &'a [usize], row: &'a str) -> impl Iterator<Item = &'a str> {
    let mut start = 0;
    ends.iter().map(move |&end| content(&row[std::mem::replace(&mut start, end + 1)..end]))
}

/// A field without its quotes and the space around it. A doubled quote inside stays doubled.
#[inline(always)]
fn content(field: &str) -> &str {
    let is_bare = |byte: Option<&u8>| matches!(byte, Some(b'#'..=b'~'));
    let bytes = field.as_bytes();
    if is_bare(bytes.first()) && is_bare(bytes.last()) { field } else { unquoted(field.trim()) }
}

/// Quotes that do not enclose the whole field stay. The library would read `"1"2` as 12.
fn unquoted(field: &str) -> &str {
    let inside = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let is_whole = |inside: &&str| inside.split("\"\"").all(|piece| !piece.contains('"'));
    inside.filter(is_whole).map_or(field, str::trim)
}
