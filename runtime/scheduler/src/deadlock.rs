//! Which task is to blame when every task waits.

use crate::{TaskKey, TaskTree};
use foldhash::HashMap;
use std::borrow::BorrowMut;
use xvm_bytecode::{ErrorKind, Program};
use xvm_machine::{Fault, Lines, Ordinal, Task};

impl<D, T: BorrowMut<Task>> TaskTree<D, T> {
    /// The first task in program order that has failed, or else the first that waits for a segment.
    /// With its error come its lines, which were never joined. `None` if no task does either, or one
    /// is missing.
    pub fn explain_deadlock(&mut self, program: &Program) -> Option<(Fault, Lines)> {
        let fork_of = |(key, entry): (_, &crate::Entry<D, T>)| {
            entry.task.as_ref().and(entry.parent).map(|parent| ((parent, entry.ordinal), key))
        };
        let running: HashMap<(TaskKey, Ordinal), TaskKey> =
            self.iter().filter_map(fork_of).collect();
        let (mut to_visit, mut first_taker) = (vec![Visit::Waiting(self.main()?)], None);
        while let Some(visit) = to_visit.pop() {
            let key = match visit {
                Visit::Waiting(key) => key,
                Visit::Failed { parent, fork } => return self.take_failure(parent, fork),
            };
            first_taker = first_taker.or(self[key].wait.segment().map(|_| key));
            let below = to_visit.len();
            for (fork, outcome) in self.task_mut(key)?.open_forks() {
                to_visit.extend(match outcome {
                    None => Some(Visit::Waiting(*running.get(&(key, fork))?)),
                    Some(ended) => {
                        ended.result.is_err().then_some(Visit::Failed { parent: key, fork })
                    }
                });
            }
            to_visit[below..].reverse();
        }
        let key = first_taker?;
        let segment = self[key].wait.segment()?.describe(program);
        let message = format!("every task is waiting, this one for segment {segment}");
        let task = self.task_mut(key)?;
        let (fault, lines) =
            (task.blame(Fault::new(ErrorKind::Deadlock, message)), task.take_lines());
        Some((self.trace(key, fault), lines))
    }

    fn take_failure(&mut self, parent: TaskKey, fork: Ordinal) -> Option<(Fault, Lines)> {
        let task = self.task_mut(parent)?;
        let outcome =
            task.open_forks().find_map(|(open, outcome)| outcome.filter(|_| open == fork))?;
        let lines = std::mem::take(&mut outcome.lines);
        let mut fault = std::mem::replace(&mut outcome.result, Ok(None)).err()?;
        fault.trail_mut().extend(task.hops_to_fork(fork));
        Some((self.trace(parent, fault), lines))
    }
}

enum Visit {
    Waiting(TaskKey),
    Failed { parent: TaskKey, fork: Ordinal },
}
