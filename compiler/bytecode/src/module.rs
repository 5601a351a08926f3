//! A whole program, as a front end makes it.

use crate::{Document, Instr, Pc, TextId, Value};
use serde::{Deserialize, Serialize};

/// The most named registers that a program may have.
pub const MAX_REGISTER_NAMES: usize = 10_000;

/// A linked program that has not been verified.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub code: Vec<Instr>,
    /// Where the main task starts.
    pub start: Pc,
    /// No constant is the empty value.
    pub constants: Vec<Value>,
    /// Each text once, so that equal strings have equal bits.
    pub strings: Vec<String>,
    /// The numbered registers in ascending order, then the named ones.
    pub registers: Vec<RegisterName>,
    /// In the order of their code; the first is the one that was compiled.
    pub documents: Vec<Document>,
}

/// What the source calls a register: `r5`, or a declared name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum RegisterName {
    Numbered(u8),
    Named(TextId),
}
