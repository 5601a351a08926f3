//! Reading [packs](super::pack).

use super::folder::Name;
use super::pack::{ENTRY_BYTES, Index, PieceLocation};
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread;
use xvm_machine::lock;
use xvm_machine::state::{DecodeError, MAX_PIECE_BYTES, Piece, PieceId, Source};

const MAX_OPEN_PACKS: usize = 128;

/// How many pages pass between two threads at a time.
const BATCH_PAGES: usize = 32;

/// Gives the pieces of some packs.
pub struct PackReader<'a> {
    folder: &'a Path,
    /// Each with whether it has been asked for.
    locations: HashMap<PieceId, (PieceLocation, AtomicBool)>,
    sizes: BTreeMap<u64, u64>,
    files: Mutex<HashMap<u64, File>>,
}

impl<'a> PackReader<'a> {
    pub fn open(folder: &'a Path, packs: &[u64]) -> io::Result<PackReader<'a>> {
        let (locations, sizes, files) = Default::default();
        let mut reader = PackReader { folder, locations, sizes, files };
        for &pack in packs {
            let mut offset = 0;
            for entry in reader.with_file(pack, read_entries)?.as_chunks::<ENTRY_BYTES>().0 {
                let [id @ .., a, b, c, d] = *entry;
                let len = u32::from_le_bytes([a, b, c, d]);
                reader
                    .locations
                    .insert(PieceId(id), (PieceLocation { pack, offset, len }, false.into()));
                offset += u64::from(len);
            }
            reader.sizes.insert(pack, offset);
        }
        Ok(reader)
    }

    /// The pieces that were read. Nothing has checked the others.
    pub fn into_used(self) -> Index {
        let used = self.locations.into_iter().filter(|(_, (_, is_used))| is_used.load(Relaxed));
        Index {
            locations: used.map(|(id, (location, _))| (id, location)).collect(),
            sizes: self.sizes,
        }
    }

    fn contents(&self, ids: &[PieceId]) -> Result<Vec<Vec<u8>>, DecodeError> {
        let mut buffer = Vec::new();
        let content =
            |&id| Ok(self.get(id).map_err(DecodeError::Missing)?.unpack(id, &mut buffer)?.to_vec());
        ids.iter().map(content).collect()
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
        let mut files = lock(&self.files);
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
        let (location, is_used) = self.locations.get(&id).ok_or_else(|| id.not_found())?;
        is_used.store(true, Relaxed);
        self.with_file(location.pack, |file| {
            let len = (location.len as usize).min(2 * MAX_PIECE_BYTES);
            let piece = Piece::from_bytes(read_at(file, location.offset, len)?.into());
            piece.map_err(|_| ErrorKind::InvalidData.into())
        })
    }

    /// Another thread reads and checks them, which takes about as long as finding them memory.
    fn read(
        &self,
        ids: &[PieceId],
        take: &mut dyn FnMut(&[u8]) -> Result<(), DecodeError>,
    ) -> Result<(), DecodeError> {
        let mut take_all =
            |contents: Result<Vec<Vec<u8>>, _>| contents?.iter().try_for_each(|it| take(it));
        if ids.len() <= BATCH_PAGES {
            return take_all(self.contents(ids));
        }
        thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(4);
            let read = move || {
                ids.chunks(BATCH_PAGES).try_for_each(|ids| sender.send(self.contents(ids))).ok()
            };
            thread::Builder::new().spawn_scoped(scope, read).map_err(DecodeError::Missing)?;
            batches.into_iter().try_for_each(take_all)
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
