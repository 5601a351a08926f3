//! Warnings. Each is about an instruction that control can reach, and that fails if it does.

mod failure;
mod unwritten;

use crate::problem::Problem;
use xvm_bytecode::{Condition, Instr, Module, Pc};

/// In the order of the code.
pub fn findings(module: &mut Module) -> Vec<(Pc, Problem)> {
    let unwritten = unwritten::reads(module);
    let failures = failure::certain(module);
    if unwritten.is_empty() && failures.is_empty() {
        return Vec::new();
    }
    // A library's routine that nothing calls may well read what nothing passes.
    let reachable = reachable(module);
    let mut reported = vec![false; module.registers.len()];
    let unwritten = (unwritten.into_iter())
        .filter(|&(pc, reg)| {
            reachable[pc as usize] && !std::mem::replace(&mut reported[reg.index()], true)
        })
        .map(|(pc, reg)| {
            let name = module.register_name(reg);
            let problem = Problem::new(format!("register `{name}` is read but never written"));
            (pc, problem.help("a register starts empty; give it a value first, with MOVE or LOAD"))
        });
    let failures = failures.into_iter().filter(|&(pc, _)| reachable[pc as usize]);
    let failures = failures
        .map(|(pc, why)| (pc, Problem::new(format!("this instruction is certain to fail: {why}"))));
    let mut findings: Vec<_> = unwritten.chain(failures).collect();
    findings.sort_by_key(|&(pc, _)| pc);
    findings
}

fn reachable(module: &mut Module) -> Vec<bool> {
    let mut reached = vec![false; module.code.len()];
    let mut open = vec![module.start];
    while let Some(pc) = open.pop() {
        if std::mem::replace(&mut reached[pc as usize], true) {
            continue;
        }
        let instr = &mut module.code[pc as usize];
        open.extend(instr.destination_mut().copied());
        let stops = matches!(
            instr,
            Instr::Jump { when: Condition::Always, .. }
                | Instr::Return(_)
                | Instr::Quit
                | Instr::Fail(_)
                | Instr::FailFormatted(_)
                | Instr::End
        );
        open.extend((!stops).then_some(pc + 1));
    }
    reached
}
