//! Where a resumed job writes the files that it was started with, and which files it may replace.

use crate::replace::is_stream;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What a checkpoint records of the place where its job was started. The first release recorded
/// nothing, which reads as the default.
#[derive(Default, Serialize, Deserialize)]
pub struct Origin {
    /// An `OsString`, since a name need not be UTF-8. Only the same kind of system can read it.
    folder: serde_json::Value,
    /// The files that the job was told to replace.
    replaces: Vec<Stamp>,
}

/// Tells a file from another, and from itself once it has been changed.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp {
    bytes: u64,
    modified: SystemTime,
}

impl Origin {
    pub fn here<'a>(files: impl Iterator<Item = &'a Path>) -> Origin {
        let folder = std::env::current_dir().ok().map(OsString::from);
        Origin {
            folder: serde_json::to_value(folder).unwrap_or_default(),
            replaces: files.filter_map(Stamp::of).collect(),
        }
    }

    /// What `path` meant when the job started. Where that folder is absent, it is taken from the
    /// current one.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        let folder = OsString::deserialize(&self.folder).map(PathBuf::from);
        folder.ok().filter(|folder| folder.is_dir()).unwrap_or_default().join(path)
    }

    /// Whether there is a file at `path` that the job was not told to replace.
    pub fn must_keep(&self, path: &Path) -> bool {
        let is_replaced = Stamp::of(path).is_some_and(|stamp| self.replaces.contains(&stamp));
        path.symlink_metadata().is_ok() && !is_stream(path) && !is_replaced
    }
}

impl Stamp {
    fn of(path: &Path) -> Option<Stamp> {
        let file = path.metadata().ok()?;
        // An earlier time cannot be stored.
        let modified = file.modified().ok()?.max(SystemTime::UNIX_EPOCH);
        Some(Stamp { bytes: file.len(), modified })
    }
}

/// Whether the file has exactly the bytes that `write` gives.
pub fn holds(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> bool {
    let compare = || {
        let mut comparison = Comparison(BufReader::new(File::open(path)?));
        write(&mut comparison)?;
        comparison.0.fill_buf().map(<[u8]>::is_empty)
    };
    compare().unwrap_or(false)
}

/// Writing fails at the first byte that is not the file's next.
struct Comparison(BufReader<File>);

impl Write for Comparison {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let held = self.0.fill_buf()?;
        let same = held.iter().zip(bytes).take_while(|(held, new)| held == new).count();
        self.0.consume(same);
        Ok(same)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
