//! What the interpreter made of a program's hot loops, for its user to read.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use xvm_bytecode::{Instr, Pc, Program, printable};
use xvm_engine::{Insight, LoopFate};

const SOURCE_WIDTH: usize = 70;

/// One line for each hot loop: whether it ran in batches, and if not, why.
pub struct LoopExplanation<'a> {
    pub program: &'a Program,
    pub insight: &'a Insight,
}

impl fmt::Display for LoopExplanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.insight.loops.is_empty() {
            return write!(f, "no loop was optimised");
        }
        let callers = library_callers(self.program);
        let place = |pc| {
            let at = self.program.location(pc);
            let place = match callers.get(&at.line).filter(|_| at.is_in_library()) {
                Some(Some(caller)) => format!("{caller}, in {}", at.line_name()),
                _ => at.line_name(),
            };
            printable(place.chars())
        };
        // One line of Python may stand for several loops, some of which only start the others.
        let is_idle = |fate: &LoopFate| {
            matches!(fate, LoopFate::Stepped | LoopFate::Batched { iterations: 0 })
        };
        let busy = self.insight.loops.iter().filter(|it| !is_idle(it.1));
        let busy = BTreeSet::from_iter(busy.map(|(&pc, _)| place(pc)));
        let told = self.insight.loops.iter().filter(|&(&pc, fate)| {
            !(is_idle(fate)
                && self.program.document_at(pc).is_python()
                && busy.contains(&place(pc)))
        });
        for (position, (&pc, fate)) in told.enumerate() {
            write!(f, "{}{}: ", if position > 0 { "\n" } else { "" }, place(pc))?;
            match fate {
                LoopFate::Batched { iterations: 0 } => {
                    write!(f, "not in batches: it never ran long enough")
                }
                LoopFate::Batched { iterations } => {
                    write!(f, "in batches: {iterations} iterations")
                }
                &LoopFate::InLanesOf(outer) => {
                    write!(
                        f,
                        "in the batches of the loop at {}, which gives the lanes",
                        place(outer)
                    )
                }
                LoopFate::Scalar(obstacle) => {
                    write!(f, "not in batches: {}", obstacle.kind)?;
                    let Some(at) = obstacle.at.map(|pc| self.program.location(pc)) else {
                        continue;
                    };
                    let text = printable(at.text.trim().chars().take(SOURCE_WIDTH));
                    if at.is_in_library() {
                        write!(f, ", in {text}")
                    } else {
                        write!(f, ", at {}: {text}", at.line_name())
                    }
                }
                LoopFate::OverBudget => {
                    write!(f, "not optimised: it is too large, or has not run long enough to pay")
                }
                LoopFate::Stepped => write!(
                    f,
                    "not optimised: each iteration does something that only the plain stepper does"
                ),
            }?;
        }
        Ok(())
    }
}

/// For each routine of the Python library, by its line, the program's line that leads to it. That
/// is `None` if there are several.
fn library_callers(program: &Program) -> BTreeMap<u32, Option<String>> {
    let (mut pending, mut callees) = (Vec::new(), BTreeMap::<u32, Vec<u32>>::new());
    for (pc, instr) in (0..).zip(&program.code) {
        let entry: Pc = match instr {
            Instr::LocalCall(call) => call.entry,
            Instr::Fork(fork) => fork.entry,
            _ => continue,
        };
        if program.document_at(entry).is_library() {
            let (site, routine) = (program.location(pc), program.location(entry).line);
            if site.is_in_library() {
                callees.entry(site.line).or_default().push(routine);
            } else {
                pending.push((routine, Some(site.line_name())));
            }
        }
    }
    let mut callers = BTreeMap::new();
    while let Some((routine, caller)) = pending.pop() {
        let differs = callers.get(&routine).is_some_and(|known| *known != caller);
        let caller = caller.filter(|_| !differs);
        if callers.insert(routine, caller.clone()) != Some(caller.clone()) {
            let further = callees.get(&routine).into_iter().flatten();
            pending.extend(further.map(|&callee| (callee, caller.clone())));
        }
    }
    callers
}
