//! Where each value is live, and how hot its uses are.

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;
use std::ops::Range;
use xvm_optimizer::Meter;
use xvm_optimizer::cfg::Cfg;
use xvm_optimizer::heat::Heat;
use xvm_optimizer::ir::*;

/// Each instruction has three moments: it reads, a call overwrites the registers, and it writes.
pub type Moment = u32;
const MOMENTS: Moment = 3;

/// The moments at which one value is live.
#[derive(Clone, Default)]
pub struct Lifetime {
    /// Ascending and apart. Empty for a node that has no place.
    pub ranges: SmallVec<[Range<Moment>; 2]>,
    /// How often it is expected to be read or written.
    pub weight: f32,
    pub deepest_use: u8,
    pub deepest_write: u8,
}

pub struct Lifetimes {
    pub of: IndexVec<NodeId, Lifetime>,
    /// In order.
    pub calls: Vec<CallPoint>,
}

pub struct CallPoint {
    pub node: NodeId,
    /// When it overwrites the registers.
    pub moment: Moment,
    pub runs: f32,
}

/// What an instruction needs.
struct Uses<'a> {
    function: &'a Function,
    /// The nodes that are worked out where they stand.
    is_placed: FixedBitSet,
}

impl Uses<'_> {
    fn operands<'n>(&'n self, args: &'n [NodeId], is_test: bool) -> impl Iterator<Item = NodeId> {
        let args = match args {
            &[test] if is_test && matches!(self.function[test].op, Op::Test(..)) => {
                &self.function[test].args[..]
            }
            _ => args,
        };
        args.iter().copied().filter(|arg| self.is_placed[arg.index()])
    }

    fn of_node(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let Node { op, args, .. } = &self.function[node];
        self.operands(
            if matches!(op, Op::Result(_)) { &[] } else { args },
            matches!(op, Op::Guard(_)),
        )
    }

    fn of_end<'n>(&'n self, end: &'n End) -> impl Iterator<Item = NodeId> {
        self.operands(end.args(), matches!(end, End::Branch { .. }))
    }

    fn of_state(&self, state: Option<StateId>) -> SmallVec<[NodeId; 16]> {
        let mut pending: SmallVec<[NodeId; 16]> =
            state.into_iter().flat_map(|state| self.function.state_nodes(state)).collect();
        let mut placed = SmallVec::new();
        while let Some(node) = pending.pop() {
            if self.is_placed[node.index()] {
                placed.push(node)
            } else {
                pending.extend_from_slice(&self.function[node].args)
            }
        }
        placed
    }
}

impl Lifetimes {
    pub fn new(function: &Function, cfg: &Cfg, heat: &Heat, meter: &Meter) -> Option<Lifetimes> {
        let mut uses =
            Uses { function, is_placed: FixedBitSet::with_capacity(function.nodes.len()) };
        let blocks = cfg.order.iter().map(|&block| &function.blocks[block]);
        uses.is_placed.extend(
            blocks
                .flat_map(|block| block.params.iter().chain(&block.nodes))
                .map(|node| node.index()),
        );
        let live_in = live_in(&uses, cfg, meter)?;

        let mut lifetimes = Lifetimes {
            of: index_vec![Lifetime::default(); function.nodes.len()],
            calls: Vec::new(),
        };
        let mut end = cfg.order.iter().map(|&block| length(&function.blocks[block])).sum();
        for &block in cfg.order.iter().rev() {
            let during = end - length(&function.blocks[block])..end;
            for next in function.blocks[block].end.successors() {
                live_in[next].iter().for_each(|&node| lifetimes.of[node].cover(during.clone()));
            }
            end = during.start;
            lifetimes.add_block(&uses, block, during, heat);
        }
        lifetimes.of.iter_mut().for_each(|lifetime| lifetime.ranges.reverse());
        lifetimes.calls.reverse();
        Some(lifetimes)
    }

    /// Goes backward, so a value is covered from the block's start until its definition is met.
    fn add_block(&mut self, uses: &Uses, id: BlockId, during: Range<Moment>, heat: &Heat) {
        let (function, block) = (uses.function, &uses.function.blocks[id]);
        let (runs, depth) = (heat.runs[id], heat.depth[id]);
        let mut reads = during.end - MOMENTS;
        uses.of_state(block.end.state())
            .into_iter()
            .for_each(|node| self.of[node].cover(during.start..reads + 1));
        uses.of_end(&block.end)
            .for_each(|node| self.of[node].read(during.start..reads + 1, runs, depth));
        let mut later_state = None;
        for &node in block.nodes.iter().rev() {
            let op = function[node].op;
            // Results are written along with the instruction before them.
            if !matches!(op, Op::Result(_)) {
                reads -= MOMENTS;
            }
            match op {
                Op::Result(_) => self.of[node].write(reads - 1, runs, depth),
                Op::Call(_) => self.calls.push(CallPoint { node, moment: reads + 1, runs }),
                Op::Guard(_) | Op::Poll => {}
                _ if op.has_effect() => {}
                _ => self.of[node].write(reads + 2, runs, depth),
            }
            let until = if matches!(op, Op::Call(_)) { reads + MOMENTS } else { reads + 1 };
            let state = function[node].exit.map(|exit| exit.state);
            // A later exit to the same state has covered its values already.
            let state = state.filter(|&state| later_state.replace(state) != Some(state));
            uses.of_state(state)
                .into_iter()
                .for_each(|kept| self.of[kept].cover(during.start..until));
            uses.of_node(node)
                .for_each(|arg| self.of[arg].read(during.start..reads + 1, runs, depth));
        }
        block.params.iter().for_each(|&param| self.of[param].write(during.start, 0.0, depth));
    }
}

/// With room for the parameters and the end.
fn length(block: &Block) -> Moment {
    (block.nodes.len() as Moment + 2) * MOMENTS
}

impl Lifetime {
    /// While they are being built, the ranges descend.
    fn cover(&mut self, range: Range<Moment>) {
        match self.ranges.last_mut() {
            Some(first) if first.start <= range.end => {
                *first = range.start..first.end.max(range.end)
            }
            _ => self.ranges.push(range),
        }
    }

    fn read(&mut self, range: Range<Moment>, runs: f32, depth: u8) {
        self.cover(range);
        self.weight += runs;
        self.deepest_use = self.deepest_use.max(depth);
    }

    fn write(&mut self, moment: Moment, runs: f32, depth: u8) {
        self.read(moment..moment + 1, runs, depth);
        self.deepest_write = depth;
    }

    pub fn length(&self) -> Moment {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    pub fn overlaps(&self, other: &Lifetime) -> bool {
        self.ranges.iter().any(|range| {
            let next = other.ranges.partition_point(|other| other.end <= range.start);
            other.ranges.get(next).is_some_and(|other| other.start < range.end)
        })
    }

    pub fn absorb(&mut self, other: Lifetime) {
        self.ranges.extend(other.ranges);
        self.ranges.sort_by_key(|range| range.start);
        self.weight += other.weight;
        self.deepest_use = self.deepest_use.max(other.deepest_use);
        self.deepest_write = self.deepest_write.max(other.deepest_write);
    }
}

/// The values that are live on entering each block, its parameters aside.
fn live_in(uses: &Uses, cfg: &Cfg, meter: &Meter) -> Option<IndexVec<BlockId, Vec<NodeId>>> {
    let function = uses.function;
    let mut home = index_vec![ENTRY; function.nodes.len()];
    let mut users: IndexVec<NodeId, SmallVec<[BlockId; 2]>> =
        index_vec![SmallVec::new(); function.nodes.len()];
    for &id in &cfg.order {
        let block = &function.blocks[id];
        block.params.iter().chain(&block.nodes).for_each(|&node| home[node] = id);
        let states = function.exit_states(block).chain(block.end.state());
        let operands =
            block.nodes.iter().flat_map(|&node| uses.of_node(node)).chain(uses.of_end(&block.end));
        for node in operands.chain(states.flat_map(|state| uses.of_state(Some(state)))) {
            if users[node].last() != Some(&id) {
                users[node].push(id);
            }
        }
    }
    let mut live_in: IndexVec<BlockId, Vec<NodeId>> = index_vec![Vec::new(); function.blocks.len()];
    for (node, mut pending) in users.into_iter_enumerated() {
        while let Some(block) = pending.pop() {
            if block != home[node] && live_in[block].last() != Some(&node) {
                meter.allocate(size_of::<NodeId>() + size_of::<Range<Moment>>())?;
                live_in[block].push(node);
                pending.extend_from_slice(&cfg.predecessors[block]);
            }
        }
    }
    Some(live_in)
}
