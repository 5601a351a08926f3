//! Writing arrays.

use crate::{npy, npz};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use xvm_bytecode::{DataType, Value, number};

const BUFFER_BYTES: usize = 1 << 16;

/// How arrays are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    Npy,
    /// The only one that holds several.
    Npz,
}

/// Ints and doubles, with the last axis varying fastest.
#[derive(Clone, Copy, Debug)]
pub struct Array<'a> {
    pub values: &'a [Value],
    pub shape: &'a [u64],
    /// It holds all the values. Without one they are `int64` if all are ints, and else `float64`.
    pub data_type: Option<DataType>,
}

impl Format {
    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Format, String> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Ok(Format::Csv),
            Some("tsv") => Ok(Format::Tsv),
            Some("npy") => Ok(Format::Npy),
            Some("npz") => Ok(Format::Npz),
            _ => Err(format!("`{}` must end in .csv, .tsv, .npy or .npz", path.display())),
        }
    }

    /// Writes arrays, each with its name. `out` needs no buffer, and is flushed.
    pub fn write(self, out: &mut dyn Write, arrays: &[(&str, Array)]) -> io::Result<()> {
        arrays.iter().try_for_each(|(_, array)| array.check())?;
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
        match (self, arrays) {
            (Format::Npz, _) => npz::write(&mut out, arrays),
            (Format::Csv, [(_, array)]) => text(&mut out, b',', array),
            (Format::Tsv, [(_, array)]) => text(&mut out, b'\t', array),
            (Format::Npy, [(_, array)]) => npy::write(&mut out, array),
            _ => Err(refusal("only a .npz file holds several arrays".into())),
        }?;
        out.flush()
    }
}

impl Array<'_> {
    fn cells_each(&self) -> u64 {
        self.data_type.map_or(1, DataType::cells)
    }

    fn check(&self) -> io::Result<()> {
        let Array { values, shape, .. } = *self;
        if shape.iter().try_fold(self.cells_each(), |all, &length| all.checked_mul(length))
            != Some(values.len() as u64)
        {
            return Err(refusal(format!(
                "{} values do not make an array of the shape {shape:?}",
                values.len()
            )));
        }
        match values.iter().find(|value| !value.tag.is_number()) {
            Some(other) => {
                Err(refusal(format!("a table holds numbers, not {}", other.tag.describe())))
            }
            None => Ok(()),
        }
    }
}

/// A row holds the last of several axes.
fn text(out: &mut impl Write, separator: u8, array: &Array) -> io::Result<()> {
    let columns =
        array.shape.iter().skip(1).next_back().map_or(1, |&last| last.max(1)) * array.cells_each();
    for row in array.values.chunks(columns as usize) {
        for (column, &value) in (1..).zip(row) {
            write!(out, "{}", number::display_as(value, array.data_type))?;
            out.write_all(&[if column == columns { b'\n' } else { separator }])?;
        }
    }
    Ok(())
}

pub fn refusal(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}
