//! The segments that this node's groups wait for in the hub. Each is watched once, for all of them.

use crate::node::Request;
use crate::node::outbox::Outbox;
use crate::protocol::{GroupId, JobId, SegmentKey};
use std::collections::{BTreeMap, BTreeSet};

pub struct Watches {
    job: JobId,
    groups: BTreeMap<SegmentKey, BTreeSet<GroupId>>,
    segments: BTreeMap<GroupId, BTreeSet<SegmentKey>>,
}

impl Watches {
    pub fn new(job: JobId) -> Watches {
        Watches { job, groups: BTreeMap::new(), segments: BTreeMap::new() }
    }

    pub fn add(&mut self, segment: SegmentKey, group: GroupId, out: &mut Outbox) {
        let groups = self.groups.entry(segment).or_default();
        if groups.is_empty() {
            out.ask(self.job, Request::Watch(segment));
        }
        groups.insert(group);
        self.segments.entry(group).or_default().insert(segment);
    }

    pub fn remove(&mut self, segment: SegmentKey, group: GroupId, out: &mut Outbox) {
        self.segments.get_mut(&group).map(|segments| segments.remove(&segment));
        let Some(groups) = self.groups.get_mut(&segment) else { return };
        groups.remove(&group);
        if groups.is_empty() {
            self.groups.remove(&segment);
            out.ask(self.job, Request::Unwatch(segment));
        }
    }

    pub fn remove_group(&mut self, group: GroupId, out: &mut Outbox) {
        for segment in self.segments.remove(&group).unwrap_or_default() {
            self.remove(segment, group, out);
        }
    }

    /// The groups that waited for a segment which has arrived.
    pub fn take(&mut self, segment: SegmentKey) -> BTreeSet<GroupId> {
        let groups = self.groups.remove(&segment).unwrap_or_default();
        for group in &groups {
            self.segments.get_mut(group).map(|segments| segments.remove(&segment));
        }
        groups
    }
}
