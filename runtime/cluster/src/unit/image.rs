//! A unit as it travels and is saved.

use super::family::{Family, Slot};
use super::segments::Segments;
use super::splitting::Tie;
use super::{Archive, Event, Halt, Shift};
use crate::protocol::{Image, Package, Place, Shelf, Taken, Tally, TaskId, UnitId};
use foldhash::HashMap;
use std::collections::{BTreeMap, BTreeSet};
use xvm_bytecode::Program;
use xvm_machine::state::{DecodeError, Decoder, Encoder, require};
use xvm_machine::{Console, Ordinal, SegmentId, Task};

/// All of a unit that outlasts the node it is on.
pub struct Contents {
    pub family: Family,
    /// Of its roots.
    pub place: Place,
    /// The units that it has split off, until they have finished.
    pub ties: BTreeMap<UnitId, Tie>,
    /// Whether it is all that the job has ever had, so that no other unit wants a segment or has one.
    pub is_alone: bool,
    pub segments: Segments,
    /// Its own takes and its finished ties', until they are released.
    pub taken: Vec<Taken>,
    pub tally: Tally,
    pub console: Console,
    /// How many bytes of output have been sent.
    pub output_len: u64,
}

/// The unit of a job that has not started.
pub fn first_image(program: &Program, seed: u64, console: Console) -> Encoder {
    let mut family = Family::new(TaskId::JOB);
    family.add(None, 0, Place::default(), Some(Box::new(Task::main(program, seed))));
    Contents { console, is_alone: true, ..Contents::new(family) }.encode(Encoder::default())
}

impl Contents {
    pub fn new(family: Family) -> Contents {
        Contents {
            family,
            place: Place::default(),
            ties: BTreeMap::new(),
            is_alone: false,
            segments: Segments::default(),
            taken: Vec::new(),
            tally: Tally::default(),
            console: Console::default(),
            output_len: 0,
        }
    }

    pub fn encode(&self, mut to: Encoder) -> Encoder {
        let lineage = self.family.lineage(&self.family.roots());
        self.encode_tasks(&mut to, self.family.origin, &lineage, self.ties.iter());
        to.plain(&true);
        to.list(self.family.results.iter(), |to, (fork, outcome)| {
            to.plain(fork);
            to.put(outcome);
        });
        self.segments.encode(&mut to);
        to.list(self.taken.iter(), Encoder::plain);
        to.plain(&(self.is_alone, &self.tally, self.output_len));
        to.put(&self.console);
        to
    }

    /// A new unit of some members, each after its parent, and of the ties of those.
    pub fn encode_part(&self, lineage: &[Slot], ties: &[UnitId], mut to: Encoder) -> Encoder {
        let origin = self.family.id_of(self.family[lineage[0]].parent);
        self.encode_tasks(&mut to, origin, lineage, ties.iter().map(|id| (id, &self.ties[id])));
        to.plain(&false);
        to
    }

    fn encode_tasks<'a>(
        &self,
        to: &mut Encoder,
        origin: TaskId,
        lineage: &[Slot],
        ties: impl Iterator<Item = (&'a UnitId, &'a Tie)> + Clone,
    ) {
        let positions: HashMap<Slot, usize> = lineage.iter().copied().zip(0..).collect();
        let position = |slot: Option<Slot>| positions.get(&slot?);
        let awaited = self.segments.awaited_by_task();
        to.plain(&origin);
        to.list(lineage.iter(), |to, slot| {
            let member = &self.family[*slot];
            to.plain(&(position(member.parent), member.ordinal, member.place, member.operations));
            to.put(&member.task);
            to.put(&awaited.get(slot).map(|&id| id.clone()));
        });
        to.list(ties, |to, (id, tie)| {
            to.plain(&(id, position(tie.parent), tie.place, &tie.start, &tie.forks));
        });
    }

    /// With them come the tasks that can run, the one to run first last.
    pub fn open(
        image: &Image,
        program: &Program,
        archive: &mut dyn Archive,
    ) -> Result<(Contents, Vec<Slot>), DecodeError> {
        let mut from = archive.open(image, program)?;
        let mut contents = Contents::new(Family::new(from.plain()?));
        let runnable = contents.decode_tasks(&mut from)?;
        if from.plain()? {
            for _ in 0..from.count()? {
                contents.family.results.push((from.plain()?, from.get()?));
            }
            contents.segments.decode(&mut from)?;
            contents.taken = from.list(Decoder::plain)?.drain().collect();
            (contents.is_alone, contents.tally, contents.output_len) = from.plain()?;
            contents.console = from.get()?;
        }
        from.finish().map(|()| (contents, runnable))
    }

    /// In a new family, a member's slot is its position.
    fn decode_tasks(&mut self, from: &mut Decoder) -> Result<Vec<Slot>, DecodeError> {
        let mut claimed = BTreeSet::new();
        let mut claim = |family: &Family, parent: Option<Slot>, fork: Option<Ordinal>| {
            require(parent.is_none_or(|parent| parent < family.len()), "a parent is missing")?;
            let is_new = |fork| family.expects(parent, fork) && claimed.insert((parent, fork));
            require(fork.is_none_or(is_new), "a task is not an open fork of its parent")
        };
        let mut runnable = Vec::new();
        for _ in 0..from.count()? {
            let (parent, ordinal, place, operations) = from.plain()?;
            let task: Option<Box<Task>> = from.get()?;
            claim(&self.family, parent, task.as_ref().map(|_| ordinal))?;
            let is_joining = task.as_ref().map(|task| task.awaited_fork().is_some());
            let slot = self.family.add(parent, ordinal, place, task);
            self.family[slot].operations = operations;
            match (is_joining, from.get::<Option<SegmentId>>()?) {
                (None, _) => {}
                (Some(true), _) => self.family[slot].is_joining = true,
                (Some(false), Some(awaited)) => self.segments.wait(awaited, slot),
                (Some(false), None) => runnable.push(slot),
            }
        }
        for _ in 0..from.count()? {
            let (id, parent, place, start, forks): (_, _, _, _, BTreeSet<_>) = from.plain()?;
            claim(&self.family, parent, None)?;
            forks.iter().try_for_each(|&fork| claim(&self.family, parent, Some(fork)))?;
            require(!self.ties.contains_key(&id), "a unit is named twice")?;
            self.add_tie(id, Tie::new(parent, place, start, forks));
        }
        // Deeper tasks go first, and of siblings the earlier.
        let family = &self.family;
        for siblings in runnable.chunk_by_mut(|&a, &b| family[a].parent == family[b].parent) {
            siblings.sort_by_key(|&slot| std::cmp::Reverse(family[slot].ordinal));
        }
        Ok(runnable)
    }
}

impl Shift<'_> {
    pub(super) fn start(&mut self, package: &Package) -> Result<(), Halt> {
        let (contents, runnable) =
            Contents::open(&package.image, &self.job.program, self.world.archive())
                .map_err(|error| self.job.refusal(error))?;
        let unit = &mut *self.unit;
        unit.contents = Contents { place: package.place, ..contents };
        for root in unit.contents.family.roots() {
            let place = &mut unit.contents.family[root].place;
            place.least_memory = place.least_memory.max(package.place.least_memory);
        }
        unit.queue.receive(runnable, self.world.now());
        package.lost_on.iter().for_each(|node| unit.contents.tally.add_loss(node));
        for (&id, tie) in &unit.contents.ties {
            self.world.tell(Event::Inherited(id, tie.package()));
        }
        if !unit.contents.is_alone {
            unit.contents.segments.mention_all();
        }
        // What a task does with segments is more than its outcome says.
        if !package.lost_on.is_empty() && !self.job.has_segments {
            self.look_for_results(package.saved_at)?;
        }
        self.send_off_misplaced()
    }

    pub(super) fn seal_whole(&mut self, shelf: Shelf) -> Result<Image, Halt> {
        self.send_output();
        self.bring_tally_up_to_date();
        Ok(self.world.archive().seal(self.unit.contents.encode(self.job.encoder()), shelf)?)
    }

    pub(super) fn bring_tally_up_to_date(&mut self) {
        let unit = &mut *self.unit;
        let tallied = std::mem::replace(&mut unit.tallied, unit.done);
        unit.contents.tally.add_tasks(&self.job.node, unit.done - tallied);
    }
}
