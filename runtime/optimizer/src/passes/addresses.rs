//! Folds the sums that make an address into the load or store.
//!
//! An access that succeeds shows that those sums did not overflow, so their own checks can go, as
//! long as everything up to the access exits to before them.

use crate::Target;
use crate::cfg::Cfg;
use crate::ir::*;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use xvm_bytecode::{Bank, BinaryOp};

/// Small enough that adding a few can never bring an overflowed sum back among the addresses.
const MAX_CONSTANT: u64 = 1 << 40;
const MAX_SUMS: usize = 4;
/// How many nodes may stand between a sum and the access that takes over its check.
const MAX_DISTANCE: usize = 256;

pub fn fold_addresses(function: &mut Function, target: Target) {
    let cfg = Cfg::new(function);
    let is_value = values(function, &cfg, true);
    for &block in &cfg.order {
        let nodes = function.blocks[block].nodes.clone();
        let positions =
            nodes.iter().enumerate().map(|(position, &node)| (node, position)).collect();
        let mut folder = AddressFolder {
            function,
            target,
            is_value: &is_value,
            anchors: (0..nodes.len()).collect(),
            nodes,
            positions,
            since_effect: 0,
        };
        folder.fold_block();
    }
}

/// Which nodes are needed for more than making addresses.
pub(super) fn values(function: &Function, cfg: &Cfg, with_jumps: bool) -> IndexVec<NodeId, bool> {
    let mut is_value = index_vec![false; function.nodes.len()];
    let ends = cfg.order.iter().map(|&block| &function.blocks[block].end);
    let ends = ends.filter(|end| with_jumps || !matches!(end, End::Jump { .. }));
    ends.flat_map(End::args).for_each(|&arg| is_value[arg] = true);
    for &id in cfg.order.iter().rev().flat_map(|&block| function.blocks[block].nodes.iter().rev()) {
        let node = &function[id];
        let is_address =
            node.op.is_access() || !is_value[id] && function.constant_sum(id).is_some();
        let is_remembered_only = matches!(node.op, Op::Order(_)) && !is_value[id];
        if !is_remembered_only {
            node.args.iter().skip(is_address.into()).for_each(|&arg| is_value[arg] = true);
        }
    }
    is_value
}

struct AddressFolder<'a> {
    function: &'a mut Function,
    target: Target,
    is_value: &'a IndexVec<NodeId, bool>,
    nodes: Vec<NodeId>,
    positions: FxHashMap<NodeId, usize>,
    /// For each node, the one whose state it exits to.
    anchors: Vec<usize>,
    /// No node from this position on has had an effect.
    since_effect: usize,
}

impl AddressFolder<'_> {
    fn fold_block(&mut self) {
        let states: Vec<_> = self
            .nodes
            .iter()
            .map(|&node| self.function[node].exit.map(|exit| exit.state))
            .collect();
        for position in 0..self.nodes.len() {
            let op = self.function[self.nodes[position]].op;
            if op.is_access() {
                self.fold(position);
            }
            if op.has_effect() {
                self.since_effect = position + 1;
            }
        }
        for (&node, &anchor) in self.nodes.iter().zip(&self.anchors) {
            if let Some((exit, state)) = self.function.nodes[node].exit.as_mut().zip(states[anchor])
            {
                exit.state = state;
            }
        }
    }

    fn fold(&mut self, position: usize) {
        let access = self.nodes[position];
        let mut displacement = 0;
        let address = self.function[access].args[0];
        let address = self.peel(address, &mut displacement, Some(position));
        let mut terms: Args = smallvec![address];
        if let Some(constant) =
            self.function.known(address).filter(|constant| constant.unsigned_abs() < MAX_CONSTANT)
        {
            (terms, displacement) = (smallvec![], displacement + constant);
        } else if let Node {
            op: Op::Binary(BinaryOp::Add | BinaryOp::WrappingAdd),
            bank: Bank::Int,
            args,
            ..
        } = self.function[address].clone()
            // That saves a dispatch, and machine code has none.
            && self.target == Target::Handlers
            && self.positions.contains_key(&address)
            && self.absorb(address, Some(position))
        {
            terms = args.iter().map(|&term| self.peel(term, &mut displacement, None)).collect();
        }
        let node = &mut self.function.nodes[access];
        node.args = terms.into_iter().chain(node.args.get(1).copied()).collect();
        if let Op::Load(_, folded) | Op::Inspect(_, folded) | Op::Store(_, folded) = &mut node.op {
            *folded = displacement;
        }
    }

    /// Moves constant terms from `node` to `displacement`, and returns what is left.
    fn peel(
        &mut self,
        mut node: NodeId,
        displacement: &mut i64,
        checked_by: Option<usize>,
    ) -> NodeId {
        for _ in 0..MAX_SUMS {
            match self.function.constant_sum(node) {
                Some((base, constant))
                    if constant.unsigned_abs() < MAX_CONSTANT && self.absorb(node, checked_by) =>
                {
                    (node, *displacement) = (base, *displacement + constant);
                }
                _ => break,
            }
        }
        node
    }

    /// Whether the sum need not be computed, once the access at `checked_by` has taken over its check.
    fn absorb(&mut self, sum: NodeId, checked_by: Option<usize>) -> bool {
        if self.is_value[sum] || self.function[sum].exit.is_none() {
            return !self.is_value[sum];
        }
        let from = self.positions.get(&sum).copied().filter(|&from| from >= self.since_effect);
        let Some((from, to)) = from.zip(checked_by).filter(|(from, to)| to - from <= MAX_DISTANCE)
        else {
            return false;
        };
        let anchor = self.anchors[from];
        self.anchors[from..=to].iter_mut().for_each(|later| *later = anchor.min(*later));
        let node = &mut self.function.nodes[sum];
        (node.op, node.exit) = (node.op.unchecked(Bank::Int), None);
        true
    }
}
