//! Strips: runs of a loop's iterations in which each load and store stays within one page, on cells
//! of the expected type. Machine code runs them with plain pointers and no checks.

use crate::SimdLevel;
use crate::memory::{any, locate};
use fearless_simd::{Simd, dispatch};
use xvm_bytecode::Tag;
use xvm_machine::{PAGE_CELLS, Page};

/// The cells that one address of a loop goes through.
#[derive(Clone, Copy, Debug)]
pub struct Stream {
    pub tag: Tag,
    /// Small.
    pub step: i64,
    pub is_written: bool,
}

/// The most iterations of a strip.
pub const MAX_STRIP: i64 = PAGE_CELLS as i64;

/// A page that a strip needs is not mapped, or not for writing.
#[derive(Clone, Copy)]
pub struct Unmapped {
    pub number: u32,
    pub is_written: bool,
}

/// How many of the iterations that the loop has `left` can run as a strip, which may be none.
///
/// Each stream's next address becomes a pointer to the bits that it would reach after them, unless
/// the strip is empty or a page is unmapped. `mapped` gives a page, for writing or for reading.
#[inline]
pub fn open_strip<'p>(
    level: SimdLevel,
    streams: &[Stream],
    left: i64,
    addresses: &mut [u64],
    mapped: impl Fn(u32, bool) -> Option<&'p Page>,
) -> Result<i64, Unmapped> {
    dispatch!(level, simd => open(simd, streams, left, addresses, mapped))
}

#[inline(always)]
fn open<'p>(
    simd: impl Simd,
    streams: &[Stream],
    left: i64,
    addresses: &mut [u64],
    mapped: impl Fn(u32, bool) -> Option<&'p Page>,
) -> Result<i64, Unmapped> {
    let mut length = left.clamp(1, MAX_STRIP);
    for (&Stream { step, is_written, .. }, &address) in streams.iter().zip(&*addresses) {
        let Some((number, within)) = locate(address) else { return Ok(0) };
        mapped(number, is_written).ok_or(Unmapped { number, is_written })?;
        let room = if step < 0 { within as i64 } else { MAX_STRIP - 1 - within as i64 };
        length = match step.abs() {
            0 => length,
            1 => length.min(room + 1),
            stride => length.min(room / stride + 1),
        };
    }
    for (stream, address) in streams.iter().zip(addresses) {
        let (number, first) = locate(*address).expect("it has been located");
        let page = mapped(number, stream.is_written).expect("it has been found");
        let last = first.wrapping_add_signed((stream.step * (length - 1)) as isize);
        if any(simd, page, &(first.min(last)..first.max(last) + 1), stream.tag as u8, false) {
            return Ok(0);
        }
        let end =
            page.bits.as_ptr().wrapping_offset((first as i64 + stream.step * length) as isize);
        *address = end.expose_provenance() as u64;
    }
    Ok(length)
}
