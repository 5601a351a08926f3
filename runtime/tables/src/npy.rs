//! Reading NumPy's `.npy` files.

use crate::{Error, Sink, exact_double, exact_int};
use memmap2::MmapMut;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use std::io::{self, Read};
use xvm_bytecode::arith::quiet;
use xvm_bytecode::{Tag, Value};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit.
const MAX_HEADER_BYTES: u64 = 10_000;

/// How many values are converted at a time. They stay in the processor's cache.
const BATCH: usize = 8192;

const CUT_SHORT: &str = "the file ends before the array does";

pub fn read(source: &mut dyn Read, tag: Tag, sink: &mut dyn Sink) -> Result<u64, Error> {
    let header = header(source)?;
    let (rows, columns) = match *header.shape() {
        [] => (1, 1),
        [rows] => (rows, 1),
        [rows, columns] => (rows, columns),
        ref shape => {
            let count = shape.len();
            return Err(Error::new(format!("it has {count} dimensions; reshape it to 1 or 2")));
        }
    };
    let len = rows.checked_mul(columns).filter(|&len| len <= 1 << 32 && columns <= 1 << 32);
    let len = len.ok_or_else(|| Error::new("it has more values than a task has cells"))? as usize;
    let is_by_column = header.order() == Order::Fortran && rows > 1 && columns > 1;
    let DType::Plain(item) = header.dtype() else { return Err(not_numbers(&header)) };
    let is_swapped = item.endianness() == Endianness::Big;
    let array =
        NpyArray { source, sink, tag, len, columns: columns as usize, is_by_column, is_swapped };
    match (item.type_char(), item.size_field()) {
        (TypeChar::Bool, 1) => array.read(|[byte]| i64::from(byte != 0)),
        (TypeChar::Int, 1) => array.read(|bytes| i64::from(i8::from_le_bytes(bytes))),
        (TypeChar::Int, 2) => array.read(|bytes| i64::from(i16::from_le_bytes(bytes))),
        (TypeChar::Int, 4) => array.read(|bytes| i64::from(i32::from_le_bytes(bytes))),
        (TypeChar::Int, 8) => array.read(i64::from_le_bytes),
        (TypeChar::Uint, 1) => array.read(|[byte]| i64::from(byte)),
        (TypeChar::Uint, 2) => array.read(|bytes| i64::from(u16::from_le_bytes(bytes))),
        (TypeChar::Uint, 4) => array.read(|bytes| i64::from(u32::from_le_bytes(bytes))),
        (TypeChar::Uint, 8) => array.read(u64::from_le_bytes),
        (TypeChar::Float, 2) => array.read(|bytes| half(u16::from_le_bytes(bytes))),
        (TypeChar::Float, 4) => array.read(|bytes| f64::from(f32::from_le_bytes(bytes))),
        (TypeChar::Float, 8) => array.read(f64::from_le_bytes),
        (TypeChar::Float, _) => Err(Error::new(
            "a longdouble differs from one machine to the next; save it with .astype('float64')",
        )),
        _ => Err(not_numbers(&header)),
    }?;
    match source.read(&mut [0])? {
        0 => Ok(columns),
        _ => Err(Error::new("the file goes on after the array; save one array in a file")),
    }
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
        io::ErrorKind::UnexpectedEof => Error::new(CUT_SHORT),
        _ => error.into(),
    })
}

/// An array whose items are next in `source`.
struct NpyArray<'a> {
    source: &'a mut dyn Read,
    sink: &'a mut dyn Sink,
    tag: Tag,
    len: usize,
    columns: usize,
    is_by_column: bool,
    is_swapped: bool,
}

impl NpyArray<'_> {
    /// `decode` takes an item's bytes, least significant first.
    fn read<const N: usize, T: NpyNumber>(
        self,
        decode: impl Fn([u8; N]) -> T,
    ) -> Result<(), Error> {
        let NpyArray { source, sink, tag, len, columns, .. } = self;
        let by_column = self.is_by_column.then(|| read_whole(source, len * N, sink)).transpose()?;
        let mut items = vec![[0; N]; BATCH.min(len)];
        let mut bits = vec![0; items.len()];
        for start in (0..len).step_by(BATCH) {
            let items = &mut items[..BATCH.min(len - start)];
            match &by_column {
                Some(whole) => gather_rows(whole.as_chunks().0, columns, start, items),
                None => fill(source, items.as_flattened_mut())?,
            }
            if self.is_swapped {
                items.iter_mut().for_each(|item| item.reverse());
            }
            let numbers = items.iter().map(|&item| decode(item));
            let changed = match tag {
                Tag::Int => convert(numbers, &mut bits, |item| item.int().map(i64::cast_unsigned)),
                _ => convert(numbers, &mut bits, |item| item.double().map(f64::to_bits)),
            };
            if let Some(at) = changed {
                let (row, column) = ((start + at) / columns, (start + at) % columns);
                let index =
                    if columns == 1 { format!("{row}") } else { format!("{row}, {column}") };
                let (item, kind) = (decode(items[at]), tag.describe());
                return Err(Error::new(format!("{kind} cannot hold {item:?}, at [{index}]")));
            }
            sink.extend(&bits[..items.len()])?;
        }
        Ok(())
    }
}

/// The position of the first number that `exact` refuses. The loop has no exit, so it vectorises.
fn convert<T>(
    mut numbers: impl Iterator<Item = T> + Clone,
    bits: &mut [u64],
    exact: impl Fn(T) -> Option<u64>,
) -> Option<usize> {
    let mut all_fit = true;
    for (bits, converted) in bits.iter_mut().zip(numbers.clone().map(&exact)) {
        all_fit &= converted.is_some();
        *bits = converted.unwrap_or(0);
    }
    if all_fit { None } else { numbers.position(|number| exact(number).is_none()) }
}

fn read_whole(source: &mut dyn Read, bytes: usize, sink: &mut dyn Sink) -> Result<MmapMut, Error> {
    sink.set_aside(bytes)?;
    let mut whole = MmapMut::map_anon(bytes)?;
    // Only advice: it saves page faults now, and TLB misses while the columns are gathered.
    #[cfg(target_os = "linux")]
    let _ = whole.advise(memmap2::Advice::HugePage);
    fill(source, &mut whole)?;
    Ok(whole)
}

/// Fills `items` with what comes from position `start` on, when `by_column` is read row by row.
fn gather_rows<T: Copy>(by_column: &[T], columns: usize, start: usize, items: &mut [T]) {
    let rows = by_column.len() / columns;
    let (mut row, mut column) = (start / columns, start % columns);
    for item in items {
        *item = by_column[column * rows + row];
        (row, column) = if column + 1 == columns { (row + 1, 0) } else { (row, column + 1) };
    }
}

/// An IEEE 754 binary16.
fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (bits >> 10 & 0x1F, u64::from(bits & 0x3FF));
    let in_smallest_steps = match (exponent, fraction) {
        (0, _) => fraction as f64,
        (0x1F, 0) => f64::INFINITY,
        (0x1F, _) => f64::NAN,
        _ => ((0x400 | fraction) << (exponent - 1)) as f64,
    };
    let magnitude = in_smallest_steps / f64::from(1 << 24);
    if bits >> 15 == 0 { magnitude } else { -magnitude }
}

/// A number from a file. A conversion that would change it gives `None`.
trait NpyNumber: Copy + std::fmt::Debug {
    fn int(self) -> Option<i64>;
    fn double(self) -> Option<f64>;
}

impl NpyNumber for i64 {
    fn int(self) -> Option<i64> {
        Some(self)
    }

    fn double(self) -> Option<f64> {
        exact_double(Value::int(self))
    }
}

impl NpyNumber for u64 {
    fn int(self) -> Option<i64> {
        self.try_into().ok()
    }

    fn double(self) -> Option<f64> {
        (self as f64 as u128 == u128::from(self)).then_some(self as f64)
    }
}

impl NpyNumber for f64 {
    fn int(self) -> Option<i64> {
        exact_int(self)
    }

    fn double(self) -> Option<f64> {
        Some(quiet(self))
    }
}
