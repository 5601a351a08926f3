//! A range once it has been worked out.

use xvm_bytecode::{Range, Reg};
use xvm_memory::Cells;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Cells(Cells),
    /// Inclusive and ascending.
    Registers {
        first: Reg,
        last: Reg,
    },
}

impl Span {
    /// The span of a range that needs no working out.
    #[inline]
    pub fn fixed(range: Range) -> Option<Span> {
        match range {
            Range::Cells { first, last } => Some(Span::Cells(Cells::inclusive(first, last))),
            Range::Registers { first, last } => Some(Span::Registers { first, last }),
            Range::Pointed { .. } | Range::Const(_) => None,
        }
    }

    #[inline]
    pub(crate) fn len(self) -> u64 {
        match self {
            Span::Cells(cells) => cells.len(),
            Span::Registers { first, last } => u64::from(last.0 - first.0) + 1,
        }
    }
}
