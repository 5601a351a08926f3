//! `PUT` and `TAKE` in a group.
//!
//! A segment that is put and taken here within a tick never leaves. Any other is *announced*: stored
//! in the hub, or watched for there.

use super::halt::Halt;
use super::interface::{Environment, Event, JobContext, Put};
use super::tasks::TaskNotes;
use crate::protocol::{Retention, SegmentKey, SegmentRecord, Taken};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::sync::Arc;
use xvm_machine::budget::Charge;
use xvm_machine::state::{DecodeError, Encoder, require};
use xvm_machine::{ChargedVec, SegmentId, Takes, Values};
use xvm_scheduler::{SavedSegment, TaskKey, TaskTree};

/// How many copies of stored segments are kept for tasks here, and of how many values in all.
const MAX_COPIES: usize = 4096;
const MAX_COPIED_VALUES: u64 = 1 << 20;

/// The segments that a group has or waits for.
#[derive(Default)]
pub struct GroupSegments {
    held: HashMap<SegmentId, HeldSegment>,
    awaited: HashMap<SegmentId, Awaited>,
    watched: HashMap<SegmentKey, SegmentId>,
    /// The group's own takes and its finished children's, until the coordinator is told of them.
    pub taken: Vec<Taken>,
    /// Whether the group is all that the job has ever had, so that no other wants a segment or has one.
    is_alone: bool,
    /// What may need announcing: used in this tick, in the one before, and earlier.
    young: Vec<SegmentId>,
    older: Vec<SegmentId>,
    aged: Vec<SegmentId>,
    /// The held segments that are in the hub too, oldest first, with their lengths.
    copies: VecDeque<(SegmentId, u64)>,
    copied_values: u64,
}

/// What a cluster stores of a segment that the hub lacks.
#[derive(Serialize, Deserialize)]
pub struct SegmentNotes<T = Vec<u64>> {
    pub put: u64,
    /// The takes so far.
    pub takes: T,
}

struct HeldSegment {
    values: Arc<Values>,
    put: u64,
    /// 0 is `all`.
    takes: u64,
    /// How often it has been taken here.
    taken: u64,
    home: Home,
    _charge: Charge,
}

enum Home {
    /// With the takes so far, which the hub must hear of if it ever gets the segment.
    Here(Vec<u64>),
    Hub(SegmentKey, Retention),
}

#[derive(Default)]
struct Awaited {
    waiters: Vec<TaskKey>,
    watched_as: Option<SegmentKey>,
}

impl HeldSegment {
    fn new(id: &SegmentId, values: Values, put: u64, takes: u64, home: Home) -> HeldSegment {
        let bytes =
            3 * size_of::<(SegmentId, HeldSegment)>() + size_of::<Values>() + 8 * id.at.len();
        HeldSegment {
            values: Arc::new(values),
            put,
            takes,
            taken: 0,
            home,
            _charge: Charge::new(bytes),
        }
    }
}

fn count_of(takes: Takes) -> u64 {
    match takes {
        Takes::Count(count) => count.get(),
        Takes::All => 0,
    }
}

impl GroupSegments {
    /// Those of a job's first group.
    pub fn alone() -> GroupSegments {
        GroupSegments { is_alone: true, ..GroupSegments::default() }
    }

    /// Those of a group that has been decoded.
    pub fn of(
        mut saved: ChargedVec<SavedSegment<SegmentNotes>>,
        tasks: &TaskTree<TaskNotes>,
        taken: Vec<Taken>,
        is_alone: bool,
    ) -> Result<GroupSegments, DecodeError> {
        let mut segments = GroupSegments { taken, ..GroupSegments::alone() };
        for (key, entry) in tasks.iter() {
            entry.wait.segment().inspect(|&id| segments.wait(id.clone(), key));
        }
        for SavedSegment { id, values, takes, data } in saved.drain() {
            require(
                !segments.awaited.contains_key(&id),
                "a task waits for a segment that is there",
            )?;
            let taken = data.takes.len() as u64;
            let held =
                HeldSegment::new(&id, values, data.put, count_of(takes), Home::Here(data.takes));
            segments.held.insert(id, HeldSegment { taken, ..held });
        }
        if !is_alone {
            segments.share();
        }
        Ok(segments)
    }

    /// Those that the hub lacks.
    pub fn unstored(
        &self,
    ) -> impl Iterator<Item = SavedSegment<SegmentNotes<&[u64]>, &SegmentId, &Values>> + Clone {
        self.held.iter().filter_map(|(id, held)| {
            let Home::Here(earlier) = &held.home else { return None };
            let takes = NonZeroU64::new(held.takes).map_or(Takes::All, Takes::Count);
            let data = SegmentNotes { put: held.put, takes: &earlier[..] };
            Some(SavedSegment { id, values: &*held.values, takes, data })
        })
    }

    pub fn is_alone(&self) -> bool {
        self.is_alone
    }

    /// From now on other groups may want what is here, or have what is wanted.
    pub fn share(&mut self) {
        if std::mem::take(&mut self.is_alone) {
            self.aged.extend(self.held.keys().chain(self.awaited.keys()).cloned());
            self.aged.sort_by(|a, b| (a.key, &a.at).cmp(&(b.key, &b.at)));
        }
    }

    /// The tasks that waited for it, or `None` if another `PUT` than this one has made it.
    pub fn put(
        &mut self,
        id: SegmentId,
        values: Values,
        takes: Takes,
        put: u64,
        env: &mut dyn Environment,
    ) -> Option<Vec<TaskKey>> {
        if let Some(held) = self.held.get(&id) {
            // A lost run of this very PUT may have reached the hub, and come back from there.
            return (held.put == put).then(Vec::new);
        }
        self.note_use(&id);
        let held = HeldSegment::new(&id, values, put, count_of(takes), Home::Here(Vec::new()));
        Some(self.hold(id, held, env))
    }

    /// `name_take` is called only if the segment is here.
    pub fn take(&mut self, id: &SegmentId, name_take: impl FnOnce() -> u64) -> Option<Arc<Values>> {
        let held = self.held.get_mut(id)?;
        let (values, take) = (held.values.clone(), name_take());
        held.taken += 1;
        let is_last = held.taken == held.takes;
        match held.home {
            _ if held.takes == 0 => {}
            Home::Here(_) if is_last => {}
            Home::Here(ref mut takes) => takes.push(take),
            Home::Hub(segment, retention) => {
                self.taken.push(Taken { segment, retention, take, of: held.takes });
            }
        }
        if is_last {
            self.held.remove(id);
        }
        Some(values)
    }

    pub fn wait(&mut self, id: SegmentId, task: TaskKey) {
        self.note_use(&id);
        self.awaited.entry(id).or_default().waiters.push(task);
    }

    pub fn forget_waiters(&mut self, is_gone: impl Fn(TaskKey) -> bool) {
        for awaited in self.awaited.values_mut() {
            awaited.waiters.retain(|&task| !is_gone(task));
        }
    }

    /// Takes in a segment from the hub, and gives the tasks that waited for it.
    pub fn receive(
        &mut self,
        key: SegmentKey,
        record: &SegmentRecord,
        job: &JobContext,
        env: &mut dyn Environment,
    ) -> Result<Vec<TaskKey>, Halt> {
        let Some(id) = self.watched.remove(&key) else { return Ok(Vec::new()) };
        let opened = env.archive().open(&record.values, &job.program).and_then(|mut from| {
            let values: Values = from.get()?;
            from.finish().map(|()| values)
        });
        let values = match opened {
            // It has been freed, so another copy of this group has taken it, and this one is stale.
            Err(DecodeError::Missing(_)) => return Ok(Vec::new()),
            opened => opened.map_err(|why| Halt::refusing(job, why))?,
        };
        self.note_copy(id.clone(), values.len());
        let home = Home::Hub(key, record.values.retention);
        let held = HeldSegment::new(&id, values, record.put, record.takes, home);
        Ok(self.hold(id, held, env))
    }

    /// To be called at each tick.
    pub fn age(&mut self) {
        let is_open = |id: &SegmentId| self.held.contains_key(id) || self.awaited.contains_key(id);
        self.aged.extend(self.older.drain(..).filter(is_open));
        std::mem::swap(&mut self.young, &mut self.older);
    }

    pub fn has_aged(&self) -> bool {
        !self.aged.is_empty()
    }

    /// The segments to [announce](GroupSegments::announce) now: those that have aged, or all.
    pub fn take_due(&mut self, everything: bool) -> Vec<SegmentId> {
        let mut ids = std::mem::take(&mut self.aged);
        if everything {
            ids.extend(self.older.drain(..).chain(self.young.drain(..)));
        }
        ids
    }

    /// Has the hub watched for a segment that is awaited, or gives the record of one that it lacks.
    pub fn announce(
        &mut self,
        id: &SegmentId,
        job: &JobContext,
        env: &mut dyn Environment,
    ) -> Result<Option<Put>, Halt> {
        if let Some(Awaited { watched_as: unwatched @ None, .. }) = self.awaited.get_mut(id) {
            let key = *unwatched.insert(id.into());
            self.watched.insert(key, id.clone());
            env.tell(Event::Watch(key));
        }
        let Some(HeldSegment { values, put, takes, home, .. }) = self.held.get_mut(id) else {
            return Ok(None);
        };
        let Home::Here(earlier) = home else { return Ok(None) };
        let mut encoder = Encoder::default();
        encoder.put(&**values);
        let image = env.archive().seal(encoder, Retention::Own(*put))?;
        let (segment, retention, len) = (id.into(), image.retention, values.len());
        self.taken.extend(earlier.iter().map(|&take| Taken {
            segment,
            retention,
            take,
            of: *takes,
        }));
        *home = Home::Hub(segment, retention);
        let record = SegmentRecord { put: *put, takes: *takes, values: image };
        self.note_copy(id.clone(), len);
        Ok(Some(Put { segment, name: id.describe(&job.program), record }))
    }

    /// Gives the tasks that waited for it.
    fn hold(
        &mut self,
        id: SegmentId,
        held: HeldSegment,
        env: &mut dyn Environment,
    ) -> Vec<TaskKey> {
        let Awaited { waiters, watched_as } = self.awaited.remove(&id).unwrap_or_default();
        if let Some(key) = watched_as.filter(|key| self.watched.remove(key).is_some()) {
            env.tell(Event::Unwatch(key));
        }
        self.held.insert(id, held);
        waiters
    }

    fn note_use(&mut self, id: &SegmentId) {
        if !self.is_alone {
            self.young.push(id.clone());
        }
    }

    /// The newest copy always stays, however large it is.
    fn note_copy(&mut self, id: SegmentId, len: u64) {
        while self.copies.len() >= MAX_COPIES || self.copied_values > MAX_COPIED_VALUES {
            let (oldest, len) = self.copies.pop_front().expect("the sum is of the copies");
            self.copied_values -= len;
            if self.held.get(&oldest).is_some_and(|held| matches!(held.home, Home::Hub(..)))
                && oldest != id
            {
                self.held.remove(&oldest);
            }
        }
        self.copied_values += len;
        self.copies.push_back((id, len));
    }
}
