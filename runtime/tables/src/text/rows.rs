//! A stream of text as rows: lines, or several where a quoted field holds a line end.

use super::comments;
use super::fields::Separator;
use crate::{Error, Sink};
use csv_core::{ReadRecordResult, Reader};
use encoding_rs::{Decoder, UTF_8};
use std::io::Read;

const CHUNK_BYTES: usize = 32 << 10;

/// Rows without values use no memory, so an endless run of them needs a limit of its own.
const MAX_IDLE_BYTES: usize = 64 << 20;

/// The text of one row.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Where it starts, from 1.
    pub line: u64,
    pub text: &'a str,
    pub kind: RowKind,
}

/// What a row holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    Blank,
    /// Nothing but separators and quotes.
    Separators,
    Comment,
    Filled,
}

impl RowKind {
    fn of(line: &str) -> RowKind {
        let is_bare = line.chars().all(|c| matches!(c, ',' | ';' | '"') || c.is_whitespace());
        if is_bare && line.contains([',', ';', '\t']) {
            RowKind::Separators
        } else if is_bare && !line.contains('"') {
            RowKind::Blank
        } else if comments::is_comment(line) {
            RowKind::Comment
        } else {
            RowKind::Filled
        }
    }
}

/// Decodes a stream and cuts it into rows.
pub struct Rows<'a> {
    source: &'a mut dyn Read,
    decoder: Decoder,
    /// What is decoded. Before `start` it has been handed out, and up to `whole` its lines are whole.
    text: String,
    start: usize,
    whole: usize,
    has_ended: bool,
    /// `text` has no quote and no comment after a value.
    is_plain: bool,
    line: u64,
    idle_bytes: usize,
    readers: [Reader; 4],
    /// Where the fields of the latest row end. It may be longer than they are many.
    ends: Vec<usize>,
    /// For the library's copy of the fields. They are read from `text`, which is known to be UTF-8.
    scratch: Vec<u8>,
}

impl<'a> Rows<'a> {
    pub fn new(source: &'a mut dyn Read) -> Rows<'a> {
        let mut readers = Separator::ALL.map(Separator::reader);
        // Only on its first call does a reader drop a byte-order mark, which would shift the ends.
        readers.iter_mut().for_each(|reader| _ = reader.read_field(b"\n", &mut [0]));
        Rows {
            source,
            decoder: UTF_8.new_decoder(),
            text: String::new(),
            start: 0,
            whole: 0,
            has_ended: false,
            is_plain: false,
            line: 1,
            idle_bytes: 0,
            readers,
            ends: vec![0; 16],
            scratch: vec![0; 4096],
        }
    }

    /// The next row, and where its fields end. With no `separator` the row's own is taken.
    #[inline(always)]
    pub fn next(
        &mut self,
        separator: Option<Separator>,
        sink: &mut dyn Sink,
    ) -> Result<Option<(Row<'_>, &[usize])>, Error> {
        if self.start == self.whole && !self.read_lines(sink)? {
            return Ok(None);
        }
        let line = self.line;
        let starts_as_number = matches!(self.text.as_bytes()[self.start], b'0'..=b'9' | b'-');
        let (kind, mut fields, len) = match separator {
            Some(separator) if starts_as_number && self.is_plain => {
                let fields = self.cut_record(separator, sink)?;
                (RowKind::Filled, fields, self.ends[fields - 1])
            }
            _ => self.cut_any(separator, sink)?,
        };
        if separator == Some(Separator::Space) && kind == RowKind::Filled {
            fields = self.join_spaces(fields);
        }
        let start = self.start;
        self.start += len + line_end_len(&self.text.as_bytes()[start + len..]);
        self.line += 1;
        self.idle_bytes =
            if kind == RowKind::Filled { 0 } else { self.idle_bytes + self.start - start };
        if self.idle_bytes > MAX_IDLE_BYTES {
            return Err(Error::at(line, "more than 64 MiB of blank lines and comments end here"));
        }
        let ends = &self.ends[..fields];
        Ok(Some((Row { line, text: &self.text[start..start + ends[fields - 1]], kind }, ends)))
    }

    /// Cuts a line that has no quotes in one call, and counts its fields.
    #[inline(always)]
    fn cut_record(&mut self, separator: Separator, sink: &mut dyn Sink) -> Result<usize, Error> {
        let (mut at, mut fields) = (self.start, 0);
        loop {
            let (result, read, _, ended) = self.readers[separator as usize].read_record(
                &self.text.as_bytes()[at..],
                &mut self.scratch,
                &mut self.ends[fields..],
            );
            (at, fields) = (at + read, fields + ended);
            match result {
                ReadRecordResult::Record => break,
                _ => self.make_room(fields, sink)?,
            }
        }
        // The library counts without the separators.
        self.ends[..fields].iter_mut().enumerate().for_each(|(before, end)| *end += before);
        Ok(fields)
    }

    /// Leaves out the empty fields that a run of spaces is to the library, and counts the others.
    fn join_spaces(&mut self, fields: usize) -> usize {
        let (row, mut start, mut kept) = (&self.text[self.start..], 0, 0);
        for field in 0..fields {
            let end = self.ends[field];
            self.ends[kept] = end;
            kept += usize::from(start < end && !row[start..end].trim_start().is_empty());
            start = end + 1;
        }
        kept
    }

    /// The row's kind, its number of fields, and its length with any comment.
    #[inline(never)]
    fn cut_any(
        &mut self,
        separator: Option<Separator>,
        sink: &mut dyn Sink,
    ) -> Result<(RowKind, usize, usize), Error> {
        let rest = &self.text[self.start..];
        let len = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let kind = RowKind::of(&rest[..len]);
        let line = match kind {
            RowKind::Filled if !self.is_plain => comments::before_comment(&rest[..len]),
            _ => &rest[..len],
        };
        let own = |text: &str| Separator::of(text).unwrap_or(Separator::Comma);
        let first = separator.unwrap_or_else(|| own(line));
        if kind == RowKind::Filled && self.is_plain {
            return Ok((kind, self.cut_record(first, sink)?, len));
        }
        if kind == RowKind::Comment || first == Separator::Space || !line.contains('"') {
            return Ok((kind, self.cut_fields(first, Some(line.len()), sink)?, len));
        }
        let mut fields = self.cut_fields(first, None, sink)?;
        let row = |rows: &Self, fields: usize| rows.start..rows.start + rows.ends[fields - 1];
        // The first line may end inside a quote, before any separator.
        if separator.is_none()
            && let Some(second) = Separator::of_text(&self.text[row(self, fields)])
        {
            fields = self.cut_fields(second, None, sink)?;
        }
        let text = &self.text[row(self, fields)];
        let lone_returns = text.matches('\r').count() - text.matches("\r\n").count();
        self.line += (text.matches('\n').count() + lone_returns) as u64;
        Ok((if text.len() > len { RowKind::Filled } else { kind }, fields, text.len()))
    }

    /// Cuts `len` bytes field by field, or else up to a line end outside quotes. Counts the fields.
    fn cut_fields(
        &mut self,
        separator: Separator,
        len: Option<usize>,
        sink: &mut dyn Sink,
    ) -> Result<usize, Error> {
        let (mut at, mut fields) = (0, 0);
        loop {
            let row =
                &self.text.as_bytes()[self.start..len.map_or(self.whole, |len| self.start + len)];
            let Some(end) = separator.field_end(&row[at..]).map(|end| at + end).or(len) else {
                self.read_on_in_quote(sink)?;
                continue;
            };
            let is_last = row.get(end) != Some(&separator.byte());
            self.make_room(fields, sink)?;
            self.ends[fields] = end;
            (at, fields) = (end + 1, fields + 1);
            if is_last {
                return Ok(fields);
            }
        }
    }

    /// Doubles the text, since the field is then read again from its start.
    #[cold]
    fn read_on_in_quote(&mut self, sink: &mut dyn Sink) -> Result<(), Error> {
        let before = self.whole - self.start;
        while self.whole - self.start < 2 * before && self.read_lines(sink)? {}
        if self.whole - self.start == before {
            return Err(Error::at(self.line, "a quote is never closed"));
        }
        Ok(())
    }

    /// Makes room for the end of one more field.
    #[inline]
    fn make_room(&mut self, fields: usize, sink: &mut dyn Sink) -> Result<(), Error> {
        if fields == self.ends.len() {
            let more = fields.min(CHUNK_BYTES);
            sink.set_aside(self.text.len() + size_of::<usize>() * (fields + more))?;
            self.ends.try_reserve(more).map_err(Error::new)?;
            self.ends.resize(fields + more, 0);
        }
        Ok(())
    }

    /// Adds at least one whole line to `text`, unless the source has ended.
    #[inline(never)]
    fn read_lines(&mut self, sink: &mut dyn Sink) -> Result<bool, Error> {
        self.text.drain(..self.start);
        (self.whole, self.start) = (self.whole - self.start, 0);
        let before = self.whole;
        while self.whole == before && !self.has_ended {
            let searched = self.text.len().saturating_sub(1);
            self.read_chunk(sink)?;
            if self.has_ended && self.text.len() > self.whole {
                self.text.push('\n');
            }
            // A line feed may still follow a carriage return or two.
            let new = &self.text.as_bytes()[searched..];
            let new = new.strip_suffix(b"\r\r").or(new.strip_suffix(b"\r")).unwrap_or(new);
            if let Some(at) = memchr::memrchr2(b'\n', b'\r', new) {
                self.whole = searched + at + 1;
            }
        }
        let new = &self.text.as_bytes()[before..];
        self.is_plain = before == 0 && memchr::memchr3(b'"', b'#', b'!', new).is_none();
        Ok(self.whole > before)
    }

    fn read_chunk(&mut self, sink: &mut dyn Sink) -> Result<(), Error> {
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        self.has_ended = self.source.take(CHUNK_BYTES as u64).read_to_end(&mut chunk)? == 0;
        let room = self.decoder.max_utf8_buffer_length(chunk.len()).expect("a chunk is small");
        sink.set_aside(self.text.len() + chunk.len() + size_of_val(&self.ends[..]))?;
        self.text.try_reserve(room).map_err(Error::new)?;
        // The decoder touches all of a string's spare capacity, which a long row makes large.
        let mut decoded = String::with_capacity(room);
        let _ = self.decoder.decode_to_string(&chunk, &mut decoded, self.has_ended);
        if decoded.contains('\0') {
            return Err(Error::new("it is neither text nor .npy; save it as CSV in UTF-8"));
        }
        self.text += &decoded;
        Ok(())
    }
}

/// Python's `csv` module, in a text file on Windows, ends a line with two carriage returns.
#[inline(always)]
fn line_end_len(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] => 2,
        [b'\r', b'\r', b'\n', ..] => 3,
        _ => 1,
    }
}
