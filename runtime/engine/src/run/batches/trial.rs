//! Times a loop with its batches and without, now and then, and keeps to the faster way.
//!
//! What is timed is a *period*: from one call for a batch to the next, whatever else runs in between.
//! One with batches is set against one without that starts and ends alike. Such pairs are noisy, so
//! each is only a vote.

use std::time::{Duration, Instant};

/// The lead in votes that makes a change, and the one that ends a trial with none.
const LEAD_TO_SWITCH: i32 = 5;
const LEAD_TO_STAY: i32 = 2;
const MAX_PAIRS: u32 = 24;
/// A period this long is seldom far off, so a clear difference counts more.
const RELIABLE: Duration = Duration::from_micros(100);
const CLEAR: f32 = 1.3;
/// Batches that take this many times as long lose a trial in two pairs, and get no other.
const HOPELESS: f32 = 2.0;
/// Unless they took less than this in all. Such a loop's iterations may yet grow.
const TELLING: Duration = Duration::from_millis(1);
/// The most calls that a period without batches waits for one that starts as its partner did.
const MAX_DELAY: u32 = 64;
/// How many times shorter a period without batches may be.
const SAMPLE: usize = 8;

pub struct Trial {
    uses_batches: bool,
    /// Whether some iterations say nothing of how long the others take.
    is_uneven: bool,
    /// Whether batches have lost the last trial by far.
    is_hopeless: bool,
    /// The periods until the next trial.
    wait: u64,
    /// The periods to wait for each one that a trial is expected to lose.
    patience: u64,
    first_patience: u64,
    /// The votes for a change, less those against.
    lead: i32,
    pairs: u32,
    /// The time of the trial's periods with batches, and without.
    totals: [Duration; 2],
    /// Whether the latest period with batches has run to the end of the loop.
    ends_loop: bool,
    phase: Phase,
}

/// How to run the iterations up to the next call.
pub enum Turn {
    Batches { most: usize },
    Scalar { iterations: usize },
}

#[derive(Clone, Copy)]
enum Phase {
    Idle,
    /// A period is running since then. If it is the second of its pair, the first is there too.
    Timing(Instant, Period, Option<Period>),
    /// The first of a pair has waited for so many calls.
    Between(Period, u32),
}

#[derive(Clone, Copy, Default)]
struct Period {
    has_batches: bool,
    /// Whether its call, and the one that ends it, are the first since the loop was entered.
    starts_first: bool,
    ends_first: bool,
    /// Those that it has made if it does not end the loop.
    iterations: usize,
    time: Duration,
    /// The part of that in batches.
    batched: Duration,
}

impl Trial {
    /// `speed_up` is what batches are expected to give.
    pub fn new(speed_up: f32, is_uneven: bool, patience: u64) -> Trial {
        let wait = patience / 8 + (patience as f32 * (speed_up - 1.0).clamp(0.0, 4.0)) as u64;
        Trial {
            uses_batches: true,
            is_uneven,
            is_hopeless: false,
            wait,
            patience,
            first_patience: patience,
            lead: 0,
            pairs: 0,
            totals: Default::default(),
            ends_loop: true,
            phase: Phase::Idle,
        }
    }

    pub fn uses_batches(&self) -> bool {
        self.uses_batches
    }

    pub fn is_hopeless(&self) -> bool {
        self.is_hopeless
    }

    /// A batch has been far slower than was expected, so a trial need not wait as if it were fast.
    pub fn doubt(&mut self) {
        self.wait = self.wait.min(self.patience.saturating_sub(self.first_patience));
    }

    /// `period` is the most iterations to time at once. Also says whether it has just changed its way.
    #[inline]
    pub fn next_turn(&mut self, is_first: bool, period: usize) -> (Turn, bool) {
        if self.wait > 0 {
            (self.usual_turn(period), false)
        } else {
            self.timed_turn(is_first, period)
        }
    }

    fn usual_turn(&mut self, period: usize) -> Turn {
        if self.uses_batches {
            return Turn::Batches {
                most: period.saturating_mul(self.wait.max(1).try_into().unwrap_or(usize::MAX)),
            };
        }
        self.wait = self.wait.saturating_sub(1);
        Turn::Scalar { iterations: period }
    }

    #[cold]
    fn timed_turn(&mut self, is_first: bool, period: usize) -> (Turn, bool) {
        let (now, used_batches) = (Instant::now(), self.uses_batches);
        if let Phase::Timing(start, own, partner) = self.phase {
            let own = Period { ends_first: is_first, time: now - start, ..own };
            self.ends_loop = if own.has_batches { is_first } else { self.ends_loop };
            self.phase = if partner.is_some() { Phase::Idle } else { Phase::Between(own, 0) };
            partner.into_iter().for_each(|partner| self.judge(own, partner));
        }
        let (has_batches, partner) = match self.phase {
            Phase::Between(partner, _) if partner.starts_first == is_first => {
                (!partner.has_batches, Some(partner))
            }
            Phase::Between(partner, delay) if delay < MAX_DELAY => {
                self.phase = Phase::Between(partner, delay + 1);
                return (self.usual_turn(period), false);
            }
            _ if self.wait > 0 => {
                return (self.usual_turn(period), self.uses_batches != used_batches);
            }
            // Periods often grow or shrink steadily, so neither way may always come first.
            _ => (self.pairs.is_multiple_of(2), None),
        };
        // Unless it must reach the loop's end as its partner does, a sample will do for the scalar loop.
        let is_whole = self.ends_loop || self.is_uneven;
        let iterations = if is_whole { period } else { period.div_ceil(SAMPLE) };
        let own = Period { has_batches, starts_first: is_first, iterations, ..Period::default() };
        self.phase = Phase::Timing(now, own, partner);
        let turn =
            if has_batches { Turn::Batches { most: period } } else { Turn::Scalar { iterations } };
        (turn, self.uses_batches != used_batches)
    }

    /// Batches have run, and so many iterations will have been made by the next call.
    #[inline]
    pub fn note_batches(&mut self, iterations: usize, period: usize, is_suspended: bool) {
        match &mut self.phase {
            Phase::Idle if iterations < period => self.wait = self.wait.saturating_sub(1),
            Phase::Idle => self.wait = self.wait.saturating_sub((iterations / period) as u64),
            _ if is_suspended => self.phase = Phase::Idle,
            Phase::Timing(start, own, _) => {
                (own.iterations, own.batched) = (iterations, start.elapsed())
            }
            Phase::Between(..) => {}
        }
    }

    fn judge(&mut self, a: Period, b: Period) {
        let (with, other) = if a.has_batches { (a, b) } else { (b, a) };
        let share =
            if with.ends_first { 1.0 } else { with.iterations as f32 / other.iterations as f32 };
        let without = other.time.mul_f32(share);
        self.pairs += 1;
        // Batches cannot lose more time than they take, so such a difference is noise.
        if with.ends_first == other.ends_first && with.time.saturating_sub(without) < with.batched {
            let ratio = with.time.max(without).div_duration_f32(with.time.min(without));
            let marks = [CLEAR, HOPELESS].into_iter().filter(|&mark| ratio > mark);
            let weight = 1 + if other.time > RELIABLE { marks.count() as i32 } else { 0 };
            self.lead += if (with.time < without) == self.uses_batches { -weight } else { weight };
            self.totals = [self.totals[0] + with.time, self.totals[1] + without];
        }
        if self.lead >= LEAD_TO_SWITCH || self.lead <= -LEAD_TO_STAY || self.pairs == MAX_PAIRS {
            self.conclude();
        }
    }

    fn conclude(&mut self) {
        let [with, without] = std::mem::take(&mut self.totals);
        let (usual, other) = if self.uses_batches { (with, without) } else { (without, with) };
        if self.lead >= LEAD_TO_SWITCH && other < usual {
            self.uses_batches = !self.uses_batches;
            self.is_hopeless = with > without.mul_f32(HOPELESS).max(TELLING);
        } else {
            self.patience = self.patience.saturating_mul(2);
        }
        let faster = usual.min(other).max(Duration::from_nanos(1));
        let loss = (usual.max(other).div_duration_f32(faster) - 1.0).clamp(0.5, 16.0);
        self.wait = (self.patience as f32 * self.pairs as f32 * loss) as u64;
        (self.lead, self.pairs) = (0, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(uses_batches: bool, pairs: &[(u64, u64)]) -> Trial {
        let mut trial = Trial { uses_batches, wait: 0, ..Trial::new(1.0, false, 16) };
        for &(with, without) in pairs {
            let [time, without] = [with, without].map(Duration::from_micros);
            let whole = Period { starts_first: true, ends_first: true, ..Period::default() };
            trial.judge(
                Period { has_batches: true, time, batched: time * 3 / 4, ..whole },
                Period { time: without, ..whole },
            );
        }
        trial
    }

    #[test]
    fn it_changes_its_way_after_a_run_of_losses_and_not_after_one() {
        assert!(!judged(true, &[(15, 10); 5]).uses_batches);
        assert!(judged(false, &[(10, 15); 5]).uses_batches);
        assert!(!judged(true, &[(1500, 1000); 3]).uses_batches);
        let trial = judged(true, &[(1500, 1000), (1000, 1500), (1000, 1500)]);
        assert!(trial.uses_batches && trial.wait > 0);
    }

    #[test]
    fn batches_that_take_twice_as_long_are_hopeless_after_two_pairs() {
        assert!(judged(true, &[(3000, 1000); 2]).is_hopeless());
        assert!(!judged(true, &[(1500, 1000); 3]).is_hopeless());
    }

    #[test]
    fn a_period_that_something_else_has_held_up_has_no_vote() {
        assert!(judged(true, &[(5000, 1000); 20]).uses_batches);
    }

    #[test]
    fn the_slower_the_other_way_is_the_longer_it_waits_to_try_it() {
        assert!(judged(true, &[(1000, 9000)]).wait >= 8 * judged(true, &[(1000, 2000)]).wait);
    }
}
