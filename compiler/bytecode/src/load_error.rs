//! Why a `.xvb` file is refused.

use crate::{FORMAT_VERSION, Invalid};
use std::{fmt, io};

/// Why a `.xvb` cannot be run. The message reads on from the file's name and a colon.
#[derive(Debug)]
pub enum LoadError {
    Io(io::Error),
    NotBytecode,
    Truncated,
    Altered,
    Newer(u32),
    Malformed,
    NoRoom(u64),
    Invalid(Invalid),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const REMEDY: &str = "copy or compile it again";
        match self {
            LoadError::Io(error) => error.fmt(f),
            LoadError::NotBytecode => f.write_str("this is not a compiled XML-VM program"),
            LoadError::Truncated => write!(f, "the file is truncated; {REMEDY}"),
            LoadError::Altered => {
                write!(f, "the file is damaged or altered: its checksum does not match; {REMEDY}")
            }
            LoadError::Newer(version) => write!(
                f,
                "the file has format version {version}, newer than the {FORMAT_VERSION} that this \
                 release reads; upgrade xvm, or compile the source again"
            ),
            LoadError::Malformed => write!(f, "the file's bytecode is malformed; {REMEDY}"),
            LoadError::NoRoom(bytes) => write!(
                f,
                "the source in it unpacks to {} MiB, for which this process has too little memory",
                bytes >> 20
            ),
            LoadError::Invalid(invalid) => write!(f, "{invalid}; {REMEDY}"),
        }
    }
}

impl std::error::Error for LoadError {}

impl From<io::Error> for LoadError {
    fn from(error: io::Error) -> Self {
        LoadError::Io(error)
    }
}

impl From<postcard::Error> for LoadError {
    fn from(_: postcard::Error) -> Self {
        LoadError::Malformed
    }
}

impl From<Invalid> for LoadError {
    fn from(invalid: Invalid) -> Self {
        LoadError::Invalid(invalid)
    }
}
