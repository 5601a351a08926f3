//! What became of a call's loops.

use std::collections::HashSet;
use xvm::{Program, Watch};
use xvm_bytecode::Instr;
use xvm_python::{ENTRY, Prange};

/// One line for each `prange`, and one for each hot loop. `watch` has the trace of the run.
pub fn explain(program: &Program, pranges: &[Prange], watch: &Watch) -> String {
    let traces = watch.trace.as_ref().map(xvm_machine::lock);
    let spans = traces.iter().flat_map(|it| it.iter()).flat_map(|thread| &thread.spans);
    let (starts, bytecode) = (HashSet::<_>::from_iter(spans.map(|it| it.pc)), program.bytecode());
    let forks = (0..).zip(&bytecode.code).filter_map(|(pc, instr)| match instr {
        Instr::Fork(fork) if starts.contains(&fork.entry) => Some(bytecode.location(pc)),
        _ => None,
    });
    let forked = HashSet::<_>::from_iter(forks.map(|at| at.line_name()));
    let lines = pranges.iter().map(|Prange { file, line, obstacle }| {
        let place = format!("{file}:{line}");
        let reason = obstacle.as_deref().unwrap_or(
            "in this call its arrays overlap, an index is negative, or it has under two iterations",
        );
        match forked.contains(&place) {
            true => format!("{place}: in parallel\n"),
            false => format!("{place}: not in parallel: {reason}\n"),
        }
    });
    // The entry's loops only pass the arguments, and one line may stand for several loops.
    let (loops, mut seen) = (program.explain_loops(), HashSet::new());
    let loops = loops.lines().filter(|&line| !line.starts_with(ENTRY) && seen.insert(line));
    String::from_iter(lines) + &Vec::from_iter(loops).join("\n")
}
