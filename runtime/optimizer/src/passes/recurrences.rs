//! Hands a value that one iteration stores and the next one loads over in a variable, as dynamic
//! programming does with the cell on its left.

use super::hoist::exit_before;
use super::loops::{SimpleLoop, simple_loops};
use super::memory::Sum;
use crate::Hints;
use crate::cfg::Cfg;
use crate::induction::Inductions;
use crate::ir::*;
use xvm_bytecode::Bank;

pub fn carry_stores(function: &mut Function, hints: &Hints) {
    let (cfg, loops) = simple_loops(function);
    let mut replacements = Replacements::default();
    for of in loops.iter().filter(|of| !hints.cautious.contains(&of.pc)) {
        carry_store(function, &cfg, of, &mut replacements);
    }
    function.replace_uses(&replacements);
}

/// For a loop whose only effect is one store that every iteration makes.
fn carry_store(
    function: &mut Function,
    cfg: &Cfg,
    of: &SimpleLoop,
    replacements: &mut Replacements,
) -> Option<()> {
    let nodes: Vec<(BlockId, NodeId)> = of
        .blocks
        .iter()
        .flat_map(|&block| function.blocks[block].nodes.iter().map(move |&node| (block, node)))
        .collect();
    let mut effects = nodes.iter().filter(|pair| function[pair.1].op.has_effect());
    let (&(block, store), None) = (effects.next()?, effects.next()) else { return None };
    let Op::Store(tag, _) = function[store].op else { return None };
    cfg.dominates(block, of.latch).then_some(())?;

    let inductions = Inductions::new(function, &of.blocks, of.latch);
    let inside = &inductions.inside;
    let Sum { terms, offset } = Sum::of(function, function[store].args[0], inside)?;
    let [&counter] = terms.iter().filter(|term| inside.contains(term)).collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let position = inductions.counter(counter)?.position;
    let step = inductions.stride(counter)?.known().filter(|&step| step != 0)?;
    let mut earlier = Sum { terms, offset: offset.wrapping_sub(step) };
    let &(block, load) = nodes.iter().find(|pair| {
        function[pair.1].op == Op::Load(tag, 0)
            && Sum::of(function, function[pair.1].args[0], inside).as_ref() == Some(&earlier)
    })?;

    let start = function.blocks[of.entry].end.args()[position];
    earlier.terms.iter_mut().filter(|term| **term == counter).for_each(|term| *term = start);
    let address = earlier.compute(function, of.entry);
    let (exit, routing) = (Some(exit_before(function, of)), function[load].routing);
    let first = function.append(
        of.entry,
        Node { exit, routing, ..Node::new(Op::Load(tag, 0), Bank::of(tag), &[address]) },
    );
    for (from, value) in [(of.entry, first), (of.latch, function[store].args[1])] {
        if let End::Jump { args, .. } = &mut function.blocks[from].end {
            args.push(value);
        }
    }
    replacements.insert(load, function.add_param(of.header, Bank::of(tag)));
    function.blocks[block].nodes.retain(|&node| node != load);
    Some(())
}
