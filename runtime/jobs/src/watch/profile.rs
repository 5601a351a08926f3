//! Where tasks were found, and for how long.

use foldhash::HashMap;
use std::time::Duration;
use xvm_bytecode::{Instr, Pc, Program};
use xvm_machine::{Hop, Ordinal, PlaceInLoop, Task, Tier, Work};

/// Of a deeper stack, the innermost calls are kept.
const MAX_CALLS: usize = 100;

#[derive(Debug, Default)]
pub struct Profile(pub HashMap<Sample, Duration>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sample {
    /// Where the task started, and then each routine that it was in.
    pub entries: Vec<Pc>,
    /// Optimised code stops only at the start of a loop or routine, which then stands for all of it.
    pub pc: Pc,
    pub tier: Tier,
}

impl Profile {
    pub(super) fn add(
        &mut self,
        program: &Program,
        task: &Task,
        entry: Pc,
        (work, place): (Work, Option<PlaceInLoop>),
        time: Duration,
    ) {
        let (pc, inlined, replaced) = match place {
            Some(PlaceInLoop { pc, calls, replaced }) => (pc, calls, replaced),
            None => (work.behind.unwrap_or(task.pc), Vec::new(), 0),
        };
        let open = task
            .calls_around(Ordinal::MAX)
            .skip(replaced)
            .map(|(Hop::Call(site) | Hop::Fork(site))| site);
        let routines = inlined.into_iter().rev().chain(open).take(MAX_CALLS).filter_map(|site| {
            if let Instr::LocalCall(call) = &program.code[site as usize] {
                Some(call.entry)
            } else {
                None
            }
        });
        let mut entries: Vec<Pc> = routines.chain([entry]).collect();
        entries.reverse();
        let sample = Sample { entries, pc, tier: work.tier };
        *self.0.entry(sample).or_default() += time;
    }
}
