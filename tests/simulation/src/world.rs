//! The nodes, the network between them, their faults, and the virtual clock.

use crate::hub::Hub;
use crate::machine::Thread;
use crate::{Job, Outcome, Scenario};
use bytes::Bytes;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant, SystemTime};
use xvm_cluster_core::group::{Archive, JobContext, find_deadlock, first_image};
use xvm_cluster_core::node::{
    Action, Appointment, Attempt, Input, JobAction, JobInput, Node, NodeSettings, Request,
};
use xvm_cluster_core::protocol::{
    Address, End, Engine, GroupId, JobId, JobOptions, JobSpec, Key, NodeId, Peer, ProgramRef,
    Retention, SegmentKey, decode, encode,
};
use xvm_machine::state::Compression;

/// How long a node that is gone takes to be started again.
const REBOOT: Duration = Duration::from_secs(1);

pub struct World<'a> {
    job: &'a Job,
    id: JobId,
    spec: JobSpec,
    scenario: &'a Scenario,
    rng: fastrand::Rng,
    start: Instant,
    now: Instant,
    agenda: BTreeMap<(Instant, u64), Happening>,
    scheduled: u64,
    hub: Hub,
    speeds: Vec<f64>,
    /// By index. `None` while it is down.
    machines: Vec<Option<Machine>>,
    coordinators: BTreeSet<NodeId>,
    /// When the work queue offers the job again.
    lease_end: Instant,
    watchers: BTreeMap<SegmentKey, BTreeSet<NodeId>>,
    work: Duration,
    kills: u32,
    end: Option<End>,
}

struct Machine {
    id: NodeId,
    node: Node,
    thread: Thread,
    is_computing: bool,
    alarm: Option<Instant>,
    /// Until then it does nothing, as after SIGSTOP.
    stopped_until: Instant,
}

enum Happening {
    On(NodeId, Local),
    /// A message reaches the hub.
    Relay(Address, Bytes),
    /// A request does.
    Serve(NodeId, Request),
    Boot(usize),
    Mishap(NodeId),
    Eviction(NodeId),
    Beheading,
    CheckLease,
}

enum Local {
    Input(Box<Input>),
    Message(Bytes),
    Alarm(Instant),
    Compute,
    Wake(Attempt),
}

impl<'a> World<'a> {
    pub fn new(job: &'a Job, scenario: &'a Scenario) -> World<'a> {
        let (start, mut rng) = (Instant::now(), fastrand::Rng::with_seed(scenario.seed));
        let mut hub = Hub::new(start);
        let inputs = job.inputs.bind(&job.program).expect("the inputs fit");
        let spec = JobSpec {
            options: JobOptions {
                engine: Engine::Reference,
                max_wait: Duration::from_secs(60),
                max_memory: Some(scenario.memory),
                checkpoint_every: job.checkpoint_every,
                compression: Compression::Never,
                ..JobOptions::default()
            },
            submitted: SystemTime::UNIX_EPOCH,
            program: ProgramRef { hash: [0; 32], parts: 0 },
            start: hub.seal(first_image(&job.program, 0, inputs), Retention::Job).expect("memory"),
            bytes_sent: 0,
        };
        let spec = decode(&(scenario.forger)(encode(&spec))).unwrap_or(spec);
        let speeds =
            (0..scenario.nodes).map(|_| scenario.speed_spread.powf(rng.f64() - 0.5)).collect();
        World {
            job,
            id: JobId::new(0),
            spec,
            scenario,
            rng,
            start,
            now: start,
            agenda: BTreeMap::new(),
            scheduled: 0,
            hub,
            speeds,
            machines: (0..scenario.nodes).map(|_| None).collect(),
            coordinators: BTreeSet::new(),
            lease_end: start,
            watchers: BTreeMap::new(),
            work: Duration::ZERO,
            kills: 0,
            end: None,
        }
    }

    /// `None` if the job has not ended by then.
    pub fn run_for(&mut self, limit: Duration) -> Option<End> {
        (0..self.scenario.nodes).for_each(|index| self.boot(index));
        self.schedule(self.now, Happening::CheckLease);
        for &time in &self.scenario.faults.beheadings {
            self.schedule(self.start + time, Happening::Beheading);
        }
        while self.end.is_none() && self.now < self.start + limit {
            let ((time, _), happening) =
                self.agenda.pop_first().expect("the lease is always checked");
            self.now = time;
            self.happen(happening);
        }
        self.end.take()
    }

    pub fn outcome(self, end: End) -> Outcome {
        assert!(!self.hub.is_output_torn, "seed {} tears the output", self.scenario.seed);
        Outcome {
            output: as_text(&self.hub.output),
            end,
            time: self.now - self.start,
            work: self.work,
            capacity: self.speeds.iter().sum(),
            hub: self.hub.load,
            kills: self.kills,
        }
    }

    fn schedule(&mut self, time: Instant, happening: Happening) {
        self.scheduled += 1;
        self.agenda.insert((time.max(self.now), self.scheduled), happening);
    }

    fn machine(&mut self, id: NodeId) -> Option<&mut Machine> {
        self.machines.get_mut(Scenario::index_of(id))?.as_mut().filter(|machine| machine.id == id)
    }

    fn happen(&mut self, happening: Happening) {
        match happening {
            Happening::On(id, local) => match self.machine(id).map(|it| it.stopped_until) {
                Some(until) if self.now < until => self.schedule(until, Happening::On(id, local)),
                Some(_) => self.happen_on(id, local),
                None => {}
            },
            Happening::Relay(to, bytes) => self.relay(to, &bytes),
            Happening::Serve(from, request) => self.serve(from, request),
            Happening::Boot(index) => self.boot(index),
            Happening::Mishap(id) => self.mishap(id),
            Happening::Eviction(id) => self.evict(id),
            Happening::Beheading => {
                let main = self.machines.iter().flatten().filter(|it| it.thread.holds_main());
                let mut heads = self.coordinators.clone();
                heads.extend(main.map(|machine| machine.id));
                heads.into_iter().for_each(|id| self.kill(id));
            }
            Happening::CheckLease => self.check_lease(),
        }
    }

    fn happen_on(&mut self, id: NodeId, local: Local) {
        let now = self.now;
        let machine = self.machine(id).expect("the caller has found it");
        match local {
            Local::Input(input) => machine.node.handle(*input, now),
            Local::Message(bytes) => {
                let Ok(envelope) = decode(&bytes) else { return };
                machine.node.handle(Input::Message(envelope), now);
            }
            Local::Alarm(time) if machine.alarm == Some(time) => machine.alarm = None,
            Local::Alarm(_) => return,
            Local::Compute => return self.compute(id),
            Local::Wake(attempt) => {
                machine.thread.wake(attempt);
                return self.rouse(id);
            }
        }
        let actions = machine.node.poll(now);
        let wake_time = machine.node.wake_time();
        if machine.alarm.is_none_or(|alarm| wake_time < alarm) {
            machine.alarm = Some(wake_time);
            self.schedule(wake_time, Happening::On(id, Local::Alarm(wake_time)));
        }
        actions.for_each(|action| self.act(id, action));
    }

    fn act(&mut self, id: NodeId, action: Action) {
        let at_hub = self.now + self.scenario.latency;
        let action = match action {
            Action::Send(to, envelope) => {
                let bytes = (self.scenario.forger)(encode(&envelope));
                return self.schedule(at_hub, Happening::Relay(to, bytes));
            }
            Action::Stop => return self.remove(id),
            Action::Job(_, action) => action,
        };
        match action {
            JobAction::Open(_) => {}
            JobAction::Close { .. } => self.machine(id).expect("it has just acted").thread.clear(),
            JobAction::Command(attempt, command) => {
                self.machine(id).expect("it has just acted").thread.post(attempt, command);
                self.rouse(id);
            }
            // A watch and its end must not overtake each other.
            JobAction::Request(request @ (Request::Watch(_) | Request::Unwatch(_))) => {
                self.schedule(at_hub, Happening::Serve(id, request));
            }
            JobAction::Request(request) => {
                let time = at_hub + self.lateness();
                self.schedule(time, Happening::Serve(id, request));
            }
            JobAction::Audit => {
                if let Some(ending) = find_deadlock(&self.job.program, &mut self.hub) {
                    self.answer(id, at_hub, JobInput::Deadlock(ending));
                }
            }
            JobAction::Progress(_) => self.lease_end = self.now + self.scenario.lease,
            JobAction::End(end) => self.end = Some(end),
            JobAction::Resign => self.lease_end = self.now,
            JobAction::StepDown => _ = self.coordinators.remove(&id),
        }
    }

    fn rouse(&mut self, id: NodeId) {
        if self
            .machine(id)
            .is_some_and(|machine| !std::mem::replace(&mut machine.is_computing, true))
        {
            self.schedule(self.now, Happening::On(id, Local::Compute));
        }
    }

    fn compute(&mut self, id: NodeId) {
        let machine =
            self.machines[Scenario::index_of(id)].as_mut().expect("the caller has found it");
        let Some(slice) = machine.thread.run_slice(self.job, &mut self.hub, self.now) else {
            machine.is_computing = false;
            return;
        };
        self.work += slice.work;
        for (time, event) in slice.events {
            let input = Input::Job(self.id, JobInput::Event(slice.attempt, event));
            self.schedule(time, Happening::On(id, Local::Input(input.into())));
        }
        if let Some(alarm) = slice.alarm {
            self.schedule(alarm, Happening::On(id, Local::Wake(slice.attempt)));
        }
        self.schedule(slice.end, Happening::On(id, Local::Compute));
    }

    fn relay(&mut self, to: Address, bytes: &Bytes) {
        let subscribers = match to {
            Address::Node(id) => vec![id],
            Address::Coordinator(_) | Address::Coordinators => {
                self.coordinators.iter().copied().collect()
            }
            Address::Everyone => self.machines.iter().flatten().map(|machine| machine.id).collect(),
        };
        for id in subscribers {
            let faults = &self.scenario.faults;
            let (is_lost, is_repeated) =
                (self.rng.f64() < faults.lost, self.rng.f64() < faults.repeated);
            let arrival = self.hub.relay(self.now) + self.scenario.latency;
            if !is_lost {
                let time = arrival + self.lateness();
                self.schedule(time, Happening::On(id, Local::Message(bytes.clone())));
            }
            if is_repeated {
                let time = arrival + faults.lateness.mul_f64(self.rng.f64());
                self.schedule(time, Happening::On(id, Local::Message(bytes.clone())));
            }
        }
    }

    fn serve(&mut self, from: NodeId, request: Request) {
        let done = self.hub.serve(self.now);
        match request {
            Request::Write { key, bytes, over, ticket } => {
                let written = self.hub.write(key, (self.scenario.forger)(bytes), over);
                self.answer(from, done, JobInput::Written(ticket, written));
                if let Key::Segment(segment) = key {
                    self.show_segment(segment, done);
                }
            }
            Request::Read(key, ticket) => {
                self.answer(from, done, JobInput::Read(ticket, self.hub.get(key)))
            }
            Request::Free(segment) => self.hub.free(Key::Segment(segment)),
            Request::Discard(retention) => self.hub.discard(retention),
            Request::Watch(segment) => {
                self.watchers.entry(segment).or_default().insert(from);
                self.show_segment(segment, done);
            }
            Request::Unwatch(segment) => {
                _ = self.watchers.get_mut(&segment).map(|it| it.remove(&from))
            }
        }
    }

    fn show_segment(&mut self, segment: SegmentKey, time: Instant) {
        let Some((_, record)) = self.hub.get(Key::Segment(segment)) else { return };
        for id in self.watchers.remove(&segment).unwrap_or_default() {
            self.answer(id, time, JobInput::Segment(segment, record.clone()));
        }
    }

    fn answer(&mut self, to: NodeId, sent: Instant, input: JobInput) {
        let time = sent + self.scenario.latency + self.lateness();
        self.schedule(time, Happening::On(to, Local::Input(Input::Job(self.id, input).into())));
    }

    fn lateness(&mut self) -> Duration {
        let faults = &self.scenario.faults;
        faults.lateness.mul_f64(if self.rng.f64() < faults.late { self.rng.f64() } else { 0.0 })
    }

    /// The work queue.
    fn check_lease(&mut self) {
        self.schedule(self.now + Duration::from_millis(50), Happening::CheckLease);
        let index = self.rng.usize(..self.machines.len());
        let puller = self.machines[index].as_ref().filter(|it| !it.node.is_draining());
        if let Some(id) = puller.map(|it| it.id).filter(|_| self.now >= self.lease_end) {
            self.lease_end = self.now + self.scenario.lease;
            self.coordinators.insert(id);
            let appointment = Appointment {
                spec: self.spec.clone(),
                program: self.job.program.clone(),
                age: self.now - self.start,
                has_started: self.hub.get(Key::Group(GroupId::MAIN)).is_some(),
                matchmaker: (self.scenario.matchmakers)(self.scenario),
            };
            self.schedule(
                self.now,
                Happening::On(id, Local::Input(Input::Appointed(self.id, appointment).into())),
            );
        }
    }

    fn boot(&mut self, index: usize) {
        let id = NodeId(u64::from(self.rng.u32(..)) << 32 | index as u64);
        let me = Peer { id, name: Scenario::name_of(index).into() };
        let (spec, program) = (self.spec.clone(), self.job.program.clone());
        let context =
            JobContext::new(spec, program, me.name.clone(), self.scenario.memory, || false);
        let settings =
            NodeSettings { me, addresses: Vec::new(), threads: 1, lease: self.scenario.lease };
        self.machines[index] = Some(Machine {
            id,
            node: Node::new(settings, self.now),
            thread: Thread::new(context, self.speeds[index]),
            is_computing: false,
            alarm: Some(self.now),
            stopped_until: self.now,
        });
        self.schedule(self.now, Happening::On(id, Local::Alarm(self.now)));
        self.plan_mishap(id);
        self.plan_eviction(id);
    }

    fn plan_eviction(&mut self, id: NodeId) {
        if let Some(mean) = self.scenario.faults.evictions {
            let time = self.now + mean.mul_f64(2.0 * self.rng.f64());
            self.schedule(time, Happening::Eviction(id));
        }
    }

    fn evict(&mut self, id: NodeId) {
        let is_for_good = self.scenario.is_flaky(Scenario::index_of(id)) && self.rng.u8(..10) == 0;
        let Some(machine) = self.machine(id) else { return };
        let input = if is_for_good {
            JobInput::Dismissed(String::new())
        } else {
            machine.thread.clear();
            JobInput::Evicted(String::new())
        };
        self.schedule(self.now, Happening::On(id, Local::Input(Input::Job(self.id, input).into())));
        self.plan_eviction(id);
    }

    fn plan_mishap(&mut self, id: NodeId) {
        if let Some(uptime) = self.scenario.faults.uptime
            && self.scenario.is_flaky(Scenario::index_of(id))
        {
            let time = self.now + uptime.mul_f64(-(1.0 - self.rng.f64()).ln());
            self.schedule(time, Happening::Mishap(id));
        }
    }

    fn mishap(&mut self, id: NodeId) {
        match self.rng.u8(..4) {
            0 => self.schedule(self.now, Happening::On(id, Local::Input(Input::Drain.into()))),
            1 => {
                let until = self.now + self.scenario.lease.mul_f64(1.0 + 2.0 * self.rng.f64());
                self.machine(id).into_iter().for_each(|machine| machine.stopped_until = until);
                self.plan_mishap(id);
            }
            _ => self.kill(id),
        }
    }

    fn kill(&mut self, id: NodeId) {
        self.kills += u32::from(self.machine(id).is_some());
        self.remove(id);
    }

    fn remove(&mut self, id: NodeId) {
        let index = Scenario::index_of(id);
        if self.machines[index].take_if(|machine| machine.id == id).is_some() {
            self.coordinators.remove(&id);
            self.schedule(self.now + REBOOT, Happening::Boot(index));
        }
    }
}

fn as_text(stream: &[u8]) -> String {
    let mut splitter = xvm_jobs::Splitter::new(Vec::new());
    std::io::Write::write_all(&mut splitter, stream).expect("the stream is whole");
    String::from_utf8(splitter.sink).expect("output is UTF-8")
}
