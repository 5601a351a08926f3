//! The groups that this node answers for: finding a node for each, and passing on its results.

mod lease;

pub use lease::MAX_TRIES;

use super::interface::{Owner, Requester, SupervisionId};
use super::outbox::{MAX_DEMANDS, MAX_LIST, Outbox};
use super::{Request, Ticket, Written};
use crate::group::{Command, Destination};
use crate::protocol::{
    Demand, Dispatch, GroupId, JobId, JobMessage, Key, NodeId, Package, Peer, PlacementKey,
    Results, Retention, Revision, Saved, encode,
};
use lease::LookupReason;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

/// Supervises the remote children of this node's groups, the groups that are leaving it, and on the
/// coordinator's node the main group.
pub struct Supervisor {
    job: JobId,
    supervised: BTreeMap<SupervisionId, Supervision>,
    parents: BTreeMap<GroupId, Parent>,
    unplaced: BTreeMap<PlacementKey, Unplaced>,
    /// Grants that hold for later groups too, each until its time.
    standing: BTreeMap<PlacementKey, (Peer, Instant)>,
    /// For the parents, which run on this node.
    commands: Vec<(GroupId, Command)>,
}

struct Supervision {
    /// When its holder last answered.
    heard: Instant,
    /// What its next holder gets.
    dispatch: Dispatch,
    /// Whether its record must name a new holder before that starts.
    needs_record: bool,
    state: GroupLocation,
    /// Of the last results that arrived.
    digest: u64,
    /// The checkpoint that a departure replaces.
    superseded: Retention,
}

enum GroupLocation {
    Unplaced,
    /// Its record is being written.
    Assigning {
        request: u64,
        to: Option<Peer>,
    },
    At(Peer),
    /// Its record is being read.
    LookingUp {
        request: u64,
        at: Option<Peer>,
        reason: LookupReason,
        since: Instant,
    },
}

/// A group on this node that has remote children, or may get some.
#[derive(Default)]
struct Parent {
    /// Each with the number of the parent's first checkpoint that names it.
    children: BTreeMap<GroupId, u64>,
    /// How many of its checkpoints are stored, once it is committed.
    committed: Option<u64>,
}

/// Groups that wait for a grant: at least one.
#[derive(Default)]
struct Unplaced {
    groups: BTreeSet<SupervisionId>,
    tasks: u64,
}

impl Supervisor {
    pub fn new(job: JobId) -> Supervisor {
        let (supervised, parents, unplaced, standing, commands) = Default::default();
        Supervisor { job, supervised, parents, unplaced, standing, commands }
    }

    /// For a group that has just been split off, and is in its parent's `checkpoint` and later ones.
    pub fn start(
        &mut self,
        id: SupervisionId,
        package: Package,
        checkpoint: u64,
        to: Option<Peer>,
        out: &mut Outbox,
    ) {
        self.add(id, first_dispatch(id, package, out), false, checkpoint, out.now);
        match to {
            Some(node) => self.send_to(id, Some(node), out),
            None => self.place(id, out),
        }
    }

    /// For a group that may be running, or have finished. It was last seen `at` that node.
    pub fn inherit(
        &mut self,
        id: SupervisionId,
        package: Package,
        at: Option<Peer>,
        out: &mut Outbox,
    ) {
        self.add(id, first_dispatch(id, package, out), true, 0, out.now);
        self.look_up(id, at, LookupReason::Inherited, out);
    }

    /// For a group that was held here. This node supervises it until its record names another holder.
    pub fn depart(&mut self, dispatch: Dispatch, to: Destination, out: &mut Outbox) {
        let id = SupervisionId::departure(dispatch.group);
        self.add(id, dispatch, true, 0, out.now);
        match to {
            _ if out.is_draining => self.send_to(id, None, out),
            Destination::Elsewhere => self.send_to(id, None, out),
            Destination::Node(node) => self.send_to(id, Some(node), out),
            Destination::ItsPlace => self.place(id, out),
        }
    }

    pub fn discard_after_departure(&mut self, group: GroupId, checkpoint: Retention) {
        if let Some(supervision) = self.supervised.get_mut(&SupervisionId::departure(group)) {
            supervision.superseded = checkpoint;
        }
    }

    pub fn departure_revision(&self, group: GroupId) -> Option<Revision> {
        Some(self.supervised.get(&SupervisionId::departure(group))?.dispatch.revision)
    }

    /// Leaves the groups that wait here for a node to their parents' supervisors.
    pub fn give_up_departures(&mut self, out: &mut Outbox) {
        let waiting = self.unplaced.values().flat_map(|it| &it.groups);
        let departing = Vec::from_iter(waiting.copied().filter(|id| id.owner == Owner::Departure));
        departing.into_iter().for_each(|id| self.send_to(id, None, out));
    }

    pub fn remove(&mut self, id: SupervisionId) {
        self.stop_waiting(id);
        self.supervised.remove(&id);
        if let Owner::Group(parent) = id.owner {
            self.parents.get_mut(&parent).map(|parent| parent.children.remove(&id.group));
        }
    }

    pub fn remove_children_of(&mut self, parent: GroupId) {
        for group in self.parents.remove(&parent).unwrap_or_default().children.into_keys() {
            self.remove(SupervisionId { group, owner: Owner::Group(parent) });
        }
    }

    pub fn commit_children_of(&mut self, parent: GroupId, checkpoints_stored: u64) {
        self.parents.entry(parent).or_default().committed = Some(checkpoints_stored);
    }

    /// The next coordinator takes that one over.
    pub fn has_only_the_main_group(&self) -> bool {
        self.supervised.keys().all(|id| id.owner == Owner::Coordinator)
    }

    /// Where some of a group's children were last seen. Sorted, as `children` are.
    pub fn whereabouts(
        &self,
        parent: GroupId,
        children: impl Iterator<Item = GroupId>,
    ) -> Vec<(GroupId, Peer)> {
        let holder = |group| match &self
            .supervised
            .get(&SupervisionId { group, owner: Owner::Group(parent) })?
            .state
        {
            GroupLocation::At(node) | GroupLocation::LookingUp { at: Some(node), .. } => {
                Some((group, node.clone()))
            }
            _ => None,
        };
        children.filter_map(holder).take(MAX_LIST).collect()
    }

    pub fn whereabouts_of_children(&self, parent: GroupId) -> Vec<(GroupId, Peer)> {
        let children = self.parents.get(&parent).into_iter().flat_map(|it| it.children.keys());
        self.whereabouts(parent, children.copied())
    }

    /// What the coordinator must find nodes for.
    pub fn demands(&self) -> impl Iterator<Item = Demand> {
        self.unplaced.iter().take(MAX_DEMANDS).map(|(&place, unplaced)| Demand {
            place,
            groups: u32::try_from(unplaced.groups.len()).unwrap_or(u32::MAX),
            tasks: unplaced.tasks,
            is_urgent: true,
        })
    }

    /// Sends the groups that wait with this placement to `nodes`, in turn.
    pub fn deal(&mut self, place: PlacementKey, nodes: &[Peer], out: &mut Outbox) {
        let waiting = self.unplaced.get(&place).map(|it| it.groups.clone()).unwrap_or_default();
        for (id, node) in waiting.into_iter().zip(nodes.iter().cycle()) {
            self.send_to(id, Some(node.clone()), out);
        }
    }

    /// Sends them all to one node, and those that come within a beat too.
    pub fn deal_for_a_beat(&mut self, place: PlacementKey, node: Peer, out: &mut Outbox) {
        self.standing.insert(place, (node.clone(), out.now + out.beat()));
        self.deal(place, &[node], out);
    }

    pub fn places_granted_to(&self, node: NodeId) -> impl Iterator<Item = PlacementKey> {
        self.standing.iter().filter(move |(_, (to, _))| to.id == node).map(|(&place, _)| place)
    }

    pub fn take_commands(&mut self) -> Vec<(GroupId, Command)> {
        std::mem::take(&mut self.commands)
    }

    pub fn has_written(
        &mut self,
        id: SupervisionId,
        answered: u64,
        written: Written,
        out: &mut Outbox,
    ) {
        let Some(supervision) = self.supervised.get_mut(&id) else { return };
        let to = match &supervision.state {
            GroupLocation::Assigning { request, to } if *request == answered => to.clone(),
            _ => return,
        };
        let (supervisor, superseded) = (supervision.dispatch.supervisor, supervision.superseded);
        match (written, to) {
            (Written::At(revision), Some(node)) => {
                supervision.dispatch.revision = revision;
                self.dispatch(id, node, out);
                out.discard(self.job, superseded);
            }
            (Written::At(_), None) => {
                out.tell(supervisor, self.job, JobMessage::Gone(vec![id.group]));
                out.discard(self.job, superseded);
            }
            (Written::Refused(_), _) => self.look_up(id, None, LookupReason::Inherited, out),
        }
        if id.owner == Owner::Departure {
            self.remove(id);
        }
    }

    pub fn take_results(&mut self, group: GroupId, results: &Results) {
        for id in Vec::from_iter(self.supervisions_of(group).map(|(&id, _)| id)) {
            self.pass_on(id, results.clone());
        }
    }

    fn add(
        &mut self,
        id: SupervisionId,
        dispatch: Dispatch,
        needs_record: bool,
        checkpoint: u64,
        heard: Instant,
    ) {
        self.stop_waiting(id);
        if let Owner::Group(parent) = id.owner {
            self.parents.entry(parent).or_default().children.insert(id.group, checkpoint);
        }
        let (state, superseded) = (GroupLocation::Unplaced, Retention::Job);
        self.supervised.insert(
            id,
            Supervision { heard, dispatch, needs_record, state, digest: 0, superseded },
        );
    }

    fn stop_waiting(&mut self, id: SupervisionId) {
        let Some(package) = self.supervised.get(&id).map(|it| &it.dispatch.package) else { return };
        if let Some(waiting) = self.unplaced.get_mut(&package.place)
            && waiting.groups.remove(&id)
        {
            waiting.tasks -= u64::from(package.tasks);
            if waiting.groups.is_empty() {
                self.unplaced.remove(&package.place);
            }
        }
    }

    fn place(&mut self, id: SupervisionId, out: &mut Outbox) {
        let supervision = self.supervised.get_mut(&id).expect("the caller has it");
        let Package { place, tasks, .. } = supervision.dispatch.package;
        if let Some((node, _)) = self.standing.get(&place) {
            return self.send_to(id, Some(node.clone()), out);
        }
        supervision.state = GroupLocation::Unplaced;
        let waiting = self.unplaced.entry(place).or_default();
        out.status_is_urgent |= waiting.groups.is_empty();
        waiting.groups.insert(id);
        waiting.tasks += u64::from(tasks);
    }

    /// With no node, the record is left for the parent's supervisor to find.
    fn send_to(&mut self, id: SupervisionId, to: Option<Peer>, out: &mut Outbox) {
        self.stop_waiting(id);
        let supervision = self.supervised.get_mut(&id).expect("the caller has it");
        let Dispatch { package, revision, .. } = &supervision.dispatch;
        let place = package.place;
        match to {
            Some(node) if !supervision.needs_record => self.dispatch(id, node, out),
            holder => {
                let (request, package) = (out.next_serial(), package.clone());
                let bytes = encode(&Saved::Unfinished {
                    holder: holder.clone(),
                    package,
                    is_stalled: false,
                });
                let (key, ticket) =
                    (Key::Group(id.group), Ticket(Requester::Supervisor(id, request)));
                out.ask(self.job, Request::Write { key, bytes, over: *revision, ticket });
                supervision.state = GroupLocation::Assigning { request, to: holder };
            }
        }
        let stays = self.standing.get(&place).is_some_and(|(node, _)| node.id == out.me.id);
        if let (Owner::Group(parent), true) = (id.owner, stays) {
            self.commands.push((parent, Command::Admit(place)));
        }
    }

    fn dispatch(&mut self, id: SupervisionId, node: Peer, out: &mut Outbox) {
        let supervision = self.supervised.get_mut(&id).expect("the caller has it");
        out.tell(node.id, self.job, JobMessage::Dispatch(supervision.dispatch.clone()));
        (supervision.state, supervision.heard) = (GroupLocation::At(node), out.now);
    }

    fn pass_on(&mut self, id: SupervisionId, results: Results) {
        let Owner::Group(parent) = id.owner else { return };
        if results.is_final {
            self.remove(id);
        } else {
            self.supervised.get_mut(&id).expect("the caller has it").digest = results.digest;
        }
        self.commands.push((parent, Command::Deliver(id.group, results)));
    }

    fn supervisions_of(
        &self,
        group: GroupId,
    ) -> impl Iterator<Item = (&SupervisionId, &Supervision)> {
        let first = SupervisionId { group, owner: Owner::Coordinator };
        self.supervised.range(first..).take_while(move |(id, _)| id.group == group)
    }
}

fn first_dispatch(id: SupervisionId, package: Package, out: &Outbox) -> Dispatch {
    Dispatch { group: id.group, package, revision: 0, supervisor: out.me.id }
}
