//! A stream of text as rows: lines, or several where a quoted field holds a line end.

use crate::{Error, Sink};
use encoding_rs::{Decoder, UTF_8};
use std::io::Read;

const CHUNK_BYTES: usize = 32 << 10;

/// Blank rows use no memory, so an endless run of them needs a limit of its own.
const MAX_BLANK_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Where it starts, from 1.
    pub line: u64,
    pub text: &'a str,
}

pub struct Rows<'a> {
    source: &'a mut dyn Read,
    decoder: Decoder,
    chunk: Vec<u8>,
    /// What is decoded. Before `start` it has been handed out.
    text: String,
    start: usize,
    line: u64,
    has_ended: bool,
}

impl<'a> Rows<'a> {
    pub fn new(source: &'a mut dyn Read) -> Rows<'a> {
        let (decoder, chunk, text) = (UTF_8.new_decoder(), Vec::new(), String::new());
        Rows { source, decoder, chunk, text, start: 0, line: 1, has_ended: false }
    }

    /// The next row that is not blank.
    #[inline(always)]
    pub fn next(&mut self, sink: &mut dyn Sink) -> Result<Option<Row<'_>>, Error> {
        let Some(len) = short_line(&self.text.as_bytes()[self.start..]) else {
            return self.search(sink);
        };
        let row = Row { line: self.line, text: &self.text[self.start..self.start + len] };
        self.start += len + 1;
        self.line += 1;
        Ok(Some(row))
    }

    #[inline(never)]
    fn search(&mut self, sink: &mut dyn Sink) -> Result<Option<Row<'_>>, Error> {
        let mut blank_bytes = 0;
        while blank_bytes <= MAX_BLANK_BYTES {
            let line = self.line;
            let Some((len, with_line_end)) = self.measure(sink)? else { return Ok(None) };
            let span = self.start..self.start + len;
            self.start += with_line_end;
            if !is_blank(&self.text[span.clone()]) {
                return Ok(Some(Row { line, text: &self.text[span] }));
            }
            blank_bytes += with_line_end;
        }
        Err(Error::at(self.line, "more than 64 MiB of blank lines come before this one"))
    }

    /// The length of the row at `start`, without and with its line end.
    #[inline]
    fn measure(&mut self, sink: &mut dyn Sink) -> Result<Option<(usize, usize)>, Error> {
        let (mut seen, mut quote_opened_on) = (0, None);
        loop {
            let rest = &self.text.as_bytes()[self.start..];
            let at = seen + find_mark(&rest[seen..]);
            // What a mark means depends on the byte after it.
            if at + 1 >= rest.len() && !self.has_ended {
                seen = at;
                self.read_more(sink)?;
                continue;
            }
            seen = at + 1;
            match (rest.get(at), rest.get(seen), quote_opened_on) {
                (None, _, Some(line)) => return Err(Error::at(line, "a quote is never closed")),
                (None, _, None) => return Ok((at > 0).then_some((at, at))),
                (Some(b'"'), Some(b'"'), Some(_)) => seen += 1,
                (Some(b'"'), _, Some(_)) => quote_opened_on = None,
                (Some(b'"'), _, None) => {
                    let before = rest[..at].iter().rfind(|&&byte| byte != b' ');
                    let starts_field = matches!(before, None | Some(b',' | b';' | b'\t'));
                    quote_opened_on = starts_field.then_some(self.line);
                }
                (end, next, _) => {
                    seen += usize::from(end == Some(&b'\r') && next == Some(&b'\n'));
                    self.line += 1;
                    if quote_opened_on.is_none() {
                        return Ok(Some((at, seen)));
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn read_more(&mut self, sink: &mut dyn Sink) -> Result<(), Error> {
        self.text.drain(..std::mem::take(&mut self.start));
        self.chunk.clear();
        self.has_ended = self.source.take(CHUNK_BYTES as u64).read_to_end(&mut self.chunk)? == 0;
        let old_len = self.text.len();
        let room = self.decoder.max_utf8_buffer_length(self.chunk.len()).expect("a chunk is small");
        sink.set_aside(old_len + self.chunk.len())?;
        self.text.try_reserve(room).map_err(Error::new)?;
        // The decoder touches all of a string's spare capacity, which a long row makes large.
        let mut decoded = String::with_capacity(room);
        let _ = self.decoder.decode_to_string(&self.chunk, &mut decoded, self.has_ended);
        if decoded.contains('\0') {
            return Err(Error::new("it is neither text nor .npy; save it as CSV in UTF-8"));
        }
        self.text += &decoded;
        Ok(())
    }
}

/// The length of a line such as one column of numbers has, for which a search costs too much.
#[inline(always)]
fn short_line(bytes: &[u8]) -> Option<usize> {
    let is_plain = |byte: u8| matches!(byte, b'0'..=b'9' | b'.' | b'-');
    let len = bytes.first_chunk::<16>()?.iter().position(|&byte| !is_plain(byte))?;
    (len > 0 && bytes[len] == b'\n').then_some(len)
}

/// The position of the first line end or quote, or else the length.
#[inline]
fn find_mark(bytes: &[u8]) -> usize {
    memchr::memchr3(b'\n', b'\r', b'"', bytes).unwrap_or(bytes.len())
}

/// A spreadsheet saves a blank row as bare separators. A lone `""` is an empty cell.
#[inline]
fn is_blank(row: &str) -> bool {
    row.chars().all(|c| matches!(c, ',' | ';' | '"') || c.is_whitespace())
        && (!row.contains('"') || row.contains([',', ';', '\t']))
}
