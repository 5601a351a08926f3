//! A node's one thread, on which instructions take virtual time.

use crate::Job;
use crate::hub::Hub;
use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};
use xvm_bytecode::{Instr, UnaryOp};
use xvm_cluster_core::group::{Archive, Command, Environment, Event, JobContext, Next, TaskGroup};
use xvm_cluster_core::node::Attempt;
use xvm_machine::{Host, Runner, Task};

/// A group runs this far ahead of the rest of the world, and hears no command meanwhile.
const SLICE: Duration = Duration::from_millis(1);

/// As a real worker has them.
const TIME_SLICE: Duration = Duration::from_millis(10);
const QUESTION_INTERVAL: Duration = Duration::from_micros(100);

/// What waking a thread for a group takes.
const SWITCH: Duration = Duration::from_micros(20);

pub struct Thread {
    pub speed: f64,
    job: JobContext,
    attempts: BTreeMap<Attempt, (Option<TaskGroup>, VecDeque<Command>)>,
    ready: VecDeque<Attempt>,
    time_slice_end: Option<Instant>,
}

/// What came of a slice.
pub struct Slice {
    pub end: Instant,
    pub work: Duration,
    pub attempt: Attempt,
    pub events: Vec<(Instant, Event)>,
    pub alarm: Option<Instant>,
}

impl Thread {
    pub fn new(job: JobContext, speed: f64) -> Thread {
        Thread {
            speed,
            job,
            attempts: BTreeMap::new(),
            ready: VecDeque::new(),
            time_slice_end: None,
        }
    }

    pub fn holds_main(&self) -> bool {
        self.attempts
            .keys()
            .any(|attempt| attempt.group == xvm_cluster_core::protocol::GroupId::MAIN)
    }

    pub fn post(&mut self, attempt: Attempt, command: Command) {
        if let Command::Start { .. } = command {
            self.attempts.insert(attempt, Default::default());
        }
        if let Some((_, commands)) = self.attempts.get_mut(&attempt) {
            commands.push_back(command);
        }
        self.wake(attempt);
    }

    pub fn wake(&mut self, attempt: Attempt) {
        if self.attempts.contains_key(&attempt) && !self.ready.contains(&attempt) {
            self.ready.push_back(attempt);
        }
    }

    pub fn clear(&mut self) {
        self.attempts.clear();
        self.ready.clear();
    }

    /// `None` if no group is ready.
    pub fn run_slice(&mut self, job: &Job, hub: &mut Hub, now: Instant) -> Option<Slice> {
        let attempt = self.ready.pop_front()?;
        let _entered = self.job.budget.enter();
        let (group, commands) =
            self.attempts.get_mut(&attempt).expect("what is ready has an entry");
        let clock = Cell::new(if self.time_slice_end.is_none() { now + SWITCH } else { now });
        let time_slice_end = self.time_slice_end.take().unwrap_or(now + TIME_SLICE);
        let mut runner = Stepper { job, speed: self.speed, clock: &clock, work: Duration::ZERO };
        let mut environment =
            TimeSlice { hub, clock: &clock, end: now + SLICE, commands, events: Vec::new() };
        let group = group.get_or_insert_with(|| TaskGroup::new(attempt.group, &self.job, now));
        let next = group.work(&self.job, &mut runner, &mut environment);
        let mut slice = Slice {
            end: clock.get(),
            work: runner.work,
            attempt,
            events: environment.events,
            alarm: None,
        };
        match next {
            Next::Now if slice.end < time_slice_end => {
                self.ready.push_front(attempt);
                self.time_slice_end = Some(time_slice_end);
            }
            Next::Now => self.ready.push_back(attempt),
            Next::Later(alarm) => slice.alarm = alarm,
            Next::Never => drop(self.attempts.remove(&attempt)),
        }
        Some(slice)
    }
}

struct Stepper<'a> {
    job: &'a Job,
    speed: f64,
    clock: &'a Cell<Instant>,
    work: Duration,
}

impl Runner for Stepper<'_> {
    fn last_work(&self) -> xvm_machine::Work {
        Default::default()
    }

    fn run(&mut self, task: &mut Task, host: &mut dyn Host) -> xvm_machine::Event {
        let Job { program, step, heavy_step, .. } = self.job;
        let [light, heavy] = [*step, *heavy_step].map(|cost| (cost, cost.div_f64(self.speed)));
        let mut next_question = self.clock.get() + QUESTION_INTERVAL;
        loop {
            let (work, time) = match program.code[task.pc as usize] {
                Instr::Unary { op: UnaryOp::Sqrt, .. } => heavy,
                _ => light,
            };
            self.work += work;
            self.clock.set(self.clock.get() + time);
            if let Err(event) = task.step(program, host) {
                return event;
            }
            if self.clock.get() >= next_question {
                next_question = self.clock.get() + QUESTION_INTERVAL;
                if !host.keep_running() {
                    return xvm_machine::Event::Paused;
                }
            }
        }
    }
}

struct TimeSlice<'a> {
    hub: &'a mut Hub,
    clock: &'a Cell<Instant>,
    end: Instant,
    commands: &'a mut VecDeque<Command>,
    events: Vec<(Instant, Event)>,
}

impl Environment for TimeSlice<'_> {
    fn archive(&mut self) -> &mut dyn Archive {
        self.hub
    }

    fn now(&mut self) -> Instant {
        self.clock.get()
    }

    fn next_command(&mut self) -> Option<Command> {
        self.commands.pop_front()
    }

    fn has_command(&mut self) -> bool {
        !self.commands.is_empty()
    }

    fn time_slice_is_over(&mut self, now: Instant) -> bool {
        now >= self.end
    }

    fn tell(&mut self, event: Event) {
        self.events.push((self.clock.get(), event));
    }
}
