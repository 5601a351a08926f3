//! A whole program that has been verified.

use crate::{Document, Invalid, Location, Module, Pc, Reg, RegisterName, verify};

/// A verified [`Module`]: every position in it is in bounds, and no code runs off its end.
#[derive(Debug)]
pub struct Program {
    /// Set only from what `verify` has passed.
    pub(crate) module: Module,
}

impl Program {
    /// Checks a module. The only other way to get a program is to load a file, with the same checks.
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
            Some(label) if pc == self.start && self.document_at(pc).is_python() => label.into(),
            _ if pc == self.start => "main".into(),
            Some(label) if !self.document_at(pc).is_library() => label.into(),
            _ => self.location(pc).line_name(),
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
