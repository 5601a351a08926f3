//! A whole program, before and after it is verified.

use crate::{Document, Instr, Invalid, Location, Pc, Reg, TextId, Value, verify};
use serde::{Deserialize, Serialize};

/// The most named registers that a program may have.
pub const MAX_REGISTER_NAMES: usize = 10_000;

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
    /// In the order of their code; the first is the one that was compiled.
    pub documents: Vec<Document>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum RegisterName {
    Numbered(u8),
    Named(TextId),
}

/// A verified [`Module`]: every position in it is in bounds, and no code runs off its end.
#[derive(Debug)]
pub struct Program {
    /// Set only from what `verify` has passed.
    pub(crate) module: Module,
}

impl Program {
    /// With loading a file, which makes the same checks, the only way to get a program.
    pub fn verify(mut module: Module) -> Result<Program, Invalid> {
        verify::module(&mut module)?;
        Ok(Program { module })
    }

    /// Where the instruction at `pc` was written. The first call for a document unpacks and indexes
    /// its source; later ones only look it up.
    pub fn location(&self, pc: Pc) -> Location<'_> {
        self.document_at(pc).location(pc)
    }

    /// What a loaded program's source unpacks to, which may be 255 times its size in the file.
    pub fn source_bytes(&self) -> u64 {
        self.documents.iter().map(|document| document.unpacked_bytes() as u64).sum()
    }

    /// The first label that marks `pc`.
    pub fn label_at(&self, pc: Pc) -> Option<&str> {
        let labels = &self.document_at(pc).source().labels;
        let first = labels.get(labels.partition_point(|label| label.pc < pc))?;
        (first.pc == pc).then_some(&first.name)
    }

    /// What a user calls the routine or task that starts at `pc`.
    pub fn entry_name(&self, pc: Pc) -> String {
        match self.label_at(pc) {
            _ if pc == self.start => "main".into(),
            Some(label) => label.into(),
            None => format!("{}:{}", self.document_at(pc).name, self.location(pc).line),
        }
    }

    /// The document whose code holds `pc`.
    pub fn document_at(&self, pc: Pc) -> &Document {
        &self.documents[self.documents.partition_point(|document| document.code.end <= pc)]
    }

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
