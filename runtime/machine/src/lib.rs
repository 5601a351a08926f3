//! The XML-VM machine: a [`Task`] is plain data, and [`Task::step`] is the one definition of each
//! instruction. Nothing here does I/O or starts a thread; that is the [`Host`]'s side.

#![forbid(unsafe_code)]

mod engine;
mod fault;
mod generator;
mod host;
mod lines;
mod placed;
pub mod records;
mod registers;
mod span;
mod task;

pub use engine::{Engine, Event, Reference, Runner, Tier, Work};
pub use fault::{Fault, Hop, Trail};
pub use generator::Scale;
pub use host::{Console, Host, InputData, SegmentId, Takes};
pub use lines::Lines;
pub use span::Span;
pub use task::{Child, MAX_CALL_DEPTH, MAX_FORK_DEPTH, Ordinal, Outcome, Task};
pub use xvm_memory::{
    Cells, ChargedVec, Disk, DiskError, PAGE_CELLS, Page, PagedValues, RESERVED, Values, budget,
    state,
};
