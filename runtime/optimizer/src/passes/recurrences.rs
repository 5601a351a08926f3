//! Hands a value that one iteration stores and the next one loads over in a variable, as dynamic
//! programming does with the cell on its left, and a sum with the cell that it is kept in.

use super::hoist::exit_before;
use super::loops::{SimpleLoop, simple_loops};
use super::memory::{AddressRanges, MAX_STORES, Sum, SymbolicAddress};
use crate::Hints;
use crate::cfg::Cfg;
use crate::induction::Inductions;
use crate::ir::*;
use xvm_bytecode::Bank;

pub fn carry_stores(function: &mut Function, ranges: &AddressRanges, hints: &Hints) {
    let (cfg, loops) = simple_loops(function);
    let mut replacements = Replacements::default();
    for of in loops.iter().filter(|of| !hints.cautious.contains(&of.pc)) {
        let in_block =
            |&block: &BlockId| function.blocks[block].nodes.iter().map(move |&node| (block, node));
        let nodes = Vec::from_iter(of.blocks.iter().flat_map(in_block));
        let effects =
            Vec::from_iter(nodes.iter().copied().filter(|it| function[it.1].op.has_effect()));
        if effects.is_empty() || effects.len() > MAX_STORES {
            continue;
        }
        let inductions = Inductions::new(function, &of.blocks, of.latch);
        let carrier = Carrier { cfg: &cfg, of, ranges, inductions, nodes, effects };
        for &(block, store) in &carrier.effects {
            if cfg.dominates(block, of.latch) {
                carrier.carry(function, store, &mut replacements);
            }
        }
    }
    function.replace_uses(&replacements);
}

struct Carrier<'a> {
    cfg: &'a Cfg,
    of: &'a SimpleLoop,
    ranges: &'a AddressRanges,
    inductions: Inductions,
    nodes: Vec<(BlockId, NodeId)>,
    effects: Vec<(BlockId, NodeId)>,
}

impl Carrier<'_> {
    /// For a store that every iteration makes.
    fn carry(
        &self,
        function: &mut Function,
        store: NodeId,
        replacements: &mut Replacements,
    ) -> Option<()> {
        let (of, inside) = (self.of, &self.inductions.inside);
        let Op::Store(tag, _) = function[store].op else { return None };
        let Sum { terms, offset } = Sum::of(function, function[store].args[0], inside)?;
        let (counter, step) = match Vec::from_iter(terms.iter().filter(|it| inside.contains(it)))[..]
        {
            [] if !of.blocks[1..].iter().any(|&block| self.cfg.heads_cycle(block)) => (None, 0),
            [&counter] => {
                let position = self.inductions.counter(counter)?.position;
                let step = self.inductions.stride(counter)?.known().filter(|&step| step != 0)?;
                (Some((counter, position)), step)
            }
            _ => return None,
        };
        let mut others = self.effects.iter().filter(|it| it.1 != store);
        others.all(|other| self.are_apart(function, [store, other.1], step == 0)).then_some(())?;

        let mut earlier = Sum { terms, offset: offset.wrapping_sub(step) };
        // A cell that stands still has the last iteration's value only up to the store.
        let mut nodes = self.nodes.iter().take_while(|it| step != 0 || it.1 != store);
        let &(block, load) = nodes.find(|it| {
            function[it.1].op == Op::Load(tag, 0)
                && replacements.resolve(it.1) == it.1
                && Sum::of(function, function[it.1].args[0], inside).as_ref() == Some(&earlier)
        })?;

        if let Some((counter, position)) = counter {
            let start = function.blocks[of.entry].end.args()[position];
            earlier.terms.iter_mut().filter(|term| **term == counter).for_each(|it| *it = start);
        }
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

    /// Whether two effects are stores that have no cell in common in any two iterations.
    fn are_apart(&self, function: &Function, effects: [NodeId; 2], stands_still: bool) -> bool {
        let [Some(a), Some(b)] = effects.map(|it| SymbolicAddress::of(function, it, self.ranges))
        else {
            return false;
        };
        if stands_still { !a.may_be_same(b) } else { !a.span.overlaps(b.span) }
    }
}
