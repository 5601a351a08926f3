//! What local runs, a cluster and the debugger share: the tree of a job's tasks, the order in which
//! they run, the rule for a deadlock, the job's image, and the report of its error.
//! Nothing here starts a thread, reads a clock or does I/O.

#![forbid(unsafe_code)]

mod deadlock;
mod image;
mod pace;
mod queue;
mod report;
mod segments;
mod tree;

pub use image::{JobImage, Positions, SavedSegment, encode_image};
pub use pace::Pace;
pub use queue::{RunQueue, time_slice_length};
pub use report::{Report, describe_bytes};
pub use segments::Segments;
pub use tree::{Entry, TaskKey, TaskTree, Wait};

use xvm_bytecode::Program;
use xvm_machine::{Event, Host, Runner, Task};

/// Runs a task until its next event. It `has_waited` if its last was a join or a `TAKE`.
#[inline]
pub fn advance(
    task: &mut Task,
    has_waited: bool,
    program: &Program,
    runner: &mut dyn Runner,
    host: &mut dyn Host,
) -> Event {
    if let Err(exhausted) = task.unpack() {
        return exhausted.into();
    }
    // A join often waits again at once, which is not worth entering an engine for.
    if has_waited && let Err(event) = task.step(program, host) {
        return event;
    }
    runner.run(task, host)
}
