//! The attributes of a tag. quick-xml's iterator accepts some that are ill-formed (no space between
//! two, a `<` in a value) and gives no positions, so they are scanned here.

use super::chars::is_space;
use crate::problem::{Fallible, Problem, Span};

/// Yields attributes up to and including the first that is ill-formed.
pub struct Attributes<'a> {
    text: &'a str,
    /// Where `text` stands in its document.
    base: usize,
    next: usize,
}

pub struct RawAttribute<'a> {
    pub name: &'a str,
    pub name_start: usize,
    pub value: &'a str,
    pub value_start: usize,
    /// The value holds no reference, tab or line end, so it means what it says.
    pub is_plain: bool,
}

impl RawAttribute<'_> {
    pub fn name_span(&self) -> Span {
        self.name_start..self.name_start + self.name.len()
    }

    pub fn value_span(&self) -> Span {
        self.value_start..self.value_start + self.value.len()
    }
}

impl<'a> Iterator for Attributes<'a> {
    type Item = Fallible<RawAttribute<'a>>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let start = self.scan_past(self.next, is_space);
        (start < self.text.len()).then(|| self.attribute(start))
    }
}

impl<'a> Attributes<'a> {
    pub fn new(text: &'a str, base: usize) -> Self {
        Attributes { text, base, next: 0 }
    }

    #[inline(always)]
    fn attribute(&mut self, start: usize) -> Fallible<RawAttribute<'a>> {
        let bytes = self.text.as_bytes();
        if start == self.next {
            return Err(self.fail(start, "expected a space before this attribute"));
        }
        let name_end = self.scan_past(start, |byte| byte != b'=' && byte > b' ');
        let equals = self.scan_past(name_end, is_space);
        if bytes.get(equals) != Some(&b'=') {
            return Err(self.fail(start, "expected an attribute, such as name=\"value\""));
        }
        let open = self.scan_past(equals + 1, is_space);
        let Some(&quote @ (b'"' | b'\'')) = bytes.get(open) else {
            return Err(self.fail(open, "an attribute's value must be in quotes"));
        };
        let plain_end = self.scan_past(open + 1, |byte| {
            byte != quote && byte >= b' ' && byte != b'&' && byte != b'<'
        });
        let is_plain = bytes.get(plain_end) == Some(&quote);
        let close = if is_plain { plain_end } else { self.closing_quote(open, quote)? };
        self.next = close + 1;
        Ok(RawAttribute {
            name: &self.text[start..name_end],
            name_start: self.base + start,
            value: &self.text[open + 1..close],
            value_start: self.base + open + 1,
            is_plain,
        })
    }

    fn closing_quote(&mut self, open: usize, quote: u8) -> Fallible<usize> {
        let end = self.scan_past(open + 1, |byte| byte != quote && byte != b'<');
        if self.text.as_bytes().get(end) == Some(&quote) {
            Ok(end)
        } else if end == self.text.len() || self.text[open..end].trim_end().ends_with('>') {
            Err(self.fail(open, "this quote is never closed"))
        } else {
            Err(self.fail(end, "an attribute's value cannot hold `<`").help("write `&lt;`"))
        }
    }

    #[inline(always)]
    fn scan_past(&self, mut at: usize, over: impl Fn(u8) -> bool) -> usize {
        while self.text.as_bytes().get(at).is_some_and(|&byte| over(byte)) {
            at += 1;
        }
        at
    }

    #[cold]
    fn fail(&mut self, at: usize, message: &str) -> Problem {
        self.next = self.text.len();
        let span = self.base + at..self.base + self.text.ceil_char_boundary(at + 1);
        Problem::new(message).at(span).blame_typography(self.text)
    }
}
