//! Whether a loop can run in strips, and which of its values step evenly.

use crate::cfg::Cfg;
use crate::ir::*;
use crate::passes::{Interval, SimpleLoop};
use rustc_hash::{FxHashMap, FxHashSet};
use xvm_batch::strip::{MAX_STRIP, Stream};
use xvm_bytecode::{Bank, BinaryOp, Tag};

const MAX_NODES: usize = 200;
const MAX_STREAMS: usize = 16;
/// With a longer one, a page holds too few iterations.
const MAX_STRIDE: u64 = 4;
const MAX_STEP: u64 = 1 << 10;
/// A strip starts only if each of its leaves fits an int of this many bits.
pub const LEAF_BITS: i64 = 31;

pub struct StripShape {
    /// By how much each of the loop's values changes in an iteration, if that is a constant.
    pub increments: FxHashMap<NodeId, i64>,
    pub inside: FxHashSet<NodeId>,
    /// The tests that end the loop, with the truth that means "go on".
    pub limits: Vec<(NodeId, bool)>,
    /// By address.
    pub streams: Vec<(NodeId, Stream)>,
    /// The counters and invariants that limits, addresses and sums that step evenly are made of.
    pub leaves: Vec<NodeId>,
    /// The values that cannot overflow, and their bounds, while the leaves fit 31 bits.
    pub bounded: FxHashMap<NodeId, Interval>,
}

impl StripShape {
    pub fn of(function: &Function, cfg: &Cfg, of: &SimpleLoop) -> Option<StripShape> {
        let blocks = || of.blocks.iter().map(|&block| &function.blocks[block]);
        let nodes: Vec<NodeId> =
            blocks().flat_map(|block| &block.nodes).copied().take(MAX_NODES).collect();
        let is_plain =
            |&node: &NodeId| function[node].op.is_access() || !function[node].op.has_effect();
        let has_inner_loop = of.blocks[1..].iter().any(|&block| cfg.heads_cycle(block));
        (nodes.len().max(of.blocks.len()) < MAX_NODES
            && !has_inner_loop
            && nodes.iter().all(is_plain))
        .then_some(())?;
        let mut shape = StripShape {
            increments: FxHashMap::default(),
            inside: blocks().flat_map(|block| &block.params).chain(&nodes).copied().collect(),
            limits: Vec::new(),
            streams: Vec::new(),
            leaves: Vec::new(),
            bounded: FxHashMap::default(),
        };
        shape.find_increments(function, of, &nodes);
        shape.find_limits(function, of, &nodes)?;
        shape.find_streams(function, &nodes)?;
        shape.find_bounds(function, &nodes)?;
        Some(shape)
    }

    pub fn increment(&self, node: NodeId) -> Option<i64> {
        if self.inside.contains(&node) { self.increments.get(&node).copied() } else { Some(0) }
    }

    /// The position of the stream that a load or store belongs to.
    pub fn stream(&self, access: &Node) -> Option<usize> {
        let (Op::Load(tag, _) | Op::Store(tag, _)) = access.op else { return None };
        self.streams
            .iter()
            .position(|&(address, stream)| (address, stream.tag) == (access.args[0], tag))
    }

    /// By how much a test's second operand gains on its first in an iteration.
    pub fn gap_step(&self, test: &Node) -> Option<i64> {
        let Op::Test(Bank::Int, _) = test.op else { return None };
        Some(self.increment(test.args[1])? - self.increment(test.args[0])?)
    }

    fn find_increments(&mut self, function: &Function, of: &SimpleLoop, nodes: &[NodeId]) {
        let carried =
            function.blocks[of.header].params.iter().zip(function.blocks[of.latch].end.args());
        for (&param, &next) in carried {
            let step = function.constant_sum(next).filter(|&(from, _)| from == param);
            self.note_increment(param, step.map(|(_, step)| step));
        }
        for &id in nodes {
            let Node { op: Op::Binary(op), bank: Bank::Int, ref args, .. } = function[id] else {
                continue;
            };
            let Some((a, b)) = self.increment(args[0]).zip(self.increment(args[1])) else {
                continue;
            };
            let increment = match (op.checked(), function.known(args[1])) {
                (BinaryOp::Add, _) => Some(a + b),
                (BinaryOp::Sub, _) => Some(a - b),
                (BinaryOp::Mul, Some(factor)) => a.checked_mul(factor),
                (BinaryOp::Mul, None) => (a == 0 && b == 0).then_some(0),
                _ => None,
            };
            self.note_increment(id, increment);
        }
    }

    fn note_increment(&mut self, node: NodeId, increment: Option<i64>) {
        self.increments.extend(
            increment
                .filter(|increment| increment.unsigned_abs() <= MAX_STEP)
                .map(|increment| (node, increment)),
        );
    }

    /// A loop that its data can end might never get far into a strip, so it has none.
    fn find_limits(
        &mut self,
        function: &Function,
        of: &SimpleLoop,
        nodes: &[NodeId],
    ) -> Option<()> {
        for &block in &of.blocks {
            if let End::Branch { test, yes, no, .. } = function.blocks[block].end
                && let [stays, other] = [yes, no].map(|next| of.blocks.contains(&next))
                && stays != other
            {
                self.add_limit(function, test, stays)?;
            }
        }
        for &node in nodes {
            if let Op::Guard(expected) = function[node].op {
                self.add_limit(function, function[node].args[0], expected);
            }
        }
        (!self.limits.is_empty()).then_some(())
    }

    fn add_limit(&mut self, function: &Function, test: NodeId, expected: bool) -> Option<()> {
        let gap_step = self.gap_step(&function[test])?;
        let will_end = match function[test].op {
            Op::Test(_, Relation::Less) => gap_step != 0 && (gap_step < 0) == expected,
            _ => gap_step.abs() == 1 && !expected,
        };
        will_end.then(|| self.limits.push((test, expected)))
    }

    fn find_streams(&mut self, function: &Function, nodes: &[NodeId]) -> Option<()> {
        let mut scattered: Vec<Tag> = Vec::new();
        for node in nodes.iter().map(|&node| &function[node]) {
            let (Op::Load(tag, _) | Op::Store(tag, _)) = node.op else { continue };
            let is_written = node.op.has_effect();
            let step =
                self.increment(node.args[0]).filter(|step| step.unsigned_abs() <= MAX_STRIDE);
            match (self.stream(node), step) {
                (Some(known), _) => self.streams[known].1.is_written |= is_written,
                (None, Some(step)) if self.streams.len() < MAX_STREAMS => {
                    self.streams.push((node.args[0], Stream { tag, step, is_written }))
                }
                _ => scattered.extend(is_written.then_some(tag)),
            }
        }
        // Any other store could change the type of a stream's cell, or move its page.
        let is_safe = |stream: &Stream| scattered.iter().all(|&tag| tag == stream.tag);
        self.streams.retain(|(_, stream)| is_safe(stream) || stream.is_written);
        self.streams.iter().all(|(_, stream)| is_safe(stream)).then_some(())?;
        self.streams.iter_mut().for_each(|(_, stream)| stream.is_written |= !scattered.is_empty());
        self.streams.sort_by_key(|(_, stream)| !stream.is_written);
        self.streams.iter().any(|(_, stream)| stream.step != 0).then_some(())
    }

    fn find_bounds(&mut self, function: &Function, nodes: &[NodeId]) -> Option<()> {
        let compared = self.limits.iter().flat_map(|&(test, _)| &function[test].args).copied();
        let roots: Vec<NodeId> =
            self.streams.iter().map(|stream| stream.0).chain(compared).collect();
        let is_checked_sum = |&&node: &&NodeId| {
            matches!(
                function[node],
                Node { op: Op::Binary(BinaryOp::Add | BinaryOp::Sub), exit: Some(_), .. }
            ) && self.increment(node).is_some_and(|increment| increment != 0)
        };
        let mut pending =
            Vec::from_iter(roots.iter().chain(nodes.iter().filter(is_checked_sum)).copied());
        let mut seen = FxHashSet::default();
        while let Some(node) = pending.pop() {
            if !seen.insert(node) || function.known(node).is_some() {
                continue;
            }
            if self.inside.contains(&node) && function[node].op != Op::Param {
                pending.extend(&function[node].args);
            } else {
                let reach = (1 << (LEAF_BITS - 1)) + self.increment(node)?.abs() * MAX_STRIP;
                self.bounded.insert(node, Interval { low: -reach, high: reach });
                self.leaves.push(node);
            }
        }
        for &id in nodes {
            if let Node { op: Op::Binary(op), bank: Bank::Int, ref args, .. } = function[id]
                && let Some((a, b)) =
                    self.bounds(function, args[0]).zip(self.bounds(function, args[1]))
                && let (interval, false) = Interval::apply(op.checked(), a, b)
            {
                self.bounded.insert(id, interval);
            }
        }
        // The difference of two must not overflow either.
        let is_modest =
            |&root| self.bounds(function, root).is_some_and(|bounds| bounds.reach() < 1 << 61);
        roots.iter().all(is_modest).then_some(())
    }

    fn bounds(&self, function: &Function, node: NodeId) -> Option<Interval> {
        function.known(node).map(Interval::exactly).or_else(|| self.bounded.get(&node).copied())
    }
}
