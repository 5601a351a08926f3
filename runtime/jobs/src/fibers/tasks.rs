//! The fibers that a job starts or goes on with.

use super::{Fiber, Mailbox};
use foldhash::HashMap;
use std::sync::Arc;
use xvm_machine::{Console, Task};
use xvm_scheduler::{Entry, JobImage, Segments, TaskKey, Wait};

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

    pub fn of(JobImage { tasks, segments, mut console }: JobImage) -> Tasks {
        let (order, mut segments) = (tasks.runnable(), Segments::of(segments));
        let mut mailboxes = HashMap::<TaskKey, Arc<Mailbox>>::default();
        let (mut runnable, mut woken) = (HashMap::default(), Vec::new());
        for (key, Entry { task, parent, ordinal, wait, .. }) in tasks.into_entries() {
            let Some(mut task) = task else { continue };
            let has_forks = task.open_forks().next().is_some();
            let mut mailbox_of = |owner| mailboxes.entry(owner).or_default().clone();
            let mut fiber = match parent {
                None if task.is_main() => Fiber::main(*task, std::mem::take(&mut console)),
                _ => Fiber::forked(*task, ordinal, parent.map(&mut mailbox_of).unwrap_or_default()),
            };
            fiber.mailbox = has_forks.then(|| mailbox_of(key));
            fiber.has_waited = !matches!(wait, Wait::Nothing);
            match wait {
                Wait::Nothing => drop(runnable.insert(key, fiber)),
                Wait::Join => woken.extend(fiber.park(None)),
                Wait::Segment(id) => woken.extend(segments.wait(*id, fiber)),
            }
        }
        let ordered = order.iter().filter_map(|key| runnable.remove(key));
        Tasks { runnable: ordered.chain(woken).collect(), segments }
    }
}
