//! Removes needless control flow: decided branches, parameters that always get the same value, and
//! jumps between blocks that could be one.

use crate::cfg::{Cfg, MAX_NESTING};
use crate::ir::*;

pub fn tidy(function: &mut Function) {
    decide_branches(function);
    let cfg = Cfg::new(function);
    for (id, block) in function.blocks.iter_mut_enumerated() {
        if cfg.position[id] == usize::MAX {
            *block = Block::default();
        }
    }
    let mut replacements = Replacements::default();
    // Each round gets through one more level of loops. A parameter that is left does no harm.
    for _ in 0..=MAX_NESTING {
        let mut changed = false;
        for &block in &cfg.order[1..] {
            changed |= drop_trivial_params(function, &cfg, block, &mut replacements);
        }
        if !changed {
            break;
        }
    }
    function.replace_uses(&replacements);
    join_blocks(function, &cfg);
}

fn decide_branches(function: &mut Function) {
    for block in function.blocks.indices() {
        if let End::Branch { test, yes, no, .. } = function.blocks[block].end
            && let Some(truth) = function.known(test)
        {
            function.blocks[block].end =
                End::Jump { to: if truth != 0 { yes } else { no }, args: Vec::new() };
        }
    }
}

fn drop_trivial_params(
    function: &mut Function,
    cfg: &Cfg,
    block: BlockId,
    replacements: &mut Replacements,
) -> bool {
    let mut keep = Vec::new();
    for (position, &param) in function.blocks[block].params.iter().enumerate() {
        let incoming =
            cfg.predecessors[block].iter().map(|&from| function.blocks[from].end.args()[position]);
        let mut others = incoming.map(|arg| replacements.resolve(arg)).filter(|&arg| arg != param);
        let only = others.next().filter(|&first| others.all(|other| other == first));
        if let Some(only) = only {
            replacements.insert(param, only);
        }
        keep.push(only.is_none());
    }
    retain_params(function, cfg, block, &keep)
}

/// Drops the other parameters and their arguments, and says whether there were any.
pub(super) fn retain_params(
    function: &mut Function,
    cfg: &Cfg,
    block: BlockId,
    keep: &[bool],
) -> bool {
    let drops = keep.contains(&false);
    if drops {
        function.blocks[block].params = kept(&function.blocks[block].params, keep);
        for &from in &cfg.predecessors[block] {
            if let End::Jump { args, .. } = &mut function.blocks[from].end {
                *args = kept(args, keep);
            }
        }
    }
    drops
}

pub(super) fn kept<C: FromIterator<NodeId>>(nodes: &[NodeId], keep: &[bool]) -> C {
    nodes.iter().zip(keep).filter(|pair| *pair.1).map(|pair| *pair.0).collect()
}

fn join_blocks(function: &mut Function, cfg: &Cfg) {
    for &block in &cfg.order {
        while let End::Jump { to, .. } = function.blocks[block].end
            && cfg.predecessors[to].len() == 1
        {
            let next = std::mem::take(&mut function.blocks[to]);
            function.blocks[block].nodes.extend(next.nodes);
            function.blocks[block].end = next.end;
        }
    }
}
