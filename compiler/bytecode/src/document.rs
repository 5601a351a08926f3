//! The source that a program carries, so that errors and listings need no other file.

use crate::encoding::encode;
use crate::{LineCursor, Pc, Position, Variable, variable};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

/// The largest document, with its entities expanded.
pub const MAX_DOCUMENT_BYTES: usize = 256 << 20;

/// The name of the document that holds the routines of the Python library. Its text has one line
/// for each, which is the routine's name.
pub const LIBRARY: &str = "<library>";

/// LZ4 cannot shrink anything by more than this, so a larger size is forged.
const MAX_PACKING_RATIO: usize = 255;

/// One of the source files that a program was linked from.
#[derive(Clone, Debug)]
pub struct Document {
    /// Its path from the main document's folder, or its URL.
    pub name: String,
    pub code: Range<Pc>,
    /// The source as a `.xvb` holds it; `None` when it came straight from the compiler.
    packed: Option<Vec<u8>>,
    source: OnceLock<Source>,
    positions: OnceLock<Vec<Position>>,
}

/// A document's text, and where in it each instruction was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// Lines end in `\n`.
    pub text: String,
    /// For each instruction, its byte offset in the text. They may come in any order and repeat.
    pub offsets: Vec<u32>,
    /// [`Document::new`] sorts them by the instruction that they mark.
    pub labels: Vec<Label>,
    /// What the program is for, as `--help` shows it.
    pub description: String,
    /// [`Document::new`] drops them if they are more than a file may hold, as no run needs them.
    pub variables: Vec<Variable>,
}

/// A name for the instruction at `pc`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    pub pc: Pc,
}

/// Where an instruction was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// The whole source line.
    pub text: Cow<'a, str>,
}

impl Location<'_> {
    /// If so, `text` is the name of a routine.
    pub fn is_in_library(&self) -> bool {
        self.file == LIBRARY
    }

    /// `FILE:LINE`, or in the library the routine's name.
    pub fn line_name(&self) -> String {
        if self.is_in_library() {
            self.text.to_string()
        } else {
            format!("{}:{}", self.file, self.line)
        }
    }
}

/// Whether a file of this name is Python.
pub fn is_python_name(name: &[u8]) -> bool {
    name.last_chunk::<3>().is_some_and(|end| end.eq_ignore_ascii_case(b".py"))
}

/// Enough for variables that change their layout at every instruction.
fn max_layouts(code: &Range<Pc>, text: &str) -> usize {
    32 * code.len() + text.len() / 16
}

impl Document {
    pub fn new(name: String, code: Range<Pc>, mut source: Source) -> Document {
        source.labels.sort_by_key(|label| label.pc);
        if !variable::fit(&source.variables, max_layouts(&code, &source.text)) {
            source.variables = Vec::new();
        }
        Document { name, code, packed: None, source: source.into(), positions: OnceLock::new() }
    }

    pub(crate) fn from_packed(name: String, code: Range<Pc>, packed: Vec<u8>) -> Document {
        let (source, positions) = Default::default();
        Document { name, code, packed: Some(packed), source, positions }
    }

    pub fn is_library(&self) -> bool {
        self.name == LIBRARY
    }

    pub fn is_python(&self) -> bool {
        self.is_library() || is_python_name(self.name.as_bytes())
    }

    /// Unpacked on first use. The source never affects a run, so one that was forged along with its
    /// file's checksum, and does not unpack, reads as empty.
    pub fn source(&self) -> &Source {
        self.source.get_or_init(|| self.unpack().unwrap_or_default())
    }

    pub(crate) fn packed(&self) -> Cow<'_, [u8]> {
        self.packed.as_deref().map_or_else(|| Cow::Owned(self.source().pack()), Cow::Borrowed)
    }

    /// The byte offset of each instruction, or 0 where the source gives none.
    pub fn offsets(&self) -> impl Iterator<Item = usize> {
        let offsets = self.source().offsets.iter().map(|&offset| offset as usize);
        offsets.chain(std::iter::repeat(0)).take(self.code.len())
    }

    /// Whether the source would be read back from a `.xvb` as it is.
    pub(crate) fn is_storable(&self) -> bool {
        self.packed.is_some() || {
            let Source { text, offsets, labels, .. } = self.source();
            offsets.len() <= self.code.len() && labels.len() <= self.max_labels(text)
        }
    }

    /// One for each instruction, and as many more as XML of this length can hold.
    fn max_labels(&self, text: &str) -> usize {
        self.code.len() + text.len() / "<LABEL name='a'/>".len()
    }

    /// The position of each instruction, found in one pass over the text.
    fn find_positions(&self) -> Vec<Position> {
        let mut by_offset = Vec::from_iter(self.offsets().zip(0_usize..));
        by_offset.sort_unstable();
        let mut cursor = LineCursor::new(&self.source().text);
        let mut positions = vec![cursor.advance_to(0); by_offset.len()];
        for (offset, instruction) in by_offset {
            positions[instruction] = cursor.advance_to(offset);
        }
        positions
    }

    pub(crate) fn location(&self, pc: Pc) -> Location<'_> {
        let text = &self.source().text;
        let positions = self.positions.get_or_init(|| self.find_positions());
        let Position { line, column, line_span } =
            positions[(pc - self.code.start) as usize].clone();
        Location { file: &self.name, line, column, text: Cow::Borrowed(&text[line_span]) }
    }

    pub(crate) fn unpacked_bytes(&self) -> usize {
        self.block().map_or(0, |(size, _)| size)
    }

    /// The packed source and its unpacked size, unless that size is impossible.
    fn block(&self) -> Option<(usize, &[u8])> {
        let (size, block) = lz4_flex::block::uncompressed_size(self.packed.as_deref()?).ok()?;
        // The gaps and labels take less room than the text that they describe.
        let most = block.len().saturating_mul(MAX_PACKING_RATIO).min(2 * MAX_DOCUMENT_BYTES);
        (size <= most).then_some((size, block))
    }

    /// Lists longer than the verifier allows are refused, so a forged source can take only a few
    /// times the memory of its unpacked bytes and its code.
    fn unpack(&self) -> Option<Source> {
        let (size, block) = self.block()?;
        let bytes = lz4_flex::block::decompress(block, size).ok()?;
        let (text, rest) = postcard::take_from_bytes::<&str>(&bytes).ok()?;
        let (gaps, rest) = take_list::<u32>(rest, self.code.len())?;
        let (labels, rest) = take_list(rest, self.max_labels(text))?;
        let (description, variables) = if rest.is_empty() {
            Default::default()
        } else {
            let (description, rest) = postcard::take_from_bytes(rest).ok()?;
            (description, variable::read(rest, max_layouts(&self.code, text))?)
        };
        let mut offset = 0_u32;
        let offsets = gaps.into_iter().map(|gap| {
            offset = offset.wrapping_add(gap);
            offset
        });
        Some(Source {
            text: text.into(),
            offsets: offsets.collect(),
            labels,
            description,
            variables,
        })
    }
}

impl Source {
    /// Each offset is stored as the gap from the one before, which packs far better. Gaps are
    /// modulo 2³², so a step back needs no encoding of its own.
    fn pack(&self) -> Vec<u8> {
        let earlier = [&0].into_iter().chain(&self.offsets);
        let gaps = self.offsets.iter().zip(earlier).map(|(to, from)| to.wrapping_sub(*from));
        let gaps: Vec<u32> = gaps.collect();
        let mut bytes = encode(&(&self.text, gaps, &self.labels));
        if !(self.description.is_empty() && self.variables.is_empty()) {
            bytes.extend(encode(&(&self.description, &self.variables)));
        }
        lz4_flex::block::compress_prepend_size(&bytes)
    }
}

fn take_list<T: DeserializeOwned>(bytes: &[u8], most: usize) -> Option<(Vec<T>, &[u8])> {
    let length: usize = postcard::from_bytes(bytes).ok()?;
    (length <= most).then(|| postcard::take_from_bytes(bytes).ok())?
}
