//! Writes a job's checkpoints one after another, and removes what they no longer need.

use super::error::Problem;
use super::folder::{Folder, Listing, Name, sync_folder};
use super::manifest::{History, Manifest};
use super::pack::{Index, PackWriter};
use super::retention::{HistoryPieces, StatePieces};
use std::collections::BTreeSet;
use std::io;
use std::time::{Duration, SystemTime};
use xvm_bytecode::Program;
use xvm_machine::Console;
use xvm_machine::state::{self, Compression::Auto, Encoder};

/// Output is written without waiting for a checkpoint each time that this much more has gathered.
const OUTPUT_PACK_BYTES: usize = 16 << 20;

/// The most output, compressed, that waits in memory for room on the disk.
const MAX_BACKLOG_BYTES: usize = 256 << 20;

/// A job's state and output at one moment, not yet written.
pub struct Snapshot {
    pub state: Encoder,
    pub is_finished: bool,
    /// What the job has written since the last [`Writer::add_output`].
    pub last_output: Vec<u8>,
    pub taken: SystemTime,
    pub pause: Duration,
}

pub struct Writer {
    pub folder: Folder,
    pub every: Duration,
    history: History,
    /// `None` once it has had to drop output, without which no checkpoint can be made.
    history_pieces: Option<HistoryPieces>,
    /// How much may be unwritten there before the next try.
    write_at: usize,
    /// The pieces of the newest checkpoint's state.
    state_pieces: Index,
    /// The files of each checkpoint that is kept, the oldest first.
    kept: Vec<BTreeSet<Name>>,
    next_checkpoint: u64,
    next_pack: u64,
}

impl Writer {
    /// For a job that is about to start.
    pub fn new(
        folder: Folder,
        every: Duration,
        program: &Program,
        console: &Console,
        seed: u64,
    ) -> io::Result<Writer> {
        let mut history_pieces = HistoryPieces::default();
        let program = state::encode_bytes(program.to_bytes(), &mut history_pieces, Auto)?;
        let inputs = state::encode(console, &mut history_pieces, Auto)?;
        let history = History { seed, program, inputs, ..History::default() };
        Writer::with(folder, every, history, history_pieces, Index::default())
    }

    /// Goes on from checkpoint `number`, whose pieces are in `history_pieces` and `state_pieces`.
    pub fn resumed(
        folder: Folder,
        every: Duration,
        (number, manifest): (u64, Manifest),
        history_pieces: Index,
        state_pieces: Index,
    ) -> Result<Writer, Problem> {
        let mut kept = Vec::new();
        for earlier in Listing::of(&folder.path)?.manifests().take_while(|&other| other < number) {
            match Manifest::read(&folder.path, earlier) {
                Ok(manifest) => kept.push(files(earlier, &manifest)),
                Err(Problem::Damaged(_)) => {}
                Err(problem) => return Err(problem.in_checkpoint(earlier)),
            }
        }
        folder.make_private();
        kept.push(files(number, &manifest));
        let writer = Writer::with(
            folder,
            every,
            manifest.history,
            HistoryPieces::new(history_pieces),
            state_pieces,
        )?;
        let writer = Writer { kept, ..writer };
        // What a kill left half written goes now. A damaged checkpoint stays until it is replaced.
        if writer.next_checkpoint == number + 1 {
            writer.tidy();
        }
        Ok(writer)
    }

    fn with(
        folder: Folder,
        every: Duration,
        history: History,
        history_pieces: HistoryPieces,
        state_pieces: Index,
    ) -> io::Result<Writer> {
        let (mut next_checkpoint, mut next_pack) = (0, 0);
        for name in Listing::of(&folder.path)?.names {
            match name {
                Name::Manifest(number) => next_checkpoint = number + 1,
                Name::Pack(number) => next_pack = number + 1,
            }
        }
        let (history_pieces, write_at, kept) =
            (Some(history_pieces), OUTPUT_PACK_BYTES, Vec::new());
        Ok(Writer {
            folder,
            every,
            history,
            history_pieces,
            write_at,
            state_pieces,
            kept,
            next_checkpoint,
            next_pack,
        })
    }

    pub fn has_checkpoint(&self) -> bool {
        !self.kept.is_empty()
    }

    /// Adds to the output that all later checkpoints hold.
    pub fn add_output(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        let history_pieces = self.history_pieces.as_mut().ok_or_else(given_up)?;
        self.history.output.push(state::encode_bytes(bytes, history_pieces, Auto)?);
        let backlog = history_pieces.unwritten_bytes;
        if backlog < self.write_at {
            return Ok(());
        }
        self.write_at = backlog + OUTPUT_PACK_BYTES;
        let written = self.write_history().inspect_err(|_| self.tidy());
        if written.is_err() && backlog > MAX_BACKLOG_BYTES {
            self.history_pieces = None;
            return Err(given_up());
        }
        written
    }

    /// If this fails, the folder is left with the checkpoints that it had.
    pub fn write(&mut self, snapshot: Snapshot) -> io::Result<()> {
        let number = self.next_checkpoint;
        self.next_checkpoint += 1;
        let manifest = self.commit(number, snapshot).inspect_err(|_| self.tidy())?;
        // The first checkpoint is small, and is kept as a last resort. The one before the newest is
        // for when that is damaged.
        let before = self.kept.pop();
        self.kept.retain(|files| files.contains(&Name::Manifest(0)));
        self.kept.extend(before.into_iter().chain([files(number, &manifest)]));
        self.collect()
    }

    fn commit(&mut self, number: u64, snapshot: Snapshot) -> io::Result<Manifest> {
        let Snapshot { state, is_finished, last_output, taken, pause } = snapshot;
        self.write_history()?;
        let packs = PackWriter::new(&self.folder.path, &mut self.next_pack);
        let mut pieces = StatePieces::new(&self.state_pieces, packs);
        let state = state.seal(&mut pieces, Auto)?;
        let last_output = state::encode_bytes(last_output, &mut pieces, Auto)?;
        let state_pieces = pieces.finish()?;
        let packs = state_pieces.sizes.keys().copied().collect();
        let (every, history) = (self.every, self.history.clone());
        let manifest =
            Manifest { taken, pause, every, history, packs, last_output, state, is_finished };
        if manifest.all_packs().next().is_some() {
            sync_folder(&self.folder.path);
        }
        manifest.write(&self.folder.path, number)?;
        self.state_pieces = state_pieces;
        Ok(manifest)
    }

    fn write_history(&mut self) -> io::Result<()> {
        let history_pieces = self.history_pieces.as_mut().ok_or_else(given_up)?;
        self.history.packs.extend(history_pieces.write(&self.folder.path, &mut self.next_pack)?);
        self.write_at = OUTPUT_PACK_BYTES;
        Ok(())
    }

    fn collect(&self) -> io::Result<()> {
        self.folder.collect(|name| {
            matches!(name, Name::Pack(pack) if self.history.packs.binary_search(&pack).is_ok())
                || self.kept.iter().any(|files| files.contains(&name))
        })
    }

    /// Gives back the room that an unfinished write took. If it cannot, the next write will say so.
    fn tidy(&self) {
        let _ = self.collect();
    }
}

fn files(number: u64, manifest: &Manifest) -> BTreeSet<Name> {
    manifest.all_packs().map(Name::Pack).chain([Name::Manifest(number)]).collect()
}

fn given_up() -> io::Error {
    io::Error::other("too much output was waiting for room on the disk, so this run takes no more")
}
