//! The typed instructions that handlers run.

use xvm_bytecode::{Bank, BinaryOp, Condition, Element, Tag, UnaryOp};
use xvm_memory::cache::{Aspect, Route, Routing};

pub const INT_REGISTERS: usize = 4;
pub const DOUBLE_REGISTERS: usize = 6;

/// The slots below this one link a frame to its caller.
pub const FIRST_SLOT: u32 = 2;
/// Every slot number is below this.
pub const MAX_SLOTS: u32 = 1 << 14;

/// A position in a [`crate::ThreadedCode`].
pub type Label = u32;

/// Where an operand is. Its instruction says which bank a register belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loc {
    Reg(u8),
    Slot(u32),
    Imm(u64),
}

pub fn register_count(bank: Bank) -> usize {
    match bank {
        Bank::Int => INT_REGISTERS,
        Bank::Double => DOUBLE_REGISTERS,
    }
}

/// The cell at the sum of the terms and the displacement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellAt {
    pub terms: [Option<Loc>; 2],
    pub displacement: i64,
    pub routing: Routing,
}

/// `a` compared with `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    pub bank: Bank,
    pub when: Condition,
    pub a: Loc,
    pub b: Loc,
}

/// One instruction of threaded code, before it is bound to a handler.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inst {
    Move {
        bank: Bank,
        dst: Loc,
        src: Loc,
    },
    Binary {
        bank: Bank,
        op: BinaryOp,
        dst: Loc,
        a: Loc,
        b: Loc,
    },
    Unary {
        bank: Bank,
        op: UnaryOp,
        dst: Loc,
        a: Loc,
    },
    ToDouble {
        dst: Loc,
        a: Loc,
    },
    Truncate {
        dst: Loc,
        a: Loc,
    },
    /// The [`xvm_bytecode::Flag`] of comparing `a` with `b`, as an int.
    Order {
        bank: Bank,
        dst: Loc,
        a: Loc,
        b: Loc,
    },
    /// 1 if the comparison holds, or else 0.
    Test {
        dst: Loc,
        test: Comparison,
    },
    /// The int `yes` if `choice` is not 0, or else `no`.
    Select {
        dst: Loc,
        choice: Loc,
        yes: Loc,
        no: Loc,
    },
    /// The double for the bits of a number, which are an int's if `is_double` is 0.
    NumberToDouble {
        dst: Loc,
        is_double: Loc,
        bits: Loc,
    },
    /// The bits of a double, as an int.
    Bits {
        dst: Loc,
        a: Loc,
    },
    /// Traps unless the cell is in an open window or a mapped page, and has this tag.
    Load {
        tag: Tag,
        dst: Loc,
        at: CellAt,
    },
    Inspect {
        aspect: Aspect,
        dst: Loc,
        at: CellAt,
    },
    /// Traps unless the cell can be written as it is held.
    Store {
        tag: Tag,
        at: CellAt,
        value: Loc,
    },
    /// Every jump and call burns one unit of fuel, and traps when there is none.
    Branch {
        test: Comparison,
        to: Label,
    },
    Jump {
        to: Label,
    },
    /// Opens a frame that starts `frame` slots into this one. Traps if the stack is full.
    Call {
        frame: u32,
        to: Label,
    },
    Return,
    Trap,

    // The rest are fused from those above, and work on ints.
    /// Adds `step` to `test.a`, and branches.
    Count {
        step: Loc,
        test: Comparison,
        to: Label,
    },
    /// Loads `test.a`, and branches.
    LoadBranch {
        term: Loc,
        displacement: i64,
        routing: Routing,
        test: Comparison,
        to: Label,
    },
    /// Adds `step` to `counter` and loads `test.a` from there, for as long as the test holds.
    Scan {
        counter: Loc,
        step: i64,
        displacement: i64,
        routing: Routing,
        test: Comparison,
    },
    /// Two moves, one after the other.
    Moves {
        dst: [Loc; 2],
        src: [Loc; 2],
    },
    /// Adds a step to each of two different places.
    Steps {
        counters: [Loc; 2],
        steps: [i64; 2],
    },
    /// Puts `a + b` in the slot `dst`, and calls.
    PassCall {
        dst: Loc,
        a: Loc,
        b: Loc,
        frame: u32,
        to: Label,
    },
    /// Returns with `a + b` in the first register.
    ReturnSum {
        a: Loc,
        b: Loc,
    },
}

impl Inst {
    /// Whether a [`Inst::LoadBranch`] may have this route.
    pub fn fuses_loads(route: Route) -> bool {
        Inst::scans(route) || route == Route::of(Element::U8)
    }

    /// Whether a [`Inst::Scan`] may have this route.
    pub fn scans(route: Route) -> bool {
        matches!(route.only_element(), Some(Element::I32 | Element::I64))
    }

    pub fn target_mut(&mut self) -> Option<&mut Label> {
        use Inst::*;
        match self {
            Branch { to, .. } | Jump { to } | Call { to, .. } => Some(to),
            Count { to, .. } | LoadBranch { to, .. } | PassCall { to, .. } => Some(to),
            _ => None,
        }
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self, Inst::Jump { .. } | Inst::Return | Inst::ReturnSum { .. } | Inst::Trap)
    }

    /// The cell that it reads or writes next.
    pub fn access(&self) -> Option<CellAt> {
        let at = |term, displacement, routing| CellAt {
            terms: [Some(term), None],
            displacement,
            routing,
        };
        match *self {
            Inst::Load { at, .. } | Inst::Inspect { at, .. } | Inst::Store { at, .. } => Some(at),
            Inst::LoadBranch { term, displacement, routing, .. } => {
                Some(at(term, displacement, routing))
            }
            Inst::Scan { counter, step, displacement, routing, .. } => {
                Some(at(counter, step.wrapping_add(displacement), routing))
            }
            _ => None,
        }
    }
}
