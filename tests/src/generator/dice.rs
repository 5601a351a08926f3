//! The generator's choices.

use fastrand::Rng;

pub struct Dice {
    rng: Rng,
    /// Decides which options this program does without.
    taste: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        let mut rng = Rng::with_seed(seed);
        Dice { taste: rng.u64(..), rng }
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    /// Both ends are included.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        self.rng.i128(low..=high)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    pub fn pick_where<T: Clone>(&mut self, options: &[T], fits: impl Fn(&T) -> bool) -> Option<T> {
        let fitting: Vec<&T> = options.iter().filter(|option| fits(option)).collect();
        self.rng.choice(fitting).cloned()
    }

    /// A position in `weights`. Each program never takes about a quarter of the options after the
    /// first: one that used everything would have something in every loop that rules out a fast path.
    pub fn weighted(&mut self, weights: &[u32]) -> usize {
        let mix = |key: u64, &weight: &u32| key.wrapping_mul(31).wrapping_add(weight.into());
        let mut taste = Rng::with_seed(weights.iter().fold(self.taste, mix));
        let mut total = 0;
        let mut ends = Vec::new();
        for &weight in weights {
            if total == 0 || taste.u8(..4) != 0 {
                total += weight;
            }
            ends.push(total);
        }
        let roll = self.rng.u32(..total);
        ends.partition_point(|&end| end <= roll)
    }
}
