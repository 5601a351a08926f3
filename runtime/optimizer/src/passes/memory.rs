//! Whether two addresses can be the same.

use super::interval::Interval;
use crate::ir::{Function, NodeId};
use rustc_hash::FxHashMap;

/// For each load and store, the addresses that it can have where it stands.
pub type Spans = FxHashMap<NodeId, Interval>;

/// An address as `base + offset`, modulo 2⁶⁴.
#[derive(Clone, Copy, PartialEq)]
pub struct Location {
    base: Option<NodeId>,
    offset: i64,
    span: Interval,
}

impl Location {
    pub fn new(function: &Function, mut address: NodeId, span: Interval) -> Location {
        let mut offset = 0i64;
        while let Some((base, constant)) = function.constant_sum(address) {
            (address, offset) = (base, offset.wrapping_add(constant));
        }
        match function.known(address) {
            Some(constant) => Location { base: None, offset: offset.wrapping_add(constant), span },
            None => Location { base: Some(address), offset, span },
        }
    }

    pub fn is_same(self, other: Location) -> bool {
        (self.base, self.offset) == (other.base, other.offset)
    }

    pub fn may_be_same(self, other: Location) -> bool {
        self.span.overlaps(other.span) && (self.base != other.base || self.offset == other.offset)
    }
}
