//! A job's tasks as a tree of forks, and how outcomes reach their parents.

use slab::Slab;
use std::borrow::BorrowMut;
use std::ops::{Index, IndexMut};
use xvm_machine::budget::Charge;
use xvm_machine::{Fault, Hop, Ordinal, Outcome, SegmentId, Task};

/// Names a task for as long as it is in its tree.
pub type TaskKey = usize;

/// Tasks, each below the one that forked it. There may be several roots: on a cluster the forks of
/// a task that is elsewhere, and in a local job the forks of one that has failed.
///
/// `D` is what the tree's user notes of each task, and `T` owns or borrows a task.
pub struct TaskTree<D = (), T = Box<Task>> {
    entries: Slab<Entry<D, T>>,
}

/// One task in a [`TaskTree`].
pub struct Entry<D = (), T = Box<Task>> {
    pub parent: Option<TaskKey>,
    /// Which of its parent's forks it is.
    pub ordinal: Ordinal,
    /// `None` while it runs, and once it has ended. One that fails stays while it has children.
    pub task: Option<T>,
    pub wait: Wait,
    pub data: D,
    children: usize,
    /// In how many other trees it has forks.
    remote_children: usize,
    _charge: Charge,
}

/// What a task waits for.
#[derive(Default)]
pub enum Wait {
    #[default]
    Nothing,
    Join,
    Segment(Box<SegmentId>),
}

impl Wait {
    /// For a task that has stopped, and was refused this segment if any.
    pub fn of(task: &Task, awaited: Option<SegmentId>) -> Wait {
        match awaited {
            _ if task.awaited_fork().is_some() => Wait::Join,
            Some(id) => Wait::Segment(id.into()),
            None => Wait::Nothing,
        }
    }

    pub fn segment(&self) -> Option<&SegmentId> {
        match self {
            Wait::Segment(id) => Some(id),
            Wait::Nothing | Wait::Join => None,
        }
    }
}

impl<D, T> Default for TaskTree<D, T> {
    fn default() -> Self {
        TaskTree { entries: Slab::new() }
    }
}

impl<T: BorrowMut<Task>> TaskTree<(), T> {
    /// From tasks in any order, each with the position of its parent and which fork of that it is.
    /// A task's key is its position. `None` if a parent is not among them.
    pub fn of_list(
        tasks: impl IntoIterator<Item = (T, Option<(usize, Ordinal)>, Wait)>,
    ) -> Option<Self> {
        let (mut tree, mut parents) = (TaskTree::default(), Vec::new());
        for (task, parent, wait) in tasks {
            // Any number will do for a root, if no other has it.
            let ordinal = parent.map_or(tree.len() as Ordinal, |(_, fork)| fork);
            let key = tree.add(None, ordinal, Some(task), ());
            (tree[key].parent, tree[key].wait) = (parent.map(|(parent, _)| parent), wait);
            parents.extend(tree[key].parent);
        }
        for parent in parents {
            tree.entries.get_mut(parent)?.children += 1;
        }
        Some(tree)
    }
}

impl<D, T: BorrowMut<Task>> TaskTree<D, T> {
    /// With room for the slab to grow, a place in a queue, and the allocator's header.
    const ENTRY_BYTES: usize = size_of::<Task>() + 2 * size_of::<Entry<D, T>>() + 32;

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (TaskKey, &Entry<D, T>)> {
        self.entries.iter()
    }

    pub fn into_entries(self) -> impl Iterator<Item = (TaskKey, Entry<D, T>)> {
        self.entries.into_iter()
    }

    pub fn task(&self, key: TaskKey) -> Option<&Task> {
        self[key].task.as_ref().map(T::borrow)
    }

    #[inline]
    pub fn task_mut(&mut self, key: TaskKey) -> Option<&mut Task> {
        self[key].task.as_mut().map(T::borrow_mut)
    }

    #[inline]
    pub fn add(
        &mut self,
        parent: Option<TaskKey>,
        ordinal: Ordinal,
        task: Option<T>,
        data: D,
    ) -> TaskKey {
        if let Some(parent) = parent {
            self[parent].children += 1;
        }
        let (wait, _charge) = (Wait::Nothing, Charge::new(Self::ENTRY_BYTES));
        let entry =
            Entry { parent, ordinal, task, wait, data, children: 0, remote_children: 0, _charge };
        self.entries.insert(entry)
    }

    /// Hands a task the outcome of one of its forks, and says whether it was waiting for just that.
    #[inline]
    pub fn deliver(&mut self, parent: TaskKey, fork: Ordinal, outcome: Outcome) -> bool {
        let entry = &mut self[parent];
        let Some(task) = entry.task.as_mut().map(T::borrow_mut) else { return false };
        task.deliver(fork, outcome);
        let wakes = matches!(entry.wait, Wait::Join) && task.awaited_fork().is_none();
        if wakes {
            entry.wait = Wait::Nothing;
        }
        wakes
    }

    /// Removes a task that has ended unless it has children, and the ancestors that stayed only for it.
    #[inline]
    pub fn prune(&mut self, key: TaskKey) {
        let mut next = Some(key);
        while let Some(key) = next
            && let Entry { task: None, children: 0, remote_children: 0, .. } = self[key]
        {
            next = self.remove(key);
        }
    }

    /// Gives its parent. Its children must have gone before it.
    #[inline]
    pub fn remove(&mut self, key: TaskKey) -> Option<TaskKey> {
        let parent = self.entries.remove(key).parent?;
        self[parent].children -= 1;
        Some(parent)
    }

    /// Notes that some forks of `parent` are in another tree.
    pub fn add_remote_child(&mut self, parent: TaskKey) {
        self[parent].remote_children += 1;
    }

    pub fn remove_remote_child(&mut self, parent: TaskKey) {
        self[parent].remote_children -= 1;
        self.prune(parent);
    }

    pub fn roots(&self) -> Vec<TaskKey> {
        self.iter().filter(|(_, entry)| entry.parent.is_none()).map(|(key, _)| key).collect()
    }

    /// The task that the job began with, if it is here.
    pub fn main(&self) -> Option<TaskKey> {
        self.roots().into_iter().find(|&root| self.task(root).is_some_and(Task::is_main))
    }

    /// `roots` and all of their descendants, level by level, with siblings together.
    pub fn subtrees(&self, roots: &[TaskKey]) -> Vec<TaskKey> {
        let mut keys = roots.to_vec();
        if roots.iter().all(|&root| self[root].children == 0) {
            return keys;
        }
        let mut first_child = vec![None; self.entries.capacity()];
        let mut next_sibling = first_child.clone();
        for (key, entry) in self.entries.iter().rev() {
            next_sibling[key] = entry.parent.and_then(|parent| first_child[parent].replace(key));
        }
        let mut next = 0;
        while let Some(&key) = keys.get(next) {
            keys.extend(std::iter::successors(first_child[key], |&child| next_sibling[child]));
            next += 1;
        }
        keys
    }

    /// Every task as a reader expects them: the main one first, and each before its forks, in order.
    pub fn in_program_order(&self) -> Vec<TaskKey> {
        let main = self.main();
        let mut sorted = Vec::from_iter(self.iter().map(|(key, _)| key));
        sorted.sort_by_key(|&key| (self[key].parent, Some(key) != main, self[key].ordinal));
        let children = |parent| {
            let start = sorted.partition_point(|&key| self[key].parent < parent);
            sorted[start..sorted.partition_point(|&key| self[key].parent <= parent)].iter().rev()
        };
        let (mut ordered, mut to_visit) = (Vec::new(), Vec::from_iter(children(None)));
        while let Some(&key) = to_visit.pop() {
            ordered.push(key);
            to_visit.extend(children(Some(key)));
        }
        ordered
    }

    /// The tasks that can run, the one to run first last: deeper ones go first, and of siblings the earlier.
    pub fn runnable(&self) -> Vec<TaskKey> {
        let mut keys = self.subtrees(&self.roots());
        keys.retain(|&key| self[key].task.is_some() && matches!(self[key].wait, Wait::Nothing));
        for siblings in keys.chunk_by_mut(|&a, &b| self[a].parent == self[b].parent) {
            siblings.sort_by_key(|&key| std::cmp::Reverse(self[key].ordinal));
        }
        keys
    }

    /// The forks and calls that lead to a task, innermost first, each with the task that made it. It
    /// ends at an ancestor that has failed or is in another tree.
    pub fn hops_to(&self, key: TaskKey) -> impl Iterator<Item = (TaskKey, Hop)> {
        let ancestors = std::iter::successors(Some(key), |&key| self[key].parent);
        let forks = ancestors.map_while(|key| {
            let parent = self[key].parent?;
            Some(self.task(parent)?.hops_to_fork(self[key].ordinal).map(move |hop| (parent, hop)))
        });
        forks.flatten()
    }

    /// Adds to an error of the task `key` how the job came to that task.
    pub fn trace(&self, key: TaskKey, mut fault: Fault) -> Fault {
        fault.trail_mut().extend(self.hops_to(key).map(|(_, hop)| hop));
        fault
    }
}

impl<D, T> Entry<D, T> {
    pub fn has_children(&self) -> bool {
        self.children > 0
    }

    pub fn has_remote_children(&self) -> bool {
        self.remote_children > 0
    }
}

impl<D, T> Index<TaskKey> for TaskTree<D, T> {
    type Output = Entry<D, T>;

    #[inline]
    fn index(&self, key: TaskKey) -> &Entry<D, T> {
        &self.entries[key]
    }
}

impl<D, T> IndexMut<TaskKey> for TaskTree<D, T> {
    #[inline]
    fn index_mut(&mut self, key: TaskKey) -> &mut Entry<D, T> {
        &mut self.entries[key]
    }
}
