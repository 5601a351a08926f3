//! How a local job's threads hold its tasks. Each task belongs to one thread at a time, so a fork or
//! a join takes no lock on anything shared. Whenever the job is looked at as a whole, for a
//! checkpoint or an error, its fibers become a [`xvm_scheduler::TaskTree`].

mod fiber;
mod segments;
mod stopped;
mod tasks;

pub use fiber::{Fiber, Mailbox};
pub use segments::SharedSegments;
pub use stopped::{StoppedTasks, encode_job};
pub use tasks::Tasks;
