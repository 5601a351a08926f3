//! Recurrences such as edit distance's `min(left + 1, other)`.
//!
//! Sums, `Min`, `Max` and choices compose into one form, `min(max(value + add, low), high)`, whose
//! three parts do not depend on the value. A scan of that form is only a guess, as it knows nothing
//! of overflow: the loop's own operations then run on it, and the batch ends where they disagree.

use super::planner::{LaneShape, PlanFailure, PlanResult, Planner};
use crate::ir::*;
use rustc_hash::FxHashSet;
use xvm_batch::{AffineOp, Operand, VectorOp};
use xvm_bytecode::{Bank, BinaryOp};

/// What stands for no `add`, `low` and `high`. Sums may move the bounds, so they leave room.
const NEUTRAL: [i64; 3] = [0, -(1 << 61), 1 << 61];
const MAX_DEPTH: usize = 6;

/// `add`, `low` and `high`.
type ClampForm = [Option<Operand>; 3];

impl Planner<'_> {
    pub(super) fn guess_clamped(
        &mut self,
        param: NodeId,
        next: NodeId,
        input: usize,
    ) -> PlanResult<LaneShape> {
        let form = self.form(param, next, &self.dependents(param), MAX_DEPTH)?;
        let first = Operand::Affine(self.affine(AffineOp::Input(input)));
        let args = [&[first][..], &self.in_full(form).map(|part| self.vector(part))].concat();
        Ok(LaneShape::Vector(self.step(VectorOp::ClampScan, args, None)))
    }

    /// Returns the next value in each lane.
    pub(super) fn check_clamped(&mut self, param: NodeId, next: NodeId) -> PlanResult<Operand> {
        let (guessed, next) = (self.lanes(param)?, self.lanes(next)?);
        let computed = Operand::Vector(self.step(VectorOp::Shift, vec![guessed, next], None));
        self.step(
            VectorOp::Require(Bank::Int, Relation::Equal, true),
            vec![guessed, computed],
            None,
        );
        Ok(next)
    }

    fn form(
        &mut self,
        param: NodeId,
        node: NodeId,
        dependents: &FxHashSet<NodeId>,
        depth: usize,
    ) -> PlanResult<ClampForm> {
        let node = self.body.resolve(node);
        if !dependents.contains(&node) {
            let value = Some(self.lanes(node)?);
            return Ok([None, value, value]);
        }
        let never = || PlanFailure::Never(Obstacle::Recurrence);
        let depth = depth.checked_sub(1).ok_or_else(never)?;
        let args = &self.function[node].args;
        match self.function[node].op {
            _ if node == param => Ok([None; 3]),
            Op::Select => {
                let (yes, no) = (
                    self.form(param, args[1], dependents, depth)?,
                    self.form(param, args[2], dependents, depth)?,
                );
                let choice = self.lanes(args[0])?;
                Ok(self.choose(choice, yes, no))
            }
            Op::Param => {
                let mut incoming = self.body.incoming(node).ok_or_else(never)?;
                let mut form =
                    self.form(param, incoming.pop().ok_or_else(never)?.1, dependents, depth)?;
                for (from, value) in incoming {
                    let (yes, choice) = (
                        self.form(param, value, dependents, depth)?,
                        self.mask(from)?.ok_or_else(never)?,
                    );
                    form = self.choose(choice, yes, form);
                }
                Ok(form)
            }
            _ => {
                let (op, before, term) =
                    self.update_of(node, |arg| dependents.contains(&arg)).ok_or_else(never)?;
                let ([add, low, high], term) =
                    (self.form(param, before, dependents, depth)?, self.lanes(term)?);
                let mut with = |part: Option<Operand>| {
                    part.map(|part| self.binary(Bank::Int, op.wrapping(), part, term))
                };
                match op {
                    BinaryOp::Add => Ok([with(add).or(Some(term)), with(low), with(high)]),
                    BinaryOp::Min => Ok([add, low, with(high).or(Some(term))]),
                    BinaryOp::Max => Ok([add, with(low).or(Some(term)), with(high)]),
                    _ => Err(never()),
                }
            }
        }
    }

    fn choose(&mut self, choice: Operand, yes: ClampForm, no: ClampForm) -> ClampForm {
        let (full_yes, full_no) = (self.in_full(yes), self.in_full(no));
        std::array::from_fn(|part| match yes[part] == no[part] {
            true => yes[part],
            false => Some(Operand::Vector(self.step(
                VectorOp::Select,
                vec![choice, full_yes[part], full_no[part]],
                None,
            ))),
        })
    }

    fn in_full(&mut self, form: ClampForm) -> [Operand; 3] {
        std::array::from_fn(|part| {
            form[part].unwrap_or_else(|| self.constant(NEUTRAL[part] as u64))
        })
    }
}
