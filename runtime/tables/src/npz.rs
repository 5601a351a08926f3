//! NumPy's `.npz` files: zip archives with a `.npy` file for each array.

use crate::{Array, Error, Sink, Source, Wanted, npy};
use std::io::{self, Write};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// How an archive starts, and how one with no files does.
pub const MAGICS: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];

const SUFFIX: &str = ".npy";

/// The most names that a message lists.
const LISTED: usize = 20;

pub fn read(
    source: &mut dyn Source,
    wanted: Wanted,
    name: Option<&str>,
    sink: &mut dyn Sink,
) -> Result<Vec<u64>, Error> {
    let damaged = |error| match error {
        ZipError::Io(error) if error.kind() == io::ErrorKind::NotSeekable => {
            Error::new("a .npz file cannot be read from a pipe; give its name")
        }
        other => Error::new(format!("its zip archive cannot be read: {other}")),
    };
    let mut archive = ZipArchive::new(source).map_err(damaged)?;
    let names: Vec<&str> =
        archive.file_names().filter_map(|file| file.strip_suffix(SUFFIX)).collect();
    let listed = || {
        let listed = names
            .iter()
            .take(LISTED)
            .map(|name| format!("`{}`", xvm_bytecode::printable(name.chars())));
        Vec::from_iter(listed.chain((names.len() > LISTED).then(|| "…".into()))).join(", ")
    };
    let name = match (name, &names[..]) {
        (_, []) => return Err(Error::new("it is a zip archive with no .npy file in it")),
        (None, [only]) => only,
        (None, _) => {
            return Err(Error::new(format!(
                "it has the arrays {}; pick one as FILE:NAME",
                listed()
            )));
        }
        (Some(name), _) if names.contains(&name) => name,
        (Some(name), _) => {
            return Err(Error::new(format!("it has no array `{name}`, only {}", listed())));
        }
    };
    let file = format!("{name}{SUFFIX}");
    npy::read(&mut archive.by_name(&file).map_err(damaged)?, wanted, sink)
}

/// The same arrays always give the same bytes.
pub fn write(out: impl Write, arrays: &[(&str, Array)]) -> io::Result<()> {
    let mut archive = ZipWriter::new_stream(out);
    let options =
        SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored).large_file(true);
    for (name, array) in arrays {
        // A program that unpacks the archive would take it for a path.
        if name.contains(|c: char| matches!(c, '/' | '\\' | ':') || c.is_control()) {
            return Err(crate::write::refusal(format!(
                "{name:?} cannot be the name of an array in a .npz file"
            )));
        }
        archive.start_file(format!("{name}{SUFFIX}"), options)?;
        npy::write(&mut archive, array)?;
    }
    archive.finish().map(drop).map_err(io::Error::from)
}
