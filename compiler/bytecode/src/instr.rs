//! The register bytecode: one instruction for each source instruction that does something.
//!
//! The order of variants and fields, here and in the types that these hold, is the `.xvb` format:
//! add variants at the end, and change nothing else.

use crate::{BinaryOp, Condition, Conversion, DataType, Kernel, Tag, UnaryOp};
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
    /// `CONV` to an array's type.
    Convert {
        conversion: Conversion,
        target: Reg,
        source: Src,
    },
    CompareUnsigned {
        first: Src,
        second: Src,
    },
    /// `LOAD` with `array`.
    LoadIndexed {
        target: Reg,
        cell: Box<Indexed>,
    },
    /// `STORE` with `array`.
    StoreIndexed {
        cell: Box<Indexed>,
        source: Src,
        convert: UnaryOp,
    },
    /// `ALLOC`. Without a `data_type`, ints are held as narrowly as their values allow.
    Allocate {
        target: Reg,
        length: Src,
        tag: Tag,
        data_type: Option<DataType>,
    },
    Free {
        pointer: Src,
    },
    /// `SHOW` with `format`.
    ShowFormatted(Box<Formatted>),
    /// `OUTPUT` with `shape` or `type`.
    OutputShaped(Box<ShapedOutput>),
    /// `FAIL` with `format`. It ends no line.
    FailFormatted(Box<Formatted>),
    /// `ROUND` with `digits`.
    RoundDecimal {
        target: Reg,
        source: Src,
        digits: Src,
    },
    Shorten {
        target: Reg,
        source: Src,
    },
    Progress {
        done: Src,
        total: Src,
    },
    /// `MATMUL`, `SORT` and `FFT`.
    Kernel(Box<Kernel>),
}

impl Instr {
    /// The operands that every `OUTPUT` has.
    pub fn as_output(&self) -> Option<&Output> {
        match self {
            Instr::Output(output) => Some(output),
            Instr::OutputShaped(shaped) => Some(&shaped.output),
            _ => None,
        }
    }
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

/// The cell at a position in an array, which is checked against the array's length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Indexed {
    pub start: RangePart,
    pub length: RangePart,
    pub at: Src,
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

/// What a `SHOW` or `FAIL` with a [format](crate::format) says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formatted {
    pub format: TextId,
    pub from: Ranges,
    pub ends_line: bool,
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
    /// An array that needs more than the variant above has.
    Shaped(Box<ArrayInput>),
}

/// Where an array input goes, and what the program is told about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArrayInput {
    pub start: ArrayStart,
    pub count: Option<Reg>,
    pub columns: Option<Reg>,
    /// Receives the length of each axis.
    pub shape: Ranges,
    /// Receives the number of axes, which may then be fewer than `shape` holds.
    pub axes: Option<Reg>,
    /// Its tag is the input's.
    pub data_type: Option<DataType>,
}

/// Where an array input's first cell is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArrayStart {
    At(Src),
    /// Wherever `ALLOC` would put it. The register receives the index.
    Allocated(Reg),
}

impl Input {
    /// `None` for a number.
    pub fn array(&self) -> Option<ArrayInput> {
        match self.shape {
            InputShape::Scalar { .. } => None,
            InputShape::Array { at, count, columns } => Some(ArrayInput {
                start: ArrayStart::At(at),
                count: Some(count),
                columns,
                shape: Vec::new(),
                axes: None,
                data_type: None,
            }),
            InputShape::Shaped(ref array) => Some((**array).clone()),
        }
    }
}

/// The most axes that an array has, as in NumPy.
pub const MAX_AXES: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub name: TextId,
    pub from: Ranges,
    pub columns: Src,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShapedOutput {
    pub output: Output,
    /// The length of each axis. With none, `columns` gives the shape.
    pub shape: Vec<Src>,
    pub data_type: Option<DataType>,
}
