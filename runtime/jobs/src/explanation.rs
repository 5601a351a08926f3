//! What the interpreter made of a program's hot loops, for its user to read.

use std::fmt;
use xvm_bytecode::{Program, printable};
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
        for (position, (&pc, fate)) in self.insight.loops.iter().enumerate() {
            let at = self.program.location(pc);
            write!(f, "{}{}:{}: ", if position > 0 { "\n" } else { "" }, at.file, at.line)?;
            match fate {
                LoopFate::Batched { iterations: 0 } => {
                    write!(f, "not in batches: it never ran long enough")
                }
                LoopFate::Batched { iterations } => {
                    write!(f, "in batches: {iterations} iterations")
                }
                &LoopFate::InLanesOf(outer) => {
                    let outer = self.program.location(outer);
                    write!(
                        f,
                        "in the batches of the loop at {}:{}, which gives the lanes",
                        outer.file, outer.line
                    )
                }
                LoopFate::Scalar(obstacle) => {
                    write!(f, "not in batches: {}", obstacle.kind)?;
                    obstacle.at.map(|pc| self.program.location(pc)).map_or(Ok(()), |at| {
                        write!(
                            f,
                            ", at {}:{}: {}",
                            at.file,
                            at.line,
                            printable(at.text.trim().chars().take(SOURCE_WIDTH))
                        )
                    })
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
