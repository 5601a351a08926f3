//! One job on one node: what it has there, and how its work is spread.

use super::holding::Holding;
use super::interface::Asker;
use super::limits::Admission;
use super::outbox::Outbox;
use super::steward::Steward;
use super::tie::{Owner, Tie, TieId};
use super::{JobAction, JobInput, Request, Ticket, Traffic};
use crate::protocol::{
    Demand, Ending, Grant, JobId, JobLoad, JobMessage, Malformed, Peer, Place, SegmentKey,
    SegmentRecord, UnitId, decode,
};
use crate::unit::{Command, Load};
use bytes::Bytes;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// How many leases a unit, or a job, is kept that nobody asks after.
pub const ORPHAN_LEASES: u32 = 4;

/// How many places, and how many active units, a status speaks of.
const MAX_DEMANDS: usize = 64;

/// A whole unit stays at least this long, so that two nodes do not pass it to and fro.
const SETTLING: Duration = Duration::from_millis(200);

pub struct Share {
    pub job: JobId,
    stint: u64,
    traffic: Arc<Traffic>,
    pub holdings: BTreeMap<UnitId, Holding>,
    /// The holdings that can run.
    active: BTreeSet<UnitId>,
    pub ties: BTreeMap<TieId, Tie>,
    pub unplaced: BTreeMap<Place, Unplaced>,
    pub standing: BTreeMap<Place, (Peer, Instant)>,
    watchers: BTreeMap<SegmentKey, BTreeSet<UnitId>>,
    pub steward: Option<Steward>,
    pub admission: Admission,
    pub orders: u64,
    tasks: u64,
    done: u64,
    last_used: Instant,
}

/// Ties that wait for a grant: at least one.
#[derive(Default)]
pub struct Unplaced {
    pub ties: BTreeSet<TieId>,
    pub tasks: u64,
}

impl Share {
    pub fn new(job: JobId, out: &mut Outbox) -> Share {
        let traffic = Arc::<Traffic>::default();
        out.act(job, JobAction::Open(traffic.clone()));
        Share {
            job,
            stint: out.next_serial(),
            traffic,
            holdings: BTreeMap::new(),
            active: BTreeSet::new(),
            ties: BTreeMap::new(),
            unplaced: BTreeMap::new(),
            standing: BTreeMap::new(),
            watchers: BTreeMap::new(),
            steward: None,
            admission: Admission::default(),
            orders: 0,
            tasks: 0,
            done: 0,
            last_used: out.now,
        }
    }

    pub fn handle(&mut self, input: JobInput, out: &mut Outbox) {
        match input {
            JobInput::Event(seat, event) if self.is_seated(seat) => {
                self.hear_event(seat.unit, event, out);
            }
            JobInput::Written(Ticket(Asker::Holding(seat, put)), written)
                if self.is_seated(seat) =>
            {
                self.holding_has_written(seat.unit, put, written, out);
            }
            JobInput::Read(Ticket(Asker::Holding(seat, _)), record) if self.is_seated(seat) => {
                self.holding_has_read(seat.unit, record.map_or(0, |(revision, _)| revision), out);
            }
            JobInput::Written(Ticket(Asker::Tie(tie, request)), written) => {
                self.tie_has_written(tie, request, written, out);
            }
            JobInput::Read(Ticket(Asker::Tie(tie, request)), record) => {
                self.tie_has_read(tie, request, record, out);
            }
            JobInput::Segment(segment, record) => self.pass_on_segment(segment, &record, out),
            JobInput::Deadlock(ending) => self.conclude(ending.into(), out),
            JobInput::Evicted(reason) => self.evict(reason, out),
            JobInput::Dismissed(reason) => self.dismiss(reason, out),
            JobInput::Event(..) | JobInput::Written(..) | JobInput::Read(..) => {}
        }
        self.use_own_threads(out);
    }

    pub fn receive(&mut self, from: Peer, message: JobMessage, out: &mut Outbox) {
        match message {
            JobMessage::Order(order) => self.take_order(order, out),
            JobMessage::Probe(probes) => self.answer_probes(from.id, &probes, out),
            JobMessage::Held(units) => self.renew(from.id, &units, out.now),
            JobMessage::Gone(units) => self.look_for(from.id, &units, out),
            JobMessage::Results(unit, results) => self.take_results(unit, &results, out),
            JobMessage::Grant(grant) => self.use_grant(grant, out),
            JobMessage::Settle => self.command_all(|| Command::Settle, out),
            JobMessage::Release(taken) => self.release(&taken, out),
            JobMessage::Conclusion(conclusion) => self.conclude(conclusion, out),
        }
    }

    /// False once the node has had nothing to do for the job for a long time.
    pub fn beat(&mut self, out: &mut Outbox) -> bool {
        self.standing.retain(|_, (_, until)| out.now < *until);
        self.tend_holdings(out);
        self.probe_ties(out);
        if !self.is_vacated() || self.steward.is_some() || self.admission.refusal().is_some() {
            self.last_used = out.now;
        }
        self.admission.review(out.now);
        out.now < self.last_used + out.lease * ORPHAN_LEASES
    }

    pub fn forgive_silence(&mut self, out: &mut Outbox) {
        self.ties.values_mut().for_each(|tie| tie.heard = out.now);
        self.steward.iter_mut().for_each(|steward| steward.forgive_silence(out.now));
        self.verify_holdings(out);
    }

    pub fn drain(&mut self, out: &mut Outbox) {
        self.command_all(|| Command::Leave(None), out);
        self.give_up_departures(out);
    }

    pub fn takes_units(&self, out: &Outbox) -> bool {
        !out.is_draining && self.admission.refusal().is_none()
    }

    /// Whether nothing would be lost with the node. The main unit's tie passes to the next steward.
    pub fn is_vacated(&self) -> bool {
        self.holdings.is_empty() && self.ties.keys().all(|tie| tie.owner == Owner::Steward)
    }

    pub fn load(&self, out: &Outbox) -> JobLoad {
        let count = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        let urgent = self.unplaced.iter().take(MAX_DEMANDS).map(|(&place, unplaced)| Demand {
            place,
            units: count(unplaced.ties.len()),
            tasks: unplaced.tasks,
            is_urgent: true,
        });
        let mut spare: BTreeMap<Place, u32> = BTreeMap::new();
        self.offers(out).for_each(|(_, offer)| *spare.entry(offer.place()).or_default() += 1);
        let spare = spare.into_iter().map(|(place, units)| Demand {
            place,
            units,
            tasks: 0,
            is_urgent: false,
        });
        JobLoad {
            job: self.job,
            stint: self.stint,
            active: count(self.active.len()),
            orders: self.orders,
            demands: urgent.chain(spare).collect(),
            tasks: self.tasks,
            done: self.done,
            bytes_sent: self.traffic.sent.load(Relaxed),
            bytes_fetched: self.traffic.fetched.load(Relaxed),
            refusal: self.admission.refusal().cloned(),
            waits_for_room: self.traffic.waits_for_room(),
        }
    }

    pub fn set_load(&mut self, unit: UnitId, load: Load) {
        let Some(holding) = self.holdings.get_mut(&unit) else { return };
        let before = std::mem::replace(&mut holding.load, load);
        self.tasks = self.tasks + load.tasks - before.tasks;
        self.done += load.done.saturating_sub(before.done);
        if load.is_active {
            self.active.insert(unit);
        } else {
            self.active.remove(&unit);
        }
    }

    /// What an idle thread could have.
    fn offers(&self, out: &Outbox) -> impl Iterator<Item = (UnitId, Offer)> {
        let (now, mut surplus) = (out.now, self.active.len().saturating_sub(out.threads as usize));
        self.active.iter().take(MAX_DEMANDS).flat_map(move |&unit| {
            let holding = &self.holdings[&unit];
            let is_pinned = holding.place.node.is_some() || unit == UnitId::MAIN;
            let (offer, times) = match holding.load.spare {
                Some((place, takers)) => (Offer::Tasks(place), takers as usize),
                None if surplus == 0 || is_pinned || now < holding.since + SETTLING => {
                    (Offer::Whole(holding.place), 0)
                }
                None => {
                    surplus -= 1;
                    (Offer::Whole(holding.place), 1)
                }
            };
            std::iter::repeat_n((unit, offer), times)
        })
    }

    /// The node's own idle threads come first, and need no steward.
    fn use_own_threads(&mut self, out: &mut Outbox) {
        let idle = (out.threads as usize).saturating_sub(self.active.len());
        if idle > 0 && self.takes_units(out) {
            for (unit, offer) in Vec::from_iter(self.offers(out).take(idle)) {
                self.accept_offer(unit, offer, out.me.clone(), out);
            }
        }
    }

    fn accept_offer(&mut self, unit: UnitId, offer: Offer, to: Peer, out: &mut Outbox) {
        let load = Load { spare: None, ..self.holdings[&unit].load };
        let (command, is_active) = match offer {
            Offer::Tasks(place) => (Command::Split(place, to), true),
            Offer::Whole(_) => (Command::Leave(Some(to)), false),
        };
        self.set_load(unit, Load { is_active, ..load });
        self.command(unit, command, out);
    }

    fn use_grant(&mut self, grant: Grant, out: &mut Outbox) {
        // The steward has struck the demand off, so what is left of it must be said again.
        out.status_is_urgent = true;
        match grant {
            Grant::Deal(place, nodes) => self.deal(place, &nodes, out),
            Grant::Standing(place, node) => {
                self.standing.insert(place, (node.clone(), out.now + out.beat()));
                self.deal(place, &[node], out);
            }
            Grant::Idle(place, nodes) => {
                let offers = self.offers(out).filter(|(_, offer)| offer.place() == place);
                for ((unit, offer), node) in Vec::from_iter(offers.zip(nodes)) {
                    self.accept_offer(unit, offer, node, out);
                }
            }
        }
    }

    fn deal(&mut self, place: Place, nodes: &[Peer], out: &mut Outbox) {
        let ties = self.unplaced.get(&place).map(|it| it.ties.clone()).unwrap_or_default();
        for (tie, node) in ties.into_iter().zip(nodes.iter().cycle()) {
            self.send_to(tie, Some(node.clone()), out);
        }
    }

    pub fn command(&self, unit: UnitId, command: Command, out: &mut Outbox) {
        if let Some(holding) = self.holdings.get(&unit).filter(|holding| holding.is_running) {
            out.act(self.job, JobAction::Command(holding.seat, command));
        }
    }

    fn command_all(&self, command: impl Fn() -> Command, out: &mut Outbox) {
        self.holdings.keys().for_each(|&unit| self.command(unit, command(), out));
    }

    pub fn watch(&mut self, segment: SegmentKey, unit: UnitId, out: &mut Outbox) {
        let watchers = self.watchers.entry(segment).or_default();
        if watchers.is_empty() {
            out.ask(self.job, Request::Watch(segment));
        }
        watchers.insert(unit);
    }

    pub fn unwatch(&mut self, segment: SegmentKey, unit: UnitId, out: &mut Outbox) {
        let Some(watchers) = self.watchers.get_mut(&segment) else { return };
        watchers.remove(&unit);
        if watchers.is_empty() {
            self.watchers.remove(&segment);
            out.ask(self.job, Request::Unwatch(segment));
        }
    }

    fn pass_on_segment(&mut self, segment: SegmentKey, record: &Bytes, out: &mut Outbox) {
        let record = match decode::<SegmentRecord>(record) {
            Ok(record) => record,
            Err(why) => return self.refuse_record("segment", why, out),
        };
        for unit in self.watchers.remove(&segment).unwrap_or_default() {
            self.holdings.get_mut(&unit).map(|holding| holding.watched.remove(&segment));
            self.command(unit, Command::Segment(segment, record.clone()), out);
        }
    }

    /// Nothing can be done without it, so the job fails.
    pub fn refuse_record(&self, of: &str, why: Malformed, out: &mut Outbox) {
        let node = &out.me.name;
        let report = format_args!("error[io]: {node} refused the record of a {of}: {why}");
        let conclusion = Ending::failed(report).into();
        out.tell_steward(self.job, JobMessage::Conclusion(conclusion));
    }
}

#[derive(Clone, Copy)]
enum Offer {
    Tasks(Place),
    /// A unit that has no thread to itself.
    Whole(Place),
}

impl Offer {
    fn place(self) -> Place {
        let (Offer::Tasks(place) | Offer::Whole(place)) = self;
        place
    }
}
