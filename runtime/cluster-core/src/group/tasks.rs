//! A group's part of the job's task tree.

use crate::protocol::{PlacementKey, TaskId};
use serde::{Deserialize, Serialize};
use xvm_machine::{Ordinal, Outcome, Task};
use xvm_scheduler::{TaskKey, TaskTree};

/// The roots of the tree are forks of one task, which is in another group.
#[derive(Default)]
pub struct GroupTasks {
    pub tree: TaskTree<TaskNotes>,
    /// The parent of the roots.
    pub origin: TaskId,
    /// Of the roots that have ended.
    pub results: Vec<(Ordinal, Outcome)>,
}

/// What a cluster notes of each task.
#[derive(Serialize, Deserialize)]
pub struct TaskNotes {
    pub place: PlacementKey,
    /// How many `PUT`s and `TAKE`s it has done.
    operations: u64,
    #[serde(skip)]
    pub id: TaskId,
    /// Whether the instruction at `pc` has had to wait.
    #[serde(skip)]
    pub has_waited: bool,
}

impl GroupTasks {
    /// For a tree that has just been decoded, in which each task comes after its parent.
    pub fn of(tree: TaskTree<TaskNotes>, origin: TaskId, results: Vec<(Ordinal, Outcome)>) -> Self {
        let mut tasks = GroupTasks { tree, origin, results };
        for key in 0..tasks.tree.len() {
            tasks.tree[key].data.id =
                tasks.id_of(tasks.tree[key].parent).child(tasks.tree[key].ordinal);
        }
        tasks
    }

    /// `None` stands for the parent of the roots, here and below.
    pub fn id_of(&self, task: Option<TaskKey>) -> TaskId {
        task.map_or(self.origin, |task| self.tree[task].data.id)
    }

    #[inline]
    pub fn add(
        &mut self,
        parent: Option<TaskKey>,
        ordinal: Ordinal,
        place: PlacementKey,
        task: Task,
    ) -> TaskKey {
        let id = self.id_of(parent).child(ordinal);
        let notes = TaskNotes { place, operations: 0, id, has_waited: false };
        self.tree.add(parent, ordinal, Some(Box::new(task)), notes)
    }

    /// Gives the parent if it was waiting for just this.
    #[inline]
    pub fn deliver(
        &mut self,
        parent: Option<TaskKey>,
        fork: Ordinal,
        outcome: Outcome,
    ) -> Option<TaskKey> {
        let Some(parent) = parent else {
            self.results.push((fork, outcome));
            return None;
        };
        self.tree.deliver(parent, fork, outcome).then_some(parent)
    }

    /// Names the task's next `PUT` or `TAKE`, the same in every run.
    pub fn next_operation(&mut self, task: TaskKey) -> u64 {
        let notes = &mut self.tree[task].data;
        notes.operations = notes.operations.wrapping_add(1);
        notes.id.operation(notes.operations)
    }

    /// Has the roots ask for a node with at least so many MiB, also if they move on.
    pub fn require_memory(&mut self, mebibytes: u32) {
        for root in self.tree.roots() {
            let place = &mut self.tree[root].data.place;
            place.least_memory = place.least_memory.max(mebibytes);
        }
    }

    /// Some siblings that ask for other things of a node than the group's `place` does.
    pub fn misplaced(&self, place: PlacementKey) -> Option<(Vec<TaskKey>, PlacementKey)> {
        let tree = &self.tree;
        let first =
            tree.subtrees(&tree.roots()).into_iter().map(|key| &tree[key]).find(|entry| {
                let requires = entry.data.place.requires;
                entry.task.is_some()
                    && entry.parent.is_some()
                    && requires.is_some_and(|_| requires != place.requires)
            })?;
        let siblings = tree.iter().filter(|(_, entry)| {
            (entry.parent, entry.data.place) == (first.parent, first.data.place)
                && entry.task.is_some()
        });
        Some((siblings.map(|(key, _)| key).collect(), first.data.place))
    }
}
