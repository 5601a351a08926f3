//! When the stepper records a profile and looks for regions.
//!
//! That makes it up to twice as slow. So while regions save nothing, as in code that is too large for
//! them, it does so only in some stretches of the run.

/// The length of a stretch, in steps.
const STRETCH: u32 = 20_000;
/// After each this many stretches without gain, one more is skipped for each that is profiled.
const STRETCHES_PER_BACKOFF: u32 = 3;
const MOST_SKIPPED: u32 = 5;
/// 2³² over the golden ratio. Its multiples spread evenly, and fall in step with no loop.
pub const GOLDEN: u32 = 0x9E37_79B9;

/// Decides in which stretches of a run the stepper records its profile.
#[derive(Default)]
pub struct Sampler {
    pub is_skipping: bool,
    /// The steps that regions have saved in this stretch.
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
        } else if !self.is_skipping {
            self.stretches_without_gain = self.stretches_without_gain.saturating_add(1);
        }
        let skipped = (self.stretches_without_gain / STRETCHES_PER_BACKOFF).min(MOST_SKIPPED);
        (self.steps, self.saved_steps, self.phase) = (0, 0, self.phase.wrapping_add(GOLDEN));
        self.is_skipping = self.phase > u32::MAX / (1 + skipped);
    }
}
