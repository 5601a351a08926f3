//! All of a group that outlasts the node it is on.

use super::children::{RemoteChild, RemoteChildren};
use super::results::ResultSet;
use super::segments::GroupSegments;
use super::tasks::GroupTasks;
use crate::protocol::{GroupId, Image, Package, PlacementKey, Tally};
use foldhash::HashSet;
use xvm_machine::Console;
use xvm_machine::state::{DecodeError, require};
use xvm_scheduler::TaskKey;

#[derive(Default)]
pub struct GroupState {
    pub tasks: GroupTasks,
    /// Of its roots.
    pub place: PlacementKey,
    pub children: RemoteChildren,
    pub segments: GroupSegments,
    pub tally: Tally,
    pub console: Console,
    /// How many bytes of output have been sent.
    pub output_len: u64,
}

impl GroupState {
    pub fn is_finished(&self) -> bool {
        self.tasks.tree.is_empty() && self.children.is_empty()
    }

    pub fn add_child(&mut self, id: GroupId, child: RemoteChild) {
        child.parent.inspect(|&parent| self.tasks.tree.add_remote_child(parent));
        self.children.insert(id, child);
    }

    /// Whether `task` and its descendants are all of the group.
    pub fn is_all(&self, task: TaskKey) -> bool {
        self.tasks.tree.roots() == [task]
            && self.children.values().all(|child| child.parent.is_some())
    }

    /// The remote children of some tasks.
    pub fn children_of(&self, tasks: &[TaskKey]) -> Vec<GroupId> {
        let parents =
            tasks.iter().copied().filter(|&key| self.tasks.tree[key].has_remote_children());
        let parents = HashSet::from_iter(parents);
        if parents.is_empty() {
            return Vec::new();
        }
        let is_theirs = |child: &RemoteChild| child.parent.is_some_and(|it| parents.contains(&it));
        self.children.iter().filter(|(_, child)| is_theirs(child)).map(|(&id, _)| id).collect()
    }

    /// Replaces `part` by the new remote child `id`, which starts from `image`, and gives its package.
    pub fn replace_by_child(
        &mut self,
        part: &Part,
        id: GroupId,
        place: PlacementKey,
        image: Image,
    ) -> Package {
        let tree = &self.tasks.tree;
        let forks = part.roots.iter().map(|&root| tree[root].ordinal).collect();
        let child = RemoteChild::new(tree[part.roots[0]].parent, place, image, forks);
        let package = child.package();
        self.add_child(id, child);
        part.children.iter().for_each(|id| drop(self.children.remove(id)));
        part.tasks.iter().rev().for_each(|&key| _ = self.tasks.tree.remove(key));
        package
    }

    /// Delivers the outcomes of a remote child, and gives `wake` each task that was waiting for one.
    pub fn receive_results(
        &mut self,
        from: GroupId,
        mut results: ResultSet,
        is_final: bool,
        mut wake: impl FnMut(TaskKey),
    ) -> Result<(), DecodeError> {
        let Some(child) = self.children.get_mut(&from) else { return Ok(()) };
        let parent = child.parent;
        for (fork, outcome) in results.outcomes.drain().filter(|(fork, _)| child.forks.remove(fork))
        {
            self.tasks.deliver(parent, fork, outcome).into_iter().for_each(&mut wake);
        }
        if is_final {
            require(child.forks.is_empty(), "an outcome is missing")?;
            self.children.remove(&from);
            parent.inspect(|&parent| self.tasks.tree.remove_remote_child(parent));
            self.tally.add(results.tally);
            self.segments.taken.extend(results.taken.drain());
        }
        Ok(())
    }
}

/// What is split off as a new group.
pub struct Part<'a> {
    /// They are siblings.
    pub roots: &'a [TaskKey],
    /// The roots and their descendants, each after its parent.
    pub tasks: &'a [TaskKey],
    /// The remote children of those, whose supervision goes with them.
    pub children: Vec<GroupId>,
}
