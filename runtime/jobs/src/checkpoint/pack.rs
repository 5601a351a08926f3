//! A pack is a file that never changes: pieces end to end, then each one's id and length, then
//! their number. Lengths and that number are little-endian `u32`s.

use super::folder::Name;
use super::privacy::open_private;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use xvm_machine::state::{MAX_PIECE_BYTES, Piece, PieceId};

/// A pack is closed at this size, so that what is no longer needed can be removed pack by pack.
const FULL_BYTES: u64 = 64 << 20;

pub const ENTRY_BYTES: usize = size_of::<PieceId>() + size_of::<u32>();

#[derive(Clone, Copy)]
pub struct PieceLocation {
    pub pack: u64,
    pub offset: u64,
    pub len: u32,
}

/// Where pieces are.
#[derive(Default)]
pub struct Index {
    pub locations: HashMap<PieceId, PieceLocation>,
    /// For each pack, the bytes of all its pieces, needed or not.
    pub sizes: BTreeMap<u64, u64>,
}

/// Writes pieces to new packs.
pub struct PackWriter<'a> {
    folder: &'a Path,
    next_pack: &'a mut u64,
    open: Option<OpenPack>,
    written: Index,
}

struct OpenPack {
    number: u64,
    file: BufWriter<File>,
    len: u64,
    entries: Vec<u8>,
}

impl<'a> PackWriter<'a> {
    pub fn new(folder: &'a Path, next_pack: &'a mut u64) -> PackWriter<'a> {
        PackWriter { folder, next_pack, open: None, written: Index::default() }
    }

    pub fn has(&self, id: PieceId) -> bool {
        self.written.locations.contains_key(&id)
    }

    pub fn append(&mut self, id: PieceId, piece: &Piece) -> io::Result<()> {
        let pack = match &mut self.open {
            Some(pack) => pack,
            None => {
                let number = *self.next_pack;
                *self.next_pack += 1;
                let path = Name::Pack(number).path_in(self.folder);
                let file = open_private(File::options().write(true).create_new(true), &path)?;
                let file = BufWriter::with_capacity(MAX_PIECE_BYTES, file);
                self.open.insert(OpenPack { number, file, len: 0, entries: Vec::new() })
            }
        };
        let len = piece.bytes().len() as u32;
        pack.file.write_all(piece.bytes())?;
        pack.entries.extend(id.0.into_iter().chain(len.to_le_bytes()));
        self.written
            .locations
            .insert(id, PieceLocation { pack: pack.number, offset: pack.len, len });
        pack.len += u64::from(len);
        if pack.len >= FULL_BYTES { self.close() } else { Ok(()) }
    }

    /// What has been written, all of it on the disk.
    pub fn finish(mut self) -> io::Result<Index> {
        self.close().map(|()| self.written)
    }

    fn close(&mut self) -> io::Result<()> {
        let Some(OpenPack { number, mut file, len, entries }) = self.open.take() else {
            return Ok(());
        };
        file.write_all(&entries)?;
        file.write_all(&((entries.len() / ENTRY_BYTES) as u32).to_le_bytes())?;
        self.written.sizes.insert(number, len);
        file.into_inner()?.sync_all()
    }
}
