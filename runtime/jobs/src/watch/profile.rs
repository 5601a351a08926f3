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
    /// Where the task started, and then each routine that it was in, but for those that the
    /// Python library has called of its own.
    pub entries: Vec<Pc>,
    /// Optimised code stops only at the start of a loop or routine, which then stands for all of it.
    /// Time in the Python library goes to the call that led there.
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
        let open = task.calls_around(Ordinal::MAX).skip(replaced).map(Hop::pc);
        let sites = Vec::from_iter(inlined.into_iter().rev().chain(open).take(MAX_CALLS));
        let is_own = |pc: &Pc| !program.document_at(*pc).is_library();
        let routines = sites.iter().filter_map(|site| match &program.code[*site as usize] {
            Instr::LocalCall(call) if is_own(site) || is_own(&call.entry) => Some(call.entry),
            _ => None,
        });
        let mut entries: Vec<Pc> = routines.chain([entry]).collect();
        entries.reverse();
        let pc = [pc].into_iter().chain(sites).find(is_own).unwrap_or(pc);
        let sample = Sample { entries, pc, tier: work.tier };
        *self.0.entry(sample).or_default() += time;
    }
}
