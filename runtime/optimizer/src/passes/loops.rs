//! Loops in the one shape that other passes expect, and the safe points in them.

use crate::Target;
use crate::cfg::Cfg;
use crate::ir::*;
use rustc_hash::FxHashMap;
use xvm_bytecode::{Bank, Pc};

/// A loop that one block jumps into and one block jumps back in.
pub struct SimpleLoop {
    pub header: BlockId,
    pub entry: BlockId,
    pub latch: BlockId,
    /// In the graph's order, the header first.
    pub blocks: Vec<BlockId>,
    /// The state at the start of each iteration.
    pub state: StateId,
    pub pc: Pc,
}

/// Gives every loop with one way in that shape. Inner loops come first.
pub fn simple_loops(function: &mut Function) -> (Cfg, Vec<SimpleLoop>) {
    let cfg = Cfg::new(function);
    for found in cfg.loops() {
        funnel(function, &cfg.entries(&found), found.header);
        funnel(function, &found.latches, found.header);
    }
    let cfg = Cfg::new(function);
    let simple = cfg.loops().into_iter().filter_map(|found| {
        let (header, entry, state) =
            (found.header, cfg.entries(&found)[0], function.blocks[found.header].state?);
        Some(SimpleLoop {
            header,
            entry,
            latch: found.latches[0],
            blocks: found.blocks,
            state,
            pc: function.states[state].pc,
        })
    });
    let loops = simple.collect();
    (cfg, loops)
}

/// An exit to the start of an iteration in which the loop's parameters are `args`.
pub fn exit_to_start(
    function: &mut Function,
    of: &SimpleLoop,
    args: &[NodeId],
    cause: Cause,
) -> Exit {
    let mut state = function.states[of.state].clone();
    let passed: FxHashMap<&NodeId, &NodeId> =
        function.blocks[of.header].params.iter().zip(args).collect();
    for node in state.bindings.iter_mut().flat_map(|binding| binding.value.nodes_mut()) {
        *node = passed.get(node).map_or(*node, |&&arg| arg);
    }
    Exit { state: function.states.push(state), cause }
}

/// Makes several jumps to `target` into one.
fn funnel(function: &mut Function, sources: &[BlockId], target: BlockId) {
    if sources.len() > 1 {
        let funnel = function.add_block();
        let params = function.blocks[target].params.clone();
        let args = params
            .into_iter()
            .map(|param| function.add_param(funnel, function[param].bank))
            .collect();
        function.blocks[funnel].end = End::Jump { to: target, args };
        for &source in sources {
            if let End::Jump { to, .. } = &mut function.blocks[source].end {
                *to = funnel;
            }
        }
    }
}

/// Puts a safe point in every cycle, and drops the states that were kept only for passes to exit to.
pub fn add_polls(function: &mut Function, target: Target) {
    let cfg = Cfg::new(function);
    if target == Target::MachineCode {
        skip_outer_polls(function, &cfg);
    }
    // A cycle with several ways in may close at a block that has no state. Another of its blocks has.
    let mut heads =
        cfg.order.iter().filter(|&&id| cfg.heads_cycle(id)).map(|&id| &function.blocks[id]);
    let at_heads = heads.all(|head| head.state.is_some() || head.needs_no_poll);
    for &id in &cfg.order {
        if let End::Branch { state, .. } = &mut function.blocks[id].end {
            *state = None;
        }
        let is_polled = cfg.heads_cycle(id) && !function.blocks[id].needs_no_poll;
        if id != ENTRY
            && let Some(state) = function.blocks[id].state.take().filter(|_| is_polled || !at_heads)
        {
            let exit = Some(Exit { state, cause: Cause::Leaves });
            let poll = function.nodes.push(Node { exit, ..Node::new(Op::Poll, Bank::Int, &[]) });
            function.blocks[id].nodes.insert(0, poll);
        }
    }
}

/// A loop that enters another in every iteration needs no safe point of its own.
fn skip_outer_polls(function: &mut Function, cfg: &Cfg) {
    for found in cfg.loops() {
        let passes_poll = |&latch: &BlockId| {
            let above = std::iter::successors(Some(latch), |&block| Some(cfg.dominator[block]));
            above.take_while(|&block| block != found.header).any(|block| {
                let Block { state, needs_no_poll, .. } = function.blocks[block];
                cfg.heads_cycle(block) && state.is_some() && !needs_no_poll
            })
        };
        function.blocks[found.header].needs_no_poll |= found.latches.iter().all(passes_poll);
    }
}
