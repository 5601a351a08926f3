//! A unit that this node runs: its orders, and its writes to the hub.

use super::interface::Asker;
use super::outbox::{MAX_LIST, Outbox};
use super::share::{ORPHAN_LEASES, Share};
use super::tie::{Owner, TieId};
use super::{Request, Seat, Ticket, Written};
use crate::protocol::{
    Conclusion, Ending, Image, JobMessage, Key, NodeId, Order, Package, Place, Probe, Results,
    Revision, Saved, SegmentKey, SegmentRecord, Shelf, UnitId, decode, encode, scramble,
};
use crate::unit::{Checkpoint, Command, Destination, Event, Load, Write};
use bytes::Bytes;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Instant;

pub struct Holding {
    pub seat: Seat,
    pub place: Place,
    pub since: Instant,
    pub load: Load,
    /// Whether a thread still has the unit, or only its last writes are left.
    pub is_running: bool,
    pub is_committed: bool,
    /// Its ties, each with the number of checkpoints before the first that names it.
    pub ties: BTreeMap<UnitId, u64>,
    pub checkpoints_taken: u64,
    pub checkpoints_stored: u64,
    pub watched: BTreeSet<SegmentKey>,
    supervisor: NodeId,
    probed: Instant,
    /// What it started from, but with the image of its last checkpoint.
    package: Package,
    revision: Revision,
    /// The first is under way.
    steps: VecDeque<Step>,
    /// How many answers that one waits for.
    unanswered: usize,
    /// What was last said to the supervisor or the steward, in case it must be said again.
    results: Option<Results>,
    conclusion: Option<Conclusion>,
}

enum Step {
    Write(Write),
    /// Sees whether the unit has been given to another node.
    Verify,
    /// Gives the unit back as its last checkpoint has it, for a node with at least so many MiB.
    RollBack {
        least_memory: u32,
    },
}

impl Share {
    pub fn is_seated(&self, seat: Seat) -> bool {
        self.holdings.get(&seat.unit).is_some_and(|holding| holding.seat == seat)
    }

    pub fn take_order(&mut self, order: Order, out: &mut Outbox) {
        let Order { unit, package, revision, supervisor } = order;
        self.orders += 1;
        let held_at = self.holdings.get(&unit).map(|holding| holding.revision);
        if held_at.or(self.departure_revision(unit)).is_some_and(|held_at| revision <= held_at) {
            return;
        }
        self.drop_holding(unit, out);
        if !self.takes_units(out) {
            let package = Package { place: package.place.elsewhere(), ..package };
            return self.depart(
                Order { unit, package, revision, supervisor },
                Destination::Elsewhere,
                out,
            );
        }
        let seat = Seat { unit, stay: out.next_serial() };
        let holding = Holding {
            seat,
            place: package.place,
            since: out.now,
            load: Load::default(),
            is_running: true,
            is_committed: unit == UnitId::MAIN,
            ties: BTreeMap::new(),
            checkpoints_taken: 0,
            checkpoints_stored: 0,
            watched: BTreeSet::new(),
            supervisor,
            probed: out.now,
            package: package.clone(),
            revision,
            steps: VecDeque::new(),
            unanswered: 0,
            results: None,
            conclusion: None,
        };
        self.holdings.insert(unit, holding);
        self.set_load(unit, Load { is_active: true, ..Load::default() });
        let entropy = scramble(u128::from(out.me.id.0) << 64 | u128::from(seat.stay)) as u64;
        self.command(unit, Command::Start { package, entropy }, out);
        for (&place, (node, _)) in &self.standing {
            if node.id == out.me.id {
                self.command(unit, Command::Admit(place), out);
            }
        }
    }

    pub fn answer_probes(&mut self, from: NodeId, probes: &[Probe], out: &mut Outbox) {
        let (mut held, mut gone) = (Vec::new(), Vec::new());
        for &Probe { unit, is_committed, digest } in probes {
            let Some(holding) = self.holdings.get_mut(&unit) else {
                if self.departure_revision(unit).is_some() { &mut held } else { &mut gone }
                    .push(unit);
                continue;
            };
            held.push(unit);
            (holding.supervisor, holding.probed) = (from, out.now);
            let missed = |results: &Results| results.is_final || results.digest != digest;
            if let Some(results) = holding.results.clone().filter(missed) {
                out.tell(from, self.job, JobMessage::Results(unit, results));
            }
            if is_committed && !std::mem::replace(&mut holding.is_committed, true) {
                self.command(unit, Command::Commit, out);
            }
        }
        if !held.is_empty() {
            out.tell(from, self.job, JobMessage::Held(held));
        }
        if !gone.is_empty() {
            out.tell(from, self.job, JobMessage::Gone(gone));
        }
    }

    pub fn hear_event(&mut self, unit: UnitId, event: Event, out: &mut Outbox) {
        let holding = self.holdings.get_mut(&unit).expect("it is seated");
        let owner = Owner::Unit(unit);
        match event {
            Event::Load(load) => self.set_load(unit, load),
            Event::Split { unit: new, package, to, with } => {
                holding.ties.insert(new, holding.checkpoints_taken + 1);
                let whereabouts = self.whereabouts(unit, with.iter().copied());
                with.into_iter().for_each(|unit| self.remove_tie(TieId { unit, owner }));
                let package = Package { whereabouts, ..package };
                self.supervise_new(TieId { unit: new, owner }, package, to, out);
            }
            Event::Inherited(old, package) => {
                holding.ties.insert(old, 0);
                let whereabouts = &holding.package.whereabouts;
                let at = whereabouts.binary_search_by_key(&old, |&(unit, _)| unit);
                let at = at.ok().map(|at| whereabouts[at].1.clone());
                self.supervise_old(TieId { unit: old, owner }, package, at, out);
            }
            Event::Watch(segment) => {
                holding.watched.insert(segment);
                self.watch(segment, unit, out);
            }
            Event::Unwatch(segment) => {
                holding.watched.remove(&segment);
                self.unwatch(segment, unit, out);
            }
            Event::Write(Write::Overflow(overflow)) => self.overflow(unit, overflow, out),
            Event::Write(write) => {
                match &write {
                    Write::Checkpoint(_) => holding.checkpoints_taken += 1,
                    Write::Output { .. } | Write::Segments(_) | Write::Overflow(_) => {}
                    Write::Results(results) => holding.is_running = !results.is_final,
                    Write::Departure { .. } | Write::Conclusion(_) | Write::Failure(_) => {
                        holding.is_running = false;
                    }
                }
                // The parent's next fork may well want this node again, if it is known to be free.
                if !holding.is_running && holding.place.rank.or(holding.place.requires).is_some() {
                    let load = Load { is_active: false, ..holding.load };
                    self.set_load(unit, load);
                    out.status_is_urgent = true;
                }
                self.add_step(unit, Step::Write(write), out);
            }
        }
    }

    /// What the unit has computed since its last checkpoint is lost. If it has ended, it is left alone.
    pub fn roll_back(&mut self, unit: UnitId, least_memory: u32, out: &mut Outbox) {
        self.command(unit, Command::Stop, out);
        let holding = self.holdings.get_mut(&unit).expect("it is seated");
        if std::mem::take(&mut holding.is_running) {
            let load = Load { is_active: false, spare: None, ..holding.load };
            self.set_load(unit, load);
            self.add_step(unit, Step::RollBack { least_memory }, out);
        }
    }

    pub fn tend_holdings(&mut self, out: &mut Outbox) {
        let mut orphans = Vec::new();
        for (&unit, holding) in &self.holdings {
            if out.now >= holding.probed + out.lease * ORPHAN_LEASES {
                orphans.push(unit);
            } else if let Some(conclusion) = &holding.conclusion {
                out.tell_steward(self.job, JobMessage::Conclusion(conclusion.clone()));
            }
        }
        orphans.into_iter().for_each(|unit| self.drop_holding(unit, out));
    }

    pub fn verify_holdings(&mut self, out: &mut Outbox) {
        self.holdings.values_mut().for_each(|holding| holding.probed = out.now);
        for unit in Vec::from_iter(self.holdings.keys().copied()) {
            self.add_step(unit, Step::Verify, out);
        }
    }

    fn add_step(&mut self, unit: UnitId, step: Step, out: &mut Outbox) {
        let holding = self.holdings.get_mut(&unit).expect("it is seated");
        holding.steps.push_back(step);
        if holding.steps.len() == 1 {
            self.begin_steps(unit, out);
        }
    }

    /// Goes on until a step waits for the hub.
    fn begin_steps(&mut self, unit: UnitId, out: &mut Outbox) {
        while let Some(holding) = self.holdings.get(&unit)
            && let Some(step) = holding.steps.front()
        {
            let ticket = |put| Ticket(Asker::Holding(holding.seat, put));
            let write =
                |put, key, bytes, over| Request::Write { key, bytes, over, ticket: ticket(put) };
            let save = |saved: Saved| write(0, Key::Unit(unit), encode(&saved), holding.revision);
            let requests = match step {
                Step::Verify | Step::Write(Write::Failure(_)) => {
                    vec![Request::Read(Key::Unit(unit), ticket(0))]
                }
                Step::Write(Write::Output { offset, bytes }) => {
                    let key = Key::Output { offset: *offset, len: bytes.len() as u64 };
                    vec![write(0, key, bytes.clone(), 0)]
                }
                Step::Write(Write::Segments(puts)) => (puts.iter().enumerate())
                    .map(|(at, put)| write(at, Key::Segment(put.segment), encode(&put.record), 0))
                    .collect(),
                Step::Write(Write::Checkpoint(checkpoint)) => {
                    let Checkpoint { image, place, is_stalled, .. } = checkpoint;
                    let package = self.pack(unit, image.clone(), *place);
                    let holder = Some(out.me.clone());
                    vec![save(Saved::Unfinished { holder, package, is_stalled: *is_stalled })]
                }
                Step::Write(Write::Results(results)) => {
                    // The parent need not wait for the hub: the same tasks would give the same again.
                    let message = JobMessage::Results(unit, results.clone());
                    out.tell(holding.supervisor, self.job, message);
                    let finished = || save(Saved::Finished(results.image.clone()));
                    Vec::from_iter(results.is_final.then(finished))
                }
                Step::Write(
                    Write::Departure { .. } | Write::Conclusion(_) | Write::Overflow(_),
                )
                | Step::RollBack { .. } => Vec::new(),
            };
            let holding = self.holdings.get_mut(&unit).expect("it is seated");
            holding.unanswered = requests.len();
            if let Some(Step::Write(Write::Results(results))) = holding.steps.front() {
                holding.results = Some(results.clone());
            }
            if !requests.is_empty() {
                return requests.into_iter().for_each(|request| out.ask(self.job, request));
            }
            self.end_step(unit, out);
        }
    }

    pub fn holding_has_written(
        &mut self,
        unit: UnitId,
        put: usize,
        written: Written,
        out: &mut Outbox,
    ) {
        let holding = self.holdings.get_mut(&unit).expect("it is seated");
        match (holding.steps.front(), written) {
            (
                Some(Step::Write(Write::Checkpoint(_) | Write::Results(_))),
                Written::At(revision),
            ) => {
                holding.revision = revision;
            }
            (Some(Step::Write(Write::Checkpoint(checkpoint))), Written::Refused(_)) => {
                let shelf = checkpoint.image.shelf;
                self.discard(shelf, out);
                return self.drop_holding(unit, out);
            }
            (Some(Step::Write(Write::Results(_))), Written::Refused(_)) => {
                return self.drop_holding(unit, out);
            }
            (Some(Step::Write(Write::Segments(puts))), Written::Refused(Some(other)))
                if is_from_another_put(&other, &puts[put].record) =>
            {
                let name = &puts[put].name;
                let report = format_args!("error[segment]: segment {name} has been put already");
                let conclusion = Ending::failed(report).into();
                return self.stop_with(unit, conclusion, out);
            }
            _ => {}
        }
        self.count_answer(unit, out);
    }

    pub fn holding_has_read(&mut self, unit: UnitId, revision: Revision, out: &mut Outbox) {
        if revision == self.holdings[&unit].revision {
            self.count_answer(unit, out);
        } else {
            self.drop_holding(unit, out);
        }
    }

    fn count_answer(&mut self, unit: UnitId, out: &mut Outbox) {
        let holding = self.holdings.get_mut(&unit).expect("it is seated");
        if holding.steps.is_empty() {
            return;
        }
        holding.unanswered -= 1;
        if holding.unanswered == 0 {
            self.end_step(unit, out);
            self.begin_steps(unit, out);
        }
    }

    fn end_step(&mut self, unit: UnitId, out: &mut Outbox) {
        let holding = self.holdings.get_mut(&unit).expect("it is seated");
        let write = match holding.steps.pop_front() {
            Some(Step::Write(write)) => write,
            Some(Step::RollBack { least_memory }) => {
                let (revision, supervisor) = (holding.revision, holding.supervisor);
                let mut package = holding.package.clone();
                let least_memory = least_memory.max(package.place.least_memory);
                package.place = Place { least_memory, ..package.place.elsewhere() };
                if !holding.ties.is_empty() {
                    package.whereabouts =
                        self.pack(unit, package.image.clone(), package.place).whereabouts;
                }
                self.drop_holding(unit, out);
                let order = Order { unit, package, revision, supervisor };
                return self.depart(order, Destination::Elsewhere, out);
            }
            Some(Step::Verify) | None => return,
        };
        let superseded = holding.package.image.shelf;
        match write {
            Write::Checkpoint(Checkpoint { image, released, .. }) => {
                holding.checkpoints_stored += 1;
                holding.package.image = image;
                // The checkpoint has counted them.
                holding.package.lost_on.clear();
                self.discard(superseded, out);
                for taken in released.chunks(MAX_LIST) {
                    out.tell_steward(self.job, JobMessage::Release(taken.to_vec()));
                }
            }
            Write::Results(Results { is_final: true, .. }) => {
                self.discard(superseded, out);
                self.drop_holding(unit, out);
            }
            Write::Departure { image, place, to } => {
                let (revision, supervisor) = (holding.revision, holding.supervisor);
                let package = self.pack(unit, image, place);
                self.drop_holding(unit, out);
                self.depart(Order { unit, package, revision, supervisor }, to, out);
                self.discard_after_departure(unit, superseded);
            }
            Write::Conclusion(conclusion) => self.stop_with(unit, conclusion, out),
            Write::Failure(ending) => self.stop_with(unit, ending.into(), out),
            Write::Output { .. } | Write::Segments(_) | Write::Results(_) | Write::Overflow(_) => {}
        }
        self.command(unit, Command::Written, out);
    }

    /// The holding stays, to repeat the conclusion until the job is over.
    fn stop_with(&mut self, unit: UnitId, conclusion: Conclusion, out: &mut Outbox) {
        self.command(unit, Command::Stop, out);
        out.tell_steward(self.job, JobMessage::Conclusion(conclusion.clone()));
        let holding = self.holdings.get_mut(&unit).expect("it is seated");
        // Whatever the unit has still to say is of no use, and is ignored from now on.
        holding.seat.stay = 0;
        holding.steps.clear();
        (holding.is_running, holding.conclusion) = (false, Some(conclusion));
        self.set_load(unit, Load::default());
    }

    fn pack(&self, unit: UnitId, image: Image, place: Place) -> Package {
        let holding = &self.holdings[&unit];
        Package {
            whereabouts: self.whereabouts(unit, holding.ties.keys().copied()),
            ..Package::new(image, place)
        }
    }

    pub fn discard(&self, shelf: Shelf, out: &mut Outbox) {
        if shelf != Shelf::Job {
            out.ask(self.job, Request::Discard(shelf));
        }
    }

    /// The units that it supervised go on, and its next holder finds them.
    fn drop_holding(&mut self, unit: UnitId, out: &mut Outbox) {
        self.command(unit, Command::Stop, out);
        self.set_load(unit, Load::default());
        let Some(holding) = self.holdings.remove(&unit) else { return };
        for tie in holding.ties.into_keys() {
            self.remove_tie(TieId { unit: tie, owner: Owner::Unit(unit) });
        }
        holding.watched.into_iter().for_each(|segment| self.unwatch(segment, unit, out));
    }
}

fn is_from_another_put(stored: &Bytes, ours: &SegmentRecord) -> bool {
    !decode(stored).is_ok_and(|stored: SegmentRecord| stored.put == ours.put)
}
