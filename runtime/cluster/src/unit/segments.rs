//! `PUT` and `TAKE` in a unit.
//!
//! A segment that is put and taken here within a tick never leaves. Any other is *announced*: stored
//! in the hub, or watched for there.

use super::family::Slot;
use super::{Event, Halt, Put, Shift, Write};
use crate::protocol::{SegmentKey, SegmentRecord, Shelf, Taken};
use foldhash::HashMap;
use std::collections::VecDeque;
use std::sync::Arc;
use xvm_machine::budget::Charge;
use xvm_machine::state::{DecodeError, Decoder, Encoder, require};
use xvm_machine::{SegmentId, Takes, Values};

/// How many copies of stored segments are kept for tasks here, and of how many values in all.
const MAX_COPIES: usize = 4096;
const MAX_COPIED_VALUES: u64 = 1 << 20;

const PUTS_PER_WRITE: usize = 256;

#[derive(Default)]
pub struct Segments {
    held: HashMap<SegmentId, Held>,
    awaited: HashMap<SegmentId, Awaited>,
    watched: HashMap<SegmentKey, SegmentId>,
    /// What may need announcing: mentioned in this tick, in the one before, and earlier.
    young: Vec<SegmentId>,
    older: Vec<SegmentId>,
    aged: Vec<SegmentId>,
    /// The held segments that are in the hub too, oldest first, with their lengths.
    copies: VecDeque<(SegmentId, u64)>,
    copied_values: u64,
}

struct Held {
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
    Hub(SegmentKey, Shelf),
}

#[derive(Default)]
struct Awaited {
    waiters: Vec<Slot>,
    watched_as: Option<SegmentKey>,
}

impl Held {
    fn new(id: &SegmentId, values: Values, put: u64, takes: u64, home: Home) -> Held {
        let bytes = 3 * size_of::<(SegmentId, Held)>() + size_of::<Values>() + 8 * id.at.len();
        Held { values: Arc::new(values), put, takes, taken: 0, home, _charge: Charge::new(bytes) }
    }
}

impl Segments {
    pub fn wait(&mut self, id: SegmentId, slot: Slot) {
        self.awaited.entry(id).or_default().waiters.push(slot);
    }

    pub fn awaited_by_task(&self) -> HashMap<Slot, &SegmentId> {
        let awaited = self.awaited.iter();
        awaited
            .flat_map(|(id, awaited)| awaited.waiters.iter().map(move |&slot| (slot, id)))
            .collect()
    }

    pub fn forget_waiters(&mut self, is_gone: impl Fn(Slot) -> bool) {
        for awaited in self.awaited.values_mut() {
            awaited.waiters.retain(|&slot| !is_gone(slot));
        }
    }

    /// From now on others may want what is here, or have what is wanted.
    pub fn mention_all(&mut self) {
        self.aged.extend(self.held.keys().chain(self.awaited.keys()).cloned());
        self.aged.sort_by(|a, b| (a.key, &a.at).cmp(&(b.key, &b.at)));
    }

    pub fn age(&mut self) {
        let is_open = |id: &SegmentId| self.held.contains_key(id) || self.awaited.contains_key(id);
        self.aged.extend(self.older.drain(..).filter(is_open));
        std::mem::swap(&mut self.young, &mut self.older);
    }

    pub fn has_aged(&self) -> bool {
        !self.aged.is_empty()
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

    /// Only those that the hub lacks.
    pub fn encode(&self, to: &mut Encoder) {
        let unstored = self.held.iter().filter_map(|(id, held)| match &held.home {
            Home::Here(takes) => Some((id, held, takes)),
            Home::Hub(..) => None,
        });
        to.list(unstored, |to, (id, held, takes)| {
            to.put(id);
            to.plain(&(held.put, held.takes, takes));
            to.put(&*held.values);
        });
    }

    pub fn decode(&mut self, from: &mut Decoder) -> Result<(), DecodeError> {
        for _ in 0..from.count()? {
            let (id, (put, of, takes)): (_, (_, _, Vec<u64>)) = (from.get()?, from.plain()?);
            require(!self.awaited.contains_key(&id), "a task waits for a segment that is there")?;
            let taken = takes.len() as u64;
            let held = Held { taken, ..Held::new(&id, from.get()?, put, of, Home::Here(takes)) };
            self.held.insert(id, held);
        }
        Ok(())
    }
}

impl Shift<'_> {
    /// The tasks that waited for it, or `None` if another `PUT` has made it.
    pub(super) fn put_segment(
        &mut self,
        id: SegmentId,
        values: Values,
        takes: Takes,
    ) -> Option<Vec<Slot>> {
        let put = self.next_operation();
        if let Some(held) = self.unit.contents.segments.held.get(&id) {
            // A lost run of this very PUT may have reached the hub, and come back from there.
            return (held.put == put).then(Vec::new);
        }
        let takes = match takes {
            Takes::Count(count) => count.get(),
            Takes::All => 0,
        };
        self.mention(&id);
        let held = Held::new(&id, values, put, takes, Home::Here(Vec::new()));
        Some(self.hold(id, held))
    }

    pub(super) fn take_segment(&mut self, id: &SegmentId) -> Option<Arc<Values>> {
        let values = self.unit.contents.segments.held.get(id)?.values.clone();
        let take = self.next_operation();
        let contents = &mut self.unit.contents;
        let held = contents.segments.held.get_mut(id)?;
        held.taken += 1;
        let is_last = held.taken == held.takes;
        match held.home {
            _ if held.takes == 0 => {}
            Home::Here(_) if is_last => {}
            Home::Here(ref mut takes) => takes.push(take),
            Home::Hub(segment, shelf) => {
                contents.taken.push(Taken { segment, shelf, take, of: held.takes });
            }
        }
        if is_last {
            contents.segments.held.remove(id);
        }
        Some(values)
    }

    pub(super) fn wait_for_segment(&mut self, id: SegmentId, slot: Slot) {
        self.mention(&id);
        self.unit.contents.segments.wait(id, slot);
    }

    pub(super) fn receive_segment(
        &mut self,
        key: SegmentKey,
        record: &SegmentRecord,
    ) -> Result<(), Halt> {
        let Some(id) = self.unit.contents.segments.watched.remove(&key) else { return Ok(()) };
        let opened =
            self.world.archive().open(&record.values, &self.job.program).and_then(|mut from| {
                let values: Values = from.get()?;
                from.finish().map(|()| values)
            });
        let values = match opened {
            // It has been freed, so another copy of this unit has taken it, and this one is stale.
            Err(DecodeError::Missing(_)) => return Ok(()),
            opened => opened.map_err(|why| self.job.refusal(why))?,
        };
        self.unit.contents.segments.note_copy(id.clone(), values.len());
        let home = Home::Hub(key, record.values.shelf);
        let held = Held::new(&id, values, record.put, record.takes, home);
        self.hold(id, held).into_iter().rev().for_each(|waiter| self.unit.queue.push(waiter));
        Ok(())
    }

    /// Announces what has aged, or everything.
    pub(super) fn announce_segments(&mut self, everything: bool) -> Result<(), Halt> {
        let segments = &mut self.unit.contents.segments;
        let mut ids = std::mem::take(&mut segments.aged);
        if everything {
            ids.extend(segments.older.drain(..).chain(segments.young.drain(..)));
        }
        for ids in ids.chunks(PUTS_PER_WRITE) {
            let puts = ids.iter().filter_map(|id| self.announce(id).transpose());
            let puts: Vec<Put> = puts.collect::<Result<_, _>>()?;
            if !puts.is_empty() {
                self.write(Write::Segments(puts));
            }
        }
        Ok(())
    }

    fn announce(&mut self, id: &SegmentId) -> Result<Option<Put>, Halt> {
        let contents = &mut self.unit.contents;
        let segments = &mut contents.segments;
        if let Some(Awaited { watched_as: unwatched @ None, .. }) = segments.awaited.get_mut(id) {
            let key = *unwatched.insert(id.into());
            segments.watched.insert(key, id.clone());
            self.world.tell(Event::Watch(key));
        }
        let Some(Held { values, put, takes, home, .. }) = segments.held.get_mut(id) else {
            return Ok(None);
        };
        let Home::Here(earlier) = home else { return Ok(None) };
        let mut encoder = Encoder::default();
        encoder.put(&**values);
        let image = self.world.archive().seal(encoder, Shelf::Own(*put))?;
        let (segment, shelf, len) = (id.into(), image.shelf, values.len());
        contents.taken.extend(earlier.iter().map(|&take| Taken {
            segment,
            shelf,
            take,
            of: *takes,
        }));
        *home = Home::Hub(segment, shelf);
        let record = SegmentRecord { put: *put, takes: *takes, values: image };
        segments.note_copy(id.clone(), len);
        Ok(Some(Put { segment, name: id.describe(&self.job.program), record }))
    }

    /// Gives the tasks that waited for it.
    fn hold(&mut self, id: SegmentId, held: Held) -> Vec<Slot> {
        let segments = &mut self.unit.contents.segments;
        let Awaited { waiters, watched_as } = segments.awaited.remove(&id).unwrap_or_default();
        if let Some(key) = watched_as.filter(|key| segments.watched.remove(key).is_some()) {
            self.world.tell(Event::Unwatch(key));
        }
        segments.held.insert(id, held);
        waiters
    }

    fn mention(&mut self, id: &SegmentId) {
        if !self.unit.contents.is_alone {
            self.unit.contents.segments.young.push(id.clone());
        }
    }

    fn next_operation(&mut self) -> u64 {
        let running = self.running();
        let member = &mut self.unit.contents.family[running];
        member.operations = member.operations.wrapping_add(1);
        member.id.operation(member.operations)
    }
}
