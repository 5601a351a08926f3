//! The operations on registers. One that can fail gives the first lane of its mask that does, if any.

mod compare;
mod division;
mod doubles;
mod folds;
mod ints;
mod masks;
mod recurrences;

pub use compare::blend;
pub use masks::Chosen;

use crate::registers::Registers;
use crate::{Register, Step};
use xvm_bytecode::Interval;

/// The position of the first lane that has failed.
pub type Checked = Result<(), usize>;

impl Registers<'_> {
    /// Runs an elementwise step whose arguments are all uniform.
    #[inline(always)]
    pub fn set_evaluated(&mut self, step: &Step, bits: Option<u64>) -> Checked {
        let checked = if bits.is_some() { Ok(()) } else { self.fail_all(step.mask) };
        self.set_uniform(step.result, bits.unwrap_or(0));
        checked
    }

    #[cold]
    pub fn fail_all(&mut self, mask: Register) -> Checked {
        let mask = self.as_mask(mask);
        self.mask(mask).from(0).next().map_or(Ok(()), Err)
    }

    /// Runs an elementwise step of up to two arguments with no vector instructions.
    #[inline(never)]
    fn one_by_one(&mut self, step: &Step, range: Interval) -> Checked {
        let [a, b, ..] = step.args;
        self.hold::<i64>(&[a, b]);
        let mask = self.as_mask(step.mask);
        self.compute::<i64, _>(step.result, range, |this, out| {
            let (a, b) = (this.lanes::<i64>(a), this.lanes::<i64>(b));
            this.mask(mask).from(0).try_for_each(|lane| {
                let bits = step.op.evaluate(a.at(lane) as u64, b.at(lane) as u64, 0);
                bits.map(|bits| out[lane] = bits as i64).ok_or(lane)
            })
        })
    }
}
