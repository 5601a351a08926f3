//! Loops in the one shape that other passes expect, and the safe points in them.

use crate::cfg::Cfg;
use crate::ir::*;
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

/// Puts a safe point in every cycle, and drops the states that no exit has come to need.
pub fn add_polls(function: &mut Function) {
    let cfg = Cfg::new(function);
    // A cycle with several ways in may close at a block that has no state. Another of its blocks has.
    let at_heads =
        cfg.order.iter().all(|&id| !cfg.heads_cycle(id) || function.blocks[id].state.is_some());
    for &id in &cfg.order {
        if let End::Branch { state, .. } = &mut function.blocks[id].end {
            *state = None;
        }
        if id != ENTRY
            && let Some(state) =
                function.blocks[id].state.take().filter(|_| cfg.heads_cycle(id) || !at_heads)
        {
            let exit = Some(Exit { state, cause: Cause::Leaves });
            let poll = function.nodes.push(Node { exit, ..Node::new(Op::Poll, Bank::Int, &[]) });
            function.blocks[id].nodes.insert(0, poll);
        }
    }
}
