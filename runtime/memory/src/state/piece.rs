//! Immutable data that is named by its content, and compressed once.

use super::{DecodeError, Sink, planes, require};
use bytes::Bytes;
use lz4_flex::block;
use serde::{Deserialize, Serialize};
use std::{fmt, io};

/// The most content that a piece has.
pub const MAX_PIECE_BYTES: usize = 256 << 10;

/// The method, then the size of the content and the size of the data, as little-endian `u32`s.
const HEADER_BYTES: usize = 9;
const CONTENT_SIZE: usize = 1;
const DATA_SIZE: usize = 5;

const PLAIN: u8 = 0;
const LZ4: u8 = 1;
/// LZ4 of the content's byte [`planes`].
const LZ4_PLANES: u8 = 2;

/// [`Compression::Auto`] leaves shorter content alone.
const MIN_COMPRESSED_BYTES: usize = 512;

/// It first tries one word in so many of a page, which spares random numbers most of the cost. A
/// prime, so that the sample does not fall on one column of a table.
const SAMPLE_STEP: usize = 11;

/// The BLAKE3 hash of a piece's uncompressed content.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PieceId(pub [u8; 32]);

impl PieceId {
    pub fn of(content: &[u8]) -> PieceId {
        PieceId(blake3::hash(content).into())
    }

    /// What a source says if it has no such piece.
    pub fn not_found(self) -> io::Error {
        io::Error::new(io::ErrorKind::NotFound, format!("piece {self:.16} is missing"))
    }
}

impl fmt::Display for PieceId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&blake3::Hash::from(self.0).to_hex())
    }
}

impl fmt::Debug for PieceId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:.16}")
    }
}

/// A header and data, as they are stored, cached and sent. Cloning it copies nothing.
#[derive(Clone, Debug)]
pub struct Piece(Bytes);

impl Piece {
    /// Refuses a header that does not fit the data. The content is checked when it is used.
    pub fn from_bytes(bytes: Bytes) -> Result<Piece, DecodeError> {
        require(bytes.len() >= HEADER_BYTES, "a piece is cut short")?;
        let piece = Piece(bytes);
        let (content, data) = (piece.content_len(), piece.data().len());
        let is_possible = match piece.0[0] {
            PLAIN => content == data,
            LZ4 | LZ4_PLANES => data <= block::get_maximum_output_size(MAX_PIECE_BYTES),
            _ => return Err(DecodeError::Malformed("a piece has an unknown compression")),
        };
        require(
            is_possible && content <= MAX_PIECE_BYTES && size_at(&piece.0, DATA_SIZE) == data,
            LIE,
        )?;
        Ok(piece)
    }

    /// Takes the first piece off pieces that lie end to end.
    pub fn take_from(bytes: &mut Bytes) -> Result<Piece, DecodeError> {
        let claimed = (bytes.len() >= HEADER_BYTES).then(|| size_at(bytes, DATA_SIZE));
        let len = HEADER_BYTES.saturating_add(claimed.unwrap_or(0));
        Piece::from_bytes(bytes.split_to(len.min(bytes.len())))
    }

    pub fn bytes(&self) -> &Bytes {
        &self.0
    }

    pub fn is_compressed(&self) -> bool {
        self.0[0] != PLAIN
    }

    /// The size before compression.
    pub fn content_len(&self) -> usize {
        size_at(&self.0, CONTENT_SIZE)
    }

    /// The content, if it is that of `id`.
    pub fn unpack<'a>(
        &'a self,
        id: PieceId,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8], DecodeError> {
        let len = self.content_len();
        let content = if self.is_compressed() {
            buffer.resize(2 * len, 0);
            let (unpacked, joined) = buffer.split_at_mut(len);
            require(
                block::decompress_into(self.data(), unpacked).is_ok_and(|got| got == len),
                LIE,
            )?;
            if self.0[0] == LZ4_PLANES {
                planes::join(unpacked, joined);
                joined
            } else {
                unpacked
            }
        } else {
            self.data()
        };
        require(PieceId::of(content) == id, "a piece does not match its checksum")?;
        Ok(content)
    }

    fn new(method: u8, content_len: usize, data: &[u8]) -> Piece {
        let [content_len, data_len] =
            [content_len, data.len()].map(|len| (len as u32).to_le_bytes());
        Piece([&[method][..], &content_len, &data_len, data].concat().into())
    }

    fn data(&self) -> &[u8] {
        &self.0[HEADER_BYTES..]
    }
}

fn size_at(header: &[u8], at: usize) -> usize {
    u32::from_le_bytes(std::array::from_fn(|byte| header[at + byte])) as usize
}

const LIE: &str = "a piece is not of the size that it claims";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Compression {
    /// Skips what is small, or does not shrink by an eighth.
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Bytes,
    /// Mostly numbers of eight bytes.
    Words,
}

/// Makes the pieces that a sink lacks.
pub(super) struct Packer<'a> {
    pub sink: &'a mut dyn Sink,
    compression: Compression,
    planes: Vec<u8>,
    compressed: Vec<u8>,
}

impl<'a> Packer<'a> {
    pub fn new(sink: &'a mut dyn Sink, compression: Compression) -> Packer<'a> {
        Packer { sink, compression, planes: Vec::new(), compressed: Vec::new() }
    }

    pub fn store(&mut self, content: &[u8], kind: Content) -> io::Result<PieceId> {
        let id = PieceId::of(content);
        self.store_as(id, content, kind).map(|()| id)
    }

    pub fn store_as(&mut self, id: PieceId, content: &[u8], kind: Content) -> io::Result<()> {
        if self.sink.has(id) {
            return Ok(());
        }
        let piece = self.compress(content, kind);
        self.sink.put(id, piece.unwrap_or_else(|| Piece::new(PLAIN, content.len(), content)))
    }

    fn compress(&mut self, content: &[u8], kind: Content) -> Option<Piece> {
        let is_worth_it = match self.compression {
            Compression::Always => {
                self.lz4(content, kind);
                true
            }
            Compression::Auto => {
                content.len() >= MIN_COMPRESSED_BYTES
                    && (kind == Content::Bytes || self.shrinks(&sample(content), kind))
                    && self.shrinks(content, kind)
            }
            Compression::Never => false,
        };
        let method = if kind == Content::Words { LZ4_PLANES } else { LZ4 };
        is_worth_it.then(|| Piece::new(method, content.len(), &self.compressed))
    }

    fn shrinks(&mut self, content: &[u8], kind: Content) -> bool {
        self.lz4(content, kind);
        self.compressed.len() <= content.len() / 8 * 7
    }

    /// Leaves the result in `compressed`.
    fn lz4(&mut self, content: &[u8], kind: Content) {
        let content = match kind {
            Content::Bytes => content,
            Content::Words => {
                self.planes.resize(content.len(), 0);
                planes::split(content, &mut self.planes);
                &self.planes
            }
        };
        self.compressed.resize(block::get_maximum_output_size(content.len()), 0);
        let len = block::compress_into(content, &mut self.compressed).expect("any result fits");
        self.compressed.truncate(len);
    }
}

fn sample(words: &[u8]) -> Vec<u8> {
    words
        .as_chunks::<8>()
        .0
        .iter()
        .step_by(SAMPLE_STEP)
        .copied()
        .collect::<Vec<_>>()
        .into_flattened()
}
