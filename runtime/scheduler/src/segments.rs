//! The segments that are held, and the tasks that wait for others.

use crate::SavedSegment;
use foldhash::HashMap;
use std::collections::hash_map::Entry;
use std::num::NonZeroU64;
use std::ops::DerefMut;
use std::sync::Arc;
use xvm_machine::budget::Charge;
use xvm_machine::{ChargedVec, SegmentId, Takes, Values};

/// A job's segments, and the tasks that wait for one, each as a `T`.
pub struct Segments<T>(HashMap<SegmentId, Segment<T>>);

enum Segment<T> {
    Held { values: Arc<Values>, takes: Takes, _charge: Charge },
    Awaited(Vec<T>),
}

/// An entry in a table that is being doubled, and its values' header.
const SEGMENT_BYTES: usize = 3 * size_of::<(SegmentId, Segment<()>)>() + size_of::<Values>() + 32;

impl<T> Default for Segments<T> {
    fn default() -> Self {
        Segments(HashMap::default())
    }
}

impl<T> Segments<T> {
    /// The tasks that waited for it, or `None` if it is held already.
    pub fn put(&mut self, id: SegmentId, values: Values, takes: Takes) -> Option<Vec<T>> {
        let _charge = Charge::new(SEGMENT_BYTES + size_of_val(&id.at[..]));
        let segment = self.0.entry(id).or_insert(Segment::Awaited(Vec::new()));
        let Segment::Awaited(waiters) = segment else { return None };
        let waiters = std::mem::take(waiters);
        *segment = Segment::Held { values: Arc::new(values), takes, _charge };
        Some(waiters)
    }

    /// The last take frees the segment.
    pub fn take(&mut self, id: &SegmentId) -> Option<Arc<Values>> {
        let Segment::Held { values, takes, .. } = self.0.get_mut(id)? else { return None };
        let values = values.clone();
        if let Takes::Count(count) = takes {
            match NonZeroU64::new(count.get() - 1) {
                Some(left) => *count = left,
                None => drop(self.0.remove(id)),
            }
        }
        Some(values)
    }

    /// Keeps `task` until the segment is put, or gives it back if that has happened.
    pub fn wait(&mut self, id: SegmentId, task: T) -> Option<T> {
        match self.0.entry(id) {
            Entry::Vacant(entry) => drop(entry.insert(Segment::Awaited(vec![task]))),
            Entry::Occupied(entry) => match entry.into_mut() {
                Segment::Awaited(waiters) => waiters.push(task),
                Segment::Held { .. } => return Some(task),
            },
        }
        None
    }

    pub fn of(mut saved: ChargedVec<SavedSegment>) -> Self {
        let mut segments = Segments::default();
        saved.drain().for_each(|held| _ = segments.put(held.id, held.values, held.takes));
        segments
    }

    /// Moves each segment to the table that `table_of` gives for it.
    pub fn scatter<To: DerefMut<Target = Self>>(self, table_of: impl Fn(&SegmentId) -> To) {
        self.0.into_iter().for_each(|(id, segment)| _ = table_of(&id).0.insert(id, segment));
    }

    /// Those that have been put, each with the takes that it has left.
    pub fn share_held(&self) -> Vec<SavedSegment<(), SegmentId, Arc<Values>>> {
        let held = self.0.iter().filter_map(|(id, segment)| match segment {
            Segment::Held { values, takes, .. } => Some(SavedSegment {
                id: id.clone(),
                values: values.clone(),
                takes: *takes,
                data: (),
            }),
            Segment::Awaited(_) => None,
        });
        held.collect()
    }

    /// Each waiting task, with the segment that it waits for.
    pub fn waiters(&mut self) -> impl Iterator<Item = (&SegmentId, &mut T)> {
        self.0.iter_mut().flat_map(|(id, segment)| {
            let waiters = match segment {
                Segment::Awaited(waiters) => &mut waiters[..],
                Segment::Held { .. } => &mut [],
            };
            waiters.iter_mut().map(move |task| (id, task))
        })
    }

    pub fn into_waiters(self) -> impl Iterator<Item = (SegmentId, Vec<T>)> {
        self.0.into_iter().filter_map(|(id, segment)| match segment {
            Segment::Awaited(waiters) => Some((id, waiters)),
            Segment::Held { .. } => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(at: i64) -> SegmentId {
        SegmentId { key: 0, at: [at].into_iter().collect() }
    }

    #[test]
    fn a_segment_wakes_its_waiters_and_is_freed_by_its_last_take() {
        let mut segments = Segments::default();
        let twice = Takes::Count(NonZeroU64::new(2).unwrap());
        assert_eq!([segments.wait(id(1), 'a'), segments.wait(id(2), 'b')], [None, None]);
        assert_eq!(segments.put(id(1), Values::new(), twice), Some(vec!['a']));
        assert_eq!(segments.put(id(1), Values::new(), twice), None);
        assert_eq!(segments.wait(id(1), 'c'), Some('c'));
        assert_eq!([(); 3].map(|()| segments.take(&id(1)).is_some()), [true, true, false]);
        assert_eq!(segments.into_waiters().collect::<Vec<_>>(), [(id(2), vec!['b'])]);
    }
}
