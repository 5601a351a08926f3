//! Block frequencies: where a finished function is expected to spend its time.

use crate::cfg::Cfg;
use crate::ir::{BlockId, ENTRY, End, Function};
use index_vec::{IndexVec, index_vec};
use xvm_bytecode::Pc;

/// How often each block is expected to run.
pub struct Heat {
    pub runs: IndexVec<BlockId, f32>,
    /// How many loops it is in.
    pub depth: IndexVec<BlockId, u8>,
    /// The start of the innermost one.
    pub in_loop: IndexVec<BlockId, Option<Pc>>,
    /// Whether only branches that are seldom taken lead to it.
    pub is_rare: IndexVec<BlockId, bool>,
}

impl Heat {
    const TRIPS: f32 = 8.0;
    const RARE: f32 = 0.02;

    pub fn new(function: &Function, cfg: &Cfg) -> Heat {
        let mut depth = index_vec![0u8; function.blocks.len()];
        let mut in_loop = index_vec![None; function.blocks.len()];
        for of in cfg.loops() {
            let safe_point =
                function.blocks[of.header].nodes.first().and_then(|&poll| function[poll].exit);
            for block in of.blocks {
                depth[block] = depth[block].saturating_add(1);
                in_loop[block] =
                    in_loop[block].or(safe_point.map(|exit| function.states[exit.state].pc));
            }
        }
        let (runs, is_rare) = (index_vec![0.0; depth.len()], index_vec![true; depth.len()]);
        let mut heat = Heat { runs, depth, in_loop, is_rare };
        (heat.runs[ENTRY], heat.is_rare[ENTRY]) = (1.0, false);
        for &block in &cfg.order {
            if cfg.heads_cycle(block) {
                heat.runs[block] *= Heat::TRIPS;
            }
            let odds = heat.odds(function, block);
            for (next, share) in
                function.blocks[block].end.successors().into_iter().zip([odds, 1.0 - odds])
            {
                if !cfg.goes_back(block, next) {
                    heat.runs[next] = (heat.runs[next] + heat.runs[block] * share).min(1e20);
                    heat.is_rare[next] &= heat.is_rare[block] || share < Heat::RARE;
                }
            }
        }
        heat
    }

    /// The share of a block's runs that go on to its first successor. Loops are taken to go on,
    /// however short they were while they were profiled.
    pub fn odds(&self, function: &Function, block: BlockId) -> f32 {
        let End::Branch { yes, no, odds, .. } = function.blocks[block].end else { return 1.0 };
        match self.depth[yes].cmp(&self.depth[no]) {
            std::cmp::Ordering::Greater => 1.0 - 1.0 / Heat::TRIPS,
            std::cmp::Ordering::Less => 1.0 / Heat::TRIPS,
            std::cmp::Ordering::Equal => odds,
        }
    }
}
