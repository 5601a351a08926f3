//! Whether two addresses can be the same.

use crate::ir::{BlockId, Function, Node, NodeId, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use xvm_bytecode::{Bank, BinaryOp, Interval};

/// For each load and store, the addresses that it can have where it stands.
pub type AddressRanges = FxHashMap<NodeId, Interval>;

/// Past this many stores in a loop, its loads stay where they are.
pub const MAX_STORES: usize = 64;

/// How many constants in a row are taken off an address.
pub const MAX_SUMS: usize = 16;

/// An address as `base + offset`, modulo 2⁶⁴.
#[derive(Clone, Copy, PartialEq)]
pub struct SymbolicAddress {
    base: Option<NodeId>,
    offset: i64,
    pub span: Interval,
}

impl SymbolicAddress {
    pub fn new(function: &Function, mut address: NodeId, span: Interval) -> SymbolicAddress {
        let mut offset = 0i64;
        for _ in 0..MAX_SUMS {
            let Some((base, constant)) = function.constant_sum(address) else { break };
            (address, offset) = (base, offset.wrapping_add(constant));
        }
        match function.known(address) {
            Some(constant) => {
                SymbolicAddress { base: None, offset: offset.wrapping_add(constant), span }
            }
            None => SymbolicAddress { base: Some(address), offset, span },
        }
    }

    /// `None` unless the node is a load or a store whose range is known.
    pub fn of(function: &Function, node: NodeId, ranges: &AddressRanges) -> Option<Self> {
        ranges.get(&node).map(|&span| SymbolicAddress::new(function, function[node].args[0], span))
    }

    pub fn is_same(self, other: SymbolicAddress) -> bool {
        (self.base, self.offset) == (other.base, other.offset)
    }

    pub fn may_be_same(self, other: SymbolicAddress) -> bool {
        self.span.overlaps(other.span) && (self.base != other.base || self.offset == other.offset)
    }
}

/// An address as sorted terms and a constant, modulo 2⁶⁴.
#[derive(PartialEq)]
pub struct Sum {
    pub terms: Vec<NodeId>,
    pub offset: i64,
}

impl Sum {
    const MAX_NODES: usize = 16;

    /// Takes apart the sums that are among `inside`.
    pub fn of(function: &Function, address: NodeId, inside: &FxHashSet<NodeId>) -> Option<Sum> {
        let (mut sum, mut pending) = (Sum { terms: Vec::new(), offset: 0 }, vec![address]);
        for _ in 0..Sum::MAX_NODES {
            let Some(node) = pending.pop() else {
                sum.terms.sort();
                return Some(sum);
            };
            match function[node].op {
                Op::Const(bits) => sum.offset = sum.offset.wrapping_add(bits as i64),
                Op::Binary(BinaryOp::Add | BinaryOp::WrappingAdd) if inside.contains(&node) => {
                    pending.extend(&function[node].args)
                }
                _ => sum.terms.push(node),
            }
        }
        None
    }

    /// Adds it up at the end of `block`, the constant last so that an access can take that in.
    pub fn compute(&self, function: &mut Function, block: BlockId) -> NodeId {
        let offset = function.int(self.offset);
        let add = |sum, term| {
            function.append(
                block,
                Node::new(Op::Binary(BinaryOp::WrappingAdd), Bank::Int, &[sum, term]),
            )
        };
        self.terms.iter().copied().chain([offset]).reduce(add).unwrap_or(offset)
    }
}
