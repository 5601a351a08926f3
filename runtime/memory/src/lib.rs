//! A task's memory, below the interpreter, the batches and the JIT.
//!
//! Cells live in the [`Page`]s of a [`Disk`], and travel between disks as [`Values`]. All of it is
//! booked in a job's [`budget`], and can be stored as the pieces of [`state`]. Hot code finds pages
//! through a [`PageCache`].

pub mod budget;
mod cells;
mod charged;
mod disk;
mod page_cache;
pub mod state;
mod values;

pub use cells::Cells;
pub use charged::ChargedVec;
pub use disk::{Disk, DiskError, PAGE_CELLS, Packed, Page, RESERVED};
pub use page_cache::{Attached, PAGES, PageAddresses, PageCache, Reach};
pub use values::{PagedValues, ValueReader, ValueRun, Values};
