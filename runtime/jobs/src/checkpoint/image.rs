//! Reading the image of a job from a checkpoint of any format.

use xvm_machine::state::{DecodeError, Decoder, require};
use xvm_machine::{Console, Task};
use xvm_scheduler::{JobImage, SavedSegment, TaskTree, Wait};

/// `start` is the console that the job started with, which has its inputs.
pub fn decode(from: &mut Decoder, start: Console) -> Result<JobImage, DecodeError> {
    let mut image =
        if from.version() == 1 { decode_format_1(from)? } else { JobImage::decode(from)? };
    let tasks = &mut image.tasks;
    tasks.check_forks(std::iter::empty())?;
    require(tasks.iter().all(|(_, entry)| entry.task.is_some()), "a task is missing")?;
    let mains = tasks.iter().filter(|&(key, _)| tasks.task(key).is_some_and(Task::is_main));
    require(mains.count() == 1 && tasks.main().is_some(), "there is not one main task")?;
    image.console.inputs = start.inputs;
    Ok(image)
}

/// It has the segments first, and its tasks in no order.
fn decode_format_1(from: &mut Decoder) -> Result<JobImage, DecodeError> {
    let segments = from.list(SavedSegment::decode)?;
    let mut tasks = from.list(|from| {
        let (task, parent): (Box<Task>, _) = (from.get()?, from.plain()?);
        let wait = Wait::of(&task, from.get()?);
        Ok((task, parent, wait))
    })?;
    let tasks =
        TaskTree::of_list(tasks.drain()).ok_or(DecodeError::Malformed("a parent is missing"))?;
    Ok(JobImage { tasks, segments, console: from.get()? })
}
