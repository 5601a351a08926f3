//! Numbers the registers that a program names without gaps, so that tasks and calls copy no others.

use crate::pools::{FIRST_NAMED, Pools};
use xvm_bytecode::walk::{Access, Visitor};
use xvm_bytecode::{Instr, Range, Reg, RegisterName};

/// Rewrites `code`, and gives the name of each register that it then has.
pub fn renumber(code: &mut [Instr], pools: &Pools) -> Vec<RegisterName> {
    let mut used = Used(vec![false; usize::from(FIRST_NAMED) + pools.register_names.len()]);
    code.iter_mut().for_each(|instr| instr.walk(&mut used));

    let numbered = (0..=u8::MAX).map(RegisterName::Numbered);
    let all = numbered.chain(pools.register_names.iter().map(|&name| RegisterName::Named(name)));
    let (mut names, mut numbers) = (Vec::new(), Renumbering(Vec::new()));
    for (name, used) in all.zip(used.0) {
        numbers.0.push(Reg(names.len() as u16));
        names.extend(used.then_some(name));
    }
    code.iter_mut().for_each(|instr| instr.walk(&mut numbers));
    names
}

struct Used(Vec<bool>);

impl Visitor for Used {
    #[inline(always)]
    fn register(&mut self, reg: &mut Reg, _: Access) {
        self.0[reg.index()] = true;
    }

    fn range(&mut self, range: &mut Range, _: Access) {
        if let Range::Registers { first, last } = range {
            self.0[first.index()..=last.index()].fill(true);
        }
    }
}

struct Renumbering(Vec<Reg>);

impl Visitor for Renumbering {
    #[inline(always)]
    fn register(&mut self, reg: &mut Reg, _: Access) {
        *reg = self.0[reg.index()];
    }

    fn range(&mut self, range: &mut Range, access: Access) {
        if let Range::Registers { first, last } = range {
            self.register(first, access);
            self.register(last, access);
        }
    }
}
