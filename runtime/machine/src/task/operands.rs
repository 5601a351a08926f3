//! Reading operands, and working out addresses and ranges.

use super::Task;
use crate::{Cells, Fault, Span};
use xvm_bytecode::{
    Address, ErrorKind, Indexed, Instr, Operand, Program, Range, RangePart, Reg, Src, Tag, Value,
};

impl Task {
    /// Works out `range`. An immediate, which only a range that is read can hold, has no span.
    #[inline(always)]
    pub fn resolve(&self, program: &Program, range: Range) -> Result<Span, Fault> {
        match range {
            Range::Pointed { start, length } => {
                self.pointed(program, start, length).map(Span::Cells)
            }
            _ => Span::fixed(range)
                .ok_or_else(|| Fault::new(ErrorKind::Type, "an immediate is not a place")),
        }
    }

    pub(super) fn resolve_cells(&self, program: &Program, range: Range) -> Result<Cells, Fault> {
        match self.resolve(program, range)? {
            Span::Cells(cells) => Ok(cells),
            Span::Registers { .. } => {
                Err(Fault::new(ErrorKind::Type, "this range must be of cells"))
            }
        }
    }

    /// Works out a range that must be one place.
    pub(super) fn resolve_place(&self, program: &Program, range: Range) -> Result<Span, Fault> {
        let span = self.resolve(program, range)?;
        match span.len() {
            1 => Ok(span),
            len => Err(Fault::new(
                ErrorKind::Count,
                format_args!("one place is needed, but the range has {len}"),
            )),
        }
    }

    #[inline(always)]
    pub(super) fn pointed(
        &self,
        program: &Program,
        start: RangePart,
        len: RangePart,
    ) -> Result<Cells, Fault> {
        let start = expect(self.part(program, start)?, Tag::Cell, "the start of a range")?;
        let len = expect(self.part(program, len)?, Tag::Int, "the length of a range")?;
        let negative =
            |_| Fault::new(ErrorKind::Range, format_args!("a range cannot have {len} cells"));
        cells_from(start, u64::try_from(len).map_err(negative)?)
    }

    #[inline(always)]
    fn part(&self, program: &Program, part: RangePart) -> Result<Value, Fault> {
        match part {
            RangePart::Cell(address) => self.cell(address),
            RangePart::Src(src) => self.value(program, src),
        }
    }

    #[inline(always)]
    pub(super) fn address(&self, program: &Program, address: Address) -> Result<u32, Fault> {
        let base = expect(self.value(program, address.base)?, Tag::Cell, "a pointer")?;
        past(base, self.int(program, address.offset, "an offset")?)
    }

    #[inline(always)]
    pub(super) fn indexed(&self, program: &Program, cell: &Indexed) -> Result<u32, Fault> {
        let start = expect(self.part(program, cell.start)?, Tag::Cell, "the start of an array")?;
        let len = expect(self.part(program, cell.length)?, Tag::Int, "the length of an array")?;
        let at = self.int(program, cell.at, "`at`")?;
        if !(0..len).contains(&at) {
            let message = format_args!("the position {at} is outside an array of length {len}");
            return Err(Fault::new(ErrorKind::Range, message));
        }
        past(start, at)
    }

    /// The cell that the instruction at `pc` is about to load or store, if it is such a one.
    #[inline]
    pub fn next_cell(&self, program: &Program) -> Option<u32> {
        match &program.code[self.pc as usize] {
            &Instr::Load { address, .. } | &Instr::Store { address, .. } => {
                self.address(program, address).ok()
            }
            Instr::LoadIndexed { cell, .. } | Instr::StoreIndexed { cell, .. } => {
                self.indexed(program, cell).ok()
            }
            _ => None,
        }
    }

    /// A value that is not empty, like those of the next three.
    #[inline(always)]
    pub(super) fn value(&self, program: &Program, src: Src) -> Result<Value, Fault> {
        match src.get() {
            Operand::Reg(reg) => self.filled_register(program, reg),
            Operand::Const(index) => Ok(program.constants[index as usize]),
        }
    }

    #[inline(always)]
    pub(super) fn int(&self, program: &Program, src: Src, role: &str) -> Result<i64, Fault> {
        expect(self.value(program, src)?, Tag::Int, role)
    }

    #[inline(always)]
    pub(super) fn filled_register(&self, program: &Program, reg: Reg) -> Result<Value, Fault> {
        match self.register(reg) {
            Value { tag: Tag::Empty, .. } => Err(empty_register(program, reg)),
            value => Ok(value),
        }
    }

    #[inline(always)]
    pub(super) fn cell(&self, address: u32) -> Result<Value, Fault> {
        match self.disk.get(address)? {
            Value { tag: Tag::Empty, .. } => Err(empty_cell(address)),
            value => Ok(value),
        }
    }
}

#[inline(always)]
fn past(base: i64, offset: i64) -> Result<u32, Fault> {
    let sum = i128::from(base) + i128::from(offset);
    u32::try_from(sum).map_err(|_| out_of_bounds(sum))
}

const ALL_CELLS: &str = "between m0 and m4294967295";

#[inline(always)]
pub(super) fn cells_from(start: i64, len: u64) -> Result<Cells, Fault> {
    Cells::new(start, len).ok_or_else(|| {
        Fault::new(
            ErrorKind::Range,
            format_args!("{len} cells from m{start} do not fit {ALL_CELLS}"),
        )
    })
}

/// The number in `value`, which must have `tag` to serve as `role`.
#[inline(always)]
pub(super) fn expect(value: Value, tag: Tag, role: &str) -> Result<i64, Fault> {
    if value.tag == tag {
        Ok(value.as_int())
    } else {
        Err(mistyped(role, tag.describe(), value.tag))
    }
}

#[cold]
pub(super) fn mistyped(role: &str, wanted: &str, found: Tag) -> Fault {
    Fault::new(ErrorKind::Type, format_args!("{role} must be {wanted}, not {}", found.describe()))
}

#[cold]
pub(super) fn out_of_bounds(address: i128) -> Fault {
    Fault::new(ErrorKind::Range, format_args!("m{address} is not {ALL_CELLS}"))
}

#[cold]
pub(super) fn empty_cell(address: u32) -> Fault {
    Fault::new(ErrorKind::Empty, format_args!("cell m{address} is empty"))
}

#[cold]
fn empty_register(program: &Program, reg: Reg) -> Fault {
    Fault::new(ErrorKind::Empty, format_args!("register `{}` is empty", program.register_name(reg)))
}
