//! Finds and reads the document that a `file` attribute names.

use crate::Options;
use crate::problem::{Fallible, Problem};
use oxiri::{Iri, IriRef};
use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::{fmt, fs};
use xvm_bytecode::MAX_DOCUMENT_BYTES;

/// Where a document comes from.
#[derive(Clone)]
pub struct Origin {
    pub address: DocumentAddress,
    /// What the program calls it. This never depends on where the compiler ran.
    pub name: String,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum DocumentAddress {
    File(PathBuf),
    Url(Iri<String>),
}

impl Origin {
    pub fn main(path: &Path) -> Origin {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Origin { address: DocumentAddress::File(path.into()), name }
    }

    /// The document that this one means by `file`.
    pub fn locate(&self, file: &str, options: &Options) -> Fallible<Origin> {
        if options.is_confined {
            return Err(Problem::new("a program that is sent as XML can name no file or URL")
                .help("link it with xvmc, and send the .xvb"));
        }
        let bad_url = |error| Problem::new(format!("`{file}` is not a valid URL: {error}"));
        let path = match &self.address {
            DocumentAddress::File(path) => path,
            // Whatever a downloaded document names is a URL, so it can never reach a local file.
            DocumentAddress::Url(base) => {
                let url = IriRef::parse(file).and_then(|relative| base.resolve(&relative));
                return Origin::download(url.map_err(bad_url)?);
            }
        };
        let folder = path.parent().unwrap_or(path);
        if !file.split_once("://").is_some_and(|(scheme, _)| is_web(scheme)) {
            let found = self.local(folder, file);
            return found.map_err(|error| Problem::new(format!("cannot read `{file}`: {error}")));
        }
        let url = Iri::parse(file.to_owned()).map_err(bad_url)?;
        if options.fetch {
            return Origin::download(url);
        }
        let segment = url.path().rsplit('/').next().unwrap_or_default();
        let segment = percent_decode_str(segment).decode_utf8_lossy();
        if Path::new(&*segment).file_name().is_none_or(|name| *name != *segment) {
            return Err(Problem::new("this URL does not end in a file's name"));
        }
        let mut folders = [folder].into_iter().chain(options.library_dirs.iter().map(|dir| &**dir));
        folders.find_map(|folder| self.local(folder, &segment).ok()).ok_or_else(|| {
            Problem::new(format!("`{segment}` is neither beside this document nor in a -L folder"))
                .help("name its folder with -L, or download it with --fetch")
        })
    }

    fn local(&self, folder: &Path, file: &str) -> io::Result<Origin> {
        let path = folder.join(file);
        // A device or a pipe could keep the compiler waiting for ever.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let name = tidy(&Path::new(&self.name).with_file_name("").join(file));
        Ok(Origin { address: DocumentAddress::File(path), name })
    }

    fn download(url: Iri<String>) -> Fallible<Origin> {
        if !is_web(url.scheme()) {
            return Err(Problem::new("a downloaded document can only name http(s) URLs"));
        }
        Ok(Origin { name: url.to_string(), address: DocumentAddress::Url(url) })
    }

    /// The same for every spelling of one file's path.
    pub fn identity(&self) -> DocumentAddress {
        match &self.address {
            DocumentAddress::File(path) if let Ok(real) = path.canonicalize() => {
                DocumentAddress::File(real)
            }
            other => other.clone(),
        }
    }
}

/// As diagnostics name it: a path that opens from the working directory.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.address {
            DocumentAddress::File(path) => path.display().fmt(f),
            DocumentAddress::Url(_) => f.write_str(&self.name),
        }
    }
}

/// Reads a file, but only one byte more of it than a document may have.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let limit = MAX_DOCUMENT_BYTES as u64 + 1;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn is_web(scheme: &str) -> bool {
    scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")
}

/// The path without `.` and `folder/..`, and with `/` on every system.
fn tidy(path: &Path) -> String {
    let mut parts: Vec<Cow<str>> = Vec::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::RootDir => parts.push("".into()),
            Component::ParentDir
                if parts.last().is_some_and(|last| last != ".." && !last.is_empty()) =>
            {
                parts.pop();
            }
            part => parts.push(part.as_os_str().to_string_lossy()),
        }
    }
    parts.join("/")
}
