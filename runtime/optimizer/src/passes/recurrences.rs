//! Hands a value that one iteration stores and the next one loads over in a variable, as dynamic
//! programming does with the cell on its left.

use super::hoist::exit_before;
use super::loops::{SimpleLoop, simple_loops};
use crate::Hints;
use crate::cfg::Cfg;
use crate::ir::*;
use rustc_hash::FxHashSet;
use xvm_bytecode::{Bank, BinaryOp};

const MAX_TERMS: usize = 4;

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

    let params = of.blocks.iter().flat_map(|&block| &function.blocks[block].params);
    let inside: FxHashSet<NodeId> =
        nodes.iter().map(|pair| pair.1).chain(params.copied()).collect();
    let (terms, offset) = sum_of(function, function[store].args[0], &inside)?;
    let [&counter] = terms.iter().filter(|term| inside.contains(term)).collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let position = function.blocks[of.header].params.iter().position(|&param| param == counter)?;
    let next = function.blocks[of.latch].end.args()[position];
    let (_, step) =
        function.constant_sum(next).filter(|&(from, step)| from == counter && step != 0)?;
    let earlier = (terms, offset.wrapping_sub(step));
    let &(block, load) = nodes.iter().find(|pair| {
        function[pair.1].op == Op::Load(tag, 0)
            && sum_of(function, function[pair.1].args[0], &inside).as_ref() == Some(&earlier)
    })?;

    let start = function.blocks[of.entry].end.args()[position];
    let address = earlier.0.iter().fold(function.int(earlier.1), |sum, &term| {
        let term = if term == counter { start } else { term };
        function
            .append(of.entry, Node::new(Op::Binary(BinaryOp::WrappingAdd), Bank::Int, &[term, sum]))
    });
    let exit = Some(exit_before(function, of));
    let first = function
        .append(of.entry, Node { exit, ..Node::new(Op::Load(tag, 0), Bank::of(tag), &[address]) });
    for (from, value) in [(of.entry, first), (of.latch, function[store].args[1])] {
        if let End::Jump { args, .. } = &mut function.blocks[from].end {
            args.push(value);
        }
    }
    replacements.insert(load, function.add_param(of.header, Bank::of(tag)));
    function.blocks[block].nodes.retain(|&node| node != load);
    Some(())
}

/// An address as sorted terms and a constant, modulo 2⁶⁴.
fn sum_of(
    function: &Function,
    address: NodeId,
    inside: &FxHashSet<NodeId>,
) -> Option<(Vec<NodeId>, i64)> {
    let (mut terms, mut offset, mut pending) = (Vec::new(), 0i64, vec![address]);
    for _ in 0..4 * MAX_TERMS {
        let Some(node) = pending.pop() else {
            terms.sort();
            return Some((terms, offset));
        };
        match function[node].op {
            Op::Const(bits) => offset = offset.wrapping_add(bits as i64),
            Op::Binary(BinaryOp::Add | BinaryOp::WrappingAdd) if inside.contains(&node) => {
                pending.extend(&function[node].args)
            }
            _ => terms.push(node),
        }
    }
    None
}
