//! What one node does for a job as a whole. It keeps nothing that the next steward would miss.

use super::broker::{Brief, Broker, View};
use super::outbox::Outbox;
use super::share::Share;
use super::tie::{Owner, TieId};
use super::{Appointment, JobAction, Matchmaker, Request};
use crate::protocol::{
    Address, Conclusion, End, Ending, JobId, JobLoad, JobMessage, JobSpec, Message, NodeId,
    Package, Peer, Place, Progress, SegmentKey, Stats, Status, Taken, Tally, UnitId, Unplaced,
};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};
use xvm_bytecode::Program;

/// How long the nodes get to answer the first roll call, and the last.
const ROLL_CALL: Duration = Duration::from_millis(250);

const FIRST_REVIEW: Duration = Duration::from_millis(30);
const REVIEW_INTERVAL: Duration = Duration::from_millis(100);

/// A wait for a node is worth telling the user of once it has lasted this long.
const NOTABLE_WAIT: Duration = Duration::from_millis(500);

const MAIN_TIE: TieId = TieId { unit: UnitId::MAIN, owner: Owner::Steward };

pub struct Steward {
    spec: JobSpec,
    program: Arc<Program>,
    has_segments: bool,
    /// Whether the job started before this steward was appointed.
    was_started: bool,
    broker: Broker,
    matchmaker: Box<dyn Matchmaker>,
    deadline: Option<Instant>,
    /// Until then, not every node is known.
    roll_call_end: Option<Instant>,
    next_review: Instant,
    progress: (Instant, Progress),
    /// The last word of each stint of each node, also of those that are gone.
    stints: BTreeMap<(NodeId, u64), (Arc<str>, JobLoad)>,
    /// For segments that are taken several times, the takes that are final.
    released: BTreeMap<SegmentKey, BTreeSet<u64>>,
    /// For how many reviews in a row no task has run.
    quiet_reviews: u32,
    stage: Stage,
}

enum Stage {
    Running,
    /// Waiting for the last counts of these nodes.
    Closing {
        conclusion: Conclusion,
        missing: BTreeSet<NodeId>,
        until: Instant,
    },
    Closed,
}

impl Share {
    pub fn become_steward(&mut self, appointment: Appointment, out: &mut Outbox) {
        // A second lease starts afresh: the first one's matchmaker has stopped following the hub.
        out.stewarded.insert(self.job);
        let Appointment { spec, program, age, has_started, matchmaker } = appointment;
        let main = Package::new(spec.start.clone(), Place::default());
        self.steward = Some(Steward {
            has_segments: crate::unit::has_segments(&program),
            was_started: has_started,
            deadline: spec
                .options
                .timeout
                .and_then(|limit| out.now.checked_add(limit.saturating_sub(age))),
            spec,
            program,
            broker: Broker::default(),
            matchmaker,
            roll_call_end: Some(out.now + ROLL_CALL),
            next_review: out.now + FIRST_REVIEW,
            progress: (out.now, Progress::default()),
            stints: BTreeMap::new(),
            released: BTreeMap::new(),
            quiet_reviews: 0,
            stage: Stage::Running,
        });
        out.status_is_urgent = true;
        out.send(Address::Everyone, Message::Takeover(self.job));
        self.supervise_old(MAIN_TIE, main, None, out);
    }

    /// If both of two stewards do this, the lease runs out and the queue appoints a third.
    pub fn step_down(&mut self, out: &mut Outbox) {
        if self.steward.take().is_some() {
            out.stewarded.remove(&self.job);
            self.remove_tie(MAIN_TIE);
            out.act(self.job, JobAction::StepDown);
        }
    }

    pub fn hear_status(&mut self, from: &Peer, status: &Status, now: Instant) {
        let Some(steward) = &mut self.steward else { return };
        let load = status.jobs.iter().find(|load| load.job == self.job);
        if !steward.broker.hear(from, status, load, now) {
            return;
        }
        if let Some(load) = load {
            let before =
                steward.stints.insert((from.id, load.stint), (from.name.clone(), load.clone()));
            if load.active > 0 || before.is_none_or(|(_, before)| before.done != load.done) {
                steward.quiet_reviews = 0;
            }
        }
        if let Stage::Closing { missing, .. } = &mut steward.stage {
            missing.remove(&from.id);
        }
    }

    pub fn poll_steward(&mut self, is_connected: bool, out: &mut Outbox) {
        let Some(steward) = &mut self.steward else { return };
        let mut failure = None;
        if out.now >= steward.next_review {
            steward.next_review = out.now + REVIEW_INTERVAL;
            if is_connected && matches!(steward.stage, Stage::Running) {
                failure = steward.review(self.job, out);
            }
        }
        let Steward { program, broker, matchmaker, roll_call_end, .. } = steward;
        let is_over =
            |end: &mut Instant| out.now >= *end || broker.nodes.len() >= matchmaker.node_count();
        if roll_call_end.take_if(is_over).is_some() {
            broker.reconsider();
        }
        let knows_everyone = roll_call_end.is_none();
        let mut brief = Brief {
            program,
            matchmaker: &mut **matchmaker,
            knows_everyone,
            lease: out.lease,
            now: out.now,
        };
        for (node, grant) in broker.plan(&mut brief) {
            out.tell(node, self.job, JobMessage::Grant(grant));
        }
        steward.close_if_counted(self.job, out);
        failure.into_iter().for_each(|ending| self.conclude(ending.into(), out));
    }

    pub fn steward_due(&self) -> Option<Instant> {
        let steward = self.steward.as_ref()?;
        let closing = match steward.stage {
            Stage::Closing { until, .. } => Some(until),
            Stage::Running | Stage::Closed => None,
        };
        [Some(steward.next_review), steward.broker.next_expiry(), closing]
            .into_iter()
            .flatten()
            .min()
    }

    /// The first conclusion is the one that counts.
    pub fn conclude(&mut self, conclusion: Conclusion, out: &mut Outbox) {
        let Some(steward) = self.steward.as_mut().filter(|it| matches!(it.stage, Stage::Running))
        else {
            return;
        };
        let views = steward.broker.nodes.values().filter(|view| view.takes_part);
        let missing: BTreeSet<NodeId> = views.map(|view| view.peer.id).collect();
        missing.iter().for_each(|&node| out.send(Address::Node(node), Message::RollCall));
        steward.stage = Stage::Closing { conclusion, missing, until: out.now + ROLL_CALL };
    }

    /// Frees the segments that no retry can need any more.
    pub fn release(&mut self, taken: &[Taken], out: &mut Outbox) {
        for &Taken { segment, shelf, take, of } in taken {
            let Some(steward) = &mut self.steward else { return };
            let takes = steward.released.entry(segment).or_default();
            takes.insert(take);
            if takes.len() as u64 >= of {
                steward.released.remove(&segment);
                out.ask(self.job, Request::Free(segment));
                self.discard(shelf, out);
            }
        }
    }
}

impl Steward {
    pub fn forgive_silence(&mut self, now: Instant) {
        self.broker.nodes.values_mut().for_each(|view| view.heard = now);
        self.broker.unmatched.values_mut().for_each(|(since, _)| *since = now);
    }

    pub fn forget(&mut self, node: NodeId) {
        self.broker.forget(node);
    }

    /// Gives the limit that the job has broken, if any.
    fn review(&mut self, job: JobId, out: &mut Outbox) -> Option<Ending> {
        let now = out.now;
        let silent = self.broker.nodes.values().filter(|view| now >= view.heard + out.lease);
        Vec::from_iter(silent.map(|view| view.peer.id))
            .into_iter()
            .for_each(|node| self.forget(node));
        self.broker.reconsider();

        let progress = self.progress(now);
        // Repeating it shows the user that the job has a steward.
        if progress != self.progress.1 || now >= self.progress.0 + out.beat() {
            self.progress = (now, progress.clone());
            out.act(job, JobAction::Progress(progress));
        }
        if self.has_segments {
            self.watch_for_deadlock(job, out);
        }
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            let timeout = self.spec.options.timeout.unwrap_or_default();
            let message = format_args!("the job ran for longer than its --timeout of {timeout:?}");
            return Some(Ending::limit(message));
        }
        // A job that has started has work to lose, and so waits for as long as it takes.
        let max_wait = self.spec.options.max_wait;
        let place = self.never_met(now, max_wait).filter(|_| self.broker.matched.is_empty())?;
        Some(Ending::waited_too_long(&place.wish(&self.program), max_wait))
    }

    /// A place that tasks have waited for at least so long, and that no node has ever offered. An
    /// earlier steward may have known such a node, so only the first can tell.
    fn never_met(&self, now: Instant, wait: Duration) -> Option<Place> {
        let was_met = |place: &Place| {
            let serves = |met: &Place| {
                met.requires == place.requires && (place.node.is_none() || met.node == place.node)
            };
            self.broker.matched.iter().any(serves)
        };
        let place = self.waiting(now, wait).map(|(place, _)| place).find(|place| !was_met(place));
        place.filter(|_| !self.was_started && self.pause(now).is_none())
    }

    /// The places that no node has taken tasks with for so long, and how many tasks those are.
    fn waiting(&self, now: Instant, wait: Duration) -> impl Iterator<Item = (Place, u64)> {
        (self.broker.unmatched.iter())
            .filter(move |(_, (since, _))| now - *since >= wait.max(NOTABLE_WAIT))
            .map(|(&place, &(_, tasks))| (place, tasks))
    }

    /// The limit of the cluster's that keeps tasks from running.
    fn pause(&self, now: Instant) -> Option<String> {
        let mut views = self.broker.nodes.values();
        if views.clone().any(|view| view.load.as_ref().is_some_and(|load| load.waits_for_room)) {
            return Some("the hub has no room for its data".into());
        }
        match self.waiting(now, Duration::ZERO).map(|(place, _)| place.least_memory).max()? {
            0 => views.find_map(View::refusal).map(String::from),
            least => Some(format!(
                "a task needs more than the {} MiB of memory that it had, which is its worker's \
                 --max-memory; it goes on from its checkpoint on a worker with more",
                least - 1
            )),
        }
    }

    fn progress(&self, now: Instant) -> Progress {
        let sum = |count: &dyn Fn(&View, &JobLoad) -> u64| {
            let views = self.broker.nodes.values();
            let counts = views.filter_map(|view| Some(count(view, view.load.as_ref()?)));
            counts.fold(0, u64::saturating_add)
        };
        let running = sum(&|view, load| match load.waits_for_room {
            true => 0,
            false => load.active.min(view.threads).into(),
        });
        let unplaced: Vec<Unplaced> = (self.waiting(now, Duration::ZERO))
            .map(|(place, tasks)| Unplaced { placement: place.wish(&self.program), tasks })
            .collect();
        let unplaced_tasks = unplaced.iter().map(|it| it.tasks).fold(0, u64::saturating_add);
        Progress {
            done: self.total(|load| load.done),
            running,
            waiting: sum(&|_, load| load.tasks)
                .saturating_sub(running)
                .saturating_add(unplaced_tasks),
            nodes: sum(&|_, load| (load.orders > 0).into()),
            unplaced,
            paused: self.pause(now),
            never_met: self.never_met(now, Duration::ZERO).map(|place| place.wish(&self.program)),
        }
    }

    fn total(&self, count: impl Fn(&JobLoad) -> u64) -> u64 {
        self.stints.values().map(|(_, load)| count(load)).fold(0, u64::saturating_add)
    }

    /// Has the units saved at one review and audited at the next, ever more rarely.
    fn watch_for_deadlock(&mut self, job: JobId, out: &mut Outbox) {
        const RAREST: u32 = 32;
        let is_quiet =
            !self.broker.has_demands() && self.broker.nodes.values().all(|view| view.active() == 0);
        self.quiet_reviews = if is_quiet { self.quiet_reviews.wrapping_add(1) } else { 0 };
        let is_due = |reviews: u32| {
            reviews > 1 && (reviews.is_power_of_two() || reviews.is_multiple_of(RAREST))
        };
        if is_due(self.quiet_reviews) {
            out.send(Address::Everyone, Message::Job(job, JobMessage::Settle));
        } else if is_due(self.quiet_reviews.saturating_sub(1)) {
            out.act(job, JobAction::Audit);
        }
    }

    fn close_if_counted(&mut self, job: JobId, out: &mut Outbox) {
        let Stage::Closing { conclusion, missing, until } = &self.stage else { return };
        if !missing.is_empty() && out.now < *until {
            return;
        }
        let Conclusion { ending, tally } = conclusion.clone();
        let as_reported = || {
            let mut tally = Tally::default();
            self.stints.values().for_each(|(node, load)| tally.add_tasks(node, load.done));
            tally
        };
        let stats = Stats {
            bytes_sent: self.total(|load| load.bytes_sent).saturating_add(self.spec.bytes_sent),
            bytes_fetched: self.total(|load| load.bytes_fetched),
            ..tally.unwrap_or_else(as_reported).into()
        };
        self.stage = Stage::Closed;
        out.act(job, JobAction::End(End { ending, stats }));
    }
}
