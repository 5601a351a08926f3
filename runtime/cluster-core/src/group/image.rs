//! A group as it travels and is saved: the image that a checkpoint would have of its tasks, and then
//! how they belong to the rest of the job.

use super::children::RemoteChild;
use super::interface::Archive;
use super::segments::{GroupSegments, SegmentNotes};
use super::state::{GroupState, Part};
use super::tasks::{GroupTasks, TaskNotes};
use crate::protocol::{GroupId, Image, PlacementKey, Taken, Tally, TaskId};
use std::collections::BTreeSet;
use xvm_bytecode::Program;
use xvm_machine::state::{DecodeError, Decoder, Encoder, require};
use xvm_machine::{ChargedVec, Console, Ordinal, Outcome, Task};
use xvm_scheduler::{JobImage, SavedSegment, TaskKey, TaskTree, encode_image};

type GroupImage = JobImage<TaskNotes, SegmentNotes>;
type StoredChild = (GroupId, Option<TaskKey>, PlacementKey, Image, BTreeSet<Ordinal>);

/// What follows the image.
#[derive(Default)]
struct Links {
    origin: TaskId,
    children: ChargedVec<StoredChild>,
    results: ChargedVec<(Ordinal, Outcome)>,
    taken: ChargedVec<Taken>,
    is_alone: bool,
    tally: Tally,
    output_len: u64,
}

/// The group of a job that has not started.
pub fn first_image(program: &Program, seed: u64, console: Console) -> Encoder {
    let mut state =
        GroupState { console, segments: GroupSegments::alone(), ..GroupState::default() };
    state.tasks.add(None, 0, PlacementKey::default(), Task::main(program, seed));
    encode(&state, Encoder::default())
}

pub fn encode(state: &GroupState, to: Encoder) -> Encoder {
    let (tree, children) = (&state.tasks.tree, Vec::from_iter(state.children.keys().copied()));
    let tasks = tree.subtrees(&tree.roots());
    write(state, &tasks, &children, state.tasks.origin, state, to)
}

pub fn encode_part(state: &GroupState, part: &Part, to: Encoder) -> Encoder {
    let origin = state.tasks.id_of(state.tasks.tree[part.roots[0]].parent);
    write(state, part.tasks, &part.children, origin, &GroupState::default(), to)
}

/// The `tasks` and `children` are those of `state`, and all else is that of `rest`.
fn write(
    state: &GroupState,
    tasks: &[TaskKey],
    children: &[GroupId],
    origin: TaskId,
    rest: &GroupState,
    mut to: Encoder,
) -> Encoder {
    let positions =
        encode_image(&mut to, &state.tasks.tree, tasks, rest.segments.unstored(), &rest.console);
    to.plain(&origin);
    to.list(children.iter(), |to, id| {
        let RemoteChild { parent, place, start, forks, .. } = &state.children[id];
        to.plain(&(id, parent.and_then(|parent| positions.get(&parent)), place, start, forks));
    });
    to.list(rest.tasks.results.iter(), super::results::encode_outcome);
    to.list(rest.segments.taken.iter(), Encoder::plain);
    to.plain(&(rest.segments.is_alone(), &rest.tally, rest.output_len));
    to
}

pub fn open(
    image: &Image,
    program: &Program,
    archive: &mut dyn Archive,
) -> Result<GroupState, DecodeError> {
    let mut from = archive.open(image, program)?;
    let (JobImage { mut tasks, segments, console }, mut links) = match from.version() {
        1 => read_format_1(&mut from)?,
        _ => read(&mut from)?,
    };
    from.finish()?;
    let has_parent = |child: &StoredChild| child.1.is_none_or(|parent| parent < tasks.len());
    require(links.children.iter().all(has_parent), "a parent is missing")?;
    let remote =
        links.children.iter().flat_map(|child| child.4.iter().map(|&fork| (child.1, fork)));
    tasks.check_forks(remote)?;
    let mut state = GroupState {
        segments: GroupSegments::of(
            segments,
            &tasks,
            links.taken.drain().collect(),
            links.is_alone,
        )?,
        tasks: GroupTasks::of(tasks, links.origin, links.results.drain().collect()),
        tally: links.tally,
        console,
        output_len: links.output_len,
        ..GroupState::default()
    };
    for (id, parent, place, start, forks) in links.children.drain() {
        require(!state.children.contains_key(&id), "a group is named twice")?;
        state.add_child(id, RemoteChild::new(parent, place, start, forks));
    }
    Ok(state)
}

fn read(from: &mut Decoder) -> Result<(GroupImage, Links), DecodeError> {
    let image = JobImage::decode(from)?;
    let (origin, children) = (from.plain()?, from.list(Decoder::plain)?);
    let (results, taken) = (from.list(super::results::decode_outcome)?, from.list(Decoder::plain)?);
    let (is_alone, tally, output_len) = from.plain()?;
    Ok((image, Links { origin, children, results, taken, is_alone, tally, output_len }))
}

/// It has the same parts in another order, and a group that was just split off has only the first.
fn read_format_1(from: &mut Decoder) -> Result<(GroupImage, Links), DecodeError> {
    let (origin, tasks, children) =
        (from.plain()?, TaskTree::decode(from)?, from.list(Decoder::plain)?);
    let mut image = JobImage { tasks, segments: ChargedVec::new(), console: Console::default() };
    let mut links = Links { origin, children, ..Links::default() };
    if from.plain()? {
        links.results = from.list(super::results::decode_outcome)?;
        image.segments = from.list(|from| {
            let (id, put, takes, earlier) =
                (from.get()?, from.plain()?, from.get()?, from.plain()?);
            Ok(SavedSegment {
                id,
                takes,
                data: SegmentNotes { put, takes: earlier },
                values: from.get()?,
            })
        })?;
        links.taken = from.list(Decoder::plain)?;
        (links.is_alone, links.tally, links.output_len) = from.plain()?;
        image.console = from.get()?;
    }
    Ok((image, links))
}
