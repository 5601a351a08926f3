//! Finds the loops that can run in batches, and puts a batch in front of each.
//!
//! The scalar loop stays as it is. A batch only does some of its iterations for it.

mod body;
mod carried;
mod clamped;
mod cost_model;
mod enter;
mod planner;

use crate::ir::{Function, Op};
use crate::passes::simple_loops;
use crate::strip::StripShape;
use crate::{Hints, Meter, Target};
use body::Body;
use std::fmt;
use xvm_batch::Plan;
use xvm_bytecode::Pc;

#[derive(Clone, Debug)]
pub struct BatchSite {
    /// The loop's first instruction.
    pub pc: Pc,
    pub plan: Plan,
    /// Whether the loop counts down to each batch, as it cannot tell ahead how long it will run.
    pub counts_down: bool,
}

/// Why a loop does not run in batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    InnerLoop,
    Call,
    Callout,
    Recurrence,
    MixedTypes,
    KeptFlag,
    TooLong,
    ShortBatches,
    MachineCodeIsFaster,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Obstacle::InnerLoop => "it holds another loop",
            Obstacle::Call => "it calls a routine that is recursive or too long to inline",
            Obstacle::Callout => {
                "it holds an instruction that works on ranges, draws or shows something"
            }
            Obstacle::Recurrence => "an iteration needs the result of the one before",
            Obstacle::MixedTypes => "it loads values of more than one type",
            Obstacle::KeptFlag => "it carries the flag from one comparison past another",
            Obstacle::TooLong => "its body is too long",
            Obstacle::MachineCodeIsFaster => "its machine code is faster",
            Obstacle::ShortBatches => {
                "it soon ends, or its iterations read what earlier ones store"
            }
        })
    }
}

pub fn plan_loops(
    function: &mut Function,
    hints: &Hints,
    target: Target,
    sites: &mut Vec<BatchSite>,
    obstacles: &mut Vec<(Pc, Obstacle)>,
    meter: &Meter,
) -> Option<()> {
    let (cfg, loops) = simple_loops(function);
    // All are planned before any is changed, which would outdate the graph.
    let plan = |of: &crate::passes::SimpleLoop| {
        if hints.short_batches.contains(&of.pc) {
            return Err(Obstacle::ShortBatches);
        }
        let attempt = |without_rare_paths| {
            planner::plan(function, &Body::new(function, &cfg, of, without_rare_paths)?, meter)
        };
        let mut planned = attempt(false).or_else(|obstacle| attempt(true).or(Err(obstacle)))?;
        if target == Target::MachineCode {
            planned.plan.scalar_is_machine_code = true;
            let has_strips = StripShape::of(function, &cfg, of).is_some();
            if !cost_model::beats_machine_code(&planned.plan, has_strips) {
                return Err(Obstacle::MachineCodeIsFaster);
            }
        }
        Ok(planned)
    };
    let plans: Vec<_> = loops.iter().map(plan).collect();
    for (of, planned) in loops.iter().zip(plans) {
        match planned {
            Ok(planned) => {
                let counts_down = enter::insert(function, of, Op::Batch(sites.len()), &planned);
                let first_lanes = if counts_down { enter::FIRST_GUESS } else { usize::MAX };
                sites.push(BatchSite {
                    pc: of.pc,
                    plan: Plan { first_lanes, ..planned.plan },
                    counts_down,
                });
            }
            Err(obstacle) => obstacles.push((of.pc, obstacle)),
        }
    }
    meter.check()
}
