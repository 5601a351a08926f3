//! Which tasks a group gives to an idle thread.

use super::results::KnownResults;
use super::tasks::TaskNotes;
use crate::protocol::PlacementKey;
use foldhash::HashMap;
use xvm_scheduler::{RunQueue, TaskKey, TaskTree};

/// How many of the oldest tasks are looked through for one that can be spared.
const SEARCH_DEPTH: usize = 64;

/// A group's tasks, as far as they matter for giving some away.
pub struct Offloading<'a> {
    pub tree: &'a TaskTree<TaskNotes>,
    pub queue: &'a RunQueue<TaskKey>,
    pub running: Option<TaskKey>,
    pub known_results: &'a KnownResults,
    /// Whether the root is the main task.
    pub has_main: bool,
}

/// A task with all of its descendants.
#[derive(Clone, Copy, Default)]
struct Branch {
    /// How many of them can run.
    runnable: usize,
    /// Higher if one of those has waited longer.
    seniority: usize,
    /// Whether one of them must not go to the node in question.
    is_bound: bool,
}

impl Offloading<'_> {
    /// The placement of the oldest task that could be given away, and for how many threads there is work.
    pub fn spare(&self) -> Option<(PlacementKey, u32)> {
        let queued = self.queue.oldest_first();
        // Each gets half of what is left. Rounding keeps the node from hearing of every change.
        let takers = queued.len().clamp(2, SEARCH_DEPTH).ilog2();
        let mut oldest = queued.take(SEARCH_DEPTH).copied().chain(self.running);
        let spare = oldest.find(|&key| !self.tree[key].has_children() && self.may_leave(key))?;
        Some((self.tree[spare].data.place, takers))
    }

    /// Half of the branches where the tree first divides, which likely hold half of its work.
    pub fn half(&self, place: PlacementKey) -> Option<Vec<TaskKey>> {
        let tree = self.tree;
        let tasks = tree.subtrees(&tree.roots());
        let branches = self.branches(&tasks, place);
        let runnable = self.queue.oldest_first().len();
        tasks.chunk_by(|&a, &b| tree[a].parent == tree[b].parent).find_map(|siblings| {
            let mut busy =
                Vec::from_iter(siblings.iter().copied().filter(|it| branches[it].runnable > 0));
            let half = busy.len().div_ceil(2);
            busy.retain(|&key| !branches[&key].is_bound && tree[key].data.place == place);
            busy.sort_by_key(|key| std::cmp::Reverse(branches[key].seniority));
            busy.truncate(half);
            let given: usize = busy.iter().map(|key| branches[key].runnable).sum();
            (1..runnable).contains(&given).then_some(busy)
        })
    }

    fn branches(&self, tasks: &[TaskKey], place: PlacementKey) -> HashMap<TaskKey, Branch> {
        let queued = self.queue.oldest_first();
        let seniorities = (1..=queued.len()).rev();
        let leaf = |(&key, seniority)| (key, Branch { runnable: 1, seniority, is_bound: false });
        let mut branches: HashMap<TaskKey, Branch> = queued.zip(seniorities).map(leaf).collect();
        for &key in tasks.iter().rev() {
            let (entry, branch) = (&self.tree[key], branches.entry(key).or_default());
            let fits = entry.data.place == place || entry.data.place == PlacementKey::default();
            branch.is_bound |= !fits || !self.may_leave(key);
            let branch = *branch;
            if let Some(parent) = entry.parent {
                let parent = branches.entry(parent).or_default();
                parent.runnable += branch.runnable;
                parent.seniority = parent.seniority.max(branch.seniority);
                parent.is_bound |= branch.is_bound;
            }
        }
        branches
    }

    /// A task that has failed stays for its forks, and so do the main task and one that need not run.
    fn may_leave(&self, key: TaskKey) -> bool {
        let entry = &self.tree[key];
        let is_main = self.has_main && entry.parent.is_none();
        let has_ended = entry.task.is_none() && self.running != Some(key);
        !is_main && !has_ended && !self.known_results.has(entry.data.id)
    }
}
