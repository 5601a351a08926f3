//! Renewing a unit's lease, and replacing a holder that is lost.

use super::interface::Asker;
use super::outbox::{MAX_LIST, Outbox};
use super::share::Share;
use super::tie::{Owner, State, TieId};
use super::{Request, Ticket};
use crate::protocol::{
    Ending, JobMessage, Key, NodeId, Order, Peer, Probe, Results, Revision, Saved, UnitId, decode,
};
use bytes::Bytes;
use std::collections::BTreeMap;
use std::time::Instant;

/// A unit that is lost this often with no checkpoint between is taken to be what kills its nodes.
pub const MAX_TRIES: usize = 5;

/// Why a record is read, which says what to do if it names the holder that was known.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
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

    pub fn consult(&mut self, id: TieId, at: Option<Peer>, doubt: Doubt, out: &mut Outbox) {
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

    fn held_by(&self, node: NodeId, units: &[UnitId]) -> Vec<(TieId, Peer)> {
        let ties = units.iter().flat_map(|&unit| self.ties_of(unit));
        ties.filter_map(|(&id, tie)| match &tie.state {
            State::At(holder) if holder.id == node => Some((id, holder.clone())),
            _ => None,
        })
        .collect()
    }
}
