//! A task's random numbers, and the seeds of its forks.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use xvm_bytecode::Bank;
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored};

/// A task's generator of random numbers.
#[derive(Clone, Debug)]
pub struct Generator {
    seeds: SplitMix64,
    numbers: Xoshiro256PlusPlus,
}

impl Generator {
    #[inline]
    pub fn new(seed: u64) -> Generator {
        let mut seeds = SplitMix64::seed_from_u64(seed);
        // Every fork pays for this, and `from_rng` is not inlined.
        let mut state = [0; 32];
        state.as_chunks_mut().0.fill_with(|| seeds.next_u64().to_le_bytes());
        Generator { numbers: Xoshiro256PlusPlus::from_seed(state), seeds }
    }

    /// What `SEED` starts: it differs from job to job, but not from task to task.
    pub fn reseeded(value: i64, job_seed: u64) -> Generator {
        Generator::new(value as u64 ^ SplitMix64::seed_from_u64(job_seed).next_u64())
    }

    pub fn fork_seed(&mut self) -> u64 {
        self.seeds.next_u64()
    }

    #[inline(always)]
    pub fn draw(&mut self, scale: Scale) -> u64 {
        scale.apply(self.numbers.next_u64())
    }

    pub fn skip(&mut self, draws: u64) {
        (0..draws).for_each(|_| _ = self.numbers.next_u64());
    }

    pub fn fill(&mut self, bits: &mut [u64], scale: Scale) {
        // One loop for each type, so that neither tests it.
        match scale {
            Scale::Int(mul) => bits.fill_with(|| self.draw(Scale::Int(mul))),
            Scale::Double(mul) => bits.fill_with(|| self.draw(Scale::Double(mul))),
        }
    }
}

impl Stored for Generator {
    fn encode(&self, to: &mut Encoder) {
        to.plain(&(self.seeds.state(), self.numbers.state()));
    }

    fn decode(from: &mut Decoder) -> Result<Generator, DecodeError> {
        let seeds = SplitMix64::from_seed(from.plain()?);
        Ok(Generator { seeds, numbers: Xoshiro256PlusPlus::from_seed(from.plain()?) })
    }
}

/// The type of a `RANDOM`'s values, and their bound.
#[derive(Clone, Copy, Debug)]
pub enum Scale {
    Int(u64),
    Double(f64),
}

impl Scale {
    /// The one whose bound has these bits.
    #[inline(always)]
    pub fn of(bank: Bank, bits: u64) -> Scale {
        match bank {
            Bank::Int => Scale::Int(bits),
            Bank::Double => Scale::Double(f64::from_bits(bits)),
        }
    }

    /// The bits of a value that needs as wide an element as any of the others.
    pub(crate) fn extreme(self) -> u64 {
        match self {
            Scale::Int(mul) => mul - 1,
            Scale::Double(_) => f64::MIN_POSITIVE.to_bits(),
        }
    }

    #[inline(always)]
    fn apply(self, x: u64) -> u64 {
        const UNIT: f64 = 1.0 / (1u64 << 53) as f64;
        match self {
            Scale::Int(mul) => ((u128::from(x) * u128::from(mul)) >> 64) as u64,
            Scale::Double(mul) => ((x >> 11) as f64 * UNIT * mul).to_bits(),
        }
    }
}
