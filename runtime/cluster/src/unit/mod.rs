//! A *unit*: some forks of one task, and those of their descendants that have stayed with them.
//!
//! It is what a node is ordered to run, what is saved, and what is run again. One thread works on it
//! at a time, so its forks cost what they do in a local run. Nothing here does I/O or reads a clock;
//! that is left to its [`Surroundings`].

mod deadlock;
mod family;
mod host;
mod image;
mod interface;
mod outbox;
mod results;
mod saving;
mod segments;
mod sparing;
mod splitting;

pub use deadlock::{Records, find_deadlock};
pub use image::first_image;
pub use interface::{
    Archive, Checkpoint, Command, Destination, Event, Load, Next, Overflow, Put, Setting,
    Surroundings, Write,
};

use crate::protocol::{Ending, JobSpec, Place, TaskId, UnitId};
use family::{Family, Slot};
use image::Contents;
use outbox::Outbox;
use results::Memo;
use saving::Schedule;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};
use xvm_bytecode::{ErrorKind, Instr, Program};
use xvm_jobs::Report;
use xvm_jobs::scheduling::{Pace, RunQueue};
use xvm_machine::budget::Budget;
use xvm_machine::state::{DecodeError, Encoder};
use xvm_machine::{Fault, Runner, Task};

/// A task is worth moving to another unit if it has waited this long, and a segment worth storing.
const TICK: Duration = Duration::from_millis(1);

/// How often the counts of tasks are brought up to date.
const LOAD_INTERVAL: Duration = Duration::from_millis(100);

/// How long forks stay here before the steward is asked again whether this node fits them.
const ADMISSION: Duration = Duration::from_secs(1);

pub struct Unit {
    id: UnitId,
    contents: Contents,
    queue: RunQueue<Slot>,
    pace: Pace,
    memo: Memo,
    schedule: Schedule,
    /// Forks that are to run elsewhere.
    outgoing: Vec<Slot>,
    admitted: Vec<(Place, Instant)>,
    /// Of the next unit that is split off, or shelf that is filled.
    next_serial: u64,
    is_committed: bool,
    outbox: Outbox,
    /// Whether all that is left of it is what waits in the outbox.
    has_halted: bool,
    /// How many tasks have ended here, and how many of those are in the tally.
    done: u64,
    tallied: u64,
    /// As last told.
    load: Load,
    next_load: Instant,
    next_tick: Instant,
}

/// A unit on a thread.
struct Shift<'a> {
    unit: &'a mut Unit,
    job: &'a Setting,
    world: &'a mut dyn Surroundings,
    run: host::Run,
    /// Something is due that must wait until no task is running.
    needs_attention: bool,
}

/// Why a unit stops here for good.
enum Halt {
    /// It has finished or left, or is not wanted.
    Gone,
    Failed(Ending),
    /// It needs more memory than the job may have here, at this instruction if that is known.
    OutOfMemory(Option<Fault>),
}

impl Setting {
    /// `is_over` is asked whenever the job's memory grows.
    pub fn new(
        spec: JobSpec,
        program: Arc<Program>,
        node: Arc<str>,
        node_memory: u64,
        is_over: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Self {
        let limit = spec.options.max_memory.unwrap_or(u64::MAX).min(node_memory);
        let (budget, has_segments) = (Budget::shared(limit, is_over), has_segments(&program));
        Setting { has_segments, spec, program, node, budget, node_memory }
    }
}

pub fn has_segments(program: &Program) -> bool {
    program.code.iter().any(|instr| matches!(instr, Instr::Put(_) | Instr::Take(_)))
}

impl Unit {
    /// It is empty until it gets [`Command::Start`].
    pub fn new(id: UnitId, job: &Setting, now: Instant) -> Unit {
        Unit {
            id,
            contents: Contents::new(Family::new(TaskId::JOB)),
            queue: RunQueue::new(now),
            pace: Pace::new(Some(job.budget.limit())),
            memo: Memo::default(),
            schedule: Schedule::new(now),
            outgoing: Vec::new(),
            admitted: Vec::new(),
            next_serial: 0,
            is_committed: id == UnitId::MAIN,
            outbox: Outbox::default(),
            has_halted: false,
            done: 0,
            tallied: 0,
            load: Load { is_active: true, ..Load::default() },
            next_load: now,
            next_tick: now + TICK,
        }
    }

    /// Obeys commands and runs tasks, until none can run or the turn is over.
    pub fn work(
        &mut self,
        job: &Setting,
        runner: &mut dyn Runner,
        world: &mut dyn Surroundings,
    ) -> Next {
        if !self.has_halted {
            let run = host::Run::default();
            let mut shift = Shift { unit: self, job, world, run, needs_attention: false };
            match shift.work(runner) {
                Ok(next) => return next,
                Err(halt) => shift.halt(halt),
            }
        }
        while !self.outbox.is_empty() {
            match world.next_command() {
                None => return Next::Later(None),
                Some(Command::Written) => self.outbox.has_written(world),
                Some(Command::Stop) => break,
                Some(_) => {}
            }
        }
        Next::Never
    }

    fn admits(&self, place: Place) -> bool {
        place == Place::default() || self.admitted.iter().any(|&(admitted, _)| admitted == place)
    }

    fn take_serial(&mut self) -> u64 {
        self.next_serial = self.next_serial.wrapping_add(1);
        self.next_serial
    }
}

impl Shift<'_> {
    fn work(&mut self, runner: &mut dyn Runner) -> Result<Next, Halt> {
        let mut has_run = false;
        loop {
            while let Some(command) = self.world.next_command() {
                self.obey(command)?;
            }
            let now = self.world.now();
            self.do_what_is_due(now)?;
            let is_active = !self.unit.queue.is_empty();
            if is_active != self.unit.load.is_active {
                self.unit.next_tick = now + TICK;
                self.tell_load(is_active, None, now);
            }
            if !is_active || self.unit.outbox.is_full() {
                return Ok(Next::Later(self.next_due()));
            }
            if has_run && self.world.turn_is_over(now) {
                return Ok(Next::Now);
            }
            self.run_tasks(runner)?;
            has_run = true;
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), Halt> {
        match command {
            Command::Start { package, entropy } => {
                self.unit.next_serial = entropy;
                self.start(&package)?;
            }
            Command::Admit(place) => {
                self.unit.admitted.retain(|&(admitted, _)| admitted != place);
                self.unit.admitted.push((place, self.world.now() + ADMISSION));
            }
            // The node must hear of a checkpoint before it hears of units that the checkpoint lacks.
            Command::Split(..) if !self.unit.outbox.is_empty() => self.unit.load.spare = None,
            Command::Split(place, to) => self.give_away(place, to)?,
            Command::Deliver(unit, results) => self.receive_results(unit, &results)?,
            Command::Segment(segment, record) => self.receive_segment(segment, &record)?,
            Command::Written => self.unit.outbox.has_written(self.world),
            Command::Commit => self.unit.is_committed = true,
            Command::Settle if self.unit.queue.is_empty() => self.unit.schedule.settle(),
            Command::Settle => {}
            Command::Leave(to) => {
                let place = self.unit.contents.place.elsewhere();
                return self.depart(place, to.map_or(Destination::Elsewhere, Destination::Node));
            }
            Command::Stop => {
                self.unit.outbox = Outbox::default();
                return Err(Halt::Gone);
            }
        }
        Ok(())
    }

    /// Looks at the clock, perhaps in the middle of a run.
    fn tick(&mut self) {
        let now = self.world.now();
        self.needs_attention |= self.world.has_command() || self.world.turn_is_over(now);
        if now < self.unit.next_tick {
            return;
        }
        let unit = &mut *self.unit;
        unit.next_tick = now + TICK;
        unit.admitted.retain(|&(_, until)| now < until);
        unit.contents.segments.age();
        let has_spare = unit.queue.tick(now, self.job.budget.used()) > 0;
        let spare = has_spare.then(|| self.spare()).flatten();
        if spare != self.unit.load.spare || now >= self.unit.next_load {
            self.tell_load(true, spare, now);
        }
        self.needs_attention |= self.has_something_due(now);
    }

    fn tell_load(&mut self, is_active: bool, spare: Option<(Place, u32)>, now: Instant) {
        let unit = &mut *self.unit;
        let tasks = unit.contents.family.len() as u64;
        unit.load = Load { tasks, done: unit.done, is_active, spare };
        unit.next_load = now + LOAD_INTERVAL;
        self.world.tell(Event::Load(unit.load));
    }

    fn write(&mut self, write: Write) {
        self.unit.outbox.add(write, self.world);
    }

    fn halt(&mut self, halt: Halt) {
        let last = match halt {
            Halt::Gone => None,
            Halt::Failed(ending) => Some(Write::Failure(ending)),
            Halt::OutOfMemory(fault) => Some(self.job.out_of_memory(fault)),
        };
        if let Some(last) = last {
            self.send_output();
            self.write(last);
        }
        self.unit.has_halted = true;
        if !self.unit.outbox.is_empty() {
            self.unit.contents = Contents::new(Family::new(TaskId::JOB));
        }
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Halt {
        match error.kind() {
            io::ErrorKind::OutOfMemory => Halt::OutOfMemory(None),
            _ => Halt::Failed(Ending::failed(format_args!(
                "error[io]: cannot store a task: {error}"
            ))),
        }
    }
}

impl Setting {
    /// A copy of a unit's lines is outside the job's memory, and may take a quarter of the node's more.
    fn encoder(&self) -> Encoder {
        let room = self.node_memory.saturating_add(self.node_memory / 4);
        Encoder::at_most(room.saturating_sub(self.budget.used()))
    }

    fn exhausted(&self, task: Option<&Task>) -> Halt {
        let fault = Fault::new(ErrorKind::Limit, self.lack_of_memory());
        Halt::OutOfMemory(task.map(|task| task.blame(fault)))
    }

    /// Only the job's own limit ends it.
    fn out_of_memory(&self, fault: Option<Fault>) -> Write {
        let reason = self.lack_of_memory();
        match fault {
            _ if !self.has_own_limit() => {
                Write::Overflow(Overflow { memory: self.node_memory, reason })
            }
            Some(fault) => Write::Failure(self.report(fault)),
            None => Write::Failure(Ending::limit(reason)),
        }
    }

    fn has_own_limit(&self) -> bool {
        self.spec.options.max_memory.is_some_and(|own| own <= self.node_memory)
    }

    fn lack_of_memory(&self) -> String {
        let whose = if self.has_own_limit() { "" } else { "the worker's " };
        format!(
            "the job needs more than its {} of memory on {}; {whose}--max-memory sets that limit",
            xvm_jobs::describe_bytes(self.budget.limit()),
            self.node
        )
    }

    fn report(&self, fault: Fault) -> Ending {
        Ending::failed(Report::new(self.program.clone(), fault, String::new()))
    }

    /// What an image that does not open means for the job.
    fn refusal(&self, error: DecodeError) -> Halt {
        match error {
            DecodeError::Exhausted => Halt::OutOfMemory(None),
            _ => Halt::Failed(Ending::failed(format_args!(
                "error[io]: {} refused a task's state: {error}",
                self.node
            ))),
        }
    }
}
