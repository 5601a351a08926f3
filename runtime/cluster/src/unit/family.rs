//! A unit's tasks, and how outcomes reach their parents.

use crate::protocol::{Place, TaskId};
use slab::Slab;
use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use xvm_machine::budget::Charge;
use xvm_machine::{Ordinal, Outcome, Task};

/// Names a member as long as it is in its family.
pub type Slot = usize;

/// A forest. Its roots are forks of one task, which is in another unit.
pub struct Family {
    members: Slab<Member>,
    /// The parent of the roots.
    pub origin: TaskId,
    /// Of the roots that have ended.
    pub results: Vec<(Ordinal, Outcome)>,
}

pub struct Member {
    pub id: TaskId,
    pub parent: Option<Slot>,
    pub ordinal: Ordinal,
    pub place: Place,
    /// `None` while it runs, and once it has ended. A task that fails stays while it has dependants.
    pub task: Option<Box<Task>>,
    pub is_joining: bool,
    /// Whether the instruction at `pc` has had to wait.
    pub has_waited: bool,
    /// How many members it is the parent of.
    pub children: usize,
    /// How many other units its forks are in.
    pub ties: usize,
    /// How many `PUT`s and `TAKE`s it has done.
    pub operations: u64,
    _charge: Charge,
}

/// With room for the slab to grow, a place in a queue, and the allocator's header.
const MEMBER_BYTES: usize = size_of::<Task>() + 2 * size_of::<Member>() + 32;

impl Family {
    pub fn new(origin: TaskId) -> Family {
        Family { members: Slab::new(), origin, results: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Slot, &Member)> {
        self.members.iter()
    }

    pub fn into_members(self) -> impl Iterator<Item = Member> {
        self.members.into_iter().map(|(_, member)| member)
    }

    pub fn id_of(&self, parent: Option<Slot>) -> TaskId {
        parent.map_or(self.origin, |parent| self[parent].id)
    }

    #[inline]
    pub fn add(
        &mut self,
        parent: Option<Slot>,
        ordinal: Ordinal,
        place: Place,
        task: Option<Box<Task>>,
    ) -> Slot {
        let id = self.id_of(parent).child(ordinal);
        if let Some(parent) = parent {
            self[parent].children += 1;
        }
        self.members.insert(Member {
            id,
            parent,
            ordinal,
            place,
            task,
            is_joining: false,
            has_waited: false,
            children: 0,
            ties: 0,
            operations: 0,
            _charge: Charge::new(MEMBER_BYTES),
        })
    }

    /// Gives the parent if it was waiting for just this.
    #[inline]
    pub fn deliver(&mut self, to: Option<Slot>, fork: Ordinal, outcome: Outcome) -> Option<Slot> {
        let Some(slot) = to else {
            self.results.push((fork, outcome));
            return None;
        };
        let parent = &mut self[slot];
        let task = parent.task.as_mut()?;
        task.deliver(fork, outcome);
        let wakes = parent.is_joining && task.awaited_fork().is_none();
        parent.is_joining &= !wakes;
        wakes.then_some(slot)
    }

    /// Whether an outcome of `fork` could be delivered to `parent`.
    pub fn expects(&self, parent: Option<Slot>, fork: Ordinal) -> bool {
        let task = parent.and_then(|parent| self[parent].task.as_ref());
        task.is_none_or(|task| task.is_running_fork(fork))
    }

    /// Removes a task that has ended, and the ancestors that stayed only for it.
    #[inline]
    pub fn retire(&mut self, mut next: Option<Slot>) {
        while let Some(slot) = next
            && let Member { task: None, children: 0, ties: 0, .. } = self[slot]
        {
            next = self.remove(slot);
        }
    }

    /// Gives its parent. Its children must have gone before it.
    #[inline]
    pub fn remove(&mut self, slot: Slot) -> Option<Slot> {
        let parent = self.members.remove(slot).parent?;
        self[parent].children -= 1;
        Some(parent)
    }

    pub fn roots(&self) -> Vec<Slot> {
        self.iter().filter(|(_, member)| member.parent.is_none()).map(|(slot, _)| slot).collect()
    }

    /// `roots` and then all of their descendants, each after its parent.
    pub fn lineage(&self, roots: &[Slot]) -> Vec<Slot> {
        let mut lineage = roots.to_vec();
        if roots.iter().all(|&root| self[root].children == 0) {
            return lineage;
        }
        let mut children: BTreeMap<Slot, Vec<Slot>> = BTreeMap::new();
        for (slot, member) in self.iter() {
            member.parent.inspect(|&parent| children.entry(parent).or_default().push(slot));
        }
        let mut next = 0;
        while let Some(slot) = lineage.get(next) {
            lineage.extend(children.remove(slot).unwrap_or_default());
            next += 1;
        }
        lineage
    }
}

impl Index<Slot> for Family {
    type Output = Member;

    #[inline]
    fn index(&self, slot: Slot) -> &Member {
        &self.members[slot]
    }
}

impl IndexMut<Slot> for Family {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Member {
        &mut self.members[slot]
    }
}
