//! The tasks that a job leaves when it stops early, put back together as a tree.

use super::{Fiber, Mailbox, Segments};
use foldhash::HashMap;
use std::sync::Arc;
use xvm_bytecode::{ErrorKind, Program};
use xvm_machine::{Fault, Lines, Ordinal, Outcome, SegmentId};

/// Dropping it frees every task, without recursion.
pub struct Census {
    /// The runnable ones first.
    members: Vec<Member>,
}

struct Member {
    fiber: Box<Fiber>,
    awaited: Option<SegmentId>,
}

impl Census {
    pub fn new(
        runnable: impl Iterator<Item = Box<Fiber>>,
        segments: Segments<Box<Fiber>>,
    ) -> Census {
        let mut members: Vec<_> = runnable.map(|fiber| Member { fiber, awaited: None }).collect();
        for (id, waiters) in segments.into_waiters() {
            members.extend(
                waiters.into_iter().map(|fiber| Member { fiber, awaited: Some(id.clone()) }),
            );
        }
        // A task parked in a join is an ancestor of one of those.
        let mut next = 0;
        while let Some(Member { fiber, .. }) = members.get_mut(next) {
            let parent = fiber.parent.as_mut().and_then(|parent| parent.unpark());
            members.extend(parent.map(|fiber| Member { fiber, awaited: None }));
            next += 1;
        }
        Census { members }
    }

    /// Places `fault` where the first runnable task stands.
    pub fn blame_first(&self, fault: Fault) -> Fault {
        match self.members.first() {
            Some(first) => self.trace(0, first.fiber.task.blame(fault)),
            None => fault,
        }
    }

    /// Why every task waits: the first that has failed, or else the first that waits for a segment.
    /// With it come that task's lines, which were never joined.
    pub fn explain_deadlock(&mut self, program: &Program) -> (Fault, Lines) {
        let forks: HashMap<(*const Mailbox, Ordinal), usize> = (self.members.iter().enumerate())
            .filter_map(|(index, member)| Some((index, member.fiber.parent.as_ref()?)))
            .map(|(index, parent)| ((Arc::as_ptr(&parent.mailbox), parent.fork), index))
            .collect();
        let main = self.members.iter().position(|member| member.fiber.parent.is_none());
        let mut to_visit = Vec::from_iter(main.map(Visit::Waiting));
        let mut first_taker = None;
        while let Some(visit) = to_visit.pop() {
            let index = match visit {
                Visit::Waiting(index) => index,
                Visit::Failed { parent, fork } => return self.take_failure(parent, fork),
            };
            let Member { fiber, awaited } = &mut self.members[index];
            if first_taker.is_none() {
                first_taker = awaited.take().map(|id| (index, id));
            }
            fiber.collect();
            let Some(mailbox) = fiber.mailbox.as_ref().map(Arc::as_ptr) else { continue };
            let below = to_visit.len();
            to_visit.extend(fiber.task.open_forks().filter_map(|(fork, outcome)| match outcome {
                None => Some(Visit::Waiting(forks[&(mailbox, fork)])),
                Some(Outcome { result: Err(_), .. }) => Some(Visit::Failed { parent: index, fork }),
                Some(_) => None,
            }));
            to_visit[below..].reverse();
        }
        let (index, id) = first_taker.expect("a chain of joins ends at a TAKE");
        let segment = id.describe(program);
        let message = format!("every task is waiting, this one for segment {segment}");
        let task = &mut self.members[index].fiber.task;
        let (fault, lines) =
            (task.blame(Fault::new(ErrorKind::Deadlock, message)), task.take_lines());
        (self.trace(index, fault), lines)
    }

    fn take_failure(&mut self, parent: usize, fork: Ordinal) -> (Fault, Lines) {
        let task = &mut self.members[parent].fiber.task;
        let outcome =
            task.open_forks().find_map(|(open, outcome)| outcome.filter(|_| open == fork));
        let outcome = outcome.expect("the fork has ended");
        let lines = std::mem::take(&mut outcome.lines);
        let mut fault =
            std::mem::replace(&mut outcome.result, Ok(None)).expect_err("the fork has failed");
        fault.trail_mut().extend(task.hops_to_fork(fork));
        (self.trace(parent, fault), lines)
    }

    /// Adds the forks and calls that lead to a member, as far as its ancestors are alive.
    fn trace(&self, member: usize, mut fault: Fault) -> Fault {
        let owners: HashMap<*const Mailbox, &Fiber> = (self.members.iter())
            .filter_map(|Member { fiber, .. }| {
                Some((Arc::as_ptr(fiber.mailbox.as_ref()?), &**fiber))
            })
            .collect();
        let mut fiber = &*self.members[member].fiber;
        while let Some(parent) = &fiber.parent
            && let Some(&owner) = owners.get(&Arc::as_ptr(&parent.mailbox))
        {
            fault.trail_mut().extend(owner.task.hops_to_fork(parent.fork));
            fiber = owner;
        }
        fault
    }
}

enum Visit {
    Waiting(usize),
    Failed { parent: usize, fork: Ordinal },
}
