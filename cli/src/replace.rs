//! Writing a file whole or not at all.

use atomic_write_file::AtomicWriteFile;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The new content of a file, which takes its place when it is committed.
pub enum Replacement {
    File(AtomicWriteFile),
    /// A pipe or a device is written to, never replaced.
    Stream,
}

impl Replacement {
    pub fn write(
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Replacement> {
        let buffered = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            write(&mut out).and_then(|()| out.flush())
        };
        if is_stream(path) {
            return buffered(&mut File::options().append(true).open(path)?)
                .map(|()| Replacement::Stream);
        }
        // The file that a link points to is replaced, not the link.
        let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
        buffered(&mut file).map(|()| Replacement::File(file))
    }

    pub fn commit(self) -> io::Result<()> {
        match self {
            Replacement::File(file) => file.commit(),
            Replacement::Stream => Ok(()),
        }
    }
}

/// A descriptor counts even if the shell has pointed it at a file, which may hold the job's lines.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
    is_descriptor || path.exists() && !path.is_file()
}

pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), String> {
    Replacement::write(path, write)
        .and_then(Replacement::commit)
        .map_err(|error| cannot_write(path, &error))
}

/// Before a job starts, so that a wrong path costs no run.
pub fn check_writable(path: &Path) -> Result<(), String> {
    let checked = match path.metadata() {
        Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ if is_stream(path) => Ok(()),
        _ => Replacement::write(path, |_| Ok(())).map(drop),
    };
    checked.map_err(|error| cannot_write(path, &error))
}

pub fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}
