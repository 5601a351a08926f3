//! A task with its ties to the others, and how outcomes reach a parent.

use super::lock;
use std::sync::{Arc, Mutex};
use xvm_machine::budget::Charge;
use xvm_machine::{ChargedVec, Child, Console, Ordinal, Outcome, Task};

/// A task as the scheduler holds it. It is in one place at a time: on a thread, in a queue, in its
/// own mailbox waiting for a fork, or among the segments waiting for one.
pub struct Fiber {
    pub task: Task,
    /// The main task has none.
    pub parent: Option<Parent>,
    /// Made by the task's first fork.
    pub mailbox: Option<Arc<Mailbox>>,
    /// Only the main task has one.
    pub console: Option<Box<Console>>,
    /// Whether the instruction at `pc` has had to wait.
    pub has_waited: bool,
    _charge: Charge,
}

pub struct Parent {
    pub mailbox: Arc<Mailbox>,
    /// Which of the parent's forks this task is.
    pub fork: Ordinal,
}

/// With a mailbox, a place in a queue or among the segments, and the allocator's headers.
const FIBER_BYTES: usize = size_of::<Fiber>() + 192;

impl Fiber {
    pub fn main(task: Task, console: Console) -> Box<Fiber> {
        Fiber::new(task, None, Some(Box::new(console)))
    }

    #[inline]
    pub fn child(child: Child, mailbox: Arc<Mailbox>) -> Box<Fiber> {
        let parent = Parent { mailbox, fork: child.ordinal };
        Fiber::new(child.into_task(), Some(parent), None)
    }

    #[inline]
    fn new(task: Task, parent: Option<Parent>, console: Option<Box<Console>>) -> Box<Fiber> {
        let _charge = Charge::new(FIBER_BYTES);
        Box::new(Fiber { task, parent, mailbox: None, console, has_waited: false, _charge })
    }

    /// Hands the task the outcomes that arrived while it was not parked.
    pub fn collect(&mut self) {
        if let Some(mailbox) = &self.mailbox {
            lock(&mailbox.0).empty_into(&mut self.task);
        }
    }

    /// Parks a task that waits for a fork, or gives it back if that has ended meanwhile.
    #[inline]
    pub fn park(mut self: Box<Self>) -> Option<Box<Fiber>> {
        let mailbox = self.mailbox.clone().expect("a task that joins has forked");
        let mut contents = lock(&mailbox.0);
        contents.empty_into(&mut self.task);
        if !self.task.awaits_fork() {
            return Some(self);
        }
        contents.parked = Some(self);
        None
    }
}

/// Where a task's forks leave their outcomes. It has no tie to the task's own parent, so dropping a
/// chain of any depth never recurses.
#[derive(Default)]
pub struct Mailbox(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    outcomes: ChargedVec<(Ordinal, Outcome)>,
    parked: Option<Box<Fiber>>,
}

impl Contents {
    #[inline]
    fn empty_into(&mut self, task: &mut Task) {
        self.outcomes.drain().for_each(|(fork, outcome)| task.deliver(fork, outcome));
    }
}

impl Parent {
    /// Gives the parent back if it was waiting for just this.
    #[inline]
    pub fn deliver(&self, outcome: Outcome) -> Option<Box<Fiber>> {
        let mut contents = lock(&self.mailbox.0);
        match &mut contents.parked {
            Some(parent) => parent.task.deliver(self.fork, outcome),
            None => contents.outcomes.push((self.fork, outcome)),
        }
        contents.parked.take_if(|parent| !parent.task.awaits_fork())
    }

    /// Takes the parent if it is parked. A parked task and its mailbox hold each other, so this is
    /// also how a job that ends early frees them.
    pub fn unpark(&self) -> Option<Box<Fiber>> {
        lock(&self.mailbox.0).parked.take()
    }
}
