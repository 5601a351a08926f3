//! Reading and writing ranges: `COPY`, `FILL`, `RANDOM`, and the delivery of results.

use super::Task;
use super::operands::{expect, mistyped};
use crate::generator::Scale;
use crate::{Cells, Fault, Span, Values};
use smallvec::SmallVec;
use std::num::NonZeroU64;
use xvm_bytecode::{ErrorKind, Fill, Program, Random, Range, Reg, Tag, Transfer, Value};
use xvm_memory::ValueReader;

pub(super) type Spans = SmallVec<[Span; 4]>;

impl Task {
    #[inline(never)]
    pub(super) fn copy(&mut self, program: &Program, transfer: &Transfer) -> Result<(), Fault> {
        if let (&[to], &[from]) = (&transfer.to[..], &transfer.from[..])
            && let (Some(to), Some(from)) =
                (self.cells_of(program, to)?, self.cells_of(program, from)?)
        {
            check_count(from.len(), to.len(), false)?;
            self.disk.check_unreserved(from)?;
            self.disk.check_unreserved(to)?;
            return Ok(self.disk.copy(to, from)?);
        }
        let to = self.resolve_all(program, &transfer.to)?;
        let mut values = Values::new();
        self.read(program, &transfer.from, &mut values)?;
        self.receive(&to, None, &values)
    }

    #[inline(never)]
    pub(super) fn fill(&mut self, program: &Program, fill: &Fill) -> Result<(), Fault> {
        let to = self.resolve(program, fill.to)?;
        self.fill_span(to, self.value(program, fill.value)?)
    }

    #[inline(never)]
    pub(super) fn random(&mut self, program: &Program, random: &Random) -> Result<(), Fault> {
        let to = self.resolve(program, random.to)?;
        let scale = Scale::new(random.tag, self.value(program, random.mul)?)?;
        match to {
            Span::Cells(cells) => {
                self.disk.check_unreserved(cells)?;
                self.disk.generate(cells, random.tag, scale.extreme(), |bits| {
                    self.generator.fill(bits, scale)
                })?;
            }
            Span::Registers { first, last } => {
                for reg in registers(first, last) {
                    let bits = self.generator.draw(scale);
                    self.set_register(reg, Value { tag: random.tag, bits });
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn fill_span(&mut self, to: Span, value: Value) -> Result<(), Fault> {
        match to {
            Span::Cells(cells) => {
                self.disk.check_unreserved(cells)?;
                self.disk.fill(cells, value)?;
            }
            Span::Registers { first, last } => {
                registers(first, last).for_each(|reg| self.set_register(reg, value));
            }
        }
        Ok(())
    }

    /// `None` for registers and immediates.
    #[inline(always)]
    fn cells_of(&self, program: &Program, range: Range) -> Result<Option<Cells>, Fault> {
        match range {
            Range::Registers { .. } | Range::Const(_) => Ok(None),
            Range::Cells { first, last } => Ok(Some(Cells::inclusive(first, last))),
            Range::Pointed { start, length } => self.pointed(program, start, length).map(Some),
        }
    }

    #[inline(always)]
    pub(super) fn resolve_all(&self, program: &Program, ranges: &[Range]) -> Result<Spans, Fault> {
        let mut spans = Spans::new();
        for &range in ranges {
            spans.push(self.resolve(program, range)?);
        }
        Ok(spans)
    }

    /// Works out the `to` and `count` of an instruction that receives values.
    #[inline(always)]
    pub(super) fn resolve_receiver(
        &self,
        program: &Program,
        to: &[Range],
        count: Option<Range>,
    ) -> Result<(Spans, Option<Span>), Fault> {
        let to = self.resolve_all(program, to)?;
        Ok((to, count.map(|count| self.resolve_place(program, count)).transpose()?))
    }

    /// Adds the content of `ranges` to `values`.
    #[inline(always)]
    pub(super) fn read(
        &mut self,
        program: &Program,
        ranges: &[Range],
        values: &mut Values,
    ) -> Result<(), Fault> {
        for &range in ranges {
            match range {
                Range::Const(index) => values.push(program.constants[index as usize]),
                Range::Registers { first, last } => {
                    registers(first, last).for_each(|reg| values.push(self.register(reg)));
                }
                _ => self.read_cells(self.resolve_cells(program, range)?, values)?,
            }
        }
        Ok(())
    }

    pub(super) fn read_cells(&mut self, cells: Cells, values: &mut Values) -> Result<(), Fault> {
        self.disk.check_unreserved(cells)?;
        Ok(self.disk.read(cells, values)?)
    }

    /// Writes `values` to `to`. With a `count` they may be fewer, and it receives their number.
    #[inline]
    pub(super) fn receive(
        &mut self,
        to: &[Span],
        count: Option<Span>,
        values: &Values,
    ) -> Result<(), Fault> {
        check_count(values.len(), to.iter().map(|span| span.len()).sum(), count.is_some())?;
        let mut reader = values.reader();
        for &span in to {
            self.check_unreserved(span)?;
            self.write(span, &mut reader)?;
        }
        count.map_or(Ok(()), |count| self.fill_span(count, Value::int(values.len() as i64)))
    }

    #[inline]
    pub(super) fn check_unreserved(&self, span: Span) -> Result<(), Fault> {
        match span {
            Span::Cells(cells) => Ok(self.disk.check_unreserved(cells)?),
            Span::Registers { .. } => Ok(()),
        }
    }

    #[inline]
    fn write(&mut self, to: Span, reader: &mut ValueReader) -> Result<(), Fault> {
        match to {
            Span::Cells(cells) => self.disk.write(cells, reader)?,
            Span::Registers { first, last } => {
                registers(first, last).for_each(|reg| self.set_register(reg, reader.next_value()));
            }
        }
        Ok(())
    }
}

impl Scale {
    /// What a `RANDOM` of type `tag` makes of its `mul`.
    #[inline(always)]
    pub fn new(tag: Tag, mul: Value) -> Result<Scale, Fault> {
        if tag == Tag::Double {
            let not_a_number = || mistyped("`mul`", "a number", mul.tag);
            return mul.to_double().map(Scale::Double).ok_or_else(not_a_number);
        }
        Ok(Scale::Int(at_least_one(expect(mul, Tag::Int, "`mul`")?, "`mul`")?.get()))
    }
}

fn registers(first: Reg, last: Reg) -> impl Iterator<Item = Reg> {
    (first.index()..last.index() + 1).map(|index| Reg(index as u16))
}

#[inline]
pub(super) fn check_count(values: u64, places: u64, may_be_fewer: bool) -> Result<(), Fault> {
    if values == places || (may_be_fewer && values < places) {
        return Ok(());
    }
    let plural = |count| if count == 1 { "" } else { "s" };
    let message = format!("{values} value{} for {places} place{}", plural(values), plural(places));
    Err(Fault::new(ErrorKind::Count, message))
}

#[inline]
pub(super) fn at_least_one(number: i64, role: &str) -> Result<NonZeroU64, Fault> {
    u64::try_from(number).ok().and_then(NonZeroU64::new).ok_or_else(|| {
        Fault::new(ErrorKind::Range, format_args!("{role} must be at least 1, not {number}"))
    })
}
