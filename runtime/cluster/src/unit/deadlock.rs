//! Proves from the units' records that every task of a job waits, and says who is to blame.
//!
//! Tasks are deterministic, so it does not matter how old a record is: if nothing that the saved
//! tasks wait for exists, then nothing ever will.

use super::Archive;
use super::family::Member;
use super::image::Contents;
use crate::protocol::{Ending, Key, Revision, Saved, TaskId, UnitId, decode};
use bytes::Bytes;
use foldhash::HashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use xvm_bytecode::{ErrorKind, Program};
use xvm_jobs::Report;
use xvm_machine::{Disk, Fault, Lines, Ordinal, SegmentId, Task};

pub trait Records: Archive {
    /// The newest, which no other server of the hub has replaced.
    fn read(&mut self, key: Key) -> std::io::Result<Option<(Revision, Bytes)>>;
}

struct Waiter {
    task: Box<Task>,
    awaited: Option<SegmentId>,
    /// Its parent, and which fork of that it is.
    made_by: (TaskId, Ordinal),
}

/// `None` unless it is certain.
pub fn find_deadlock(program: &Arc<Program>, hub: &mut dyn Records) -> Option<Ending> {
    let mut revisions = BTreeMap::new();
    let mut waiters = HashMap::default();
    let mut to_visit = vec![(UnitId::MAIN, BTreeSet::new())];
    while let Some((unit, expected)) = to_visit.pop() {
        let (revision, record) = hub.read(Key::Unit(unit)).ok()??;
        let Saved::Unfinished { package, is_stalled: true, .. } = decode(&record).ok()? else {
            return None;
        };
        let (contents, runnable) = Contents::open(&package.image, program, hub).ok()?;
        let has_undelivered =
            contents.family.results.iter().any(|(fork, _)| expected.contains(fork));
        if revisions.insert(unit, revision).is_some() || !runnable.is_empty() || has_undelivered {
            return None;
        }
        to_visit.extend(contents.ties.iter().map(|(&id, tie)| (id, tie.forks.clone())));
        waiters.extend(into_waiters(contents));
    }
    let awaited = waiters.values().filter_map(|waiter: &Waiter| waiter.awaited.as_ref());
    for key in BTreeSet::from_iter(awaited.map(|id| Key::Segment(id.into()))) {
        hub.read(key).ok()?.is_none().then_some(())?;
    }
    // A segment is freed only after a newer checkpoint of its taker.
    for (unit, revision) in revisions {
        (hub.read(Key::Unit(unit)).ok()??.0 == revision).then_some(())?;
    }
    let (fault, lines) = blame(program, &mut waiters)?;
    Some(Ending::failed(Report::new(program.clone(), fault, lines.to_string())))
}

fn into_waiters(contents: Contents) -> impl Iterator<Item = (TaskId, Waiter)> {
    let Contents { family, segments, .. } = contents;
    let awaited = segments.awaited_by_task();
    let ties: Vec<_> = (family.iter())
        .map(|(slot, member)| (family.id_of(member.parent), awaited.get(&slot).copied().cloned()))
        .collect();
    family.into_members().zip(ties).filter_map(|(member, (parent, awaited))| {
        let Member { id, ordinal, task, .. } = member;
        let mut task = task?;
        // All of the job's cells together may not fit on one node.
        task.disk = Disk::default();
        Some((id, Waiter { task, awaited, made_by: (parent, ordinal) }))
    })
}

/// The first task that has failed, or else the first that waits for a segment, with its lines.
fn blame(program: &Program, waiters: &mut HashMap<TaskId, Waiter>) -> Option<(Fault, Lines)> {
    let mut to_visit = vec![(TaskId::JOB, 0)];
    let mut first_taker = None;
    while let Some((parent, fork)) = to_visit.pop() {
        let id = parent.child(fork);
        let Some(waiter) = waiters.get_mut(&id) else {
            let mut forks = waiters.get_mut(&parent)?.task.open_forks();
            let outcome = forks.find_map(|(open, outcome)| outcome.filter(|_| open == fork))?;
            let fault = std::mem::replace(&mut outcome.result, Ok(None)).err()?;
            let lines = std::mem::take(&mut outcome.lines);
            drop(forks);
            return Some((trace(waiters, (parent, fork), fault), lines));
        };
        if first_taker.is_none() {
            first_taker = waiter.awaited.take().map(|segment| (id, segment));
        }
        let below = to_visit.len();
        let forks = waiter.task.open_forks();
        let open =
            forks.filter(|(_, outcome)| outcome.as_ref().is_none_or(|it| it.result.is_err()));
        to_visit.extend(open.map(|(fork, _)| (id, fork)));
        to_visit[below..].reverse();
    }
    let (id, segment) = first_taker?;
    let Waiter { task, made_by, .. } = waiters.get_mut(&id)?;
    let message =
        format!("every task is waiting, this one for segment {}", segment.describe(program));
    let (fault, lines) = (task.blame(Fault::new(ErrorKind::Deadlock, message)), task.take_lines());
    let made_by = *made_by;
    Some((trace(waiters, made_by, fault), lines))
}

/// Adds the forks and calls that lead to a fork.
fn trace(
    waiters: &HashMap<TaskId, Waiter>,
    (mut parent, mut fork): (TaskId, Ordinal),
    mut fault: Fault,
) -> Fault {
    while let Some(waiter) = waiters.get(&parent) {
        fault.trail_mut().extend(waiter.task.hops_to_fork(fork));
        (parent, fork) = waiter.made_by;
    }
    fault
}
