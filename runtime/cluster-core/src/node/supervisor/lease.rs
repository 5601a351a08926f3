//! Renewing a group's lease, and replacing a holder that is lost.

use super::{GroupLocation, Supervisor};
use crate::node::interface::{Owner, Requester, SupervisionId};
use crate::node::outbox::{MAX_LIST, Outbox};
use crate::node::{Request, Ticket};
use crate::protocol::{
    Dispatch, Ending, GroupId, JobMessage, Key, NodeId, Peer, Probe, Results, Revision, Saved,
    decode,
};
use bytes::Bytes;
use std::collections::BTreeMap;
use std::time::Instant;

/// A group that is lost this often with no checkpoint between is taken to be what kills its nodes.
pub const MAX_TRIES: usize = 5;

/// Why a group's record is read, which says what to do if it names the holder that was known.
#[derive(Clone, Copy, PartialEq)]
pub enum LookupReason {
    /// The group has a new supervisor: ask the holder.
    Inherited,
    /// The holder knows nothing of it, so the dispatch was lost: repeat that.
    Denied,
    /// The holder has been drained, and the dispatch never reached it: find another.
    Left,
    /// The lease has run out: find another, and count it.
    Silent,
}

impl Supervisor {
    /// Probes each holder, and looks up the groups of those that have been silent for a lease.
    pub fn beat(&mut self, out: &mut Outbox) {
        self.standing.retain(|_, (_, until)| out.now < *until);
        let mut probes: BTreeMap<NodeId, Vec<Probe>> = BTreeMap::new();
        let mut silent = Vec::new();
        for (&id, supervision) in &self.supervised {
            match &supervision.state {
                GroupLocation::At(node) if out.now >= supervision.heard + out.lease => {
                    silent.push((id, node.clone()));
                }
                GroupLocation::At(node) => probes.entry(node.id).or_default().push(self.probe(id)),
                _ => {}
            }
        }
        for (id, node) in silent {
            self.look_up(id, Some(node), LookupReason::Silent, out);
        }
        for (node, probes) in probes {
            for probes in probes.chunks(MAX_LIST) {
                out.tell(node, self.job, JobMessage::Probe(probes.to_vec()));
            }
        }
    }

    pub fn restart_timeouts(&mut self, now: Instant) {
        self.supervised.values_mut().for_each(|supervision| supervision.heard = now);
    }

    pub fn renew(&mut self, from: NodeId, groups: &[GroupId], now: Instant) {
        for (id, _) in self.held_by(from, groups) {
            self.supervised.get_mut(&id).expect("it was just found").heard = now;
        }
    }

    pub fn look_for(&mut self, from: NodeId, groups: &[GroupId], out: &mut Outbox) {
        for (id, node) in self.held_by(from, groups) {
            self.look_up(id, Some(node), LookupReason::Denied, out);
        }
    }

    pub fn node_has_left(&mut self, node: &Peer, out: &mut Outbox) {
        self.standing.retain(|_, (standing, _)| standing != node);
        let groups = Vec::from_iter(self.supervised.keys().map(|id| id.group));
        for (id, node) in self.held_by(node.id, &groups) {
            self.look_up(id, Some(node), LookupReason::Left, out);
        }
    }

    pub(super) fn look_up(
        &mut self,
        id: SupervisionId,
        at: Option<Peer>,
        reason: LookupReason,
        out: &mut Outbox,
    ) {
        let request = out.next_serial();
        let supervision = self.supervised.get_mut(&id).expect("the caller has it");
        supervision.state = GroupLocation::LookingUp { request, at, reason, since: out.now };
        let ticket = Ticket(Requester::Supervisor(id, request));
        out.ask(self.job, Request::Read(Key::Group(id.group), ticket));
    }

    pub fn has_read(
        &mut self,
        id: SupervisionId,
        answered: u64,
        record: Option<(Revision, Bytes)>,
        out: &mut Outbox,
    ) {
        use LookupReason::{Denied, Inherited, Silent};
        let Some(supervision) = self.supervised.get_mut(&id) else { return };
        let (known, reason) = match &supervision.state {
            GroupLocation::LookingUp { request, at, reason, since } if *request == answered => {
                // A hub that is this slow to answer has kept the holder from being heard, too.
                let is_fair = *reason != Silent || out.now < *since + 2 * out.beat();
                (at.clone(), if is_fair { *reason } else { Inherited })
            }
            _ => return,
        };
        supervision.needs_record = true;
        let holder = match record.map(|(revision, bytes)| (revision, decode(&bytes))) {
            None => {
                supervision.dispatch.revision = 0;
                known.clone()
            }
            Some((revision, Ok(Saved::Unfinished { holder, package, .. }))) => {
                (supervision.dispatch.revision, supervision.dispatch.package) = (revision, package);
                holder
            }
            Some((_, Ok(Saved::Finished(image)))) => {
                return self.pass_on(id, Results { image, digest: 0, is_final: true });
            }
            Some((_, Err(why))) => return out.refuse_record(self.job, "task", why),
        };
        match holder {
            None => self.place(id, out),
            Some(holder) if reason == Inherited || Some(&holder) != known.as_ref() => {
                let node = holder.id;
                (supervision.state, supervision.heard) = (GroupLocation::At(holder), out.now);
                if reason == Inherited {
                    out.tell(node, self.job, JobMessage::Probe(vec![self.probe(id)]));
                }
            }
            Some(holder) if reason == Denied => self.dispatch(id, holder, out),
            Some(holder) => self.replace_holder(id, holder, reason == Silent, out),
        }
    }

    fn probe(&self, id: SupervisionId) -> Probe {
        let is_committed = match id.owner {
            Owner::Group(parent) => {
                let parent = &self.parents[&parent];
                parent.committed.is_some_and(|stored| parent.children[&id.group] <= stored)
            }
            Owner::Coordinator | Owner::Departure => true,
        };
        Probe { group: id.group, is_committed, digest: self.supervised[&id].digest }
    }

    fn replace_holder(&mut self, id: SupervisionId, holder: Peer, is_lost: bool, out: &mut Outbox) {
        self.standing.retain(|_, (node, _)| *node != holder);
        let supervision = self.supervised.get_mut(&id).expect("it was read");
        let Dispatch { package, revision, .. } = &mut supervision.dispatch;
        package.place = package.place.elsewhere();
        if is_lost {
            if package.lost_on.is_empty() {
                package.saved_at = *revision;
            }
            package.lost_on.push(holder.name.clone());
        }
        if package.lost_on.len() < MAX_TRIES {
            return self.place(id, out);
        }
        let nodes = package.lost_on.join(", ");
        let ending = Ending::limit(format_args!(
            "a task was tried {MAX_TRIES} times, and each time its worker was lost ({nodes})"
        ));
        out.tell_coordinator(self.job, JobMessage::Conclusion(ending.into()));
        // The next beat comes here again, in case the coordinator has not heard.
        supervision.state = GroupLocation::At(holder);
    }

    fn held_by(&self, node: NodeId, groups: &[GroupId]) -> Vec<(SupervisionId, Peer)> {
        let supervisions = groups.iter().flat_map(|&group| self.supervisions_of(group));
        let held = supervisions.filter_map(|(&id, supervision)| match &supervision.state {
            GroupLocation::At(holder) if holder.id == node => Some((id, holder.clone())),
            _ => None,
        });
        held.collect()
    }
}
