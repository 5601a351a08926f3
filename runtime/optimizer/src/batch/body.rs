//! The part of a loop that a batch runs.

use crate::cfg::Cfg;
use crate::ir::*;
use crate::passes::SimpleLoop;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_NODES: usize = 300;
/// A path that is taken less often than this may be left to the scalar loop.
const RARE: f32 = 0.125;

/// The blocks of a loop that its batch covers.
pub struct LoopBody<'a> {
    pub of: &'a SimpleLoop,
    /// In the graph's order. An iteration that leaves them ends the batch.
    pub blocks: Vec<BlockId>,
    /// The block of each node and parameter in the loop.
    pub home: FxHashMap<NodeId, BlockId>,
    function: &'a Function,
    cfg: &'a Cfg,
}

impl<'a> LoopBody<'a> {
    pub fn new(
        function: &'a Function,
        cfg: &'a Cfg,
        of: &'a SimpleLoop,
        without_rare_paths: bool,
    ) -> Result<Self, Obstacle> {
        let mut body =
            LoopBody { of, blocks: Vec::new(), home: FxHashMap::default(), function, cfg };
        let mut reached = FxHashSet::from_iter([of.header]);
        for &block in &of.blocks {
            if reached.contains(&block) {
                body.blocks.push(block);
                let in_loop = |block: BlockId| {
                    of.blocks
                        .binary_search_by_key(&cfg.position[block], |&other| cfg.position[other])
                        .is_ok()
                };
                match function.blocks[block].end {
                    End::Branch { yes, no, odds, .. }
                        if without_rare_paths && in_loop(yes) && in_loop(no) =>
                    {
                        reached.extend(
                            [(yes, odds), (no, 1.0 - odds)]
                                .into_iter()
                                .filter(|side| side.1 >= RARE)
                                .map(|side| side.0),
                        );
                    }
                    ref end => reached.extend(end.successors()),
                }
            }
        }
        for &block in &body.blocks {
            let Block { params, nodes, .. } = &function.blocks[block];
            body.home.extend(params.iter().chain(nodes).map(|&node| (node, block)));
            let turns_back = |next: &BlockId| *next != of.header && cfg.goes_back(block, *next);
            if block != of.header && cfg.heads_cycle(block)
                || function.blocks[block].end.successors().iter().any(turns_back)
            {
                return Err(Obstacle::InnerLoop);
            }
        }
        if body.home.len() + body.blocks.len() > MAX_NODES {
            return Err(Obstacle::TooLong);
        }
        Ok(body)
    }

    pub fn holds(&self, block: BlockId) -> bool {
        self.blocks.contains(&block)
    }

    /// The blocks of the body that lead to `block`.
    pub fn sources(&self, block: BlockId) -> Vec<BlockId> {
        self.cfg.predecessors[block].iter().copied().filter(|&from| self.holds(from)).collect()
    }

    /// Where a parameter of an inner block gets its values from.
    pub fn incoming(&self, param: NodeId) -> Option<Vec<(BlockId, NodeId)>> {
        let block = *self.home.get(&param).filter(|&&block| block != self.of.header)?;
        let position =
            self.function.blocks[block].params.iter().position(|&other| other == param)?;
        Some(
            self.sources(block)
                .into_iter()
                .map(|from| (from, self.function.blocks[from].end.args()[position]))
                .collect(),
        )
    }

    /// Looks through the parameters that get only one value within the body.
    pub fn resolve(&self, node: NodeId) -> NodeId {
        let Some(incoming) = self.incoming(node) else { return node };
        let first = incoming[0].1;
        if incoming.iter().all(|source| source.1 == first) { self.resolve(first) } else { node }
    }

    /// A block that runs in just the same iterations of a batch, and earlier.
    pub fn runs_with(&self, block: BlockId) -> Option<BlockId> {
        let dominator = self.cfg.dominator[block];
        let mut avoiding = FxHashSet::from_iter([dominator]);
        for &other in self.blocks.iter().filter(|&&other| other != block) {
            if avoiding.contains(&other) {
                avoiding.extend(
                    self.function.blocks[other]
                        .end
                        .successors()
                        .into_iter()
                        .filter(|&next| next != block),
                );
            }
        }
        (!avoiding.contains(&self.of.latch)).then_some(dominator)
    }
}
