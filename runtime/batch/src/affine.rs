//! Values that grow evenly across a batch, and what can be said of them from their two ends.

use crate::Relation;
use std::ops::Range;
use xvm_bytecode::{BinaryOp, Interval};

/// `start + lane × step`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Affine {
    pub start: i64,
    pub step: i64,
}

impl Affine {
    #[inline(always)]
    pub fn at(self, lane: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(lane as i64))
    }

    /// Its values in so many lanes, unless it overflows within them.
    #[inline(always)]
    pub fn range(self, lanes: usize) -> Option<Interval> {
        let end = self.start.checked_add(self.step.checked_mul(lanes as i64 - 1)?)?;
        Some(Interval::between(self.start, end))
    }

    /// `None` unless the result is affine, and neither its start nor its step overflows.
    #[inline(always)]
    pub fn combine(op: BinaryOp, a: Affine, b: Affine) -> Option<Affine> {
        let (start, step) = match op.checked() {
            BinaryOp::Add => (a.start.checked_add(b.start), a.step.checked_add(b.step)),
            BinaryOp::Sub => (a.start.checked_sub(b.start), a.step.checked_sub(b.step)),
            BinaryOp::Mul if b.step == 0 => {
                (a.start.checked_mul(b.start), a.step.checked_mul(b.start))
            }
            BinaryOp::Mul if a.step == 0 => {
                (a.start.checked_mul(b.start), b.step.checked_mul(a.start))
            }
            _ => return None,
        };
        Some(Affine { start: start?, step: step? })
    }

    /// Those of `lanes` in which it has this relation to zero.
    #[inline(always)]
    pub fn lanes_where(self, relation: Relation, lanes: usize) -> Range<usize> {
        let Affine { start, step } = self;
        let holds_first = relation.holds(start, 0);
        if step == 0 || start != 0 && (start < 0) == (step < 0) {
            return 0..if holds_first { lanes } else { 0 };
        }
        let (distance, speed) = (start.unsigned_abs(), step.unsigned_abs());
        let (steps, rest) =
            if speed == 1 { (distance, 0) } else { (distance / speed, distance % speed) };
        let lane = |number: u64| number.min(lanes as u64) as usize;
        match relation {
            Relation::Less if step > 0 => 0..lane(steps + u64::from(rest > 0)),
            Relation::Less => lane(steps + 1)..lanes,
            Relation::Equal if rest == 0 => lane(steps)..lane(steps + 1),
            Relation::Equal => 0..0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lanes_where_a_relation_holds_are_those_that_trying_each_finds() {
        for (start, step) in (-30..30).flat_map(|start| (-7..7).map(move |step| (start, step))) {
            let affine = Affine { start, step };
            for relation in [Relation::Less, Relation::Equal] {
                let tried = (0..12).filter(|&lane| relation.holds(affine.at(lane), 0));
                assert!(tried.eq(affine.lanes_where(relation, 12)), "{affine:?} {relation:?}");
            }
        }
    }
}
