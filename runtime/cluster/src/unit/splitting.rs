//! Moving tasks out of a unit.

use super::family::Slot;
use super::image::Contents;
use super::{Destination, Event, Halt, Shift, Write};
use crate::protocol::{Image, Package, Peer, Place, Shelf, UnitId};
use foldhash::HashSet;
use std::collections::{BTreeMap, BTreeSet};
use xvm_machine::Ordinal;
use xvm_machine::budget::Charge;

/// With this many ties, forks that may go to several nodes no longer go one by one.
const MANY_TIES: usize = 256;

/// A unit that was split off this one.
pub struct Tie {
    /// Of all of its roots.
    pub parent: Option<Slot>,
    pub place: Place,
    /// What it starts from, if it is lost before it has been saved.
    pub start: Image,
    /// The roots whose outcomes have not arrived.
    pub forks: BTreeSet<Ordinal>,
    _charge: Charge,
}

impl Tie {
    pub fn new(parent: Option<Slot>, place: Place, start: Image, forks: BTreeSet<Ordinal>) -> Tie {
        // The node's own notes on it take more than this does.
        let _charge = Charge::new(1024 + start.record.len() + 16 * forks.len());
        Tie { parent, place, start, forks, _charge }
    }

    pub fn package(&self) -> Package {
        let tasks = u32::try_from(self.forks.len()).unwrap_or(u32::MAX);
        Package { tasks, ..Package::new(self.start.clone(), self.place) }
    }
}

impl Contents {
    pub fn add_tie(&mut self, id: UnitId, tie: Tie) {
        if let Some(parent) = tie.parent {
            self.family[parent].ties += 1;
        }
        self.ties.insert(id, tie);
    }
}

impl Shift<'_> {
    /// Sends the forks that have just been made to their places.
    pub(super) fn send_outgoing(&mut self) -> Result<(), Halt> {
        let mut by_place: BTreeMap<Place, Vec<Slot>> = BTreeMap::new();
        for slot in self.unit.outgoing.drain(..) {
            by_place.entry(self.unit.contents.family[slot].place).or_default().push(slot);
        }
        for (place, forks) in by_place {
            let together = place.node.is_some() || self.unit.contents.ties.len() >= MANY_TIES;
            for roots in forks.chunks(if together { forks.len() } else { 1 }) {
                let unit = self.make_unit(roots, roots, place, None)?;
                self.world.tell(unit);
            }
        }
        Ok(())
    }

    /// Tasks that fitted the node that the unit was on may not fit this one.
    pub(super) fn send_off_misplaced(&mut self) -> Result<(), Halt> {
        loop {
            let Contents { family, place, .. } = &self.unit.contents;
            let misplaced = family.lineage(&family.roots()).into_iter().find(|&slot| {
                let requires = family[slot].place.requires;
                family[slot].task.is_some()
                    && family[slot].parent.is_some()
                    && requires.is_some_and(|_| requires != place.requires)
            });
            let Some(first) = misplaced.map(|slot| &family[slot]) else { return Ok(()) };
            let siblings = family.iter().filter(|(_, member)| {
                (member.parent, member.place) == (first.parent, first.place)
                    && member.task.is_some()
            });
            let (roots, place) = (Vec::from_iter(siblings.map(|(slot, _)| slot)), first.place);
            self.split(&roots, place.elsewhere(), None)?;
        }
    }

    /// `MIGRATE`. A task that is all of its unit takes the unit along, and leaves nothing behind.
    pub(super) fn move_task(&mut self, slot: Slot, place: Place) -> Result<(), Halt> {
        let Contents { family, ties, .. } = &self.unit.contents;
        if family[slot].parent.is_none()
            && family.roots().len() == 1
            && ties.values().all(|tie| tie.parent.is_some())
        {
            return self.depart(place, Destination::ItsPlace);
        }
        self.split(&[slot], place, None)
    }

    pub(super) fn depart(&mut self, place: Place, to: Destination) -> Result<(), Halt> {
        let image = self.seal_whole(Shelf::Job)?;
        let now = self.world.now();
        self.tell_load(false, None, now);
        self.write(Write::Departure { image, place, to });
        Err(Halt::Gone)
    }

    /// Makes a unit of siblings that are in the queue or waiting, with their descendants.
    pub(super) fn split(
        &mut self,
        roots: &[Slot],
        place: Place,
        to: Option<Peer>,
    ) -> Result<(), Halt> {
        let lineage = self.unit.contents.family.lineage(roots);
        let unit = self.make_unit(roots, &lineage, place, to)?;
        self.world.tell(unit);
        let gone: HashSet<Slot> = lineage.into_iter().collect();
        self.unit.queue.retain(|slot| !gone.contains(slot));
        self.unit.contents.segments.forget_waiters(|slot| gone.contains(&slot));
        Ok(())
    }

    fn make_unit(
        &mut self,
        roots: &[Slot],
        lineage: &[Slot],
        place: Place,
        to: Option<Peer>,
    ) -> Result<Event, Halt> {
        let unit = UnitId { origin: self.unit.id.serial, serial: self.unit.take_serial() };
        if std::mem::take(&mut self.unit.contents.is_alone) {
            self.unit.contents.segments.mention_all();
        }
        let contents = &mut self.unit.contents;
        let parents: HashSet<Slot> =
            lineage.iter().copied().filter(|&slot| contents.family[slot].ties > 0).collect();
        let mut with = Vec::new();
        if !parents.is_empty() {
            let goes = |tie: &Tie| tie.parent.is_some_and(|parent| parents.contains(&parent));
            with.extend(contents.ties.iter().filter(|(_, tie)| goes(tie)).map(|(&id, _)| id));
        }
        let image = self
            .world
            .archive()
            .seal(contents.encode_part(lineage, &with, self.job.encoder()), Shelf::Job)?;

        let parent = contents.family[roots[0]].parent;
        let forks = roots.iter().map(|&root| contents.family[root].ordinal).collect();
        let tie = Tie::new(parent, place, image, forks);
        let package = tie.package();
        contents.add_tie(unit, tie);
        with.iter().for_each(|id| drop(contents.ties.remove(id)));
        lineage.iter().rev().for_each(|&slot| _ = contents.family.remove(slot));
        self.unit.schedule.has_news();
        Ok(Event::Split { unit, package, to, with })
    }
}
