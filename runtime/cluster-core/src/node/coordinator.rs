//! What one node does for a job as a whole. It keeps nothing that the next coordinator would miss.

use super::outbox::Outbox;
use super::placer::{NodeView, Placer, PlanArguments};
use super::{Appointment, JobAction, Request};
use crate::matchmaking::Matchmaker;
use crate::protocol::{
    Address, Conclusion, End, Ending, JobId, JobLoad, JobMessage, JobSpec, Message, NodeId, Peer,
    PlacementKey, Progress, SegmentKey, Stats, Status, Taken, Tally, Unplaced,
};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};
use xvm_bytecode::Program;

/// How long the nodes get to answer the first status request, and the last.
const STATUS_TIMEOUT: Duration = Duration::from_millis(250);

const FIRST_REVIEW: Duration = Duration::from_millis(30);
const REVIEW_INTERVAL: Duration = Duration::from_millis(100);

/// A wait for a node is worth telling the user of once it has lasted this long.
const NOTABLE_WAIT: Duration = Duration::from_millis(500);

/// Hears every node's load, grants free nodes, frees segments, proves deadlocks and ends the job.
pub struct Coordinator {
    job: JobId,
    spec: JobSpec,
    program: Arc<Program>,
    has_segments: bool,
    /// Whether the job started before this coordinator was appointed.
    was_started: bool,
    placer: Placer,
    matchmaker: Box<dyn Matchmaker>,
    deadline: Option<Instant>,
    /// Until then, not every node is known.
    status_deadline: Option<Instant>,
    next_review: Instant,
    progress: (Instant, Progress),
    /// The last load that each node reported in each epoch, also of nodes that are gone.
    epochs: BTreeMap<(NodeId, u64), (Arc<str>, JobLoad)>,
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

impl Coordinator {
    pub fn new(job: JobId, appointment: Appointment, now: Instant) -> Coordinator {
        let Appointment { spec, program, age, has_started, matchmaker } = appointment;
        let time_left = spec.options.timeout.map(|limit| limit.saturating_sub(age));
        Coordinator {
            job,
            has_segments: crate::group::has_segments(&program),
            was_started: has_started,
            deadline: time_left.and_then(|left| now.checked_add(left)),
            spec,
            program,
            placer: Placer::default(),
            matchmaker,
            status_deadline: Some(now + STATUS_TIMEOUT),
            next_review: now + FIRST_REVIEW,
            progress: (now, Progress::default()),
            epochs: BTreeMap::new(),
            released: BTreeMap::new(),
            quiet_reviews: 0,
            stage: Stage::Running,
        }
    }

    pub fn hear_status(&mut self, from: &Peer, status: &Status, now: Instant) {
        let load = status.jobs.iter().find(|load| load.job == self.job);
        if !self.placer.hear(from, status, load, now) {
            return;
        }
        if let Some(load) = load {
            let before =
                self.epochs.insert((from.id, load.epoch), (from.name.clone(), load.clone()));
            if load.active > 0 || before.is_none_or(|(_, before)| before.done != load.done) {
                self.quiet_reviews = 0;
            }
        }
        if let Stage::Closing { missing, .. } = &mut self.stage {
            missing.remove(&from.id);
        }
    }

    pub fn poll(&mut self, is_connected: bool, out: &mut Outbox) {
        let mut failure = None;
        if out.now >= self.next_review {
            self.next_review = out.now + REVIEW_INTERVAL;
            if is_connected && matches!(self.stage, Stage::Running) {
                failure = self.review(out);
            }
        }
        let Coordinator { program, placer, matchmaker, status_deadline, .. } = self;
        let is_over =
            |end: &mut Instant| out.now >= *end || placer.nodes.len() >= matchmaker.node_count();
        if status_deadline.take_if(is_over).is_some() {
            placer.reconsider();
        }
        let mut arguments = PlanArguments {
            program,
            matchmaker: &mut **matchmaker,
            knows_everyone: status_deadline.is_none(),
            lease: out.lease,
            now: out.now,
        };
        for (node, grant) in placer.plan(&mut arguments) {
            out.tell(node, self.job, JobMessage::Grant(grant));
        }
        self.close_if_counted(out);
        failure.into_iter().for_each(|ending| self.conclude(ending.into(), out));
    }

    /// When it must next be polled.
    pub fn due(&self) -> Instant {
        let closing = match self.stage {
            Stage::Closing { until, .. } => Some(until),
            Stage::Running | Stage::Closed => None,
        };
        [self.placer.next_expiry(), closing]
            .into_iter()
            .flatten()
            .fold(self.next_review, Instant::min)
    }

    /// The first conclusion is the one that counts.
    pub fn conclude(&mut self, conclusion: Conclusion, out: &mut Outbox) {
        if matches!(self.stage, Stage::Running) {
            let views = self.placer.nodes.values().filter(|view| view.takes_part);
            let missing: BTreeSet<NodeId> = views.map(|view| view.peer.id).collect();
            missing.iter().for_each(|&node| out.send(Address::Node(node), Message::StatusRequest));
            self.stage = Stage::Closing { conclusion, missing, until: out.now + STATUS_TIMEOUT };
        }
    }

    /// Frees the segments that no retry can need any more.
    pub fn release(&mut self, taken: &[Taken], out: &mut Outbox) {
        for &Taken { segment, retention, take, of } in taken {
            let takes = self.released.entry(segment).or_default();
            takes.insert(take);
            if takes.len() as u64 >= of {
                self.released.remove(&segment);
                out.ask(self.job, Request::Free(segment));
                out.discard(self.job, retention);
            }
        }
    }

    pub fn restart_timeouts(&mut self, now: Instant) {
        self.placer.nodes.values_mut().for_each(|view| view.heard = now);
        self.placer.unmatched.values_mut().for_each(|(since, _)| *since = now);
    }

    pub fn forget(&mut self, node: NodeId) {
        self.placer.forget(node);
    }

    /// Gives the limit that the job has broken, if any.
    fn review(&mut self, out: &mut Outbox) -> Option<Ending> {
        let now = out.now;
        let silent = self.placer.nodes.values().filter(|view| now >= view.heard + out.lease);
        Vec::from_iter(silent.map(|view| view.peer.id))
            .into_iter()
            .for_each(|node| self.forget(node));
        self.placer.reconsider();

        let progress = self.progress(now);
        // Repeating it shows the user that the job has a coordinator.
        if progress != self.progress.1 || now >= self.progress.0 + out.beat() {
            self.progress = (now, progress.clone());
            out.act(self.job, JobAction::Progress(progress));
        }
        if self.has_segments {
            self.watch_for_deadlock(out);
        }
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            let timeout = self.spec.options.timeout.unwrap_or_default();
            let message = format_args!("the job ran for longer than its --timeout of {timeout:?}");
            return Some(Ending::limit(message));
        }
        // A job that has started has work to lose, and so waits for as long as it takes.
        let max_wait = self.spec.options.max_wait;
        let place = self.never_met(now, max_wait).filter(|_| self.placer.matched.is_empty())?;
        Some(Ending::waited_too_long(&place.constraint(&self.program), max_wait))
    }

    /// A place that tasks have waited for at least so long, and that no node has ever offered. An
    /// earlier coordinator may have known such a node, so only the first can tell.
    fn never_met(&self, now: Instant, wait: Duration) -> Option<PlacementKey> {
        let was_met = |place: &PlacementKey| {
            let serves = |met: &PlacementKey| {
                met.requires == place.requires && (place.node.is_none() || met.node == place.node)
            };
            self.placer.matched.iter().any(serves)
        };
        let place = self.waiting(now, wait).map(|(place, _)| place).find(|place| !was_met(place));
        place.filter(|_| !self.was_started && self.pause(now).is_none())
    }

    /// The places that no node has taken tasks with for so long, and how many tasks those are.
    fn waiting(&self, now: Instant, wait: Duration) -> impl Iterator<Item = (PlacementKey, u64)> {
        (self.placer.unmatched.iter())
            .filter(move |(_, (since, _))| now - *since >= wait.max(NOTABLE_WAIT))
            .map(|(&place, &(_, tasks))| (place, tasks))
    }

    /// The limit of the cluster's that keeps tasks from running.
    fn pause(&self, now: Instant) -> Option<String> {
        let mut views = self.placer.nodes.values();
        if views.clone().any(|view| view.load.as_ref().is_some_and(|load| load.waits_for_room)) {
            return Some("the hub has no room for its data".into());
        }
        match self.waiting(now, Duration::ZERO).map(|(place, _)| place.least_memory).max()? {
            0 => views.find_map(NodeView::refusal).map(String::from),
            least => Some(format!(
                "a task needs more than the {} MiB of memory that it had, which is its worker's \
                 --max-memory; it goes on from its checkpoint on a worker with more",
                least - 1
            )),
        }
    }

    fn progress(&self, now: Instant) -> Progress {
        let sum = |count: &dyn Fn(&NodeView, &JobLoad) -> u64| {
            let views = self.placer.nodes.values();
            let counts = views.filter_map(|view| Some(count(view, view.load.as_ref()?)));
            counts.fold(0, u64::saturating_add)
        };
        let running = sum(&|view, load| match load.waits_for_room {
            true => 0,
            false => load.active.min(view.threads).into(),
        });
        let unplaced: Vec<Unplaced> = (self.waiting(now, Duration::ZERO))
            .map(|(place, tasks)| Unplaced { placement: place.constraint(&self.program), tasks })
            .collect();
        let unplaced_tasks = unplaced.iter().map(|it| it.tasks).fold(0, u64::saturating_add);
        Progress {
            done: self.total(|load| load.done),
            running,
            waiting: sum(&|_, load| load.tasks)
                .saturating_sub(running)
                .saturating_add(unplaced_tasks),
            nodes: sum(&|_, load| (load.dispatches > 0).into()),
            unplaced,
            paused: self.pause(now),
            never_met: self
                .never_met(now, Duration::ZERO)
                .map(|place| place.constraint(&self.program)),
        }
    }

    fn total(&self, count: impl Fn(&JobLoad) -> u64) -> u64 {
        self.epochs.values().map(|(_, load)| count(load)).fold(0, u64::saturating_add)
    }

    /// Has the groups saved at one review and audited at the next, ever more rarely.
    fn watch_for_deadlock(&mut self, out: &mut Outbox) {
        const RAREST: u32 = 32;
        let is_quiet =
            !self.placer.has_demands() && self.placer.nodes.values().all(|view| view.active() == 0);
        self.quiet_reviews = if is_quiet { self.quiet_reviews.wrapping_add(1) } else { 0 };
        let is_due = |reviews: u32| {
            reviews > 1 && (reviews.is_power_of_two() || reviews.is_multiple_of(RAREST))
        };
        if is_due(self.quiet_reviews) {
            out.send(Address::Everyone, Message::Job(self.job, JobMessage::Settle));
        } else if is_due(self.quiet_reviews.saturating_sub(1)) {
            out.act(self.job, JobAction::Audit);
        }
    }

    fn close_if_counted(&mut self, out: &mut Outbox) {
        let Stage::Closing { conclusion, missing, until } = &self.stage else { return };
        if !missing.is_empty() && out.now < *until {
            return;
        }
        let Conclusion { ending, tally } = conclusion.clone();
        let as_reported = || {
            let mut tally = Tally::default();
            self.epochs.values().for_each(|(node, load)| tally.add_tasks(node, load.done));
            tally
        };
        let stats = Stats {
            bytes_sent: self.total(|load| load.bytes_sent).saturating_add(self.spec.bytes_sent),
            bytes_fetched: self.total(|load| load.bytes_fetched),
            ..tally.unwrap_or_else(as_reported).into()
        };
        self.stage = Stage::Closed;
        out.act(self.job, JobAction::End(End { ending, stats }));
    }
}
