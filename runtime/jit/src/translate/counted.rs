//! Finds the innermost loops that count to their end, and the values that step evenly in them.

use super::access::index;
use rustc_hash::{FxHashMap, FxHashSet};
use xvm_bytecode::{Bank, BinaryOp};
use xvm_optimizer::cfg::{Cfg, Loop};
use xvm_optimizer::ir::*;

const MAX_NODES: usize = 200;
/// Each takes a register, and some time whenever the loop starts.
const MAX_STREAMS: usize = 16;
/// With fuel for 2³² iterations, a value moves by less than 2⁵⁷.
const MAX_STEP: u64 = 1 << 24;

/// A loop that only its counters can end, and that calls nothing.
pub struct CountedLoop {
    /// In the graph's order, the header first.
    pub blocks: Vec<BlockId>,
    pub latch: BlockId,
    /// Its parameters and the nodes that stand in it.
    pub inside: FxHashSet<NodeId>,
    pub limits: Vec<Limit>,
    /// The loads and stores that every iteration makes, each with how far it moves from one to the next.
    pub streams: Vec<(NodeId, i64)>,
    /// The sums and differences that step evenly, and are checked for overflow.
    pub sums: Vec<NodeId>,
    steps: FxHashMap<NodeId, i64>,
}

/// A test that keeps its truth for a number of iterations that is known when the loop starts.
#[derive(Clone, Copy)]
pub struct Limit {
    pub test: NodeId,
    /// The truth with which the loop goes on.
    pub holds: bool,
    /// Its operands. The first comes closer to the second by `speed` in each iteration.
    pub lower: NodeId,
    pub upper: NodeId,
    pub speed: u64,
}

/// By their headers.
pub fn counted_loops(function: &Function, cfg: &Cfg) -> FxHashMap<BlockId, CountedLoop> {
    let counted = |of: Loop| Some((of.header, CountedLoop::new(function, cfg, of)?));
    cfg.loops().into_iter().filter_map(counted).collect()
}

impl CountedLoop {
    fn new(function: &Function, cfg: &Cfg, of: Loop) -> Option<CountedLoop> {
        let (&[latch], blocks) = (&of.latches[..], of.blocks) else { return None };
        let nodes_of = |&block: &BlockId| function.blocks[block].nodes.iter().copied();
        let nodes = Vec::from_iter(blocks.iter().flat_map(nodes_of).take(MAX_NODES));
        let (&poll, rest) = nodes.split_first()?;
        let is_plain = |op: Op| op.is_access() || !op.has_effect() && op != Op::Poll;
        let is_suited = nodes.len().max(blocks.len()) < MAX_NODES
            && function.blocks[of.header].nodes.first() == Some(&poll)
            && function[poll].op == Op::Poll
            && rest.iter().all(|&node| is_plain(function[node].op))
            && !blocks[1..].iter().any(|&block| cfg.heads_cycle(block));
        is_suited.then_some(())?;

        let params = blocks.iter().flat_map(|&block| &function.blocks[block].params);
        let (inside, (limits, streams, sums, steps)) =
            (params.chain(&nodes).copied().collect(), Default::default());
        let mut counted = CountedLoop { blocks, latch, inside, limits, streams, sums, steps };
        counted.find_steps(function, &nodes);
        for block in counted.blocks.clone() {
            counted.note_block(function, block, cfg.dominates(block, latch))?;
        }
        counted.streams.truncate(MAX_STREAMS);
        (!counted.limits.is_empty() && !counted.streams.is_empty()).then_some(counted)
    }

    /// The successor that the loop goes on in, if the block's other one leaves it.
    pub fn only_way_on(&self, end: &End) -> Option<BlockId> {
        let &End::Branch { yes, no, .. } = end else { return None };
        let stays = self.blocks.contains(&yes);
        (stays != self.blocks.contains(&no)).then_some(if stays { yes } else { no })
    }

    pub fn is_limit(&self, test: NodeId, holds: bool) -> bool {
        self.limits.iter().any(|limit| (limit.test, limit.holds) == (test, holds))
    }

    fn step(&self, node: NodeId) -> Option<i64> {
        if self.inside.contains(&node) { self.steps.get(&node).copied() } else { Some(0) }
    }

    fn note_step(&mut self, node: NodeId, step: Option<i64>) {
        self.steps.extend(step.filter(|step| step.unsigned_abs() <= MAX_STEP).map(|it| (node, it)));
    }

    fn find_steps(&mut self, function: &Function, nodes: &[NodeId]) {
        let (params, latch) =
            (&function.blocks[self.blocks[0]].params, &function.blocks[self.latch]);
        for (&param, &next) in params.iter().zip(latch.end.args()) {
            let sum = function.constant_sum(next).filter(|&(from, _)| from == param);
            self.note_step(param, sum.map(|(_, step)| step));
        }
        for &id in nodes {
            if let Node { op: Op::Binary(op), bank: Bank::Int, ref args, .. } = function[id]
                && let (Some(a), Some(b)) = (self.step(args[0]), self.step(args[1]))
            {
                let step = match (op.checked(), function.known(args[1])) {
                    (BinaryOp::Add, _) => Some(a + b),
                    (BinaryOp::Sub, _) => Some(a - b),
                    (BinaryOp::Mul, Some(factor)) => a.checked_mul(factor),
                    (BinaryOp::Mul, None) => ((a, b) == (0, 0)).then_some(0),
                    _ => None,
                };
                self.note_step(id, step);
                let is_checked =
                    matches!(op, BinaryOp::Add | BinaryOp::Sub) && function[id].exit.is_some();
                self.sums.extend(is_checked.then_some(id));
            }
        }
    }

    /// `None` if the block can leave the loop on its data, which may be long before the count ends.
    fn note_block(&mut self, function: &Function, id: BlockId, always_runs: bool) -> Option<()> {
        let block = &function.blocks[id];
        for &id in block.nodes.iter().filter(|_| always_runs) {
            let Node { op, ref args, routing, .. } = function[id];
            match op {
                Op::Guard(holds) => self.limits.extend(self.limit(function, args[0], holds)),
                Op::Load(..) | Op::Store(..) if routing.route.only_element().is_some() => {
                    let step = index(&function[id]).map_or(Some(0), |index| self.step(index));
                    self.streams.extend(step.map(|step| (id, step)));
                }
                _ => {}
            }
        }
        if let (Some(onward), &End::Branch { test, yes, .. }) =
            (self.only_way_on(&block.end), &block.end)
        {
            self.limits.push(self.limit(function, test, onward == yes)?);
        }
        Some(())
    }

    /// The operands must move toward each other, so that neither can wrap while the test holds.
    fn limit(&self, function: &Function, test: NodeId, holds: bool) -> Option<Limit> {
        let Node { op: Op::Test(Bank::Int, relation), ref args, .. } = function[test] else {
            return None;
        };
        let (a, b) = ((args[0], self.step(args[0])?), (args[1], self.step(args[1])?));
        let ((lower, rise), (upper, fall)) = match (relation, holds) {
            (Relation::Less, true) => (a, b),
            (Relation::Less, false) => (b, a),
            (Relation::Equal, false) if a.1 > b.1 => (a, b),
            (Relation::Equal, false) => (b, a),
            (Relation::Equal, true) => return None,
        };
        let speed = (rise - fall).unsigned_abs();
        (rise >= 0 && fall <= 0 && speed > 0).then_some(Limit { test, holds, lower, upper, speed })
    }
}
