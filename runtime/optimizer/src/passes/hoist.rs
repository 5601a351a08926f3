//! Moves what does not change out of loops.
//!
//! A check that is moved exits to the start of the loop if it fails. The stepper then runs the
//! loop, and raises the error in its place, or never if the loop does not get that far.

use super::loops::{SimpleLoop, exit_to_start, simple_loops};
use super::memory::{AddressRanges, MAX_STORES, SymbolicAddress};
use crate::Hints;
use crate::cfg::Cfg;
use crate::ir::*;
use rustc_hash::FxHashSet;

pub fn hoist(function: &mut Function, ranges: &AddressRanges, hints: &Hints) {
    let (cfg, loops) = simple_loops(function);
    for of in &loops {
        hoist_from(function, &cfg, of, ranges, !hints.cautious.contains(&of.pc));
    }
}

fn hoist_from(
    function: &mut Function,
    cfg: &Cfg,
    of: &SimpleLoop,
    ranges: &AddressRanges,
    may_speculate: bool,
) {
    let blocks = || of.blocks.iter().map(|&block| &function.blocks[block]);
    let mut inside: FxHashSet<NodeId> =
        blocks().flat_map(|block| block.params.iter().chain(&block.nodes)).copied().collect();
    let effects =
        blocks().flat_map(|block| &block.nodes).filter(|&&node| function[node].op.has_effect());
    let stores: Option<Vec<SymbolicAddress>> =
        effects.map(|&node| SymbolicAddress::of(function, node, ranges)).collect();
    let stores = stores.filter(|stores| stores.len() <= MAX_STORES);

    let mut exit = None;
    for &block in &of.blocks {
        let may_check_early = may_speculate && cfg.dominates(block, of.latch);
        for id in std::mem::take(&mut function.blocks[block].nodes) {
            let node = &function[id];
            let can_move = match node.op {
                _ if node.args.iter().any(|arg| inside.contains(arg)) => false,
                Op::Load(..) => SymbolicAddress::of(function, id, ranges)
                    .zip(stores.as_ref())
                    .is_some_and(|(at, stores)| !stores.iter().any(|store| store.may_be_same(at))),
                Op::Guard(_) => true,
                op => op.is_pure(),
            };
            if !can_move || node.exit.is_some() && !may_check_early {
                function.blocks[block].nodes.push(id);
                continue;
            }
            if node.exit.is_some() {
                function.nodes[id].exit =
                    Some(*exit.get_or_insert_with(|| exit_before(function, of)));
            } else {
                function.nodes[id].op = node.op.unchecked(node.bank);
            }
            inside.remove(&id);
            function.blocks[of.entry].nodes.push(id);
        }
    }
}

/// An exit from just before the loop, to its start.
pub(super) fn exit_before(function: &mut Function, of: &SimpleLoop) -> Exit {
    let args = function.blocks[of.entry].end.args().to_vec();
    exit_to_start(function, of, &args, Cause::Speculation(of.pc))
}
