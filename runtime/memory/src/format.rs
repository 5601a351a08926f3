//! The version of the stored format, and the ways in which reading it can fail.

use crate::budget::Exhausted;
use std::{fmt, io};

/// The first byte of the records that this release writes, and the newest that it reads.
pub const VERSION: u8 = 2;

/// Why a record or a piece cannot be read.
#[derive(Debug)]
pub enum DecodeError {
    /// No release has written these bytes, for this reason.
    Malformed(&'static str),
    /// The record has this version.
    Newer(u8),
    /// The source did not give a piece.
    Missing(io::Error),
    /// The job has not enough memory for it, or is over.
    Exhausted,
}

/// Refuses a record, saying `otherwise`, unless it `holds`.
pub fn require(holds: bool, otherwise: &'static str) -> Result<(), DecodeError> {
    if holds { Ok(()) } else { Err(DecodeError::Malformed(otherwise)) }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            DecodeError::Malformed(why) => f.write_str(why),
            DecodeError::Newer(version) => write!(
                f,
                "it has format version {version}, newer than the {VERSION} that this release reads"
            ),
            DecodeError::Missing(error) => error.fmt(f),
            DecodeError::Exhausted => f.write_str("it needs more memory than the job may use"),
        }
    }
}

impl std::error::Error for DecodeError {}

impl From<Exhausted> for DecodeError {
    fn from(_: Exhausted) -> DecodeError {
        DecodeError::Exhausted
    }
}

impl From<postcard::Error> for DecodeError {
    fn from(_: postcard::Error) -> DecodeError {
        DecodeError::Malformed("a record is cut short or garbled")
    }
}
