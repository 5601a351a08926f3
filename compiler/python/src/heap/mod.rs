//! Objects, lists and arrays in the task's cells.
//!
//! Each is reached through a counted block. Its first cell holds the number of references beyond
//! the first. An object's fields follow. A buffer, which holds a list's items or an array's
//! numbers, has the index of their first cell, their number and the room that there is for them.

mod access;
mod pool;
mod routines;
mod sites;

pub use access::Location;
pub use pool::BLOCK_CELLS;
pub use routines::HeapLayout;
pub use sites::{Heap, MEMORY, SiteKind};

use crate::ir::{Operand, Word};

/// The cells between the null reference and the globals stay empty. Copying them empties others.
pub const EMPTY_CELLS: Operand = Operand::Const(Word::cell(1));
pub const FIRST_GLOBAL: u32 = 1 << 13;
pub const LAST_GLOBAL: u32 = (1 << 20) - 1;
/// The results of forks arrive between the globals and here. A fork's copy leaves those cells out.
pub const HEAP_START: u32 = 1 << 26;

pub const COUNT: Operand = Operand::Const(Word::int(0));
pub const START: Operand = Operand::Const(Word::int(1));
pub const LENGTH: Operand = Operand::Const(Word::int(2));
pub const CAPACITY: Operand = Operand::Const(Word::int(3));
