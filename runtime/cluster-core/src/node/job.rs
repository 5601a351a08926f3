//! One job's state on one node. It passes each input to the part that it concerns.

use super::admission::Admission;
use super::assignments::Assignments;
use super::coordinator::Coordinator;
use super::interface::{
    Appointment, JobAction, JobInput, Requester, SupervisionId, Ticket, Traffic,
};
use super::outbox::{ORPHAN_LEASES, Outbox};
use super::supervisor::Supervisor;
use crate::group::{Command, Event, Write};
use crate::protocol::{
    Address, Grant, JobId, JobLoad, JobMessage, Message, Package, Peer, PlacementKey, Status,
};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// All that a node has of one job.
pub struct NodeJob {
    id: JobId,
    /// Tells this stay of the job on the node from earlier ones.
    epoch: u64,
    traffic: Arc<Traffic>,
    assignments: Assignments,
    supervisor: Supervisor,
    /// Only on the node that has the job's lease from the work queue.
    coordinator: Option<Coordinator>,
    admission: Admission,
    last_used: Instant,
}

impl NodeJob {
    pub fn new(id: JobId, out: &mut Outbox) -> NodeJob {
        let traffic = Arc::<Traffic>::default();
        out.act(id, JobAction::Open(traffic.clone()));
        NodeJob {
            id,
            epoch: out.next_serial(),
            traffic,
            assignments: Assignments::new(id),
            supervisor: Supervisor::new(id),
            coordinator: None,
            admission: Admission::default(),
            last_used: out.now,
        }
    }

    pub fn handle(&mut self, input: JobInput, out: &mut Outbox) {
        let NodeJob { assignments, supervisor, admission, .. } = self;
        match input {
            JobInput::Event(attempt, _)
            | JobInput::Written(Ticket(Requester::Assignment(attempt, _)), _)
            | JobInput::Read(Ticket(Requester::Assignment(attempt, _)), _)
                if !assignments.is_current(attempt) => {}
            JobInput::Event(attempt, Event::Write(Write::Overflow(overflow))) => {
                let least_memory = admission.overflow(assignments.sole_place(), overflow, out);
                assignments.roll_back(attempt.group, least_memory, supervisor, out);
            }
            JobInput::Event(attempt, event) => {
                assignments.hear(attempt.group, event, supervisor, out)
            }
            JobInput::Written(Ticket(Requester::Assignment(attempt, put)), written) => {
                assignments.has_written(attempt.group, put, written, supervisor, out);
            }
            JobInput::Read(Ticket(Requester::Assignment(attempt, _)), record) => {
                let revision = record.map_or(0, |(revision, _)| revision);
                assignments.has_read(attempt.group, revision, supervisor, out);
            }
            JobInput::Written(Ticket(Requester::Supervisor(id, request)), written) => {
                supervisor.has_written(id, request, written, out);
            }
            JobInput::Read(Ticket(Requester::Supervisor(id, request)), record) => {
                supervisor.has_read(id, request, record, out);
            }
            JobInput::Segment(segment, record) => {
                assignments.pass_on_segment(segment, &record, out)
            }
            JobInput::Deadlock(ending) => {
                self.coordinator.iter_mut().for_each(|it| it.conclude(ending.clone().into(), out));
            }
            JobInput::Evicted(reason) => {
                admission.refuse_for_now(reason, out);
                assignments.roll_back_all(supervisor, out);
            }
            JobInput::Dismissed(reason) => {
                admission.refuse_for_good(reason, out);
                self.drain(out);
            }
        }
        self.pass_on_commands(out);
        if self.takes_groups(out) {
            self.assignments.use_own_threads(out);
        }
    }

    pub fn receive(&mut self, from: Peer, message: JobMessage, out: &mut Outbox) {
        let takes_groups = self.takes_groups(out);
        let NodeJob { assignments, supervisor, coordinator, .. } = self;
        match message {
            JobMessage::Dispatch(dispatch) => {
                assignments.take(dispatch, takes_groups, supervisor, out)
            }
            JobMessage::Probe(probes) => {
                assignments.answer_probes(from.id, &probes, supervisor, out)
            }
            JobMessage::Held(groups) => supervisor.renew(from.id, &groups, out.now),
            JobMessage::Gone(groups) => supervisor.look_for(from.id, &groups, out),
            JobMessage::Results(group, results) => supervisor.take_results(group, &results),
            JobMessage::Grant(grant) => self.use_grant(grant, out),
            JobMessage::Settle => assignments.command_all(|| Command::Settle, out),
            JobMessage::Release(taken) => {
                coordinator.iter_mut().for_each(|it| it.release(&taken, out))
            }
            JobMessage::Conclusion(conclusion) => {
                coordinator.iter_mut().for_each(|it| it.conclude(conclusion.clone(), out));
            }
        }
        self.pass_on_commands(out);
    }

    /// False once the node has had nothing to do for the job for a long time.
    pub fn beat(&mut self, out: &mut Outbox) -> bool {
        self.assignments.beat(&mut self.supervisor, out);
        self.supervisor.beat(out);
        if !self.is_vacated() || self.coordinator.is_some() || self.admission.refusal().is_some() {
            self.last_used = out.now;
        }
        self.admission.review(out.now);
        out.now < self.last_used + out.lease * ORPHAN_LEASES
    }

    /// Starts every timeout again, after a time in which this node could not hear the others.
    pub fn restart_timeouts(&mut self, out: &mut Outbox) {
        self.supervisor.restart_timeouts(out.now);
        self.coordinator.iter_mut().for_each(|it| it.restart_timeouts(out.now));
        self.assignments.verify(&mut self.supervisor, out);
        self.pass_on_commands(out);
    }

    pub fn drain(&mut self, out: &mut Outbox) {
        self.assignments.command_all(|| Command::Leave(None), out);
        self.supervisor.give_up_departures(out);
    }

    pub fn node_has_left(&mut self, node: &Peer, out: &mut Outbox) {
        self.coordinator.iter_mut().for_each(|it| it.forget(node.id));
        self.supervisor.node_has_left(node, out);
    }

    /// Whether nothing would be lost with the node.
    pub fn is_vacated(&self) -> bool {
        self.assignments.is_empty() && self.supervisor.has_only_the_main_group()
    }

    pub fn load(&self, out: &Outbox) -> JobLoad {
        let counts = self.assignments.counts();
        JobLoad {
            job: self.id,
            epoch: self.epoch,
            active: counts.active,
            dispatches: counts.dispatches,
            demands: self.supervisor.demands().chain(self.assignments.demands(out)).collect(),
            tasks: counts.tasks,
            done: counts.done,
            bytes_sent: self.traffic.sent.load(Relaxed),
            bytes_fetched: self.traffic.fetched.load(Relaxed),
            refusal: self.admission.refusal().cloned(),
            waits_for_room: self.traffic.waits_for_room(),
        }
    }

    /// A second appointment starts afresh, since the first one's matchmaker has stopped following the hub.
    pub fn become_coordinator(&mut self, appointment: Appointment, out: &mut Outbox) {
        let main = Package::new(appointment.spec.start.clone(), PlacementKey::default());
        self.coordinator = Some(Coordinator::new(self.id, appointment, out.now));
        out.coordinated.insert(self.id);
        out.status_is_urgent = true;
        out.send(Address::Everyone, Message::Takeover(self.id));
        self.supervisor.inherit(SupervisionId::MAIN, main, None, out);
    }

    /// If both of two coordinators do this, the lease runs out and the queue appoints a third.
    pub fn step_down(&mut self, out: &mut Outbox) {
        if self.coordinator.take().is_some() {
            out.coordinated.remove(&self.id);
            self.supervisor.remove(SupervisionId::MAIN);
            out.act(self.id, JobAction::StepDown);
        }
    }

    pub fn hear_status(&mut self, from: &Peer, status: &Status, now: Instant) {
        self.coordinator.iter_mut().for_each(|it| it.hear_status(from, status, now));
    }

    pub fn poll_coordinator(&mut self, is_connected: bool, out: &mut Outbox) {
        self.coordinator.iter_mut().for_each(|it| it.poll(is_connected, out));
    }

    pub fn coordinator_due(&self) -> Option<Instant> {
        self.coordinator.as_ref().map(Coordinator::due)
    }

    fn takes_groups(&self, out: &Outbox) -> bool {
        !out.is_draining && self.admission.refusal().is_none()
    }

    fn use_grant(&mut self, grant: Grant, out: &mut Outbox) {
        // The coordinator has struck the demand off, so what is left of it must be said again.
        out.status_is_urgent = true;
        match grant {
            Grant::Deal(place, nodes) => self.supervisor.deal(place, &nodes, out),
            Grant::Standing(place, node) => self.supervisor.deal_for_a_beat(place, node, out),
            Grant::Idle(place, nodes) => self.assignments.offload(place, nodes, out),
        }
    }

    fn pass_on_commands(&mut self, out: &mut Outbox) {
        for (group, command) in self.supervisor.take_commands() {
            self.assignments.command(group, command, out);
        }
    }
}
