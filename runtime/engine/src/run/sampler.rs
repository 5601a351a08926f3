//! When the stepper records a profile and looks for regions.
//!
//! That makes it up to twice as slow. So while regions save nothing, as in code that is too large for
//! them, it does so only in some stretches of the run.

/// In steps.
const STRETCH: u32 = 20_000;
/// With each this many stretches without gain, one more goes unwatched for each that is watched.
const STRETCHES_PER_BACKOFF: u32 = 3;
const MOST_UNWATCHED: u32 = 5;
/// 2³² over the golden ratio. Its multiples spread evenly, and fall in step with no loop.
const GOLDEN: u32 = 0x9E37_79B9;

#[derive(Default)]
pub struct Sampler {
    pub is_resting: bool,
    /// By regions, in this stretch.
    pub saved_steps: i64,
    steps: u32,
    stretches_without_gain: u32,
    phase: u32,
}

impl Sampler {
    pub fn advance(&mut self, steps: u32) {
        self.steps = self.steps.saturating_add(steps);
        if self.steps < STRETCH {
            return;
        }
        if self.saved_steps >= i64::from(self.steps) {
            self.stretches_without_gain = 0;
        } else if !self.is_resting {
            self.stretches_without_gain = self.stretches_without_gain.saturating_add(1);
        }
        let unwatched = (self.stretches_without_gain / STRETCHES_PER_BACKOFF).min(MOST_UNWATCHED);
        (self.steps, self.saved_steps, self.phase) = (0, 0, self.phase.wrapping_add(GOLDEN));
        self.is_resting = self.phase > u32::MAX / (1 + unwatched);
    }
}
