//! Outcomes on their way from one group to another.

use super::halt::Halt;
use super::interface::{Archive, JobContext};
use crate::protocol::{GroupId, Image, Revision, Saved, Taken, Tally, TaskId, decode};
use foldhash::{HashMap, HashSet};
use xvm_machine::state::{DecodeError, Decoder, Encoder};
use xvm_machine::{ChargedVec, Ordinal, Outcome};

/// What the image of [`crate::protocol::Results`] holds. Only a group's last has a tally and takes.
pub struct ResultSet {
    origin: TaskId,
    pub outcomes: ChargedVec<(Ordinal, Outcome)>,
    pub tally: Tally,
    pub taken: ChargedVec<Taken>,
}

impl ResultSet {
    pub fn encode(
        origin: TaskId,
        outcomes: &[(Ordinal, Outcome)],
        tally: &Tally,
        taken: &[Taken],
        mut to: Encoder,
    ) -> Encoder {
        to.plain(&origin);
        to.list(outcomes.iter(), encode_outcome);
        to.plain(tally);
        to.list(taken.iter(), Encoder::plain);
        to
    }

    pub fn open(
        image: &Image,
        job: &JobContext,
        archive: &mut dyn Archive,
    ) -> Result<ResultSet, Halt> {
        let opened = archive.open(image, &job.program).and_then(|mut from| {
            let (origin, outcomes) = (from.plain()?, from.list(decode_outcome)?);
            let (tally, taken) = (from.plain()?, from.list(Decoder::plain)?);
            from.finish().map(|()| ResultSet { origin, outcomes, tally, taken })
        });
        opened.map_err(|why| Halt::refusing(job, why))
    }
}

pub fn encode_outcome(to: &mut Encoder, (fork, outcome): &(Ordinal, Outcome)) {
    to.plain(fork);
    to.put(outcome);
}

pub fn decode_outcome(from: &mut Decoder) -> Result<(Ordinal, Outcome), DecodeError> {
    Ok((from.plain()?, from.get()?))
}

/// The outcomes of tasks that a lost run of a group gave to others, and that need not run again.
#[derive(Default)]
pub struct KnownResults(HashMap<TaskId, (Outcome, Tally)>);

impl KnownResults {
    /// Of the groups that were split off `group` after its checkpoint at revision `since`, and have
    /// finished. Those with a fork in `awaited` are still its children, and report in the usual way.
    pub fn find(
        group: GroupId,
        since: Revision,
        awaited: &HashSet<(TaskId, Ordinal)>,
        job: &JobContext,
        archive: &mut dyn Archive,
    ) -> Result<KnownResults, Halt> {
        let mut known = HashMap::default();
        for record in archive.split_off(group, since)? {
            let Ok(Saved::Finished(image)) = decode(&record) else { continue };
            let ResultSet { origin, mut outcomes, mut tally, .. } =
                ResultSet::open(&image, job, archive)?;
            if !outcomes.iter().any(|&(fork, _)| awaited.contains(&(origin, fork))) {
                for (fork, outcome) in outcomes.drain() {
                    known.insert(origin.child(fork), (outcome, std::mem::take(&mut tally)));
                }
            }
        }
        Ok(KnownResults(known))
    }

    #[inline]
    pub fn has(&self, task: TaskId) -> bool {
        !self.0.is_empty() && self.0.contains_key(&task)
    }

    #[inline]
    pub fn take(&mut self, task: TaskId) -> Option<(Outcome, Tally)> {
        self.has(task).then(|| self.0.remove(&task))?
    }
}
