//! Making a record.

use super::blob::Blob;
use super::buffers::Snapshot;
use super::{Compression, Sink, Stored, VERSION, pages};
use crate::page::SharedPage;
use crate::piece::Packer;
use serde::Serialize;
use std::io;

/// A snapshot of the items that were put. It shares their pages and freezes their buffers, so making it is quick, and it can
/// be sealed on another thread while they go on changing.
#[derive(Default)]
pub struct Encoder {
    body: Vec<u8>,
    /// In the order in which the body uses them.
    pages: Vec<SharedPage>,
    pub(super) buffers: Snapshot,
    most_bytes: Option<u64>,
    is_too_large: bool,
}

impl Encoder {
    /// Lines are copied, and may be most of a job. If they bring the copy past so many bytes,
    /// sealing fails with [`io::ErrorKind::OutOfMemory`].
    pub fn at_most(bytes: u64) -> Encoder {
        Encoder { most_bytes: Some(bytes), ..Encoder::default() }
    }

    pub(super) fn of_bytes(body: Vec<u8>) -> Encoder {
        Encoder { body, ..Encoder::default() }
    }

    pub fn put<T: Stored>(&mut self, item: &T) {
        item.encode(self);
    }

    /// Adds a value that needs no checking against the program.
    #[inline]
    pub fn plain<T: Serialize + ?Sized>(&mut self, value: &T) {
        append(value, &mut self.body);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.plain(&bytes.len());
        let needed = self.body.len() + bytes.len();
        if let Some(most) = self.most_bytes.filter(|_| needed > self.body.capacity()) {
            self.is_too_large |= needed as u64 > most;
            if self.is_too_large {
                return;
            }
            self.body.reserve_exact(bytes.len() + needed / 8);
        }
        self.body.extend_from_slice(bytes);
    }

    /// Adds the number of `items`, and has `encode` add each.
    pub fn list<I: Iterator + Clone>(
        &mut self,
        items: I,
        mut encode: impl FnMut(&mut Self, I::Item),
    ) {
        self.plain(&items.clone().count());
        items.for_each(|item| encode(self, item));
    }

    pub(crate) fn page(&mut self, page: &SharedPage) {
        self.pages.push(page.clone());
    }

    /// About how many bytes its pages and buffers have.
    pub fn cell_bytes(&self) -> usize {
        self.pages.len() * size_of::<[u64; crate::PAGE_CELLS]>() + self.buffers.bytes()
    }

    /// Gives `sink` the pieces that it lacks, and returns the record, which is under 17 KiB.
    pub fn seal(self, sink: &mut dyn Sink, compression: Compression) -> io::Result<Vec<u8>> {
        self.store_pages(sink, compression)?.seal(sink, compression)
    }

    /// The first half of [`Encoder::seal`], for those who keep pages apart from other pieces.
    pub fn store_pages(self, sink: &mut dyn Sink, compression: Compression) -> io::Result<Draft> {
        if self.is_too_large {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let table = pages::store(self.pages, self.buffers, &mut Packer::new(sink, compression))?;
        Ok(Draft { table, body: self.body })
    }
}

/// A record whose pages have been stored.
pub struct Draft {
    /// Apart from the body, so that tasks which clone the same cells share its pieces.
    table: Vec<u8>,
    body: Vec<u8>,
}

impl Draft {
    pub fn seal(self, sink: &mut dyn Sink, compression: Compression) -> io::Result<Vec<u8>> {
        let (mut packer, mut record) = (Packer::new(sink, compression), vec![VERSION]);
        for part in [self.table, self.body] {
            Blob::store(part, &mut packer, &mut record)?;
        }
        Ok(record)
    }
}

#[inline]
pub(super) fn append<T: Serialize + ?Sized>(value: &T, bytes: &mut Vec<u8>) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("a list knows its length");
}
