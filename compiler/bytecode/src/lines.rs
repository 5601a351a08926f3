//! From byte offsets to lines and columns.

use std::ops::Range;

/// Finds the positions of ascending offsets in one pass over a text whose lines end in `\n`.
pub struct LineCursor<'a> {
    text: &'a str,
    offset: usize,
    position: Position,
}

/// A line and a column in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// From 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// The bytes of the whole line, without its end.
    pub line_span: Range<usize>,
}

impl<'a> LineCursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let position = Position { line: 1, column: 1, line_span: line_from(text, 0) };
        LineCursor { text, offset: 0, position }
    }

    /// An offset below the last one, or outside the text, gives the nearest position that is not.
    pub fn advance_to(&mut self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset.max(self.offset));
        while offset > self.position.line_span.end {
            self.offset = self.position.line_span.end + 1;
            let line_span = line_from(self.text, self.offset);
            self.position = Position { line: self.position.line + 1, column: 1, line_span };
        }
        self.position.column += self.text[self.offset..offset].chars().count() as u32;
        self.offset = offset;
        self.position.clone()
    }
}

fn line_from(text: &str, start: usize) -> Range<usize> {
    start..text[start..].find('\n').map_or(text.len(), |length| start + length)
}
