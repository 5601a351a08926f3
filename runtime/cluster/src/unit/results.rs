//! Outcomes on their way from one unit to another.

use super::family::Slot;
use super::{Halt, Shift, Write};
use crate::protocol::{
    Image, Results, Revision, Saved, Shelf, Taken, Tally, TaskId, UnitId, decode,
};
use foldhash::{HashMap, HashSet};
use xvm_machine::state::{DecodeError, Decoder, Encoder};
use xvm_machine::{ChargedVec, Ordinal, Outcome};

/// What the image of [`Results`] holds. Only the last has a tally and takes.
struct Parcel {
    origin: TaskId,
    outcomes: ChargedVec<(Ordinal, Outcome)>,
    tally: Tally,
    taken: ChargedVec<Taken>,
}

/// The outcomes of tasks that a lost run of this unit gave to others.
#[derive(Default)]
pub struct Memo(HashMap<TaskId, (Outcome, Tally)>);

impl Memo {
    #[inline]
    pub fn knows(&self, task: TaskId) -> bool {
        !self.0.is_empty() && self.0.contains_key(&task)
    }
}

impl Shift<'_> {
    /// Sends all outcomes so far, so that it does not matter if earlier ones were lost.
    pub(super) fn send_results(&mut self, is_final: bool) -> Result<(), Halt> {
        self.announce_segments(true)?;
        self.bring_tally_up_to_date();
        let contents = &mut self.unit.contents;
        let (origin, outcomes) = (contents.family.origin, &contents.family.results);
        let mut to = self.job.encoder();
        to.plain(&origin);
        to.list(outcomes.iter(), |to, (fork, outcome)| {
            to.plain(fork);
            to.put(outcome);
        });
        let (tally, taken) = match is_final {
            true => (std::mem::take(&mut contents.tally), std::mem::take(&mut contents.taken)),
            false => Default::default(),
        };
        to.plain(&tally);
        to.list(taken.iter(), Encoder::plain);
        let digest = outcomes.iter().fold(0, |digest, &(fork, _)| digest ^ origin.operation(fork));
        let image = self.world.archive().seal(to, Shelf::Job)?;
        self.write(Write::Results(Results { image, digest, is_final }));
        Ok(())
    }

    pub(super) fn receive_results(&mut self, from: UnitId, results: &Results) -> Result<(), Halt> {
        if !self.unit.contents.ties.contains_key(&from) {
            return Ok(());
        }
        let mut parcel = self.open_parcel(&results.image).map_err(|why| self.job.refusal(why))?;
        let unit = &mut *self.unit;
        let contents = &mut unit.contents;
        let tie = contents.ties.get_mut(&from).expect("it was there just now");
        for (fork, outcome) in parcel.outcomes.drain() {
            if tie.forks.remove(&fork)
                && let Some(parent) = contents.family.deliver(tie.parent, fork, outcome)
            {
                unit.queue.push(parent);
            }
        }
        unit.schedule.has_news();
        if !results.is_final {
            return Ok(());
        }
        if !tie.forks.is_empty() {
            return Err(self.job.refusal(DecodeError::Malformed("an outcome is missing")));
        }
        let parent = tie.parent;
        contents.ties.remove(&from);
        parent.inspect(|&parent| contents.family[parent].ties -= 1);
        contents.family.retire(parent);
        contents.tally.add(parcel.tally);
        contents.taken.extend(parcel.taken.drain());
        Ok(())
    }

    /// Finds what the lost run split off after its checkpoint, and others have finished.
    pub(super) fn look_for_results(&mut self, since: Revision) -> Result<(), Halt> {
        let contents = &self.unit.contents;
        let awaited: HashSet<(TaskId, Ordinal)> = (contents.ties.values())
            .filter_map(|tie| Some((contents.family.id_of(tie.parent), *tie.forks.first()?)))
            .collect();
        for record in self.world.archive().split_off(self.unit.id, since)? {
            let Ok(Saved::Finished(image)) = decode(&record) else { continue };
            let Parcel { origin, mut outcomes, mut tally, .. } =
                self.open_parcel(&image).map_err(|why| self.job.refusal(why))?;
            // Those of the ties arrive in the usual way.
            if !outcomes.iter().any(|&(fork, _)| awaited.contains(&(origin, fork))) {
                for (fork, outcome) in outcomes.drain() {
                    let known = (outcome, std::mem::take(&mut tally));
                    self.unit.memo.0.insert(origin.child(fork), known);
                }
            }
        }
        Ok(())
    }

    /// The outcome of a task that need not run.
    #[inline]
    pub(super) fn recall(&mut self, slot: Slot) -> Option<Outcome> {
        let unit = &mut *self.unit;
        let id = unit.contents.family[slot].id;
        let (outcome, tally) = unit.memo.knows(id).then(|| unit.memo.0.remove(&id))??;
        unit.contents.tally.add(tally);
        Some(outcome)
    }

    fn open_parcel(&mut self, image: &Image) -> Result<Parcel, DecodeError> {
        let mut from = self.world.archive().open(image, &self.job.program)?;
        let parcel = Parcel {
            origin: from.plain()?,
            outcomes: from.list(|from| Ok((from.plain()?, from.get()?)))?,
            tally: from.plain()?,
            taken: from.list(Decoder::plain)?,
        };
        from.finish().map(|()| parcel)
    }
}
