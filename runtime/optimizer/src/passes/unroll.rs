//! Writes out the inner loops that make a few iterations, whose number is known.
//!
//! Their counters become constants and their checks fold away. The loop around them is then the
//! innermost, which batches and machine code do best on.

use super::loops::{SimpleLoop, simple_loops};
use crate::Meter;
use crate::cfg::Cfg;
use crate::ir::*;
use crate::size::STEPS_PER_NODE;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const MAX_TRIPS: usize = 16;
/// The most nodes in all the copies of one loop, and the size at which a function gets no more.
const MAX_NODES: usize = 600;
const MAX_FUNCTION_NODES: usize = 12_000;

/// A loop's one way out.
struct Way {
    from: BlockId,
    stays: BlockId,
    leaves: BlockId,
}

/// Says whether it has unrolled any. The loops around those may then be small enough too.
pub fn unroll(function: &mut Function, meter: &Meter) -> Option<bool> {
    let (cfg, loops) = simple_loops(function);
    let mut has_unrolled = false;
    for of in &loops {
        let nodes = || of.blocks.iter().flat_map(|&block| &function.blocks[block].nodes);
        let size = nodes().count() + of.blocks.len();
        let is_suited = size <= MAX_NODES
            && function.nodes.len() <= MAX_FUNCTION_NODES
            && !of.blocks[1..].iter().any(|&block| cfg.heads_cycle(block))
            && !nodes().any(|&node| matches!(function[node].op, Op::Call(_) | Op::Callout(_)));
        let Some(way) = is_suited.then(|| only_way_out(function, &cfg, of)).flatten() else {
            continue;
        };
        let Some(trips) = trips(function, of, &way, MAX_TRIPS.min(MAX_NODES / size)) else {
            continue;
        };
        meter.spend(trips * size * STEPS_PER_NODE)?;
        let entry = (0..trips).fold(of.entry, |entry, _| peel(function, of, &way, entry));
        debug_assert_eq!(function.blocks[entry].end.successors()[..], [of.header]);
        function.blocks[way.from].end = End::Jump { to: way.leaves, args: Vec::new() };
        has_unrolled = true;
    }
    Some(has_unrolled)
}

fn only_way_out(function: &Function, cfg: &Cfg, of: &SimpleLoop) -> Option<Way> {
    let mut ways = of.blocks.iter().filter_map(|&from| {
        let End::Branch { yes, no, .. } = function.blocks[from].end else { return None };
        match [yes, no].map(|side| of.blocks.contains(&side)) {
            [true, true] => None,
            [true, false] => Some(Way { from, stays: yes, leaves: no }),
            _ => Some(Way { from, stays: no, leaves: yes }),
        }
    });
    ways.next().filter(|way| ways.next().is_none() && cfg.dominates(way.from, of.latch))
}

/// How often the loop comes round, found by running what is constant in it.
fn trips(function: &Function, of: &SimpleLoop, way: &Way, most: usize) -> Option<usize> {
    let End::Branch { test, yes, .. } = function.blocks[way.from].end else { return None };
    let (mut known, mut from) = (FxHashMap::default(), of.entry);
    let bits = |known: &FxHashMap<NodeId, u64>, node: NodeId| {
        function.known(node).map(|it| it as u64).or(known.get(&node).copied())
    };
    for trips in 0..=most {
        let passed = function.blocks[of.header].params.iter().zip(function.blocks[from].end.args());
        known = passed.filter_map(|(&param, &arg)| Some((param, bits(&known, arg)?))).collect();
        for &id in of.blocks.iter().flat_map(|&block| &function.blocks[block].nodes) {
            let Node { op, bank, ref args, .. } = function[id];
            let args: Option<SmallVec<[u64; 3]>> =
                args.iter().map(|&arg| bits(&known, arg)).collect();
            known.extend(args.and_then(|args| Some((id, op.evaluate(bank, &args)?))));
        }
        if (bits(&known, test)? != 0) == (yes == way.leaves) {
            return Some(trips);
        }
        from = of.latch;
    }
    None
}

/// Puts a copy of an iteration that stays in the loop between `entry` and the header, and gives its latch.
fn peel(function: &mut Function, of: &SimpleLoop, way: &Way, entry: BlockId) -> BlockId {
    let blocks: FxHashMap<BlockId, BlockId> =
        of.blocks.iter().map(|&block| (block, function.add_block())).collect();
    let mut copier = Copier { function, nodes: FxHashMap::default(), states: FxHashMap::default() };
    for &id in &of.blocks {
        let mut block = copier.function.blocks[id].clone();
        block.params.iter_mut().chain(&mut block.nodes).for_each(|node| *node = copier.node(*node));
        block.state = block.state.map(|state| copier.state(state));
        block.end.args_mut().iter_mut().for_each(|arg| *arg = copier.renamed(*arg));
        match &mut block.end {
            end if id == way.from => *end = End::Jump { to: blocks[&way.stays], args: Vec::new() },
            End::Jump { to, .. } if id != of.latch => *to = blocks[to],
            End::Branch { yes, no, state, .. } => {
                (*yes, *no, *state) = (blocks[yes], blocks[no], state.map(|it| copier.state(it)));
            }
            _ => {}
        }
        copier.function.blocks[blocks[&id]] = block;
    }
    if let End::Jump { to, .. } = &mut function.blocks[entry].end {
        *to = blocks[&of.header];
    }
    blocks[&of.latch]
}

/// The copies that have been made of one iteration's nodes and states.
struct Copier<'a> {
    function: &'a mut Function,
    nodes: FxHashMap<NodeId, NodeId>,
    states: FxHashMap<StateId, StateId>,
}

impl Copier<'_> {
    fn renamed(&self, node: NodeId) -> NodeId {
        self.nodes.get(&node).copied().unwrap_or(node)
    }

    fn node(&mut self, id: NodeId) -> NodeId {
        let mut node = self.function[id].clone();
        node.args.iter_mut().for_each(|arg| *arg = self.renamed(*arg));
        node.exit = node.exit.map(|exit| Exit { state: self.state(exit.state), ..exit });
        *self.nodes.entry(id).or_insert(self.function.nodes.push(node))
    }

    fn state(&mut self, id: StateId) -> StateId {
        if let Some(&copy) = self.states.get(&id) {
            return copy;
        }
        let mut state = self.function.states[id].clone();
        state.caller = state.caller.map(|caller| self.state(caller));
        for node in state.bindings.iter_mut().flat_map(|binding| binding.value.nodes_mut()) {
            *node = self.renamed(*node);
        }
        *self.states.entry(id).or_insert(self.function.states.push(state))
    }
}
