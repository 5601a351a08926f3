//! Operands as an attribute holds them.

use super::names::Names;
use crate::escape;
use xvm_bytecode::{Operand, Pc, Program, Range, RangePart, Reg, Src, Tag, TextId, Value};

/// Writes the instructions of one program.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub program: &'a Program,
    pub names: &'a Names,
}

impl<'a> Writer<'a> {
    pub fn reg(self, reg: Reg) -> &'a str {
        self.names.register(reg)
    }

    pub fn label(self, pc: Pc) -> Option<&'a str> {
        self.names.labels_at(pc).next()
    }

    pub fn text(self, text: impl Into<Option<TextId>>) -> Option<&'a str> {
        text.into().map(|text| &*self.program.strings[text as usize])
    }

    pub fn constant(self, src: Src) -> Option<Value> {
        match src.get() {
            Operand::Const(index) => Some(self.program.constants[index as usize]),
            Operand::Reg(_) => None,
        }
    }

    /// `None` if it is this int, which is the attribute's default.
    pub fn unless(self, default: i64, src: Src) -> Option<String> {
        (self.constant(src) != Some(Value::int(default))).then(|| self.src(src))
    }

    pub fn src(self, src: Src) -> String {
        let value = match src.get() {
            Operand::Reg(reg) => return self.reg(reg).into(),
            Operand::Const(index) => self.program.constants[index as usize],
        };
        let text = self.program.display(value).to_string();
        match value.tag {
            Tag::Text => format!("#'{}'", escape::escape(&text, |_, c| c == '\'')),
            _ => format!("#{text}"),
        }
    }

    pub fn srcs(self, srcs: &[Src]) -> String {
        Vec::from_iter(srcs.iter().map(|&src| self.src(src))).join(", ")
    }

    pub fn range(self, range: Range) -> String {
        let part = |part| match part {
            RangePart::Cell(cell) => format!("m{cell}"),
            RangePart::Src(src) => self.src(src),
        };
        match range {
            Range::Cells { first, last } if first == last => format!("m{first}"),
            Range::Cells { first, last } => format!("m{first}-m{last}"),
            Range::Registers { first, last } if first == last => self.reg(first).into(),
            Range::Registers { first, last } => format!("{}-{}", self.reg(first), self.reg(last)),
            Range::Pointed { start, length } => format!("{}[{}]", part(start), part(length)),
            Range::Const(index) => self.src(Src::constant(index)),
        }
    }

    pub fn ranges(self, ranges: &[Range]) -> String {
        Vec::from_iter(ranges.iter().map(|&range| self.range(range))).join(", ")
    }

    /// For an attribute that cannot be left out.
    pub fn required_ranges(self, ranges: &[Range]) -> String {
        if ranges.is_empty() { "#m0[#0]".into() } else { self.ranges(ranges) }
    }
}
