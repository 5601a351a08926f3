//! The blocks of a loop's strips.
//!
//! ```text
//! entry ─► start ─ long enough? ─ fits? ─ opens? ─► body ─┐      any "no" ─► the loop itself
//!            ▲                                       ▲    │
//!            └────────────── strip ended ────────────┴────┘
//! ```
//!
//! The body counts from minus the strip's length up to zero, so that one register steps every
//! pointer and tells the end.

use super::shape::{LEAF_BITS, StripShape};
use crate::ir::*;
use crate::passes::SimpleLoop;
use rustc_hash::FxHashMap;
use xvm_bytecode::{Bank, BinaryOp, BinaryOp::*};

/// A shorter loop would not win back the time of opening a strip.
const MIN_ITERATIONS: i64 = 32;

/// Copies a loop's blocks into its strip.
struct Copier<'a> {
    function: &'a mut Function,
    of: &'a SimpleLoop,
    shape: &'a StripShape,
    /// Where nodes are added.
    block: BlockId,
    /// What stands for each of the loop's nodes.
    nodes: FxHashMap<NodeId, NodeId>,
    states: FxHashMap<StateId, StateId>,
}

pub fn insert(function: &mut Function, of: &SimpleLoop, shape: &StripShape, strip: usize) {
    let start = function.add_block();
    if let End::Jump { to, .. } = &mut function.blocks[of.entry].end {
        *to = start;
    }
    let (nodes, states) = Default::default();
    let mut copier = Copier { function, of, shape, block: start, nodes, states };
    let first = copier.copy_params(of.header, |_| true);
    let state = copier.state(of.state);
    copier.function.blocks[start].needs_no_poll = true;

    let left = copier.iterations_left();
    let least = copier.function.int(MIN_ITERATIONS - 1);
    copier.require(Relation::Less, [least, left], 0.1, &first);
    let (excess, zero) = (copier.excess_bits(), copier.function.int(0));
    copier.require(Relation::Equal, [excess, zero], 0.99, &first);

    let exit = Some(Exit { state, cause: Cause::Leaves });
    copier.function.append(copier.block, Node { exit, ..Node::new(Op::Poll, Bank::Int, &[]) });
    let addresses = shape.streams.iter().map(|&(address, _)| copier.at_start(address));
    let args: Vec<NodeId> = [left].into_iter().chain(addresses).collect();
    let opened = copier.add(Op::Strip(strip), &args);
    let results: Vec<NodeId> =
        (0..args.len()).map(|n| copier.add(Op::Result(n), &[opened])).collect();
    copier.require(Relation::Less, [zero, results[0]], 0.99, &first);
    copier.add_body(start, &first, results[0], &results[1..]);
}

impl Copier<'_> {
    fn add(&mut self, op: Op, args: &[NodeId]) -> NodeId {
        self.function.append(self.block, Node::new(op, Bank::Int, args))
    }

    fn binary(&mut self, op: BinaryOp, a: NodeId, b: NodeId) -> NodeId {
        self.add(Op::Binary(op.wrapping()), &[a, b])
    }

    fn with_constant(&mut self, op: BinaryOp, a: NodeId, constant: i64) -> NodeId {
        match (op, constant) {
            (Add, 0) | (Mul | Div, 1) => a,
            (Mul, 0) => self.function.int(0),
            _ => {
                let b = self.function.int(constant);
                self.binary(op, a, b)
            }
        }
    }

    /// Goes on in a new block if the relation holds, and else in the loop itself.
    fn require(&mut self, relation: Relation, operands: [NodeId; 2], odds: f32, args: &[NodeId]) {
        self.branch(
            relation,
            operands,
            odds,
            End::Jump { to: self.of.header, args: args.to_vec() },
        );
    }

    fn branch(&mut self, relation: Relation, operands: [NodeId; 2], odds: f32, otherwise: End) {
        let test = self.add(Op::Test(Bank::Int, relation), &operands);
        let [yes, no] = [(); 2].map(|()| self.function.add_block());
        self.function.blocks[self.block].end = End::Branch { test, yes, no, odds, state: None };
        (self.function.blocks[no].end, self.block) = (otherwise, yes);
    }

    /// A value that steps evenly, as it is in the strip's first iteration.
    fn at_start(&mut self, node: NodeId) -> NodeId {
        if !self.shape.inside.contains(&node) || self.nodes.contains_key(&node) {
            return self.node(node);
        }
        let Node { op, args, .. } = self.function[node].clone();
        let args: Args = args.into_iter().map(|arg| self.at_start(arg)).collect();
        let copy = self.add(op.unchecked(Bank::Int), &args);
        *self.nodes.entry(node).or_insert(copy)
    }

    /// How many iterations will pass every limit, if the leaves fit 31 bits.
    fn iterations_left(&mut self) -> NodeId {
        let mut least = None;
        for &(test, expected) in &self.shape.limits {
            let test = self.function[test].clone();
            let gap_step = self.shape.gap_step(&test).expect("a limit's operands step evenly");
            let [a, b] = [0, 1].map(|side| self.at_start(test.args[side]));
            let gap = if gap_step < 0 { self.binary(Sub, b, a) } else { self.binary(Sub, a, b) };
            let passes_at_equal = test.op == Op::Test(Bank::Int, Relation::Less) && !expected;
            let gap = self.with_constant(Add, gap, gap_step.abs() - 1 + i64::from(passes_at_equal));
            let left = self.with_constant(Div, gap, gap_step.abs());
            least = Some(least.map_or(left, |least| self.binary(Min, least, left)));
        }
        least.expect("a strip has a limit")
    }

    /// Zero if every leaf fits 31 bits.
    fn excess_bits(&mut self) -> NodeId {
        let mut all = None;
        for &leaf in &self.shape.leaves {
            let raised = self.with_constant(Add, self.node(leaf), 1 << (LEAF_BITS - 1));
            all = Some(all.map_or(raised, |all| self.binary(Or, all, raised)));
        }
        self.with_constant(Shr, all.expect("a strip has a counter"), LEAF_BITS)
    }

    fn add_body(&mut self, start: BlockId, first: &[NodeId], length: NodeId, pointers: &[NodeId]) {
        let (of, shape) = (self.of, self.shape);
        let params = self.function.blocks[of.header].params.clone();
        let counters = params.iter().zip(first).filter_map(|(&param, &first)| {
            let distance = self.with_constant(Mul, length, shape.increment(param)?);
            Some((param, self.binary(Add, first, distance)))
        });
        let ends: FxHashMap<NodeId, NodeId> = counters.collect();
        let carried = |values: &[NodeId]| -> Vec<NodeId> {
            params
                .iter()
                .zip(values)
                .filter(|pair| !ends.contains_key(pair.0))
                .map(|pair| *pair.1)
                .collect()
        };
        let blocks: FxHashMap<BlockId, BlockId> =
            of.blocks.iter().map(|&block| (block, self.function.add_block())).collect();
        let (header, count) = (blocks[&of.header], self.with_constant(Mul, length, -1));
        self.function.blocks[self.block].end =
            End::Jump { to: header, args: [carried(first), vec![count]].concat() };

        (self.block, self.nodes, self.states) = (header, Default::default(), Default::default());
        self.function.blocks[header].needs_no_poll = true;
        self.copy_params(of.header, |param| !ends.contains_key(&param));
        let count = self.function.add_param(header, Bank::Int);
        let mut offsets = FxHashMap::default();
        let mut offset = |this: &mut Self, step: i64| {
            *offsets.entry(step).or_insert_with(|| this.with_constant(Mul, count, step))
        };
        let streams = pointers.iter().zip(&shape.streams);
        let places: Vec<[NodeId; 2]> =
            streams.map(|(&pointer, (_, stream))| [pointer, offset(self, stream.step)]).collect();
        for param in params.iter().filter(|param| ends.contains_key(param)) {
            let offset = offset(self, shape.increments[param]);
            let value = self.binary(Add, ends[param], offset);
            self.nodes.insert(*param, value);
        }

        let mut next = Vec::new();
        for &block in &of.blocks {
            self.block = blocks[&block];
            if block != of.header {
                self.copy_params(block, |_| true);
            }
            for node in self.function.blocks[block].nodes.clone() {
                self.copy_node(node, &places);
            }
            let end = self.copy_end(block, &blocks);
            if block == of.latch {
                next = end.args().to_vec();
            }
            self.function.blocks[self.block].end = end;
        }

        self.block = blocks[&of.latch];
        let (count, zero) = (self.with_constant(Add, count, 1), self.function.int(0));
        let after = params.iter().zip(&next).map(|(param, next)| *ends.get(param).unwrap_or(next));
        self.branch(
            Relation::Less,
            [count, zero],
            0.99,
            End::Jump { to: start, args: after.collect() },
        );
        self.function.blocks[self.block].end =
            End::Jump { to: header, args: [carried(&next), vec![count]].concat() };
    }

    fn copy_params(&mut self, from: BlockId, is_kept: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        for param in
            self.function.blocks[from].params.clone().into_iter().filter(|&param| is_kept(param))
        {
            let copy = self.function.add_param(self.block, self.function[param].bank);
            self.nodes.insert(param, copy);
        }
        self.function.blocks[self.block].params.clone()
    }

    fn copy_node(&mut self, id: NodeId, places: &[[NodeId; 2]]) {
        let mut node = self.function[id].clone();
        if matches!(node.op, Op::Guard(expected) if self.shape.limits.contains(&(node.args[0], expected)))
        {
            return;
        }
        let stream = self.shape.stream(&node);
        node.args.iter_mut().for_each(|arg| *arg = self.node(*arg));
        match (stream, node.op) {
            (Some(stream), op) => {
                let op = if op.has_effect() { Op::Poke } else { Op::Peek };
                node = Node::new(op, node.bank, &[&places[stream], &node.args[1..]].concat());
            }
            (None, Op::Binary(op @ (Add | Sub | Mul))) if self.shape.bounded.contains_key(&id) => {
                (node.op, node.exit) = (Op::Binary(op.wrapping()), None);
            }
            _ => node.exit = node.exit.map(|exit| Exit { state: self.state(exit.state), ..exit }),
        }
        let copy = self.function.append(self.block, node);
        self.nodes.insert(id, copy);
    }

    /// No iteration of a strip leaves the loop.
    fn copy_end(&mut self, block: BlockId, blocks: &FxHashMap<BlockId, BlockId>) -> End {
        match self.function.blocks[block].end {
            End::Jump { to, ref args } => End::Jump {
                to: blocks[&to],
                args: args.iter().map(|&arg| self.node(arg)).collect(),
            },
            End::Branch { test, yes, no, odds, .. } => match (blocks.get(&yes), blocks.get(&no)) {
                (Some(&yes), Some(&no)) => {
                    End::Branch { test: self.node(test), yes, no, odds, state: None }
                }
                (yes, no) => {
                    End::Jump { to: *yes.or(no).expect("the loop goes on"), args: Vec::new() }
                }
            },
            _ => unreachable!("a loop's blocks lead back to its header"),
        }
    }

    fn node(&self, node: NodeId) -> NodeId {
        self.nodes.get(&node).copied().unwrap_or(node)
    }

    fn state(&mut self, id: StateId) -> StateId {
        if let Some(&copy) = self.states.get(&id) {
            return copy;
        }
        let mut state = self.function.states[id].clone();
        state.bindings.iter_mut().for_each(|binding| binding.node = self.node(binding.node));
        state.caller = state.caller.map(|caller| self.state(caller));
        *self.states.entry(id).or_insert(self.function.states.push(state))
    }
}
