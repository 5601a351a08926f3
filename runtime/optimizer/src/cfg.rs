//! The shape of a function: its blocks' order, dominators and loops.

use crate::ir::{BlockId, ENTRY, Function};
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

pub struct Cfg {
    /// The blocks that can be reached, each after all that come before it on a path without loops.
    pub order: Vec<BlockId>,
    pub predecessors: IndexVec<BlockId, SmallVec<[BlockId; 2]>>,
    /// In `order`.
    pub position: IndexVec<BlockId, usize>,
    pub dominator: IndexVec<BlockId, BlockId>,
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
        let order = reverse_postorder(function);
        let mut cfg = Cfg {
            predecessors: index_vec![SmallVec::new(); count],
            position: index_vec![usize::MAX; count],
            dominator: index_vec![ENTRY; count],
            order,
        };
        for (position, &block) in cfg.order.iter().enumerate() {
            cfg.position[block] = position;
            for successor in function.blocks[block].end.successors() {
                cfg.predecessors[successor].push(block);
            }
        }
        cfg.find_dominators();
        cfg
    }

    /// Cooper, Harvey and Kennedy's iteration. The first round leaves out the edges that go back.
    fn find_dominators(&mut self) {
        for round in 0.. {
            let mut changed = round == 0;
            for &block in &self.order[1..] {
                let known = self.predecessors[block]
                    .iter()
                    .copied()
                    .filter(|&from| round > 0 || !self.goes_back(from, block));
                let dominator = known.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(ENTRY);
                changed |= std::mem::replace(&mut self.dominator[block], dominator) != dominator;
            }
            if !changed {
                break;
            }
        }
    }

    fn common_dominator(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        while a != b {
            if self.position[a] > self.position[b] {
                a = self.dominator[a]
            } else {
                b = self.dominator[b]
            }
        }
        a
    }

    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.common_dominator(a, b) == a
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
        let mut loops = Vec::new();
        for &header in self.order.iter().rev() {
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
            .filter(|from| !of.latches.contains(from))
            .collect()
    }
}

fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let mut seen = index_vec![false; function.blocks.len()];
    let mut order = Vec::new();
    let mut path = vec![(ENTRY, function.blocks[ENTRY].end.successors())];
    while let Some((block, successors)) = path.last_mut() {
        match successors.pop() {
            Some(next) if !std::mem::replace(&mut seen[next], true) => {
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
    order
}
