//! Reading the items of a `.npy` file. Where they have the type that is wanted, they go straight from
//! the file to the array.

use super::fill;
use crate::{Error, Sink, Wanted, exact_double, exact_int};
use bytemuck::{cast_slice, cast_slice_mut};
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
use memmap2::MmapMut;
use std::io::{self, Read};
use std::sync::mpsc::{Receiver, channel};
use std::thread::{self, Scope};
use xvm_bytecode::{DataType, Element, Item, Tag, Value, by_element, number};

/// How many values are handled at a time. They stay in the processor's cache.
const BATCH: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq)]
pub enum FileType {
    Named(DataType),
    /// `float16`, whose values become `float32`.
    Half,
}

impl FileType {
    pub fn cells(self) -> u64 {
        self.held_as().cells()
    }

    fn held_as(self) -> DataType {
        if let FileType::Named(data_type) = self { data_type } else { DataType::Float32 }
    }

    /// Of one cell.
    fn bytes(self) -> usize {
        if self == FileType::Half { 2 } else { self.held_as().element().bytes() }
    }
}

/// An array whose items are next in a file.
pub struct NpyArray<'a> {
    pub shape: &'a [u64],
    /// In cells.
    pub len: usize,
    pub file_type: FileType,
    pub is_by_column: bool,
    pub is_swapped: bool,
}

impl NpyArray<'_> {
    pub fn read(
        &self,
        source: &mut dyn Read,
        wanted: Wanted,
        sink: &mut dyn Sink,
    ) -> Result<(), Error> {
        let from = self.file_type.held_as();
        let to = wanted.data_type.unwrap_or(match (wanted.tag, from) {
            (Tag::Int, DataType::UInt64) => DataType::Int64,
            (tag, _) if tag == from.tag() => from,
            (Tag::Int, _) => DataType::Int64,
            _ => DataType::Float64,
        });
        let bytes = self.len * self.file_type.bytes();
        let whole = self.is_by_column.then(|| read_whole(source, bytes, sink)).transpose()?;
        let mut by_column = whole.as_ref().map(|whole| Transposer::new(whole, self.shape));
        let array = sink.allocate(to.element(), self.len)?;
        thread::scope(|scope| {
            let batches = touched_ahead(scope, array, BATCH * to.element().bytes())?;
            self.fill_batches(batches, wanted, to, |raw| match &mut by_column {
                Some(transposer) => {
                    transposer.fill(raw);
                    Ok(())
                }
                None => fill(source, raw),
            })
        })
    }

    /// `read` gives the file's next bytes, row by row.
    fn fill_batches(
        &self,
        batches: Receiver<&mut [u8]>,
        wanted: Wanted,
        to: DataType,
        mut read: impl FnMut(&mut [u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let from = self.file_type.held_as();
        // Words, so that it is aligned for any element.
        let mut spare =
            vec![0_u64; if to.element() == from.element() { 0 } else { BATCH.min(self.len) }];
        let mut halves =
            vec![0_u16; if self.file_type == FileType::Half { BATCH.min(self.len) } else { 0 }];

        for (start, batch) in (0..).step_by(BATCH).zip(batches) {
            let len = batch.len() / to.element().bytes();
            let own = match spare.is_empty() {
                true => &mut *batch,
                false => &mut cast_slice_mut(&mut spare)[..len * from.element().bytes()],
            };
            let raw =
                if halves.is_empty() { &mut *own } else { cast_slice_mut(&mut halves[..len]) };
            read(raw)?;
            match self.file_type.bytes() {
                2 if self.is_swapped => map(raw, u16::swap_bytes),
                4 if self.is_swapped => map(raw, u32::swap_bytes),
                8 if self.is_swapped => map(raw, u64::swap_bytes),
                _ if from == DataType::Bool => map(raw, |byte: u8| byte.min(1)),
                _ => {}
            }
            if !halves.is_empty() {
                halves[..len]
                    .reinterpret_cast::<half::f16>()
                    .convert_to_f32_slice(cast_slice_mut(own));
            }
            let changed = match spare.is_empty() {
                true if from == to => None,
                true => by_element!(from.element(), T => {
                    first_refused(cast_slice::<u8, T>(batch).iter(), |item| exact(item.widen(), from, to).is_some())
                }),
                false => {
                    convert(&cast_slice(&spare)[..len * from.element().bytes()], from, batch, to)
                }
            };
            if let Some(at) = changed {
                let own: &[u8] = if spare.is_empty() { batch } else { cast_slice(&spare) };
                let bits = by_element!(from.element(), T => cast_slice::<u8, T>(own)[at].widen());
                return Err(self.misfit(wanted, start + at, bits));
            }
        }
        Ok(())
    }

    fn misfit(&self, wanted: Wanted, cell: usize, bits: u64) -> Error {
        let from = self.file_type.held_as();
        let (mut rest, mut index) = (cell as u64 / from.cells(), Vec::new());
        for &length in self.shape.iter().rev() {
            index.insert(0, (rest % length).to_string());
            rest /= length;
        }
        let kind = wanted.data_type.map_or(wanted.tag.describe(), <&str>::from);
        let item = number::display_as(Value { tag: from.tag(), bits }, Some(from));
        Error::new(format!("{kind} cannot hold {item}, at [{}]", index.join(", ")))
    }
}

/// Cuts new memory into batches. If there is much, another thread has the system provide its pages,
/// which takes as long as filling them.
fn touched_ahead<'s>(
    scope: &'s Scope<'s, '_>,
    array: &'s mut [u8],
    bytes: usize,
) -> io::Result<Receiver<&'s mut [u8]>> {
    const PAGE: usize = 4 << 10;
    const MUCH: usize = 4 << 20;
    let (is_much, (sender, batches)) = (array.len() >= MUCH, channel());
    let mut chunks = array.chunks_mut(bytes);
    let mut touch = move || {
        _ = chunks.try_for_each(|batch| {
            batch.iter_mut().step_by(PAGE).for_each(|byte| *byte = 0);
            sender.send(batch)
        })
    };
    if is_much {
        thread::Builder::new().stack_size(16 * PAGE).spawn_scoped(scope, touch)?;
    } else {
        touch();
    }
    Ok(batches)
}

fn map<T: bytemuck::Pod>(bytes: &mut [u8], change: impl Fn(T) -> T) {
    cast_slice_mut(bytes).iter_mut().for_each(|item| *item = change(*item));
}

/// The bits of a cell of the type `from` as those of one of the type `to`, unless that would change
/// it by more than the rounding of a float to a shorter one.
#[inline(always)]
fn exact(bits: u64, from: DataType, to: DataType) -> Option<u64> {
    let is_huge = from == DataType::UInt64 && bits > i64::MAX as u64;
    let fits = |bits: u64| to.holds(bits) && (to != DataType::UInt64 || bits as i64 >= 0);
    match (from.tag(), to.tag()) {
        (Tag::Double, Tag::Double) => Some(bits),
        (Tag::Double, _) => {
            exact_int(f64::from_bits(bits)).map(i64::cast_unsigned).filter(|&it| fits(it))
        }
        (_, Tag::Double) if is_huge => (bits as f64 as u128 == u128::from(bits))
            .then_some((bits as f64).to_bits())
            .filter(|&it| fits(it)),
        (_, Tag::Double) => {
            exact_double(Value::int(bits as i64)).map(f64::to_bits).filter(|&it| fits(it))
        }
        _ => Some(bits).filter(|&it| !is_huge && fits(it)),
    }
}

/// Gives the position of the first item that has no [exact] form.
fn convert(items: &[u8], from: DataType, out: &mut [u8], to: DataType) -> Option<usize> {
    if to.element() == Element::F64
        && by_element!(from.element(), T => as_doubles::<T>(cast_slice(items), from, cast_slice_mut(out)))
    {
        return None;
    }
    let mut bits: Vec<u64> = by_element!(from.element(), T => cast_slice::<u8, T>(items).iter().map(|it| it.widen()).collect());
    let changed = first_refused(bits.iter(), |&bits| exact(bits, from, to).is_some());
    bits.iter_mut().for_each(|bits| *bits = exact(*bits, from, to).unwrap_or(0));
    narrow(&bits, to.element(), out);
    changed
}

/// The commonest conversion, in a loop that vectorises. `false` if an int may have been rounded.
fn as_doubles<T: Item>(items: &[T], from: DataType, out: &mut [f64]) -> bool {
    const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
    let (raise, mut all) = (if from == DataType::UInt64 { 0 } else { EXACT / 2 }, 0);
    for (out, bits) in out.iter_mut().zip(items.iter().map(|item| item.widen())) {
        *out = if T::ELEMENT.is_float() { f64::from_bits(bits) } else { bits as i64 as f64 };
        all |= bits.wrapping_add(raise);
    }
    size_of::<T>() < size_of::<u64>() || all < EXACT
}

pub fn narrow(bits: &[u64], element: Element, out: &mut [u8]) {
    by_element!(element, T => {
        cast_slice_mut::<u8, T>(out).iter_mut().zip(bits).for_each(|(item, &bits)| *item = T::narrow(bits))
    })
}

/// The first loop has no exit, so it vectorises.
#[inline(always)]
fn first_refused<T>(
    mut items: impl Iterator<Item = T> + Clone,
    takes: impl Fn(T) -> bool,
) -> Option<usize> {
    let takes_all = items.clone().fold(true, |all, item| all & takes(item));
    if takes_all { None } else { items.position(|item| !takes(item)) }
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

/// Gives the numbers of an array whose first axis varies fastest, with its last varying fastest.
struct Transposer<'a> {
    whole: &'a [u8],
    number_bytes: usize,
    /// From the last axis to the first: its length, its stride, and the next number's index on it.
    axes: Vec<[usize; 3]>,
    /// Where the next number is.
    next: usize,
}

impl<'a> Transposer<'a> {
    fn new(whole: &'a [u8], shape: &[u64]) -> Transposer<'a> {
        let (mut axes, mut count) = (Vec::new(), 1);
        for &length in shape {
            axes.insert(0, [length as usize, count, 0]);
            count *= length as usize;
        }
        Transposer { whole, number_bytes: whole.len() / count.max(1), axes, next: 0 }
    }

    fn fill(&mut self, out: &mut [u8]) {
        match self.number_bytes {
            1 => self.fill_with::<1>(out),
            2 => self.fill_with::<2>(out),
            4 => self.fill_with::<4>(out),
            8 => self.fill_with::<8>(out),
            _ => self.fill_with::<16>(out),
        }
    }

    fn fill_with<const N: usize>(&mut self, out: &mut [u8]) {
        let (numbers, mut out) = (self.whole.as_chunks::<N>().0, out.as_chunks_mut::<N>().0);
        while !out.is_empty() {
            let [length, stride, index] = self.axes[0];
            let row = out.split_off_mut(..out.len().min(length - index)).expect("it is that long");
            row.iter_mut()
                .zip(numbers[self.next..].iter().step_by(stride))
                .for_each(|(to, from)| *to = *from);
            let mut steps = row.len();
            for [length, stride, index] in &mut self.axes {
                (*index, self.next) = (*index + steps, self.next + steps * *stride);
                if *index < *length {
                    break;
                }
                (*index, self.next, steps) = (0, self.next - *length * *stride, 1);
            }
        }
    }
}
