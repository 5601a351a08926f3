//! Shown text that waits to be joined or written.

use crate::records::{ArrayForm, Head, VALUE_BYTES, value_to_bytes};
use std::collections::LinkedList;
use std::fmt::{self, Write};
use xvm_bytecode::{Program, Tag, Value};
use xvm_memory::ChargedVec;
use xvm_memory::budget::{self, Exhausted};
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored};
use xvm_memory::{ValueRun, Values};

/// A chunk is full once it holds this many bytes.
const CHUNK_BYTES: usize = 60 << 10;

/// Fewer bytes than this are cheaper to copy than to keep as a chunk of their own.
const COPIED_BYTES: usize = 1 << 10;

/// Showing one value takes about as long as copying this many cells.
const WORK_PER_VALUE: usize = 64;

/// UTF-8 in linked chunks, so that lines pass up a deep chain of joins without being copied.
/// The main task's also hold [records](crate::records).
#[derive(Debug, Default)]
pub struct Lines {
    chunks: LinkedList<ChargedVec<u8>>,
}

impl Lines {
    /// Adds one line: the parts of `text` as one word, then the values, with single spaces between.
    /// If that fails, no part of the line stays.
    #[inline]
    pub fn show(
        &mut self,
        program: &Program,
        text: &[&str],
        values: &Values,
    ) -> Result<(), Exhausted> {
        self.add(text, |line| match values.few() {
            Some(few) => {
                few.for_each(|value| line.word(program, value));
                Ok(())
            }
            None => line.words(program, values),
        })
    }

    pub fn note(&mut self, text: &str) {
        self.open_chunk().extend_from_slice(&Head::Note(text).to_bytes());
    }

    /// Adds text as it is.
    pub(crate) fn add_text(&mut self, text: &str) -> Result<(), Exhausted> {
        let chunk = self.open_chunk();
        chunk.try_reserve(text.len())?;
        chunk.extend_from_slice(text.as_bytes());
        budget::work(WORK_PER_VALUE + text.len())
    }

    /// Adds an output, whose values are numbers. If that fails, no part of it stays.
    #[inline(always)]
    pub(crate) fn output(
        &mut self,
        name: &str,
        columns: u64,
        form: Option<ArrayForm>,
        count: u64,
        values: impl Iterator<Item = Value>,
    ) -> Result<(), Exhausted> {
        let chunk = self.open_chunk();
        let start = chunk.len();
        Head::Output { name, columns, count, form }.write(|part| chunk.extend_from_slice(part));
        chunk
            .try_reserve((count as usize).saturating_mul(VALUE_BYTES))
            .inspect_err(|_| chunk.truncate(start))?;
        values.for_each(|value| chunk.extend_from_slice(&value_to_bytes(value)));
        Ok(())
    }

    /// The commonest line, without the cost of gathering [`Values`].
    #[inline(always)]
    pub(crate) fn show_one(
        &mut self,
        program: &Program,
        text: Option<&str>,
        value: Value,
    ) -> Result<(), Exhausted> {
        self.add(text.as_slice(), |line| {
            line.word(program, value);
            Ok(())
        })
    }

    #[inline(always)]
    fn add(
        &mut self,
        text: &[&str],
        words: impl FnOnce(&mut Line) -> Result<(), Exhausted>,
    ) -> Result<(), Exhausted> {
        let chunk = self.open_chunk();
        let start = chunk.len();
        Line(chunk).write(text, words).inspect_err(|_| chunk.truncate(start))
    }

    pub fn append(&mut self, mut later: Lines) {
        match later.chunks.front() {
            None => {}
            Some(only) if later.chunks.len() == 1 && only.len() < COPIED_BYTES => {
                self.open_chunk().extend_from_slice(only);
            }
            Some(_) => self.chunks.append(&mut later.chunks),
        }
    }

    pub fn chunks(&self) -> impl Iterator<Item = &[u8]> {
        self.chunks.iter().map(|chunk| &chunk[..])
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.chunks().all(<[u8]>::is_empty)
    }

    pub fn len(&self) -> usize {
        self.chunks().map(<[u8]>::len).sum()
    }

    /// Copies out up to `most` bytes, and drops the chunks that are then used up. `skipped` says
    /// how many bytes of the first chunk have been taken.
    pub fn take_front(&mut self, skipped: &mut usize, most: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.chunks.front().filter(|_| bytes.len() < most) {
            let end = chunk.len().min(*skipped + most - bytes.len());
            bytes.extend_from_slice(&chunk[*skipped..end]);
            *skipped = end;
            if end == chunk.len() {
                *skipped = 0;
                self.chunks.pop_front();
            }
        }
        bytes
    }

    /// Keeps one chunk's memory for the next lines, unless a long line made it huge.
    pub fn clear(&mut self) {
        let first = self.chunks.pop_front();
        self.chunks.clear();
        if let Some(mut chunk) = first.filter(|chunk| chunk.len() <= 2 * CHUNK_BYTES) {
            chunk.truncate(0);
            self.chunks.push_back(chunk);
        }
    }

    #[inline(always)]
    fn open_chunk(&mut self) -> &mut ChargedVec<u8> {
        if self.chunks.back().is_none_or(|chunk| chunk.len() >= CHUNK_BYTES) {
            self.add_chunk();
        }
        self.chunks.back_mut().expect("a chunk is open")
    }

    #[cold]
    fn add_chunk(&mut self) {
        self.chunks.push_back(ChargedVec::with_capacity(32));
    }
}

impl Stored for Lines {
    fn encode(&self, to: &mut Encoder) {
        to.list(self.chunks.iter().filter(|chunk| !chunk.is_empty()), |to, chunk| to.bytes(chunk));
    }

    fn decode(from: &mut Decoder) -> Result<Lines, DecodeError> {
        let mut lines = Lines::default();
        for _ in 0..from.count()? {
            lines.open_chunk().extend_from_slice(from.bytes()?);
            budget::check()?;
        }
        Ok(lines)
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.chunks().try_for_each(|chunk| f.write_str(&String::from_utf8_lossy(chunk)))
    }
}

/// Writes each word with a space after it, and turns the last space into the line's end.
struct Line<'a>(&'a mut ChargedVec<u8>);

impl Line<'_> {
    #[inline(always)]
    fn write(
        mut self,
        text: &[&str],
        words: impl FnOnce(&mut Line) -> Result<(), Exhausted>,
    ) -> Result<(), Exhausted> {
        let start = self.0.len();
        text.iter().for_each(|part| self.push(part));
        if !text.is_empty() {
            self.0.push(b' ');
        }
        words(&mut self)?;
        if self.0.len() > start {
            self.0.pop();
        }
        self.0.push(b'\n');
        budget::work(WORK_PER_VALUE + text.first().map_or(0, |text| text.len()))
    }

    #[inline(never)]
    fn words(&mut self, program: &Program, values: &Values) -> Result<(), Exhausted> {
        let mut reader = values.reader();
        while let Some(run) = reader.next(u64::MAX) {
            if let ValueRun::Gap(len) = run {
                budget::check_room((len as usize).saturating_mul("empty ".len()))?;
            }
            for value in run.values() {
                self.word(program, value);
                budget::work(WORK_PER_VALUE)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn word(&mut self, program: &Program, value: Value) {
        match value.tag {
            // The common case, without the formatting machinery.
            Tag::Int => self.push(itoa::Buffer::new().format(value.as_int())),
            _ => write!(self, "{}", program.display(value)).expect("a line takes any text"),
        }
        self.0.push(b' ');
    }

    #[inline]
    fn push(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }
}

impl Write for Line<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}
