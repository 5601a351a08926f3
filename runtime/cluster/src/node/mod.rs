//! A node's decisions: inputs in, actions out, and the time as an argument. A worker drives it with
//! NATS and threads, and the simulation with neither.
//!
//! For each job a node *holds* units, *supervises* the units that were split off those, and may be
//! the job's *steward*, which supervises the main unit and says which node takes what.

mod broker;
mod holding;
mod interface;
mod lease;
mod limits;
mod matchmaker;
mod outbox;
mod share;
mod steward;
mod tie;

pub use interface::{
    Action, Appointment, Input, JobAction, JobInput, Request, Seat, Ticket, Traffic, Written,
};
pub use lease::MAX_TRIES;
pub use matchmaker::{Fit, Matchmaker, answers_to};
pub use outbox::BEATS_PER_LEASE;

use crate::protocol::{Address, Envelope, JobId, JobLoad, JobMessage, Message, Peer, Status};
use outbox::Outbox;
use share::Share;
use std::collections::{BTreeMap, VecDeque};
use std::net::IpAddr;
use std::time::{Duration, Instant};

/// The least time between two statuses that nobody is waiting for.
const STATUS_INTERVAL: Duration = Duration::from_millis(2);

/// For how many ended jobs late orders are recognised.
const REMEMBERED_ENDS: usize = 256;

pub struct NodeSettings {
    pub me: Peer,
    pub addresses: Vec<IpAddr>,
    pub threads: u32,
    /// How long a silent node keeps its units.
    pub lease: Duration,
}

pub struct Node {
    out: Outbox,
    addresses: Vec<IpAddr>,
    shares: BTreeMap<JobId, Share>,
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
        let (actions, own_messages, stewarded) = Default::default();
        let out = Outbox {
            me,
            threads,
            lease,
            now,
            is_draining: false,
            actions,
            own_messages,
            stewarded,
            status_is_urgent: true,
            serial: 0,
        };
        Node {
            out,
            addresses,
            shares: BTreeMap::new(),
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
                if let Some(share) = self.share_at_work(job) {
                    share.0.handle(input, share.1);
                }
            }
            Input::Appointed(job, appointment) => {
                self.ended.retain(|&ended| ended != job);
                self.open(job);
                if let Some((share, out)) = self.share_at_work(job) {
                    share.become_steward(appointment, out);
                }
            }
            Input::Connected(is_connected) => {
                self.is_connected = is_connected;
                self.forgive_silence();
            }
            Input::Lease(lease) => {
                (self.out.lease, self.next_beat) = (lease, now);
                self.forgive_silence();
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
            for job in self.out.stewarded.clone() {
                let share = self.shares.get_mut(&job).expect("a steward has a share");
                share.poll_steward(self.is_connected, &mut self.out);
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
        let stewards = self.out.stewarded.iter().filter_map(|job| self.shares[job].steward_due());
        stewards.chain(self.status_due).fold(self.next_beat, Instant::min)
    }

    /// A node that was stopped or starved has not been listening, so it may not blame the others.
    fn set_time(&mut self, now: Instant) {
        let was_away = now > self.out.now + 2 * self.out.beat();
        self.out.now = now;
        if was_away {
            self.forgive_silence();
        }
    }

    fn forgive_silence(&mut self) {
        self.out.status_is_urgent = true;
        self.shares.values_mut().for_each(|share| share.forgive_silence(&mut self.out));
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
            (_, Message::RollCall) => self.out.status_is_urgent = true,
            (None, _) => {}
            (Some(from), Message::Takeover(job)) => {
                self.out.status_is_urgent = true;
                if let Some(share) = self.shares.get_mut(&job).filter(|_| from != self.out.me) {
                    share.step_down(&mut self.out);
                }
            }
            (Some(from), Message::Status(status)) => {
                for job in &self.out.stewarded {
                    let share = self.shares.get_mut(job).expect("a steward has a share");
                    share.hear_status(&from, &status, self.out.now);
                }
            }
            (Some(from), Message::Farewell) => {
                self.shares.values_mut().for_each(|share| share.bid_farewell(&from, &mut self.out));
            }
            (Some(from), Message::Job(job, message)) => {
                if matches!(message, JobMessage::Order(_)) && !self.ended.contains(&job) {
                    self.open(job);
                }
                match (self.share_at_work(job), message) {
                    (Some((share, out)), message) => share.receive(from, message, out),
                    (None, JobMessage::Probe(probes)) => {
                        let units = probes.iter().map(|probe| probe.unit).collect();
                        self.out.tell(from.id, job, JobMessage::Gone(units));
                    }
                    (None, _) => {}
                }
            }
        }
    }

    /// Whatever is done to it may change the node's status.
    fn share_at_work(&mut self, job: JobId) -> Option<(&mut Share, &mut Outbox)> {
        let share = self.shares.get_mut(&job)?;
        self.status_due = Some(self.last_status.0 + STATUS_INTERVAL);
        Some((share, &mut self.out))
    }

    fn open(&mut self, job: JobId) {
        self.shares.entry(job).or_insert_with(|| Share::new(job, &mut self.out));
    }

    fn close(&mut self, job: JobId) {
        if !self.ended.contains(&job) {
            self.ended.truncate(REMEMBERED_ENDS - 1);
            self.ended.push_front(job);
        }
        if self.shares.remove(&job).is_some() {
            self.out.stewarded.remove(&job);
            self.out.act(job, JobAction::Close { is_over: true });
            self.out.status_is_urgent = true;
        }
    }

    fn beat(&mut self) {
        self.out.status_is_urgent = true;
        self.shares.retain(|&job, share| {
            let is_in_use = share.beat(&mut self.out);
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
        let jobs: Vec<JobLoad> = self.shares.values().map(|share| share.load(&self.out)).collect();
        let gist = |load: &JobLoad| (load.job, load.active, load.orders, load.demands.clone());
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
        self.out.send(Address::Stewards, Message::Status(status));
    }

    fn drain(&mut self) {
        if !std::mem::replace(&mut self.out.is_draining, true) {
            self.out.status_is_urgent = true;
            self.shares.values_mut().for_each(|share| share.drain(&mut self.out));
        }
    }

    fn stop_if_drained(&mut self) {
        if self.out.is_draining && !self.has_stopped && self.shares.values().all(Share::is_vacated)
        {
            self.has_stopped = true;
            self.out.send(Address::Everyone, Message::Farewell);
            for job in self.out.stewarded.clone() {
                self.out.act(job, JobAction::Resign);
            }
            self.out.actions.push_back(Action::Stop);
        }
    }

    pub fn is_steward(&self) -> bool {
        !self.out.stewarded.is_empty()
    }

    pub fn is_draining(&self) -> bool {
        self.out.is_draining
    }
}
