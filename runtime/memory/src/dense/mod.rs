//! Cells of one type in contiguous buffers with no tags.
//!
//! An [`Extent`] is a run of such cells. Mostly it is a [`View`] of part of a buffer, which other
//! disks may have views of too. A cell can be written only while one view holds it.

mod buffer;
mod extent;
mod items;
mod steps;
mod storage;

pub(crate) use buffer::{Buffer, FrozenChunk, View, WeakBuffer, whole_chunks};
pub(crate) use extent::{Content, Extent};
pub(crate) use items::Bounds;
pub use items::{CellType, Items, ItemsMut};
pub(crate) use steps::Steps;
pub use storage::Lent;
