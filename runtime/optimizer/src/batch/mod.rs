//! Finds the loops that can run in batches, and puts a batch in front of each.
//!
//! The scalar loop stays as it is. A batch only does some of its iterations for it.

mod body;
mod carried;
mod clamped;
mod cost_model;
mod enter;
mod planner;

use crate::ir::{BatchSite, Function, Obstacle, Op};
use crate::passes::simple_loops;
use crate::{Hints, Meter, Target};
use body::LoopBody;
use xvm_batch::Plan;
use xvm_bytecode::Pc;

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
            planner::plan(function, &LoopBody::new(function, &cfg, of, without_rare_paths)?, meter)
        };
        let mut planned = attempt(false).or_else(|obstacle| attempt(true).or(Err(obstacle)))?;
        if target == Target::MachineCode {
            planned.plan.scalar_is_machine_code = true;
            if !cost_model::beats_machine_code(&planned.plan) {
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
