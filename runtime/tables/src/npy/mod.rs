//! NumPy's `.npy` files.

mod items;
mod write;

pub use write::write;

use crate::{Error, Sink, Wanted};
use items::{FileType, NpyArray};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use std::io::{self, Read};
use xvm_bytecode::{DataType, MAX_AXES};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit.
const MAX_HEADER_BYTES: u64 = 10_000;

pub fn read(source: &mut dyn Read, wanted: Wanted, sink: &mut dyn Sink) -> Result<Vec<u64>, Error> {
    let header = header(source)?;
    let DType::Plain(item) = header.dtype() else { return Err(not_numbers(&header)) };
    let named = |data_type: &&DataType| descriptor(**data_type)[1..] == item.to_string()[1..];
    let file_type = match (DataType::ALL.iter().find(named), item.type_char(), item.size_field()) {
        (Some(&data_type), ..) => FileType::Named(data_type),
        (_, TypeChar::Float, 2) => FileType::Half,
        (_, TypeChar::Float | TypeChar::Complex, _) => {
            let advice = "a longdouble differs from one machine to the next; save it with .astype('float64')";
            return Err(Error::new(advice));
        }
        _ => return Err(not_numbers(&header)),
    };
    let (shape, each) = (header.shape(), file_type.cells());
    if each != wanted.data_type.map_or(1, DataType::cells) {
        return Err(Error::new(match each {
            1 => {
                "its numbers are real, and the program takes complex ones; save it with .astype(complex)"
            }
            _ => "its numbers are complex, and the program takes real ones",
        }));
    }
    // An empty array's other axes count too, since the program is told their lengths.
    let most = shape.iter().try_fold(each, |all, &length| all.checked_mul(length.max(1)));
    let most = most.filter(|&most| most <= 1 << 32 && shape.len() <= MAX_AXES);
    let most = most.ok_or_else(|| Error::new("it has more values than a task has cells"))?;
    let array = NpyArray {
        shape,
        len: if shape.contains(&0) { 0 } else { most as usize },
        file_type,
        is_by_column: header.order() == Order::Fortran
            && shape.iter().filter(|&&it| it > 1).count() > 1,
        is_swapped: item.endianness() == Endianness::Big,
    };
    array.read(source, wanted, sink)?;
    match source.read(&mut [0])? {
        0 => Ok(shape.to_vec()),
        _ => Err(Error::new("the file goes on after the array; save one array in a file")),
    }
}

/// The type as a little-endian header has it.
fn descriptor(data_type: DataType) -> String {
    let kind = &<&str>::from(data_type)[..1];
    let bytes = data_type.element().bytes() as u64 * data_type.cells();
    format!("{}{kind}{bytes}", if bytes == 1 { '|' } else { '<' })
}

/// The library is shown only a short, flat header: it would allocate whatever length the file
/// claims, and its parser's time grows steeply with nesting.
fn header(source: &mut dyn Read) -> Result<NpyHeader, Error> {
    let mut bytes = vec![0; MAGIC.len() + 2];
    fill(source, &mut bytes)?;
    let mut len = [0; 8];
    let len_bytes = if bytes[MAGIC.len()] == 1 { 2 } else { 4 };
    fill(source, &mut len[..len_bytes])?;
    bytes.extend(&len[..len_bytes]);
    let (start, len) = (bytes.len(), u64::from_le_bytes(len));
    source.take(len.min(MAX_HEADER_BYTES)).read_to_end(&mut bytes)?;
    let brackets = bytes[start..].iter().filter(|byte| b"{[(".contains(byte)).count();
    if brackets > 3 {
        return Err(Error::new("it is a structured array; save one field of it"));
    }
    if (bytes.len() - start) as u64 != len {
        return Err(Error::new("its .npy header is cut short or too long"));
    }
    NpyHeader::from_reader(&bytes[..]).map_err(|_| Error::new("its .npy header is damaged"))
}

fn not_numbers(header: &NpyHeader) -> Error {
    Error::new(format!("its dtype is {}, not an integer or float type", header.dtype().descr()))
}

fn fill(source: &mut dyn Read, bytes: &mut [u8]) -> Result<(), Error> {
    source.read_exact(bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::new("the file ends before the array does"),
        _ => error.into(),
    })
}
