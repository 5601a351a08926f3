//! Finds the values that are constant although they are written, by optimistic constant propagation.
//!
//! A loop that swaps two arrays, or makes a new one like the last, writes their shapes in each
//! iteration. If they come round as they were on entry, the region is made for those values.

use crate::Meter;
use crate::cfg::Cfg;
use crate::ir::*;
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

/// If it has not settled after this many walks, nothing is taken to be constant.
const MAX_ROUNDS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Lattice {
    Unseen,
    Constant(u64),
    Varying,
}

impl Lattice {
    fn meet(self, other: Lattice) -> Lattice {
        match (self, other) {
            (Lattice::Unseen, it) | (it, Lattice::Unseen) => it,
            _ if self == other => self,
            _ => Lattice::Varying,
        }
    }
}

/// Replaces the parameters that are constant. `guesses` are positions among the entry's parameters,
/// with their bits. Gives those that the function now relies on.
pub fn propagate(function: &mut Function, guesses: &[(usize, u64)], meter: &Meter) -> Vec<usize> {
    let cfg = Cfg::new(function);
    // The entry hands all its parameters on to one block. Unless that heads a loop, a counter would seem constant.
    let header = match function.blocks[ENTRY].end {
        End::Jump { to, .. } if cfg.heads_cycle(to) => Some(to),
        _ => None,
    };
    let guesses = header.map_or(&[][..], |_| guesses);
    let Some(values) = solve(function, &cfg, guesses, meter) else { return Vec::new() };

    let mut replacements = Replacements::default();
    for &block in &cfg.order[1..] {
        for param in function.blocks[block].params.clone() {
            if let Lattice::Constant(bits) = values[param] {
                replacements.insert(param, function.constant(function[param].bank, bits));
            }
        }
    }
    let mut kept = Vec::new();
    for &(position, bits) in guesses {
        let [own, handed] = [ENTRY, header.expect("there are guesses")]
            .map(|block| function.blocks[block].params[position]);
        if values[handed] != Lattice::Varying {
            replacements.insert(own, function.constant(function[own].bank, bits));
            kept.push(position);
        }
    }
    function.replace_uses(&replacements);
    for node in function.inherited.iter_mut().flat_map(|binding| binding.value.nodes_mut()) {
        *node = replacements.resolve(*node);
    }
    kept
}

fn solve(
    function: &Function,
    cfg: &Cfg,
    guesses: &[(usize, u64)],
    meter: &Meter,
) -> Option<IndexVec<NodeId, Lattice>> {
    let mut values = index_vec![Lattice::Unseen; function.nodes.len()];
    for (id, node) in function.nodes.iter_enumerated() {
        if let Op::Const(bits) = node.op {
            values[id] = Lattice::Constant(bits);
        }
    }
    let params = &function.blocks[ENTRY].params;
    params.iter().for_each(|&param| values[param] = Lattice::Varying);
    guesses.iter().for_each(|&(at, bits)| values[params[at]] = Lattice::Constant(bits));

    for _ in 0..MAX_ROUNDS {
        meter.spend(2 * function.nodes.len())?;
        let mut is_settled = true;
        for &id in &cfg.order {
            let block = &function.blocks[id];
            block.nodes.iter().for_each(|&node| values[node] = result(&function[node], &values));
            let End::Jump { to, ref args } = block.end else { continue };
            for (&param, &arg) in function.blocks[to].params.iter().zip(args) {
                let met = values[param].meet(values[arg]);
                is_settled &= met == values[param] || !cfg.goes_back(id, to);
                values[param] = met;
            }
        }
        if is_settled {
            return Some(values);
        }
    }
    None
}

fn result(node: &Node, values: &IndexVec<NodeId, Lattice>) -> Lattice {
    let bits = |&arg: &NodeId| match values[arg] {
        Lattice::Constant(bits) => Some(bits),
        _ => None,
    };
    let args: Option<SmallVec<[u64; 3]>> = node.args.iter().map(bits).collect();
    let known = args.and_then(|args| node.op.evaluate(node.bank, &args));
    known.map_or(Lattice::Varying, Lattice::Constant)
}
