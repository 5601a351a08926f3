//! A node's one thread, on which instructions take virtual time.

use crate::Job;
use crate::hub::Hub;
use std::cell::Cell;
use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};
use xvm_bytecode::{Instr, UnaryOp};
use xvm_cluster::node::Seat;
use xvm_cluster::unit::{Archive, Command, Event, Next, Setting, Surroundings, Unit};
use xvm_machine::{Host, Runner, Task};

/// A unit runs this far ahead of the rest of the world, and hears no command meanwhile.
const SLICE: Duration = Duration::from_millis(1);

/// As a real worker has them.
const TURN: Duration = Duration::from_millis(10);
const QUESTION_INTERVAL: Duration = Duration::from_micros(100);

/// What waking a thread for a unit takes.
const SWITCH: Duration = Duration::from_micros(20);

pub struct Thread {
    pub speed: f64,
    setting: Setting,
    seats: BTreeMap<Seat, (Option<Unit>, VecDeque<Command>)>,
    ready: VecDeque<Seat>,
    turn_end: Option<Instant>,
}

/// What came of a slice.
pub struct Slice {
    pub end: Instant,
    pub work: Duration,
    pub seat: Seat,
    pub events: Vec<(Instant, Event)>,
    pub alarm: Option<Instant>,
}

impl Thread {
    pub fn new(setting: Setting, speed: f64) -> Thread {
        Thread { speed, setting, seats: BTreeMap::new(), ready: VecDeque::new(), turn_end: None }
    }

    pub fn holds_main(&self) -> bool {
        self.seats.keys().any(|seat| seat.unit == xvm_cluster::protocol::UnitId::MAIN)
    }

    pub fn post(&mut self, seat: Seat, command: Command) {
        if let Command::Start { .. } = command {
            self.seats.insert(seat, Default::default());
        }
        if let Some((_, commands)) = self.seats.get_mut(&seat) {
            commands.push_back(command);
        }
        self.wake(seat);
    }

    pub fn wake(&mut self, seat: Seat) {
        if self.seats.contains_key(&seat) && !self.ready.contains(&seat) {
            self.ready.push_back(seat);
        }
    }

    pub fn clear(&mut self) {
        self.seats.clear();
        self.ready.clear();
    }

    /// `None` if no unit is ready.
    pub fn run_slice(&mut self, job: &Job, hub: &mut Hub, now: Instant) -> Option<Slice> {
        let seat = self.ready.pop_front()?;
        let _entered = self.setting.budget.enter();
        let (unit, commands) = self.seats.get_mut(&seat).expect("what is ready has a seat");
        let clock = Cell::new(if self.turn_end.is_none() { now + SWITCH } else { now });
        let turn_end = self.turn_end.take().unwrap_or(now + TURN);
        let mut runner = Stepper { job, speed: self.speed, clock: &clock, work: Duration::ZERO };
        let mut turn = Turn { hub, clock: &clock, end: now + SLICE, commands, events: Vec::new() };
        let unit = unit.get_or_insert_with(|| Unit::new(seat.unit, &self.setting, now));
        let next = unit.work(&self.setting, &mut runner, &mut turn);
        let mut slice =
            Slice { end: clock.get(), work: runner.work, seat, events: turn.events, alarm: None };
        match next {
            Next::Now if slice.end < turn_end => {
                self.ready.push_front(seat);
                self.turn_end = Some(turn_end);
            }
            Next::Now => self.ready.push_back(seat),
            Next::Later(alarm) => slice.alarm = alarm,
            Next::Never => drop(self.seats.remove(&seat)),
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

struct Turn<'a> {
    hub: &'a mut Hub,
    clock: &'a Cell<Instant>,
    end: Instant,
    commands: &'a mut VecDeque<Command>,
    events: Vec<(Instant, Event)>,
}

impl Surroundings for Turn<'_> {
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

    fn turn_is_over(&mut self, now: Instant) -> bool {
        now >= self.end
    }

    fn tell(&mut self, event: Event) {
        self.events.push((self.clock.get(), event));
    }
}
