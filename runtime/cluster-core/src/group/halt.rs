//! Why a group stops on its node for good, and what that means for the job.

use super::interface::{JobContext, Overflow, Write};
use crate::protocol::Ending;
use std::io;
use xvm_bytecode::ErrorKind;
use xvm_machine::state::DecodeError;
use xvm_machine::{Fault, Task};
use xvm_scheduler::{Report, describe_bytes};

pub enum Halt {
    /// It has finished or left, or is not wanted.
    Gone,
    Failed(Ending),
    /// It needs more memory than the job may have here, at this instruction if that is known.
    OutOfMemory(Option<Fault>),
}

impl Halt {
    pub fn out_of_memory(job: &JobContext, task: Option<&Task>) -> Halt {
        let fault = Fault::new(ErrorKind::Limit, lack_of_memory(job));
        Halt::OutOfMemory(task.map(|task| task.blame(fault)))
    }

    /// For an image that does not open.
    pub fn refusing(job: &JobContext, error: DecodeError) -> Halt {
        match error {
            DecodeError::Exhausted => Halt::OutOfMemory(None),
            _ => Halt::Failed(Ending::failed(format_args!(
                "error[io]: {} refused a task's state: {error}",
                job.node
            ))),
        }
    }

    /// What the node must be told. Of the limits on memory, only the job's own ends it.
    pub fn into_write(self, job: &JobContext) -> Option<Write> {
        Some(match self {
            Halt::Gone => return None,
            Halt::Failed(ending) => Write::Failure(ending),
            Halt::OutOfMemory(_) if !has_own_limit(job) => {
                Write::Overflow(Overflow { memory: job.node_memory, reason: lack_of_memory(job) })
            }
            Halt::OutOfMemory(Some(fault)) => Write::Failure(report(job, fault)),
            Halt::OutOfMemory(None) => Write::Failure(Ending::limit(lack_of_memory(job))),
        })
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Halt {
        match error.kind() {
            io::ErrorKind::OutOfMemory => Halt::OutOfMemory(None),
            _ => Halt::Failed(Ending::failed(format_args!(
                "error[io]: cannot store a task: {error}"
            ))),
        }
    }
}

pub fn report(job: &JobContext, fault: Fault) -> Ending {
    Ending::failed(Report::new(job.program.clone(), fault))
}

fn has_own_limit(job: &JobContext) -> bool {
    job.spec.options.max_memory.is_some_and(|own| own <= job.node_memory)
}

fn lack_of_memory(job: &JobContext) -> String {
    let whose = if has_own_limit(job) { "" } else { "the worker's " };
    format!(
        "the job needs more than its {} of memory on {}; {whose}--max-memory sets that limit",
        describe_bytes(job.budget.limit()),
        job.node
    )
}
