//! A unit that this node answers for: placing it, renewing its lease, and replacing a lost holder.

use super::interface::Asker;
use super::outbox::{MAX_LIST, Outbox};
use super::share::Share;
use super::{Request, Ticket, Written};
use crate::protocol::{
    Ending, JobMessage, Key, NodeId, Order, Package, Peer, Probe, Results, Revision, Saved, Shelf,
    UnitId, decode, encode,
};
use crate::unit::{Command, Destination};
use bytes::Bytes;
use std::collections::BTreeMap;
use std::time::Instant;

/// A unit that is lost this often with no checkpoint between is taken to be what kills its nodes.
pub const MAX_TRIES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TieId {
    pub unit: UnitId,
    pub owner: Owner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Steward,
    /// The unit was held here, and this node sees it off.
    Departure,
    Unit(UnitId),
}

pub struct Tie {
    /// When its holder last answered.
    pub heard: Instant,
    /// What its next holder gets.
    order: Order,
    /// Whether its record must name a new holder before that starts.
    needs_record: bool,
    state: State,
    digest: u64,
    /// The checkpoint that a departure replaces.
    superseded: Shelf,
}

enum State {
    Unplaced,
    /// Its record is being written.
    Assigning {
        request: u64,
        to: Option<Peer>,
    },
    At(Peer),
    /// Its record is being read.
    Consulting {
        request: u64,
        at: Option<Peer>,
        doubt: Doubt,
        since: Instant,
    },
}

/// Why a record is read, which says what to do if it names the holder that was known.
#[derive(Clone, Copy, PartialEq)]
enum Doubt {
    /// The tie has changed hands: ask the holder.
    Inherited,
    /// The holder knows nothing of it, so the order was lost: repeat that.
    Denied,
    /// The holder has been drained, and the order never reached it: find another.
    Left,
    /// The lease has run out: find another, and count it.
    Silent,
}

impl Share {
    pub fn supervise_new(
        &mut self,
        id: TieId,
        package: Package,
        to: Option<Peer>,
        out: &mut Outbox,
    ) {
        self.add_tie(id, first_order(id, package, out), false, out);
        match to {
            Some(node) => self.send_to(id, Some(node), out),
            None => self.place(id, out),
        }
    }

    /// For a unit that may be running, or have finished.
    pub fn supervise_old(
        &mut self,
        id: TieId,
        package: Package,
        at: Option<Peer>,
        out: &mut Outbox,
    ) {
        self.add_tie(id, first_order(id, package, out), true, out);
        self.consult(id, at, Doubt::Inherited, out);
    }

    pub fn depart(&mut self, order: Order, to: Destination, out: &mut Outbox) {
        let id = TieId { unit: order.unit, owner: Owner::Departure };
        self.add_tie(id, order, true, out);
        match to {
            _ if out.is_draining => self.send_to(id, None, out),
            Destination::Elsewhere => self.send_to(id, None, out),
            Destination::Node(node) => self.send_to(id, Some(node), out),
            Destination::ItsPlace => self.place(id, out),
        }
    }

    pub fn discard_after_departure(&mut self, unit: UnitId, shelf: Shelf) {
        if let Some(tie) = self.ties.get_mut(&TieId { unit, owner: Owner::Departure }) {
            tie.superseded = shelf;
        }
    }

    pub fn departure_revision(&self, unit: UnitId) -> Option<Revision> {
        Some(self.ties.get(&TieId { unit, owner: Owner::Departure })?.order.revision)
    }

    /// Leaves the units that wait here for a place to their supervisors.
    pub fn give_up_departures(&mut self, out: &mut Outbox) {
        let waiting = self
            .unplaced
            .values()
            .flat_map(|it| &it.ties)
            .filter(|id| id.owner == Owner::Departure);
        Vec::from_iter(waiting.copied()).into_iter().for_each(|id| self.send_to(id, None, out));
    }

    fn add_tie(&mut self, id: TieId, order: Order, needs_record: bool, out: &Outbox) {
        self.stop_waiting(id);
        let (state, superseded) = (State::Unplaced, Shelf::Job);
        self.ties
            .insert(id, Tie { heard: out.now, order, needs_record, state, digest: 0, superseded });
    }

    pub fn remove_tie(&mut self, id: TieId) {
        self.stop_waiting(id);
        self.ties.remove(&id);
        if let Owner::Unit(owner) = id.owner {
            self.holdings.get_mut(&owner).map(|holding| holding.ties.remove(&id.unit));
        }
    }

    fn stop_waiting(&mut self, id: TieId) {
        let Some(package) = self.ties.get(&id).map(|tie| &tie.order.package) else { return };
        if let Some(waiting) = self.unplaced.get_mut(&package.place)
            && waiting.ties.remove(&id)
        {
            waiting.tasks -= u64::from(package.tasks);
            if waiting.ties.is_empty() {
                self.unplaced.remove(&package.place);
            }
        }
    }

    /// Sorted, as `units` are.
    pub fn whereabouts(
        &self,
        owner: UnitId,
        units: impl Iterator<Item = UnitId>,
    ) -> Vec<(UnitId, Peer)> {
        let holder = |unit| match &self.ties.get(&TieId { unit, owner: Owner::Unit(owner) })?.state
        {
            State::At(node) | State::Consulting { at: Some(node), .. } => {
                Some((unit, node.clone()))
            }
            _ => None,
        };
        units.filter_map(holder).take(MAX_LIST).collect()
    }

    fn place(&mut self, id: TieId, out: &mut Outbox) {
        let tie = self.ties.get_mut(&id).expect("the caller has it");
        let place = tie.order.package.place;
        if let Some((node, _)) = self.standing.get(&place) {
            return self.send_to(id, Some(node.clone()), out);
        }
        tie.state = State::Unplaced;
        let waiting = self.unplaced.entry(place).or_default();
        out.status_is_urgent |= waiting.ties.is_empty();
        waiting.ties.insert(id);
        waiting.tasks += u64::from(tie.order.package.tasks);
    }

    /// With no node, the record is left for the supervisor to find.
    pub fn send_to(&mut self, id: TieId, to: Option<Peer>, out: &mut Outbox) {
        self.stop_waiting(id);
        let tie = self.ties.get_mut(&id).expect("the caller has it");
        let Order { package, revision, .. } = &tie.order;
        let place = package.place;
        match to {
            Some(node) if !tie.needs_record => self.give_order(id, node, out),
            holder => {
                let request = out.next_serial();
                let package = package.clone();
                let bytes = encode(&Saved::Unfinished {
                    holder: holder.clone(),
                    package,
                    is_stalled: false,
                });
                let (key, ticket) = (Key::Unit(id.unit), Ticket(Asker::Tie(id, request)));
                out.ask(self.job, Request::Write { key, bytes, over: *revision, ticket });
                tie.state = State::Assigning { request, to: holder };
            }
        }
        let stays = self.standing.get(&place).is_some_and(|(node, _)| node.id == out.me.id);
        if let (Owner::Unit(owner), true) = (id.owner, stays) {
            self.command(owner, Command::Admit(place), out);
        }
    }

    fn give_order(&mut self, id: TieId, node: Peer, out: &mut Outbox) {
        let tie = self.ties.get_mut(&id).expect("the caller has it");
        out.tell(node.id, self.job, JobMessage::Order(tie.order.clone()));
        (tie.state, tie.heard) = (State::At(node), out.now);
    }

    pub fn tie_has_written(
        &mut self,
        id: TieId,
        answered: u64,
        written: Written,
        out: &mut Outbox,
    ) {
        let Some(tie) = self.ties.get_mut(&id) else { return };
        let to = match &tie.state {
            State::Assigning { request, to } if *request == answered => to.clone(),
            _ => return,
        };
        let (supervisor, superseded) = (tie.order.supervisor, tie.superseded);
        match (written, to) {
            (Written::At(revision), Some(node)) => {
                tie.order.revision = revision;
                self.give_order(id, node, out);
                self.discard(superseded, out);
            }
            (Written::At(_), None) => {
                out.tell(supervisor, self.job, JobMessage::Gone(vec![id.unit]));
                self.discard(superseded, out);
            }
            (Written::Refused(_), _) => self.consult(id, None, Doubt::Inherited, out),
        }
        if id.owner == Owner::Departure {
            self.remove_tie(id);
        }
    }

    fn consult(&mut self, id: TieId, at: Option<Peer>, doubt: Doubt, out: &mut Outbox) {
        let request = out.next_serial();
        let tie = self.ties.get_mut(&id).expect("the caller has it");
        tie.state = State::Consulting { request, at, doubt, since: out.now };
        out.ask(self.job, Request::Read(Key::Unit(id.unit), Ticket(Asker::Tie(id, request))));
    }

    pub fn tie_has_read(
        &mut self,
        id: TieId,
        answered: u64,
        record: Option<(Revision, Bytes)>,
        out: &mut Outbox,
    ) {
        let Some(tie) = self.ties.get_mut(&id) else { return };
        let (known, doubt) = match &tie.state {
            State::Consulting { request, at, doubt, since } if *request == answered => {
                // A hub that is this slow to answer has kept the holder from being heard, too.
                let is_fair = *doubt != Doubt::Silent || out.now < *since + 2 * out.beat();
                (at.clone(), if is_fair { *doubt } else { Doubt::Inherited })
            }
            _ => return,
        };
        tie.needs_record = true;
        let holder = match record.map(|(revision, bytes)| (revision, decode(&bytes))) {
            None => {
                tie.order.revision = 0;
                known.clone()
            }
            Some((revision, Ok(Saved::Unfinished { holder, package, .. }))) => {
                (tie.order.revision, tie.order.package) = (revision, package);
                holder
            }
            Some((_, Ok(Saved::Finished(image)))) => {
                return self.pass_on(id, Results { image, digest: 0, is_final: true }, out);
            }
            Some((_, Err(why))) => return self.refuse_record("task", why, out),
        };
        match holder {
            None => self.place(id, out),
            Some(holder) if doubt == Doubt::Inherited || Some(&holder) != known.as_ref() => {
                let node = holder.id;
                (tie.state, tie.heard) = (State::At(holder), out.now);
                if doubt == Doubt::Inherited {
                    out.tell(node, self.job, JobMessage::Probe(vec![self.probe(id)]));
                }
            }
            Some(holder) if doubt == Doubt::Denied => self.give_order(id, holder, out),
            Some(holder) => self.replace_holder(id, holder, doubt == Doubt::Silent, out),
        }
    }

    fn replace_holder(&mut self, id: TieId, holder: Peer, is_lost: bool, out: &mut Outbox) {
        self.standing.retain(|_, (node, _)| *node != holder);
        let Order { package, revision, .. } =
            &mut self.ties.get_mut(&id).expect("it was read").order;
        package.place = package.place.elsewhere();
        if is_lost {
            if package.lost_on.is_empty() {
                package.saved_at = *revision;
            }
            package.lost_on.push(holder.name.clone());
        }
        if package.lost_on.len() >= MAX_TRIES {
            let nodes = package.lost_on.join(", ");
            let ending = Ending::limit(format_args!(
                "a task was tried {MAX_TRIES} times, and each time its worker was lost ({nodes})"
            ));
            out.tell_steward(self.job, JobMessage::Conclusion(ending.into()));
            // The next beat comes here again, in case the steward has not heard.
            let tie = self.ties.get_mut(&id).expect("it was read");
            tie.state = State::At(holder);
            return;
        }
        self.place(id, out);
    }

    pub fn probe_ties(&mut self, out: &mut Outbox) {
        let mut probes: BTreeMap<NodeId, Vec<Probe>> = BTreeMap::new();
        let mut silent = Vec::new();
        for (&id, tie) in &self.ties {
            match &tie.state {
                State::At(node) if out.now >= tie.heard + out.lease => {
                    silent.push((id, node.clone()))
                }
                State::At(node) => probes.entry(node.id).or_default().push(self.probe(id)),
                _ => {}
            }
        }
        silent.into_iter().for_each(|(id, node)| self.consult(id, Some(node), Doubt::Silent, out));
        for (node, probes) in probes {
            for probes in probes.chunks(MAX_LIST) {
                out.tell(node, self.job, JobMessage::Probe(probes.to_vec()));
            }
        }
    }

    fn probe(&self, id: TieId) -> Probe {
        let is_committed = match id.owner {
            Owner::Unit(owner) => {
                let holding = &self.holdings[&owner];
                holding.is_committed && holding.ties[&id.unit] <= holding.checkpoints_stored
            }
            Owner::Steward | Owner::Departure => true,
        };
        Probe { unit: id.unit, is_committed, digest: self.ties[&id].digest }
    }

    pub fn renew(&mut self, from: NodeId, units: &[UnitId], now: Instant) {
        for (id, _) in self.held_by(from, units) {
            self.ties.get_mut(&id).expect("it was just found").heard = now;
        }
    }

    pub fn look_for(&mut self, from: NodeId, units: &[UnitId], out: &mut Outbox) {
        for (id, node) in self.held_by(from, units) {
            self.consult(id, Some(node), Doubt::Denied, out);
        }
    }

    pub fn bid_farewell(&mut self, node: &Peer, out: &mut Outbox) {
        self.standing.retain(|_, (standing, _)| standing != node);
        self.steward.iter_mut().for_each(|steward| steward.forget(node.id));
        let units = Vec::from_iter(self.ties.keys().map(|id| id.unit));
        for (id, node) in self.held_by(node.id, &units) {
            self.consult(id, Some(node), Doubt::Left, out);
        }
    }

    pub fn take_results(&mut self, unit: UnitId, results: &Results, out: &mut Outbox) {
        for id in Vec::from_iter(self.ties_of(unit).map(|(&id, _)| id)) {
            self.pass_on(id, results.clone(), out);
        }
    }

    fn pass_on(&mut self, id: TieId, results: Results, out: &mut Outbox) {
        let Owner::Unit(owner) = id.owner else { return };
        if results.is_final {
            self.remove_tie(id);
        } else {
            self.ties.get_mut(&id).expect("the caller has it").digest = results.digest;
        }
        self.command(owner, Command::Deliver(id.unit, results), out);
    }

    fn ties_of(&self, unit: UnitId) -> impl Iterator<Item = (&TieId, &Tie)> {
        let first = TieId { unit, owner: Owner::Steward };
        self.ties.range(first..).take_while(move |(id, _)| id.unit == unit)
    }

    fn held_by(&self, node: NodeId, units: &[UnitId]) -> Vec<(TieId, Peer)> {
        let ties = units.iter().flat_map(|&unit| self.ties_of(unit));
        ties.filter_map(|(&id, tie)| match &tie.state {
            State::At(holder) if holder.id == node => Some((id, holder.clone())),
            _ => None,
        })
        .collect()
    }
}

fn first_order(id: TieId, package: Package, out: &Outbox) -> Order {
    Order { unit: id.unit, package, revision: 0, supervisor: out.me.id }
}
