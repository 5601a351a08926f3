//! A *task group*: some forks of one task, and those of their descendants that have stayed with them.
//!
//! It is what a node is told to run, what is saved, and what is run again. One thread works on it at
//! a time, so its forks cost what they do in a local run. The forks that it has given to other groups
//! are its *remote children*. All I/O and the clock are left to its [`Environment`].

mod children;
mod context;
mod deadlock;
mod halt;
mod host;
mod image;
mod interface;
mod offloading;
mod results;
mod schedule;
mod segments;
mod state;
mod tasks;
mod writes;

pub use deadlock::{Records, find_deadlock};
pub use image::first_image;
pub use interface::{
    Archive, Checkpoint, Command, Destination, Environment, Event, JobContext, Load, Next,
    Overflow, Put, Write, has_segments,
};

use crate::protocol::{GroupId, PlacementKey};
use context::RunContext;
use results::KnownResults;
use schedule::Schedule;
use state::GroupState;
use std::time::Instant;
use writes::WriteQueue;
use xvm_machine::Runner;
use xvm_scheduler::{Pace, RunQueue, TaskKey};

/// A task group on the node that runs it.
pub struct TaskGroup {
    id: GroupId,
    state: GroupState,
    queue: RunQueue<TaskKey>,
    pace: Pace,
    known_results: KnownResults,
    schedule: Schedule,
    writes: WriteQueue,
    /// Forks that are to run elsewhere.
    outgoing: Vec<TaskKey>,
    /// The placements that this node is known to fit, each until its time.
    admitted: Vec<(PlacementKey, Instant)>,
    /// Of the next group that is split off, or checkpoint that is taken.
    next_serial: u64,
    is_committed: bool,
    /// Whether all that is left of it is what waits among its writes.
    has_halted: bool,
    /// How many tasks have ended here, and how many of those are in the tally.
    done: u64,
    tallied: u64,
    /// As last told.
    load: Load,
}

impl TaskGroup {
    /// It is empty until it gets [`Command::Start`].
    pub fn new(id: GroupId, job: &JobContext, now: Instant) -> TaskGroup {
        TaskGroup {
            id,
            state: GroupState::default(),
            queue: RunQueue::new(now),
            pace: Pace::new(Some(job.budget.limit())),
            known_results: KnownResults::default(),
            schedule: Schedule::new(now),
            writes: WriteQueue::default(),
            outgoing: Vec::new(),
            admitted: Vec::new(),
            next_serial: 0,
            is_committed: id == GroupId::MAIN,
            has_halted: false,
            done: 0,
            tallied: 0,
            load: Load { is_active: true, ..Load::default() },
        }
    }

    /// Obeys commands and runs tasks, until none can run or the time slice is over.
    pub fn work(
        &mut self,
        job: &JobContext,
        runner: &mut dyn Runner,
        env: &mut dyn Environment,
    ) -> Next {
        if !self.has_halted {
            let mut context = RunContext::new(self, job, env);
            match context.work(runner) {
                Ok(next) => return next,
                Err(halt) => context.halt(halt),
            }
        }
        while !self.writes.is_empty() {
            match env.next_command() {
                None => return Next::Later(None),
                Some(Command::Written) => self.writes.has_written(env),
                Some(Command::Stop) => break,
                Some(_) => {}
            }
        }
        Next::Never
    }

    fn admits(&self, place: PlacementKey) -> bool {
        place == PlacementKey::default() || self.admitted.iter().any(|&(known, _)| known == place)
    }

    fn take_serial(&mut self) -> u64 {
        self.next_serial = self.next_serial.wrapping_add(1);
        self.next_serial
    }
}
