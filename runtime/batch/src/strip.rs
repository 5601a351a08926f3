//! Strips: runs of a loop's iterations in which each load and store stays within one page, on cells
//! of the expected type. Machine code runs them with plain pointers and no checks.
//!
//! This module is all that the JIT uses of this crate.

pub use crate::SimdLevel;

use crate::memory::{any, locate};
use fearless_simd::{Simd, dispatch};
use xvm_bytecode::Tag;
use xvm_memory::{Attached, PAGE_CELLS};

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

/// `values` are the iterations that the loop has left and each stream's next address. They become
/// the strip's iterations, which may be none, and a pointer to the bits that each stream would
/// reach after them. Written streams come first, as making a page writable can move it.
#[inline]
pub fn open_strip(level: SimdLevel, streams: &[Stream], values: &mut [u64], pages: &mut Attached) {
    let (left, addresses) = values.split_first_mut().expect("a strip has a length");
    *left =
        dispatch!(level, simd => open(simd, streams, *left as i64, addresses, pages)).unwrap_or(0);
}

#[inline(always)]
fn open(
    simd: impl Simd,
    streams: &[Stream],
    left: i64,
    addresses: &mut [u64],
    pages: &mut Attached,
) -> Option<u64> {
    let mut length = left.clamp(1, MAX_STRIP);
    for (stream, &address) in streams.iter().zip(&*addresses) {
        let within = locate(address)?.1 as i64;
        let room = if stream.step < 0 { within } else { MAX_STRIP - 1 - within };
        length = match stream.step.abs() {
            0 => length,
            1 => length.min(room + 1),
            stride => length.min(room / stride + 1),
        };
    }
    for (stream, address) in streams.iter().zip(addresses) {
        let (number, first) = locate(*address)?;
        let last = first.wrapping_add_signed((stream.step * (length - 1)) as isize);
        let (cells, page) = (first.min(last)..first.max(last) + 1, pages.page(number)?);
        (!any(simd, page, &cells, stream.tag as u8, false)).then_some(())?;
        let bits: *const u64 = if stream.is_written {
            pages.page_mut(number)?.bits.as_mut_ptr()
        } else {
            page.bits.as_ptr()
        };
        let end = bits.wrapping_offset((first as i64 + stream.step * length) as isize);
        *address = end.expose_provenance() as u64;
    }
    Some(length as u64)
}
