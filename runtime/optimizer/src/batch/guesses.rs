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

/// What stands for no `add`, `low` and `high`. Sums may move the bounds, so they leave room.
const NEUTRAL: [i64; 3] = [0, -(1 << 61), 1 << 61];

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
    /// as in edit distance's `min(left + 1, other)`.
    fn clamp(&mut self, cycle: &Cycle) -> Option<Guess> {
        let mut forms = FxHashMap::<ValueId, ClampForm>::from_iter([(cycle.shift, [None; 3])]);
        for &member in cycle.members.iter().filter(|&&member| member != cycle.shift) {
            let Def { args, kind, .. } = self[member].clone();
            let form_of = |arg| forms.get(&arg).copied().unwrap_or([None, Some(arg), Some(arg)]);
            let form = match kind {
                Kind::Step(Op::Select) if !forms.contains_key(&args[0]) => {
                    self.choose(args[0], form_of(args[1]), form_of(args[2]))
                }
                Kind::Step(Op::Binary(Bank::Int, op)) => {
                    let side = args.iter().position(|arg| !forms.contains_key(arg))?;
                    let ([add, low, high], term) = (form_of(args[1 - side]), args[side]);
                    let zero = Some(self.constant(0));
                    let mut with = |part: Option<ValueId>| {
                        part.map(|part| {
                            self.top(Op::Binary(Bank::Int, op.wrapping()), &[part, term])
                        })
                    };
                    match op.checked() {
                        BinaryOp::Add => [with(add).or(Some(term)), with(low), with(high)],
                        BinaryOp::Sub if side == 1 => [with(add.or(zero)), with(low), with(high)],
                        BinaryOp::Min => [add, low, with(high).or(Some(term))],
                        BinaryOp::Max => [add, with(low).or(Some(term)), with(high)],
                        _ => return None,
                    }
                }
                _ => return None,
            };
            forms.insert(member, form);
        }
        let is_int = self.steps(cycle).any(|(op, _)| op != Op::Select);
        is_int.then(|| (Op::ClampScan, self.in_full(forms[&cycle.next]).into()))
    }

    fn choose(&mut self, choice: ValueId, yes: ClampForm, no: ClampForm) -> ClampForm {
        let (full_yes, full_no) = (self.in_full(yes), self.in_full(no));
        std::array::from_fn(|part| match yes[part] == no[part] {
            true => yes[part],
            false => Some(self.top(Op::Select, &[choice, full_yes[part], full_no[part]])),
        })
    }

    fn in_full(&mut self, form: ClampForm) -> [ValueId; 3] {
        std::array::from_fn(|part| {
            form[part].unwrap_or_else(|| self.constant(NEUTRAL[part] as u64))
        })
    }
}
