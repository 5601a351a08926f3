//! The one encoding of a job's state, for checkpoints and for other nodes.
//!
//! An [`Encoder`] gathers [`Stored`] items and seals them into a small *record*. Pages, and whatever
//! else is large, go to a [`Sink`] as immutable [`Piece`]s that are named by their content. A
//! [`Decoder`] believes nothing: all is checked against the program, and booked in the
//! [`budget`](crate::budget).
//!
//! What the `encode` methods write is the format, which `docs/checkpoints.md` describes. Records of
//! every earlier [`VERSION`] must go on opening.

mod blob;
pub mod cells;
mod decoder;
mod encoder;
mod pages;
mod piece;
mod planes;
mod remote;

pub use decoder::Decoder;
pub use encoder::{Draft, Encoder};
pub use pages::StoredPage;
pub use piece::{Compression, MAX_PIECE_BYTES, Piece, PieceId};
pub(crate) use remote::RemotePage;
pub use remote::RemotePages;

use crate::ChargedVec;
use crate::budget::Exhausted;
use std::collections::HashMap;
use std::hash::BuildHasher;
use std::{fmt, io};
use xvm_bytecode::{Program, Tag, Value};

/// The first byte of the records that this release writes, and the newest that it reads.
pub const VERSION: u8 = 2;

/// What a record can hold.
pub trait Stored: Sized {
    fn encode(&self, to: &mut Encoder);
    fn decode(from: &mut Decoder) -> Result<Self, DecodeError>;
}

/// Where pieces go.
pub trait Sink {
    /// Asked for every piece that a record needs. Those that are not there are then put.
    fn has(&mut self, id: PieceId) -> bool;

    fn put(&mut self, id: PieceId, piece: Piece) -> io::Result<()>;
}

/// Where pieces come from. What it gives is checked against the id.
pub trait Source {
    fn get(&self, id: PieceId) -> io::Result<Piece>;

    /// These pieces will be asked for next, in this order.
    fn expect(&self, _: &[PieceId]) {}

    /// The pages that these pieces hold, in order.
    fn pages(&self, ids: &[PieceId], program: &Program) -> Result<Vec<StoredPage>, DecodeError> {
        self.expect(ids);
        let mut buffer = Vec::new();
        let page = |&id| {
            let piece = self.get(id).map_err(DecodeError::Missing)?;
            StoredPage::new(id, piece.unpack(id, &mut buffer)?, program)
        };
        ids.iter().map(page).collect()
    }
}

/// The record of one item.
pub fn encode(
    item: &impl Stored,
    sink: &mut dyn Sink,
    compression: Compression,
) -> io::Result<Vec<u8>> {
    let mut encoder = Encoder::default();
    encoder.put(item);
    encoder.seal(sink, compression)
}

/// The one item of a record.
pub fn decode<T: Stored>(
    record: &[u8],
    program: &Program,
    source: &dyn Source,
) -> Result<T, DecodeError> {
    let mut decoder = Decoder::open(record, program, source)?;
    let item = decoder.get()?;
    decoder.finish().map(|()| item)
}

/// The record of mere bytes, which need no program.
pub fn encode_bytes(
    bytes: Vec<u8>,
    sink: &mut dyn Sink,
    compression: Compression,
) -> io::Result<Vec<u8>> {
    Encoder::of_bytes(bytes).seal(sink, compression)
}

pub fn decode_bytes(record: &[u8], source: &dyn Source) -> Result<ChargedVec<u8>, DecodeError> {
    decoder::parts(record)?.1.load(source)
}

#[derive(Debug)]
pub enum DecodeError {
    /// No release has written these bytes, for this reason.
    Malformed(&'static str),
    /// The record has this version.
    Newer(u8),
    /// The source did not give a piece.
    Missing(io::Error),
    /// The job has not enough memory for it, or is over.
    Exhausted,
}

/// Refuses a record, saying `otherwise`, unless it `holds`.
pub fn require(holds: bool, otherwise: &'static str) -> Result<(), DecodeError> {
    if holds { Ok(()) } else { Err(DecodeError::Malformed(otherwise)) }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            DecodeError::Malformed(why) => f.write_str(why),
            DecodeError::Newer(version) => write!(
                f,
                "it has format version {version}, newer than the {VERSION} that this release reads"
            ),
            DecodeError::Missing(error) => error.fmt(f),
            DecodeError::Exhausted => f.write_str("it needs more memory than the job may use"),
        }
    }
}

impl std::error::Error for DecodeError {}

impl From<Exhausted> for DecodeError {
    fn from(_: Exhausted) -> DecodeError {
        DecodeError::Exhausted
    }
}

impl From<postcard::Error> for DecodeError {
    fn from(_: postcard::Error) -> DecodeError {
        DecodeError::Malformed("a record is cut short or garbled")
    }
}

impl<S: BuildHasher> Sink for HashMap<PieceId, Piece, S> {
    fn has(&mut self, id: PieceId) -> bool {
        self.contains_key(&id)
    }

    fn put(&mut self, id: PieceId, piece: Piece) -> io::Result<()> {
        self.insert(id, piece);
        Ok(())
    }
}

impl<S: BuildHasher> Source for HashMap<PieceId, Piece, S> {
    fn get(&self, id: PieceId) -> io::Result<Piece> {
        HashMap::get(self, &id).cloned().ok_or_else(|| id.not_found())
    }
}

impl<T: Stored> Stored for Option<T> {
    fn encode(&self, to: &mut Encoder) {
        to.plain(&self.is_some());
        self.iter().for_each(|item| to.put(item));
    }

    fn decode(from: &mut Decoder) -> Result<Self, DecodeError> {
        from.plain::<bool>()?.then(|| from.get()).transpose()
    }
}

impl<T: Stored> Stored for Box<T> {
    fn encode(&self, to: &mut Encoder) {
        T::encode(self, to);
    }

    fn decode(from: &mut Decoder) -> Result<Self, DecodeError> {
        from.get().map(Box::new)
    }
}

impl Stored for Value {
    fn encode(&self, to: &mut Encoder) {
        to.plain(self);
    }

    fn decode(from: &mut Decoder) -> Result<Value, DecodeError> {
        let value: Value = from.plain()?;
        cells::check(value.tag as u8, value.bits, from.program().strings.len())?;
        Ok(if value.tag == Tag::Empty { Value::EMPTY } else { value })
    }
}
