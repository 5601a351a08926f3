//! Where every side of an `if` ends by storing to the same cell, stores once after it. The sides
//! then only choose a value, which other passes can do without a branch.

use super::memory::Sum;
use crate::cfg::Cfg;
use crate::ir::*;
use rustc_hash::FxHashSet;
use xvm_bytecode::Bank;

const MAX_BLOCKS: usize = 16;

pub fn merge_stores(function: &mut Function) {
    let cfg = Cfg::new(function);
    for &block in cfg
        .order
        .iter()
        .filter(|&&block| cfg.predecessors[block].len() > 1 && !cfg.heads_cycle(block))
    {
        merge_into(function, &cfg, block);
    }
}

fn merge_into(function: &mut Function, cfg: &Cfg, merge: BlockId) -> Option<()> {
    let (split, sides) = (cfg.dominator[merge], &cfg.predecessors[merge]);
    // The store will exit to the branch, so nothing else between the two may have an effect.
    let End::Branch { state: Some(state), .. } = function.blocks[split].end else { return None };
    let mut between = sides.to_vec();
    for position in 0.. {
        let Some(&block) = between.get(position) else { break };
        (between.len() <= MAX_BLOCKS && !cfg.heads_cycle(block)).then_some(())?;
        let earlier: Vec<BlockId> = cfg.predecessors[block]
            .iter()
            .copied()
            .filter(|from| *from != split && !between.contains(from))
            .collect();
        between.extend(earlier);
    }
    let nodes = between
        .iter()
        .map(|&block| &function.blocks[block])
        .flat_map(|block| block.params.iter().chain(&block.nodes));
    let inside: FxHashSet<NodeId> = nodes.copied().collect();
    let stores: Vec<NodeId> = sides
        .iter()
        .map(|&side| function.blocks[side].nodes.last().copied())
        .collect::<Option<_>>()?;
    let op @ Op::Store(tag, _) = function[stores[0]].op else { return None };
    let routing = function[stores[0]].routing;
    let address_of = |store: NodeId| Sum::of(function, function[store].args[0], &inside);
    let address =
        address_of(stores[0]).filter(|sum| !sum.terms.iter().any(|term| inside.contains(term)))?;
    let is_alike =
        |&store: &NodeId| function[store].op == op && address_of(store).as_ref() == Some(&address);
    (stores.iter().all(is_alike)
        && inside.iter().filter(|&&node| function[node].op.has_effect()).count() == stores.len())
    .then_some(())?;

    for (&side, store) in sides.iter().zip(stores) {
        let value = function[store].args[1];
        let Block { nodes, end: End::Jump { args, .. }, .. } = &mut function.blocks[side] else {
            unreachable!("paths meet by jumps");
        };
        nodes.pop();
        args.push(value);
    }
    let (value, after) = (
        function.add_param(merge, Bank::of(tag)),
        std::mem::take(&mut function.blocks[merge].nodes),
    );
    let address = address.compute(function, merge);
    let exit = Some(Exit { state, cause: Cause::Deoptimisation });
    function.append(merge, Node { exit, routing, ..Node::new(op, Bank::Int, &[address, value]) });
    function.blocks[merge].nodes.extend(after);
    // The block's state was from after the store, which now comes later.
    function.blocks[merge].state = None;
    Some(())
}
