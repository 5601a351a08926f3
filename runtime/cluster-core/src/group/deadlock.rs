//! Proves from the groups' records that every task of a job waits.
//!
//! Tasks are deterministic, so it does not matter how old a record is: if nothing that the saved
//! tasks wait for exists, then nothing ever will.

use super::image;
use super::interface::Archive;
use super::tasks::GroupTasks;
use crate::protocol::{Ending, GroupId, Key, Revision, Saved, TaskId, decode};
use bytes::Bytes;
use foldhash::HashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use xvm_bytecode::Program;
use xvm_machine::{Disk, Ordinal, Task};
use xvm_scheduler::{Entry, Report, TaskTree, Wait};

/// The hub's records, besides its pieces.
pub trait Records: Archive {
    /// The newest, which no other server of the hub has replaced.
    fn read(&mut self, key: Key) -> std::io::Result<Option<(Revision, Bytes)>>;
}

struct Waiter {
    task: Box<Task>,
    wait: Wait,
    parent: TaskId,
    ordinal: Ordinal,
}

/// `None` unless it is certain.
pub fn find_deadlock(program: &Arc<Program>, hub: &mut dyn Records) -> Option<Ending> {
    let (mut revisions, mut waiters) = (BTreeMap::new(), Vec::new());
    let mut to_visit = vec![(GroupId::MAIN, BTreeSet::new())];
    while let Some((group, expected)) = to_visit.pop() {
        let (revision, record) = hub.read(Key::Group(group)).ok()??;
        let Saved::Unfinished { package, is_stalled: true, .. } = decode(&record).ok()? else {
            return None;
        };
        let state = image::open(&package.image, program, hub).ok()?;
        let has_undelivered = state.tasks.results.iter().any(|(fork, _)| expected.contains(fork));
        let can_run = !state.tasks.tree.runnable().is_empty();
        if revisions.insert(group, revision).is_some() || can_run || has_undelivered {
            return None;
        }
        to_visit.extend(state.children.iter().map(|(&id, child)| (id, child.forks.clone())));
        waiters.extend(into_waiters(state.tasks));
    }
    let awaited = waiters.iter().filter_map(|waiter: &Waiter| waiter.wait.segment());
    for key in BTreeSet::from_iter(awaited.map(|id| Key::Segment(id.into()))) {
        hub.read(key).ok()?.is_none().then_some(())?;
    }
    // A segment is freed only after a newer checkpoint of its taker.
    for (group, revision) in revisions {
        (hub.read(Key::Group(group)).ok()??.0 == revision).then_some(())?;
    }
    let (fault, lines) = whole_tree(waiters)?.explain_deadlock(program)?;
    Some(Ending::failed(Report::new(program.clone(), fault).with_unjoined(&lines)))
}

fn into_waiters(tasks: GroupTasks) -> impl Iterator<Item = Waiter> {
    let parents = Vec::from_iter(tasks.tree.iter().map(|(_, entry)| tasks.id_of(entry.parent)));
    tasks.tree.into_entries().zip(parents).filter_map(|((_, entry), parent)| {
        let Entry { task, wait, ordinal, .. } = entry;
        let mut task = task?;
        // All of the job's cells together may not fit on one node.
        task.disk = Disk::default();
        Some(Waiter { task, wait, parent, ordinal })
    })
}

fn whole_tree(waiters: Vec<Waiter>) -> Option<TaskTree> {
    let ids = waiters.iter().map(|waiter| waiter.parent.child(waiter.ordinal));
    let positions: HashMap<TaskId, usize> = ids.zip(0..).collect();
    let mut tree =
        TaskTree::of_list(waiters.into_iter().map(|Waiter { task, wait, parent, ordinal }| {
            (task, positions.get(&parent).map(|&parent| (parent, ordinal)), wait)
        }))?;
    tree.check_forks(std::iter::empty()).ok().map(|()| tree)
}
