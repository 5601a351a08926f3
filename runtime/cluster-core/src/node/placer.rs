//! The coordinator's view of the nodes, and which of them it grants to which demand.

use crate::matchmaking::{Fit, Matchmaker, answers_to};
use crate::protocol::{Constraint, Demand, Grant, JobLoad, NodeId, Peer, PlacementKey, Status};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::IpAddr;
use std::ops::Bound::{Excluded, Unbounded};
use std::time::{Duration, Instant};
use xvm_bytecode::Program;

/// How long a thread is kept for the dispatch that was granted it.
const PROMISE: Duration = Duration::from_millis(50);

/// The most nodes in one grant.
const MAX_GRANT: usize = 1024;

const MAX_REMEMBERED: usize = 10_000;

/// Decides which node gets which of a job's groups.
#[derive(Default)]
pub struct Placer {
    pub nodes: BTreeMap<NodeId, NodeView>,
    /// Those with a thread that this job does not use.
    free: BTreeSet<NodeId>,
    /// Those with an urgent demand, and those with another.
    needing: BTreeSet<NodeId>,
    offloading: BTreeSet<NodeId>,
    last_served: u64,
    promises: VecDeque<(Instant, NodeId)>,
    /// Since when no node could take the tasks with a place, and how many they are.
    pub unmatched: BTreeMap<PlacementKey, (Instant, u64)>,
    /// The places that a node has been found for.
    pub matched: BTreeSet<PlacementKey>,
    /// The names of nodes that the job has known, and that may be gone.
    once_there: BTreeSet<String>,
    has_news: bool,
}

/// A node, as its last status showed it.
pub struct NodeView {
    pub peer: Peer,
    pub heard: Instant,
    pub threads: u32,
    pub load: Option<JobLoad>,
    /// Whether the job has ever been sent there.
    pub takes_part: bool,
    serial: u64,
    addresses: Vec<IpAddr>,
    /// The active groups of other jobs.
    others: u32,
    promised: u32,
}

/// What a plan is made for.
pub struct PlanArguments<'a> {
    pub program: &'a Program,
    pub matchmaker: &'a mut dyn Matchmaker,
    /// Whether the nodes have had time to answer the status request.
    pub knows_everyone: bool,
    pub lease: Duration,
    pub now: Instant,
}

impl NodeView {
    pub fn active(&self) -> u32 {
        self.load.as_ref().map_or(0, |load| load.active)
    }

    fn demands(&self) -> &[Demand] {
        self.load.as_ref().map_or(&[], |load| &load.demands)
    }

    /// Why the node takes no more of the job.
    pub fn refusal(&self) -> Option<&str> {
        self.load.as_ref()?.refusal.as_deref()
    }

    fn takes_groups(&self) -> bool {
        self.threads > 0 && self.refusal().is_none()
    }

    /// A node that works for other jobs only is free too, so that each job gets its share of it.
    fn free_threads(&self) -> u32 {
        let threads = if self.takes_groups() { self.threads } else { 0 };
        threads.saturating_sub(self.active().saturating_add(self.promised))
    }

    fn is_idle(&self) -> bool {
        self.free_threads() > self.others
    }

    fn answers_to(&self, name: &str) -> bool {
        answers_to(name, &self.peer.name, &self.addresses)
    }
}

impl Placer {
    /// False if it is older than one that was heard.
    pub fn hear(
        &mut self,
        from: &Peer,
        status: &Status,
        load: Option<&JobLoad>,
        now: Instant,
    ) -> bool {
        let known = self.nodes.get(&from.id);
        if known.is_some_and(|known| status.serial <= known.serial) {
            return false;
        }
        let (mut promised, mut takes_part) = (0, load.is_some());
        if let Some(known) = known {
            let dispatches = |load: Option<&JobLoad>| load.map_or(0, |load| load.dispatches);
            let arrived = dispatches(load).saturating_sub(dispatches(known.load.as_ref()));
            promised = u64::from(known.promised).saturating_sub(arrived) as u32;
            takes_part |= known.takes_part;
        } else if let Some(earlier) = self.nodes.values().find(|view| view.peer.name == from.name) {
            // It was started again. Should both be alive, the other is back with its next status.
            self.forget(earlier.peer.id);
        }
        let active = status.jobs.iter().map(|load| load.active).fold(0, u32::saturating_add);
        let view = NodeView {
            peer: from.clone(),
            heard: now,
            threads: status.threads,
            load: load.cloned(),
            takes_part,
            serial: status.serial,
            addresses: status.addresses.clone(),
            others: active - load.map_or(0, |load| load.active),
            promised,
        };
        self.nodes.insert(from.id, view);
        self.file(from.id);
        true
    }

    pub fn forget(&mut self, node: NodeId) {
        self.nodes.remove(&node).inspect(|view| self.remember(&view.peer.name));
        self.file(node);
    }

    /// Has the next plan look at every demand again, since what fits may have changed.
    pub fn reconsider(&mut self) {
        self.has_news = true;
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.promises.front().map(|&(until, _)| until)
    }

    pub fn has_demands(&self) -> bool {
        !self.needing.is_empty() || !self.offloading.is_empty()
    }

    fn file(&mut self, node: NodeId) {
        fn set<T: Ord>(set: &mut BTreeSet<T>, item: T, is_member: bool) {
            _ = if is_member { set.insert(item) } else { set.remove(&item) };
        }
        let view = self.nodes.get(&node);
        set(&mut self.free, node, view.is_some_and(|view| view.free_threads() > 0));
        for (nodes, is_urgent) in [(&mut self.needing, true), (&mut self.offloading, false)] {
            let demands = view.map_or(&[][..], NodeView::demands);
            let has_one = demands.iter().any(|demand| demand.is_urgent == is_urgent);
            set(nodes, node, has_one);
        }
        self.has_news = true;
    }

    /// The grants, each with the node that it is for.
    pub fn plan(&mut self, arguments: &mut PlanArguments) -> Vec<(NodeId, Grant)> {
        while let Some((_, node)) = self.promises.pop_front_if(|(until, _)| *until <= arguments.now)
        {
            if let Some(view) = self.nodes.get_mut(&node).filter(|view| view.promised > 0) {
                view.promised -= 1;
                self.file(node);
            }
        }
        if !self.has_news {
            return Vec::new();
        }
        let mut grants = Vec::new();
        let earlier = std::mem::take(&mut self.unmatched);
        let of = |&node| self.demands(node, true).into_iter().map(move |demand| (node, demand));
        for (node, demand) in Vec::from_iter(self.needing.iter().flat_map(of)) {
            let since = earlier.get(&demand.place).map_or(arguments.now, |&(since, _)| since);
            let constraint = self.constraint(demand.place, since, arguments);
            match self.place(node, demand, &constraint, arguments) {
                Some(grant) => {
                    self.matched.insert(demand.place);
                    grants.push((node, grant));
                }
                None => {
                    let (_, tasks) = self.unmatched.entry(demand.place).or_insert((since, 0));
                    *tasks = tasks.saturating_add(demand.tasks);
                }
            }
        }
        self.strike_off(&grants, true);
        let spare = self.share_out(arguments);
        self.strike_off(&spare, false);
        grants.extend(spare);
        self.has_news = false;
        grants
    }

    fn demands(&self, node: NodeId, is_urgent: bool) -> Vec<Demand> {
        let demands = self.nodes[&node].demands().iter();
        demands.filter(|demand| demand.is_urgent == is_urgent).copied().collect()
    }

    fn strike_off(&mut self, grants: &[(NodeId, Grant)], is_urgent: bool) {
        for (node, grant) in grants {
            let (Grant::Deal(place, _) | Grant::Standing(place, _) | Grant::Idle(place, _)) = grant;
            if let Some(load) = self.nodes.get_mut(node).and_then(|view| view.load.as_mut()) {
                load.demands
                    .retain(|demand| (demand.place, demand.is_urgent) != (*place, is_urgent));
            }
            self.file(*node);
        }
    }

    /// A `MIGRATE` does not wait longer than a lease for a target that has died or left.
    fn constraint(
        &mut self,
        place: PlacementKey,
        waits_since: Instant,
        arguments: &PlanArguments,
    ) -> Constraint {
        let mut constraint = place.constraint(arguments.program);
        if place.is_migration {
            constraint.node.take_if(|name| {
                if arguments.matchmaker.advertises(name) {
                    self.remember(name);
                }
                arguments.now >= waits_since + arguments.lease
                    && self.once_there.contains(name)
                    && !self
                        .nodes
                        .values()
                        .any(|view| view.answers_to(name) && view.refusal().is_none())
            });
        }
        constraint
    }

    fn remember(&mut self, name: &str) {
        if self.once_there.len() < MAX_REMEMBERED {
            self.once_there.insert(name.into());
        }
    }

    /// Finds nodes for groups that must go somewhere, free or not.
    fn place(
        &mut self,
        asker: NodeId,
        demand: Demand,
        constraint: &Constraint,
        arguments: &mut PlanArguments,
    ) -> Option<Grant> {
        let place = demand.place;
        let asker = self.nodes.get(&asker)?;
        // A fork stays with its parent, if that is all the same to it, until another node is idle.
        if constraint.rank.is_none()
            && place != PlacementKey::default()
            && fit(asker, constraint, arguments).is_some()
        {
            return Some(Grant::Standing(place, asker.peer.clone()));
        }
        if !arguments.knows_everyone && constraint.node.is_none() {
            return None;
        }
        // Among equals the asker comes first, which saves a transfer.
        let others = self.nodes.keys().filter(|&&node| node != asker.peer.id);
        let mut nodes =
            self.ranked([&asker.peer.id].into_iter().chain(others), constraint, arguments);
        if let [only] = nodes[..]
            && constraint.node.is_some()
        {
            return Some(Grant::Standing(place, self.promise(only, arguments.now)));
        }
        if nodes.iter().any(|node| self.free.contains(node)) {
            nodes.retain(|node| self.free.contains(node));
        } else {
            let burden =
                |view: &NodeView| view.active().saturating_add(view.promised) / view.threads;
            nodes.sort_by_key(|node| burden(&self.nodes[node]));
        }
        nodes.truncate((demand.groups as usize).min(MAX_GRANT));
        let peers: Vec<Peer> =
            nodes.into_iter().map(|node| self.promise(node, arguments.now)).collect();
        (!peers.is_empty()).then_some(Grant::Deal(place, peers))
    }

    /// Gives the free nodes to those that have tasks to spare, each of which gets its turn.
    fn share_out(&mut self, arguments: &mut PlanArguments) -> Vec<(NodeId, Grant)> {
        let mut candidates: BTreeMap<PlacementKey, VecDeque<NodeId>> = BTreeMap::new();
        let mut grants = Vec::new();
        for _ in 0..self.offloading.len() {
            if self.free.is_empty() {
                break;
            }
            let later = self.offloading.range((Excluded(NodeId(self.last_served)), Unbounded));
            let asker = *later.chain(&self.offloading).next().expect("there is one at least");
            self.last_served = asker.0;
            for Demand { place, groups, .. } in self.demands(asker, false) {
                if !arguments.knows_everyone && place.rank.is_some() {
                    continue;
                }
                let candidates = candidates.entry(place).or_insert_with(|| {
                    self.ranked(self.free.iter(), &place.constraint(arguments.program), arguments)
                        .into()
                });
                let mut peers = Vec::new();
                while peers.len() < (groups as usize).min(MAX_GRANT)
                    && let Some(node) = candidates.pop_front()
                {
                    if node != asker && self.free.contains(&node) {
                        peers.push(self.promise(node, arguments.now));
                    }
                }
                if !peers.is_empty() {
                    grants.push((asker, Grant::Idle(place, peers)));
                }
            }
        }
        grants
    }

    /// Those that fit: the idle before the others, and among each the best first.
    fn ranked<'a>(
        &self,
        nodes: impl Iterator<Item = &'a NodeId>,
        constraint: &Constraint,
        arguments: &mut PlanArguments,
    ) -> Vec<NodeId> {
        let mut fitting: Vec<(bool, Fit, NodeId)> = nodes
            .map(|node| &self.nodes[node])
            .filter_map(|view| {
                Some((view.is_idle(), fit(view, constraint, arguments)?, view.peer.id))
            })
            .collect();
        fitting.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.compare(&a.1)));
        fitting.into_iter().map(|(.., node)| node).collect()
    }

    fn promise(&mut self, node: NodeId, now: Instant) -> Peer {
        let view = self.nodes.get_mut(&node).expect("it was just ranked");
        (view.promised, view.takes_part) = (view.promised.saturating_add(1), true);
        let peer = view.peer.clone();
        self.promises.push_back((now + PROMISE, node));
        self.file(node);
        peer
    }
}

fn fit(view: &NodeView, constraint: &Constraint, arguments: &mut PlanArguments) -> Option<Fit> {
    let is_candidate =
        view.takes_groups() && constraint.node.as_ref().is_none_or(|name| view.answers_to(name));
    is_candidate.then(|| arguments.matchmaker.fit(constraint, view.peer.id))?
}
