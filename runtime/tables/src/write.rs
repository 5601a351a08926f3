//! Writing an array.

use crate::exact_double;
use npyz::{AutoSerialize, WriteOptions, WriterBuilder};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use xvm_bytecode::{Tag, Value};

const BUFFER_BYTES: usize = 1 << 16;

/// How an array is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    Npy,
}

impl Format {
    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Format, String> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Ok(Format::Csv),
            Some("tsv") => Ok(Format::Tsv),
            Some("npy") => Ok(Format::Npy),
            _ => Err(format!("`{}` must end in .csv, .tsv or .npy", path.display())),
        }
    }

    /// Writes ints and doubles in rows of `columns`. `out` needs no buffer, and is flushed.
    pub fn write(self, out: &mut dyn Write, columns: u64, values: &[Value]) -> io::Result<()> {
        if columns == 0 || !(values.len() as u64).is_multiple_of(columns) {
            let count = values.len();
            return Err(refusal(format!("{count} values do not fill rows of {columns} columns")));
        }
        if let Some(other) = values.iter().find(|value| !value.tag.is_number()) {
            return Err(refusal(format!("a table holds numbers, not {}", other.tag.describe())));
        }
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
        match self {
            Format::Csv => text(&mut out, b',', columns, values),
            Format::Tsv => text(&mut out, b'\t', columns, values),
            Format::Npy => npy(&mut out, columns, values),
        }?;
        out.flush()
    }
}

fn text(out: &mut impl Write, separator: u8, columns: u64, values: &[Value]) -> io::Result<()> {
    for row in values.chunks(columns as usize) {
        for (column, value) in (1..).zip(row) {
            match value.tag {
                Tag::Int => write!(out, "{}", value.as_int()),
                _ => write!(out, "{:?}", value.as_double()),
            }?;
            out.write_all(&[if column == columns { b'\n' } else { separator }])?;
        }
    }
    Ok(())
}

fn npy(out: &mut impl Write, columns: u64, values: &[Value]) -> io::Result<()> {
    let shape = [values.len() as u64 / columns, columns];
    let shape = if columns == 1 { &shape[..1] } else { &shape };
    if values.iter().all(|value| value.tag == Tag::Int) {
        return npy_of(out, shape, values.iter().map(|value| value.as_int()));
    }
    if let Some(int) = values.iter().find(|&&value| exact_double(value).is_none()) {
        return Err(refusal(format!(
            "an array with doubles is written as float64, which cannot hold the int {} exactly; \
             write it as CSV",
            int.as_int()
        )));
    }
    npy_of(out, shape, values.iter().filter_map(|value| value.to_double()))
}

fn npy_of<T: AutoSerialize>(
    out: impl Write,
    shape: &[u64],
    numbers: impl Iterator<Item = T>,
) -> io::Result<()> {
    let mut file = WriteOptions::new().default_dtype().shape(shape).writer(out).begin_nd()?;
    file.extend(numbers)?;
    file.finish()
}

fn refusal(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}
