//! A task's memory, below the interpreter, the batches and the JIT.
//!
//! A [`Disk`] keeps runs of one type in *extents*, which are contiguous and have no tags, and all
//! other cells in tagged [`Page`]s. No program can tell which. Cells travel between disks as
//! [`Values`]. All of it is booked in a job's [`budget`], and can be stored as the pieces of
//! [`state`]. Hot code reaches cells through a [`cache`].

pub mod budget;
pub mod cache;
mod cells;
mod charged;
mod dense;
mod disk;
mod format;
mod page;
mod piece;
pub mod state;
mod values;

pub use cells::Cells;
pub use charged::ChargedVec;
pub use dense::{CellType, Items, ItemsMut, Lent};
pub use disk::{Disk, DiskError, Grid, GridError, GridItems, Holding, Packed, Reshaping};
pub use page::{PAGE_CELLS, Page, RESERVED};
pub use values::{ArrayBuilder, Cover, Loan, OwnedArray, Reach, ValueReader, ValueRun, Values};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex, even if a thread has panicked with it. That panic is reported where it happened.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
