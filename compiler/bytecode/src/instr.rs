//! The register bytecode: one instruction for each source instruction that does something.
//!
//! The order of variants and fields, here and in the types that these hold, is the `.xvb` format:
//! add variants at the end, and change nothing else.

use crate::{BinaryOp, Condition, Tag, UnaryOp};
use serde::{Deserialize, Serialize};

/// A position in a program's code.
pub type Pc = u32;

/// A position in a program's strings.
pub type TextId = u32;

/// One instruction of the register bytecode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Instr {
    Binary {
        op: BinaryOp,
        target: Reg,
        first: Src,
        second: Src,
    },
    /// `DIV` with `rest`, which is written after `quotient`.
    DivRem {
        quotient: Reg,
        rest: Reg,
        first: Src,
        second: Src,
    },
    Oper(Box<Oper>),
    /// `MOVE`, `CONV` and the functions.
    Unary {
        op: UnaryOp,
        target: Reg,
        source: Src,
    },
    Load {
        target: Reg,
        address: Address,
    },
    /// `LOAD` into the register that `pointer` points at.
    LoadPointed {
        pointer: Reg,
        address: Address,
    },
    Store {
        address: Address,
        source: Src,
        convert: UnaryOp,
    },
    Copy(Box<Transfer>),
    Fill(Box<Fill>),
    Random(Box<Random>),
    Seed {
        value: Src,
    },
    Compare {
        first: Src,
        second: Src,
    },
    Jump {
        when: Condition,
        to: Pc,
    },
    LocalCall(Box<LocalCall>),
    Return(Box<Ranges>),
    Quit,
    Fail(Box<Message>),
    /// `</XMLVM>`, which ends each document's code.
    End,
    /// `FORK`, or `CALL` if it `waits`.
    Fork(Box<Fork>),
    Join(Option<Box<Range>>),
    Migrate(Box<Placement>),
    Checkpoint,
    Put(Box<Put>),
    Take(Box<Take>),
    Show(Box<Message>),
    Input(Box<Input>),
    Output(Box<Output>),
}

/// A position in a program's registers, which lists only those that the program names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reg(pub u16);

impl Reg {
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// An [`Operand`] in four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Src(u32);

/// A register, or a position in the constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Reg(Reg),
    /// A position in the program's constants.
    Const(u32),
}

impl Src {
    pub fn reg(reg: Reg) -> Src {
        Src(u32::from(reg.0) << 1)
    }

    pub fn constant(index: u32) -> Src {
        Src(index << 1 | 1)
    }

    /// Whether this is one of so many registers, or of so many constants.
    #[inline(always)]
    pub(crate) fn is_below(self, registers: usize, constants: usize) -> bool {
        ((self.0 >> 1) as usize) < [registers, constants][self.0 as usize & 1]
    }

    #[inline(always)]
    pub fn get(self) -> Operand {
        match self.0 & 1 {
            0 => Operand::Reg(Reg((self.0 >> 1) as u16)),
            _ => Operand::Const(self.0 >> 1),
        }
    }
}

/// The cell `offset` past `base`. A fixed cell is a constant cell index; no offset is a constant 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub base: Src,
    pub offset: Src,
}

/// Several cells or registers in a row, or one immediate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Range {
    /// Inclusive and ascending.
    Cells { first: u32, last: u32 },
    /// Inclusive and ascending.
    Registers { first: Reg, last: Reg },
    /// `P[L]`.
    Pointed { start: RangePart, length: RangePart },
    /// An immediate, as a position in the constants. Only in ranges that are read.
    Const(u32),
}

pub type Ranges = Vec<Range>;

/// The start or the length of a range that is known only at run time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum RangePart {
    Cell(u32),
    Src(Src),
}

/// One register or fixed cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Place {
    Reg(Reg),
    Cell(u32),
}

/// The operands of `OPER`, which applies its steps from left to right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Oper {
    pub target: Reg,
    pub first: Src,
    pub steps: Vec<(BinaryOp, Src)>,
}

/// The operands of `COPY`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transfer {
    pub to: Ranges,
    pub from: Ranges,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fill {
    pub to: Range,
    pub value: Src,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Random {
    pub to: Range,
    /// `Int` or `Double`.
    pub tag: Tag,
    pub mul: Src,
}

/// A value that a call or fork passes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Param {
    /// The compiler numbers the parameters that name no register `m1`, `m2`, …
    pub to: Place,
    pub source: Src,
    pub convert: UnaryOp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocalCall {
    pub entry: Pc,
    pub params: Vec<Param>,
    pub to: Ranges,
}

/// The operands of `FORK` and `CALL`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fork {
    pub entry: Pc,
    pub waits: bool,
    pub params: Vec<Param>,
    pub clone: Ranges,
    /// At most one range, of cells, unless the fork `waits`.
    pub to: Ranges,
    /// One place; a `P[L]` of another length is a `count` error.
    pub count: Option<Range>,
    pub placement: Placement,
}

/// Which nodes a task may run on, and which it prefers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// `None` is any node.
    pub node: Option<TextId>,
    pub requires: Option<TextId>,
    pub rank: Option<TextId>,
}

/// The name under which a data segment is put and taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SegmentName {
    pub key: TextId,
    pub at: Vec<Src>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Put {
    pub name: SegmentName,
    pub from: Ranges,
    /// `None` is `all`.
    pub takes: Option<Src>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Take {
    pub name: SegmentName,
    pub to: Ranges,
    /// As [`Fork::count`].
    pub count: Option<Range>,
}

/// What `SHOW` or `FAIL` says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub text: Option<TextId>,
    /// `SHOW`'s `register`: unlike a range, it must not be empty.
    pub value: Option<Src>,
    pub from: Ranges,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub name: TextId,
    /// `Int` or `Double`.
    pub tag: Tag,
    pub help: Option<TextId>,
    pub shape: InputShape,
}

/// Whether an input is one value or an array, and where it goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum InputShape {
    /// `to` is one place, as [`Fork::count`]; `default` is a position in the constants.
    Scalar {
        to: Range,
        default: Option<u32>,
    },
    Array {
        at: Src,
        count: Reg,
        columns: Option<Reg>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub name: TextId,
    pub from: Ranges,
    pub columns: Src,
}
