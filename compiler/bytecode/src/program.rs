//! A whole program, before and after it is verified.

use crate::{Instr, Pc, Reg, TextId, Value};
use std::borrow::Cow;

/// A linked program that has not been verified.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub code: Vec<Instr>,
    /// Where the main task starts.
    pub start: Pc,
    /// None is empty.
    pub constants: Vec<Value>,
    /// Each text once, so that equal strings have equal bits.
    pub strings: Vec<String>,
    /// The numbered registers in ascending order, then the named ones.
    pub registers: Vec<RegisterName>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterName {
    Numbered(u8),
    Named(TextId),
}

/// A verified [`Module`]: every position in it is in bounds, and no code runs off its end.
#[derive(Debug)]
pub struct Program {
    module: Module,
}

/// Where an instruction's start tag stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// The whole source line.
    pub text: Cow<'a, str>,
}

impl Program {
    /// The register that `r<number>` is, unless no instruction names it, and so none can read it.
    pub fn numbered_register(&self, number: u8) -> Option<Reg> {
        let position =
            self.registers.iter().position(|&name| name == RegisterName::Numbered(number));
        position.map(|position| Reg(position as u16))
    }
}

impl std::ops::Deref for Program {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.module
    }
}
