//! Turns a loop's body into a [`Plan`], value by value as each is needed.

use super::body::LoopBody;
use super::carried::Carry;
use crate::Meter;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xvm_batch::{
    AffineId, AffineOp, Hazard, HazardKind, Limit, Operand, Plan, Reading, Step, Store, VectorId,
    VectorOp,
};
use xvm_bytecode::{Bank, BinaryOp};

/// A loop's batch plan, with what is needed to put the batch in front of the loop.
pub struct Planned {
    pub plan: Plan,
    /// What the batch takes after the loop's own parameters.
    pub invariants: Vec<NodeId>,
    /// The tests between affine values that must hold for the loop to go on, with their truth.
    pub limits: Vec<(NodeId, bool)>,
    /// Whether it is also left by a branch that does not test affine values.
    pub may_stop_early: bool,
    /// The parameters that step evenly: `Add` or `Sub`, and by what.
    pub inductions: FxHashMap<NodeId, (BinaryOp, NodeId)>,
}

pub fn plan(function: &Function, body: &LoopBody, meter: &Meter) -> Result<Planned, Obstacle> {
    // Each carried value, and each block's mask, takes a walk through the body.
    let walks = function.blocks[body.of.header].params.len() + body.blocks.len();
    let work = (50 + 5 * walks) * (body.home.len() + body.blocks.len());
    let mut scanned = FxHashSet::default();
    loop {
        meter.spend(work).ok_or(Obstacle::TooLong)?;
        let mut planner = Planner::new(function, body);
        match planner.run(&scanned) {
            Ok(()) => {
                let Plan { steps, hazards, .. } = &planner.planned.plan;
                let bytes = size_of_val(&**steps) + size_of_val(&**hazards);
                return meter.allocate(bytes).map(|()| planner.planned).ok_or(Obstacle::TooLong);
            }
            Err(PlanFailure::Never(obstacle)) => return Err(obstacle),
            Err(PlanFailure::PartialResultsUsed(param)) => scanned.insert(param),
        };
    }
}

/// Why an attempt at a plan has stopped.
pub enum PlanFailure {
    Never(Obstacle),
    /// The loop looks at this parameter on the way, so a fold of it will not do.
    PartialResultsUsed(NodeId),
}

pub type PlanResult<T> = Result<T, PlanFailure>;

/// How a value differs from lane to lane.
#[derive(Clone, Copy)]
pub enum LaneShape {
    Invariant(AffineId),
    Induction(AffineId),
    Vector(VectorId),
}

impl LaneShape {
    pub fn operand(self) -> Operand {
        match self {
            LaneShape::Invariant(affine) | LaneShape::Induction(affine) => Operand::Affine(affine),
            LaneShape::Vector(vector) => Operand::Vector(vector),
        }
    }
}

/// One attempt at planning a loop.
pub struct Planner<'a> {
    pub function: &'a Function,
    pub body: &'a LoopBody<'a>,
    pub planned: Planned,
    pub carries: FxHashMap<NodeId, Carry>,
    /// The parameter that each node of a fold belongs to.
    pub folded: FxHashMap<NodeId, NodeId>,
    /// `None` while it is being worked out.
    shapes: FxHashMap<NodeId, Option<LaneShape>>,
    ramps: FxHashMap<AffineId, VectorId>,
    masks: FxHashMap<BlockId, Option<Operand>>,
    /// The loads and stores, in the order of the body.
    accesses: Vec<NodeId>,
}

impl<'a> Planner<'a> {
    fn new(function: &'a Function, body: &'a LoopBody<'a>) -> Self {
        let nodes = body.blocks.iter().flat_map(|&block| &function.blocks[block].nodes);
        Planner {
            function,
            body,
            planned: Planned {
                plan: Plan::default(),
                invariants: Vec::new(),
                limits: Vec::new(),
                may_stop_early: false,
                inductions: FxHashMap::default(),
            },
            carries: FxHashMap::default(),
            folded: FxHashMap::default(),
            shapes: FxHashMap::default(),
            ramps: FxHashMap::default(),
            masks: FxHashMap::default(),
            accesses: nodes.copied().filter(|&node| function[node].op.is_access()).collect(),
        }
    }

    fn run(&mut self, scanned: &FxHashSet<NodeId>) -> PlanResult<()> {
        self.classify_carries(scanned);
        let function = self.function;
        for &block in &self.body.blocks {
            for &id in &function.blocks[block].nodes {
                let node = &function[id];
                match node.op {
                    Op::Guard(expected) => _ = self.require(block, node.args[0], expected)?,
                    Op::Store(tag, _) => {
                        let (address, value) =
                            (self.shape(node.args[0])?.operand(), self.lanes(node.args[1])?);
                        let store = Store {
                            tag,
                            address,
                            value,
                            mask: self.mask(block)?,
                            access: self.access(id),
                        };
                        self.planned.plan.stores.push(store);
                    }
                    _ if node.exit.is_some() && !self.folded.contains_key(&id)
                        || node.op.has_effect() =>
                    {
                        _ = self.shape(id)?
                    }
                    _ => {}
                }
            }
            if let End::Branch { test, yes, no, .. } = function.blocks[block].end
                && self.body.holds(yes) != self.body.holds(no)
            {
                self.planned.may_stop_early |= !self.require(block, test, self.body.holds(yes))?;
            }
        }
        self.plan_carries()?;
        self.list_hazards();
        self.planned.plan.reuse_vectors();
        Ok(())
    }

    /// Ends the batch where the test is not as expected. Returns whether the test is of affine values.
    fn require(&mut self, block: BlockId, test: NodeId, expected: bool) -> PlanResult<bool> {
        let mask = self.mask(block)?;
        if let (Op::Test(Bank::Int, relation), &[a, b], None) =
            (self.function[test].op, &self.function[test].args[..], mask)
            && let (Operand::Affine(a), Operand::Affine(b)) =
                (self.shape(a)?.operand(), self.shape(b)?.operand())
        {
            self.planned.plan.limits.push(Limit { relation, a, b, expected });
            self.planned.limits.push((test, expected));
            return Ok(true);
        }
        let (op, args) = match (self.function[test].op, &self.function[test].args[..], mask) {
            (Op::Test(bank, relation), &[a, b], None) => {
                (VectorOp::Require(bank, relation, expected), vec![self.lanes(a)?, self.lanes(b)?])
            }
            _ => (
                VectorOp::Require(Bank::Int, Relation::Equal, true),
                vec![self.narrow(mask, test, !expected)?, self.constant(0)],
            ),
        };
        self.step(op, args, None);
        Ok(false)
    }

    pub fn shape(&mut self, node: NodeId) -> PlanResult<LaneShape> {
        let node = self.body.resolve(node);
        if let Some(&param) = self.folded.get(&node) {
            return Err(PlanFailure::PartialResultsUsed(param));
        }
        if let Some(&known) = self.shapes.get(&node) {
            return known.ok_or(PlanFailure::Never(Obstacle::Recurrence));
        }
        self.shapes.insert(node, None);
        let shape = self.work_out(node)?;
        self.shapes.insert(node, Some(shape));
        Ok(shape)
    }

    fn work_out(&mut self, id: NodeId) -> PlanResult<LaneShape> {
        let node = &self.function[id];
        let Some(&block) = self.body.home.get(&id) else { return Ok(self.invariant(id)) };
        let op = match node.op {
            Op::Param if block == self.body.of.header => return self.carried_shape(id),
            Op::Param => return self.merge(id),
            Op::Binary(op) => {
                let op =
                    if node.exit.is_none() && node.bank == Bank::Int { op.wrapping() } else { op };
                if let Some(affine) = self.linear(op, node)? {
                    return Ok(affine);
                }
                VectorOp::Binary(node.bank, op)
            }
            Op::Inspect(Aspect::Tag, _) => return Err(PlanFailure::Never(Obstacle::MixedTypes)),
            Op::Load(..) | Op::Inspect(..) => {
                let reading = match node.op {
                    Op::Inspect(aspect, _) => Reading::Aspect(aspect),
                    Op::Load(tag, _) => Reading::Value(tag),
                    _ => unreachable!("it is a load"),
                };
                let (args, mask) = (vec![self.shape(node.args[0])?.operand()], self.mask(block)?);
                return Ok(LaneShape::Vector(self.step(
                    VectorOp::Load { reading, access: self.access(id) },
                    args,
                    mask,
                )));
            }
            Op::Unary(op) => VectorOp::Unary(node.bank, op),
            Op::ToDouble => VectorOp::ToDouble,
            Op::Truncate => VectorOp::Truncate,
            Op::Test(bank, relation) => VectorOp::Test(bank, relation),
            Op::Select => VectorOp::Select,
            Op::NumberToDouble => VectorOp::NumberToDouble,
            Op::Bits => VectorOp::Bits,
            Op::Order(_) => return Err(PlanFailure::Never(Obstacle::KeptFlag)),
            Op::Callout(_) | Op::Draw => return Err(PlanFailure::Never(Obstacle::Callout)),
            _ => return Err(PlanFailure::Never(Obstacle::Call)),
        };
        let args = node.args.iter().map(|&arg| self.lanes(arg)).collect::<PlanResult<_>>()?;
        let mask = if node.exit.is_some() { self.mask(block)? } else { None };
        Ok(LaneShape::Vector(self.step(op, args, mask)))
    }

    fn invariant(&mut self, node: NodeId) -> LaneShape {
        let op = match (self.function.known(node), self.function.constant_sum(node)) {
            (Some(bits), _) => AffineOp::Const(bits as u64),
            // The scalar loop may then fold the sum into its addresses, and never compute it.
            (_, Some((base, constant))) if self.function.constant_sum(base).is_none() => {
                let Operand::Affine(a) = self.invariant(base).operand() else {
                    unreachable!("an invariant is affine")
                };
                AffineOp::Linear {
                    op: BinaryOp::WrappingAdd,
                    a,
                    b: self.affine(AffineOp::Const(constant as u64)),
                }
            }
            _ => {
                let invariants = &mut self.planned.invariants;
                if !invariants.contains(&node) {
                    invariants.push(node);
                }
                let earlier = invariants.iter().take_while(|&&other| other != node).count();
                AffineOp::Input(self.function.blocks[self.body.of.header].params.len() + earlier)
            }
        };
        LaneShape::Invariant(self.affine(op))
    }

    fn linear(&mut self, op: BinaryOp, node: &Node) -> PlanResult<Option<LaneShape>> {
        use {BinaryOp::*, LaneShape::*};
        if node.bank != Bank::Int || !matches!(op.checked(), Add | Sub | Mul) {
            return Ok(None);
        }
        Ok(match (self.shape(node.args[0])?, self.shape(node.args[1])?) {
            (Invariant(a), Invariant(b)) => {
                Some(Invariant(self.affine(AffineOp::Linear { op, a, b })))
            }
            (Induction(_), Induction(_)) if op.checked() == Mul => None,
            (Invariant(a) | Induction(a), Invariant(b) | Induction(b)) => {
                Some(Induction(self.affine(AffineOp::Linear { op, a, b })))
            }
            _ => None,
        })
    }

    /// A value that depends on the way by which its block was reached.
    fn merge(&mut self, param: NodeId) -> PlanResult<LaneShape> {
        let mut incoming = self.body.incoming(param).expect("it is a parameter of an inner block");
        let (_, last) = incoming.pop().expect("the block is reached");
        let mut merged = self.shape(last)?;
        for (from, value) in incoming {
            let (otherwise, value) = (self.materialise(merged), self.lanes(value)?);
            let choice = self.mask(from)?.unwrap_or_else(|| self.constant(1));
            merged = LaneShape::Vector(self.step(
                VectorOp::Select,
                vec![choice, value, otherwise],
                None,
            ));
        }
        Ok(merged)
    }

    /// Which lanes run the block. `None` is all.
    pub fn mask(&mut self, block: BlockId) -> PlanResult<Option<Operand>> {
        if let Some(&mask) = self.masks.get(&block) {
            return Ok(mask);
        }
        let mask = if block == self.body.of.header {
            None
        } else if let Some(earlier) = self.body.runs_with(block) {
            self.mask(earlier)?
        } else {
            let mut ways = Vec::new();
            for from in self.body.sources(block) {
                let mask = self.mask(from)?;
                ways.push(match self.function.blocks[from].end {
                    End::Branch { test, yes, .. } => Some(self.narrow(mask, test, block == yes)?),
                    _ => mask,
                });
            }
            let ways: Option<Vec<Operand>> = ways.into_iter().collect();
            ways.and_then(|ways| {
                ways.into_iter().reduce(|a, b| self.binary(Bank::Int, BinaryOp::Or, a, b))
            })
        };
        self.masks.insert(block, mask);
        Ok(mask)
    }

    /// The lanes of `mask` in which the test is as expected, as a vector.
    pub fn narrow(
        &mut self,
        mask: Option<Operand>,
        test: NodeId,
        expected: bool,
    ) -> PlanResult<Operand> {
        let mut truth = self.lanes(test).map(|truth| self.vector(truth))?;
        if !expected {
            let one = self.constant(1);
            truth = self.binary(Bank::Int, BinaryOp::Xor, truth, one);
        }
        Ok(self.both(mask, truth))
    }

    pub fn both(&mut self, mask: Option<Operand>, other: Operand) -> Operand {
        mask.map_or(other, |mask| self.binary(Bank::Int, BinaryOp::And, mask, other))
    }

    /// A node as the operand of a step that computes with it.
    pub fn lanes(&mut self, node: NodeId) -> PlanResult<Operand> {
        self.shape(node).map(|shape| self.materialise(shape))
    }

    /// Makes a vector even of an invariant.
    pub fn vector(&mut self, operand: Operand) -> Operand {
        let Operand::Affine(affine) = operand else { return operand };
        self.materialise(LaneShape::Induction(affine))
    }

    fn materialise(&mut self, shape: LaneShape) -> Operand {
        let LaneShape::Induction(affine) = shape else { return shape.operand() };
        let ramp = self
            .ramps
            .get(&affine)
            .copied()
            .unwrap_or_else(|| self.step(VectorOp::Ramp, vec![Operand::Affine(affine)], None));
        self.ramps.insert(affine, ramp);
        Operand::Vector(ramp)
    }

    pub fn constant(&mut self, bits: u64) -> Operand {
        Operand::Affine(self.affine(AffineOp::Const(bits)))
    }

    pub fn binary(&mut self, bank: Bank, op: BinaryOp, a: Operand, b: Operand) -> Operand {
        Operand::Vector(self.step(VectorOp::Binary(bank, op), vec![a, b], None))
    }

    pub fn affine(&mut self, op: AffineOp) -> AffineId {
        let affines = &mut self.planned.plan.affines;
        affines.iter().position(|&known| known == op).unwrap_or_else(|| {
            affines.push(op);
            affines.len() - 1
        })
    }

    pub fn step(&mut self, op: VectorOp, args: Vec<Operand>, mask: Option<Operand>) -> VectorId {
        let result = self.planned.plan.steps.len();
        self.planned.plan.steps.push(Step { op, args: args.into(), mask, result });
        result
    }

    fn access(&self, node: NodeId) -> usize {
        self.accesses.iter().position(|&access| access == node).expect("every access is listed")
    }

    fn list_hazards(&mut self) {
        let plan = &mut self.planned.plan;
        for store in plan.stores.iter().map(|store| store.access) {
            for (other, &node) in self.accesses.iter().enumerate() {
                let kind = match (self.function[node].op, other > store) {
                    (Op::Store(..), false) => continue,
                    (Op::Store(..), true) => HazardKind::LaterStore,
                    (_, false) => HazardKind::EarlierLoad,
                    (_, true) => HazardKind::LaterLoad,
                };
                plan.hazards.push(Hazard { store, other, kind });
            }
        }
    }
}
