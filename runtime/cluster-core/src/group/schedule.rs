//! When a group sends its output, its early results, its load and its checkpoints.

use std::time::{Duration, Instant};

/// A task is worth moving to another group if it has waited this long, and a segment worth storing.
const TICK: Duration = Duration::from_millis(1);

/// How often the counts of tasks are brought up to date.
const LOAD_INTERVAL: Duration = Duration::from_millis(100);

const OUTPUT_INTERVAL: Duration = Duration::from_millis(20);

/// How long a result waits for its siblings', while those are being computed.
const RESULTS_INTERVAL: Duration = Duration::from_millis(10);

/// How soon a checkpoint follows news, which is a task that has ended or a group that was split off:
/// after as long as the group had run at the one before, within these bounds.
const NEWS_INTERVALS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

/// Between two things that nobody asked for, the group works this many times as long as one takes.
const WORK_PER_SAVING: u32 = 50;

/// What a byte of state is thought to cost, until a checkpoint has shown it. Narrow cells hardly
/// compress, so all of them are sent.
const NANOS_PER_BYTE: u64 = 12;

/// A group's timers.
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
    next_load: Instant,
    next_tick: Instant,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    Some,
    News,
    Requested,
}

/// What the times depend on.
pub struct Situation {
    pub checkpoint_every: Duration,
    pub bytes_used: u64,
    /// How many tasks have ended, and how many of those are roots.
    pub done: u64,
    pub results: usize,
    pub has_output: bool,
    /// Whether the hub has all that the group has written.
    pub is_written: bool,
    /// Whether a checkpoint would let the hub free segments.
    pub can_release: bool,
    /// Whether the group's tasks all wait, perhaps for what the parent does with the results.
    pub are_results_urgent: bool,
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
            next_load: now,
            next_tick: now + TICK,
        }
    }

    pub fn has_changed(&mut self) {
        self.change = self.change.max(Change::Some);
    }

    pub fn has_news(&mut self) {
        self.change = self.change.max(Change::News);
    }

    pub fn is_checkpoint_requested(&self) -> bool {
        self.change == Change::Requested
    }

    pub fn request_checkpoint(&mut self) {
        self.change = Change::Requested;
    }

    /// Asks for a checkpoint of a group whose tasks all wait, unless the last one shows that.
    pub fn save_as_stalled(&mut self) {
        if self.change != Change::None || !self.is_saved_as_stalled {
            self.request_checkpoint();
        }
    }

    /// Says whether a tick is due, and if so starts the next.
    #[inline]
    pub fn take_tick(&mut self, now: Instant) -> bool {
        let is_due = now >= self.next_tick;
        if is_due {
            self.restart_tick(now);
        }
        is_due
    }

    pub fn restart_tick(&mut self, now: Instant) {
        self.next_tick = now + TICK;
    }

    pub fn is_load_due(&self, now: Instant) -> bool {
        now >= self.next_load
    }

    pub fn has_told_load(&mut self, now: Instant) {
        self.next_load = now + LOAD_INTERVAL;
    }

    pub fn next_due(&self, situation: &Situation) -> Option<Instant> {
        let times = [
            self.output_due(situation),
            self.results_due(situation),
            self.checkpoint_due(situation),
        ];
        times.into_iter().flatten().min()
    }

    pub fn output_due(&self, situation: &Situation) -> Option<Instant> {
        (situation.has_output && situation.is_written).then_some(self.next_output)
    }

    pub fn has_sent_output(&mut self, now: Instant) {
        self.next_output = now + OUTPUT_INTERVAL;
    }

    pub fn results_due(&self, situation: &Situation) -> Option<Instant> {
        let due = if situation.are_results_urgent { self.started } else { self.next_results };
        (situation.results > self.results_sent).then_some(due)
    }

    pub fn has_sent_results(&mut self, results: usize, began: Instant, now: Instant) {
        self.results_sent = results;
        self.next_results = now + RESULTS_INTERVAL.max((now - began) * WORK_PER_SAVING);
    }

    pub fn checkpoint_due(&self, situation: &Situation) -> Option<Instant> {
        let has_news = situation.can_release || situation.done > self.done_at_checkpoint;
        let measured = self.checkpoint_cost;
        // Whatever the user asks for, most of the time goes to the program.
        let regular = situation.checkpoint_every.max(measured.unwrap_or_default() * 2);
        let interval = match self.change.max(if has_news { Change::News } else { Change::None }) {
            Change::None => return None,
            Change::Some => regular,
            // Of a tight loop's requests, the hub gets one at a time.
            Change::Requested if situation.is_written => Duration::ZERO,
            Change::News | Change::Requested => {
                let guess = Duration::from_nanos(situation.bytes_used * NANOS_PER_BYTE);
                let [soonest, latest] = NEWS_INTERVALS;
                let age = self.last_checkpoint - self.started;
                age.clamp(soonest, latest)
                    .max(measured.unwrap_or(guess) * WORK_PER_SAVING)
                    .min(regular)
            }
        };
        self.last_checkpoint.checked_add(interval)
    }

    pub fn has_taken_checkpoint(
        &mut self,
        done: u64,
        is_stalled: bool,
        began: Instant,
        now: Instant,
    ) {
        (self.last_checkpoint, self.checkpoint_cost) = (now, Some(now - began));
        (self.change, self.done_at_checkpoint) = (Change::None, done);
        self.is_saved_as_stalled = is_stalled;
    }
}
