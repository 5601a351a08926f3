//! The steward's view of the nodes, and which of them it grants to which demand.

use super::matchmaker::{Fit, Matchmaker, answers_to};
use crate::protocol::{Demand, Grant, JobLoad, NodeId, Peer, Place, Status, Wish};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::IpAddr;
use std::ops::Bound::{Excluded, Unbounded};
use std::time::{Duration, Instant};
use xvm_bytecode::Program;

/// How long a thread is kept for the order that was granted it.
const PROMISE: Duration = Duration::from_millis(50);

/// The most nodes in one grant.
const MAX_GRANT: usize = 1024;

const MAX_REMEMBERED: usize = 10_000;

#[derive(Default)]
pub struct Broker {
    pub nodes: BTreeMap<NodeId, View>,
    /// Those with a thread that this job does not use.
    free: BTreeSet<NodeId>,
    /// Those with an urgent demand, and those with another.
    needing: BTreeSet<NodeId>,
    sparing: BTreeSet<NodeId>,
    last_served: u64,
    promises: VecDeque<(Instant, NodeId)>,
    /// Since when no node could take the tasks with a place, and how many they are.
    pub unmatched: BTreeMap<Place, (Instant, u64)>,
    /// The places that a node has been found for.
    pub matched: BTreeSet<Place>,
    /// The names of nodes that the job has known, and that may be gone.
    once_there: BTreeSet<String>,
    has_news: bool,
}

pub struct View {
    pub peer: Peer,
    pub heard: Instant,
    pub threads: u32,
    pub load: Option<JobLoad>,
    /// Whether the job has ever been sent there.
    pub takes_part: bool,
    serial: u64,
    addresses: Vec<IpAddr>,
    /// The active units of other jobs.
    others: u32,
    promised: u32,
}

/// What a plan is made for.
pub struct Brief<'a> {
    pub program: &'a Program,
    pub matchmaker: &'a mut dyn Matchmaker,
    /// Whether the nodes have had time to answer the roll call.
    pub knows_everyone: bool,
    pub lease: Duration,
    pub now: Instant,
}

impl View {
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

    fn takes_units(&self) -> bool {
        self.threads > 0 && self.refusal().is_none()
    }

    /// A node that works for other jobs only is free too, so that each job gets its share of it.
    fn free_threads(&self) -> u32 {
        let threads = if self.takes_units() { self.threads } else { 0 };
        threads.saturating_sub(self.active().saturating_add(self.promised))
    }

    fn is_idle(&self) -> bool {
        self.free_threads() > self.others
    }

    fn answers_to(&self, name: &str) -> bool {
        answers_to(name, &self.peer.name, &self.addresses)
    }
}

impl Broker {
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
            let orders = |load: Option<&JobLoad>| load.map_or(0, |load| load.orders);
            let arrived = orders(load).saturating_sub(orders(known.load.as_ref()));
            promised = u64::from(known.promised).saturating_sub(arrived) as u32;
            takes_part |= known.takes_part;
        } else if let Some(earlier) = self.nodes.values().find(|view| view.peer.name == from.name) {
            // It was started again. Should both be alive, the other is back with its next status.
            self.forget(earlier.peer.id);
        }
        let active = status.jobs.iter().map(|load| load.active).fold(0, u32::saturating_add);
        let view = View {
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
        !self.needing.is_empty() || !self.sparing.is_empty()
    }

    fn file(&mut self, node: NodeId) {
        fn set<T: Ord>(set: &mut BTreeSet<T>, item: T, is_member: bool) {
            _ = if is_member { set.insert(item) } else { set.remove(&item) };
        }
        let view = self.nodes.get(&node);
        set(&mut self.free, node, view.is_some_and(|view| view.free_threads() > 0));
        for (nodes, is_urgent) in [(&mut self.needing, true), (&mut self.sparing, false)] {
            let demands = view.map_or(&[][..], View::demands);
            let has_one = demands.iter().any(|demand| demand.is_urgent == is_urgent);
            set(nodes, node, has_one);
        }
        self.has_news = true;
    }

    /// The grants, each with the node that it is for.
    pub fn plan(&mut self, brief: &mut Brief) -> Vec<(NodeId, Grant)> {
        while let Some((_, node)) = self.promises.pop_front_if(|(until, _)| *until <= brief.now) {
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
            let since = earlier.get(&demand.place).map_or(brief.now, |&(since, _)| since);
            let wish = self.wish(demand.place, since, brief);
            match self.place(node, demand, &wish, brief) {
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
        let spare = self.share_out(brief);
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
    fn wish(&mut self, place: Place, waits_since: Instant, brief: &Brief) -> Wish {
        let mut wish = place.wish(brief.program);
        if place.is_migration {
            wish.node.take_if(|name| {
                if brief.matchmaker.advertises(name) {
                    self.remember(name);
                }
                brief.now >= waits_since + brief.lease
                    && self.once_there.contains(name)
                    && !self
                        .nodes
                        .values()
                        .any(|view| view.answers_to(name) && view.refusal().is_none())
            });
        }
        wish
    }

    fn remember(&mut self, name: &str) {
        if self.once_there.len() < MAX_REMEMBERED {
            self.once_there.insert(name.into());
        }
    }

    /// Finds nodes for units that must go somewhere, free or not.
    fn place(
        &mut self,
        asker: NodeId,
        demand: Demand,
        wish: &Wish,
        brief: &mut Brief,
    ) -> Option<Grant> {
        let place = demand.place;
        let asker = self.nodes.get(&asker)?;
        // A fork stays with its parent, if that is all the same to it, until another node is idle.
        if wish.rank.is_none() && place != Place::default() && fit(asker, wish, brief).is_some() {
            return Some(Grant::Standing(place, asker.peer.clone()));
        }
        if !brief.knows_everyone && wish.node.is_none() {
            return None;
        }
        // Among equals the asker comes first, which saves a journey.
        let others = self.nodes.keys().filter(|&&node| node != asker.peer.id);
        let mut nodes = self.ranked([&asker.peer.id].into_iter().chain(others), wish, brief);
        if let [only] = nodes[..]
            && wish.node.is_some()
        {
            return Some(Grant::Standing(place, self.promise(only, brief.now)));
        }
        if nodes.iter().any(|node| self.free.contains(node)) {
            nodes.retain(|node| self.free.contains(node));
        } else {
            let burden = |view: &View| view.active().saturating_add(view.promised) / view.threads;
            nodes.sort_by_key(|node| burden(&self.nodes[node]));
        }
        nodes.truncate((demand.units as usize).min(MAX_GRANT));
        let peers: Vec<Peer> =
            nodes.into_iter().map(|node| self.promise(node, brief.now)).collect();
        (!peers.is_empty()).then_some(Grant::Deal(place, peers))
    }

    /// Gives the free nodes to those that have tasks to spare, each of which gets its turn.
    fn share_out(&mut self, brief: &mut Brief) -> Vec<(NodeId, Grant)> {
        let mut candidates: BTreeMap<Place, VecDeque<NodeId>> = BTreeMap::new();
        let mut grants = Vec::new();
        for _ in 0..self.sparing.len() {
            if self.free.is_empty() {
                break;
            }
            let later = self.sparing.range((Excluded(NodeId(self.last_served)), Unbounded));
            let asker = *later.chain(&self.sparing).next().expect("there is one at least");
            self.last_served = asker.0;
            for Demand { place, units, .. } in self.demands(asker, false) {
                if !brief.knows_everyone && place.rank.is_some() {
                    continue;
                }
                let candidates = candidates.entry(place).or_insert_with(|| {
                    self.ranked(self.free.iter(), &place.wish(brief.program), brief).into()
                });
                let mut peers = Vec::new();
                while peers.len() < (units as usize).min(MAX_GRANT)
                    && let Some(node) = candidates.pop_front()
                {
                    if node != asker && self.free.contains(&node) {
                        peers.push(self.promise(node, brief.now));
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
        wish: &Wish,
        brief: &mut Brief,
    ) -> Vec<NodeId> {
        let mut fitting: Vec<(bool, Fit, NodeId)> = nodes
            .map(|node| &self.nodes[node])
            .filter_map(|view| Some((view.is_idle(), fit(view, wish, brief)?, view.peer.id)))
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

fn fit(view: &View, wish: &Wish, brief: &mut Brief) -> Option<Fit> {
    let is_candidate =
        view.takes_units() && wish.node.as_ref().is_none_or(|name| view.answers_to(name));
    is_candidate.then(|| brief.matchmaker.fit(wish, view.peer.id))?
}
