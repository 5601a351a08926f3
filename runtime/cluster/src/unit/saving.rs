//! When a unit sends its lines, its early results and its checkpoints.

use super::{Checkpoint, Halt, Shift, Write};
use crate::protocol::{PAYLOAD_BYTES, Shelf};
use std::time::{Duration, Instant};

const OUTPUT_INTERVAL: Duration = Duration::from_millis(20);
const OUTPUT_CHUNK: usize = PAYLOAD_BYTES / 4;

/// How long a result waits for its siblings', while those are being computed.
const RESULTS_INTERVAL: Duration = Duration::from_millis(10);

/// How soon a checkpoint follows news, which is a task that has ended or a unit that was split off:
/// after as long as the unit had run at the one before, within these bounds.
const NEWS_INTERVALS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

/// Between two things that nobody asked for, the unit works this many times as long as one takes.
const THRIFT: u32 = 50;

/// What a byte of state is thought to cost, until a checkpoint has shown it.
const NANOS_PER_BYTE: u64 = 5;

pub struct Schedule {
    started: Instant,
    last_checkpoint: Instant,
    checkpoint_cost: Option<Duration>,
    /// What has happened since the last checkpoint.
    change: Change,
    done_at_checkpoint: u64,
    is_saved_as_stalled: bool,
    results_sent: usize,
    next_results: Instant,
    next_output: Instant,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    Some,
    News,
    Requested,
}

impl Schedule {
    pub fn new(now: Instant) -> Schedule {
        Schedule {
            started: now,
            last_checkpoint: now,
            checkpoint_cost: None,
            change: Change::None,
            done_at_checkpoint: 0,
            is_saved_as_stalled: false,
            results_sent: 0,
            next_results: now + RESULTS_INTERVAL,
            next_output: now,
        }
    }

    pub fn has_changed(&mut self) {
        self.change = self.change.max(Change::Some);
    }

    pub fn has_news(&mut self) {
        self.change = self.change.max(Change::News);
    }

    pub fn request(&mut self) {
        self.change = Change::Requested;
    }

    pub fn settle(&mut self) {
        if self.change != Change::None || !self.is_saved_as_stalled {
            self.request();
        }
    }
}

impl Shift<'_> {
    /// For the middle of a run, which is only worth pausing if this holds.
    pub(super) fn has_something_due(&mut self, now: Instant) -> bool {
        self.tend_output(now);
        self.unit.contents.segments.has_aged()
            || self.next_due().is_some_and(|due| due <= now)
            || self.unit.outbox.is_full()
            || xvm_machine::budget::check().is_err()
    }

    pub(super) fn do_what_is_due(&mut self, now: Instant) -> Result<(), Halt> {
        self.check_memory()?;
        let contents = &self.unit.contents;
        if contents.family.is_empty() && contents.ties.is_empty() {
            self.tell_load(false, None, now);
            self.send_results(true)?;
            return Err(Halt::Gone);
        }
        self.tend_output(now);
        self.announce_segments(self.unit.queue.is_empty())?;
        if self.results_due().is_some_and(|due| due <= now) {
            self.send_results(false)?;
            let after = self.world.now();
            let schedule = &mut self.unit.schedule;
            schedule.results_sent = self.unit.contents.family.results.len();
            schedule.next_results = after + RESULTS_INTERVAL.max((after - now) * THRIFT);
        }
        if self.checkpoint_due().is_some_and(|due| due <= now) {
            self.take_checkpoint()?;
        }
        Ok(())
    }

    pub(super) fn next_due(&self) -> Option<Instant> {
        [self.output_due(), self.results_due(), self.checkpoint_due()].into_iter().flatten().min()
    }

    fn output_due(&self) -> Option<Instant> {
        let unit = &*self.unit;
        (!unit.contents.console.lines.is_empty() && unit.outbox.is_written())
            .then_some(unit.schedule.next_output)
    }

    fn results_due(&self) -> Option<Instant> {
        let (unit, schedule) = (&*self.unit, &self.unit.schedule);
        // Tasks that wait for segments may be waiting for what the parent does with these.
        let is_pressing = self.is_stalled() && self.job.has_segments;
        (unit.contents.family.results.len() > schedule.results_sent).then_some(if is_pressing {
            schedule.started
        } else {
            schedule.next_results
        })
    }

    fn checkpoint_due(&self) -> Option<Instant> {
        let (unit, schedule) = (&*self.unit, &self.unit.schedule);
        let can_release = unit.is_committed && !unit.contents.taken.is_empty();
        let has_news = can_release || unit.done > schedule.done_at_checkpoint;
        let measured = schedule.checkpoint_cost;
        // Whatever the user asks for, most of the time goes to the program.
        let regular = self.job.spec.options.checkpoint_every.max(measured.unwrap_or_default() * 2);
        let interval = match schedule.change.max(if has_news { Change::News } else { Change::None })
        {
            Change::None => return None,
            Change::Some => regular,
            // Of a tight loop's requests, the hub gets one at a time.
            Change::Requested if unit.outbox.is_written() => Duration::ZERO,
            Change::News | Change::Requested => {
                let guess = Duration::from_nanos(self.job.budget.used() * NANOS_PER_BYTE);
                let [soonest, latest] = NEWS_INTERVALS;
                let age = schedule.last_checkpoint - schedule.started;
                age.clamp(soonest, latest).max(measured.unwrap_or(guess) * THRIFT).min(regular)
            }
        };
        schedule.last_checkpoint.checked_add(interval)
    }

    fn is_stalled(&self) -> bool {
        self.unit.queue.is_empty() && self.run.slot.is_none()
    }

    fn take_checkpoint(&mut self) -> Result<(), Halt> {
        let before = self.world.now();
        let unit = &mut *self.unit;
        let released = match unit.is_committed {
            true => std::mem::take(&mut unit.contents.taken),
            false => Vec::new(),
        };
        let shelf = Shelf::Own(unit.take_serial());
        let image = self.seal_whole(shelf)?;
        let (now, is_stalled) = (self.world.now(), self.is_stalled());
        let (place, unit) = (self.unit.contents.place, &mut *self.unit);
        let schedule = &mut unit.schedule;
        (schedule.last_checkpoint, schedule.checkpoint_cost) = (now, Some(now - before));
        (schedule.change, schedule.done_at_checkpoint) = (Change::None, unit.done);
        schedule.is_saved_as_stalled = is_stalled;
        let checkpoint = Checkpoint { image, place, is_stalled, released };
        self.write(Write::Checkpoint(checkpoint));
        Ok(())
    }

    fn tend_output(&mut self, now: Instant) {
        let is_long = self.unit.contents.console.lines.len() >= OUTPUT_CHUNK;
        if is_long || self.output_due().is_some_and(|due| due <= now) {
            self.unit.schedule.next_output = now + OUTPUT_INTERVAL;
            self.send_output();
        }
    }

    /// A rerun sends the same bytes at the same offsets, which is how each line counts once.
    pub(super) fn send_output(&mut self) {
        let contents = &mut self.unit.contents;
        let (lines, offset) = (std::mem::take(&mut contents.console.lines), contents.output_len);
        if !lines.is_empty() {
            contents.output_len = offset.saturating_add(lines.len() as u64);
            self.unit.outbox.add_output(offset, lines, self.world);
        }
    }
}
