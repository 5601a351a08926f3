//! How long a folder keeps pieces: the history's always, and the state's while a checkpoint needs them.

use super::pack::{Index, PackWriter};
use foldhash::HashSet;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use xvm_machine::state::{Piece, PieceId, Sink};

/// A pack with fewer needed bytes than this is small. Past so many of them, they are merged.
const SMALL_PACK_BYTES: u64 = 1 << 20;
const MAX_SMALL_PACKS: usize = 16;

/// The pieces of a job's program, inputs and output. They exist nowhere else, so they wait in memory until they have
/// been written, however often that fails.
#[derive(Default)]
pub struct HistoryPieces {
    known: HashSet<PieceId>,
    unwritten: Vec<(PieceId, Piece)>,
    pub unwritten_bytes: usize,
}

impl HistoryPieces {
    pub fn new(written: Index) -> HistoryPieces {
        HistoryPieces { known: written.locations.into_keys().collect(), ..HistoryPieces::default() }
    }

    /// Gives the numbers of the new packs.
    pub fn write(&mut self, folder: &Path, next_pack: &mut u64) -> io::Result<Vec<u64>> {
        let mut packs = PackWriter::new(folder, next_pack);
        self.unwritten.iter().try_for_each(|(id, piece)| packs.append(*id, piece))?;
        let written = packs.finish()?;
        (self.unwritten, self.unwritten_bytes) = (Vec::new(), 0);
        Ok(written.sizes.into_keys().collect())
    }
}

impl Sink for HistoryPieces {
    fn has(&mut self, id: PieceId) -> bool {
        self.known.contains(&id)
    }

    fn put(&mut self, id: PieceId, piece: Piece) -> io::Result<()> {
        self.known.insert(id);
        self.unwritten_bytes += piece.bytes().len();
        self.unwritten.push((id, piece));
        Ok(())
    }
}

/// The pieces of one checkpoint's state: those of the one before that it still needs, and new ones.
///
/// It claims to lack what lies in a wasteful pack. That is then written again, from memory, and the
/// pack is left to be removed.
pub struct StatePieces<'a> {
    before: &'a Index,
    wasteful: HashSet<u64>,
    kept: Index,
    new: PackWriter<'a>,
}

impl<'a> StatePieces<'a> {
    pub fn new(before: &'a Index, new: PackWriter<'a>) -> StatePieces<'a> {
        StatePieces { before, wasteful: wasteful_packs(before), kept: Index::default(), new }
    }

    /// Where all its pieces are.
    pub fn finish(mut self) -> io::Result<Index> {
        let new = self.new.finish()?;
        self.kept.locations.extend(new.locations);
        self.kept.sizes.extend(new.sizes);
        Ok(self.kept)
    }
}

impl Sink for StatePieces<'_> {
    fn has(&mut self, id: PieceId) -> bool {
        match self
            .before
            .locations
            .get(&id)
            .filter(|location| !self.wasteful.contains(&location.pack))
        {
            Some(&location) => {
                self.kept.locations.insert(id, location);
                self.kept.sizes.insert(location.pack, self.before.sizes[&location.pack]);
                true
            }
            None => self.new.has(id),
        }
    }

    fn put(&mut self, id: PieceId, piece: Piece) -> io::Result<()> {
        self.new.append(id, &piece)
    }
}

/// Those of which over a third is not needed, and the small ones once there are many.
fn wasteful_packs(index: &Index) -> HashSet<u64> {
    let mut needed = BTreeMap::<u64, u64>::new();
    for location in index.locations.values() {
        *needed.entry(location.pack).or_default() += u64::from(location.len);
    }
    let merges =
        needed.values().filter(|&&bytes| bytes < SMALL_PACK_BYTES).count() > MAX_SMALL_PACKS;
    needed.retain(|pack, &mut bytes| {
        3 * bytes < 2 * index.sizes[pack] || (merges && bytes < SMALL_PACK_BYTES)
    });
    needed.into_keys().collect()
}
