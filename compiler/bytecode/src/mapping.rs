//! Maps a file into memory.
#![allow(unsafe_code)]

use memmap2::Mmap;
use std::{fs::File, io};

pub(crate) fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the file must not be changed in place while it is mapped. `xvmc` replaces a file by
    // renaming, which leaves a mapping as it was. Against other writers the mapping lasts only while
    // it is decoded, and what is verified and run is the decoded copy.
    unsafe { Mmap::map(file) }
}
