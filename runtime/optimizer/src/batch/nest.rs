//! The part of a loop that a batch runs, with the loops inside it.

use crate::cfg::Cfg;
use crate::ir::*;
use crate::passes::SimpleLoop;
use rustc_hash::{FxHashMap, FxHashSet};

/// The most nodes and blocks of a loop that is looked at, and of the part that its batch covers.
pub const MAX_SIZE: usize = 2000;
const MAX_NODES: usize = 800;
/// A path that is taken less often than this may be left to the scalar loop.
const RARE: f32 = 0.125;

/// One of a nest's loops. The batched one is [`TOP`], and each comes before those inside it.
pub type Level = usize;
pub const TOP: Level = 0;

/// The blocks of a loop that its batch covers.
pub struct Nest<'a> {
    pub function: &'a Function,
    pub cfg: &'a Cfg,
    pub loops: Vec<&'a SimpleLoop>,
    pub parents: Vec<Level>,
    /// In the graph's order. An iteration that leaves them ends the batch.
    pub blocks: Vec<BlockId>,
    /// The innermost loop of each.
    pub levels: FxHashMap<BlockId, Level>,
    /// The block of each node and parameter.
    pub homes: FxHashMap<NodeId, BlockId>,
}

impl<'a> Nest<'a> {
    /// `inner` are the loops inside `of`, the innermost first.
    pub fn new(
        function: &'a Function,
        cfg: &'a Cfg,
        of: &'a SimpleLoop,
        inner: &[&'a SimpleLoop],
        without_rare_paths: bool,
    ) -> Result<Self, Obstacle> {
        let mut levels: FxHashMap<BlockId, Level> = of.blocks.iter().map(|&it| (it, TOP)).collect();
        let in_inner: FxHashSet<BlockId> =
            inner.iter().flat_map(|it| &it.blocks).copied().collect();
        let mut reached = FxHashSet::from_iter([of.header]);
        for &block in &of.blocks {
            match function.blocks[block].end {
                _ if !reached.contains(&block) => _ = levels.remove(&block),
                End::Branch { yes, no, odds, .. }
                    if without_rare_paths
                        && !in_inner.contains(&block)
                        && [yes, no].iter().all(|side| levels.contains_key(side)) =>
                {
                    let sides = [(yes, odds), (no, 1.0 - odds)].into_iter();
                    reached.extend(sides.filter(|side| side.1 >= RARE).map(|side| side.0));
                }
                ref end => reached.extend(end.successors()),
            }
        }
        let blocks = Vec::from_iter(of.blocks.iter().copied().filter(|it| levels.contains_key(it)));
        let (mut loops, mut parents) = (vec![of], vec![TOP]);
        for &inner in inner.iter().rev().filter(|inner| reached.contains(&inner.header)) {
            parents.push(levels[&inner.header]);
            levels.extend(inner.blocks.iter().map(|&block| (block, loops.len())));
            loops.push(inner);
        }
        let mut homes = FxHashMap::default();
        for &block in &blocks {
            let Block { params, nodes, end, .. } = &function.blocks[block];
            let heads_loop =
                |to: &BlockId| levels.get(to).is_some_and(|&it| loops[it].header == *to);
            homes.extend(params.iter().chain(nodes).map(|&node| (node, block)));
            if end.successors().iter().any(|to| cfg.goes_back(block, *to) && !heads_loop(to)) {
                return Err(ObstacleKind::TangledLoops.into());
            } else if homes.len() + blocks.len() > MAX_NODES {
                return Err(ObstacleKind::TooLong.into());
            }
        }
        Ok(Nest { function, cfg, loops, parents, blocks, levels, homes })
    }

    /// The loop right inside `outer` that holds `inner` or is it.
    pub fn child_toward(&self, outer: Level, mut inner: Level) -> Option<Level> {
        while inner > outer && self.parents[inner] != outer {
            inner = self.parents[inner];
        }
        (inner > outer).then_some(inner)
    }

    pub fn holds(&self, level: Level, block: BlockId) -> bool {
        let of_block = self.levels.get(&block);
        of_block.is_some_and(|&it| it == level || self.child_toward(level, it).is_some())
    }

    /// The blocks of the nest that lead to `block`.
    pub fn sources(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.cfg.predecessors[block].iter().copied().filter(|from| self.levels.contains_key(from))
    }

    /// Where a parameter gets its values from.
    pub fn incoming(&self, param: NodeId) -> impl Iterator<Item = (BlockId, NodeId)> {
        let block = self.homes[&param];
        let position = self.function.blocks[block].params.iter().position(|&other| other == param);
        let position = position.expect("a parameter's home has it");
        self.sources(block).map(move |from| (from, self.function.blocks[from].end.args()[position]))
    }

    /// An earlier block of the same loop that has just the same lanes, but for those that have left.
    pub fn runs_with(&self, block: BlockId) -> Option<BlockId> {
        let (level, mut dominator) = (self.levels[&block], self.cfg.dominator[block]);
        while self.levels[&dominator] != level {
            dominator = self.cfg.dominator[dominator];
        }
        let mut avoiding = FxHashSet::from_iter([dominator]);
        for &other in &self.loops[level].blocks {
            if other != block && avoiding.contains(&other) && self.levels.contains_key(&other) {
                let successors = self.function.blocks[other].end.successors();
                avoiding.extend(successors.into_iter().filter(|&next| next != block));
            }
        }
        (!avoiding.contains(&self.loops[level].latch)).then_some(dominator)
    }

    /// The nodes that a batch must work out. The others serve only the states of exits.
    pub fn needed(&self) -> FxHashSet<NodeId> {
        let function = self.function;
        let mut pending = function.blocks[self.loops[TOP].header].params.clone();
        for block in self.blocks.iter().map(|&block| &function.blocks[block]) {
            let acts =
                |&&node: &&NodeId| function[node].exit.is_some() || function[node].op.has_effect();
            pending.extend(block.nodes.iter().filter(acts));
            if let End::Branch { test, .. } = block.end {
                pending.push(test);
            }
        }
        let mut needed = FxHashSet::default();
        while let Some(node) = pending.pop() {
            if self.homes.contains_key(&node) && needed.insert(node) {
                pending.extend(&function[node].args);
                if function[node].op == Op::Param {
                    pending.extend(self.incoming(node).map(|source| source.1));
                }
            }
        }
        needed
    }
}
