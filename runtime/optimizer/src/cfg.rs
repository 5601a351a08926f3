//! The shape of a function: its blocks' order, dominators and loops.

use crate::dominators::dominators;
use crate::ir::{BlockId, ENTRY, Function};
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;
use std::ops::Range;

/// A loop with this many levels of loops inside it counts as a mere cycle, so that a pass over each
/// loop meets no block more often. Its own instructions are a tiny share of its time.
pub const MAX_NESTING: u8 = 8;

/// A function's control-flow graph, with its dominator tree.
pub struct Cfg {
    /// The blocks that can be reached, each after all that come before it on a path without loops.
    pub order: Vec<BlockId>,
    pub predecessors: IndexVec<BlockId, SmallVec<[BlockId; 2]>>,
    /// In `order`.
    pub position: IndexVec<BlockId, usize>,
    pub dominator: IndexVec<BlockId, BlockId>,
    /// Where the blocks that it dominates stand in a preorder of the dominator tree.
    subtree: IndexVec<BlockId, Range<usize>>,
}

/// A loop with one way in.
pub struct Loop {
    pub header: BlockId,
    /// The blocks that jump back to the header.
    pub latches: Vec<BlockId>,
    /// In the graph's order, the header first.
    pub blocks: Vec<BlockId>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let count = function.blocks.len();
        let (preorder, order) = search(function);
        let mut predecessors = index_vec![SmallVec::new(); count];
        let mut position = index_vec![usize::MAX; count];
        for (at, &block) in order.iter().enumerate() {
            position[block] = at;
            for successor in function.blocks[block].end.successors() {
                predecessors[successor].push(block);
            }
        }
        let dominator = dominators(&preorder, &predecessors);
        let subtree = subtrees(&order, &dominator);
        Cfg { order, predecessors, position, dominator, subtree }
    }

    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.subtree[a].contains(&self.subtree[b].start)
    }

    /// Every cycle has such an edge.
    pub fn goes_back(&self, from: BlockId, to: BlockId) -> bool {
        self.position[to] <= self.position[from]
    }

    pub fn heads_cycle(&self, block: BlockId) -> bool {
        self.predecessors[block].iter().any(|&from| self.goes_back(from, block))
    }

    /// Inner loops come before those around them.
    pub fn loops(&self) -> Vec<Loop> {
        let mut seen_by = index_vec![ENTRY; self.position.len()];
        let mut visits = index_vec![0; self.position.len()];
        let mut loops = Vec::new();
        'headers: for &header in self.order.iter().rev() {
            let latches: Vec<BlockId> = self.predecessors[header]
                .iter()
                .copied()
                .filter(|&from| self.goes_back(from, header))
                .collect();
            if latches.is_empty() || !latches.iter().all(|&latch| self.dominates(header, latch)) {
                continue;
            }
            seen_by[header] = header;
            let (mut blocks, mut pending) = (vec![header], latches.clone());
            while let Some(block) = pending.pop() {
                if std::mem::replace(&mut seen_by[block], header) != header {
                    if visits[block] == MAX_NESTING {
                        continue 'headers;
                    }
                    visits[block] += 1;
                    blocks.push(block);
                    pending.extend(&self.predecessors[block]);
                }
            }
            blocks.sort_by_key(|&block| self.position[block]);
            loops.push(Loop { header, latches, blocks });
        }
        loops
    }

    /// The blocks that jump into the loop.
    pub fn entries(&self, of: &Loop) -> Vec<BlockId> {
        self.predecessors[of.header]
            .iter()
            .copied()
            .filter(|from| !self.goes_back(*from, of.header))
            .collect()
    }
}

/// Depth first. Gives the preorder, with the block that each was reached from, and the reverse
/// postorder.
fn search(function: &Function) -> (Vec<(BlockId, BlockId)>, Vec<BlockId>) {
    let mut seen = index_vec![false; function.blocks.len()];
    let (mut preorder, mut order) = (vec![(ENTRY, ENTRY)], Vec::new());
    let mut path = vec![(ENTRY, function.blocks[ENTRY].end.successors())];
    while let Some((block, successors)) = path.last_mut() {
        match successors.pop() {
            Some(next) if !std::mem::replace(&mut seen[next], true) => {
                preorder.push((next, *block));
                path.push((next, function.blocks[next].end.successors()));
            }
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    (preorder, order)
}

fn subtrees(
    order: &[BlockId],
    dominator: &IndexVec<BlockId, BlockId>,
) -> IndexVec<BlockId, Range<usize>> {
    let mut sizes = index_vec![1; dominator.len()];
    order[1..].iter().rev().for_each(|&block| sizes[dominator[block]] += sizes[block]);
    // Each range starts with room for its block alone, and grows with each child.
    let mut subtree = index_vec![0..0; dominator.len()];
    subtree[ENTRY] = 0..1;
    for &block in &order[1..] {
        let start = subtree[dominator[block]].end;
        subtree[dominator[block]].end += sizes[block];
        subtree[block] = start..start + 1;
    }
    subtree
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::End;

    fn graph(edges: impl Iterator<Item = [usize; 2]>) -> Function {
        let mut function = Function::default();
        let test = function.int(0);
        for targets in edges {
            let (block, [yes, no]) = (function.add_block(), targets.map(BlockId::new));
            function.blocks[block].end = End::Branch { test, yes, no, odds: 0.5, state: None };
        }
        function
    }

    #[test]
    fn a_block_dominates_just_what_cannot_be_reached_without_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in (2..40).cycle().take(1000) {
            let next =
                |block: usize| [rng.usize(1..count), (block + rng.usize(1..3)).min(count - 1)];
            let function = graph((0..count).map(next));
            let cfg = Cfg::new(&function);
            for &removed in &cfg.order {
                let mut without = function.clone();
                without.blocks[removed].end = End::Open;
                let (_, reached) = search(&without);
                for &block in &cfg.order {
                    let expected = block == removed || !reached.contains(&block);
                    assert_eq!(cfg.dominates(removed, block), expected, "{:?}", function.blocks);
                }
            }
        }
    }

    #[test]
    fn only_the_inner_loops_of_a_deep_nest_count() {
        const DEPTH: usize = 1000;
        let headers = (0..=DEPTH).map(|block| [block + 1; 2]);
        let latches = (1..=DEPTH).map(|level| [DEPTH + 1 - level, DEPTH + 1 + level]);
        let function = graph(headers.chain(latches).chain([[2 * DEPTH + 1; 2]]));
        let sizes = Cfg::new(&function).loops().into_iter().map(|found| found.blocks.len());
        assert_eq!(Vec::from_iter(sizes), [1, 2, 4, 6, 8, 10, 12, 14, 16]);
    }
}
