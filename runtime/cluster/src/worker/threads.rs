//! The threads that work on one job's groups, and which group each runs next.

use super::tracer::Tracer;
use super::{Context, Unloadable, load_job};
use crate::pieces::HubArchive;
use crate::store::Store;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;
use xvm_bytecode::Pc;
use xvm_cluster_core::group::{
    Archive, Command, Environment, Event, JobContext, Next, Overflow, TaskGroup, Write,
};
use xvm_cluster_core::node::{Attempt, Input, JobInput};
use xvm_cluster_core::protocol::{Ending, JobId, TaskId};
use xvm_jobs::with_engine;
use xvm_jobs::{EngineKind, Options, describe_bytes};
use xvm_machine::Engine;
use xvm_machine::lock;
use xvm_scheduler::time_slice_length;

/// Dropping it ends the threads.
pub struct JobThreads(Arc<JobThreadsInner>);

struct JobThreadsInner {
    context: Arc<Context>,
    job: JobId,
    archive: HubArchive,
    is_closed: CancellationToken,
    queue: Mutex<GroupQueue>,
    changed: Condvar,
}

#[derive(Default)]
struct GroupQueue {
    attempts: HashMap<Attempt, RunningGroup>,
    ready: VecDeque<Attempt>,
    alarms: BTreeSet<(Instant, Attempt)>,
    threads: usize,
    idle: usize,
}

struct RunningGroup {
    /// `None` before its first time slice and during each.
    group: Option<Box<TaskGroup>>,
    mailbox: Mailbox,
    /// Neither ready nor on a thread, and perhaps with an alarm.
    sleep: Option<Option<Instant>>,
}

type Mailbox = Arc<Mutex<VecDeque<Command>>>;

/// A group's time on a thread.
struct TimeSlice<'a> {
    threads: &'a JobThreadsInner,
    archive: &'a mut HubArchive,
    tracer: Option<&'a mut Tracer>,
    attempt: Attempt,
    mailbox: Mailbox,
    start: Instant,
    end: Instant,
}

impl JobThreads {
    pub fn new(context: Arc<Context>, job: JobId, store: Store) -> JobThreads {
        let (queue, changed, is_closed): (_, _, CancellationToken) = Default::default();
        let archive = HubArchive::with_cache(store, job, is_closed.clone(), context.pieces.clone());
        let shared = Arc::new(JobThreadsInner { context, job, archive, is_closed, queue, changed });
        let watched = shared.clone();
        tokio::spawn(async move {
            watched.is_closed.cancelled().await;
            let _queue = lock(&watched.queue);
            watched.changed.notify_all();
        });
        JobThreads(shared)
    }

    /// Whether its job has been evicted, and needs new threads to run here again.
    pub fn is_closed(&self) -> bool {
        self.0.is_closed.is_cancelled()
    }

    pub fn post(&self, attempt: Attempt, command: Command) {
        let mut queue = lock(&self.0.queue);
        if let Command::Start { .. } = command {
            queue.attempts.insert(
                attempt,
                RunningGroup { group: None, mailbox: Arc::default(), sleep: Some(None) },
            );
        }
        let Some(entry) = queue.attempts.get(&attempt) else { return };
        lock(&entry.mailbox).push_back(command);
        let has_woken = queue.wake(attempt);
        if queue.threads == 0 {
            let shared = self.0.clone();
            match thread::Builder::new().spawn(move || shared.run_first_thread()) {
                Ok(_) => queue.threads = 1,
                Err(error) => {
                    self.0.evict(format!(
                        "{} cannot start a thread: {error}",
                        self.0.context.me.name
                    ));
                }
            }
        } else if has_woken && queue.idle > 0 {
            drop(queue);
            self.0.changed.notify_one();
        }
    }
}

impl Drop for JobThreads {
    fn drop(&mut self) {
        self.0.is_closed.cancel();
    }
}

impl GroupQueue {
    fn wake(&mut self, attempt: Attempt) -> bool {
        let Some(alarm) = self.attempts.get_mut(&attempt).and_then(|entry| entry.sleep.take())
        else {
            return false;
        };
        alarm.map(|time| self.alarms.remove(&(time, attempt)));
        self.ready.push_back(attempt);
        true
    }

    fn ring_alarms(&mut self, now: Instant) {
        while let Some(&(_, attempt)) = self.alarms.first().filter(|&&(time, _)| time <= now) {
            self.wake(attempt);
        }
    }
}

impl JobThreadsInner {
    /// The first thread gets the program, and makes what the others borrow.
    fn run_first_thread(self: Arc<Self>) {
        let (context, store) = (&self.context, self.archive.store());
        let (spec, program) = match self.archive.wait(load_job(context, store, self.job)) {
            Ok(Ok(loaded)) => loaded,
            Ok(Err(Unloadable::Crowded(reason))) => return self.evict(reason),
            Ok(Err(Unloadable::Damaged(ending))) => {
                return self.refuse_groups(|| Write::Failure(ending.clone()));
            }
            Ok(Err(Unloadable::TooLarge(reason))) => {
                let memory = context.memory.limit;
                return self.refuse_groups(|| {
                    Write::Overflow(Overflow { memory, reason: reason.clone() })
                });
            }
            Err(_) => return,
        };
        let watched = Arc::downgrade(&self);
        let is_over = move || watched.upgrade().is_none_or(|threads| threads.is_over());
        let job =
            JobContext::new(spec, program, context.me.name.clone(), context.memory.limit, is_over);
        context.memory.register(self.job, &job.budget, self.is_closed.clone());
        let options = Options {
            engine: if context.engine == EngineKind::Auto {
                crate::engine::engine_kind(job.spec.options.engine)
            } else {
                context.engine
            },
            tuning: context.tuning,
            threads: context.threads,
            max_memory: Some(job.budget.limit()),
            ..Options::default()
        };
        with_engine(&job.program, &options, |engine, most_threads| {
            let threads = most_threads.min(context.threads);
            thread::scope(|scope| self.serve(scope, &job, engine, threads));
        });
        let _entered = job.budget.enter();
        drop(std::mem::take(&mut lock(&self.queue).attempts));
    }

    fn serve<'s>(
        &'s self,
        scope: &'s Scope<'s, '_>,
        job: &'s JobContext,
        engine: &'s dyn Engine,
        threads: usize,
    ) {
        let _entered = job.budget.enter();
        let (mut runner, mut archive) = (engine.runner(), self.archive.clone());
        archive.compression = job.spec.options.compression;
        let mut tracer = job.spec.options.is_traced.then(|| Tracer::new(self.job, &job.node));
        while let Some((attempt, group, mailbox)) = self.next_group() {
            self.keep_one_idle(threads, || {
                thread::Builder::new()
                    .spawn_scoped(scope, move || self.serve(scope, job, engine, threads))
                    .is_ok()
            });
            if !self.context.thread_limit.begin(&self.is_closed) {
                return;
            }
            let (now, length) = (Instant::now(), time_slice_length(job.budget.used()));
            let mut group =
                group.unwrap_or_else(|| Box::new(TaskGroup::new(attempt.group, job, now)));
            let mut slice = TimeSlice {
                threads: self,
                archive: &mut archive,
                tracer: tracer.as_mut(),
                attempt,
                mailbox,
                start: now,
                end: now + length,
            };
            let worked =
                catch_unwind(AssertUnwindSafe(|| group.work(job, &mut *runner, &mut slice)));
            crate::thread_limit::end_time_slice();
            tracer.iter_mut().for_each(|tracer| tracer.store(&archive));
            let next = worked.unwrap_or_else(|_| {
                let node = &job.node;
                self.fail(
                    attempt,
                    Ending::failed(format_args!("error[io]: xvm met a bug of its own on {node}")),
                );
                runner = engine.runner();
                Next::Never
            });
            self.put_back(attempt, group, next);
        }
    }

    /// Threads change no result, so if the system refuses one the job does without.
    fn keep_one_idle(&self, most: usize, spawn: impl FnOnce() -> bool) {
        let mut queue = lock(&self.queue);
        if queue.idle == 0 && queue.threads < most && spawn() {
            queue.threads += 1;
        }
    }

    /// `None` once the job is closed.
    fn next_group(&self) -> Option<(Attempt, Option<Box<TaskGroup>>, Mailbox)> {
        let mut queue = lock(&self.queue);
        while !self.is_closed.is_cancelled() {
            let now = Instant::now();
            queue.ring_alarms(now);
            if let Some(attempt) = queue.ready.pop_front() {
                if !queue.ready.is_empty() && queue.idle > 0 {
                    self.changed.notify_one();
                }
                let entry = queue.attempts.get_mut(&attempt).expect("what is ready has an entry");
                return Some((attempt, entry.group.take(), entry.mailbox.clone()));
            }
            let wait = queue.alarms.first().map_or(Duration::MAX, |&(time, _)| time - now);
            queue.idle += 1;
            queue =
                self.changed.wait_timeout(queue, wait).unwrap_or_else(PoisonError::into_inner).0;
            queue.idle -= 1;
        }
        None
    }

    fn put_back(&self, attempt: Attempt, group: Box<TaskGroup>, next: Next) {
        let mut queue = lock(&self.queue);
        let entry = queue.attempts.get_mut(&attempt).expect("only its thread removes an entry");
        match next {
            Next::Never => drop(queue.attempts.remove(&attempt)),
            Next::Later(alarm) if lock(&entry.mailbox).is_empty() => {
                (entry.group, entry.sleep) = (Some(group), Some(alarm));
                queue.alarms.extend(alarm.map(|time| (time, attempt)));
            }
            Next::Now | Next::Later(_) => {
                entry.group = Some(group);
                queue.ready.push_back(attempt);
            }
        }
    }

    fn refuse_groups(&self, answer: impl Fn() -> Write) {
        while let Some((attempt, ..)) = self.next_group() {
            lock(&self.queue).attempts.remove(&attempt);
            self.tell(attempt, Event::Write(answer()));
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

    /// Once the job is closed here, a group's word may rest on a request that was cut off.
    fn tell(&self, attempt: Attempt, event: Event) {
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
            self.context.tell(Input::Job(self.job, JobInput::Event(attempt, event)));
        }
    }

    fn fail(&self, attempt: Attempt, ending: Ending) {
        self.tell(attempt, Event::Write(Write::Failure(ending)));
    }
}

impl Environment for TimeSlice<'_> {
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

    fn time_slice_is_over(&mut self, now: Instant) -> bool {
        // Each job gets the same time, however long the time slices of its groups are.
        if self.threads.is_closed.is_cancelled()
            || self.tracer.as_ref().is_some_and(|tracer| tracer.is_due(now))
            || now >= self.start + time_slice_length(0)
                && self.threads.context.thread_limit.has_queue()
        {
            return true;
        }
        if now < self.end {
            return false;
        }
        let mut queue = lock(&self.threads.queue);
        queue.ring_alarms(now);
        if queue.ready.is_empty() {
            self.end = now + time_slice_length(0);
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
        self.threads.tell(self.attempt, event);
    }

    fn saw_run(&mut self, task: TaskId, pc: Pc, start: Instant, event: &xvm_machine::Event) {
        self.tracer
            .iter_mut()
            .for_each(|tracer| tracer.lane.add(task.abridged(), pc, start, event));
    }
}
