//! Which tasks a unit gives to an idle thread.

use super::family::Slot;
use super::{Halt, Shift};
use crate::protocol::{Peer, Place, UnitId};
use foldhash::HashMap;

/// How many of the oldest tasks are looked through for one that can be spared.
const SEARCH_DEPTH: usize = 64;

/// A member with all of its descendants.
#[derive(Clone, Copy, Default)]
struct Branch {
    /// How many of them can run.
    runnable: usize,
    /// Higher if one of those has waited longer.
    seniority: usize,
    /// Whether one of them must not go to the node in question.
    is_bound: bool,
}

impl Shift<'_> {
    /// The place of the oldest task that could be given away, and for how many threads there is work.
    pub(super) fn spare(&self) -> Option<(Place, u32)> {
        let (family, queued) = (&self.unit.contents.family, self.unit.queue.oldest_first());
        // Each gets half of what is left. Rounding keeps the node from hearing of every change.
        let takers = queued.len().clamp(2, SEARCH_DEPTH).ilog2();
        let mut oldest = queued.take(SEARCH_DEPTH).copied().chain(self.run.slot);
        let spare = oldest.find(|&slot| family[slot].children == 0 && self.may_leave(slot))?;
        Some((family[spare].place, takers))
    }

    pub(super) fn give_away(&mut self, place: Place, to: Peer) -> Result<(), Halt> {
        // The node has used up the offer, so the next tick must repeat it.
        self.unit.load.spare = None;
        let Some(roots) = self.half(place) else { return Ok(()) };
        let parent = self.unit.contents.family[roots[0]].parent;
        self.split(&roots, place, Some(to))?;
        // A parent that was paused for its forks to catch up may have more for the idle nodes.
        let queue = &mut self.unit.queue;
        if let Some(parent) = parent.filter(|parent| queue.oldest_first().any(|it| it == parent)) {
            queue.retain(|&slot| slot != parent);
            queue.push(parent);
        }
        Ok(())
    }

    /// Half of the branches at the first parting of the tree, which likely hold half of its work.
    fn half(&self, place: Place) -> Option<Vec<Slot>> {
        let family = &self.unit.contents.family;
        let lineage = family.lineage(&family.roots());
        let branches = self.branches(&lineage, place);
        let runnable = self.unit.queue.oldest_first().len();
        lineage.chunk_by(|&a, &b| family[a].parent == family[b].parent).find_map(|siblings| {
            let mut busy =
                Vec::from_iter(siblings.iter().copied().filter(|it| branches[it].runnable > 0));
            let half = busy.len().div_ceil(2);
            busy.retain(|&slot| !branches[&slot].is_bound && family[slot].place == place);
            busy.sort_by_key(|slot| std::cmp::Reverse(branches[slot].seniority));
            busy.truncate(half);
            let given: usize = busy.iter().map(|slot| branches[slot].runnable).sum();
            (1..runnable).contains(&given).then_some(busy)
        })
    }

    fn branches(&self, lineage: &[Slot], place: Place) -> HashMap<Slot, Branch> {
        let (family, queued) = (&self.unit.contents.family, self.unit.queue.oldest_first());
        let seniorities = (1..=queued.len()).rev();
        let leaf = |(&slot, seniority)| (slot, Branch { runnable: 1, seniority, is_bound: false });
        let mut branches: HashMap<Slot, Branch> = queued.zip(seniorities).map(leaf).collect();
        for &slot in lineage.iter().rev() {
            let (member, branch) = (&family[slot], branches.entry(slot).or_default());
            let fits = member.place == place || member.place == Place::default();
            branch.is_bound |= !fits || !self.may_leave(slot);
            let branch = *branch;
            if let Some(parent) = member.parent {
                let parent = branches.entry(parent).or_default();
                parent.runnable += branch.runnable;
                parent.seniority = parent.seniority.max(branch.seniority);
                parent.is_bound |= branch.is_bound;
            }
        }
        branches
    }

    /// A task that has failed stays for its forks, and so do the main task and one that need not run.
    fn may_leave(&self, slot: Slot) -> bool {
        let member = &self.unit.contents.family[slot];
        let is_main = self.unit.id == UnitId::MAIN && member.parent.is_none();
        let has_ended = member.task.is_none() && self.run.slot != Some(slot);
        !is_main && !has_ended && !self.unit.memo.knows(member.id)
    }
}
