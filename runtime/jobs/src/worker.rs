//! One thread of a job. It runs tasks, and is their [`Host`].

use crate::checkpoint::Saver;
use crate::ending::Ending;
use crate::fibers::{Fiber, Mailbox};
use crate::job::RunningJob;
use crate::watch::Observer;
use std::sync::Arc;
use std::time::{Duration, Instant};
use xvm_machine::lock;
use xvm_machine::{
    Child, Console, Engine, Event, Fault, Heeded, Host, Runner, SegmentId, Takes, Values, Work,
    budget,
};
use xvm_scheduler::{Pace, RunQueue};

/// Tasks too short to ask the host are counted instead.
const RUNS_PER_TICK: u32 = 64;

const FLUSH_INTERVAL: Duration = Duration::from_millis(50);

/// Runs the tasks of one thread's queue, and trades tasks with the other threads.
pub struct Worker<'a, 'j> {
    runner: Box<dyn Runner + 'a>,
    host: ThreadHost<'a, 'j>,
    runs: u32,
    /// Whether this is the thread that has called for the run.
    is_first: bool,
}

/// What a worker holds when the job ends.
pub struct StoppedWorker {
    /// The task that ran last is on top.
    pub queue: RunQueue<Box<Fiber>>,
    pub ended_the_job: bool,
}

/// What the running task sees of its job.
struct ThreadHost<'a, 'j> {
    job: &'a RunningJob<'j>,
    queue: RunQueue<Box<Fiber>>,
    /// Taken from the running task while it runs, as is its console.
    mailbox: Option<Arc<Mailbox>>,
    console: Option<Box<Console>>,
    /// The segment that the running task found missing.
    awaited: Option<SegmentId>,
    pace: Pace,
    next_flush: Instant,
    help: Help,
    observer: Observer<'a>,
    ended_the_job: bool,
}

/// Whether the first thread still works alone.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Help {
    /// The other threads are yet to be started.
    Possible,
    Wanted,
    /// They have been started, or never will be.
    Settled,
}

impl<'a, 'j> Worker<'a, 'j> {
    pub fn new(job: &'a RunningJob<'j>, engine: &'a dyn Engine) -> Self {
        let now = Instant::now();
        let host = ThreadHost {
            job,
            queue: RunQueue::new(now),
            mailbox: None,
            console: None,
            awaited: None,
            pace: Pace::new(job.options.max_memory),
            next_flush: now,
            help: Help::Settled,
            observer: Observer::new(&job.options.watch, now),
            ended_the_job: false,
        };
        Worker { runner: engine.runner(), host, runs: 0, is_first: false }
    }

    /// The last of `runnable` runs first.
    pub fn start(&mut self, runnable: impl IntoIterator<Item = Box<Fiber>>) {
        runnable.into_iter().for_each(|fiber| self.host.queue.push(fiber));
        self.host.observer.set_busy(true);
        self.is_first = true;
    }

    /// Also returns when the job ends.
    pub fn work_until_help_is_wanted(&mut self) {
        self.host.help = Help::Possible;
        self.run_tasks();
        self.host.help = Help::Settled;
    }

    /// Works until the job ends, starting idle.
    pub fn help(mut self) -> StoppedWorker {
        self.wait_for_tasks();
        self.work()
    }

    /// Works until the job ends.
    pub fn work(mut self) -> StoppedWorker {
        self.run_tasks();
        let ThreadHost { queue, ended_the_job, .. } = self.host;
        StoppedWorker { queue, ended_the_job }
    }

    fn run_tasks(&mut self) {
        let exchange = &self.host.job.exchange;
        while !exchange.is_closed() && self.host.help != Help::Wanted {
            if self.host.job.is_checkpoint_due() {
                self.host.stop_for_checkpoint();
                continue;
            }
            let Some(fiber) = self.host.queue.pop() else {
                if exchange.become_idle() {
                    self.wait_for_tasks();
                } else {
                    self.host.end(Ending::Deadlock);
                }
                continue;
            };
            self.runs = self.runs.wrapping_add(1);
            if self.runs.is_multiple_of(RUNS_PER_TICK) {
                self.host.tick();
            }
            let spare = self.host.queue.spare_at_once();
            self.host.share(spare);
            self.run(fiber);
        }
    }

    fn wait_for_tasks(&mut self) {
        self.host.observer.set_busy(false);
        let (job, longest) =
            (self.host.job, if self.is_first { FLUSH_INTERVAL } else { Duration::MAX });
        loop {
            if let Some(fibers) = job.exchange.wait(longest) {
                self.host.observer.set_busy(true);
                return self.host.queue.receive(fibers, Instant::now());
            }
            if job.exchange.is_closed() {
                return;
            }
            // Some sinks can do their work only on the calling thread, as Python does with Ctrl-C.
            self.host.end_unless(job.output.flush());
        }
    }

    #[inline]
    fn run(&mut self, mut fiber: Box<Fiber>) {
        if !fiber.has_waited {
            fiber.collect();
        }
        (self.host.mailbox, self.host.console) = (fiber.mailbox.take(), fiber.console.take());
        self.host.pace.start_run();
        let event = loop {
            let start = self.host.observer.is_tracing().then(|| (fiber.task.pc, Instant::now()));
            let event = self.advance(&mut fiber);
            if let Some(start) = start {
                self.host.observer.trace(&mut fiber, start, &event);
            }
            if !(self.host.observer.wants_sample() && self.goes_on_after_sample(&fiber, &event)) {
                break event;
            }
        };
        self.host.write_lines();
        (fiber.mailbox, fiber.console) = (self.host.mailbox.take(), self.host.console.take());
        self.host.dispose(fiber, event);
    }

    /// A pause for a sample alone does not end the task's time slice.
    #[cold]
    fn goes_on_after_sample(&mut self, fiber: &Fiber, event: &Event) -> bool {
        let is_paused = matches!(event, Event::Paused);
        let work = if is_paused { self.runner.last_work() } else { Work::default() };
        let place = is_paused.then(|| self.runner.place_in_loop(&fiber.task)).flatten();
        self.host.observer.sample(self.host.job.program, fiber, work, place);
        is_paused && self.host.keep_running()
    }

    #[inline]
    fn advance(&mut self, fiber: &mut Fiber) -> Event {
        let (has_waited, program) = (std::mem::take(&mut fiber.has_waited), self.host.job.program);
        xvm_scheduler::advance(
            &mut fiber.task,
            has_waited,
            program,
            &mut *self.runner,
            &mut self.host,
        )
    }
}

impl ThreadHost<'_, '_> {
    /// Puts a task that has stopped where it belongs.
    #[inline]
    fn dispose(&mut self, mut fiber: Box<Fiber>, event: Event) {
        if matches!(event, Event::Paused) && !self.job.exchange.is_closed() {
            return self.queue.switch(Some(fiber));
        }
        self.queue.switch(None);
        let next = match event {
            Event::Paused => Some(fiber),
            Event::Joining => {
                self.prepare_to_wait(&mut fiber);
                fiber.park(self.queue.top().map(Box::as_mut))
            }
            Event::Taking => {
                self.prepare_to_wait(&mut fiber);
                let id = self.awaited.take().expect("a TAKE waits for what it was refused");
                self.job.segments.of(&id).wait(id, fiber)
            }
            Event::Failed(fault) if fault.is_fatal() => {
                self.end(self.job.stop.reached(Instant::now()).unwrap_or(Ending::OutOfMemory));
                Some(fiber)
            }
            Event::Failed(fault) => self.finish(fiber, Err(fault)),
            Event::Done(values) => self.finish(fiber, Ok(values)),
        };
        if let Some(fiber) = next {
            self.queue.push(fiber);
        }
    }

    #[inline]
    fn prepare_to_wait(&self, fiber: &mut Fiber) {
        fiber.has_waited = true;
        if self.pace.wants_packing(self.job.budget.used()) {
            fiber.task.pack();
        }
    }

    /// Gives the parent if this wakes it.
    #[inline]
    fn finish(
        &mut self,
        mut fiber: Box<Fiber>,
        result: Result<Option<Box<Values>>, Fault>,
    ) -> Option<Box<Fiber>> {
        self.observer.done += 1;
        let Some(parent) = &mut fiber.parent else {
            if let (Err(_), Some(console)) = (&result, &fiber.console) {
                // The job's own error is the one to tell.
                _ = fiber.task.give_back_loans(self.job.program, console);
            }
            self.end(result.map_or_else(Ending::Failed, |_| Ending::Done));
            return None;
        };
        parent.deliver(fiber.task.outcome(result))
    }

    /// Does what is due by the clock.
    fn tick(&mut self) {
        let now = Instant::now();
        self.observer.tick(now);
        self.write_lines();
        if let Some(ending) = self.job.stop.reached(now) {
            return self.end_after_checkpoint(ending);
        }
        if budget::check().is_err() {
            return self.end(Ending::OutOfMemory);
        }
        if now >= self.next_flush {
            self.next_flush = now + FLUSH_INTERVAL;
            self.end_unless(self.job.output.flush());
            self.job.report_progress(now);
        }
        let spare = self.queue.tick(now, self.job.budget.used());
        self.share(spare);
    }

    #[inline]
    fn share(&mut self, spare: usize) {
        if spare == 0 {
            return;
        }
        if self.help == Help::Possible {
            self.help = Help::Wanted;
        } else if self.job.exchange.has_idle() {
            self.job.exchange.offer(|| self.queue.give(spare));
        }
    }

    #[inline]
    fn write_lines(&mut self) {
        if let Some(console) = self.console.as_mut().filter(|console| !console.lines.is_empty()) {
            self.job.saver.iter().for_each(|saver| saver.record(&console.lines));
            let written = self.job.output.write(&mut console.lines);
            self.end_unless(written);
        }
    }

    fn end_unless(&mut self, written: std::io::Result<()>) {
        if let Err(error) = written {
            self.end_after_checkpoint(self.job.stop.explain(error));
        }
    }

    #[cold]
    fn stop_for_checkpoint(&mut self) {
        if let Some(ending) = self.job.stop_for_checkpoint(&mut self.queue) {
            self.end(ending);
        }
    }

    /// For an ending from outside, which leaves the job in a state that it can go on from.
    #[cold]
    fn end_after_checkpoint(&mut self, ending: Ending) {
        match &self.job.saver {
            Some(saver) => {
                lock(&self.job.postponed).get_or_insert(ending);
                saver.force();
            }
            None => self.end(ending),
        }
    }

    #[cold]
    fn end(&mut self, ending: Ending) {
        self.ended_the_job |= self.job.end(ending);
    }
}

impl Host for ThreadHost<'_, '_> {
    fn keep_running(&mut self) -> bool {
        self.tick();
        let should_make_way = self.queue.time_slice_is_over()
            || self.help == Help::Wanted
            || self.job.is_checkpoint_due();
        !self.job.exchange.is_closed()
            && !self.observer.wants_sample()
            && (!should_make_way || self.pace.gives_grace(&self.queue))
    }

    fn fork(&mut self, child: Child) -> bool {
        self.observer.forked += 1;
        let mailbox = self.mailbox.get_or_insert_default().clone();
        self.pace.fork(&mut self.queue, Fiber::child(child, mailbox), self.job.budget.used())
    }

    fn put(&mut self, id: SegmentId, values: Values, takes: Takes) -> Option<bool> {
        let waiters = self.job.segments.of(&id).put(id, values, takes)?;
        Some(self.pace.put(&mut self.queue, waiters))
    }

    fn take(&mut self, id: SegmentId) -> Option<Arc<Values>> {
        let values = self.job.segments.of(&id).take(&id);
        self.awaited = values.is_none().then_some(id);
        values
    }

    fn console(&mut self) -> &mut Console {
        self.console.as_mut().expect("only the main task uses the console")
    }

    fn job_seed(&self) -> u64 {
        self.job.options.seed
    }

    fn progress(&mut self, done: f64, total: f64) {
        self.observer.reported = Some((done, total));
    }

    fn heeded(&self) -> Heeded {
        let checkpoints = self.job.saver.as_ref().is_some_and(|saver| !saver.is_wanted());
        Heeded { checkpoints, migrations: false }
    }

    /// The pause also lets the task go on in code that makes no more requests.
    fn checkpoint(&mut self) -> bool {
        self.job.saver.as_ref().filter(|saver| !saver.is_wanted()).map(Saver::ask).is_none()
    }
}
