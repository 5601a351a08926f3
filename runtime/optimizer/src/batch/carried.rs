//! Loop-carried values, and how a batch computes each for all of its lanes at once.

use super::planner::{LaneShape, PlanResult, Planner};
use crate::ir::*;
use rustc_hash::FxHashSet;
use xvm_batch::{AffineOp, Carried, Operand, VectorOp};
use xvm_bytecode::{Bank, BinaryOp, UnaryOp};

/// Bounds the search through a value's updates, in which paths that meet again are walked again.
const MAX_UPDATE_NODES: usize = 32;

/// How one of a loop's parameters gets its next value.
#[derive(Clone)]
pub enum Carry {
    Unchanged,
    /// `Add` or `Sub` of an invariant.
    Induction(BinaryOp, NodeId),
    /// Changed only by one associative operation, or by one on doubles, which is done in order.
    Accumulated {
        op: BinaryOp,
        updates: Vec<FoldUpdate>,
        is_scan: bool,
    },
    /// An int that is changed only by sums, `Min`, `Max` and choices that do not depend on it.
    Clamped,
    /// The value that the iteration before computed, if that does not depend on this in turn.
    Previous,
}

/// One `value = value op term`.
#[derive(Clone)]
pub struct FoldUpdate {
    node: NodeId,
    term: NodeId,
    conditions: Vec<UpdateCondition>,
}

#[derive(Clone, Copy)]
enum UpdateCondition {
    Ran(BlockId),
    Test(NodeId, bool),
}

impl Planner<'_> {
    fn params(&self) -> Vec<(NodeId, NodeId)> {
        let (header, latch) =
            (&self.function.blocks[self.body.of.header], &self.function.blocks[self.body.of.latch]);
        header
            .params
            .iter()
            .zip(latch.end.args())
            .map(|(&param, &next)| (param, self.body.resolve(next)))
            .collect()
    }

    pub(super) fn classify_carries(&mut self, scanned: &FxHashSet<NodeId>) {
        for (param, next) in self.params() {
            let carry = if next == param {
                Carry::Unchanged
            } else if let Some((op, _, step)) =
                self.update_of(next, |arg| arg == param).filter(|&(op, _, step)| {
                    self.function[param].bank == Bank::Int
                        && matches!(op, BinaryOp::Add | BinaryOp::Sub)
                        && !self.body.home.contains_key(&step)
                })
            {
                self.planned.inductions.insert(param, (op, step));
                Carry::Induction(op, step)
            } else {
                let is_clamped = self.function[param].bank == Bank::Int
                    && self.dependents(param).contains(&next);
                let otherwise = if is_clamped { Carry::Clamped } else { Carry::Previous };
                self.accumulation(param, next, scanned.contains(&param)).unwrap_or(otherwise)
            };
            self.carries.insert(param, carry);
        }
    }

    /// The operation, the operand that `is_value` and the other one, if `node` combines two such.
    pub(super) fn update_of(
        &self,
        node: NodeId,
        is_value: impl Fn(NodeId) -> bool,
    ) -> Option<(BinaryOp, NodeId, NodeId)> {
        let (Op::Binary(op), &[a, b]) = (self.function[node].op, &self.function[node].args[..])
        else {
            return None;
        };
        let (a, b) = (self.body.resolve(a), self.body.resolve(b));
        match (is_value(a), is_value(b)) {
            (true, false) => Some((op.checked(), a, b)),
            (false, true) if op.commutes() => Some((op.checked(), b, a)),
            _ => None,
        }
    }

    fn accumulation(&mut self, param: NodeId, next: NodeId, is_scan: bool) -> Option<Carry> {
        let (mut chain, mut updates) = (Vec::new(), Vec::new());
        self.collect_updates(param, next, &self.dependents(param), &[], &mut chain, &mut updates)?;
        let op_of = |update: &FoldUpdate| match self.function[update.node].op {
            Op::Binary(op) if op.checked() != BinaryOp::Sub => op.checked(),
            _ => BinaryOp::Add,
        };
        let (op, bank) = (op_of(updates.first()?), self.function[param].bank);
        identity(bank, op).filter(|_| updates.iter().all(|update| op_of(update) == op))?;
        // Nothing bounds a product ahead, so its checks have to see each partial result.
        let is_scan = is_scan
            || op == BinaryOp::Mul
                && updates.iter().any(|update| self.function[update.node].exit.is_some());
        if !is_scan {
            self.folded.extend(chain.into_iter().map(|node| (node, param)));
        }
        (!is_scan || bank == Bank::Int || updates.len() == 1).then_some(Carry::Accumulated {
            op,
            updates,
            is_scan,
        })
    }

    /// The nodes of one iteration that are computed from `param`.
    pub(super) fn dependents(&self, param: NodeId) -> FxHashSet<NodeId> {
        let mut found = FxHashSet::from_iter([param]);
        for block in self.body.blocks.iter().map(|&block| &self.function.blocks[block]) {
            for &node in block.params.iter().chain(&block.nodes) {
                let incoming =
                    self.body.incoming(node).unwrap_or_default().into_iter().map(|source| source.1);
                if incoming
                    .chain(self.function[node].args.iter().copied())
                    .any(|arg| found.contains(&arg))
                {
                    found.insert(node);
                }
            }
        }
        found
    }

    /// Lists, in order, the updates that lead from `param` to `node`.
    fn collect_updates(
        &self,
        param: NodeId,
        node: NodeId,
        dependents: &FxHashSet<NodeId>,
        conditions: &[UpdateCondition],
        chain: &mut Vec<NodeId>,
        updates: &mut Vec<FoldUpdate>,
    ) -> Option<()> {
        let node = self.body.resolve(node);
        chain.push(node);
        (chain.len() <= MAX_UPDATE_NODES && dependents.contains(&node)).then_some(())?;
        let args = &self.function[node].args;
        let ways: Vec<(UpdateCondition, NodeId)> = match self.function[node].op {
            _ if node == param => Vec::new(),
            Op::Param => self
                .body
                .incoming(node)?
                .into_iter()
                .map(|(from, value)| (UpdateCondition::Ran(from), value))
                .collect(),
            Op::Select => vec![
                (UpdateCondition::Test(args[0], true), args[1]),
                (UpdateCondition::Test(args[0], false), args[2]),
            ],
            _ => {
                let (_, before, term) = self.update_of(node, |arg| dependents.contains(&arg))?;
                self.collect_updates(param, before, dependents, conditions, chain, updates)?;
                updates.push(FoldUpdate { node, term, conditions: conditions.to_vec() });
                Vec::new()
            }
        };
        ways.into_iter().try_for_each(|(condition, value)| {
            self.collect_updates(
                param,
                value,
                dependents,
                &[conditions, &[condition]].concat(),
                chain,
                updates,
            )
        })
    }

    /// A parameter's value in each lane.
    pub(super) fn carried_shape(&mut self, param: NodeId) -> PlanResult<LaneShape> {
        let params = self.params();
        let input = params.iter().position(|pair| pair.0 == param).expect("it is the header's");
        let bank = self.function[param].bank;
        let (op, each) = match self.carries[&param].clone() {
            Carry::Unchanged => {
                return Ok(LaneShape::Invariant(self.affine(AffineOp::Input(input))));
            }
            Carry::Induction(op, step) => {
                let Operand::Affine(mut step) = self.shape(step)?.operand() else {
                    unreachable!("an invariant is affine")
                };
                if op == BinaryOp::Sub {
                    let a = self.affine(AffineOp::Const(0));
                    step = self.affine(AffineOp::Linear { op: BinaryOp::WrappingSub, a, b: step });
                }
                return Ok(LaneShape::Induction(self.affine(AffineOp::Induction { input, step })));
            }
            Carry::Accumulated { op, updates, .. } => {
                let terms = self.terms(bank, op, &updates)?.into_iter();
                let each = terms.reduce(|a, b| self.binary(bank, op.wrapping(), a, b));
                (VectorOp::Scan(bank, op), each.expect("there is an update"))
            }
            Carry::Clamped => return self.guess_clamped(param, params[input].1, input),
            Carry::Previous => (VectorOp::Shift, self.lanes(params[input].1)?),
        };
        let first = Operand::Affine(self.affine(AffineOp::Input(input)));
        Ok(LaneShape::Vector(self.step(op, vec![first, each], None)))
    }

    /// Each update's term, as one that changes nothing in the lanes where the update does not count.
    fn terms(
        &mut self,
        bank: Bank,
        op: BinaryOp,
        updates: &[FoldUpdate],
    ) -> PlanResult<Vec<Operand>> {
        let mut terms = Vec::new();
        for update in updates {
            let mut term = self.lanes(update.term)?;
            if let Op::Binary(BinaryOp::Sub | BinaryOp::WrappingSub) = self.function[update.node].op
            {
                let zero = self.constant(0);
                term = match bank {
                    Bank::Int => self.binary(bank, BinaryOp::WrappingSub, zero, term),
                    Bank::Double => Operand::Vector(self.step(
                        VectorOp::Unary(bank, UnaryOp::Neg),
                        vec![term],
                        None,
                    )),
                };
            }
            let mut mask = None;
            for &condition in &update.conditions {
                mask = match condition {
                    UpdateCondition::Ran(block) => {
                        self.mask(block)?.map(|ran| self.both(mask, ran)).or(mask)
                    }
                    UpdateCondition::Test(test, expected) => {
                        Some(self.narrow(mask, test, expected)?)
                    }
                };
            }
            if let Some(mask) = mask {
                let nothing =
                    self.constant(identity(bank, op).expect("only such operations accumulate"));
                term =
                    Operand::Vector(self.step(VectorOp::Select, vec![mask, term, nothing], None));
            }
            terms.push(term);
        }
        Ok(terms)
    }

    pub(super) fn plan_carries(&mut self) -> PlanResult<()> {
        for (param, next) in self.params() {
            let bank = self.function[param].bank;
            let carried = match self.carries[&param].clone() {
                Carry::Accumulated { op, updates, is_scan: false } => {
                    let is_checked =
                        updates.iter().any(|update| self.function[update.node].exit.is_some());
                    let addends = updates
                        .iter()
                        .filter(|_| is_checked)
                        .map(|update| self.lanes(update.term))
                        .collect::<PlanResult<_>>()?;
                    Carried::Fold { bank, op, terms: self.terms(bank, op, &updates)?, addends }
                }
                Carry::Clamped => Carried::Last(self.check_clamped(param, next)?),
                _ => Carried::Last(self.shape(next)?.operand()),
            };
            self.planned.plan.carried.push(carried);
        }
        Ok(())
    }
}

/// The bits of the term that changes nothing.
fn identity(bank: Bank, op: BinaryOp) -> Option<u64> {
    use BinaryOp::*;
    Some(match (bank, op) {
        (Bank::Int, Add | Or | Xor) => 0,
        (Bank::Int, Mul) => 1,
        (Bank::Int, And) => u64::MAX,
        (Bank::Int, Min) => i64::MAX as u64,
        (Bank::Int, Max) => i64::MIN as u64,
        (Bank::Double, Add) => (-0.0f64).to_bits(),
        (Bank::Double, Mul) => 1.0f64.to_bits(),
        (Bank::Double, Min) => f64::INFINITY.to_bits(),
        (Bank::Double, Max) => f64::NEG_INFINITY.to_bits(),
        _ => return None,
    })
}
