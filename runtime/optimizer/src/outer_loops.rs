//! Guesses which registers will have other values when the loops around a region next enter it.
//!
//! A region takes what it does not write to be constant. Finding out that each outer counter is not
//! would take a new region every time. A wrong guess here only costs a constant.

use crate::Meter;
use crate::effects::Effects;
use rustc_hash::FxHashSet;
use xvm_bytecode::{BinaryOp, Instr, Pc, Program, Reg};

/// How far before and after the region's start an outer loop may reach.
const REACH: usize = 2000;
/// A loop's counters are stepped within so many instructions of its jump back.
const LATCH: usize = 3;

/// The registers that are made, on the way to `start`, from the counters of the loops around it.
pub fn counted_registers(program: &Program, start: Pc, meter: &Meter) -> Option<FxHashSet<Reg>> {
    let (code, start) = (&program.code, start as usize);
    let (mut counters, end) = (Vec::new(), code.len().min(start + REACH));
    for pc in start..end {
        if let Instr::Jump { to, .. } = code[pc]
            && (start.saturating_sub(REACH)..start).contains(&(to as usize))
        {
            let latch = code[pc.saturating_sub(LATCH)..pc].iter().filter_map(stepped);
            counters.extend(latch.map(|counter| (to as usize, counter)));
        }
    }
    meter.spend((end - start) / 8)?;
    counters.sort_unstable_by_key(|it| std::cmp::Reverse(it.0));
    let mut counted = FxHashSet::default();
    let first = counters.last().map_or(start, |outermost| outermost.0);
    for (pc, instr) in (first..).zip(&code[first..start]) {
        counted.extend(std::iter::from_fn(|| counters.pop_if(|it| it.0 == pc)).map(|it| it.1));
        let effects = Effects::of(instr);
        meter.spend(effects.work())?;
        // A routine's results are mostly shapes, or the place of a new array.
        let is_counted = !matches!(instr, Instr::LocalCall(_))
            && effects.reads.iter().any(|reg| counted.contains(reg));
        for reg in effects.writes {
            _ = if is_counted { counted.insert(reg) } else { counted.remove(&reg) };
        }
    }
    Some(counted)
}

fn stepped(instr: &Instr) -> Option<Reg> {
    let &Instr::Binary { op, target, .. } = instr else { return None };
    let is_sum = matches!(op.checked(), BinaryOp::Add | BinaryOp::Sub);
    (is_sum && Effects::of(instr).reads.contains(&target)).then_some(target)
}
