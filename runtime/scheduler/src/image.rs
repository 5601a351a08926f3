//! A job's state between two instructions of each task, as it is stored and sent.

use crate::{TaskKey, TaskTree, Wait};
use foldhash::{HashMap, HashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::borrow::BorrowMut;
use xvm_machine::state::{DecodeError, Decoder, Encoder, require};
use xvm_machine::{ChargedVec, Console, Ordinal, SegmentId, Takes, Task, Values};

/// What a checkpoint holds of a job, and a cluster of each of its parts. A cluster notes `D` of
/// each task and `S` of each segment.
pub struct JobImage<D = (), S = ()> {
    pub tasks: TaskTree<D>,
    pub segments: ChargedVec<SavedSegment<S>>,
    pub console: Console,
}

/// A segment that has been put, and is still to be taken.
pub struct SavedSegment<S = (), Id = SegmentId, V = Values> {
    pub id: Id,
    pub values: V,
    pub takes: Takes,
    pub data: S,
}

/// The key that each task will have once its image is decoded.
pub type Positions = HashMap<TaskKey, TaskKey>;

/// Adds an image with the tasks `keys`, of which each comes after its parent or is a root. It shares
/// their pages, and they can go on.
pub fn encode_image<'a, D: Serialize, T: BorrowMut<Task>, S: Serialize>(
    to: &mut Encoder,
    tasks: &TaskTree<D, T>,
    keys: &[TaskKey],
    segments: impl Iterator<Item = SavedSegment<S, &'a SegmentId, &'a Values>> + Clone,
    console: &Console,
) -> Positions {
    let positions: Positions = keys.iter().copied().zip(0..).collect();
    to.list(keys.iter(), |to, &key| {
        let entry = &tasks[key];
        let parent = entry.parent.and_then(|parent| positions.get(&parent));
        to.plain(&(parent, entry.ordinal, &entry.data, entry.task.is_some()));
        entry.task.iter().for_each(|task| to.put::<Task>(task.borrow()));
        to.put(&entry.wait.segment().cloned());
    });
    to.list(segments, |to, SavedSegment { id, values, takes, data }| {
        to.put(id);
        to.put(values);
        to.put(&takes);
        to.plain(&data);
    });
    to.put(console);
    positions
}

impl<D: DeserializeOwned, S: DeserializeOwned> JobImage<D, S> {
    /// The caller must still [check the forks](TaskTree::check_forks).
    pub fn decode(from: &mut Decoder) -> Result<Self, DecodeError> {
        let tasks = TaskTree::decode(from)?;
        Ok(JobImage { tasks, segments: from.list(SavedSegment::decode)?, console: from.get()? })
    }
}

impl<S: DeserializeOwned> SavedSegment<S> {
    pub fn decode(from: &mut Decoder) -> Result<Self, DecodeError> {
        Ok(SavedSegment {
            id: from.get()?,
            values: from.get()?,
            takes: from.get()?,
            data: from.plain()?,
        })
    }
}

impl<D: DeserializeOwned> TaskTree<D> {
    /// The first part of an image.
    pub fn decode(from: &mut Decoder) -> Result<Self, DecodeError> {
        let mut tree = TaskTree::default();
        for _ in 0..from.count()? {
            let (parent, ordinal, data): (Option<TaskKey>, _, _) = from.plain()?;
            require(parent.is_none_or(|parent| parent < tree.len()), "a parent is missing")?;
            let (task, awaited): (Option<Box<Task>>, _) = (from.get()?, from.get()?);
            let wait = task.as_ref().map(|task| Wait::of(task, awaited)).unwrap_or_default();
            let key = tree.add(parent, ordinal, task, data);
            tree[key].wait = wait;
        }
        Ok(tree)
    }
}

impl<D> TaskTree<D> {
    /// Checks that each fork that has not ended is exactly one task: one that is here, or one of
    /// `remote`, which gives the parent and the ordinal of each that is not.
    pub fn check_forks(
        &mut self,
        remote: impl Iterator<Item = (Option<TaskKey>, Ordinal)>,
    ) -> Result<(), DecodeError> {
        let mut running = 0;
        for key in Vec::from_iter(self.iter().map(|(key, _)| key)) {
            let forks = self.task_mut(key).into_iter().flat_map(Task::open_forks);
            running += forks.filter(|(_, outcome)| outcome.is_none()).count();
        }
        let here = self.iter().filter_map(|(_, entry)| {
            Some((entry.parent, entry.ordinal, Some(entry.task.as_ref()?.fork_depth())))
        });
        let (mut seen, mut matched) = (HashSet::default(), 0);
        for (parent, fork, depth) in here.chain(remote.map(|(parent, fork)| (parent, fork, None))) {
            require(seen.insert((parent, fork)), "two tasks are the same fork")?;
            if let Some(parent) = parent.and_then(|parent| self.task(parent)) {
                let is_below = depth.is_none_or(|depth| depth == parent.fork_depth() + 1);
                let is_fork = is_below && parent.is_running_fork(fork);
                require(is_fork, "a task is not an open fork of its parent")?;
                matched += 1;
            }
        }
        require(matched == running, "an open fork has no task")
    }
}
