//! Finds the innermost loops that count to their end, and the loads and stores that step evenly in them.

use super::access::index;
use rustc_hash::FxHashMap;
use xvm_bytecode::Bank;
use xvm_optimizer::cfg::{Cfg, Loop};
use xvm_optimizer::induction::{Inductions, Stride};
use xvm_optimizer::ir::*;

const MAX_NODES: usize = 200;
/// Each takes a register, and some time whenever the loop starts.
const MAX_STREAMS: usize = 16;
/// With fuel for 2³² iterations, a value moves by less than 2⁵⁷.
pub const MAX_STEP: u64 = 1 << 24;
/// The most nodes that all the copies of an unrolled body have together.
const UNROLLED_NODES: usize = 36;

/// A loop that only its counters can end, and that calls nothing.
pub struct CountedLoop {
    /// In the graph's order, the header first.
    pub blocks: Vec<BlockId>,
    pub latch: BlockId,
    pub inductions: Inductions,
    pub limits: Vec<Limit>,
    /// The loads and stores that every iteration makes, each with how far it moves from one to the next.
    pub streams: Vec<(NodeId, Stride)>,
    /// The values that step evenly, and are checked for overflow.
    pub checked: Vec<NodeId>,
    /// Whether it stores only to streams.
    pub has_known_stores: bool,
    /// How many iterations its second version makes in one.
    pub copies: usize,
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

        let inductions = Inductions::new(function, &blocks, latch);
        let is_checked =
            |&&node: &&NodeId| function[node].exit.is_some() && inductions.stride(node).is_some();
        let (checked, copies) =
            (nodes.iter().filter(is_checked).copied().collect(), UNROLLED_NODES / nodes.len());
        // A body with branches of its own gains little.
        let copies = if blocks.len() > 2 { 1 } else { 1 << copies.clamp(1, 4).ilog2() };
        let (limits, streams, has_known_stores) = Default::default();
        let mut counted = CountedLoop {
            blocks,
            latch,
            inductions,
            limits,
            streams,
            checked,
            has_known_stores,
            copies,
        };
        for block in counted.blocks.clone() {
            counted.note_block(function, block, cfg.dominates(block, latch))?;
        }
        counted.streams.truncate(MAX_STREAMS);
        let is_stream = |node: &NodeId| counted.streams.iter().any(|stream| stream.0 == *node);
        counted.has_known_stores =
            nodes.iter().filter(|&&it| function[it].op.has_effect()).all(is_stream);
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

    fn stride(&self, node: NodeId) -> Option<Stride> {
        self.inductions
            .stride(node)
            .filter(|it| it.known().is_none_or(|it| it.unsigned_abs() <= MAX_STEP))
    }

    /// `None` if the block can leave the loop on its data, which may be long before the count ends.
    fn note_block(&mut self, function: &Function, id: BlockId, always_runs: bool) -> Option<()> {
        let block = &function.blocks[id];
        for &id in block.nodes.iter().filter(|_| always_runs) {
            let Node { op, ref args, routing, .. } = function[id];
            match op {
                Op::Guard(holds) => self.limits.extend(self.limit(function, args[0], holds)),
                Op::Load(..) | Op::Store(..) if routing.route.only_element().is_some() => {
                    let step =
                        index(&function[id]).map_or(Some(Stride::NONE), |index| self.stride(index));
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
        let (a, b) =
            ((args[0], self.stride(args[0])?.known()?), (args[1], self.stride(args[1])?.known()?));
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
