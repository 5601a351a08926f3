//! A pack is a file that never changes: pieces end to end, then each one's id and length, then
//! their number. Lengths and that number are little-endian `u32`s.

use super::folder::Name;
use foldhash::HashMap;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use xvm_machine::state::{MAX_PIECE_BYTES, Piece, PieceId, Source};

/// A pack is closed at this size, so that what is no longer needed can be removed pack by pack.
const FULL_BYTES: u64 = 64 << 20;

const ENTRY_BYTES: usize = size_of::<PieceId>() + size_of::<u32>();

const MAX_OPEN_PACKS: usize = 128;

#[derive(Clone, Copy)]
pub struct Place {
    pub pack: u64,
    offset: u64,
    pub len: u32,
}

/// Where pieces are.
#[derive(Default)]
pub struct Index {
    pub places: HashMap<PieceId, Place>,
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
        self.written.places.contains_key(&id)
    }

    pub fn append(&mut self, id: PieceId, piece: &Piece) -> io::Result<()> {
        let pack = match &mut self.open {
            Some(pack) => pack,
            None => {
                let number = *self.next_pack;
                *self.next_pack += 1;
                let file = File::create_new(Name::Pack(number).path_in(self.folder))?;
                let file = BufWriter::with_capacity(MAX_PIECE_BYTES, file);
                self.open.insert(OpenPack { number, file, len: 0, entries: Vec::new() })
            }
        };
        let len = piece.bytes().len() as u32;
        pack.file.write_all(piece.bytes())?;
        pack.entries.extend(id.0.into_iter().chain(len.to_le_bytes()));
        self.written.places.insert(id, Place { pack: pack.number, offset: pack.len, len });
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

/// Gives the pieces of some packs.
pub struct PackReader<'a> {
    folder: &'a Path,
    /// Each with whether it has been asked for.
    places: HashMap<PieceId, (Place, Cell<bool>)>,
    sizes: BTreeMap<u64, u64>,
    files: RefCell<HashMap<u64, File>>,
}

impl<'a> PackReader<'a> {
    pub fn open(folder: &'a Path, packs: &[u64]) -> io::Result<PackReader<'a>> {
        let (places, sizes, files) = Default::default();
        let mut reader = PackReader { folder, places, sizes, files };
        for &pack in packs {
            let mut offset = 0;
            for entry in reader.with_file(pack, read_entries)?.as_chunks::<ENTRY_BYTES>().0 {
                let [id @ .., a, b, c, d] = *entry;
                let len = u32::from_le_bytes([a, b, c, d]);
                reader.places.insert(PieceId(id), (Place { pack, offset, len }, Cell::new(false)));
                offset += u64::from(len);
            }
            reader.sizes.insert(pack, offset);
        }
        Ok(reader)
    }

    /// The pieces that were read. Nothing has checked the others.
    pub fn into_used(self) -> Index {
        let used = self.places.into_iter().filter(|(_, (_, is_used))| is_used.get());
        Index { places: used.map(|(id, (place, _))| (id, place)).collect(), sizes: self.sizes }
    }

    /// Files stay open, so that a job which goes on and removes them does not disturb a reader.
    fn with_file<T>(
        &self,
        pack: u64,
        read: impl FnOnce(&mut File) -> io::Result<T>,
    ) -> io::Result<T> {
        let name = Name::Pack(pack);
        let named = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => io::Error::new(error.kind(), format!("{name} is missing")),
            ErrorKind::UnexpectedEof | ErrorKind::InvalidData => {
                io::Error::new(error.kind(), format!("{name} is cut short or garbled"))
            }
            _ => error,
        };
        let mut files = self.files.borrow_mut();
        let mut file = match files.remove(&pack) {
            Some(file) => file,
            None => File::open(name.path_in(self.folder)).map_err(named)?,
        };
        let result = read(&mut file).map_err(named);
        if files.len() == MAX_OPEN_PACKS {
            files.clear();
        }
        files.insert(pack, file);
        result
    }
}

impl Source for PackReader<'_> {
    fn get(&self, id: PieceId) -> io::Result<Piece> {
        let (place, is_used) = self.places.get(&id).ok_or_else(|| id.not_found())?;
        is_used.set(true);
        self.with_file(place.pack, |file| {
            let len = (place.len as usize).min(2 * MAX_PIECE_BYTES);
            let piece = Piece::from_bytes(read_at(file, place.offset, len)?.into());
            piece.map_err(|_| ErrorKind::InvalidData.into())
        })
    }
}

fn read_entries(file: &mut File) -> io::Result<Vec<u8>> {
    let before = |end: u64, len| end.checked_sub(len as u64).ok_or(ErrorKind::UnexpectedEof);
    let mut count = [0; size_of::<u32>()];
    let count_at = before(file.metadata()?.len(), count.len())?;
    file.seek(SeekFrom::Start(count_at))?;
    file.read_exact(&mut count)?;
    let len = (u32::from_le_bytes(count) as usize).saturating_mul(ENTRY_BYTES);
    read_at(file, before(count_at, len)?, len)
}

fn read_at(file: &mut File, offset: u64, len: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; len];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}
