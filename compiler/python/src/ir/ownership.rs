//! Counts references. A register that holds one owns a count for as long as it is live, unless it
//! can borrow from another register or from a cell. Most do, so hot loops count nothing.

use super::{Action, Op, Operand, Reg, Routine, RoutineId};
use crate::value::SiteId;
use foldhash::{HashMap, HashSet};
use std::collections::BTreeMap;
use xvm_bytecode::Layout;

/// The routines that change a count.
pub struct Counters<'a> {
    pub retain: RoutineId,
    pub release: &'a HashMap<SiteId, RoutineId>,
    /// For each routine, whether it may take a reference out of a cell.
    pub unlinks: &'a [bool],
}

/// Where one register is read and written, by position.
#[derive(Clone, Default)]
struct Mentions {
    reads: Vec<usize>,
    writes: Vec<usize>,
}

/// What is to be added to the ops.
#[derive(Default)]
struct Changes {
    before: Vec<Op>,
    /// Before a return too, but once all that it hands on has its count.
    last: Vec<Op>,
    after: Vec<Op>,
    /// Where a branch is taken.
    taken: Vec<Op>,
}

struct Analysis<'a> {
    routine: &'a Routine,
    counters: &'a Counters<'a>,
    labels: Vec<usize>,
    variables: HashSet<&'a str>,
    /// The jumps to each label.
    sources: Vec<Vec<usize>>,
    /// The ops before which the register last looked at is live, and for each op when it last was.
    range: Vec<usize>,
    stamps: Vec<u32>,
    stamp: u32,
}

pub fn count_references(routine: &mut Routine, counters: &Counters) {
    let mut mentions = BTreeMap::<Reg, Mentions>::new();
    let mut sources = vec![Vec::new(); routine.labels as usize];
    let is_reference = |reg: &Reg| routine.registers[*reg as usize].site.is_some();
    for (position, op) in routine.ops.iter().enumerate() {
        op.target().into_iter().for_each(|label| sources[label as usize].push(position));
        for reg in op.read_registers().filter(is_reference) {
            mentions.entry(reg).or_default().reads.push(position);
        }
        for &reg in op.writes.iter().filter(|reg| is_reference(reg)) {
            mentions.entry(reg).or_default().writes.push(position);
        }
    }
    if mentions.is_empty() {
        return;
    }
    let (labels, stamps) = (routine.label_positions(), vec![0; routine.ops.len()]);
    let described = routine
        .ops
        .iter()
        .filter_map(|op| if let Action::Describe(it) = &op.action { Some(&*it.0) } else { None });
    let mut analysis = Analysis {
        routine,
        counters,
        labels,
        variables: described.collect(),
        sources,
        range: Vec::new(),
        stamps,
        stamp: 0,
    };
    let borrowers = analysis.find_borrowers(&mut mentions);
    let changes = analysis.changes(&mentions, &borrowers);
    apply(routine, changes);
}

impl Analysis<'_> {
    fn find_range(&mut self, reg: Reg, reads: &[usize]) {
        self.stamp += 1;
        self.range.clear();
        let mut pending = reads.to_vec();
        while let Some(position) = pending.pop() {
            if std::mem::replace(&mut self.stamps[position], self.stamp) == self.stamp {
                continue;
            }
            self.range.push(position);
            let ops = &self.routine.ops;
            if let Action::Label(label) = ops[position].action {
                pending.extend(&self.sources[label as usize]);
            }
            pending.extend(position.checked_sub(1).filter(|&before| {
                ops[before].falls_through() && !ops[before].writes.contains(&reg)
            }));
        }
    }

    fn is_live(&self, position: usize) -> bool {
        self.stamps.get(position) == Some(&self.stamp)
    }

    /// The register that keeps alive what `op` moves or loads. A global needs none.
    fn lender(&self, op: &Op) -> Option<Reg> {
        op.read_registers().find(|&reg| self.routine.registers[reg as usize].site.is_some())
    }

    /// The registers that need no count. Each one's reads become those of the register it borrows from.
    fn find_borrowers(&mut self, mentions: &mut BTreeMap<Reg, Mentions>) -> HashSet<Reg> {
        let (ops, mut borrowers) = (&self.routine.ops, HashSet::default());
        borrowers.extend(&self.routine.params);
        // Later ones first, so that a lender's range is whole when it is looked at itself.
        let mut order = Vec::from_iter(
            mentions.iter().filter_map(|(&reg, it)| Some((*it.writes.first()?, reg))),
        );
        order.sort_unstable_by(|a, b| b.cmp(a));
        let mut settled = HashSet::default();
        for (_, reg) in order {
            settled.insert(reg);
            let Mentions { reads, writes } = mentions[&reg].clone();
            let writers = || writes.iter().map(|&position| &ops[position]);
            let mut lenders = Vec::from_iter(writers().filter_map(|op| self.lender(op)));
            lenders.retain(|lender| !self.routine.params.contains(lender));
            lenders.dedup();
            let lender = match lenders[..] {
                _ if !writers().all(|op| op.is_move() || op.action == Action::Load) => continue,
                [] => None,
                [lender] if writes.len() == 1 && !settled.contains(&lender) => Some(lender),
                _ => continue,
            };
            let is_loaded = writers().any(|op| op.action == Action::Load);
            self.find_range(reg, &reads);
            let is_safe = self.range.iter().all(|&position| {
                let op = &ops[position];
                let unlinks = op.action == Action::LoadOwned
                    || matches!(op.action, Action::Call(callee) if self.counters.unlinks[callee]);
                !(is_loaded && unlinks || lender.is_some_and(|lender| op.writes.contains(&lender)))
            });
            if is_safe {
                borrowers.insert(reg);
                lender
                    .into_iter()
                    .for_each(|it| mentions.entry(it).or_default().reads.extend(&reads));
            }
        }
        borrowers
    }

    fn call(&self, routine: RoutineId, reg: Reg, position: usize) -> Op {
        Op::new(Action::Call(routine), &[Operand::Reg(reg)], &[], self.routine.ops[position].at)
    }

    /// Tells the debugger that a list's or an array's cells may now be another's.
    fn end_of_variable(&self, reg: Reg, position: usize) -> Option<Op> {
        let name = self.routine.registers[reg as usize].name.as_deref()?;
        let name = self.variables.get(name.strip_suffix("_memory").unwrap_or(name))?;
        let described = (name.to_string(), Layout::Described("<no longer in use>".into()));
        Some(Op::new(Action::Describe(described.into()), &[], &[], self.routine.ops[position].at))
    }

    fn changes(
        &mut self,
        mentions: &BTreeMap<Reg, Mentions>,
        borrowers: &HashSet<Reg>,
    ) -> HashMap<usize, Changes> {
        let ops = &self.routine.ops;
        let mut changes = HashMap::<usize, Changes>::default();
        // How many counts the op at `position` needs of a register, to hand them on.
        let handed_on = |position: usize, reg: Reg| {
            let op = &ops[position];
            let handed = match op.action {
                Action::Move | Action::Assign if !borrowers.contains(&op.writes[0]) => {
                    &op.reads[..1]
                }
                Action::Store => &op.reads[2..3],
                Action::Return => &op.reads[..],
                _ => &[],
            };
            handed.iter().filter(|&&operand| operand == Operand::Reg(reg)).count()
        };
        for (&reg, Mentions { reads, writes }) in mentions {
            let site = self.routine.registers[reg as usize].site.expect("it is a reference");
            let (retain, release) = (self.counters.retain, self.counters.release[&site]);
            let is_owner = !borrowers.contains(&reg);
            self.find_range(reg, reads);
            for &position in &self.range {
                let op = &ops[position];
                let is_kept =
                    op.falls_through() && !op.writes.contains(&reg) && self.is_live(position + 1);
                let handed = handed_on(position, reg);
                let spare = usize::from(is_owner && !is_kept);
                for _ in spare..handed {
                    changes
                        .entry(position)
                        .or_default()
                        .before
                        .push(self.call(retain, reg, position));
                }
                if !is_owner || handed > 0 {
                    continue;
                }
                if op.action == Action::Return {
                    // What is returned has borrowed from it.
                    let release = self.call(release, reg, position);
                    changes.entry(position).or_default().last.push(release);
                }
                if op.falls_through() && !is_kept && !fails(ops, position + 1) {
                    changes.entry(position).or_default().after.extend(
                        [self.call(release, reg, position)]
                            .into_iter()
                            .chain(self.end_of_variable(reg, position)),
                    );
                }
                if let Some(target) = op.target().map(|label| self.labels[label as usize])
                    && !self.is_live(target)
                    && !fails(ops, target)
                {
                    changes
                        .entry(position)
                        .or_default()
                        .taken
                        .push(self.call(release, reg, position));
                }
            }
            for &position in writes.iter().filter(|_| is_owner) {
                let op = &ops[position];
                let is_null = op.is_move() && op.reads[0].reg().is_none();
                match (op.action == Action::Load, self.is_live(position + 1)) {
                    // Before any release, which may free the cell's own holder.
                    (true, true) => changes
                        .entry(position)
                        .or_default()
                        .after
                        .insert(0, self.call(retain, reg, position)),
                    (false, false) if !is_null => changes
                        .entry(position)
                        .or_default()
                        .after
                        .push(self.call(release, reg, position)),
                    _ => {}
                }
            }
        }
        changes
    }
}

/// Whether the task ends at once from here, so that nothing need be freed.
fn fails(ops: &[Op], position: usize) -> bool {
    let next = ops[position..].iter().find(|op| !matches!(op.action, Action::Label(_)));
    next.is_some_and(|op| matches!(op.action, Action::Fail(_) | Action::Quit))
}

fn apply(routine: &mut Routine, mut changes: HashMap<usize, Changes>) {
    for (position, mut op) in std::mem::take(&mut routine.ops).into_iter().enumerate() {
        let Changes { before, last, after, taken } = changes.remove(&position).unwrap_or_default();
        routine.ops.extend(before.into_iter().chain(last));
        match (&mut op.action, op.at) {
            (Action::Branch(comparison, to), at) if !taken.is_empty() => {
                let (target, skip) = (*to, routine.new_label());
                (comparison.when, *to) = (comparison.when.negated(), skip);
                routine.ops.push(op);
                routine.ops.extend(taken);
                let rest = [Action::Jump(target), Action::Label(skip)];
                routine.ops.extend(rest.map(|action| Op::new(action, &[], &[], at)));
            }
            _ => routine.ops.push(op),
        }
        routine.ops.extend(after);
    }
}
