//! A checkpoint holds its job's inputs, so only its owner may read it.
//!
//! A change of mode that fails is passed over: some file systems have no modes, and a folder may
//! belong to another user. Elsewhere a file is private from the moment that it is made.

use atomic_write_file::AtomicWriteFile;
use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;
#[cfg(unix)]
use std::{
    fs::{self, Permissions},
    os::unix::fs::{OpenOptionsExt, PermissionsExt},
};

#[cfg(unix)]
const FILE_MODE: u32 = 0o600;
#[cfg(unix)]
const FOLDER_MODE: u32 = 0o700;

pub fn open_private(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    #[cfg(unix)]
    options.mode(FILE_MODE);
    options.open(path).inspect(claim_file)
}

pub fn open_private_atomic(path: &Path) -> io::Result<AtomicWriteFile> {
    let mut options = AtomicWriteFile::options();
    #[cfg(unix)]
    options.mode(FILE_MODE);
    options.open(path).inspect(|file| claim_file(file))
}

/// The umask may have taken the owner's own rights.
fn claim_file(_file: &File) {
    #[cfg(unix)]
    let _ = _file.set_permissions(Permissions::from_mode(FILE_MODE));
}

pub fn claim_new_folder(_path: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(_path, Permissions::from_mode(FOLDER_MODE));
}

/// Takes away the rights of all but the owner.
pub fn restrict(_path: &Path) {
    #[cfg(unix)]
    let _ = _path.metadata().and_then(|found| {
        fs::set_permissions(_path, Permissions::from_mode(found.permissions().mode() & FOLDER_MODE))
    });
}
