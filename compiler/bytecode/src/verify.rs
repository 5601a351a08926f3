//! Checks everything about a module that an engine takes on trust.

use crate::walk::{Access, Visitor};
use crate::{
    BinaryOp, DataType, Document, MAX_REGISTER_NAMES, Module, RegisterName, Tag, UnaryOp, Value,
    format, instr::*,
};
use std::{collections::HashSet, fmt};

/// The rule that a module breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Invalid {
    pub pc: Option<Pc>,
    pub rule: &'static str,
}

type Checked = Result<(), &'static str>;

pub(crate) fn module(module: &mut Module) -> Result<(), Invalid> {
    let mut code = std::mem::take(&mut module.code);
    let mut verifier = Verifier::new(module, code.len())?;
    code.iter_mut().enumerate().try_for_each(|(pc, instr)| verifier.check(pc, instr))?;
    verifier.finish(&code)?;
    require(
        module.documents.iter().all(Document::is_storable),
        "a source has too many offsets or labels",
    )
    .map_err(|rule| Invalid { pc: None, rule })?;
    module.code = code;
    Ok(())
}

/// Checks code one instruction at a time, so that a loader can do it while each is fresh: a second
/// pass would mispredict every instruction's kind again.
#[derive(Clone, Copy)]
pub(crate) struct Verifier<'a> {
    /// Its code is not looked at.
    module: &'a Module,
    length: usize,
    /// The rule that an operand has broken.
    outcome: Checked,
}

impl<'a> Verifier<'a> {
    /// Checks the tables of a module that is to have `length` instructions.
    pub fn new(module: &'a Module, length: usize) -> Result<Self, Invalid> {
        tables(module).map_err(|rule| Invalid { pc: None, rule })?;
        Ok(Verifier { module, length, outcome: Ok(()) })
    }

    #[inline(always)]
    pub fn check(&mut self, pc: usize, instr: &mut Instr) -> Result<(), Invalid> {
        instr.walk(self);
        let lands = instr.destination_mut().is_none_or(|to| (*to as usize) < self.length);
        self.require(lands, "a destination is outside the code");
        (self.outcome.and_then(|()| shape(instr, self.module)))
            .map_err(|rule| Invalid { pc: Some(pc as Pc), rule })
    }

    /// Checks the code as a whole, once each instruction has passed.
    pub fn finish(self, code: &[Instr]) -> Result<(), Invalid> {
        layout(self.module, code).map_err(|rule| Invalid { pc: None, rule })
    }
}

#[inline(always)]
fn require(holds: bool, rule: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(rule) }
}

fn tables(Module { constants, strings, registers, .. }: &Module) -> Checked {
    let is_value = |value: &Value| match value.tag {
        Tag::Empty => false,
        Tag::Text => value.bits < strings.len() as u64,
        _ => true,
    };
    require(constants.iter().all(is_value), "a constant is empty or an unknown string")?;

    let mut texts = HashSet::with_capacity(strings.len());
    require(strings.iter().all(|text| texts.insert(text)), "a string is repeated")?;

    let mut seen = HashSet::new();
    let numbered = registers.partition_point(|name| matches!(name, RegisterName::Numbered(_)));
    let (numbered, named) = registers.split_at(numbered);
    require(named.len() <= MAX_REGISTER_NAMES, "there are too many registers")?;
    let ascending = numbered.is_sorted_by(|a, b| a < b)
        && numbered.iter().all(|name| matches!(name, RegisterName::Numbered(_)));
    require(ascending, "the numbered registers are out of order")?;
    named.iter().try_for_each(|name| match *name {
        RegisterName::Numbered(_) => Err("the numbered registers are out of order"),
        RegisterName::Named(text) => require(
            (text as usize) < strings.len() && seen.insert(text),
            "a register's name is unknown or repeated",
        ),
    })
}

fn layout(module: &Module, code: &[Instr]) -> Checked {
    let mut next = 0;
    for document in &module.documents {
        let own = code.get(next as usize..document.code.end as usize);
        require(document.code.start == next, "the documents do not cover the code")?;
        require(matches!(own, Some([.., Instr::End])), "a document's code has no end")?;
        next = document.code.end;
    }
    require(next as usize == code.len(), "the documents do not cover the code")?;
    require(module.start < next, "the start is outside the code")
}

/// The rules that belong to one kind of instruction, once its operands are known to be in bounds.
#[inline(always)]
fn shape(instr: &Instr, module: &Module) -> Checked {
    use BinaryOp::{Add, Div, Mul, Pow, Sub};
    match instr {
        Instr::Oper(oper) => require(
            oper.steps.iter().all(|(op, _)| matches!(op, Add | Sub | Mul | Div | Pow)),
            "OPER has an operation that it cannot have",
        ),
        Instr::Store { convert, .. } | Instr::StoreIndexed { convert, .. } => conversion(*convert),
        Instr::Convert { conversion, .. } => {
            require(conversion.to.cells() == 1, "a conversion is to a complex type")
        }
        Instr::Allocate { tag, data_type, .. } => array_type(*tag, *data_type),
        Instr::FailFormatted(fail) if fail.ends_line => Err("FAIL's format ends a line"),
        Instr::ShowFormatted(show) | Instr::FailFormatted(show) => {
            let fields = format::count_fields(&module.strings[show.format as usize]);
            require(fields.is_ok(), "a format is malformed")
        }
        Instr::OutputShaped(shaped) => {
            require(shaped.shape.len() <= MAX_AXES, "OUTPUT has too many axes")
        }
        Instr::Random(random) => require(random.tag.is_number(), "RANDOM's type is no number"),
        Instr::Kernel(kernel) => {
            let inputs = kernel.op.inputs();
            let is_complete = kernel.from.len() == inputs && kernel.shape.len() == inputs + 1;
            require(is_complete, "a kernel has the wrong number of operands")?;
            require(kernel.op.takes(kernel.data_type), "a kernel cannot take its type")
        }
        Instr::LocalCall(call) => params(&call.params),
        Instr::Fork(fork) => {
            cells(&fork.clone)?;
            if !fork.waits {
                require(fork.to.len() <= 1, "FORK has several ranges for its results")?;
                cells(fork.to.iter().chain(&fork.count))?;
            }
            params(&fork.params).and(one_place(fork.count))
        }
        Instr::Join(range) => cells(range.as_deref()),
        Instr::Take(take) => one_place(take.count),
        Instr::Fail(message) | Instr::Show(message) => require(
            message.value.is_none() || message.from.is_empty(),
            "a message has both a value and ranges",
        ),
        Instr::Input(input) => {
            array_type(input.tag, input.array().and_then(|array| array.data_type))?;
            let InputShape::Scalar { to, default } = input.shape else { return Ok(()) };
            let fits =
                default.is_none_or(|index| module.constants[index as usize].tag == input.tag);
            require(fits, "INPUT's default has another type").and(one_place(Some(to)))
        }
        _ => Ok(()),
    }
}

#[inline(always)]
fn conversion(op: UnaryOp) -> Checked {
    use UnaryOp::{Copy, ToDouble, ToIndex, ToInt, ToText};
    require(matches!(op, Copy | ToInt | ToDouble | ToIndex | ToText), "a conversion is a function")
}

fn array_type(tag: Tag, data_type: Option<DataType>) -> Checked {
    require(tag.is_number(), "an input's or an array's type is no number")?;
    require(data_type.is_none_or(|it| it.tag() == tag), "an array has two types")
}

fn params(params: &[Param]) -> Checked {
    let mut next = 0;
    params.iter().try_for_each(|param| {
        if let Place::Cell(cell) = param.to {
            next += 1;
            require(cell == next, "parameter cells are not m1, m2, … in order")?;
        }
        conversion(param.convert)
    })
}

fn cells<'a>(ranges: impl IntoIterator<Item = &'a Range>) -> Checked {
    require(ranges.into_iter().all(|range| range.is_cells()), "a range must be of cells")
}

fn one_place(range: Option<Range>) -> Checked {
    require(range.is_none_or(Range::can_be_one_place), "a range must be one place")
}

impl Verifier<'_> {
    #[inline(always)]
    fn require(&mut self, holds: bool, rule: &'static str) {
        if !holds {
            self.outcome = Err(rule);
        }
    }

    /// Whether the registers from `first` to `last` are one, or are numbered without a gap.
    fn consecutive(&self, first: Reg, last: Reg) -> bool {
        match self.module.registers.get(first.index()..=last.index()) {
            Some([_]) => true,
            Some(all @ [RegisterName::Numbered(low), .., RegisterName::Numbered(high)]) => {
                usize::from(high - low) + 1 == all.len()
            }
            _ => false,
        }
    }
}

impl Visitor for Verifier<'_> {
    #[inline(always)]
    fn register(&mut self, reg: &mut Reg, _: Access) {
        self.require(reg.index() < self.module.registers.len(), "a register is unknown");
    }

    /// Without a branch on the operand's kind, which is hard to predict.
    #[inline(always)]
    fn src(&mut self, src: &mut Src) {
        let known = src.is_below(self.module.registers.len(), self.module.constants.len());
        self.require(known, "a register or a constant is unknown");
    }

    fn range(&mut self, range: &mut Range, access: Access) {
        match *range {
            Range::Cells { first, last } => self.require(first <= last, "a range descends"),
            Range::Registers { first, last } => {
                self.require(self.consecutive(first, last), "a range's registers are not in a row");
            }
            Range::Const(_) => self.require(access == Access::Read, "an immediate is written"),
            Range::Pointed { .. } => {}
        }
    }

    #[inline(always)]
    fn constant(&mut self, index: u32) {
        self.require((index as usize) < self.module.constants.len(), "a constant is unknown");
    }

    fn text(&mut self, text: TextId) {
        self.require((text as usize) < self.module.strings.len(), "a string is unknown");
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.pc {
            Some(pc) => write!(f, "the bytecode is invalid at instruction {pc}: {}", self.rule),
            None => write!(f, "the bytecode is invalid: {}", self.rule),
        }
    }
}

impl std::error::Error for Invalid {}
