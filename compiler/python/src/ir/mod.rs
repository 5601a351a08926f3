//! Routines over any number of registers, between the translator and the bytecode.

mod code;
mod encode;
mod link;
mod ownership;
mod registers;
mod simplify;

pub use code::{Code, Cursor, Snapshot};
pub use link::{Linkage, SourceFile, link};

use crate::value::SiteId;
use smallvec::SmallVec;
use std::rc::Rc;
use xvm_bytecode::{BinaryOp, Condition, Conversion, DataType, Layout, Tag, UnaryOp};

/// What one register or cell holds.
pub type Word = xvm_bytecode::Value;

/// A reference to nothing. The cell that it names has a count that never reaches zero.
pub const NULL: Word = Word::cell(0);

/// A position in a routine's registers.
pub type Reg = u32;
pub type Label = u32;
pub type RoutineId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    Const(Word),
}

impl Operand {
    pub fn int(number: i64) -> Operand {
        Operand::Const(Word::int(number))
    }

    pub fn reg(self) -> Option<Reg> {
        if let Operand::Reg(reg) = self { Some(reg) } else { None }
    }
}

/// One step. Reads beyond those that its action needs only keep their registers alive.
#[derive(Clone, Debug)]
pub struct Op {
    pub action: Action,
    pub reads: SmallVec<[Operand; 3]>,
    pub writes: SmallVec<[Reg; 2]>,
    /// Its byte offset in the routine's module.
    pub at: u32,
}

/// A comparison of two operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    pub when: Condition,
    pub is_unsigned: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Label(Label),
    Jump(Label),
    Branch(Comparison, Label),
    /// Writes 1 or 0.
    Test(Comparison),
    Move,
    /// A move to a program's variable, which stays for the debugger even if nothing reads it.
    Assign,
    Binary(BinaryOp),
    Unary(UnaryOp),
    Convert(Conversion),
    /// Reads a pointer and an offset. A reference that it loads is shared with the cell.
    Load,
    /// A load that takes a reference over from its cell.
    LoadOwned,
    /// Reads a pointer, an offset and a value.
    Store,
    Call(RoutineId),
    Return,
    /// Reads the first cell and the number of its results, and then the arguments.
    Fork(RoutineId, Rc<Placement>),
    /// Reads a cell of the fork's results.
    Join,
    Allocate(Tag, Option<DataType>),
    Free,
    /// Reads the destination, the source and the length.
    Copy,
    /// Reads a pointer, a length and a value.
    Fill,
    /// Reads the start and the steps of the result and of each operand, and then the shape.
    Kernel(xvm_bytecode::KernelOp, DataType),
    Show(Rc<str>),
    Fail(Rc<str>),
    Quit,
    Random,
    RoundDecimal,
    Shorten,
    Progress,
    Checkpoint,
    Migrate(Rc<Placement>),
    /// Reads the name's ints, the number of takes, and the content.
    Put(Rc<Segment>),
    /// Reads the name's ints, and for cells where they go.
    Take(Rc<Segment>),
    Input(Rc<Input>),
    /// Reads a pointer, a length and the shape; or with no axes the values themselves.
    Output(Rc<Output>),
    /// From here on the variable is laid out so. Its places are positions in `reads`.
    Describe(Rc<(String, Layout)>),
    /// A position in the translator's refusals, unless it follows from another. Nothing is then linked.
    Refusal(Option<usize>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    pub node: Option<Rc<str>>,
    pub requires: Option<Rc<str>>,
    pub rank: Option<Rc<str>>,
}

#[derive(Debug, PartialEq)]
pub struct Segment {
    pub key: Rc<str>,
    /// How many ints the name has.
    pub indexes: usize,
    /// Whether the content is a pointer and a length, or else single values.
    pub is_cells: bool,
}

/// A number, or an array, for which it writes the pointer, the number of cells and the shape.
#[derive(Debug, PartialEq)]
pub struct Input {
    pub name: Rc<str>,
    pub tag: Tag,
    pub default: Option<Word>,
    pub array: Option<DataType>,
    /// Whether it also writes, last, how many axes there are.
    pub may_have_fewer: bool,
}

#[derive(Debug, PartialEq)]
pub struct Output {
    pub name: Rc<str>,
    pub axes: usize,
    /// How many values a number takes.
    pub values: usize,
    pub data_type: Option<DataType>,
}

impl Op {
    pub fn new(action: Action, reads: &[Operand], writes: &[Reg], at: u32) -> Op {
        Op { action, reads: reads.into(), writes: writes.into(), at }
    }

    pub fn target(&self) -> Option<Label> {
        match self.action {
            Action::Jump(label) | Action::Branch(_, label) => Some(label),
            _ => None,
        }
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self.action, Action::Jump(_) | Action::Return | Action::Fail(_) | Action::Quit)
    }

    pub fn is_move(&self) -> bool {
        matches!(self.action, Action::Move | Action::Assign)
    }

    pub fn read_registers(&self) -> impl Iterator<Item = Reg> {
        self.reads.iter().filter_map(|operand| operand.reg())
    }

    pub fn callee(&self) -> Option<RoutineId> {
        match self.action {
            Action::Call(callee) | Action::Fork(callee, _) => Some(callee),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Register {
    /// For one that holds a variable of the program, or a part of one.
    pub name: Option<Rc<str>>,
    /// For one that holds a counted reference: what it refers to.
    pub site: Option<SiteId>,
}

#[derive(Debug, Default)]
pub struct Routine {
    pub name: String,
    /// A position in the program's own files; `None` in the library.
    pub file: Option<usize>,
    /// References among them are borrowed from the caller.
    pub params: Vec<Reg>,
    pub ops: Vec<Op>,
    pub registers: Vec<Register>,
    pub labels: u32,
}

impl Routine {
    fn new_label(&mut self) -> Label {
        self.labels += 1;
        self.labels - 1
    }

    /// Where each label is among the ops.
    fn label_positions(&self) -> Vec<usize> {
        let mut positions = vec![usize::MAX; self.labels as usize];
        for (position, op) in self.ops.iter().enumerate() {
            if let Action::Label(label) = op.action {
                positions[label as usize] = position;
            }
        }
        positions
    }
}

/// The routines that `start` calls or forks, directly or not, with itself first.
pub fn reachable(routines: &[Routine], start: RoutineId) -> Vec<RoutineId> {
    let (mut found, mut is_found) = (vec![start], vec![false; routines.len()]);
    is_found[start] = true;
    let mut next = 0;
    while let Some(&routine) = found.get(next) {
        let callees = routines[routine].ops.iter().filter_map(Op::callee);
        found.extend(callees.filter(|&callee| !std::mem::replace(&mut is_found[callee], true)));
        next += 1;
    }
    found
}
