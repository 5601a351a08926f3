//! What one thread records for a [`Watch`].

use super::{ThreadTrace, Watch};
use crate::fibers::Fiber;
use std::num::NonZeroU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use xvm_bytecode::{Pc, Program};
use xvm_machine::lock;
use xvm_machine::{Event, PlaceInLoop, Work};

/// A sample makes optimised code give its task back, which takes some microseconds.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(1);

/// Counts, samples and traces one thread's tasks, and adds that to the job's [`Watch`].
pub struct Observer<'a> {
    watch: &'a Watch,
    /// Since they were last added to the watch.
    pub forked: u64,
    pub done: u64,
    pub reported: Option<(f64, f64)>,
    is_busy: bool,
    thread_trace: Option<ThreadTrace>,
    last_sample: Instant,
    /// The time that the next sample stands for, once it is due.
    due: Option<Duration>,
}

impl<'a> Observer<'a> {
    pub fn new(watch: &'a Watch, now: Instant) -> Observer<'a> {
        let thread_trace = watch.trace.is_some().then(|| ThreadTrace::new(String::new(), 0));
        Observer {
            watch,
            forked: 0,
            done: 0,
            reported: None,
            is_busy: false,
            thread_trace,
            last_sample: now,
            due: None,
        }
    }

    #[inline]
    pub fn is_tracing(&self) -> bool {
        self.thread_trace.is_some()
    }

    pub fn tick(&mut self, now: Instant) {
        self.report();
        let since = now.saturating_duration_since(self.last_sample);
        self.due =
            Some(since).filter(|&since| self.watch.profile.is_some() && since >= SAMPLE_INTERVAL);
    }

    #[inline]
    pub fn wants_sample(&self) -> bool {
        self.due.is_some()
    }

    pub fn set_busy(&mut self, is_busy: bool) {
        self.report();
        if self.watch.profile.is_some() {
            self.last_sample = Instant::now();
        }
        match (std::mem::replace(&mut self.is_busy, is_busy), is_busy) {
            (false, true) => _ = self.watch.busy.fetch_add(1, Relaxed),
            (true, false) => _ = self.watch.busy.fetch_sub(1, Relaxed),
            _ => {}
        }
    }

    /// Notes a run that began at this instruction and time.
    pub fn trace(&mut self, fiber: &mut Fiber, (pc, start): (Pc, Instant), event: &Event) {
        let Some(thread_trace) = &mut self.thread_trace else { return };
        let next = || NonZeroU32::MIN.saturating_add(self.watch.last_task.fetch_add(1, Relaxed));
        thread_trace.add(
            u64::from(fiber.number.get_or_insert_with(next).get() - 1),
            pc,
            start,
            event,
        );
    }

    /// Takes one if it is due.
    pub fn sample(
        &mut self,
        program: &Program,
        fiber: &Fiber,
        work: Work,
        place: Option<PlaceInLoop>,
    ) {
        if let Some((profile, time)) = self.watch.profile.as_ref().zip(self.due.take()) {
            self.last_sample += time;
            lock(profile).add(program, &fiber.task, fiber.entry, (work, place), time);
        }
    }

    fn report(&mut self) {
        if let Some(reported) = self.reported.take() {
            *lock(&self.watch.reported) = Some(reported);
        }
        for (total, more) in
            [(&self.watch.forked, &mut self.forked), (&self.watch.done, &mut self.done)]
        {
            if *more > 0 {
                total.fetch_add(std::mem::take(more), Relaxed);
            }
        }
    }
}

impl Drop for Observer<'_> {
    fn drop(&mut self) {
        self.set_busy(false);
        if let Some((trace, thread_trace)) = self.watch.trace.as_ref().zip(self.thread_trace.take())
        {
            let mut traces = lock(trace);
            let thread = traces.len() as u64;
            traces.push(thread_trace);
            traces[thread as usize].thread = thread;
        }
    }
}
