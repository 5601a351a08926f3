//! Which task a thread ran when.

use serde::{Deserialize, Serialize};
use std::time::{Instant, SystemTime};
use xvm_bytecode::Pc;
use xvm_machine::Event;

/// One thread's record, or a part of it. Times are nanoseconds since 1970, by its machine's clock.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ThreadTrace {
    /// Empty in a local run.
    pub node: String,
    /// Tells the node's threads apart.
    pub thread: u64,
    pub spans: Vec<Span>,
    /// When it began again on tasks that a node had lost, and that node.
    pub retries: Vec<(u64, String)>,
    /// Spans that were past the limit.
    pub omitted: u64,
    #[serde(skip)]
    recorded: usize,
    #[serde(skip, default = "now")]
    epoch: (Instant, SystemTime),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Span {
    pub task: u64,
    /// Where the task stood at the start.
    pub pc: Pc,
    pub start: u64,
    pub end: u64,
    pub stop: Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Paused,
    Joining,
    Taking,
    Done,
    Failed,
}

impl ThreadTrace {
    const MAX_SPANS: usize = 1_000_000;

    pub fn new(node: String, thread: u64) -> ThreadTrace {
        ThreadTrace {
            node,
            thread,
            spans: Vec::new(),
            retries: Vec::new(),
            omitted: 0,
            recorded: 0,
            epoch: now(),
        }
    }

    /// A run of a task from `pc`, which has just ended. One that only goes on from the last extends it.
    pub fn add(&mut self, task: u64, pc: Pc, start: Instant, event: &Event) {
        const MAX_GAP: u64 = 100_000;
        let stop = match event {
            Event::Paused => Stop::Paused,
            Event::Joining => Stop::Joining,
            Event::Taking => Stop::Taking,
            Event::Done(_) => Stop::Done,
            Event::Failed(_) => Stop::Failed,
        };
        let (start, end) = (self.time(start), self.time(Instant::now()));
        match self.spans.last_mut() {
            Some(last)
                if (last.task, last.stop) == (task, Stop::Paused) && start < last.end + MAX_GAP =>
            {
                (last.end, last.stop) = (end, stop);
            }
            _ if self.recorded == ThreadTrace::MAX_SPANS => self.omitted += 1,
            _ => {
                self.recorded += 1;
                self.spans.push(Span { task, pc, start, end, stop });
            }
        }
    }

    pub fn add_retry(&mut self, lost_on: &str) {
        self.retries.push((self.time(Instant::now()), lost_on.into()));
    }

    /// What has been added since the last part.
    pub fn take_part(&mut self) -> Option<ThreadTrace> {
        let (spans, retries, omitted) = (
            std::mem::take(&mut self.spans),
            std::mem::take(&mut self.retries),
            std::mem::take(&mut self.omitted),
        );
        let is_empty = spans.is_empty() && retries.is_empty() && omitted == 0;
        (!is_empty).then(|| ThreadTrace { spans, retries, omitted, ..self.clone() })
    }

    fn time(&self, instant: Instant) -> u64 {
        let time = self.epoch.1 + instant.saturating_duration_since(self.epoch.0);
        time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos() as u64
    }
}

fn now() -> (Instant, SystemTime) {
    (Instant::now(), SystemTime::now())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_keeps_its_first_million_spans_and_counts_the_rest() {
        let (mut thread_trace, start) = (ThreadTrace::new(String::new(), 0), Instant::now());
        (0..1_000_000).for_each(|task| thread_trace.add(task, 0, start, &Event::Joining));
        assert_eq!((thread_trace.spans.len(), thread_trace.omitted), (1_000_000, 0));
        thread_trace.add(0, 0, start, &Event::Joining);
        assert_eq!((thread_trace.spans.len(), thread_trace.omitted), (1_000_000, 1));
    }
}
