//! Which loads and stores share the check of their index.
//!
//! A *follower* has the same index as its *leader*, which has always run before it. It only checks
//! that it has a window at all, since [the runtime](crate::Sharing) keeps the leader's within that.

use super::access::index;
use rustc_hash::FxHashMap;
use xvm_optimizer::cfg::Cfg;
use xvm_optimizer::ir::*;

/// Each miss of a leader looks at them all.
const MAX_FOLLOWERS: usize = 32;

/// Each follower's leader. The function must not be entered again while it runs.
pub fn leaders(function: &Function, cfg: &Cfg) -> FxHashMap<NodeId, NodeId> {
    let mut leaders = FxHashMap::default();
    // By index and displacement: the last access of that cell, as its block and its leader or itself.
    let mut of_cell: FxHashMap<(Option<NodeId>, i64), (BlockId, NodeId)> = FxHashMap::default();
    let mut followers: FxHashMap<NodeId, usize> = FxHashMap::default();
    for &block in &cfg.order {
        let mut of_index = FxHashMap::default();
        for &id in &function.blocks[block].nodes {
            let node = &function[id];
            let (Op::Load(_, displacement) | Op::Store(_, displacement), Some(_)) =
                (node.op, node.routing.route.only_element())
            else {
                continue;
            };
            // Another cell in a later block may be reached for only some of the leader's indexes.
            let cell = (index(node), displacement);
            let above = of_cell.get(&cell).filter(|found| cfg.dominates(found.0, block));
            let found = of_index.get(&cell.0).or(above.map(|found| &found.1)).copied();
            let leader = found.filter(|leader| followers[leader] < MAX_FOLLOWERS).unwrap_or(id);
            *followers.entry(leader).or_default() += 1;
            leaders.extend((leader != id).then_some((id, leader)));
            if above.is_none() {
                of_index.insert(cell.0, leader);
                of_cell.insert(cell, (block, leader));
            }
        }
    }
    leaders
}
