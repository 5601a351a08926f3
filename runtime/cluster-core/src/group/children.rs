//! The groups that were split off a group, until they have finished.

use crate::protocol::{GroupId, Image, Package, PlacementKey};
use std::collections::{BTreeMap, BTreeSet};
use xvm_machine::Ordinal;
use xvm_machine::budget::Charge;
use xvm_scheduler::TaskKey;

pub type RemoteChildren = BTreeMap<GroupId, RemoteChild>;

/// Some forks of one task that run in another group.
pub struct RemoteChild {
    pub parent: Option<TaskKey>,
    pub place: PlacementKey,
    /// What it starts from, if it is lost before it has been saved.
    pub start: Image,
    /// The forks whose outcomes have not arrived.
    pub forks: BTreeSet<Ordinal>,
    _charge: Charge,
}

impl RemoteChild {
    pub fn new(
        parent: Option<TaskKey>,
        place: PlacementKey,
        start: Image,
        forks: BTreeSet<Ordinal>,
    ) -> Self {
        // The node's own notes on it take more than this does.
        let _charge = Charge::new(1024 + start.record.len() + 16 * forks.len());
        RemoteChild { parent, place, start, forks, _charge }
    }

    pub fn package(&self) -> Package {
        let tasks = u32::try_from(self.forks.len()).unwrap_or(u32::MAX);
        Package { tasks, ..Package::new(self.start.clone(), self.place) }
    }
}
