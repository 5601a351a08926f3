//! The one encoding of a job's state, for checkpoints and for other nodes.
//!
//! An [`Encoder`] gathers [`Stored`] items and seals them into a small *record*. Pages, and whatever
//! else is large, go to a [`Sink`] as immutable [`Piece`]s that are named by their content. A
//! [`Decoder`] trusts nothing: all is checked against the program, and booked in the
//! [`budget`](crate::budget).
//!
//! What the `encode` methods write is the format, which `docs/checkpoints.md` describes. Records of
//! every earlier [`VERSION`] must go on opening.

mod blob;
mod buffers;
pub mod cells;
mod decoder;
mod encoder;
mod pages;
mod remote;

pub use crate::format::{DecodeError, VERSION, require};
pub use crate::piece::{Compression, MAX_PIECE_BYTES, Piece, PieceId, Sink};
pub use decoder::Decoder;
pub use encoder::{Draft, Encoder};
pub use remote::RemotePages;

use crate::ChargedVec;
use std::collections::HashMap;
use std::hash::BuildHasher;
use std::io;
use xvm_bytecode::{Program, Tag, Value};

/// What a record can hold.
pub trait Stored: Sized {
    fn encode(&self, to: &mut Encoder);
    fn decode(from: &mut Decoder) -> Result<Self, DecodeError>;
}

/// Where pieces come from. What it gives is checked against the id.
pub trait Source {
    fn get(&self, id: PieceId) -> io::Result<Piece>;

    /// These pieces will be asked for next, in this order.
    fn expect(&self, _: &[PieceId]) {}

    /// Gives `take` the content of each of these pieces, in order.
    fn read(
        &self,
        ids: &[PieceId],
        take: &mut dyn FnMut(&[u8]) -> Result<(), DecodeError>,
    ) -> Result<(), DecodeError> {
        self.expect(ids);
        let mut buffer = Vec::new();
        ids.iter().try_for_each(|&id| {
            take(self.get(id).map_err(DecodeError::Missing)?.unpack(id, &mut buffer)?)
        })
    }

    /// What will fetch this page or chunk when it is first touched, if it need not be read now.
    fn defers(&self, _: PieceId) -> Option<&RemotePages> {
        None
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
