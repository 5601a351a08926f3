//! Recurrences whose values a batch can guess in all lanes at once.
//!
//! A guess need not be right: it knows nothing of overflow, for one. The loop's own operations then
//! run on it, and the batch ends at the first lane where they disagree with it.

use super::carried::Cycle;
use super::graph::{Def, Graph, Kind, ValueId};
use super::nest::TOP;
use rustc_hash::FxHashMap;
use xvm_batch::{Condition, Op, Relation};
use xvm_bytecode::{Bank, BinaryOp};

/// `add`, `low` and `high` in `min(max(value + add, low), high)`.
type ClampForm = [Option<ValueId>; 3];

type Guess = (Op, Vec<ValueId>);

impl Graph {
    pub(super) fn guess(&mut self, cycle: &Cycle) -> Option<()> {
        let (op, args) =
            self.record(cycle).or_else(|| self.congruence(cycle)).or_else(|| self.clamp(cycle))?;
        self.redefine(cycle.shift, op, &[&[cycle.input], &args[..]].concat());
        let computed = self.top(Op::Shift, &[cycle.input, cycle.next]);
        let agrees = self.top(Op::Test(Bank::Int, Relation::Equal), &[cycle.shift, computed]);
        self.push(Def {
            is_root: true,
            ..Def::new(Kind::Step(Op::Require(Condition::is(true))), &[agrees], TOP)
        });
        Some(())
    }

    /// The steps of the cycle.
    fn steps<'a>(&'a self, cycle: &'a Cycle) -> impl Iterator<Item = (Op, &'a Def)> {
        let members = cycle.members.iter().filter(|&&member| member != cycle.shift);
        members.filter_map(|&member| Some((self[member].op()?, &self[member])))
    }

    /// `if value < least: least = value`, and the like.
    fn record(&mut self, cycle: &Cycle) -> Option<Guess> {
        let (bank, args) = self.steps(cycle).find_map(|(op, def)| match op {
            Op::Test(bank, Relation::Less) => Some((bank, def.args.clone())),
            _ => None,
        })?;
        let side = args.iter().position(|&arg| arg == cycle.shift)?;
        let offered = args[1 - side];
        let is_version = |arm: &ValueId| *arm == offered || cycle.members.contains(arm);
        let fits = |(op, def): (Op, &Def)| match op {
            Op::Test(..) => def.args.contains(&cycle.shift) && def.args.contains(&offered),
            Op::Select => def.args[1..].iter().all(is_version),
            op => matches!(op, Op::Where(_) | Op::Binary(Bank::Int, BinaryOp::Or)),
        };
        (!cycle.members.contains(&offered) && self.steps(cycle).all(fits)).then_some(())?;
        [true, false].into_iter().find_map(|is_less| {
            let candidates =
                self.copy_cycle(cycle, cycle.input, |graph, member, _| match graph[member].op() {
                    Some(Op::Test(_, relation)) => {
                        Some(graph.constant((relation == Relation::Less && is_less).into()))
                    }
                    _ => None,
                });
            let op = if is_less == (side == 1) { BinaryOp::Min } else { BinaryOp::Max };
            (candidates != cycle.input).then(|| (Op::Scan(bank, op), vec![candidates]))
        })
    }

    /// `x = (x * a + c) mod m`, any number of times over.
    fn congruence(&mut self, cycle: &Cycle) -> Option<Guess> {
        use BinaryOp::*;
        let mut reduction = None;
        for (op, def) in self.steps(cycle) {
            let Op::Binary(Bank::Int, op) = op else { return None };
            let side = def.args.iter().position(|&arg| self[arg].is_global())?;
            match op.checked() {
                Add | Sub | Mul => {}
                Mod | FloorMod | And if side == 1 || op == And => {
                    let own = (op == And, def.args[side]);
                    (*reduction.get_or_insert(own) == own).then_some(())?;
                }
                _ => return None,
            }
        }
        let [zero, one] = [0, 1].map(|bits| self.constant(bits));
        let modulus = match reduction {
            None => zero,
            Some((false, modulus)) => modulus,
            Some((true, mask)) => self.top(Op::Binary(Bank::Int, WrappingAdd), &[mask, one]),
        };
        let is_reduced = matches!(self[cycle.next].op(), Some(Op::Binary(_, Mod | FloorMod | And)));
        (is_reduced == reduction.is_some()).then_some(())?;
        let [at_zero, at_one] =
            [zero, one].map(|start| self.copy_cycle(cycle, start, |_, _, _| None));
        Some((Op::Congruence, vec![at_zero, at_one, modulus]))
    }

    /// Sums, `Min`, `Max` and choices compose into one form whose parts do not depend on the value,
    /// as in edit distance's `min(left + 1, other)`. Rounding keeps order, so one sum of doubles does too.
    fn clamp(&mut self, cycle: &Cycle) -> Option<Guess> {
        let bank = self.steps(cycle).find_map(|(op, _)| match op {
            Op::Binary(bank, _) | Op::Test(bank, _) => Some(bank),
            _ => None,
        })?;
        let mut forms = FxHashMap::<ValueId, ClampForm>::from_iter([(cycle.shift, [None; 3])]);
        for &member in cycle.members.iter().filter(|&&member| member != cycle.shift) {
            let Def { args, kind, .. } = self[member].clone();
            let form_of = |arg| {
                forms.get(&arg).copied().or((!cycle.members.contains(&arg)).then_some([
                    None,
                    Some(arg),
                    Some(arg),
                ]))
            };
            let (op, operands) = match kind {
                Kind::Step(Op::Test(..)) => continue,
                Kind::Step(Op::Select) if !cycle.members.contains(&args[0]) => {
                    let form = self.choose(bank, args[0], form_of(args[1])?, form_of(args[2])?);
                    forms.insert(member, form);
                    continue;
                }
                Kind::Step(Op::Select) => (self.extreme(&args)?, [args[1], args[2]]),
                Kind::Step(Op::Binary(of, op)) if of == bank => (op.checked(), [args[0], args[1]]),
                _ => return None,
            };
            let side = operands.iter().position(|arg| !cycle.members.contains(arg))?;
            let ([add, low, high], term) = (form_of(operands[1 - side])?, operands[side]);
            let (zero, op) = (
                self.in_full(bank, [None; 3])[0],
                if bank == Bank::Int { op.wrapping() } else { op },
            );
            let mut with = |part: Option<ValueId>| {
                part.map(|part| self.top(Op::Binary(bank, op), &[part, term]))
            };
            let form = match op.checked() {
                BinaryOp::Add | BinaryOp::Sub if bank == Bank::Double && add.is_some() => {
                    return None;
                }
                BinaryOp::Add => [with(add).or(Some(term)), with(low), with(high)],
                BinaryOp::Sub if side == 1 => [with(add.or(Some(zero))), with(low), with(high)],
                BinaryOp::Min => [add, low, with(high).or(Some(term))],
                BinaryOp::Max => [add, with(low).or(Some(term)), with(high)],
                _ => return None,
            };
            forms.insert(member, form);
        }
        Some((Op::ClampScan(bank), self.in_full(bank, *forms.get(&cycle.next)?).into()))
    }

    /// `Min` or `Max`, if a select with these arguments chooses between what it compares.
    fn extreme(&self, select: &[ValueId]) -> Option<BinaryOp> {
        let test = Some(&self[select[0]])
            .filter(|it| matches!(it.op(), Some(Op::Test(_, Relation::Less))))?;
        let orders =
            [([select[1], select[2]], BinaryOp::Min), ([select[2], select[1]], BinaryOp::Max)];
        orders.into_iter().find(|(order, _)| test.args[..] == order[..]).map(|it| it.1)
    }

    fn choose(&mut self, bank: Bank, choice: ValueId, yes: ClampForm, no: ClampForm) -> ClampForm {
        let (full_yes, full_no) = (self.in_full(bank, yes), self.in_full(bank, no));
        std::array::from_fn(|part| match yes[part] == no[part] {
            true => yes[part],
            false => Some(self.top(Op::Select, &[choice, full_yes[part], full_no[part]])),
        })
    }

    fn in_full(&mut self, bank: Bank, form: ClampForm) -> [ValueId; 3] {
        let neutral = match bank {
            // Sums may move the bounds, so they leave room.
            Bank::Int => [0, -(1i64 << 61), 1 << 61].map(|int| int as u64),
            Bank::Double => [-0.0, f64::NEG_INFINITY, f64::INFINITY].map(f64::to_bits),
        };
        std::array::from_fn(|part| form[part].unwrap_or_else(|| self.constant(neutral[part])))
    }
}
