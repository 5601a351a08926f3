//! Reading a record.

use super::blob::Blob;
use super::buffers::Decoded;
use super::{DecodeError, Source, Stored, VERSION, pages, require};
use crate::page::SharedPage;
use crate::{ChargedVec, budget};
use serde::de::DeserializeOwned;
use xvm_bytecode::{Instr, Pc, Program};

/// Gives a record's items in the order in which they were put.
pub struct Decoder<'p> {
    program: &'p Program,
    version: u8,
    body: ChargedVec<u8>,
    /// How much of the body has been read.
    read: usize,
    /// Those that are still to be used, the last first.
    pages: ChargedVec<SharedPage>,
    pub(super) buffers: Decoded,
}

impl<'p> Decoder<'p> {
    /// Gets and checks all the pieces that the record needs.
    pub fn open(
        record: &[u8],
        program: &'p Program,
        source: &dyn Source,
    ) -> Result<Decoder<'p>, DecodeError> {
        let (table, body) = parts(record)?;
        let (mut pages, buffers) = pages::load(&table.load(source)?, program, source)?;
        pages.reverse();
        Ok(Decoder {
            program,
            version: record[0],
            body: body.load(source)?,
            read: 0,
            pages,
            buffers,
        })
    }

    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// The record's, which may be below [`VERSION`].
    pub fn version(&self) -> u8 {
        self.version
    }

    pub fn get<T: Stored>(&mut self) -> Result<T, DecodeError> {
        T::decode(self)
    }

    #[inline]
    pub fn plain<T: DeserializeOwned>(&mut self) -> Result<T, DecodeError> {
        // Whatever grows while it is decoded reads on, and is stopped here.
        budget::check()?;
        let (value, rest) = postcard::take_from_bytes(&self.body[self.read..])?;
        self.read = self.body.len() - rest.len();
        Ok(value)
    }

    pub fn bytes(&mut self) -> Result<&[u8], DecodeError> {
        let len = self.count()?;
        self.read += len;
        Ok(&self.body[self.read - len..self.read])
    }

    /// The number of things that follow, each of which takes a byte at least.
    pub fn count(&mut self) -> Result<usize, DecodeError> {
        let count = self.plain()?;
        require(count <= self.body.len() - self.read, "a list is longer than its record")?;
        Ok(count)
    }

    pub fn list<T>(
        &mut self,
        mut decode: impl FnMut(&mut Self) -> Result<T, DecodeError>,
    ) -> Result<ChargedVec<T>, DecodeError> {
        let mut items = ChargedVec::new();
        for _ in 0..self.count()? {
            items.push(decode(self)?);
        }
        Ok(items)
    }

    /// Refuses a record that holds more than was read.
    pub fn finish(self) -> Result<(), DecodeError> {
        require(self.read == self.body.len() && self.pages.is_empty(), "a record is too long")
    }

    /// A number that can go on counting without an overflow.
    pub fn counter(&mut self) -> Result<u64, DecodeError> {
        let count = self.plain()?;
        require(count < u64::MAX / 2, "a count is impossibly high").map(|()| count)
    }

    pub fn instruction(&self, pc: Pc) -> Result<&'p Instr, DecodeError> {
        let outside = DecodeError::Malformed("a place lies outside the program");
        self.program.code.get(pc as usize).ok_or(outside)
    }

    pub(crate) fn page(&mut self) -> Result<SharedPage, DecodeError> {
        self.pages.pop().ok_or(DecodeError::Malformed("a record lacks a page"))
    }
}

/// A record's table of pages, and its body.
pub(super) fn parts(record: &[u8]) -> Result<(Blob<'_>, Blob<'_>), DecodeError> {
    let (version, parts): (u8, _) = postcard::take_from_bytes(record)?;
    if version > VERSION {
        return Err(DecodeError::Newer(version));
    }
    let (parts, rest) = postcard::take_from_bytes(parts)?;
    require(version > 0 && rest.is_empty(), "this is not a record").map(|()| parts)
}
