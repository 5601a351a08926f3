//! The XML-VM machine: a [`Task`] is plain data, and [`Task::step`] is the one definition of each
//! instruction. Nothing here does I/O or starts a thread; that is the [`Host`]'s side.

#![forbid(unsafe_code)]

mod child;
mod console;
mod engine;
mod event;
mod fault;
mod generator;
mod host;
mod lines;
mod placed;
pub mod records;
mod registers;
mod returned;
mod span;
mod task;

pub use child::{Child, MAX_FORK_DEPTH, Ordinal};
pub use console::{BorrowedInput, Console, InputData, LoanState};
pub use engine::{Engine, PlaceInLoop, Reference, Runner, Tier, Work};
pub use event::Event;
pub use fault::{Fault, Hop, Trail};
pub use generator::{Generator, Scale};
pub use host::{Heeded, Host, SegmentId, Takes};
pub use lines::Lines;
pub use returned::{Content, RETURNED, Returned};
pub use span::Span;
pub use task::{MAX_CALL_DEPTH, Outcome, Task};
pub use xvm_memory::{
    ArrayBuilder, CellType, Cells, ChargedVec, Cover, Disk, DiskError, Lent, Loan, OwnedArray,
    PAGE_CELLS, Reach, Values, budget, lock, state,
};
