//! All the tasks and segments of a job, as a checkpoint holds them.

use super::{Fiber, Mailbox, Segments};
use foldhash::{HashMap, HashSet};
use std::sync::Arc;
use xvm_machine::state::{DecodeError, Decoder, Encoder, require};
use xvm_machine::{ChargedVec, Console, Ordinal, SegmentId, Takes, Task, Values};

/// A job's tasks, ready to be run.
pub struct Tasks {
    /// The last runs first. The tasks that wait in a join are reached through their forks.
    #[expect(clippy::vec_box, reason = "a fiber moves between queues, and stays in its box")]
    pub runnable: Vec<Box<Fiber>>,
    pub segments: Segments<Box<Fiber>>,
}

impl Tasks {
    /// Those of a job that has not started.
    pub fn first(main: Task, console: Console) -> Tasks {
        Tasks { runnable: vec![Fiber::main(main, console)], segments: Segments::default() }
    }
}

/// A job's state between two instructions of each task, checked to be a tree.
pub struct Snapshot {
    /// Of those that can run, the last runs first.
    pub tasks: ChargedVec<SavedTask>,
    /// The segments that are held, each with the takes that it has left.
    pub segments: ChargedVec<(SegmentId, Values, Takes)>,
    /// Without the inputs, which never change and are stored once.
    console: Console,
}

pub struct SavedTask {
    pub task: Task,
    /// Its parent's position among the tasks, and which of that one's forks it is. The main task
    /// has none, and neither has one whose parent has failed.
    pub parent: Option<(usize, Ordinal)>,
    /// The segment that it waits for.
    pub awaited: Option<SegmentId>,
}

impl Snapshot {
    /// Encodes a job whose threads have all stopped, and leaves it able to go on.
    pub(crate) fn take<'a>(
        runnable: impl Iterator<Item = &'a mut Box<Fiber>>,
        segments: &mut Segments<Box<Fiber>>,
    ) -> Encoder {
        let mut to = Encoder::default();
        to.list(segments.held(), |to, (id, values, takes)| {
            to.put(id);
            to.put(values);
            to.put(&takes);
        });
        let mut fibers: Vec<_> = runnable.map(|fiber| (&mut **fiber, None)).collect();
        fibers.extend(segments.waiters().map(|(id, fiber)| (&mut **fiber, Some(id))));

        // A task parked in a join is an ancestor of one of those.
        let mut parked = Vec::new();
        for (fiber, _) in &mut fibers {
            let mut ancestor = fiber.parent.as_mut().and_then(|parent| parent.unpark());
            while let Some(mut fiber) = ancestor {
                ancestor = fiber.parent.as_mut().and_then(|parent| parent.unpark());
                parked.push(fiber);
            }
        }
        fibers.extend(parked.iter_mut().map(|fiber| (&mut **fiber, None)));
        encode_fibers(&mut fibers, &mut to);
        for fiber in parked {
            assert!(fiber.park(None).is_none(), "no fork has ended meanwhile");
        }
        to
    }

    pub(crate) fn decode(from: &mut Decoder) -> Result<Snapshot, DecodeError> {
        let segments = from.list(|from| Ok((from.get()?, from.get()?, from.get()?)))?;
        let tasks = from.list(|from| {
            Ok(SavedTask { task: from.get()?, parent: from.plain()?, awaited: from.get()? })
        })?;
        let mut snapshot = Snapshot { tasks, segments, console: from.get()? };
        require(snapshot.is_tree(), "the tasks and their open forks do not match")?;
        Ok(snapshot)
    }

    /// There is one main task, and one task for each fork that has not ended.
    fn is_tree(&mut self) -> bool {
        let mut unclaimed = HashSet::default();
        for (position, saved) in self.tasks.iter_mut().enumerate() {
            let running = saved.task.open_forks().filter(|(_, outcome)| outcome.is_none());
            unclaimed.extend(running.map(|(fork, _)| (position, fork)));
        }
        let mut claims = |saved: &SavedTask, fork: (usize, Ordinal)| {
            unclaimed.remove(&fork)
                && saved.task.fork_depth() == self.tasks[fork.0].task.fork_depth() + 1
        };
        self.tasks.iter().all(|saved| saved.parent.is_none_or(|fork| claims(saved, fork)))
            && unclaimed.is_empty()
            && self.tasks.iter().filter(|saved| saved.task.is_main()).count() == 1
    }

    pub(crate) fn take_segments<T>(&mut self) -> Segments<T> {
        let mut segments = Segments::default();
        self.segments.drain().for_each(|(id, values, takes)| _ = segments.put(id, values, takes));
        segments
    }

    /// `start` is the console that the job started with.
    pub(crate) fn take_console(&mut self, start: Console) -> Console {
        self.console.inputs = start.inputs;
        std::mem::take(&mut self.console)
    }

    pub(crate) fn into_tasks(mut self, start: Console) -> Tasks {
        let (mut runnable, mut segments) = (Vec::new(), self.take_segments());
        let mut console = self.take_console(start);
        let mut mailboxes = HashMap::<usize, Arc<Mailbox>>::default();
        for (position, SavedTask { mut task, parent, awaited }) in self.tasks.drain().enumerate() {
            let has_forks = task.open_forks().next().is_some();
            let mut mailbox_of = |owner| mailboxes.entry(owner).or_default().clone();
            let mut fiber = match parent {
                Some((parent, fork)) => Fiber::forked(task, fork, mailbox_of(parent)),
                None if task.is_main() => Fiber::main(task, std::mem::take(&mut console)),
                None => Fiber::forked(task, 0, Arc::default()),
            };
            fiber.mailbox = has_forks.then(|| mailbox_of(position));
            fiber.has_waited = awaited.is_some() || fiber.task.awaited_fork().is_some();
            runnable.extend(match awaited {
                Some(id) => segments.wait(id, fiber),
                None if fiber.has_waited => fiber.park(None),
                None => Some(fiber),
            });
        }
        Tasks { runnable, segments }
    }
}

/// Each comes with the segment that it waits for.
fn encode_fibers(fibers: &mut [(&mut Fiber, Option<&SegmentId>)], to: &mut Encoder) {
    let owners: HashMap<*const Mailbox, usize> = (fibers.iter().enumerate())
        .filter_map(|(position, (fiber, _))| Some((Arc::as_ptr(fiber.mailbox.as_ref()?), position)))
        .collect();
    to.plain(&fibers.len());
    for (fiber, awaited) in fibers.iter_mut() {
        fiber.collect();
        to.put(&fiber.task);
        to.plain(
            &fiber
                .parent
                .as_ref()
                .and_then(|parent| Some((owners.get(&Arc::as_ptr(&parent.mailbox))?, parent.fork))),
        );
        to.put(&awaited.cloned());
    }
    let console = fibers.iter_mut().find_map(|(fiber, _)| fiber.console.as_mut());
    let console = console.expect("a job that goes on has a main task");
    let inputs = std::mem::take(&mut console.inputs);
    to.put(console);
    console.inputs = inputs;
}
