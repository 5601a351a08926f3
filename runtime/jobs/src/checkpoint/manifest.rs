//! The file that makes a checkpoint: it is written last, and whole or not at all.

use super::error::Problem;
use super::folder::Name;
use super::privacy::open_private_atomic;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};
use xvm_machine::state::PieceId;

const MAGIC: [u8; 8] = *b"\x89XVC\r\n\x1a\n";

/// The version that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// As [`xvm_machine::state`] makes them.
pub type Record = Vec<u8>;

/// The order of its fields, and of those of its parts, is the format.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub taken: SystemTime,
    /// How long the job's threads stood still for it.
    pub pause: Duration,
    pub every: Duration,
    pub history: History,
    /// Those that hold the pieces of the next two.
    pub packs: Vec<u64>,
    /// The output that follows that of the history.
    pub last_output: Record,
    /// The job's outcome if it has finished, and else its snapshot.
    pub state: Record,
    pub is_finished: bool,
}

/// What every later checkpoint of a job needs too.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History {
    pub seed: u64,
    /// The bytes of a `.xvb`.
    pub program: Record,
    /// The console that the job started with.
    pub inputs: Record,
    pub output: Vec<Record>,
    pub packs: Vec<u64>,
}

impl Manifest {
    /// In every version the magic is followed by the hash of the rest, and that opens with the version.
    pub fn write(&self, folder: &Path, number: u64) -> io::Result<()> {
        let body = postcard::to_allocvec(&(VERSION, self)).map_err(io::Error::other)?;
        let mut file = open_private_atomic(&Name::Manifest(number).path_in(folder))?;
        file.write_all(&[&MAGIC[..], &PieceId::of(&body).0, &body].concat())?;
        file.commit()
    }

    pub fn read(folder: &Path, number: u64) -> Result<Manifest, Problem> {
        let name = Name::Manifest(number);
        let bytes = std::fs::read(name.path_in(folder)).map_err(Problem::reading)?;
        let parts = bytes.strip_prefix(&MAGIC).and_then(<[u8]>::split_first_chunk);
        let (_, body) = (parts.filter(|(hash, body)| PieceId::of(body).0 == **hash))
            .ok_or_else(|| Problem::Damaged(format!("{name} does not match its checksum")))?;
        let malformed = || Problem::Damaged(format!("{name} is malformed"));
        match postcard::take_from_bytes(body) {
            Ok((VERSION, rest)) => {
                postcard::from_bytes(rest).ok().filter(Manifest::is_dated).ok_or_else(malformed)
            }
            Ok((version, _)) if version > VERSION => Err(Problem::Newer),
            _ => Err(malformed()),
        }
    }

    /// Whether it was taken before the year 10000, and so at a time that can be shown.
    fn is_dated(&self) -> bool {
        self.taken < SystemTime::UNIX_EPOCH + Duration::from_secs(253_402_300_800)
    }

    /// Every pack that it needs.
    pub fn all_packs(&self) -> impl Iterator<Item = u64> {
        self.history.packs.iter().chain(&self.packs).copied()
    }
}
