//! The threads that work on one job's units, and whose turn it is.

use super::tracer::Tracer;
use super::{Context, Unloadable, load_job};
use crate::node::{Input, JobInput, Seat};
use crate::pieces::HubArchive;
use crate::protocol::{Ending, JobId, TaskId};
use crate::store::Store;
use crate::unit::{Archive, Command, Event, Next, Overflow, Setting, Surroundings, Unit, Write};
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;
use xvm_bytecode::Pc;
use xvm_jobs::scheduling::{lock, turn_length, with_engine};
use xvm_jobs::{EngineKind, Options, describe_bytes};
use xvm_machine::Engine;

/// Dropping it ends the threads.
pub struct Crew(Arc<Shared>);

struct Shared {
    context: Arc<Context>,
    job: JobId,
    archive: HubArchive,
    is_closed: CancellationToken,
    roster: Mutex<Roster>,
    changed: Condvar,
}

#[derive(Default)]
struct Roster {
    seats: HashMap<Seat, Entry>,
    ready: VecDeque<Seat>,
    alarms: BTreeSet<(Instant, Seat)>,
    threads: usize,
    idle: usize,
}

struct Entry {
    /// `None` before its first turn and during each.
    unit: Option<Box<Unit>>,
    mailbox: Mailbox,
    /// Neither ready nor on a thread, and perhaps with an alarm.
    sleep: Option<Option<Instant>>,
}

type Mailbox = Arc<Mutex<VecDeque<Command>>>;

/// A unit's time on a thread.
struct Turn<'a> {
    crew: &'a Shared,
    archive: &'a mut HubArchive,
    tracer: Option<&'a mut Tracer>,
    seat: Seat,
    mailbox: Mailbox,
    start: Instant,
    end: Instant,
}

impl Crew {
    pub fn new(context: Arc<Context>, job: JobId, store: Store) -> Crew {
        let (roster, changed, is_closed): (_, _, CancellationToken) = Default::default();
        let archive = HubArchive::with_cache(store, job, is_closed.clone(), context.pieces.clone());
        let shared = Arc::new(Shared { context, job, archive, is_closed, roster, changed });
        let watched = shared.clone();
        tokio::spawn(async move {
            watched.is_closed.cancelled().await;
            let _roster = lock(&watched.roster);
            watched.changed.notify_all();
        });
        Crew(shared)
    }

    /// Whether its job has been evicted, and needs new threads to run here again.
    pub fn is_closed(&self) -> bool {
        self.0.is_closed.is_cancelled()
    }

    pub fn post(&self, seat: Seat, command: Command) {
        let mut roster = lock(&self.0.roster);
        if let Command::Start { .. } = command {
            roster
                .seats
                .insert(seat, Entry { unit: None, mailbox: Arc::default(), sleep: Some(None) });
        }
        let Some(entry) = roster.seats.get(&seat) else { return };
        lock(&entry.mailbox).push_back(command);
        let has_woken = roster.wake(seat);
        if roster.threads == 0 {
            let shared = self.0.clone();
            match thread::Builder::new().spawn(move || shared.lead()) {
                Ok(_) => roster.threads = 1,
                Err(error) => {
                    self.0.evict(format!(
                        "{} cannot start a thread: {error}",
                        self.0.context.me.name
                    ));
                }
            }
        } else if has_woken && roster.idle > 0 {
            drop(roster);
            self.0.changed.notify_one();
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.0.is_closed.cancel();
    }
}

impl Roster {
    fn wake(&mut self, seat: Seat) -> bool {
        let Some(alarm) = self.seats.get_mut(&seat).and_then(|entry| entry.sleep.take()) else {
            return false;
        };
        alarm.map(|time| self.alarms.remove(&(time, seat)));
        self.ready.push_back(seat);
        true
    }

    fn ring_alarms(&mut self, now: Instant) {
        while let Some(&(_, seat)) = self.alarms.first().filter(|&&(time, _)| time <= now) {
            self.wake(seat);
        }
    }
}

impl Shared {
    /// The first thread gets the program, and makes what the others borrow.
    fn lead(self: Arc<Self>) {
        let (context, store) = (&self.context, self.archive.store());
        let (spec, program) = match self.archive.wait(load_job(context, store, self.job)) {
            Ok(Ok(loaded)) => loaded,
            Ok(Err(Unloadable::Crowded(reason))) => return self.evict(reason),
            Ok(Err(Unloadable::Damaged(ending))) => {
                return self.refuse_units(|| Write::Failure(ending.clone()));
            }
            Ok(Err(Unloadable::TooLarge(reason))) => {
                let memory = context.memory.limit;
                return self
                    .refuse_units(|| Write::Overflow(Overflow { memory, reason: reason.clone() }));
            }
            Err(_) => return,
        };
        let watched = Arc::downgrade(&self);
        let is_over = move || watched.upgrade().is_none_or(|crew| crew.is_over());
        let setting =
            Setting::new(spec, program, context.me.name.clone(), context.memory.limit, is_over);
        context.memory.register(self.job, &setting.budget, self.is_closed.clone());
        let options = Options {
            engine: if context.engine == EngineKind::Auto {
                setting.spec.options.engine.into()
            } else {
                context.engine
            },
            tuning: context.tuning,
            threads: context.threads,
            max_memory: Some(setting.budget.limit()),
            ..Options::default()
        };
        with_engine(&setting.program, &options, |engine, most_threads| {
            let threads = most_threads.min(context.threads);
            thread::scope(|scope| self.serve(scope, &setting, engine, threads));
        });
        let _entered = setting.budget.enter();
        drop(std::mem::take(&mut lock(&self.roster).seats));
    }

    fn serve<'s>(
        &'s self,
        scope: &'s Scope<'s, '_>,
        job: &'s Setting,
        engine: &'s dyn Engine,
        threads: usize,
    ) {
        let _entered = job.budget.enter();
        let (mut runner, mut archive) = (engine.runner(), self.archive.clone());
        archive.compression = job.spec.options.compression;
        let mut tracer = job.spec.options.is_traced.then(|| Tracer::new(self.job, &job.node));
        while let Some((seat, unit, mailbox)) = self.next_unit() {
            self.keep_one_idle(threads, || {
                thread::Builder::new()
                    .spawn_scoped(scope, move || self.serve(scope, job, engine, threads))
                    .is_ok()
            });
            if !self.context.turns.begin(&self.is_closed) {
                return;
            }
            let (now, length) = (Instant::now(), turn_length(job.budget.used()));
            let mut unit = unit.unwrap_or_else(|| Box::new(Unit::new(seat.unit, job, now)));
            let mut turn = Turn {
                crew: self,
                archive: &mut archive,
                tracer: tracer.as_mut(),
                seat,
                mailbox,
                start: now,
                end: now + length,
            };
            let worked = catch_unwind(AssertUnwindSafe(|| unit.work(job, &mut *runner, &mut turn)));
            crate::turns::end_turn();
            tracer.iter_mut().for_each(|tracer| tracer.store(&archive));
            let next = worked.unwrap_or_else(|_| {
                let node = &job.node;
                self.fail(
                    seat,
                    Ending::failed(format_args!("error[io]: xvm met a bug of its own on {node}")),
                );
                runner = engine.runner();
                Next::Never
            });
            self.put_back(seat, unit, next);
        }
    }

    /// Threads change no result, so if the system refuses one the job does without.
    fn keep_one_idle(&self, most: usize, spawn: impl FnOnce() -> bool) {
        let mut roster = lock(&self.roster);
        if roster.idle == 0 && roster.threads < most && spawn() {
            roster.threads += 1;
        }
    }

    /// `None` once the job is closed.
    fn next_unit(&self) -> Option<(Seat, Option<Box<Unit>>, Mailbox)> {
        let mut roster = lock(&self.roster);
        while !self.is_closed.is_cancelled() {
            let now = Instant::now();
            roster.ring_alarms(now);
            if let Some(seat) = roster.ready.pop_front() {
                if !roster.ready.is_empty() && roster.idle > 0 {
                    self.changed.notify_one();
                }
                let entry = roster.seats.get_mut(&seat).expect("what is ready has a seat");
                return Some((seat, entry.unit.take(), entry.mailbox.clone()));
            }
            let wait = roster.alarms.first().map_or(Duration::MAX, |&(time, _)| time - now);
            roster.idle += 1;
            roster =
                self.changed.wait_timeout(roster, wait).unwrap_or_else(PoisonError::into_inner).0;
            roster.idle -= 1;
        }
        None
    }

    fn put_back(&self, seat: Seat, unit: Box<Unit>, next: Next) {
        let mut roster = lock(&self.roster);
        let entry = roster.seats.get_mut(&seat).expect("only its thread removes a seat");
        match next {
            Next::Never => drop(roster.seats.remove(&seat)),
            Next::Later(alarm) if lock(&entry.mailbox).is_empty() => {
                (entry.unit, entry.sleep) = (Some(unit), Some(alarm));
                roster.alarms.extend(alarm.map(|time| (time, seat)));
            }
            Next::Now | Next::Later(_) => {
                entry.unit = Some(unit);
                roster.ready.push_back(seat);
            }
        }
    }

    fn refuse_units(&self, answer: impl Fn() -> Write) {
        while let Some((seat, ..)) = self.next_unit() {
            lock(&self.roster).seats.remove(&seat);
            self.tell(seat, Event::Write(answer()));
        }
    }

    /// Whether the job must stop here, once the worker has made room for what it has now.
    fn is_over(&self) -> bool {
        let Context { memory, me, .. } = &*self.context;
        memory.make_room(&self.is_closed, |job| {
            let reason = format!(
                "the jobs on {} need more memory than that worker's --max-memory of {}; this one \
                 goes on from its checkpoint where there is room",
                me.name,
                describe_bytes(memory.limit)
            );
            self.context.evict(job, reason);
        });
        self.is_closed.is_cancelled()
    }

    fn evict(&self, reason: String) {
        self.is_closed.cancel();
        self.context.evict(self.job, reason);
    }

    /// Once the job is closed here, a unit's word may rest on a request that was cut off.
    fn tell(&self, seat: Seat, event: Event) {
        let event = self.archive.page_failure().map_or(event, |why| {
            let node = &self.context.me.name;
            let report = format_args!("error[io]: {node} could not get a task's cells: {why}");
            Event::Write(Write::Failure(Ending::failed(report)))
        });
        if !self.is_closed.is_cancelled() {
            if let Event::Write(Write::Overflow(Overflow { reason, .. })) = &event {
                self.context
                    .store
                    .warn(format_args!("a task of job {} leaves: {reason}", self.job));
            }
            self.context.tell(Input::Job(self.job, JobInput::Event(seat, event)));
        }
    }

    fn fail(&self, seat: Seat, ending: Ending) {
        self.tell(seat, Event::Write(Write::Failure(ending)));
    }
}

impl Surroundings for Turn<'_> {
    fn archive(&mut self) -> &mut dyn Archive {
        self.archive
    }

    fn now(&mut self) -> Instant {
        Instant::now()
    }

    fn next_command(&mut self) -> Option<Command> {
        let command = lock(&self.mailbox).pop_front();
        if let (Some(Command::Start { package, .. }), Some(tracer)) = (&command, &mut self.tracer) {
            package.lost_on.last().inspect(|node| tracer.lane.add_retry(node));
        }
        command
    }

    fn has_command(&mut self) -> bool {
        !lock(&self.mailbox).is_empty()
    }

    fn turn_is_over(&mut self, now: Instant) -> bool {
        // Each job gets the same time, however long the turns of its units are.
        if self.crew.is_closed.is_cancelled()
            || self.tracer.as_ref().is_some_and(|tracer| tracer.is_due(now))
            || now >= self.start + turn_length(0) && self.crew.context.turns.has_queue()
        {
            return true;
        }
        if now < self.end {
            return false;
        }
        let mut roster = lock(&self.crew.roster);
        roster.ring_alarms(now);
        if roster.ready.is_empty() {
            self.end = now + turn_length(0);
        }
        now >= self.end
    }

    fn tell(&mut self, event: Event) {
        if let Event::Write(
            Write::Results(_) | Write::Departure { .. } | Write::Conclusion(_) | Write::Failure(_),
        ) = event
        {
            self.tracer.iter_mut().for_each(|tracer| tracer.store(self.archive));
        }
        self.crew.tell(self.seat, event);
    }

    fn saw_run(&mut self, task: TaskId, pc: Pc, start: Instant, event: &xvm_machine::Event) {
        self.tracer
            .iter_mut()
            .for_each(|tracer| tracer.lane.add(task.abridged(), pc, start, event));
    }
}
