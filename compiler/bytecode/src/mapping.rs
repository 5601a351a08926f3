//! What loading asks of the system's memory.
#![allow(unsafe_code)]

use memmap2::Mmap;
use std::{fs::File, io};

pub(crate) fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the file must not be changed in place while it is mapped. `xvmc` replaces a file by
    // renaming, which leaves a mapping as it was. Against other writers the mapping lasts only while
    // it is decoded, and what is verified and run is the decoded copy.
    unsafe { Mmap::map(file) }
}

/// An empty vector that is about to be filled. A large one asks for huge pages, since faulting in
/// small ones takes as long as decoding does.
pub(crate) fn with_capacity<T>(capacity: usize) -> Vec<T> {
    let mut vector = Vec::with_capacity(capacity);
    prefer_huge_pages(vector.spare_capacity_mut());
    vector
}

#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(memory: &mut [T]) {
    use rustix::mm::{Advice, madvise};
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `memory`, and this advice changes no content. Where it is
        // refused, small pages serve.
        let _ = unsafe { madvise(start.add(skipped).cast(), length, Advice::LinuxHugepage) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut [T]) {}
