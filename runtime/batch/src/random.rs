//! A generator for each lane.
//!
//! A lane that seeds its own needs no other's. The rest start where the task's generator will be if
//! every iteration before them draws the expected number of values, and are cut off if one has not.

use crate::registers::Registers;
use crate::{Register, Step};
use xvm_bytecode::{Bank, Interval};
use xvm_machine::{Generator, Scale};

/// Skipping more values would hold up a pause.
const MAX_SKIPPED: u64 = 1 << 23;

/// Where a batch's random numbers come from.
#[derive(Clone)]
pub struct Randomness {
    pub generator: Generator,
    pub job_seed: u64,
    /// How many values each iteration is expected to draw before it seeds, if it does.
    pub draws: u64,
}

#[derive(Default)]
pub struct Generators {
    pub source: Option<Randomness>,
    /// Empty until a step needs them, as the loop's limit may first leave far fewer lanes.
    lanes: Vec<LaneGenerator>,
}

struct LaneGenerator {
    generator: Generator,
    /// The values that it has drawn before seeding.
    draws: u64,
    has_seeded: bool,
}

impl Randomness {
    pub(crate) fn most_lanes(&self) -> usize {
        1 + (MAX_SKIPPED / self.draws.max(1)) as usize
    }
}

impl Generators {
    pub fn reset(&mut self) {
        self.lanes.clear();
    }

    /// Makes those of the batch's lanes, unless they exist.
    pub fn prepare(&mut self, lanes: usize) {
        let Some(source) = self.source.as_ref().filter(|_| self.lanes.is_empty()) else { return };
        let mut generator = source.generator.clone();
        self.lanes.extend((0..lanes).map(|lane| {
            generator.skip(if lane == 0 { 0 } else { source.draws });
            LaneGenerator { generator: generator.clone(), draws: 0, has_seeded: false }
        }));
    }

    #[inline(never)]
    pub fn draw(&mut self, registers: &mut Registers, step: &Step, bank: Bank, lane: Register) {
        let bound = step.args[0];
        let range = match bank {
            Bank::Int => Interval { low: 0, high: registers.value(bound).range.high.max(1) - 1 },
            Bank::Double => Interval::ALL,
        };
        registers.hold::<i64>(&[bound, lane]);
        let mask = registers.as_mask(step.mask);
        registers.compute(step.result, range, |registers, out: &mut [i64]| {
            let (bound, lane) = (registers.lanes::<i64>(bound), registers.data::<u64>(lane));
            for at in registers.mask(mask).from(0) {
                let own = &mut self.lanes[lane[at] as usize];
                own.draws += u64::from(!own.has_seeded);
                out[at] = own.generator.draw(Scale::of(bank, bound.at(at) as u64)) as i64;
            }
        });
    }

    #[inline(never)]
    pub fn seed(&mut self, registers: &mut Registers, step: &Step, lane: Register) {
        let job_seed = self.source.as_ref().expect("the plan draws").job_seed;
        let mask = registers.as_mask(step.mask);
        for at in registers.mask(mask).from(0) {
            let own = &mut self.lanes[registers.at(lane, at) as usize];
            own.generator = Generator::reseeded(registers.at(step.args[0], at) as i64, job_seed);
            own.has_seeded = true;
        }
    }

    /// How many of `lanes` have drawn what they would have one after another.
    pub fn independent(&self, lanes: usize) -> usize {
        let expected = self.source.as_ref().map_or(0, |source| source.draws);
        let mut own = self.lanes.iter().take(lanes).enumerate();
        _ = own.find(|(_, it)| it.has_seeded || it.draws != expected);
        own.find(|(_, it)| it.draws > 0).map_or(lanes, |(lane, _)| lane)
    }

    /// What the first lane has drawn before seeding.
    pub fn draws(&self) -> Option<u64> {
        self.lanes.first().map(|first| first.draws)
    }

    /// The task's generator after so many lanes, if any of them has used it.
    pub fn after(&self, lanes: usize) -> Option<&Generator> {
        let last = self.lanes.iter().take(lanes).rfind(|it| it.has_seeded || it.draws > 0);
        last.map(|last| &last.generator)
    }
}
