//! The files in a checkpoint folder, and the lock on it.

use super::error::Problem;
use super::privacy::{self, open_private};
use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::{fmt, io};

const LOCK: &str = "xvm.lock";

/// A file that holds part of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    /// These sort first, and are removed first, so that none outlives its packs.
    Manifest(u64),
    Pack(u64),
}

impl Name {
    fn parse(text: &str) -> Option<Name> {
        // Far enough below the largest number that counting on from it cannot overflow.
        let number = text.split_once('-')?.1.parse().ok().filter(|&number| number < 1 << 60)?;
        [Name::Manifest(number), Name::Pack(number)]
            .into_iter()
            .find(|name| name.to_string() == text)
    }

    pub fn path_in(self, folder: &Path) -> PathBuf {
        folder.join(self.to_string())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Name::Manifest(number) => write!(f, "checkpoint-{number:06}"),
            Name::Pack(number) => write!(f, "pack-{number:06}"),
        }
    }
}

/// What a folder holds, apart from its lock.
#[derive(Default)]
pub struct Listing {
    /// In order.
    pub names: Vec<Name>,
    /// The manifests that a kill left half written.
    unfinished: Vec<PathBuf>,
    /// Never touched.
    foreign: Vec<PathBuf>,
    has_lock: bool,
}

impl Listing {
    pub fn of(folder: &Path) -> io::Result<Listing> {
        let mut listing = Listing::default();
        for entry in fs::read_dir(folder)? {
            let name = entry?.file_name();
            match name.to_str().and_then(Name::parse) {
                Some(name) => listing.names.push(name),
                None if name == LOCK => listing.has_lock = true,
                None if is_unfinished(&name) => listing.unfinished.push(name.into()),
                None => listing.foreign.push(name.into()),
            }
        }
        listing.names.sort_unstable();
        Ok(listing)
    }

    /// The numbers of the checkpoints, the oldest first.
    pub fn manifests(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.names.iter().filter_map(|name| match name {
            Name::Manifest(number) => Some(*number),
            Name::Pack(_) => None,
        })
    }

    /// Packs beside a lock, with no checkpoint, are those of a job that was killed before it started.
    fn check_vacant(&self) -> Result<(), Problem> {
        let stray =
            self.names.first().filter(|_| !self.has_lock).map(|name| name.to_string().into());
        match self.foreign.first().cloned().or(stray) {
            _ if self.manifests().next().is_some() => Err(Problem::HoldsJob),
            Some(name) => Err(Problem::HoldsOther(name)),
            None => Ok(()),
        }
    }
}

/// `atomic-write-file` first writes `NAME` as `.NAME.SUFFIX`.
fn is_unfinished(name: &OsStr) -> bool {
    let stem = name.to_str().and_then(|name| name.strip_prefix('.')?.split_once('.'));
    stem.is_some_and(|(stem, _)| Name::parse(stem).is_some())
}

/// A folder that only this process writes to. The system lifts the lock however the process ends.
pub struct Folder {
    pub path: PathBuf,
    _lock: File,
}

impl Folder {
    /// For a new job. A folder that is refused is left as it was.
    pub fn create(path: &Path) -> Result<Folder, Problem> {
        if !path.exists() {
            fs::create_dir_all(path)?;
            privacy::claim_new_folder(path);
        }
        let listing = Listing::of(path)?;
        if !listing.has_lock {
            listing.check_vacant()?;
        }
        let folder = Folder::lock(path)?;
        Listing::of(path)?.check_vacant()?;
        folder.make_private();
        // Or a power failure could lose the folder with all that is synced inside it.
        sync_folder(&path.join(".."));
        Ok(folder)
    }

    /// For a job that is resumed.
    pub fn open(path: &Path) -> Result<Folder, Problem> {
        Listing::of(path)?.manifests().next().ok_or(Problem::NoCheckpoint)?;
        Folder::lock(path)
    }

    fn lock(path: &Path) -> Result<Folder, Problem> {
        let lock = open_private(File::options().append(true).create(true), &path.join(LOCK))?;
        match lock.try_lock() {
            Ok(()) => Ok(Folder { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(Problem::InUse),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Shuts other users out of the job's files, and out of the folder unless it holds others too.
    pub fn make_private(&self) {
        let Ok(Listing { names, foreign, .. }) = Listing::of(&self.path) else { return };
        let files = names.iter().map(|name| name.path_in(&self.path));
        let folder = foreign.is_empty().then(|| self.path.clone());
        files.chain([self.path.join(LOCK)]).chain(folder).for_each(|path| privacy::restrict(&path));
    }

    /// Removes the job's files that are not needed.
    pub fn collect(&self, is_needed: impl Fn(Name) -> bool) -> io::Result<()> {
        let Listing { names, unfinished, .. } = Listing::of(&self.path)?;
        let unneeded = names.into_iter().filter(|&name| !is_needed(name));
        let unneeded = unneeded.map(|name| name.path_in(&self.path));
        let unfinished = unfinished.iter().map(|name| self.path.join(name));
        unneeded.chain(unfinished).try_for_each(fs::remove_file)
    }
}

/// Makes the names in a folder durable. One that cannot be opened or synced is used all the same.
pub fn sync_folder(path: &Path) {
    let _ = File::open(path).and_then(|folder| folder.sync_all());
}
