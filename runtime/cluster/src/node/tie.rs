//! A unit that this node answers for: placing it, and passing on its results.

use super::interface::Asker;
use super::lease::Doubt;
use super::outbox::{MAX_LIST, Outbox};
use super::share::Share;
use super::{Request, Ticket, Written};
use crate::protocol::{
    JobMessage, Key, Order, Package, Peer, Results, Revision, Saved, Shelf, UnitId, encode,
};
use crate::unit::{Command, Destination};
use std::time::Instant;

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
    pub order: Order,
    /// Whether its record must name a new holder before that starts.
    pub needs_record: bool,
    pub state: State,
    pub digest: u64,
    /// The checkpoint that a departure replaces.
    superseded: Shelf,
}

pub enum State {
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

    pub fn place(&mut self, id: TieId, out: &mut Outbox) {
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

    pub fn give_order(&mut self, id: TieId, node: Peer, out: &mut Outbox) {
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

    pub fn take_results(&mut self, unit: UnitId, results: &Results, out: &mut Outbox) {
        for id in Vec::from_iter(self.ties_of(unit).map(|(&id, _)| id)) {
            self.pass_on(id, results.clone(), out);
        }
    }

    pub fn pass_on(&mut self, id: TieId, results: Results, out: &mut Outbox) {
        let Owner::Unit(owner) = id.owner else { return };
        if results.is_final {
            self.remove_tie(id);
        } else {
            self.ties.get_mut(&id).expect("the caller has it").digest = results.digest;
        }
        self.command(owner, Command::Deliver(id.unit, results), out);
    }

    pub fn ties_of(&self, unit: UnitId) -> impl Iterator<Item = (&TieId, &Tie)> {
        let first = TieId { unit, owner: Owner::Steward };
        self.ties.range(first..).take_while(move |(id, _)| id.unit == unit)
    }
}

fn first_order(id: TieId, package: Package, out: &Outbox) -> Order {
    Order { unit: id.unit, package, revision: 0, supervisor: out.me.id }
}
