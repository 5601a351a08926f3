//! Finds the registers that nothing can give a first value.

use xvm_bytecode::walk::{Access, Visitor};
use xvm_bytecode::{Instr, Module, Pc, Range, Reg, RegisterName};

/// Each read of such a register. A range may carry an empty register, so it is no read.
pub fn reads(module: &mut Module) -> Vec<(Pc, Reg)> {
    let count = module.registers.len();
    let mut writes = Writes { pc: 0, last_read: vec![None; count], written: vec![false; count] };
    let mut loads_pointed = false;
    for (pc, instr) in (0..).zip(&mut module.code) {
        writes.pc = pc;
        instr.walk(&mut writes);
        loads_pointed |= matches!(instr, Instr::LoadPointed { .. });
    }
    let may_be_pointed_at = |name| loads_pointed && matches!(name, RegisterName::Numbered(_));
    let suspect: Vec<_> = (0..count)
        .map(|reg| {
            writes.last_read[reg].is_some()
                && !writes.written[reg]
                && !may_be_pointed_at(module.registers[reg])
        })
        .collect();
    let mut reads = Reads { pc: 0, suspect, found: Vec::new() };
    if reads.suspect.contains(&true) {
        for (pc, instr) in (0..).zip(&mut module.code) {
            reads.pc = pc;
            instr.walk(&mut reads);
        }
    }
    reads.found
}

struct Writes {
    pc: Pc,
    last_read: Vec<Option<Pc>>,
    written: Vec<bool>,
}

impl Visitor for Writes {
    #[inline(always)]
    fn register(&mut self, reg: &mut Reg, access: Access) {
        match access {
            Access::Read => self.last_read[reg.index()] = Some(self.pc),
            // An instruction that reads a register, as `n + 1` does, cannot be the first to write it.
            Access::Write => {
                self.written[reg.index()] |= self.last_read[reg.index()] != Some(self.pc)
            }
        }
    }

    fn range(&mut self, range: &mut Range, access: Access) {
        if let (Range::Registers { first, last }, Access::Write) = (range, access) {
            self.written[first.index()..=last.index()].fill(true);
        }
    }
}

struct Reads {
    pc: Pc,
    suspect: Vec<bool>,
    found: Vec<(Pc, Reg)>,
}

impl Visitor for Reads {
    fn register(&mut self, reg: &mut Reg, access: Access) {
        if access == Access::Read && self.suspect[reg.index()] {
            self.found.push((self.pc, *reg));
        }
    }

    fn range(&mut self, _: &mut Range, _: Access) {}
}
