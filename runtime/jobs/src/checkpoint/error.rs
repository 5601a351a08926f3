//! Why a folder cannot be used.

use super::folder::Name;
use super::manifest::VERSION;
use std::fmt;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use xvm_bytecode::LoadError;
use xvm_machine::state::DecodeError;

/// Why a checkpoint folder cannot be used. Displayed, it names the folder and says what to do.
#[derive(Debug)]
pub struct CheckpointError {
    folder: PathBuf,
    problem: Problem,
}

#[derive(Debug)]
pub enum Problem {
    Io(io::Error),
    InUse,
    HoldsJob,
    /// It holds this, which is no part of a checkpoint.
    HoldsOther(PathBuf),
    NoCheckpoint,
    /// The checkpoint of this number may be whole, so nothing may take its place.
    Unreadable(u64, io::Error),
    /// For this reason. An earlier checkpoint may be whole.
    Damaged(String),
    AllDamaged,
    Newer,
    OutOfMemory,
}

impl Problem {
    pub fn of(self, folder: &Path) -> CheckpointError {
        CheckpointError { folder: folder.to_owned(), problem: self }
    }

    /// For a problem in reading checkpoint `number`.
    pub fn in_checkpoint(self, number: u64) -> Problem {
        match self {
            Problem::Io(error) => Problem::Unreadable(number, error),
            other => other,
        }
    }

    /// For an error in reading a checkpoint's file. One that may pass, such as a lack of permission
    /// or a network disk's I/O error, must not make a job fall back and lose work.
    pub fn reading(error: io::Error) -> Problem {
        use ErrorKind::{InvalidData, NotFound, UnexpectedEof};
        if matches!(error.kind(), NotFound | UnexpectedEof | InvalidData) {
            Problem::Damaged(error.to_string())
        } else {
            Problem::Io(error)
        }
    }
}

impl fmt::Display for CheckpointError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: ", self.folder.display())?;
        match &self.problem {
            Problem::Io(error) => write!(f, "cannot use it for checkpoints: {error}"),
            Problem::InUse => f.write_str("another process is using this checkpoint folder"),
            Problem::HoldsJob => f.write_str(
                "this folder already holds a job; go on with that by `xvm resume`, or name a new \
                 or empty folder",
            ),
            Problem::HoldsOther(name) => write!(
                f,
                "this folder is not empty: it holds `{}`; name a new or empty folder for checkpoints",
                name.display()
            ),
            Problem::NoCheckpoint => f.write_str("there is no checkpoint in this folder"),
            Problem::Unreadable(number, error) => write!(
                f,
                "cannot read checkpoint {number}: {error}; try again, or move {} out of the folder \
                 to do without it",
                Name::Manifest(*number)
            ),
            Problem::Damaged(why) => write!(f, "the checkpoint is damaged: {why}"),
            Problem::AllDamaged => f.write_str("every checkpoint in this folder is damaged"),
            Problem::Newer => write!(
                f,
                "the checkpoint has a newer format than version {VERSION}, which this release \
                 reads; upgrade xvm"
            ),
            Problem::OutOfMemory => f.write_str(
                "the checkpoint needs more memory than the job may use; --max-memory sets that limit",
            ),
        }
    }
}

impl std::error::Error for CheckpointError {}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Problem {
        Problem::Io(error)
    }
}

impl From<DecodeError> for Problem {
    fn from(error: DecodeError) -> Problem {
        match error {
            DecodeError::Malformed(why) => Problem::Damaged(why.into()),
            DecodeError::Newer(_) => Problem::Newer,
            DecodeError::Missing(error) => Problem::reading(error),
            DecodeError::Exhausted => Problem::OutOfMemory,
        }
    }
}

impl From<LoadError> for Problem {
    fn from(error: LoadError) -> Problem {
        match error {
            LoadError::Newer(_) => Problem::Newer,
            LoadError::NoRoom(_) => Problem::OutOfMemory,
            _ => Problem::Damaged("its program is malformed".into()),
        }
    }
}
