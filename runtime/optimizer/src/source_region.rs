//! Which instructions and variables a region covers.

use crate::effects::{self, Effects};
use crate::ir::{Var, VarId};
use crate::profile::Observed;
use crate::{Hints, Meter, Request, Root};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use xvm_bytecode::{Condition, Instr, Pc, Place, Program, RangePart};
use xvm_memory::Holding;

/// What lies past it is left to the stepper and to other regions.
pub const MAX_INSTRUCTIONS: usize = 10_000;
/// A loop that jumps to this many places before its start is part of a larger cycle with no order,
/// such as a state machine. Its region covers all of that, or each state would get its own.
const MANY_JUMPS_BACK: usize = 4;
/// What a region takes for each instruction, at the least.
const LEAST_STEPS: usize = 400;
/// Each one costs time on every entry and exit.
const MAX_CELLS: usize = 48;

/// The most instructions before the `RETURN` of a base case.
const MAX_BASE_CASE: usize = 7;

/// A snapshot, as other threads go on changing the profile.
pub type Instructions = FxHashMap<Pc, Observed>;

/// The bytecode that a region is built from, and the variables that it uses.
#[derive(Default)]
pub struct SourceRegion {
    /// What runs in the frame that the region is entered in.
    pub outer: Instructions,
    /// What runs inside its calls.
    pub called: Instructions,
    pub jump_targets: FxHashSet<Pc>,
    /// Those that a jump goes back to.
    pub loop_headers: FxHashSet<Pc>,
    pub vars: IndexVec<VarId, Var>,
    pub written: FxHashSet<VarId>,
    /// Whether it was last seen storing to empty cells.
    pub fills: bool,
    ids: FxHashMap<Var, VarId>,
    cells: usize,
}

pub const FLAG: VarId = VarId::from_raw_unchecked(0);

impl SourceRegion {
    pub fn new(request: &Request, hints: &Hints, meter: &Meter) -> Option<SourceRegion> {
        let &Request { program, task, root, .. } = request;
        let mut source = SourceRegion::default();
        let floor = if root == Root::Loop { task.pc } else { 0 };
        source.outer = reach(request, vec![task.pc], floor, false, meter)?;
        if root != Root::Routine {
            source.keep_loop(program, task.pc);
            if source.targets_below(program, floor) >= MANY_JUMPS_BACK {
                source.outer = reach(request, vec![task.pc], 0, false, meter)?;
                source.keep_loop(program, task.pc);
            }
        }
        let entries =
            source.outer.keys().filter_map(|&pc| callee(&program.code[pc as usize])).collect();
        source.called = reach(request, entries, 0, true, meter)?;
        meter.foresee((source.outer.len() + source.called.len()) * LEAST_STEPS)?;

        let mut all: Vec<Pc> = source.outer.keys().chain(source.called.keys()).copied().collect();
        // Calls come first, as one cannot be compiled unless the cells of its parameters are variables.
        all.sort_by_key(|&pc| (callee(&program.code[pc as usize]).is_none(), pc));
        source.note(Var::Flag, true);
        let may_hold =
            |cell: u32| !hints.shared_cells.contains(&cell) && task.disk.get(cell).is_ok();
        let mut stores = Vec::new();
        for pc in all {
            let instr = &program.code[pc as usize];
            source.note_vars(program, instr, may_hold);
            if let &Instr::Jump { to, .. } = instr {
                source.jump_targets.insert(to);
                source.loop_headers.extend((to <= pc).then_some(to));
            }
            if matches!(instr, Instr::Store { .. } | Instr::StoreIndexed { .. }) {
                let seen = source.outer.get(&pc).or(source.called.get(&pc));
                source.fills |= seen.is_some_and(|seen| seen.holding() == Holding::Empty);
                stores.push(pc);
            }
        }
        for pc in stores {
            source.written.extend(source.aliases(hints, pc).iter().map(|alias| alias.1));
        }
        Some(source)
    }

    pub fn var(&self, var: Var) -> Option<VarId> {
        self.ids.get(&var).copied()
    }

    /// The cells among its variables that the instruction at `pc` has reached through a pointer.
    pub fn aliases(&self, hints: &Hints, pc: Pc) -> Vec<(u32, VarId)> {
        let cells = hints.aliases.get(&pc).into_iter().flatten();
        cells.filter_map(|&cell| Some((cell, self.var(Var::Cell(cell))?))).collect()
    }

    /// How many instructions the routine at `entry` runs, up to `limit`, not counting its calls'.
    pub fn routine_size(&self, program: &Program, entry: Pc, limit: usize) -> usize {
        let (mut found, mut pending) = (FxHashSet::default(), vec![entry]);
        while let Some(pc) = pending.pop().filter(|_| found.len() < limit) {
            if let Some(&seen) = self.called.get(&pc).filter(|_| found.insert(pc)) {
                pending.extend(followed(program, pc, seen));
            }
        }
        found.len()
    }

    /// The instructions on the short ways without effects from `entry` to a `RETURN`: in a recursive
    /// routine, its base cases.
    pub fn base_cases(&self, program: &Program, entry: Pc) -> Vec<Pc> {
        let mut found = Vec::new();
        self.returns_within(program, entry, MAX_BASE_CASE, &mut found);
        found
    }

    fn returns_within(&self, program: &Program, pc: Pc, steps: usize, found: &mut Vec<Pc>) -> bool {
        use Instr::*;
        let returns = match (&program.code[pc as usize], self.called.get(&pc)) {
            (Return(_), Some(_)) => true,
            (
                Binary { .. }
                | Unary { .. }
                | Load { .. }
                | LoadIndexed { .. }
                | Compare { .. }
                | Jump { .. },
                Some(&seen),
            ) if steps > 0 => {
                let onward = followed(program, pc, seen).into_iter().filter(|&next| next > pc);
                onward.filter(|&next| self.returns_within(program, next, steps - 1, found)).count()
                    > 0
            }
            _ => false,
        };
        found.extend(returns.then_some(pc));
        returns
    }

    fn targets_below(&self, program: &Program, floor: Pc) -> usize {
        let targets = self.outer.iter().flat_map(|(&pc, &seen)| followed(program, pc, seen));
        targets.filter(|&to| to < floor).collect::<FxHashSet<Pc>>().len()
    }

    /// How many instructions run from `pc` before the first that may go two ways.
    pub fn straight_run(&self, program: &Program, start: Pc) -> usize {
        let next = |&pc: &Pc| match followed(program, pc, *self.outer.get(&pc)?)[..] {
            [next] if next > pc => Some(next),
            _ => None,
        };
        std::iter::successors(Some(start), next).count()
    }

    /// Drops what does not lead back to `header`.
    fn keep_loop(&mut self, program: &Program, header: Pc) {
        let mut sources: FxHashMap<Pc, SmallVec<[Pc; 2]>> = FxHashMap::default();
        for (&pc, &seen) in &self.outer {
            followed(program, pc, seen)
                .into_iter()
                .for_each(|next| sources.entry(next).or_default().push(pc));
        }
        let (mut kept, mut pending) = (Instructions::default(), vec![header]);
        while let Some(pc) = pending.pop() {
            for source in sources.remove(&pc).unwrap_or_default() {
                kept.insert(source, self.outer[&source]);
                pending.push(source);
            }
        }
        self.outer = kept;
    }

    fn note_vars(&mut self, program: &Program, instr: &Instr, may_hold: impl Fn(u32) -> bool) {
        let effects = Effects::of(instr);
        effects.reads.iter().for_each(|&reg| self.note(Var::Reg(reg), false));
        effects.writes.iter().for_each(|&reg| self.note(Var::Reg(reg), true));
        let fixed =
            |address| effects::fixed_cell(program, address).map(Place::Cell).into_iter().collect();
        let (places, is_write): (effects::Places, bool) = match instr {
            &Instr::Load { address, .. } => (fixed(address), false),
            &Instr::Store { address, .. } => (fixed(address), true),
            Instr::LoadIndexed { cell, .. } | Instr::StoreIndexed { cell, .. } => {
                let in_cell = |part| {
                    if let RangePart::Cell(cell) = part { Some(Place::Cell(cell)) } else { None }
                };
                ([cell.start, cell.length].into_iter().filter_map(in_cell).collect(), false)
            }
            Instr::Return(from) => (effects::places(from).unwrap_or_default(), false),
            Instr::LocalCall(call) => {
                let params = call.params.iter().map(|param| param.to);
                (params.chain(effects::places(&call.to).unwrap_or_default()).collect(), true)
            }
            _ => return,
        };
        for place in places {
            if let Place::Cell(cell) = place
                && (self.var(Var::Cell(cell)).is_some() || self.cells < MAX_CELLS && may_hold(cell))
            {
                self.note(Var::Cell(cell), is_write);
            }
        }
    }

    fn note(&mut self, var: Var, is_write: bool) {
        let id = *self.ids.entry(var).or_insert_with(|| {
            self.cells += usize::from(matches!(var, Var::Cell(_)));
            self.vars.push(var)
        });
        if is_write {
            self.written.insert(id);
        }
    }
}

/// What has run from `starts` on without going below `floor`. The likelier side of a jump comes
/// first, in case there is no room for both.
fn reach(
    &Request { program, profile, max_instructions, .. }: &Request,
    mut starts: Vec<Pc>,
    floor: Pc,
    into_calls: bool,
    meter: &Meter,
) -> Option<Instructions> {
    let mut code = Instructions::default();
    starts.sort_unstable();
    while let Some(pc) = starts.pop().filter(|_| code.len() < max_instructions) {
        if pc < floor || code.contains_key(&pc) {
            continue;
        }
        let (instr, seen) = (&program.code[pc as usize], profile.seen(pc));
        let effects = Effects::of(instr);
        meter.spend(2 * effects.work())?;
        if !effects.is_too_wide() {
            code.insert(pc, seen);
            starts.extend(callee(instr).filter(|_| into_calls));
            starts.extend(followed(program, pc, seen));
        }
    }
    Some(code)
}

fn callee(instr: &Instr) -> Option<Pc> {
    match instr {
        Instr::LocalCall(call) => Some(call.entry),
        _ => None,
    }
}

/// The instructions that have run right after this one in the same frame, and that a region can
/// follow it to. The likelier comes last.
fn followed(program: &Program, pc: Pc, seen: Observed) -> SmallVec<[Pc; 2]> {
    use Instr::*;
    match &program.code[pc as usize] {
        &Jump { when: Condition::Always, to } => smallvec![to],
        &Jump { to, .. } => {
            let (taken, passed) = seen.jumps();
            let mut sides = [(to, taken), (pc + 1, passed)];
            sides.sort_by_key(|side| side.1);
            sides.into_iter().filter(|side| side.1 > 0).map(|side| side.0).collect()
        }
        Return(_) | Quit | Fail(_) | FailFormatted(_) | End | Input(_) | LoadPointed { .. } => {
            smallvec![]
        }
        _ => smallvec![pc + 1],
    }
}
