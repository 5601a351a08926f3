//! The work that this node could give to idle threads, its own or another node's.

use super::Assignments;
use crate::group::{Command, Load};
use crate::node::outbox::{MAX_DEMANDS, Outbox};
use crate::protocol::{Demand, GroupId, Peer, PlacementKey};
use std::collections::BTreeMap;
use std::time::Duration;

/// A whole group stays at least this long, so that two nodes do not pass it to and fro.
const SHORTEST_STAY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
struct Offer {
    group: GroupId,
    place: PlacementKey,
    /// Whether it is a group that has no thread to itself, rather than some tasks of one.
    is_whole: bool,
}

impl Assignments {
    /// What the coordinator should find idle threads for.
    pub fn demands(&self, out: &Outbox) -> impl Iterator<Item = Demand> + use<> {
        let mut counts: BTreeMap<PlacementKey, u32> = BTreeMap::new();
        self.offers(out).for_each(|offer| *counts.entry(offer.place).or_default() += 1);
        counts.into_iter().map(|(place, groups)| Demand {
            place,
            groups,
            tasks: 0,
            is_urgent: false,
        })
    }

    /// The node's own idle threads come first, and need no coordinator.
    pub fn use_own_threads(&mut self, out: &mut Outbox) {
        let idle = (out.threads as usize).saturating_sub(self.active.len());
        for offer in Vec::from_iter(self.offers(out).take(idle)) {
            self.give(offer, out.me.clone(), out);
        }
    }

    /// Gives each of `nodes` some of the work with this placement.
    pub fn offload(&mut self, place: PlacementKey, nodes: Vec<Peer>, out: &mut Outbox) {
        let offers = self.offers(out).filter(|offer| offer.place == place);
        for (offer, node) in Vec::from_iter(offers.zip(nodes)) {
            self.give(offer, node, out);
        }
    }

    /// One for each idle thread that could have something.
    fn offers(&self, out: &Outbox) -> impl Iterator<Item = Offer> {
        let (now, mut surplus) = (out.now, self.active.len().saturating_sub(out.threads as usize));
        self.active.iter().take(MAX_DEMANDS).flat_map(move |&group| {
            let assignment = &self.groups[&group];
            let place = assignment.package.place;
            let is_pinned = place.node.is_some() || group == GroupId::MAIN;
            let whole = Offer { group, place, is_whole: true };
            let (offer, times) = match assignment.load.spare {
                Some((place, takers)) => (Offer { group, place, is_whole: false }, takers as usize),
                None if surplus == 0 || is_pinned || now < assignment.since + SHORTEST_STAY => {
                    (whole, 0)
                }
                None => {
                    surplus -= 1;
                    (whole, 1)
                }
            };
            std::iter::repeat_n(offer, times)
        })
    }

    fn give(&mut self, Offer { group, place, is_whole }: Offer, to: Peer, out: &mut Outbox) {
        self.set_load(
            group,
            Load { spare: None, is_active: !is_whole, ..self.groups[&group].load },
        );
        let command = if is_whole { Command::Leave(Some(to)) } else { Command::Split(place, to) };
        self.command(group, command, out);
    }
}
