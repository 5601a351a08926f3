//! The task groups that this node has been told to run.

mod offers;
mod watches;
mod writes;

use super::JobAction;
use super::interface::{Attempt, Owner, SupervisionId};
use super::outbox::{ORPHAN_LEASES, Outbox};
use super::supervisor::Supervisor;
use crate::group::{Command, Destination, Event, Load, Write};
use crate::protocol::{
    Conclusion, Dispatch, GroupId, JobId, JobMessage, NodeId, Package, PlacementKey, Probe,
    Results, Revision, SegmentKey, SegmentRecord, decode, scramble,
};
use bytes::Bytes;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Instant;
use watches::Watches;
use writes::Step;

/// One job's groups on this node, which is their *holder*.
pub struct Assignments {
    job: JobId,
    groups: BTreeMap<GroupId, Assignment>,
    /// Those that can run.
    active: BTreeSet<GroupId>,
    watches: Watches,
    counts: Counts,
}

/// What a node's status says of a job's groups.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub active: u32,
    pub dispatches: u64,
    pub tasks: u64,
    pub done: u64,
}

/// One group that this node runs.
struct Assignment {
    attempt: Attempt,
    since: Instant,
    load: Load,
    /// Whether a thread still has the group, or only its last writes are left.
    is_running: bool,
    is_committed: bool,
    checkpoints_taken: u64,
    checkpoints_stored: u64,
    supervisor: NodeId,
    probed: Instant,
    /// What it started from, but with the image of its last checkpoint.
    package: Package,
    revision: Revision,
    /// The first is under way.
    steps: VecDeque<Step>,
    /// How many answers that one waits for.
    unanswered: usize,
    /// What was last said to the supervisor or the coordinator, in case it must be said again.
    results: Option<Results>,
    conclusion: Option<Conclusion>,
}

impl Assignments {
    pub fn new(job: JobId) -> Assignments {
        let (groups, active, counts) = Default::default();
        Assignments { job, groups, active, watches: Watches::new(job), counts }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub fn counts(&self) -> Counts {
        Counts { active: u32::try_from(self.active.len()).unwrap_or(u32::MAX), ..self.counts }
    }

    /// False for an attempt that has been dropped or replaced, whose news is ignored.
    pub fn is_current(&self, attempt: Attempt) -> bool {
        self.groups.get(&attempt.group).is_some_and(|assignment| assignment.attempt == attempt)
    }

    /// The placement of the only group, if there is just one.
    pub fn sole_place(&self) -> Option<PlacementKey> {
        let first = self.groups.values().next().filter(|_| self.groups.len() == 1);
        first.map(|assignment| assignment.package.place)
    }

    /// Starts the group, or unless `is_welcome` hands it back.
    pub fn take(
        &mut self,
        dispatch: Dispatch,
        is_welcome: bool,
        supervisor: &mut Supervisor,
        out: &mut Outbox,
    ) {
        let group = dispatch.group;
        self.counts.dispatches += 1;
        let held_at = self.groups.get(&group).map(|assignment| assignment.revision);
        if held_at
            .or(supervisor.departure_revision(group))
            .is_some_and(|at| dispatch.revision <= at)
        {
            return;
        }
        self.remove(group, supervisor, out);
        if !is_welcome {
            let package = Package { place: dispatch.package.place.elsewhere(), ..dispatch.package };
            return supervisor.depart(
                Dispatch { package, ..dispatch },
                Destination::Elsewhere,
                out,
            );
        }
        let attempt = Attempt { group, number: out.next_serial() };
        let assignment = Assignment {
            attempt,
            since: out.now,
            load: Load::default(),
            is_running: true,
            is_committed: group == GroupId::MAIN,
            checkpoints_taken: 0,
            checkpoints_stored: 0,
            supervisor: dispatch.supervisor,
            probed: out.now,
            package: dispatch.package.clone(),
            revision: dispatch.revision,
            steps: VecDeque::new(),
            unanswered: 0,
            results: None,
            conclusion: None,
        };
        assignment.share_commitment(supervisor);
        self.groups.insert(group, assignment);
        self.set_load(group, Load { is_active: true, ..Load::default() });
        let entropy = scramble(u128::from(out.me.id.0) << 64 | u128::from(attempt.number)) as u64;
        self.command(group, Command::Start { package: dispatch.package, entropy }, out);
        for place in supervisor.places_granted_to(out.me.id) {
            self.command(group, Command::Admit(place), out);
        }
    }

    pub fn answer_probes(
        &mut self,
        from: NodeId,
        probes: &[Probe],
        supervisor: &mut Supervisor,
        out: &mut Outbox,
    ) {
        let (mut held, mut gone) = (Vec::new(), Vec::new());
        for &Probe { group, is_committed, digest } in probes {
            let Some(assignment) = self.groups.get_mut(&group) else {
                let is_departing = supervisor.departure_revision(group).is_some();
                if is_departing { &mut held } else { &mut gone }.push(group);
                continue;
            };
            held.push(group);
            (assignment.supervisor, assignment.probed) = (from, out.now);
            let missed = |results: &Results| results.is_final || results.digest != digest;
            if let Some(results) = assignment.results.clone().filter(missed) {
                out.tell(from, self.job, JobMessage::Results(group, results));
            }
            if is_committed && !std::mem::replace(&mut assignment.is_committed, true) {
                assignment.share_commitment(supervisor);
                self.command(group, Command::Commit, out);
            }
        }
        if !held.is_empty() {
            out.tell(from, self.job, JobMessage::Held(held));
        }
        if !gone.is_empty() {
            out.tell(from, self.job, JobMessage::Gone(gone));
        }
    }

    /// Acts on what a running group tells.
    pub fn hear(
        &mut self,
        group: GroupId,
        event: Event,
        supervisor: &mut Supervisor,
        out: &mut Outbox,
    ) {
        let assignment = self.groups.get_mut(&group).expect("its attempt is current");
        let child = |child| SupervisionId { group: child, owner: Owner::Group(group) };
        match event {
            Event::Load(load) => self.set_load(group, load),
            Event::Split { group: new, package, to, with } => {
                let whereabouts = supervisor.whereabouts(group, with.iter().copied());
                with.into_iter().for_each(|moved| supervisor.remove(child(moved)));
                let (package, checkpoint) =
                    (Package { whereabouts, ..package }, assignment.checkpoints_taken + 1);
                supervisor.start(child(new), package, checkpoint, to, out);
            }
            Event::Inherited(old, package) => {
                let whereabouts = &assignment.package.whereabouts;
                let at = whereabouts.binary_search_by_key(&old, |&(group, _)| group);
                supervisor.inherit(
                    child(old),
                    package,
                    at.ok().map(|at| whereabouts[at].1.clone()),
                    out,
                );
            }
            Event::Watch(segment) => self.watches.add(segment, group, out),
            Event::Unwatch(segment) => self.watches.remove(segment, group, out),
            Event::Write(write) => {
                assignment.checkpoints_taken += u64::from(matches!(write, Write::Checkpoint(_)));
                assignment.is_running &= !write.is_last();
                // The parent's next fork may well want this node again, if it is known to be free.
                let place = assignment.package.place;
                if !assignment.is_running && place.rank.or(place.requires).is_some() {
                    let load = Load { is_active: false, ..assignment.load };
                    self.set_load(group, load);
                    out.status_is_urgent = true;
                }
                self.add_step(group, Step::Write(write), supervisor, out);
            }
        }
    }

    pub fn pass_on_segment(&mut self, segment: SegmentKey, record: &Bytes, out: &mut Outbox) {
        match decode::<SegmentRecord>(record) {
            Err(why) => out.refuse_record(self.job, "segment", why),
            Ok(record) => {
                for group in self.watches.take(segment) {
                    self.command(group, Command::Segment(segment, record.clone()), out);
                }
            }
        }
    }

    /// What the group has computed since its last checkpoint is lost. If it has ended, it is left alone.
    pub fn roll_back(
        &mut self,
        group: GroupId,
        least_memory: u32,
        supervisor: &mut Supervisor,
        out: &mut Outbox,
    ) {
        self.command(group, Command::Stop, out);
        let assignment = self.groups.get_mut(&group).expect("its attempt is current");
        if std::mem::take(&mut assignment.is_running) {
            let load = Load { is_active: false, spare: None, ..assignment.load };
            self.set_load(group, load);
            self.add_step(group, Step::RollBack { least_memory }, supervisor, out);
        }
    }

    pub fn roll_back_all(&mut self, supervisor: &mut Supervisor, out: &mut Outbox) {
        for group in Vec::from_iter(self.groups.keys().copied()) {
            self.roll_back(group, 0, supervisor, out);
        }
    }

    /// Drops the groups that nobody asks after, and repeats conclusions.
    pub fn beat(&mut self, supervisor: &mut Supervisor, out: &mut Outbox) {
        let mut orphans = Vec::new();
        for (&group, assignment) in &self.groups {
            if out.now >= assignment.probed + out.lease * ORPHAN_LEASES {
                orphans.push(group);
            } else if let Some(conclusion) = &assignment.conclusion {
                out.tell_coordinator(self.job, JobMessage::Conclusion(conclusion.clone()));
            }
        }
        orphans.into_iter().for_each(|group| self.remove(group, supervisor, out));
    }

    /// Sees whether any group has been given to another node while this one was away.
    pub fn verify(&mut self, supervisor: &mut Supervisor, out: &mut Outbox) {
        self.groups.values_mut().for_each(|assignment| assignment.probed = out.now);
        for group in Vec::from_iter(self.groups.keys().copied()) {
            self.add_step(group, Step::Verify, supervisor, out);
        }
    }

    pub fn command(&self, group: GroupId, command: Command, out: &mut Outbox) {
        if let Some(assignment) = self.groups.get(&group).filter(|it| it.is_running) {
            out.act(self.job, JobAction::Command(assignment.attempt, command));
        }
    }

    pub fn command_all(&self, command: impl Fn() -> Command, out: &mut Outbox) {
        self.groups.keys().for_each(|&group| self.command(group, command(), out));
    }

    fn set_load(&mut self, group: GroupId, load: Load) {
        let Some(assignment) = self.groups.get_mut(&group) else { return };
        let before = std::mem::replace(&mut assignment.load, load);
        self.counts.tasks = self.counts.tasks + load.tasks - before.tasks;
        self.counts.done += load.done.saturating_sub(before.done);
        _ = if load.is_active { self.active.insert(group) } else { self.active.remove(&group) };
    }

    /// Its remote children go on, and its next holder finds them.
    fn remove(&mut self, group: GroupId, supervisor: &mut Supervisor, out: &mut Outbox) {
        self.command(group, Command::Stop, out);
        self.set_load(group, Load::default());
        if self.groups.remove(&group).is_some() {
            supervisor.remove_children_of(group);
            self.watches.remove_group(group, out);
        }
    }
}

impl Assignment {
    /// A remote child is committed once a stored checkpoint of a committed parent names it.
    fn share_commitment(&self, supervisor: &mut Supervisor) {
        if self.is_committed {
            supervisor.commit_children_of(self.attempt.group, self.checkpoints_stored);
        }
    }
}
