//! The values that the batched loop carries, and how a batch gets each for all of its lanes at once.
//!
//! Each starts as a `Shift` of its next value. That will do unless the next value depends on it in turn.
//! Such a cycle is broken by a fold, a scan or a [guess](super::guesses), or else runs lane by lane.

use super::graph::{Carried, Def, EVERY_LANE, Graph, Kind, ValueId};
use super::nest::TOP;
use crate::ir::{Obstacle, ObstacleKind};
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use xvm_batch::Op;
use xvm_bytecode::{Bank, BinaryOp, UnaryOp};

/// Each update of a sum of doubles takes a copy of the whole cycle.
const MAX_ORDERED_UPDATES: usize = 16;

/// A carried value that depends on itself.
pub struct Cycle {
    /// Among the loop's parameters.
    pub position: usize,
    pub shift: ValueId,
    pub input: ValueId,
    pub next: ValueId,
    /// In order, the shift among the first.
    pub members: Vec<ValueId>,
}

/// How a value is changed by one operation alone, whose other operands do not depend on it.
struct Accumulation {
    bank: Bank,
    /// It does not check for overflow.
    op: BinaryOp,
    updates: Vec<ValueId>,
}

impl Graph {
    pub fn break_cycles(&mut self, shifts: &[(usize, ValueId)]) -> Result<(), Obstacle> {
        for &(position, shift) in shifts {
            let &[input, next] = &self[shift].args[..] else {
                unreachable!("a shift has two arguments")
            };
            if next == shift {
                self.replace(shift, input);
                continue;
            }
            let is_needed = reach(next, self.defs.len(), |value| self.needs(value));
            if !is_needed[shift] || self.serial.iter().any(|group| group.contains(&shift)) {
                continue;
            }
            let of_top = self.users(|value| {
                if self[value].level == TOP { self.needs(value) } else { SmallVec::new() }
            });
            let is_later = reach(shift, self.defs.len(), |value| of_top[value].clone());
            let members = self.defs.indices().filter(|&it| is_needed[it] && is_later[it]).collect();
            self.break_cycle(&Cycle { position, shift, input, next, members })?;
        }
        Ok(())
    }

    fn break_cycle(&mut self, cycle: &Cycle) -> Result<(), Obstacle> {
        let users = self.users(|value| self[value].operands().collect());
        let is_dependent = reach(cycle.shift, self.defs.len(), |value| users[value].clone());
        let dependents = Vec::from_iter(self.defs.indices().filter(|&it| is_dependent[it]));
        if is_dependent[cycle.next]
            && self
                .fold(cycle, &dependents)
                .or_else(|| self.last_assigned(cycle, &dependents))
                .is_some()
        {
            return Ok(());
        }
        let is_simple = |it: &&ValueId| {
            self[**it].op().is_some_and(|op| op.is_elementwise() || op == Op::Shift)
        };
        if let Some(&culprit) = cycle.members.iter().find(|it| !is_simple(it)) {
            let update = dependents
                .iter()
                .filter(|it| cycle.members.contains(it) || self[**it].level != TOP);
            let at = update.filter_map(|&it| self[it].pc).next().or(self[culprit].pc);
            return Err(Obstacle { kind: ObstacleKind::Recurrence, at });
        }
        let is_alone =
            cycle.members.iter().filter(|&&it| self[it].op() == Some(Op::Shift)).count() == 1;
        if !is_alone || self.scan(cycle).or_else(|| self.guess(cycle)).is_none() {
            self.serial.push(cycle.members.clone());
        }
        Ok(())
    }

    fn users(
        &self,
        uses: impl Fn(ValueId) -> SmallVec<[ValueId; 6]>,
    ) -> IndexVec<ValueId, SmallVec<[ValueId; 6]>> {
        let mut users = index_vec![SmallVec::new(); self.defs.len()];
        for value in self.defs.indices() {
            uses(value).into_iter().for_each(|used| users[used].push(value));
        }
        users
    }

    /// What `members` do to the carried value, if they only pass it on, choose between its versions
    /// and update it.
    fn accumulation(&self, shift: ValueId, members: &[ValueId]) -> Option<Accumulation> {
        let (mut kind, mut updates) = (None, Vec::new());
        for &member in members.iter().filter(|&&member| member != shift) {
            let def = &self[member];
            let has: SmallVec<[bool; 4]> =
                def.args.iter().map(|arg| members.contains(arg)).collect();
            match (def.kind, &has[..]) {
                _ if members.contains(&def.mask) => return None,
                (Kind::Import, [true] | [true, true]) | (Kind::Output, [false, true]) => {}
                (Kind::Step(Op::Select), [false, true, true]) => {}
                (Kind::Step(Op::Binary(bank, op)), &[first, second])
                    if first != second && (first || op.commutes()) =>
                {
                    let op =
                        if op.checked() == BinaryOp::Sub { BinaryOp::Add } else { op.checked() };
                    (*kind.get_or_insert((bank, op)) == (bank, op)).then_some(())?;
                    updates.push(member);
                }
                _ => return None,
            }
        }
        let (bank, op) = kind?;
        let folds = matches!(op, BinaryOp::Add | BinaryOp::Mul | BinaryOp::Min | BinaryOp::Max)
            || matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        folds.then_some(Accumulation {
            bank,
            op: if bank == Bank::Int { op.wrapping() } else { op },
            updates,
        })
    }

    /// What a lane starts with, so as to give only its own part of the total.
    fn neutral(&mut self, of: &Accumulation, input: ValueId) -> ValueId {
        match (of.bank, of.op.checked()) {
            (Bank::Int, BinaryOp::Add | BinaryOp::Xor) => self.constant(0),
            (Bank::Int, BinaryOp::Mul) => self.constant(1),
            (Bank::Double, BinaryOp::Add) => self.constant((-0.0f64).to_bits()),
            (Bank::Double, BinaryOp::Mul) => self.constant(1.0f64.to_bits()),
            // The others may take a value in any number of times.
            _ => input,
        }
    }

    /// For a total that no iteration looks at. `dependents` are all that is made from it.
    fn fold(&mut self, cycle: &Cycle, dependents: &[ValueId]) -> Option<()> {
        let of = self.accumulation(cycle.shift, dependents)?;
        let (bank, mut op) = (of.bank, of.op);
        let is_checked = of.updates.iter().any(|&update| self[update].is_root);
        if of.is_ordered() {
            let is_flat = dependents.iter().all(|&it| self[it].level == TOP);
            (is_flat && of.updates.len() <= MAX_ORDERED_UPDATES).then_some(())?;
            let terms = of.updates.iter().map(|&update| self.part(cycle, &of, &[update])).collect();
            self.carried[cycle.position] = Carried::Fold { bank, op, terms };
            dependents.iter().for_each(|&value| self.remove(value));
            return Some(());
        } else if is_checked {
            // Nothing bounds a product ahead, so its checks have to see each partial result.
            op = Some(op.checked()).filter(|&op| op == BinaryOp::Add)?;
            of.updates.iter().for_each(|&update| self.require_small(update));
        }
        self.carried[cycle.position] = Carried::Fold { bank, op, terms: vec![cycle.next] };
        let neutral = self.neutral(&of, cycle.input);
        self.replace(cycle.shift, neutral);
        for update in of.updates {
            if let (Some(Op::Binary(_, op)), &[a, b]) = (self[update].op(), &self[update].args[..])
                && op.commutes()
                && (a == neutral || b == neutral)
            {
                self.replace(update, if a == neutral { b } else { a });
            }
        }
        Some(())
    }

    fn require_small(&mut self, value: ValueId) {
        let Def { level, mask, .. } = self[value];
        let check = self.defs.push(Def {
            mask,
            is_root: true,
            ..Def::new(Kind::Step(Op::RequireSmall), &[value], level)
        });
        let body = &mut self.loops[level].body;
        body.insert(1 + body.iter().position(|&it| it == value).expect("it is a step"), check);
    }

    /// For a running total.
    fn scan(&mut self, cycle: &Cycle) -> Option<()> {
        let of = self.accumulation(cycle.shift, &cycle.members)?;
        (!of.is_ordered() || of.updates.len() == 1).then_some(())?;
        let part = self.part(cycle, &of, &of.updates);
        self.redefine(cycle.shift, Op::Scan(of.bank, of.op), &[cycle.input, part]);
        Some(())
    }

    pub(super) fn redefine(&mut self, value: ValueId, op: Op, args: &[ValueId]) {
        self.defs[value] = Def::new(Kind::Step(op), args, TOP);
    }

    /// What some of the updates add to the total in each lane.
    fn part(&mut self, cycle: &Cycle, of: &Accumulation, updates: &[ValueId]) -> ValueId {
        let neutral = self.neutral(of, cycle.input);
        self.copy_cycle(cycle, neutral, |graph, member, args| {
            let Some(Op::Binary(bank, op)) = graph[member].op() else { return None };
            let is_first = cycle.members.contains(&graph[member].args[0]);
            let [total, term] = if is_first { [args[0], args[1]] } else { [args[1], args[0]] };
            Some(match (bank, op.checked()) {
                _ if !updates.contains(&member) => total,
                (Bank::Double, BinaryOp::Sub) if total == neutral => {
                    graph.top(Op::Unary(bank, UnaryOp::Neg), &[term])
                }
                _ if total == neutral && op.commutes() => term,
                (Bank::Int, _) => graph.top(Op::Binary(bank, op.wrapping()), args),
                _ => return None,
            })
        })
    }

    /// For a value that some iterations replace, and none looks at.
    fn last_assigned(&mut self, cycle: &Cycle, dependents: &[ValueId]) -> Option<()> {
        let is_choice = |&it: &ValueId| {
            let def = &self[it];
            it == cycle.shift
                || def.op() == Some(Op::Select)
                    && def.level == TOP
                    && !dependents.contains(&def.args[0])
        };
        (dependents == cycle.members && dependents.iter().all(is_choice)).then_some(())?;
        let never = self.constant(0);
        let mask = self.copy_cycle(cycle, never, |graph, member, args| {
            let arm = |side: usize| {
                if dependents.contains(&graph[member].args[side]) { args[side] } else { EVERY_LANE }
            };
            let args = [args[0], arm(1), arm(2)];
            Some(graph.top(Op::Select, &args))
        });
        let value = self.copy_cycle(cycle, cycle.input, |_, _, args| {
            args[1..].iter().position(|&arm| arm == cycle.input).map(|side| args[2 - side])
        });
        self.carried[cycle.position] = Carried::Last { value, mask };
        dependents.iter().for_each(|&value| self.remove(value));
        Some(())
    }

    /// The next value as it would be if the carried one were `start`. `change` may give the copy of
    /// a member, from the copies of its arguments.
    pub(super) fn copy_cycle(
        &mut self,
        cycle: &Cycle,
        start: ValueId,
        change: impl Fn(&mut Graph, ValueId, &[ValueId]) -> Option<ValueId>,
    ) -> ValueId {
        let mut copies = FxHashMap::from_iter([(cycle.shift, start)]);
        for &member in cycle.members.iter().filter(|&&member| member != cycle.shift) {
            let def = self[member].clone();
            let copy_of = |value: &ValueId| copies.get(value).copied().unwrap_or(*value);
            let (args, mask) = (Vec::from_iter(def.args.iter().map(copy_of)), copy_of(&def.mask));
            let op = def.op().expect("the cycle is made of steps");
            let copy =
                change(self, member, &args).unwrap_or_else(|| self.step(TOP, op, &args, mask));
            copies.insert(member, copy);
        }
        copies[&cycle.next]
    }
}

impl Accumulation {
    /// Doubles are rounded at every step, so their sums and products must be made as in the source.
    fn is_ordered(&self) -> bool {
        self.bank == Bank::Double && matches!(self.op, BinaryOp::Add | BinaryOp::Mul)
    }
}

/// Which of so many values `edges` lead to from `start`, itself included.
fn reach(
    start: ValueId,
    count: usize,
    edges: impl Fn(ValueId) -> SmallVec<[ValueId; 6]>,
) -> IndexVec<ValueId, bool> {
    let (mut is_reached, mut pending) = (index_vec![false; count], vec![start]);
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_reached[value], true) {
            pending.extend(edges(value));
        }
    }
    is_reached
}
