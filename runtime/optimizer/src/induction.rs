//! Which of a loop's values grow evenly from one iteration to the next, and by how much.
//!
//! Batches, the second versions of loops in machine code and the passes over loops all ask here.

use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xvm_bytecode::{Bank, BinaryOp};

/// What a value gains in each iteration, modulo 2⁶⁴.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    Known(i64),
    /// The same in all iterations, but only known when the loop starts.
    Invariant,
}

/// A parameter of a loop to which each iteration adds an invariant, or from which it takes one.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    /// `Add` or `Sub`.
    pub op: BinaryOp,
    pub by: NodeId,
    /// Among the header's parameters.
    pub position: usize,
}

/// The induction variables of one loop.
pub struct Inductions {
    /// The loop's parameters, and the nodes that stand in it.
    pub inside: FxHashSet<NodeId>,
    counters: FxHashMap<NodeId, Counter>,
    strides: FxHashMap<NodeId, Stride>,
}

impl Stride {
    pub const NONE: Stride = Stride::Known(0);

    pub fn known(self) -> Option<i64> {
        if let Stride::Known(stride) = self { Some(stride) } else { None }
    }

    /// That of an operation's result, if it has one. Each operand comes with its constant, if it is one.
    pub fn of(op: BinaryOp, a: (Stride, Option<i64>), b: (Stride, Option<i64>)) -> Option<Stride> {
        let both = a.0.known().zip(b.0.known());
        let scaled = |stride: Stride, factor: Option<i64>| stride.known()?.checked_mul(factor?);
        let known = match op.checked() {
            BinaryOp::Add => both.and_then(|(a, b)| a.checked_add(b)),
            BinaryOp::Sub => both.and_then(|(a, b)| a.checked_sub(b)),
            BinaryOp::Mul if both == Some((0, 0)) => Some(0),
            BinaryOp::Mul if b.0 == Stride::NONE => scaled(a.0, b.1),
            BinaryOp::Mul if a.0 == Stride::NONE => scaled(b.0, a.1),
            _ => return None,
        };
        Some(known.map_or(Stride::Invariant, Stride::Known))
    }
}

impl Inductions {
    /// `blocks` are in the graph's order, the header first.
    pub fn new(function: &Function, blocks: &[BlockId], latch: BlockId) -> Inductions {
        let of_blocks = || blocks.iter().map(|&block| &function.blocks[block]);
        let inside = of_blocks().flat_map(|block| block.params.iter().chain(&block.nodes));
        let mut found = Inductions {
            inside: inside.copied().collect(),
            counters: FxHashMap::default(),
            strides: FxHashMap::default(),
        };
        let nexts = function.blocks[latch].end.args();
        for (position, (&param, &next)) in
            function.blocks[blocks[0]].params.iter().zip(nexts).enumerate()
        {
            let Some((op, by)) = found.step(function, param, next) else { continue };
            let stride = Stride::of(
                op,
                (Stride::NONE, None),
                (function.known(by).map_or(Stride::Invariant, Stride::Known), None),
            );
            found.counters.insert(param, Counter { op, by, position });
            found.strides.extend(stride.map(|stride| (param, stride)));
        }
        for &id in of_blocks().flat_map(|block| &block.nodes) {
            if let Node { op: Op::Binary(op), bank: Bank::Int, ref args, .. } = function[id] {
                let side = |at: usize| Some((found.stride(args[at])?, function.known(args[at])));
                let stride = side(0).zip(side(1)).and_then(|(a, b)| Stride::of(op, a, b));
                found.strides.extend(stride.map(|stride| (id, stride)));
            }
        }
        found
    }

    fn step(&self, function: &Function, param: NodeId, next: NodeId) -> Option<(BinaryOp, NodeId)> {
        let Node { op: Op::Binary(op), bank: Bank::Int, ref args, .. } = function[next] else {
            return None;
        };
        let by = match (op.checked(), args[0], args[1]) {
            (BinaryOp::Add | BinaryOp::Sub, from, by) if from == param => by,
            (BinaryOp::Add, by, from) if from == param => by,
            _ => return None,
        };
        (!self.inside.contains(&by)).then_some((op.checked(), by))
    }

    pub fn counter(&self, param: NodeId) -> Option<Counter> {
        self.counters.get(&param).copied()
    }

    /// `None` if the value does not grow evenly.
    pub fn stride(&self, node: NodeId) -> Option<Stride> {
        if self.inside.contains(&node) {
            self.strides.get(&node).copied()
        } else {
            Some(Stride::NONE)
        }
    }

    /// Whether the node compares two ints that grow evenly.
    pub fn is_linear_test(&self, function: &Function, test: NodeId) -> bool {
        let Node { op, args, .. } = &function[test];
        matches!(op, Op::Test(Bank::Int, _)) && args.iter().all(|&arg| self.stride(arg).is_some())
    }
}
