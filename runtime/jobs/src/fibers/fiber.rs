//! A task as a thread holds it, and how its outcome reaches a parent on any thread.

use std::num::NonZeroU32;
use std::sync::{Arc, Mutex};
use xvm_bytecode::Pc;
use xvm_machine::budget::Charge;
use xvm_machine::lock;
use xvm_machine::{ChargedVec, Child, Console, Ordinal, Outcome, Task};

/// A task as the scheduler holds it. It is in one place at a time: on a thread, in a queue, among
/// the segments waiting for one, or waiting for a fork, with that fork or in its own mailbox.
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
    /// Its first instruction, which names it in a profile.
    pub entry: Pc,
    /// What names it in a trace.
    pub number: Option<NonZeroU32>,
    _charge: Charge,
}

pub struct Parent {
    pub mailbox: Arc<Mailbox>,
    /// Which of the parent's forks this task is.
    pub fork: Ordinal,
    /// The parent itself, if it came to wait for this task while that was next in the same queue.
    /// That is the usual case, and it takes no lock.
    carried: Option<Box<Fiber>>,
}

/// With a mailbox, a place in a queue or among the segments, and the allocator's headers.
const FIBER_BYTES: usize = size_of::<Fiber>() + 192;

impl Fiber {
    pub fn main(task: Task, console: Console) -> Box<Fiber> {
        Fiber::new(task, None, Some(Box::new(console)))
    }

    #[inline]
    pub fn child(child: Child, mailbox: Arc<Mailbox>) -> Box<Fiber> {
        let fork = child.ordinal;
        Fiber::forked(child.into_task(), fork, mailbox)
    }

    /// A task whose outcome goes to `mailbox`, as that of `fork`.
    #[inline]
    pub fn forked(task: Task, fork: Ordinal, mailbox: Arc<Mailbox>) -> Box<Fiber> {
        Fiber::new(task, Some(Parent { mailbox, fork, carried: None }), None)
    }

    #[inline]
    fn new(task: Task, parent: Option<Parent>, console: Option<Box<Console>>) -> Box<Fiber> {
        let _charge = Charge::new(FIBER_BYTES);
        Box::new(Fiber {
            entry: task.pc,
            task,
            parent,
            mailbox: None,
            console,
            has_waited: false,
            number: None,
            _charge,
        })
    }

    /// Hands the task the outcomes that arrived while it was not parked.
    pub fn collect(&mut self) {
        if let Some(mailbox) = &self.mailbox {
            lock(&mailbox.0).empty_into(&mut self.task);
        }
    }

    /// Parks a task that waits for a fork, or gives it back if that has ended meanwhile. `next` is
    /// the task that this thread will run next.
    #[inline]
    pub fn park(mut self: Box<Self>, next: Option<&mut Fiber>) -> Option<Box<Fiber>> {
        let mailbox = self.mailbox.as_ref().expect("a task that joins has forked");
        if let Some(parent) = next.and_then(|next| next.parent.as_mut())
            && Arc::ptr_eq(&parent.mailbox, mailbox)
            && self.task.awaited_fork() == Some(parent.fork)
        {
            parent.carried = Some(self);
            return None;
        }
        let mailbox = mailbox.clone();
        let mut contents = lock(&mailbox.0);
        contents.empty_into(&mut self.task);
        if self.task.awaited_fork().is_none() {
            return Some(self);
        }
        contents.parked = Some(self);
        None
    }
}

/// Where a task's forks leave their outcomes.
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
    pub fn deliver(&mut self, outcome: Outcome) -> Option<Box<Fiber>> {
        if let Some(mut parent) = self.carried.take() {
            parent.task.deliver(self.fork, outcome);
            return Some(parent);
        }
        let mut contents = lock(&self.mailbox.0);
        match &mut contents.parked {
            Some(parent) => parent.task.deliver(self.fork, outcome),
            None => contents.outcomes.push((self.fork, outcome)),
        }
        contents.parked.take_if(|parent| parent.task.awaited_fork().is_none())
    }

    /// Takes the parent if it is parked. This is how a job that ends early frees its tasks one by
    /// one: a parked task and its mailbox hold each other, and a chain would be dropped recursively.
    pub fn unpark(&mut self) -> Option<Box<Fiber>> {
        self.carried.take().or_else(|| lock(&self.mailbox.0).parked.take())
    }
}
