//! The fibers of a job whose threads have all stopped, seen as a task tree.

use super::{Fiber, Mailbox, SharedSegments};
use foldhash::HashMap;
use std::ops::DerefMut;
use std::sync::Arc;
use xvm_bytecode::Program;
use xvm_machine::state::Encoder;
use xvm_machine::{Fault, Lines, SegmentId, Task};
use xvm_scheduler::{SavedSegment, Segments, TaskTree, Wait, encode_image};

/// The tasks that a job leaves when it ends early. Dropping it frees them all, without recursion.
pub struct StoppedTasks {
    /// The runnable ones first, and each with the segment that it waits for.
    fibers: Vec<(Box<Fiber>, Option<SegmentId>)>,
}

impl StoppedTasks {
    pub fn new(runnable: impl Iterator<Item = Box<Fiber>>, segments: &SharedSegments) -> Self {
        let mut fibers = Vec::from_iter(runnable.map(|fiber| (fiber, None)));
        for (id, waiters) in segments
            .all()
            .into_iter()
            .flat_map(|mut shard| std::mem::take(&mut *shard).into_waiters())
        {
            fibers.extend(waiters.into_iter().map(|fiber| (fiber, Some(id.clone()))));
        }
        let joining = unpark_ancestors(fibers.iter_mut().map(|(fiber, _)| &mut **fiber));
        fibers.extend(joining.into_iter().map(|fiber| (fiber, None)));
        StoppedTasks { fibers }
    }

    /// Places `fault` where the first runnable task stands.
    pub fn blame_first(&mut self, fault: Fault) -> Fault {
        let tree = self.tree();
        match tree.iter().next().and_then(|(key, _)| Some((key, tree.task(key)?))) {
            Some((key, task)) => tree.trace(key, task.blame(fault)),
            None => fault,
        }
    }

    pub fn explain_deadlock(&mut self, program: &Program) -> (Fault, Lines) {
        self.tree().explain_deadlock(program).expect("a chain of joins ends at a TAKE")
    }

    fn tree(&mut self) -> TaskTree<(), &mut Task> {
        tree_of(self.fibers.iter_mut().map(|(fiber, id)| (&mut **fiber, id.as_ref())).collect())
    }
}

/// The job's image, without its inputs, which never change and are stored once. The job can go on.
pub fn encode_job<'a>(
    runnable: impl Iterator<Item = &'a mut Box<Fiber>>,
    shards: &mut [impl DerefMut<Target = Segments<Box<Fiber>>>],
) -> Encoder {
    let held = Vec::from_iter(shards.iter().flat_map(|shard| shard.share_held()));
    let mut fibers = Vec::from_iter(runnable.map(|fiber| (&mut **fiber, None)));
    let waiters = shards.iter_mut().flat_map(|shard| shard.waiters());
    fibers.extend(waiters.map(|(id, fiber)| (&mut **fiber, Some(id))));
    let mut joining = unpark_ancestors(fibers.iter_mut().map(|(fiber, _)| &mut **fiber));
    fibers.extend(joining.iter_mut().map(|fiber| (&mut **fiber, None)));

    let main = fibers.iter().position(|(fiber, _)| fiber.console.is_some());
    let main = main.expect("a job that goes on has a main task");
    let mut console = fibers[main].0.console.take().expect("it was just found");
    let inputs = std::mem::take(&mut console.inputs);
    let (mut to, tree) = (
        Encoder::default(),
        tree_of(fibers.iter_mut().map(|(fiber, id)| (&mut **fiber, *id)).collect()),
    );
    let held = held.iter().map(|it| SavedSegment {
        id: &it.id,
        values: &*it.values,
        takes: it.takes,
        data: (),
    });
    encode_image(&mut to, &tree, &tree.subtrees(&tree.roots()), held, &console);
    drop(tree);
    console.inputs = inputs;
    fibers[main].0.console = Some(console);
    for fiber in joining {
        assert!(fiber.park(None).is_none(), "no fork has ended meanwhile");
    }
    to
}

/// Every task that waits in a join is an ancestor of one that does not.
#[expect(clippy::vec_box, reason = "a fiber stays in its box")]
fn unpark_ancestors<'a>(fibers: impl Iterator<Item = &'a mut Fiber>) -> Vec<Box<Fiber>> {
    let unpark = |fiber: &mut Fiber| fiber.parent.as_mut().and_then(|parent| parent.unpark());
    let mut joining = Vec::new();
    for fiber in fibers {
        let mut ancestor = unpark(fiber);
        while let Some(mut fiber) = ancestor {
            ancestor = unpark(&mut fiber);
            joining.push(fiber);
        }
    }
    joining
}

fn tree_of<'a>(fibers: Vec<(&'a mut Fiber, Option<&SegmentId>)>) -> TaskTree<(), &'a mut Task> {
    let owners: HashMap<*const Mailbox, usize> = (fibers.iter().enumerate())
        .filter_map(|(position, (fiber, _))| Some((Arc::as_ptr(fiber.mailbox.as_ref()?), position)))
        .collect();
    let tasks = fibers.into_iter().map(|(fiber, awaited)| {
        fiber.collect();
        let parent = fiber.parent.as_ref();
        let parent = parent.and_then(|it| Some((*owners.get(&Arc::as_ptr(&it.mailbox))?, it.fork)));
        let wait = Wait::of(&fiber.task, awaited.cloned());
        (&mut fiber.task, parent, wait)
    });
    TaskTree::of_list(tasks).expect("each parent is among them")
}
