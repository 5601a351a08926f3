//! The source that a program carries, so that errors and listings need no other file.

use crate::{Lines, Pc, Position};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

/// The largest document, with its entities expanded.
pub const MAX_DOCUMENT_BYTES: usize = 256 << 20;

/// LZ4 cannot shrink anything by more than this, so a size that claims to is a lie.
const MAX_PACKING_RATIO: usize = 255;

/// One of the XML files that a program was linked from.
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

#[derive(Clone, Debug, Default, Serialize)]
pub struct Source {
    /// Every line ends in `\n`.
    pub text: String,
    /// For each instruction, the bytes from the start tag before it, or from the start of the text,
    /// to its own. Such gaps pack far better than offsets.
    pub gaps: Vec<u32>,
    /// In the order of the text.
    pub labels: Vec<Label>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    pub pc: Pc,
}

/// Where an instruction's start tag stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// The whole source line.
    pub text: Cow<'a, str>,
}

impl Document {
    pub fn new(name: String, code: Range<Pc>, source: Source) -> Document {
        Document { name, code, packed: None, source: source.into(), positions: OnceLock::new() }
    }

    pub(crate) fn from_packed(name: String, code: Range<Pc>, packed: Vec<u8>) -> Document {
        let (source, positions) = Default::default();
        Document { name, code, packed: Some(packed), source, positions }
    }

    /// Unpacked on first use. The source never affects a run, so one that was forged along with its
    /// file's checksum, and does not unpack, reads as empty.
    pub fn source(&self) -> &Source {
        self.source.get_or_init(|| self.unpack().unwrap_or_default())
    }

    pub(crate) fn packed(&self) -> Cow<'_, [u8]> {
        match &self.packed {
            Some(packed) => Cow::Borrowed(packed),
            None => Cow::Owned(lz4_flex::block::compress_prepend_size(&crate::xvb::encode(
                self.source(),
            ))),
        }
    }

    /// The byte offset of each instruction's start tag.
    pub fn offsets(&self) -> impl Iterator<Item = usize> {
        let gaps = self.source().gaps.iter().chain(std::iter::repeat(&0)).take(self.code.len());
        gaps.scan(0_usize, |offset, &gap| {
            *offset = offset.saturating_add(gap as usize);
            Some(*offset)
        })
    }

    pub(crate) fn location(&self, pc: Pc) -> Location<'_> {
        let text = &self.source().text;
        let positions = self.positions.get_or_init(|| {
            let mut lines = Lines::new(text);
            self.offsets().map(|offset| lines.advance_to(offset)).collect()
        });
        let Position { line, column, line_span } =
            positions[(pc - self.code.start) as usize].clone();
        Location { file: &self.name, line, column, text: Cow::Borrowed(&text[line_span]) }
    }

    pub(crate) fn unpacked_bytes(&self) -> usize {
        self.block().map_or(0, |(size, _)| size)
    }

    /// The packed source and its unpacked size, unless that is a lie.
    fn block(&self) -> Option<(usize, &[u8])> {
        let (size, block) = lz4_flex::block::uncompressed_size(self.packed.as_deref()?).ok()?;
        // The gaps and labels take less room than the text that they describe.
        let most = block.len().saturating_mul(MAX_PACKING_RATIO).min(2 * MAX_DOCUMENT_BYTES);
        (size <= most).then_some((size, block))
    }

    /// No count is believed that the compiler could not have written, so a forged source can take
    /// only a few times the memory of its unpacked bytes.
    fn unpack(&self) -> Option<Source> {
        let (size, block) = self.block()?;
        let bytes = lz4_flex::block::decompress(block, size).ok()?;
        let (text, rest) = postcard::take_from_bytes::<&str>(&bytes).ok()?;
        let (gaps, rest) = take_list(rest, self.code.len())?;
        let (labels, _) = take_list(rest, text.len() / "<LABEL name='a'/>".len())?;
        Some(Source { text: text.into(), gaps, labels })
    }
}

fn take_list<T: DeserializeOwned>(bytes: &[u8], most: usize) -> Option<(Vec<T>, &[u8])> {
    let length: usize = postcard::from_bytes(bytes).ok()?;
    (length <= most).then(|| postcard::take_from_bytes(bytes).ok())?
}
