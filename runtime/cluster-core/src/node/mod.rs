//! A node's decisions: inputs in, actions out, and the time as an argument. A worker drives it with
//! NATS and threads, and the simulation with neither.
//!
//! For each job a node *holds* groups, *supervises* the groups that were split off those, and may be
//! the job's *coordinator*, which supervises the main group and says which node takes what.

mod admission;
mod assignments;
mod coordinator;
mod interface;
mod job;
mod outbox;
mod placer;
mod supervisor;

pub use interface::{
    Action, Appointment, Attempt, Input, JobAction, JobInput, Request, Ticket, Traffic, Written,
};
pub use outbox::BEATS_PER_LEASE;
pub use supervisor::MAX_TRIES;

use crate::protocol::{Address, Envelope, JobId, JobLoad, JobMessage, Message, Peer, Status};
use job::NodeJob;
use outbox::Outbox;
use std::collections::{BTreeMap, VecDeque};
use std::net::IpAddr;
use std::time::{Duration, Instant};

/// The least time between two statuses that nobody is waiting for.
const STATUS_INTERVAL: Duration = Duration::from_millis(2);

/// For how many ended jobs late dispatches are recognised.
const REMEMBERED_ENDS: usize = 256;

pub struct NodeSettings {
    pub me: Peer,
    pub addresses: Vec<IpAddr>,
    pub threads: u32,
    /// How long a silent node keeps its groups.
    pub lease: Duration,
}

/// All the decisions of one worker, for all of its jobs.
pub struct Node {
    out: Outbox,
    addresses: Vec<IpAddr>,
    jobs: BTreeMap<JobId, NodeJob>,
    ended: VecDeque<JobId>,
    is_connected: bool,
    has_stopped: bool,
    next_beat: Instant,
    /// When to see whether the status has changed, if it may have.
    status_due: Option<Instant>,
    last_status: (Instant, Vec<JobLoad>),
}

impl Node {
    pub fn new(settings: NodeSettings, now: Instant) -> Node {
        let NodeSettings { me, addresses, threads, lease } = settings;
        let (actions, own_messages, coordinated) = Default::default();
        let out = Outbox {
            me,
            threads,
            lease,
            now,
            is_draining: false,
            actions,
            own_messages,
            coordinated,
            status_is_urgent: true,
            serial: 0,
        };
        Node {
            out,
            addresses,
            jobs: BTreeMap::new(),
            ended: VecDeque::new(),
            is_connected: true,
            has_stopped: false,
            next_beat: now,
            status_due: None,
            last_status: (now, Vec::new()),
        }
    }

    pub fn handle(&mut self, input: Input, now: Instant) {
        self.set_time(now);
        match input {
            Input::Message(Envelope { from, message }) => self.receive(from, message),
            Input::Job(job, input) => {
                if let Some((state, out)) = self.job_at_work(job) {
                    state.handle(input, out);
                }
            }
            Input::Appointed(job, appointment) => {
                self.ended.retain(|&ended| ended != job);
                self.open(job);
                if let Some((state, out)) = self.job_at_work(job) {
                    state.become_coordinator(appointment, out);
                }
            }
            Input::Connected(is_connected) => {
                self.is_connected = is_connected;
                self.restart_timeouts();
            }
            Input::Lease(lease) => {
                (self.out.lease, self.next_beat) = (lease, now);
                self.restart_timeouts();
            }
            Input::Drain => self.drain(),
        }
        self.receive_own_messages();
    }

    /// Does what is due, and gives all that has been decided. To be called after each batch of
    /// inputs, and at [`Node::wake_time`].
    pub fn poll(&mut self, now: Instant) -> impl Iterator<Item = Action> + use<> {
        self.set_time(now);
        if now >= self.next_beat {
            self.next_beat = now + self.out.beat();
            if self.is_connected {
                self.beat();
            }
        }
        loop {
            self.tell_status();
            self.receive_own_messages();
            for job in self.out.coordinated.clone() {
                let state = self.jobs.get_mut(&job).expect("a coordinated job is open");
                state.poll_coordinator(self.is_connected, &mut self.out);
            }
            if self.out.own_messages.is_empty() {
                break;
            }
            self.receive_own_messages();
        }
        self.stop_if_drained();
        std::mem::take(&mut self.out.actions).into_iter()
    }

    pub fn wake_time(&self) -> Instant {
        let coordinators =
            self.out.coordinated.iter().filter_map(|job| self.jobs[job].coordinator_due());
        coordinators.chain(self.status_due).fold(self.next_beat, Instant::min)
    }

    /// A node that was stopped or starved has not been listening, so it may not blame the others.
    fn set_time(&mut self, now: Instant) {
        let was_away = now > self.out.now + 2 * self.out.beat();
        self.out.now = now;
        if was_away {
            self.restart_timeouts();
        }
    }

    fn restart_timeouts(&mut self) {
        self.out.status_is_urgent = true;
        self.jobs.values_mut().for_each(|state| state.restart_timeouts(&mut self.out));
    }

    fn receive_own_messages(&mut self) {
        while let Some(message) = self.out.own_messages.pop_front() {
            self.receive(Some(self.out.me.clone()), message);
        }
    }

    fn receive(&mut self, from: Option<Peer>, message: Message) {
        match (from, message) {
            (_, Message::Over(job)) => self.close(job),
            (_, Message::Drain) => self.drain(),
            (_, Message::StatusRequest) => self.out.status_is_urgent = true,
            (None, _) => {}
            (Some(from), Message::Takeover(job)) => {
                self.out.status_is_urgent = true;
                if let Some(state) = self.jobs.get_mut(&job).filter(|_| from != self.out.me) {
                    state.step_down(&mut self.out);
                }
            }
            (Some(from), Message::Status(status)) => {
                for job in &self.out.coordinated {
                    let state = self.jobs.get_mut(job).expect("a coordinated job is open");
                    state.hear_status(&from, &status, self.out.now);
                }
            }
            (Some(from), Message::Left) => {
                self.jobs.values_mut().for_each(|state| state.node_has_left(&from, &mut self.out));
            }
            (Some(from), Message::Job(job, message)) => {
                if matches!(message, JobMessage::Dispatch(_)) && !self.ended.contains(&job) {
                    self.open(job);
                }
                match (self.job_at_work(job), message) {
                    (Some((state, out)), message) => state.receive(from, message, out),
                    (None, JobMessage::Probe(probes)) => {
                        let groups = probes.iter().map(|probe| probe.group).collect();
                        self.out.tell(from.id, job, JobMessage::Gone(groups));
                    }
                    (None, _) => {}
                }
            }
        }
    }

    /// Whatever is done to it may change the node's status.
    fn job_at_work(&mut self, job: JobId) -> Option<(&mut NodeJob, &mut Outbox)> {
        let state = self.jobs.get_mut(&job)?;
        self.status_due = Some(self.last_status.0 + STATUS_INTERVAL);
        Some((state, &mut self.out))
    }

    fn open(&mut self, job: JobId) {
        self.jobs.entry(job).or_insert_with(|| NodeJob::new(job, &mut self.out));
    }

    fn close(&mut self, job: JobId) {
        if !self.ended.contains(&job) {
            self.ended.truncate(REMEMBERED_ENDS - 1);
            self.ended.push_front(job);
        }
        if self.jobs.remove(&job).is_some() {
            self.out.coordinated.remove(&job);
            self.out.act(job, JobAction::Close { is_over: true });
            self.out.status_is_urgent = true;
        }
    }

    fn beat(&mut self) {
        self.out.status_is_urgent = true;
        self.jobs.retain(|&job, state| {
            let is_in_use = state.beat(&mut self.out);
            if !is_in_use {
                self.out.act(job, JobAction::Close { is_over: false });
            }
            is_in_use
        });
    }

    fn tell_status(&mut self) {
        let now = self.out.now;
        let is_urgent = std::mem::take(&mut self.out.status_is_urgent);
        if !is_urgent && self.status_due.is_none_or(|due| now < due) || !self.is_connected {
            self.status_due.take_if(|_| !self.is_connected);
            return;
        }
        self.status_due = None;
        let jobs: Vec<JobLoad> = self.jobs.values().map(|state| state.load(&self.out)).collect();
        let gist = |load: &JobLoad| (load.job, load.active, load.dispatches, load.demands.clone());
        if !is_urgent && jobs.iter().map(gist).eq(self.last_status.1.iter().map(gist)) {
            return;
        }
        self.last_status = (now, jobs.clone());
        let status = Status {
            serial: self.out.next_serial(),
            addresses: self.addresses.clone(),
            threads: if self.out.is_draining { 0 } else { self.out.threads },
            jobs,
        };
        self.out.send(Address::Coordinators, Message::Status(status));
    }

    fn drain(&mut self) {
        if !std::mem::replace(&mut self.out.is_draining, true) {
            self.out.status_is_urgent = true;
            self.jobs.values_mut().for_each(|state| state.drain(&mut self.out));
        }
    }

    fn stop_if_drained(&mut self) {
        if self.out.is_draining && !self.has_stopped && self.jobs.values().all(NodeJob::is_vacated)
        {
            self.has_stopped = true;
            self.out.send(Address::Everyone, Message::Left);
            for job in self.out.coordinated.clone() {
                self.out.act(job, JobAction::Resign);
            }
            self.out.actions.push_back(Action::Stop);
        }
    }

    pub fn is_coordinator(&self) -> bool {
        !self.out.coordinated.is_empty()
    }

    pub fn is_draining(&self) -> bool {
        self.out.is_draining
    }
}
